// Property tests of redaction on random commands: secrets are hidden, and the parts that show what runs are kept.
import assert from "node:assert/strict";
import { test } from "node:test";
import { redact } from "../../src/redact/redact.ts";
import { countRounds, createRandom } from "../support/random.ts";
import { SECRET_ARGUMENTS, SECRET_COMMANDS, UNLABELLED_SECRETS } from "../support/secret-templates.ts";

const ROUNDS = 50 * countRounds({ quick: 6, full: 60 });
const [LOWER, DIGITS] = ["abcdefghijklmnopqrstuvwxyz", "0123456789"];
const BASE62 = LOWER + LOWER.toUpperCase() + DIGITS;
const HEX = `${DIGITS}abcdef`;

const randomText = (rng, alphabet, length) => Array.from({ length }, () => rng.pick(alphabet)).join("");
const shortSecret = (rng) =>
  `${randomText(rng, BASE62, 3)}${rng.below(10)}q${randomText(rng, BASE62, 3 + rng.below(5))}`;
const longSecret = (rng) =>
  rng.below(4) === 0 ? randomText(rng, HEX, 32) : randomText(rng, BASE62, 32 + rng.below(30));

/** Returns a name for a program, script or host. Most of the names look like a secret or like a secret's label. */
const misleadingName = (rng) =>
  rng.pick([
    "run",
    "token",
    "password",
    "sk-custom-loader",
    "api-key",
    `ghp_${randomText(rng, BASE62, 24)}`,
    randomText(rng, BASE62, 24),
  ]);

/** Text that may precede a program, and could mislead redaction into hiding the program's name. */
const PREFIXES = [
  ...[
    "",
    "A=1 ",
    "TOKEN= ",
    "A=Bearer ",
    "A=--token ",
    "A=password: ",
    "sudo ",
    "env KEY=abc ",
    "true --token; ",
    "x --key|",
  ],
  ...['echo "token="; ', "echo 'password: ' && ", "TOKEN=abc;", "# -----BEGIN PRIVATE KEY-----\n", "echo Bearer\n"],
  ...["# it's\necho 'key='; ", "curl https://a.example.invalid/?key=1&", "mysql -p; ", "echo -u a:b|"],
];

/** Builds a command that contains `secret`. `survivors` are the parts that redaction must leave visible. */
function randomCommand(rng, secret) {
  const program = rng.pick([
    `./bin/${misleadingName(rng)}`,
    "k8s",
    "sk-custom-loader",
    `t${randomText(rng, BASE62, 23)}`,
  ]);
  const script = `${misleadingName(rng)}.${rng.pick(["sh", "js", "py", "ps1"])}`;
  const host = `${misleadingName(rng).replace("ghp_", "sk-")}.example.invalid`;
  const commit = randomText(rng, HEX, 40);
  const address = rng.pick([
    "§",
    "§:8080/a",
    "§#@b.invalid/",
    "§?@b.invalid/",
    "§\\@b.invalid/",
    "b.invalid:x@§/",
    "b.invalid@§",
  ]);
  const parts = rng.shuffled([
    rng.pick(["", "--token ", "--key=", "scripts/"]) + script,
    `${rng.pick(["", "--auth ", "--secret="])}'https://${address.replace("§", host)}'`,
    rng.pick([
      `pkg@${commit}`,
      `git+https://example.invalid/a/b.git#${commit}`,
      `https://example.invalid/a/b/${commit}/x`,
    ]),
    secret,
  ]);
  return { text: `${rng.pick(PREFIXES)}${program} ${parts.join(" ")}`, survivors: [program, script, host, commit] };
}

test("the program, the script, the host and the commit survive redaction, and a planted secret does not", () => {
  const rng = createRandom(1);
  for (let round = 0; round < ROUNDS; round++) {
    const templates = rng.pick([SECRET_ARGUMENTS, SECRET_ARGUMENTS, SECRET_COMMANDS, UNLABELLED_SECRETS]);
    const secret = templates === UNLABELLED_SECRETS || rng.below(4) === 0 ? longSecret(rng) : shortSecret(rng);
    const planted = rng.pick(templates).replaceAll("§", secret);
    const generated = randomCommand(rng, templates === SECRET_COMMANDS ? "x" : planted);
    const text =
      templates === SECRET_COMMANDS ? `${planted}${rng.pick(["; ", " && ", "\n"])}${generated.text}` : generated.text;
    const shown = redact(text);
    for (const survivor of generated.survivors)
      assert.ok(shown.includes(survivor), `${survivor} in\n${text}\n${shown}`);
    assert.ok(!shown.includes(secret.slice(1, 8)), `${secret} in\n${text}\n${shown}`);
    assert.equal(redact(shown), shown, "redacting twice must change nothing, because stored lines are redacted again");
  }
});

test("redaction never throws on random text, and keeps a file's number of lines", () => {
  const rng = createRandom(2);
  const pieces = [
    ..."\"'`\\$(){}=:;|&#@/ \n",
    "token",
    "--password",
    "://",
    "-H",
    "-u",
    "mysql",
    "sh -c",
    "${",
    "-----BEGIN PRIVATE KEY-----",
  ];
  for (let round = 0; round < ROUNDS; round++) {
    const text = Array.from({ length: rng.below(30) }, () => (rng.below(8) ? rng.pick(pieces) : longSecret(rng))).join(
      "",
    );
    for (const syntax of ["command", "words", "path"]) redact(text, syntax);
    for (const syntax of ["shell file", "code file"])
      assert.equal(redact(text, syntax).split("\n").length, text.split("\n").length, text);
  }
});
