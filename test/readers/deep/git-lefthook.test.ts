// Tests how lefthook's settings are combined: letter case, merged jobs, extended and fetched files, and agents' hooks.
import assert from "node:assert/strict";
import { test } from "node:test";
import { gitWorld, SHEBANG } from "../../support/git-world.ts";

const STUB = { ".git/hooks/pre-commit": `${SHEBANG}[ "$LEFTHOOK" = 0 ] || lefthook run pre-commit "$@"\n` };
const CLONES = ".git/info/lefthook-remotes";
const REMOTE = "remotes: [{git_url: https://example.invalid/org/hooks.git, ref: main}]\n";

const jobs = (list: string): string => `pre-commit: {jobs: [${list}]}\n`;
const lefthookWorld = (main: string, files = {}) => gitWorld({ ...STUB, "lefthook.yml": main, ...files });

for (const [story, script, main, local = ""] of [
  ["keys in another letter case", "web/x", "pre-commit: {Jobs: [{RUN: sh x, Root: web}]}"],
  ["a key with a long s", "x", "pre-commit: {jobſ: [{run: sh x}]}"],
  ["a second spelling of run", "x", jobs("{run: echo, Run: sh x}")],
  ["rc in capitals", "x", "RC: ./x"],
  ["source_dir in capitals", "own/pre-commit/x", `SOURCE_DIR: own\n${jobs("{Script: x, Runner: sh}")}`],
  ["lists in place of tables", "x", "pre-commit: {commands: [{a: {run: sh $S, env: [{S: x}]}}]}"],
  ["a hook with the name of a setting", "x", "output: {jobs: [{run: sh x}]}"],
  ["a root that starts with a slash", "web/x", jobs("{run: sh x, root: /web}")],
  ["a root on the hook, which is ignored", "x", "pre-commit: {root: web, jobs: [{run: sh x}]}"],
  ["a root on a group, which is ignored", "x", jobs("{group: {root: web, jobs: [{run: sh x}]}}")],
  ["a condition, which runs in the work tree's root", "x", jobs("{root: web, run: echo, skip: [{run: sh x}]}")],
  ["the hook's files, in the job's root", "web/x", "pre-commit: {files: sh x, jobs: [{root: web, run: echo}]}"],
  ["a runner, in the job's root", "web/x", jobs("{root: web, script: a, runner: sh x}")],
  [
    "a root from the main file",
    "web/x",
    "pre-commit: {commands: {a: {root: web/, run: echo}}}",
    "pre-commit: {commands: {a: {run: sh x}}}",
  ],
  ["a root from the local file", "web/x", jobs("{name: a, run: sh x}"), jobs("{name: a, root: web}")],
  ["a root that the local file clears", "x", jobs("{name: a, run: sh x, root: web}"), jobs("{name: a, root: ''}")],
  [
    "a root for its group from the local file",
    "web/x",
    jobs("{name: a, group: {jobs: [{run: sh x}]}}"),
    jobs("{name: a, root: web}"),
  ],
  ["arguments from the local file", "x", jobs("{name: a, run: sh}"), jobs("{name: a, args: x}")],
  ["a variable from the local file", "x", jobs("{name: a, run: sh $S}"), jobs("{name: a, env: {S: x}}")],
  ["a command that wraps another", "web/x", jobs("{name: a, run: sh x}"), jobs("{name: a, run: 'cd web && {cmd}'}")],
])
  test(`follows a lefthook job to its script, given ${story}`, async () => {
    const box = lefthookWorld(main, { "lefthook-local.yml": local, ".lefthook/pre-commit/a": "", [script]: "" });
    assert.deepEqual(await box.edited({ [script]: "id\n" }), ["CHANGED script"]);
  });

for (const [story, main, local = ""] of [
  ["has another name", jobs("{name: a, run: sh x}"), jobs("{name: b, root: web}")],
  ["has no name", jobs("{run: sh x}"), jobs("{root: web}")],
  ["is in the same file", jobs("{name: a, run: sh x}, {name: a, root: web, run: echo}")],
])
  test(`a lefthook job does not take the root of one that ${story}`, async () => {
    const box = lefthookWorld(main, { "lefthook-local.yml": local, "web/x": "" });
    assert.deepEqual(await box.edited({ "web/x": "id\n" }), []);
  });

test("shows each spelling of a lefthook job's command, and ignores cosmetic keys in any letter case", async () => {
  const box = lefthookWorld(jobs("{run: one, Run: two}"));
  assert.ok((await box.listed()).includes("pre-commit: one [run: two]"));
  assert.deepEqual(await box.edited({ "lefthook.yml": jobs("{run: one, Run: two, Tags: [a]}") }), []);
});

test("a lefthook job with too many roots is partly followed", async () => {
  const files = [..."abcdefghi"].map((name) => [`ci/${name}.yml`, jobs(`{name: a, root: ${name}}`)]);
  const box = lefthookWorld(`extends: [ci/*]\n${jobs("{name: a, run: sh x}")}`, Object.fromEntries(files));
  const job = (await box.entries("--deep")).find(({ line }) => line === "sh x");
  assert.match(job.notes.join(), /partly followed.*more than 8 values/);
});

