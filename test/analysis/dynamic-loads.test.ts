// Tests code that loads a computed path, such as `require(name)`. Either the folder that it could load from is watched,
// or the hook is reported as "partly followed".
import assert from "node:assert/strict";
import { test } from "node:test";
import { repository } from "../support/repository.ts";
import { hook, SETTINGS } from "../support/samples.ts";
import { link, readAllFiles } from "../support/scratch.ts";
import { listWatchedCode, summariseWatched } from "../support/watched-scripts.ts";
import { world } from "../support/world.ts";

const DYNAMIC_LOAD = "require(process.argv[2])";
const APP = { "src/app.js": "", "release.sh": "" };
/** Files that a watched folder leaves out: data, documentation, tests, dependencies and caches. */
const NOT_CODE = [
  "README.md",
  "state.json",
  "run.log",
  "state",
  "tests/a.js",
  "a.test.js",
  "test_a.py",
  "docs/a.js",
  "node_modules/p/i.js",
  "__pycache__/a.py",
  ".cache/a.sh",
];

/** Each case is `[command, files, expected]`. support/watched-scripts.ts explains the notation of `expected`. */
const CASES = [
  [
    "node t/m.js",
    {
      "t/m.js": DYNAMIC_LOAD,
      "t/a.py": "",
      "t/in/b": "#!/bin/sh",
      ...Object.fromEntries(NOT_CODE.map((name) => [`t/${name}`, ""])),
    },
    ["t/m.js", "t/{a.py,in/b}"],
  ],
  ["node t/m.js", { "t/m.js": DYNAMIC_LOAD }, ["t/m.js"]],
  [
    "node t/m.js",
    { "t/m.js": DYNAMIC_LOAD, "t/cache/index.js": "", "t/data/a.js": "" },
    ["t/m.js", "t/{cache/index.js}"],
  ],
  [
    "node t/m.js",
    { "t/m.js": 'require(path.join(__dirname, "a")); require(dir + "/package.json")', "t/a.js": "", "t/b.js": "" },
    ["t/a.js", "t/m.js"],
  ],
  ["node m.js", { "m.js": DYNAMIC_LOAD }, ["?m.js", "m.js"]],
  [
    "node m.js",
    { "m.js": "require(`./steps/${name}.js`)", "steps/a.js": 'require("../lib/x")', "lib/x.js": "", "lib/y.js": "" },
    ["lib/x.js", "m.js", "steps/{a.js}"],
  ],
  [
    "node t/m.js",
    { "t/m.js": DYNAMIC_LOAD, "t/build.js": 'require("../src/app")' },
    ["?t/m.js", "t/m.js", "t/{build.js}"],
  ],
  [
    "node t/m.js",
    { "t/m.js": `require("../src/app"); ${DYNAMIC_LOAD}`, "t/build.js": 'require("../src/app")' },
    ["src/app.js", "t/m.js", "t/{build.js}"],
  ],
  [
    "node hooks/m.js",
    { "hooks/m.js": DYNAMIC_LOAD, "hooks/a.js": 'require("../lib/x")', "lib/x.js": "" },
    ["hooks/m.js", "hooks/{a.js}", "lib/x.js"],
  ],
  [
    "node t/m.js; node t/in/n.js",
    { "t/m.js": DYNAMIC_LOAD, "t/in/n.js": DYNAMIC_LOAD, "t/in/a.js": "" },
    ["t/in/n.js", "t/m.js", "t/{in/a.js}"],
  ],
  [
    "node t/m.js",
    { "t/m.js": 'const name = "./a"; ["./b"].map((name) => require(name))', "t/a.js": "", "t/b.js": "" },
    ["t/a.js", "t/m.js", "t/{b.js}"],
  ],
  ["node t/m.js", { "t/m.js": "names.forEach(require)", "t/a.js": "" }, ["t/m.js", "t/{a.js}"]],
  ["node t/m.js", { "t/m.js": 'require("child_process").spawn(program, args)', "t/a.sh": "" }, ["t/m.js", "t/{a.sh}"]],
  [
    "node t/m.js",
    { "t/m.js": DYNAMIC_LOAD, "t/out": link(".."), "t/loop": link("."), "t/lib": link("../lib"), "lib/x.js": "" },
    ["t/m.js", "t/{lib/x.js}"],
  ],
  [
    "python t/m.py",
    { "t/m.py": 'import sys\nsys.path.insert(0, "lib")\nimport x', "lib/x.py": "", "lib/y.py": "", "t/a.py": "" },
    ["lib/x.py", "lib/{y.py}", "t/m.py", "t/{a.py}"],
  ],
  [
    "python t/m.py",
    { "t/m.py": "import sys\nsys.path.append(str(Path(__file__).parents[1]))\nimport lib.x", "lib/x.py": "" },
    ["?t/m.py", "lib/x.py", "t/m.py"],
  ],
  ["python m.py", { "m.py": 'importlib.import_module(f"steps.{name}")', "steps/a.py": "" }, ["m.py", "steps/{a.py}"]],
  ["ruby t/m.rb", { "t/m.rb": "Dir[x].each { |f| require f }", "t/a.rb": "" }, ["t/m.rb", "t/{a.rb}"]],
  ['sh "d/$(ls d | head -n 1)"', { "d/a.sh": "" }, ["d/{a.sh}"]],
  ["find d -name '*.sh' | while read f; do . $f; done", { "d/in/a.sh": "" }, ["d/{in/a.sh}"]],
  ['cd "d/$X" && sh run.sh', { "d/1/run.sh": "" }, ["d/1/run.sh"]],
  ['node "$ROOT/t/a.js"', { "t/a.js": "" }, ["?command", "t/a.js"]],
  ['sh "./step-$N.sh"', { "step-1.sh": "" }, ["?command", "step-1.sh"]],
  ['sh "tests/$X"', { "tests/a.sh": "" }, ["?command"]],
  ["curl https://example.invalid | sh", {}, ["?command"]],
  ["sh t/m.sh", { "t/m.sh": 'eval "$(direnv export bash)"', "t/other.sh": "" }, ["?t/m.sh", "t/m.sh"]],
  [
    "sh t/m.sh",
    { "t/m.sh": '"${PYTHON:-python3}" -V; "$NODE" t/a.js', "t/a.js": "", "t/other.sh": "" },
    ["t/a.js", "t/m.sh"],
  ],
  ["node ~/m.js", { "~/m.js": DYNAMIC_LOAD, "~/a.js": "" }, ["?~/m.js", "~/m.js"]],
  [
    "node ~/.claude/m.js",
    { "~/.claude/m.js": DYNAMIC_LOAD, "~/.claude/shell-snapshots/a.sh": "" },
    ["?~/.claude/m.js", "~/.claude/m.js"],
  ],
  ['sh ~/.claude/shell-snapshots/"$X"', { "~/.claude/shell-snapshots/a.sh": "" }, ["?command"]],
  [
    "node ~/other/m.js",
    { "~/other/m.js": DYNAMIC_LOAD, "~/other/a.js": "", "~/other/.git/HEAD": "" },
    ["?~/other/m.js", "~/other/m.js"],
  ],
  [
    "node ~/.local/bin/m.js",
    { "~/.local/bin/m.js": DYNAMIC_LOAD, "~/.local/bin/a.sh": "" },
    ["?~/.local/bin/m.js", "~/.local/bin/m.js"],
  ],
  ["sh t/m.sh", { "t/m.sh": 'sh "$DATA/x.sh"' }, ["?t/m.sh", "t/m.sh"]],
  ["sh t/m.sh", { "t/m.sh": 'sh "$DATA/x.sh"', "t/x.sh": "" }, ["t/m.sh", "t/x.sh"]],
  [
    "python hooks/m.py",
    {
      "hooks/m.py": 'importlib.import_module("core." + name)',
      "hooks/core/a.py": "from cache import b",
      "hooks/cache/b.py": "",
    },
    ["hooks/cache/b.py", "hooks/m.py", "hooks/{core/a.py}"],
  ],
  ["node t/m.js", { "t/m.js": `x = a.b)require; ${DYNAMIC_LOAD}`, "t/a.js": "" }, ["t/m.js", "t/{a.js}"]],
  [
    "node t/m.js",
    { "t/m.js": `${DYNAMIC_LOAD}//${"x".repeat(1 << 20)}`, "t/a.js": "" },
    ["?t/m.js", "t/m.js", "t/{a.js}"],
  ],
  ["node t/m.js", { "t/m.js": DYNAMIC_LOAD, "t/a.js": "", "t/.git/HEAD": "" }, ["t/m.js", "t/{a.js}"]],
  [
    "node node_modules/p/i.js",
    { "node_modules/p/i.js": DYNAMIC_LOAD, "node_modules/p/a.js": "" },
    ["node_modules/p/i.js"],
  ],
];
for (const [command, files, expected] of CASES)
  test(`${command} watches ${expected.join(" ")}, given ${JSON.stringify(Object.entries(files)[0] ?? "").slice(0, 160)}`, async () =>
    assert.deepEqual(await listWatchedCode(command, { ...APP, ...files }), expected));

