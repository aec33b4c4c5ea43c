// Tests which of lint-staged's settings files are read, depending on how and where a git hook calls it.
import assert from "node:assert/strict";
import { test } from "node:test";
import { gitWorld, SHEBANG } from "../../support/git-world.ts";

const HOOK = ".git/hooks/pre-commit";
const CONFIG_HOOK = '[hook "a"]\nevent = pre-commit\ncommand = npx lint-staged\n';
const [BEFORE, AFTER] = [{ "*": "one" }, { "*": "two" }];

const hook = (command: string) => ({ [HOOK]: `${SHEBANG}${command}\n` });

for (const [story, path, files] of [
  ["a hook in git's config", ".lintstagedrc.json", { ".git/config": CONFIG_HOOK }],
  ["a hook in the user's config", ".lintstagedrc.json", { "~/.gitconfig": CONFIG_HOOK }],
  ["a project with no settings", "~/.lintstagedrc.json", hook("lint-staged")],
  ["a manifest with no settings", "~/.lintstagedrc", { ...hook("lint-staged"), "package.json": { name: "a" } }],
  ["cd", "web/ci/a.json", { ...hook("cd web && npx lint-staged -c ci/a.json"), "ci/a.json": BEFORE }],
  ["cd in two steps", "build/web/a.json", hook("cd build\n(cd web; lint-staged --config=a.json)")],
  ["cd into a hidden folder", ".tools/.lintstagedrc", hook("cd .tools && lint-staged")],
  ["every workspace", "packages/a/a.json", { ...hook("pnpm -r exec lint-staged -c a.json"), "a.json": BEFORE }],
  ["a computed folder", "web/a.json", { ...hook('cd "$1" && lint-staged -c a.json'), "a.json": BEFORE }],
  ["an unknown runner", "web/a.json", hook("each-package lint-staged -c a.json")],
  ["joined short options", "a.json", hook("lint-staged -qca.json")],
  ["a continued line", "a.json", hook("lint-staged \\\n  --config a.json")],
  ["settings on its input", "a.json", hook("cat a.json | lint-staged --config -")],
  [
    "a package's script",
    "build/a.json",
    { ...hook("npm -C build run a"), "build/package.json": { scripts: { a: "lint-staged -c a.json" } } },
  ],
  [
    "a lefthook job's root",
    "build/a.json",
    { ...hook("# LEFTHOOK"), "lefthook.yml": "pre-commit: {jobs: [{root: build, run: lint-staged -c a.json}]}" },
  ],
])
  test(`reads lint-staged's settings in ${path}, given ${story}`, async () => {
    const changes = await gitWorld({ ...files, [path]: BEFORE }).edited({ [path]: AFTER });
    assert.ok(changes.includes("CHANGED lint-staged"), changes.join());
  });

for (const [story, path, files] of [
  ["the project has its own", "~/.lintstagedrc", { ...hook("lint-staged"), "package.json": { "lint-staged": BEFORE } }],
  ["the named file is in the root", "web/a.json", { ...hook("lint-staged -c a.json"), "a.json": BEFORE }],
  ["the folder is entered afterwards", "web/a.json", { ...hook("lint-staged -c a.json\ncd web"), "a.json": BEFORE }],
])
  test(`ignores lint-staged's settings in ${path} if ${story}`, async () => {
    assert.deepEqual(await gitWorld({ ...files, [path]: BEFORE }).edited({ [path]: AFTER }), []);
  });

for (const command of ["cd web && lint-staged", "lint-staged --cwd web"])
  test(`follows lint-staged's tasks from the folder of \`${command}\``, async () => {
    const box = gitWorld({ ...hook(command), ".lintstagedrc": { "*": "sh check" }, "web/check": "" });
    assert.deepEqual(await box.edited({ "web/check": "id\n" }), ["CHANGED script"]);
  });
