// Tests that code which a command or script names is watched, unless it is passed to a program that only reads it.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { test } from "node:test";
import { hook, SETTINGS, TASKS, task } from "../support/samples.ts";
import { link } from "../support/scratch.ts";
import { listWatchedCode, summariseWatched } from "../support/watched-scripts.ts";
import { world } from "../support/world.ts";

const EMPTY = ["a.js", "b.js", "a.py", "a.sh", "b.sh", "notes.md", "log", "src/app.js", "src/app.py", "d/x.sh"];
const FILES = { ...Object.fromEntries(EMPTY.map((name) => [name, ""])), tool: "#!/bin/sh\n" };
const emptyFiles = (count, path) => Object.fromEntries(Array.from({ length: count }, (_, i) => [path(i), ""]));
const packageJson = (table, more) => ({ "package.json": { scripts: table, ...more } });
const WORKSPACE = {
  ...packageJson({}, { workspaces: ["p/*"] }),
  "p/a/package.json": { name: "@x/web", scripts: { x: "true", y: "true", postinstall: "true" } },
  "p/b/package.json": { name: "api", scripts: { x: "true" } },
};

/** Each case is `[command, expected, extra files]`. support/watched-scripts.ts explains the notation of `expected`. */
const CASES = {
  "watches the code that is passed to an unknown program": [
    ["unheard-of --flag a.js notes.md log src", ["a.js"]],
    ["unheard-of --load=./a.js -x./b.js tool x:a.sh", ["a.js", "a.sh", "b.js", "tool"]],
    ["unheard-of https://example.invalid/a.js /usr/bin/env", [], { "/usr/bin/env": "#!" }],
    ["watcher --exec 'cd d && sh x.sh'", ["d/x.sh"]],
    ["op run -- npm run x", ["package.json#x"], packageJson({ x: "true", y: "true" })],
    ["uvicorn src.app:main", ["src/app.py"]],
    ["cat a.js | unheard-of; unheard-of < b.js; unheard-of <<E\nsh a.sh\nE", ["a.js", "a.sh", "b.js"]],
    ["cp a.sh /tmp/x; unheard-of {a,b}.js", ["a.js", "a.sh", "b.js"]],
    ["env --unset echo ./a.sh; env --unset cat ./b.sh x", ["a.sh", "b.sh"]],
    ["./grep a.js", ["a.js", "grep"], { grep: '#!/bin/sh\nexec node "$1"' }],
    ['grep() { node "$1"; }; grep a.js', ["a.js"]],
    ["PATH=./bin:$PATH; grep x", ["bin/grep"], { "bin/grep": "#!/bin/sh" }],
  ],
  "watches only what a linter or another read-only program executes": [
    ["npx -y eslint --fix src/app.js; git -C . add a.sh; uv run --frozen ruff check a.py; awk '{print}' a.js", []],
    ["node --check a.js; bash -n a.sh; python3 -m py_compile a.py; cargo fmt -- a.js; find src -name '*.js'", []],
    ["node_modules/.bin/prettier a.js", ["node_modules/.bin/prettier"], { "node_modules/.bin/prettier": "" }],
    ['F=src/app.js; [ -f "$F" ] && eslint "$F"; for f in src/*.py; do black "$f"; done', []],
    ['lint() { eslint "$1"; }; lint src/app.js; echo "run a.sh" >&2', []],
    ["git diff --name-only | xargs prettier; find src -exec eslint {} +; n=$(wc -l < a.js); notify $n", []],
    ["prettier -c a.js; eslint --no-config-lookup b.js; git -c a.b=c diff a.sh; uvx ruff@1 check a.py", []],
    ['for p in src/app.js a.py; do [[ $1 == *"$p"* ]]; done; notify "$(grep -c x a.js)"', []],
    ["make", ["Makefile"], { Makefile: "S = $(sort $(wildcard src/*.py))\nall: $(S)\n\truff check $(S) $^\n" }],
    ["npm run lint -- src/app.js", ["package.json#lint"], packageJson({ lint: "eslint" })],
    ["eslint -c a.js src/app.js; prettier --plugin=./b.js a.py; rg --pre ./a.sh x", ["a.js", "a.sh", "b.js"]],
    ["node --check -r ./b.js a.js; git -c core.pager=./a.sh log; git bisect run ./b.sh", ["a.sh", "b.js", "b.sh"]],
    ["awk -f x.awk a.js; awk 'BEGIN { system(\"./a.sh\") }'", ["a.sh", "x.awk"], { "x.awk": "" }],
  ],
  "follows shell variables, functions, loops and pipes": [
    ["X=a.sh; Y=b.sh; echo $Y", ["a.sh"]],
    ['f() { sh "$D/x.sh"; }; D=d; f', ["d/x.sh"]],
    ['root() { echo d; echo no >&2; }; sh "$(root)/x.sh"', ["d/x.sh"]],
    ['f() { local D=no; }; D=d; f; sh "$D/x.sh"', ["d/x.sh"]],
    ['f() { sh "$D/x.sh"; }; D=d; trap f EXIT', ["d/x.sh"]],
    ["never() { sh a.sh; }", ["a.sh"]],
    ["f() { sh a.sh; f; }; export -f f; sh b.sh", ["a.sh", "b.sh"]],
    ['D=no; while :; do sh "$D/x.sh"; D=d; done', ["d/x.sh"]],
    ['C=(sh); C+=(d/x.sh); echo "${C[@]}"; "${C[@]}"', ["d/x.sh"]],
    ['eval D=d; sh "$D/x.sh"', ["d/x.sh"]],
    ["cat a.sh > /tmp/x; sh /tmp/x", ["a.sh"]],
    ["sed 1d notes.md | sh", ["?command", "notes.md"]],
    ["sh m.sh a b", ["a.sh", "b.sh", "m.sh"], { "m.sh": 'while [ $# != 0 ]; do sh "$1.sh"; shift; done' }],
    ["D=no sh m.sh; D=d sh m.sh", ["d/x.sh", "m.sh"], { "m.sh": 'sh "$D/x.sh"' }],
    ["./m", ["a.js", "m"], { m: "#!/usr/bin/env -S node -r ./a.js\n" }],
    ["./m.cmd", ["a.sh", "m.cmd"], { "m.cmd": ': <<"E"\n@echo off\nE\nx=a\nsh "$x.sh"' }],
    ["sh m.sh", ["a.sh", "m.sh"], { "m.sh": ":\n\0\0\0\0\nsh a.sh" }],
  ],
  "watches what JavaScript and Python run, but not what they only mention": [
    ["node m.js", ["m.js"], { "m.js": 'if (process.argv.includes("src/app.js")) process.exit(2)' }],
    [
      "node m.js",
      ["a.sh", "m.js"],
      { "m.js": 'const cp = require("child_process"); cp.execSync("git log"); use("a.sh")' },
    ],
    [
      "node m.js",
      ["m.js"],
      { "m.js": 'require("child_process").spawnSync("eslint", ["src/app.js"]); fs.existsSync("a.py"); /x/.exec(y)' },
    ],
    [
      "node m.mjs",
      ["m.mjs", "package.json#x"],
      { "m.mjs": 'import { $ } from "zx"; await $`npm run x`', ...packageJson({ x: "true" }) },
    ],
    ["node m.js", ["m.js", "notes.md"], { "m.js": 'eval(fs.readFileSync(__dirname + "/notes.md", "utf8"))' }],
    [
      "node t/m.js",
      ["a.sh", "t/m.js", "t/run.js"],
      {
        "t/m.js": 'require("./run")("sh a.sh")',
        "t/run.js": 'module.exports = (line) => require("child_process").execSync(line)',
      },
    ],
    [
      "python m.py",
      ["m.py"],
      { "m.py": '"""See a.sh."""\nimport subprocess\nsubprocess.run(["ruff", "src/app.py"])\nprint("or b.sh")' },
    ],
    ["python m.py", ["d/x.sh", "m.py"], { "m.py": 'import os\nD = "d"\nos.system(f"sh {D}/x.sh")' }],
    ["python m.py", ["a.py", "m.py"], { "m.py": "# c\rimport \uff41" }],
    ["python -Bm a; python -m cProfile src/app.py", ["a.py", "src/app.py"]],
    [
      "python m.py",
      ["m.py", "p/__init__.py", "p/x.py"],
      { "m.py": "from p import *", "p/__init__.py": "", "p/x.py": "" },
    ],
  ],
  "follows other languages and task runners": [
    [
      "ruby t/m.rb",
      ["a.sh", "t/lib/x.rb", "t/m.rb"],
      { "t/m.rb": 'require_relative "lib/x"\nsystem("./a.sh")\n# b.sh', "t/lib/x.rb": "" },
    ],
    ["perl -MA::B -e 1", ["A/B.pm"], { "A/B.pm": "" }],
    [
      "go run ./cmd",
      ["cmd/main.go", "in/x.go"],
      {
        "go.mod": "module example.invalid/m",
        "cmd/main.go": 'import (\n\t"example.invalid/m/in"\n)',
        "cmd/a_test.go": "",
        "in/x.go": "",
        "out/y.go": "",
      },
    ],
    [
      "make lint",
      ["Makefile", "a.sh", "b.js", "more.mk"],
      {
        Makefile: "include more.mk\nSRC = src/app.js\nall:\n\t./b.sh\nlint: first\n\t@$(RUN) b.js\n\teslint $(SRC)\n",
        "more.mk": "RUN := node\nfirst:\n\t-sh a.sh\n",
      },
    ],
    ["cd d && just x", ["a.sh", "justfile"], { justfile: "y:\n  ./b.sh\nx arg='':\n  ./a.sh {{arg}}\n" }],
    [
      "make x",
      ["?Makefile", "Makefile", "a.py", "a.sh", "b.sh", "d/Makefile", "src/app.py"],
      {
        Makefile:
          "y:\n\t./d/x.sh\ndefine run\nsh a.sh\nendef\nM = $(PY) -m src.app\nPY = python3\nS = $(wildcard b.s*)\n" +
          "x: a.py d\n\tpython $<\n\t$(M)\n\tsh $(S)\nd:\n\t$(MAKE) -C $@\n",
        "d/Makefile": "",
      },
    ],
    [
      "just c",
      ["a.py", "justfile"],
      { justfile: "y:\n  ./b.sh\nalias c := x\nx:\n  #!/usr/bin/env python3\n  import a\n" },
    ],
    ["cd d; task x", ["Taskfile.yml", "a.sh"], { "Taskfile.yml": "tasks:\n  x:\n    cmds: [sh a.sh]\n" }],
    ["uv run nox", ["a.py", "noxfile.py"], { "noxfile.py": "import a" }],
    ["deno task x", ["a.js", "deno.json"], { "deno.json": { tasks: { x: "deno run a.js", y: "deno run b.js" } } }],
  ],
  "watches the code in a folder that is passed to a runner": [
    ["run-parts d", ["d/10-first", "d/x.sh"], { "d/10-first": "", "d/README": "" }],
    ["python -m p", ["p/__main__.py", "p/{x.py}"], { "p/__main__.py": "", "p/x.py": "" }],
    [
      "uv --directory ~/srv run serve",
      ["~/srv/src/s/cli.py", "~/srv/{src/s/x.py}"],
      {
        "~/srv/.git/HEAD": "",
        "~/srv/pyproject.toml": '[project.scripts]\nserve = "s.cli:main"',
        "~/srv/src/s/cli.py": "",
        "~/srv/src/s/x.py": "",
      },
    ],
    ["uv --directory . run unheard-of", []],
    ["uvx --from ./d x; pipx run --spec ./src x; uvx --from package x", ["d/{x.sh}", "src/{app.js,app.py}"]],
    ["uv tool run --from ./d x", ["d/{x.sh}"], { tool: "" }],
    ["cargo run --manifest-path c/Cargo.toml", ["c/{src/main.rs}"], { "c/Cargo.toml": "", "c/src/main.rs": "" }],
    ["cargo run", ["?command", "build.rs", "src/{app.js,app.py}"], { "Cargo.toml": "", "build.rs": "" }],
  ],
  "watches what a runtime loads implicitly": [
    ["NODE_OPTIONS='-r ./a' BASH_ENV=log true", ["a.js", "log"]],
    ["env 'BASH_FUNC_ls%%=() { sh log; }' bash -c ls", ["log"]],
    ...["NODE_\rOPTIONS=-r ./a", "A=1\rNODE_OPTIONS=-r ./a"].map((text) => [
      "node --env-file=.env b.js",
      [".env#NODE_OPTIONS", "a.js", "b.js"],
      { ".env": text },
    ]),
    ["node --env-file=.env b.js", [".env#NODE_OPTIONS", "a.js", "b.js"], { ".env": "KEY=1\nNODE_OPTIONS=-r ./a" }],
    ["bun b.js", ["a.js", "b.js"], { "bunfig.toml": 'preload = ["./a.js"]' }],
    ["bash -lc true; bash -c true", ["~/.profile"], { "~/.profile": "", "~/.bashrc": "" }],
    ["python d/m.py", ["d/m.py", "d/re.py"], { "d/m.py": "import json", "d/re.py": "", "d/other.py": "" }],
    ["python -c pass", ["json/__init__.py"], { "json/__init__.py": "" }],
    ["python m.py", ["a.cpython-312.so", "a.py", "m.py"], { "m.py": "import a", "a.cpython-312.so": "" }],
    [
      "PYTHONPATH=src python d/m.py",
      ["d/m.py", "src/app.py", "src/sitecustomize.py"],
      { "d/m.py": "import app", "src/sitecustomize.py": "" },
    ],
    ["NODE_PATH=src node m.js", ["m.js", "src/app.js"], { "m.js": 'require("app")' }],
    [
      "node m.js",
      ["a.js", "b.js", "m.js"],
      {
        "m.js": 'require("#a"); require("own/b")',
        "package.json": { name: "own", imports: { "#a": { node: "./a.js" } }, exports: { "./*": "./*.js" } },
      },
    ],
    ["node m.js", ["m.js", "p/index.js"], { "m.js": 'require("p")', "p/index.js": "", "node_modules/p": link("../p") }],
    [
      "tsx m.ts",
      ["m.ts", "src/app.js"],
      { "m.ts": 'import "@/app"', "tsconfig.json": { compilerOptions: { paths: { "@/*": ["./src/*"] } } } },
    ],
    [
      "tsx m.ts",
      ["m.ts", "src/app.js"],
      {
        "m.ts": 'import "@/app"',
        "tsconfig.json": { extends: ["./c/base", "./tsconfig.json"] },
        "c/base.json": { compilerOptions: { paths: { "@/*": ["../src/*"] } } },
      },
    ],
    ["node m.js", ["m.js", "p/b/index.js"], { "m.js": 'require("api")', "p/b/index.js": "", ...WORKSPACE }],
    [
      "python d/m.py",
      ["a.py", "d/m.py", "src/app.py"],
      { "d/m.py": "import a, app, json", "pyproject.toml": "", "src/json.py": "" },
    ],
    ["npm start", ["server.js"], { ...packageJson({}), "server.js": "" }],
    ["npx own", ["a.js"], packageJson({}, { bin: { own: "a.js", other: "b.js" } })],
    [
      "npm run x",
      [".npmrc#script-shell", "a.sh", "package.json#x"],
      { ...packageJson({ x: "" }), ".npmrc": "script-shell=./a.sh\nfund=false" },
    ],
    ...[
      "fund=false\rnode-options=-r ./a\rb=c",
      '"node\\u002doptions" = "-r ./\\u0061"',
      "'node-options'='-r ./a'",
      "node-options[]=-r ./a;note",
    ].map((text) => [
      "npm run x",
      [".npmrc#node-options", "a.js", "package.json#x"],
      { ...packageJson({ x: "" }), ".npmrc": text },
    ]),
    ["npm run x", ["package.json#x"], { ...packageJson({ x: "" }), ".npmrc": ";node-options=-r ./a\n #git=a.sh" }],
    ["yarn x", ["a.js", "package.json#x"], { ...packageJson({ x: "" }), ".yarnrc.yml": "yarnPath: a.js" }],
    ["pnpm i", [".pnpmfile.cjs", "binding.gyp"], { ...packageJson({}), ".pnpmfile.cjs": "", "binding.gyp": "" }],
  ],
  "watches the package scripts that a package manager may run": [
    ['npm run "$X"', ["package.json#x", "package.json#y"], packageJson({ x: "", y: "" })],
    ["npm --unheard-of value run x", ["package.json#x", "package.json#y"], packageJson({ x: "", y: "" })],
    ["npm unheard-of", ["package.json#x"], packageJson({ x: "" })],
    [
      "npm --silent --loglevel warn run x --loglevel error; npm ls; npm run gone --if-present",
      ["package.json#x"],
      packageJson({ x: "", y: "" }),
    ],
    [
      "npm restart; npm rebuild",
      ["package.json#postinstall", "package.json#start"],
      packageJson({ start: "", postinstall: "", x: "" }),
    ],
    ["npm run x -w @x/web", ["p/a/package.json#x"], WORKSPACE],
    ["yarn workspace api x", ["p/b/package.json#x"], WORKSPACE],
    ["pnpm --filter '...[main]' x", ["p/a/package.json#x", "p/b/package.json#x"], WORKSPACE],
    ["npm ci", ["p/a/package.json#postinstall"], WORKSPACE],
    ["npx lerna run y", ["p/a/package.json#y"], WORKSPACE],
    [
      "turbo run y",
      ["p/a/package.json#x", "p/a/package.json#y", "p/b/package.json#x"],
      { ...WORKSPACE, "turbo.json": { tasks: { y: { dependsOn: ["^x"] }, z: { dependsOn: ["postinstall"] } } } },
    ],
  ],
  "follows the arguments of a program whose name is computed": [
    [
      "$PM run x; $PM y; $SUDO npm test",
      ["?command", "package.json#test", "package.json#x", "package.json#y"],
      packageJson({ x: "", y: "", z: "", test: "" }),
    ],
    ['"$PYTHON" -m src.app; "$NODE" ./a', ["?command", "a.js", "src/app.py"]],
  ],
};