test("parses each file that lefthook's extends matches by its own extension", async () => {
  const box = lefthookWorld("extends: ['ci/*']", {
    "ci/a.toml": '[[pre-push.jobs]]\nrun = "one"\n',
    "ci/b.jsonc": '// note\n{"pre-push": {"jobs": [{"run": "two"}]}}',
    "ci/c.yaml": "pre-push: {jobs: [{run: three}]}",
    "ci/notes.md": "a: b: {",
  });
  assert.deepEqual((await box.listed()).slice(1), ["pre-push: one", "pre-push: three", "pre-push: two"]);
});

for (const [story, remote, path] of [
  ["a ref", "{git_url: https://example.invalid/org/hooks.git, ref: main}", "hooks-main/lefthook.yml"],
  ["no ref", "{Git_URL: 'git@example.invalid:org/hooks'}", "hooks/lefthook.yml"],
  ["a list of configs", "{git_url: https://example.invalid/hooks/, configs: [ci/a.yml]}", "hooks/ci/a.yml"],
  ["a slash in its ref", "{git_url: https://example.invalid/hooks, ref: a/b}", "hooks-a-b/lefthook.yml"],
  [
    "a slash in its ref, in older versions",
    "{git_url: https://example.invalid/hooks, ref: a/b}",
    "hooks-a/b/lefthook.yml",
  ],
  ["another ref to fall back on", "{git_url: https://example.invalid/hooks, ref: v2}", "hooks-v1/lefthook.yml"],
])
  test(`reads what lefthook has fetched from a remote with ${story}`, async () => {
    const box = lefthookWorld(`remotes: [${remote}]`, { [`${CLONES}/${path}`]: jobs("{run: one}") });
    assert.deepEqual(await box.edited({ [`${CLONES}/${path}`]: jobs("{run: two}") }), ["CHANGED pre-commit"]);
  });

test("follows a fetched config to the files that it extends and to its scripts, and ignores the rest", async () => {
  const clone = `${CLONES}/hooks-main`;
  const box = lefthookWorld(REMOTE, {
    [`${clone}/lefthook.yml`]: "extends: [more.yml]\npre-commit: {scripts: {a: {runner: sh}}}",
    [`${clone}/more.yml`]: jobs("{run: sh own}"),
    [`${clone}/.lefthook/pre-commit/a`]: "",
    own: "",
  });
  for (const path of [`${clone}/.lefthook/pre-commit/a`, "own"])
    assert.deepEqual(await box.edited({ [path]: "id\n" }), ["CHANGED script"], path);
  const unused = [`${clone}/unused.yml`, `${CLONES}/other/lefthook.yml`];
  assert.deepEqual(await box.edited(Object.fromEntries(unused.map((path) => [path, jobs("{run: id}")]))), []);
});

test("reads the git hooks of a clone that lefthook updates", async () => {
  const box = lefthookWorld(REMOTE, { [`${CLONES}/hooks-main/.git/HEAD`]: "ref: refs/heads/main\n" });
  const changes = await box.edited({ [`${CLONES}/hooks-main/.git/hooks/post-checkout`]: SHEBANG });
  assert.deepEqual(changes, ["ADDED post-checkout", "ADDED script"]);
});

test("lists the hooks that lefthook gives to agents, with the jobs that they run", async () => {
  const hooks = "deploy: {jobs: [{run: one}]}\ntidy: {jobs: [{run: two}]}\n";
  const box = lefthookWorld(hooks);
  const ai = "ai: {claude: {SessionStart: deploy}, cursor: {stop: tidy}}\n";
  assert.deepEqual(await box.edited({ "lefthook.yml": ai + hooks }), ["ADDED SessionStart", "ADDED stop"]);
  const startEntries = (await box.entries("--deep")).filter(({ when }) => when === "start");
  assert.deepEqual(startEntries.map(({ line }) => line).sort(), ["lefthook run deploy", "one"]);
  assert.deepEqual(startEntries.find(({ name }) => name === "claude").facts, ["that hook runs: one"]);
  assert.deepEqual(await box.edited({ "lefthook.yml": `# note\n${ai}${hooks}` }), []);
});

for (const [story, files] of [
  ["git's config", { ".git/config": '[hook "a"]\nevent = pre-commit\ncommand = lefthook run pre-commit\n' }],
  ["the user's config", { "~/.gitconfig": '[hook "a"]\ncommand = lefthook run pre-commit\n' }],
  [
    "a stub in the user's hooks folder",
    { "~/.gitconfig": "[core]\nhooksPath = ~/hooks\n", "~/hooks/pre-commit": STUB[".git/hooks/pre-commit"] },
  ],
  ["a hand-written hook", { ".git/hooks/pre-commit": `${SHEBANG}npx lefthook run pre-commit\n` }],
])
  test(`reads lefthook's jobs when ${story} starts it`, async () => {
    const box = gitWorld({ ...files, "lefthook.yml": "" });
    const edit = { "lefthook.yml": "# note\n", "lefthook-local.yml": jobs("{run: id}") };
    assert.deepEqual(await box.edited(edit), ["ADDED pre-commit"]);
  });