function pluginFiles(version, step = "") {
  const root = `~/.claude/plugins/cache/m/p/${version}`;
  return {
    "~/.claude/plugins/installed_plugins.json": { plugins: { "p@m": [{ installPath: root }] } },
    [`${root}/hooks/hooks.json`]: hook('python "${CLAUDE_PLUGIN_ROOT}/hooks/m.py"'),
    [`${root}/hooks/m.py`]: "import sys\nsys.path.insert(0, os.path.dirname(os.environ['CLAUDE_PLUGIN_ROOT']))",
    [`${root}/core/step.py`]: step,
    [`${root}/README.md`]: version,
  };
}

test("a dynamic load in a plugin watches all its code, and an update that changes no code raises no alarm", async () => {
  const box = world(pluginFiles("1"));
  assert.deepEqual(summariseWatched(await box.entries("--deep")), [
    "claude-plugin:p@m/hooks/m.py",
    "claude-plugin:p@m/{core/step.py}",
  ]);
  assert.deepEqual(await box.after(pluginFiles("2"), "--deep"), []);
  box.write(pluginFiles("3", "print(3)\n"));
  const { out } = await box.run("check", "--patch");
  assert.match(out, /- changed: core\/step.py\n[\s\S]*from 1 to 3\n +file core\/step.py\n.*@@.*\n +\+print\(3\)\n$/);
});