for (const [behaviour, cases] of Object.entries(CASES))
  for (const [command, expected, files] of cases)
    test(`${behaviour}: ${JSON.stringify([command, Object.values(files ?? {}).find((text) => typeof text === "string")])}`, async () =>
      assert.deepEqual(await listWatchedCode(command, { ...FILES, ...files }), expected));

const JS = 'const { execSync, spawnSync } = require("child_process");\n';
const PY = "import os, shlex, shutil, subprocess, sys\n";
/** Scripts that run `npm run x` indirectly, each as `[file extension, text]`. */
const INDIRECT_CALLS = [
  ["js", `${JS}const run = (line) => execSync(line); run("npm run x")`],
  ["js", `${JS}function run(name, args) { spawnSync(name, args) } run("npm", ["run", "x"])`],
  ["js", `${JS}const all = { one: { line: "npm run x" } }; execSync(all[process.argv[2]].line)`],
  ["js", `${JS}spawnSync(process.platform === "win32" ? "npm.cmd" : "npm", ["run", "x"])`],
  ["js", `${JS}for (const name of ["x"]) execSync("npm run " + name)`],
  ["js", 'const { run } = require("./run"); const line = "npm run x"; run(line); hints.push("npm run y")'],
  ["py", `${PY}def run(*words):\n  subprocess.run(words)\nrun("npm", "run", "x")`],
  ["py", `${PY}for words in [["git", "log"], ["npm", "run", "x"]]:\n  subprocess.run(words)`],
  ["py", `${PY}subprocess.run(shlex.split("npm run x"))\nsys.stderr.write("npm run y")`],
  ["py", `${PY}subprocess.run("npm run x".split())\nNAMES = ["npm", "git"]\nWHY = "npm is missing"`],
  ["py", `${PY}subprocess.run([shutil.which("npm"), "run", "x" if sys.argv else "z"])`],
];
for (const [extension, text] of INDIRECT_CALLS)
  test(`follows a command that a script starts indirectly: ${JSON.stringify(text.replace(JS, "").replace(PY, ""))}`, async () => {
    const files = { [`t/m.${extension}`]: text, "t/run.js": `${JS}exports.run = (line) => execSync(line)` };
    const watched = await listWatchedCode(`${extension === "js" ? "node" : "python"} t/m.${extension}`, {
      ...files,
      ...packageJson({ x: "", y: "" }),
    });
    assert.deepEqual(
      watched.filter((item) => !item.startsWith("t/")),
      ["package.json#x"],
    );
  });

