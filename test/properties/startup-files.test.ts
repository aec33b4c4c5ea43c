// Property and fuzz tests for the parsers of unit files, property lists, shortcuts and GYP files.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { parseBinaryPlist } from "../../src/parsers/plist/binary.ts";
import { parseXmlPlist } from "../../src/parsers/plist/xml.ts";
import { parsePythonLiteral } from "../../src/parsers/python-literal.ts";
import { parseShortcut } from "../../src/parsers/shortcut.ts";
import { listSettings, parseDesktopEntry, parseUnitFile, splitUnitWords } from "../../src/parsers/unit-file.ts";
import { toPlainJson } from "../support/plain-json.ts";
import { countRounds, createRandom } from "../support/random.ts";
import { FIXTURES } from "../support/scratch.ts";
import { joinPlistObjects, toBinaryPlist, toShortcut, toXmlPlist } from "../support/startup-files.ts";
import { world } from "../support/world.ts";

const ROUNDS = countRounds({ quick: 6, full: 100 }) * 50;
const PIECES = [
  ..."[]{}()<>/=\"'\\;#%$&!@, \t\r\n\0é",
  "\\\n",
  "<!--",
  "<![CDATA[",
  "</dict>",
  "<array>",
  "&#x",
  "<!(",
];

const readFixture = (path) => readFileSync(join(FIXTURES, path));
const fromText = (parse) => (bytes) => parse(bytes.toString());
const SAMPLES = [
  [
    "~/.config/systemd/user/a@.service",
    fromText(parseUnitFile),
    readFixture("systemd/home/.config/systemd/user/backup.service"),
  ],
  [
    "~/.config/autostart/a.desktop",
    fromText(parseDesktopEntry),
    readFixture("xdg-autostart/home/.config/autostart/notes.desktop"),
  ],
  [
    "~/Library/LaunchAgents/xml.plist",
    fromText(parseXmlPlist),
    readFixture("launchd/home/Library/LaunchAgents/invalid.example.sync.plist"),
  ],
  [
    "~/Library/LaunchAgents/binary.plist",
    parseBinaryPlist,
    toBinaryPlist({ ProgramArguments: ["/bin/sh", "é", "a".repeat(20)], KeepAlive: { Crashed: true }, Nice: 1 }),
  ],
  [
    "~/AppData/Roaming/Microsoft/Windows/Start Menu/Programs/Startup/a.lnk",
    parseShortcut,
    toShortcut({
      itemPath: "C:\\a\\b.exe",
      path: "C:\\a\\b.exe",
      cwd: "C:\\a",
      args: "/c d",
      variablePath: "%A%\\b.exe",
    }),
  ],
  ["binding.gyp", fromText(parsePythonLiteral), readFixture("install-scripts/project/packages/native/binding.gyp")],
];

/** Makes up to four edits. Half of them keep the length, so that the offsets in a binary file stay valid. */
function mutate(rng, original) {
  let bytes = Buffer.from(original);
  for (let edits = 1 + rng.below(4); edits > 0; edits--) {
    const at = rng.below(bytes.length + 1);
    const piece = Buffer.from(rng.pick(PIECES).repeat(rng.pick([0, 1, 1, 300])));
    if (rng.below(2) === 0) bytes[at] = rng.pick([0, 1, 255, rng.below(256)]);
    else bytes = Buffer.concat([bytes.subarray(0, at), piece, bytes.subarray(at + rng.pick([0, 1, 2, 9999]))]);
  }
  return bytes;
}

function generateText(rng) {
  return Array.from({ length: rng.pick([0, 1, 14, 15, 40]) }, () => rng.pick([..."ab <>&\"'\\;\té中😀"])).join("");
}

function generateValue(rng, depth) {
  const generateItems = (generate) => Array.from({ length: rng.pick([0, 1, 3, 16]) }, generate);
  const generators = [
    () => generateText(rng),
    () => rng.below(2 ** 31),
    () => rng.below(2) === 0,
    () => generateItems(() => generateValue(rng, depth + 1)),
    () => Object.fromEntries(generateItems(() => [generateText(rng), generateValue(rng, depth + 1)])),
  ];
  return rng.pick(generators.slice(0, depth < 2 ? 5 : 3))();
}

for (const [name, parse, sample] of SAMPLES)
  test(`a damaged ${name.split("/").at(-1)} gives a value or a problem, which does not quote it`, () => {
    assert.deepEqual(parse(sample).problems, []);
    const rng = createRandom(1);
    for (let round = 0; round < ROUNDS; round++) {
      const bytes = mutate(rng, sample);
      const { value, problems } = parse(bytes);
      const isBlank =
        bytes
          .toString()
          .replace(/#.*|\\\r?\n/g, "")
          .trim() === "";
      assert.ok(value !== undefined || problems.length > 0 || isBlank, bytes.toString("base64"));
      for (const { cause, offset } of problems) assert.ok(offset <= bytes.length && !cause.includes("made-up"));
    }
  });

test("an empty plist tag is a problem, so it cannot hide what follows it", () => {
  assert.equal(parseXmlPlist("<plist/><dict/>").problems[0].cause, "a property list without a value");
});

test("a scan of damaged files has no internal error", async () => {
  const [rng, box] = [createRandom(2), world({ "package.json": {} })];
  for (let round = 0; round < ROUNDS / 10; round++) {
    box.write(Object.fromEntries(SAMPLES.map(([name, , sample]) => [name, mutate(rng, sample)])));
    const { code, out } = await box.run("list", "--deep");
    assert.equal(code, 0);
    assert.doesNotMatch(out, /internal error|too deeply nested/);
  }
});

test("a random value reads back from XML, from binary and from Python", () => {
  const rng = createRandom(3);
  for (let round = 0; round < ROUNDS; round++) {
    const value = { top: generateValue(rng, 0) };
    const python = JSON.stringify(value).replaceAll("true", "True").replaceAll("false", "False");
    const results = [
      parseXmlPlist(toXmlPlist(value)),
      parseBinaryPlist(toBinaryPlist(value)),
      parsePythonLiteral(python),
    ];
    for (const parsed of results) assert.deepEqual([toPlainJson(parsed.value), parsed.problems], [value, []]);
  }
});

test("a unit's words read back, however they are quoted and continued", () => {
  const rng = createRandom(4);
  for (let round = 0; round < ROUNDS; round++) {
    const words = Array.from({ length: 1 + rng.below(5) }, () => generateText(rng));
    const newline = rng.pick(["\n", "\r\n", "\r"]);
    const quoted = words.map((word) => {
      const quote = rng.pick(['"', "'"]);
      return quote + word.replace(/[\\"']/g, "\\$&") + quote;
    });
    const separator = rng.pick([" ", "\t", `\\${newline}`, ` \\${newline}# a\\${newline}`]);
    const { value } = parseUnitFile(`[Service]${newline}ExecStart=${quoted.join(separator)}${newline}`);
    assert.deepEqual(
      listSettings(value).map((setting) => splitUnitWords(setting.value)),
      [words],
    );
  }
});

test("a binary property list that contains itself, or doubles at each level, is a problem", () => {
  const doubling = Array.from({ length: 60 }, (_, index) => Buffer.of(0xa2, 0, index + 1, 0, index + 1));
  for (const [objects, cause] of [
    [[Buffer.of(0xa1, 0, 0)], /nested/],
    [[...doubling, Buffer.of(9)], /too many values/],
  ])
    assert.match(parseBinaryPlist(joinPlistObjects(objects)).problems[0].cause, cause);
});