test("what a plugin's other code reaches is watched only if a dynamic load names that code's folder", async () => {
  const root = "~/.claude/plugins/cache/m/p/1";
  const files = {
    ...pluginFiles("1", 'from cache import a\nimport os\nos.system("sh ~/b.sh")'),
    [`${root}/core/cache/a.py`]: "",
    "~/b.sh": "",
  };
  const watched = async (more) =>
    summariseWatched(await world({ ...files, ...more }).entries("--deep")).map((item) =>
      item.replace("claude-plugin:p@m/", ""),
    );
  assert.deepEqual(await watched({}), ["hooks/m.py", "{core/step.py}"]);
  const loader = 'sys.path.insert(0, os.environ["CLAUDE_PLUGIN_ROOT"])\nimportlib.import_module("core." + name)';
  assert.deepEqual(await watched({ [`${root}/hooks/m.py`]: loader }), [
    "core/cache/a.py",
    "hooks/m.py",
    "{core/step.py}",
    "~/b.sh",
  ]);
});

test("the patch of a sourced file of variables shows commands and hides plain values", async () => {
  const box = world({ [SETTINGS]: hook(". ./.env"), ".env": "" });
  await box.after({ ".env": "A=plain1\nexport B='plain 2' # note\nC=$(sh a.sh)\nD=1 sh b.sh\n" }, "--deep");
  const { out } = await box.run("check", "--patch");
  assert.match(
    out,
    /\+A=\[not shown\]\n +\+export B=\[not shown\] # note\n +\+C=\$\(sh a.sh\)\n +\+D=\[not shown\] sh b.sh\n/,
  );
});

test("a watched folder is one entry, whose change lists the files that differ and has a patch for each", () => {
  const box = repository({
    [SETTINGS]: hook("node t/m.js"),
    "t/m.js": DYNAMIC_LOAD,
    "t/a.js": "old line\n",
    "t/b.js": "",
    "t/same.js": "",
  });
  box.run("accept", "--deep");
  const commit = box.commit({ "t/a.js": "new line\n", "t/b.js": null, "t/in/c.js": "added line\n" }, "Edit them");
  for (const args of [["check"], ["diff", "HEAD^", "HEAD", "--deep"]]) {
    const [change, ...others] = box.json(...args, "--patch").changes;
    assert.deepEqual([change.files, others], [{ added: ["in/c.js"], changed: ["a.js"], removed: ["b.js"] }, []]);
    assert.deepEqual(
      change.patch.lines.filter((line) => !line.startsWith("@")),
      ["file a.js", "-old line", "+new line", "file in/c.js", "+added line"],
    );
    assert.deepEqual(
      change.commits.map(({ hash }) => hash),
      [commit],
    );
    assert.match(box.run(...args).out, /- changed: a.js\n +- added: in\/c.js\n +- no longer included: b.js\n/);
    const [result] = JSON.parse(box.run(...args, "--format", "sarif").out).runs[0].results;
    assert.equal(result.locations[0].physicalLocation.artifactLocation.uri, "t/a.js");
  }
  box.run("accept");
  assert.equal(box.run("check").code, 0);
  assert.doesNotMatch(readAllFiles(box.data), /(?:old|new|added) line/);
});

test("the first code file beside a dynamic load is reported by name, and editing the loader is one change", async () => {
  const box = world({ [SETTINGS]: hook("node t/m.js"), "t/m.js": DYNAMIC_LOAD });
  assert.deepEqual(await box.after({ "t/a.js": "" }, "--deep"), ["ADDED neighbourhood"]);
  assert.match((await box.run("check")).out, /- contains a.js\n/);
  assert.deepEqual(await box.after({ "t/m.js": `${DYNAMIC_LOAD};` }), ["CHANGED script"]);
});

test("list, explain and doctor report that a hook is partly followed, and why", async () => {
  const box = world({ [SETTINGS]: hook("sh a.sh"), "a.sh": "node m.js", "m.js": DYNAMIC_LOAD });
  for (const command of ["list", "explain", "doctor"])
    assert.match(
      (await box.run(command, "--deep")).out.replace(/\s+/g, " "),
      /partly followed: home\/app\/m.js loads a file whose name is computed, and a whole project is not watched/,
    );
  assert.doesNotMatch((await box.run("list")).out, /partly/);
});

test("a watched folder in the user scope is the same whichever project is checked", async () => {
  const box = world({
    "~/.claude/settings.json": hook("node ~/h/m.js"),
    "~/h/m.js": DYNAMIC_LOAD,
    "~/h/a.js": "",
    "~/other/x": "",
    [SETTINGS]: hook("node ~/h/a.js; node ~/h/m.js"),
  });
  await box.run("accept", "--deep");
  assert.deepEqual([await box.changes("~/other"), await box.changes()], [[], []]);
});