const OTHER_FOLDER_CASES = [
  ["node t/m.js", `${JS}process.chdir("src"); execSync("node app.js"); const hint = "npm test"`, "src/app.js"],
  ["node t/m.js", `${JS}for (const cwd of ["d", "src"]) execSync("node app.js", { cwd })`, "src/app.js"],
  ["node t/m.js", 'const { register } = require("node:module"); register("../a.js", import.meta.url)', "a.js"],
  ["python t/m.py", `${PY}os.chdir("src")\nos.system("python app.py")`, "src/app.py"],
  ["python t/m.py", `${PY}sys.path.insert(0, root() + "/src")\nimport app`, "src/app.py"],
];
for (const [command, text, expected] of OTHER_FOLDER_CASES)
  test(`a script is followed into another folder: ${JSON.stringify(text.replace(JS, "").replace(PY, ""))}`, async () => {
    const path = command.split(" ")[1];
    const watched = await listWatchedCode(command, { ...FILES, [path]: text, ...packageJson({ test: "" }) });
    assert.deepEqual(
      watched.filter((item) => !item.startsWith("t/")),
      [expected],
    );
  });

for (const command of [
  'for f in e/*/*.sh; do sh "$f"; done',
  'for d in e/*; do sh "$d/run.sh"; done',
  "cat e/*/run.s? | sh",
]) {
  test(`every one of 600 matches is followed: ${command}`, async () => {
    const files = emptyFiles(600, (i) => `e/${i}/run.sh`);
    assert.deepEqual(await listWatchedCode(command, files), Object.keys(files).sort());
  });
}

