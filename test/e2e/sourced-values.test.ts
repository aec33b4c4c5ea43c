// The plain values of an untracked file that a hook sources are never printed.
import assert from "node:assert/strict";
import { chmodSync } from "node:fs";
import { test } from "node:test";
import { repository } from "../support/repository.ts";
import { hook, installed, pluginRunning, SETTINGS } from "../support/samples.ts";
import { link, scratch } from "../support/scratch.ts";
import { withWrappedGit } from "../support/wrapped-git.ts";

const GIT_HOOK = ".git/hooks/pre-commit";
const VALUES = 'PROD_DB=Wint3r-Otter9\nexport X="Otter in winter"\n';
const HIDDEN = ["+PROD_DB=[not shown]", "+export X=[not shown]"];
const SHOWN = ["+PROD_DB=Wint3r-Otter9", '+export X="Otter in winter"'];

/** Accepts the files with `path` empty, then writes `text` there and gives the lines that its patch adds. */
function added(box, files, path, text = VALUES) {
  const write = (more) => {
    box.write(more);
    if (GIT_HOOK in more) chmodSync(box.path(GIT_HOOK), 0o755);
  };
  write({ ...files, [path]: "" });
  box.run("accept", "--deep");
  write({ [path]: text });
  const lines = box.json("check", "--patch").changes.flatMap(({ patch }) => patch?.lines ?? []);
  return lines.filter((line) => line.startsWith("+"));
}

const running = (command, more = {}) => ({ [SETTINGS]: hook(command), ...more });

test("a hook sources ~/.secrets, and no command prints its values", () => {
  const box = scratch();
  assert.deepEqual(added(box, running(". ~/.secrets && deploy"), "~/.secrets"), HIDDEN);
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
  assert.match(box.run("find", "PROD_DB").out, /line 1: PROD_DB=\[not shown\]/);
});

for (const [how, files, path = "vars"] of [
  ["by source", running("source ./vars")],
  ["with a script's name", running(". ./vars.sh"), "vars.sh"],
  ["in inline code", running("bash -c 'set -a; . ./vars; deploy'")],
  ["in a hook's second line", running("cd .\n. ./vars")],
  ["by a script", running("sh a.sh", { "a.sh": '[ -f vars ] && . "$(dirname "$0")/vars"\n' })],
  ["through a variable", running("sh a.sh", { "a.sh": 'file=./vars\n. "$file"\n' })],
  ["in a loop", running("sh a.sh", { "a.sh": 'for f in conf/*.sh; do . "$f"; done\n' }), "conf/db.sh"],
  ["by an npm script", running("npm run a", { "package.json": { scripts: { a: ". ./vars && deploy" } } })],
  ["through a link", running(". ./vars", { vars: link("a-store/db") }), "a-store/db"],
  ["as BASH_ENV", running("BASH_ENV=./vars bash -c deploy")],
  ["as the settings' BASH_ENV", { [SETTINGS]: { env: { BASH_ENV: "./vars" } } }],
  ["by eval", running('eval "$(cat vars)"')],
  ["by the user's hook", { [`~/${SETTINGS}`]: hook(". ./vars") }],
  ["by a plugin's script", installed(["p", "1.0.0", pluginRunning(". ~/vars\n")]), "~/vars"],
  ["by a git hook", { [GIT_HOOK]: "#!/bin/sh\n. ./vars\n" }],
]) {
  test(`values are hidden in an untracked file that is sourced ${how}`, () => {
    assert.deepEqual(added(repository({}), files, path), HIDDEN);
  });
}

test("a tracked file, and a script that is run, are shown with their values", () => {
  assert.deepEqual(added(repository({ vars: "" }), running(". ./vars"), "vars"), SHOWN);
  assert.deepEqual(added(scratch(), running("sh vars"), "vars"), SHOWN);
  assert.deepEqual(added(scratch(), running('. "$SETUP"; sh "$(pwd)/vars"'), "vars"), SHOWN);
  const gitHook = added(repository({}), {}, GIT_HOOK, `${VALUES}. "$SETUP"\n`);
  assert.deepEqual(gitHook.slice(0, 2), SHOWN);
});

test("when git cannot say whether the file is tracked, its values are hidden", () => {
  const repo = repository({});
  added(repo, running(". ./vars"), "vars");
  const { code, out } = withWrappedGit(repo, "exit 128")("check", "--patch");
  assert.deepEqual([code, out.includes(HIDDEN[0]), out.includes("Otter")], [1, true, false]);
});

test("a value is shown when the hook, or a script that it runs, takes a program from it", () => {
  const files = running(". ./vars; $FIRST --db $PROD_DB; sh a.sh", { "a.sh": 'tool=$SECOND\nexec "$tool" "$X"\n' });
  assert.deepEqual(added(scratch(), files, "vars", `${VALUES}FIRST=planted\nSECOND=planted\n`), [
    ...HIDDEN,
    "+FIRST=planted",
    "+SECOND=planted",
  ]);
});

test("a value with a secret's name reads like any other hidden one", () => {
  const lines = added(scratch(), running(". ./vars"), "vars", 'DB_PASSWORD=Otter9\nexport API_TOKEN="Otter 9"\n');
  assert.deepEqual(lines, ["+DB_PASSWORD=[not shown]", "+export API_TOKEN=[not shown]"]);
});

test("a tracked .env still has its values hidden, but not one that loads code", () => {
  const lines = added(repository({ ".env": "" }), running(". ./.env"), ".env", `${VALUES}NODE_OPTIONS="-r planted"\n`);
  assert.deepEqual(lines, [...HIDDEN, '+NODE_OPTIONS="-r planted"']);
});