test("a hook that changes into too many folders is reported as partly followed", async () => {
  const command = 'for d in e/*; do (cd "$d" && sh run.sh); done';
  const watched = (count) =>
    listWatchedCode(
      command,
      emptyFiles(count, (i) => `e/${i}/run.sh`),
    );
  assert.equal((await watched(200)).length, 200);
  assert.ok((await watched(300)).includes("?command"));
});

test("a script that is called with 100 different values of a variable is followed for each", async () => {
  const files = { ...emptyFiles(100, (i) => `e/${i}.sh`), "m.sh": `${"true\n".repeat(500)}sh "e/$N.sh"` };
  const command = Array.from({ length: 100 }, (_, i) => `N=${i} sh m.sh`).join("; ");
  assert.deepEqual(await listWatchedCode(command, files), Object.keys(files).sort());
});

test("a script whose file name is not UTF-8 is followed", async () => {
  const box = world({ [SETTINGS]: hook('for f in d/*.sh; do sh "$f"; done'), "d/a.sh": "" });

  const write = (text) =>
    writeFileSync(Buffer.concat([Buffer.from(box.place("d/")), Buffer.from("caf\xe9.sh", "latin1")]), text);
  write("one");
  await box.run("accept", "--deep");
  write("two");
  assert.match((await box.run("check")).out, /^CHANGED start script {2}home\/app\/d\/caf\\u\{DCE9\}\.sh/);
});

const SETTINGS_CASES = [
  [
    "an MCP server's env",
    { ".mcp.json": { s: { command: "npx", env: { NODE_OPTIONS: "-r ./a", OTHER: "b.js" } } } },
    ["a.js", "b.js"],
  ],
  [
    "a hook's env",
    { ".github/hooks/h.json": { hooks: { sessionStart: [{ bash: "sh $D/x.sh", env: { D: "d" } }] } } },
    ["d/x.sh"],
  ],
  ["a task's env", { [TASKS]: task("sh $D/x.sh", { options: { env: { D: "d" } } }) }, ["d/x.sh"]],
  [
    "a VS Code setting that a task refers to",
    { [TASKS]: task("sh ${config:my.dir}/x.sh"), ".vscode/settings.json": { "my.dir": "d" } },
    ["d/x.sh"],
  ],
  [
    "the path of a terminal profile",
    { ".vscode/settings.json": { "terminal.integrated.profiles.osx": { p: { path: "./a.sh" } } } },
    ["a.sh"],
  ],
  ["a variable that names code", { [SETTINGS]: { env: { HELPER: "a.sh", NOTES: "notes.md" } } }, ["a.sh"]],
  [
    "a variable that a hook runs as a program",
    { [SETTINGS]: { ...hook('${F:-./a.sh} "$KEY"'), env: { F: "other", KEY: "1" } } },
    [`${SETTINGS}#F`, "a.sh"],
  ],
  [
    "a project's variable that a user-scope hook runs",
    { "~/.claude/settings.json": hook("${F:-/usr/bin/true}"), [SETTINGS]: { env: { F: "other" } } },
    [`${SETTINGS}#F`],
  ],
];
for (const [name, files, expected] of SETTINGS_CASES)
  test(`follows ${name}`, async () =>
    assert.deepEqual(summariseWatched(await world({ ...FILES, ...files }).entries("--deep")), expected));

test("a change to a variable that decides what runs is reported without its value, and others are ignored", async () => {
  const settings = (F, KEY) => ({ [SETTINGS]: { ...hook('$F -H "$KEY"'), env: { F, KEY } } });
  const box = world(settings("first-value", "1"));
  assert.deepEqual(await box.after(settings("first-value", "2"), "--deep"), []);
  box.write(settings("second-value", "2"));
  const { out } = await box.run("check", "--patch");
  assert.match(out, /^CHANGED start env .* F\n +F is set, and decides what runs/);
  assert.doesNotMatch(out, /-value/);
});

test("reports a project's symlink that is pointed from one user-scope script to another", async () => {
  const box = world({
    "~/.claude/settings.json": hook("sh ~/a.sh; sh ~/b.sh"),
    "~/a.sh": "1",
    "~/b.sh": "2",
    [SETTINGS]: hook("sh l.sh"),
    "l.sh": link("../a.sh"),
  });
  assert.deepEqual(await box.after({ "l.sh": link("../b.sh") }, "--deep"), ["CHANGED script"]);
});

test("finds a skill's inline shell command after a stray !` that tools may parse differently", async () => {
  const box = world({ ".claude/skills/s/SKILL.md": "Say (!` loudly !`echo ok`\n" });
  assert.ok((await box.lines("--deep")).includes("event inlineShell echo ok"));
});
