// Tests which scripts a deep scan finds behind a hook's command, which scope owns them, and when they count as changed.
import assert from "node:assert/strict";
import { test } from "node:test";
import { hook, SETTINGS, TASKS, task } from "../support/samples.ts";
import { link } from "../support/scratch.ts";
import { listWatchedCode } from "../support/watched-scripts.ts";
import { world } from "../support/world.ts";

const FILE_NAMES = [
  "a.js",
  "b.js",
  "a.py",
  "a.sh",
  "b.sh",
  "a.ts",
  "a.ps1",
  "a.cmd",
  "plan.md",
  "log",
  "font.woff2",
  "my dir/a.js",
  "sub/a.js",
  "~/h.sh",
];
const FILES = Object.fromEntries(FILE_NAMES.map((name) => [name, ""]));

/** Lists the scripts and unreadable files that a deep scan finds. An npm script is listed as `package.json#name`. */
async function findScripts(files, options) {
  const entries = await world({ ...FILES, ...files }, options).entries("--deep");
  const scripts = entries.filter(({ type }) => type === "script" || type === "unreadable");
  return scripts
    .map(({ source, name }) => source.replace("home/app/", "").replace("home/", "~/") + (name ? `#${name}` : ""))
    .sort();
}

const PACKAGE = {
  "package.json": {
    scripts: {
      prex: "sh a.sh",
      x: "node a.js",
      postx: "npm run y",
      y: "true",
      "w:1": "true",
      test: "node",
      unused: "sh b.sh",
    },
  },
};
/** Everything that `npm run x` reaches in PACKAGE. */
const REACHED_BY_X = ["a.js", "a.sh", "package.json#postx", "package.json#prex", "package.json#x", "package.json#y"];

/** Each case is `[command, expected scripts, extra files]`. */
const CASES = [
  ["node a.js && python3.12 a.py | sh a.sh; ./b.sh &", ["a.js", "a.py", "a.sh", "b.sh"]],
  ["node font.woff2", ["font.woff2"]],
  ["node 'my dir'/a.js; node my\\ dir/a.js; node \"my dir/\"a.js", ["my dir/a.js"]],
  [
    '"$CLAUDE_PROJECT_DIR"/a.sh; node ${CLAUDE_PROJECT_DIR}/a.js; python "${CLAUDE_PROJECT_DIR:-.}/a.py"',
    ["a.js", "a.py", "a.sh"],
  ],
  ['~/h.sh; sh "$HOME/h.sh"; sh ${HOME}/app/../h.sh', ["~/h.sh"]],
  ['"$(git rev-parse --show-toplevel)/a.sh"; node `pwd`/a.js', ["a.js", "a.sh"]],
  ["cd sub && node a.js", ["sub/a.js"]],
  ["(cd sub; node a.js); node b.js", ["b.js", "sub/a.js"]],
  ["if [ -d sub ]; then cd sub; fi; node a.js", ["a.js", "sub/a.js"]],
  [
    "sh -c 'cd sub && node a.js'; bash -euo pipefail -c \"./a.sh\"; bash -lc 'sh \"$1\"' _ b.sh",
    ["a.sh", "b.sh", "sub/a.js"],
  ],
  ["A=1 env -u B C=2 nohup timeout 5 nice -n 1 node --no-warnings -r ./b.js a.js", ["a.js", "b.js"]],
  ["node --unknown-option value a.js", ["a.js"]],
  ["/usr/bin/env node a; /bin/sh a.sh", ["a.js", "a.sh"]],
  ["uv run --with x a.py; uv --directory sub run node a.js", ["a.py", "sub/a.js"]],
  ["bun a.js; bun run b.js; npx -y tsx@4 a.ts", ["a.js", "a.ts", "b.js"]],
  ["deno run --allow-all a.ts; pnpm exec node a.js; op run -- node b.js", ["a.js", "a.ts", "b.js"]],
  ["pwsh -NoProfile -ExecutionPolicy Bypass -File a.ps1; cmd /c '.\\a.cmd'", ["a.cmd", "a.ps1"]],
  ["powershell -Command \"& '.\\a.ps1'\"", ["a.ps1"]],
  ["python -m a; node -e \"require('./a')\"", ["a.js", "a.py"]],
  ['cat a.sh | sh; node < a.js; eval "$(cat b.sh)"', ["a.js", "a.sh", "b.sh"]],
  ["python3 - <<'END'\nimport a\nEND\nsh a.sh", ["a.py", "a.sh"]],
  ['S=a.sh; [ -f "$S" ] || S=b.sh; sh "$S"; C="node a.js"; $C', ["a.js", "a.sh", "b.sh"]],
  ['for f in ./*.sh; do . "$f"; done', ["a.sh", "b.sh"]],
  ['case "$1" in ./b.sh) sh a.sh;; *.js|x) :;; esac; echo $((1 << 2))\nnode a.js', ["a.js", "a.sh"]],
  ['echo "$(./a.sh)" > >(node a.js); "$RUNNER" b.js', ["a.js", "a.sh", "b.js"]],
  ["cat plan.md a.sh >> log 2>&1; grep x a.js; echo node b.js; test -f a.py # ./b.sh", []],
  ["jq . < a.js; git add a.sh; npx prettier --write a.ts; /usr/bin/cat plan.md; node missing.js", []],
  ["cat a.sh | bash /dev/stdin; sh /dev/fd/3", ["a.sh"], { "/dev/fd/3": "", "/dev/stdin": "" }],
  ["node -e 'require(process.argv[2])' node a.js some-id b.js", ["a.js", "b.js"]],
  ['~/.nvm/v$(cat plan.md)/bin/node a.js; sh "$(cat log).sh"', ["a.js"]],
  ["later() { cd sub; }; node b.js", ["b.js"]],
  ["node a.js plan.md", ["a.js"]],
  ["./a.sh a.js start", ["a.js", "a.sh"]],
  ["./lint.sh a.js", ["lint.sh"], { "lint.sh": 'eslint "$1"' }],
  [
    "./shim font.woff2",
    ["font.woff2", "shim"],
    { shim: '#!/bin/sh\nS="$1"; shift\nexec "$(command -v node)" "$S" "$@"' },
  ],
  [
    "sub/run.sh",
    ["sub/a.js", "sub/l1.sh", "sub/l2.sh", "sub/run.sh"],
    {
      "sub/run.sh": 'D="$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)"\r\nsource "$D/l1.sh"\r\nnode "$LIB"',
      "sub/l1.sh": '. "${0%/*}/l2.sh"\nLIB=$D/a.js',
      "sub/l2.sh": '. "$D/l1.sh"',
    },
  ],
  ["sh f.sh", ["a.js", "f.sh"], { "f.sh": 'run() {\n  node "$1"\n}\nrun a.js' }],
  ["npm run x", REACHED_BY_X, PACKAGE],
  ["cd sub && yarn x", REACHED_BY_X, PACKAGE],
  ["cd / && pnpm -C ~/app run --silent x", REACHED_BY_X, PACKAGE],
  ["npm test -- a.js; run-p 'w:*'", ["a.js", "package.json#test", "package.json#w:1"], PACKAGE],
  [
    "npm ci",
    ["b.js", "package.json#postinstall"],
    { ...PACKAGE, "package.json": { scripts: { postinstall: "node b.js" } } },
  ],
  ["node watch", ["watch.js"], { "watch.js": "" }],
  ["make lint", ["Makefile"], { Makefile: "" }],
  [
    "node m.mjs",
    ["a.js", "d.json", "lib/index.js", "m.mjs", "sub/a.js"],
    {
      "m.mjs": "import './lib'; import 'pkg'; import('./sub/a.js?x')",
      "lib/index.js": "require('../a'); require('../m.mjs'); require('../d.json')",
      "d.json": "{}",
      "node_modules/pkg/index.js": "",
    },
  ],
  ["node u.mjs", ["café.js", "u.mjs"], { "u.mjs": "import './caf%C3%A9.js'; import './100%.js'", "café.js": "" }],
  ["tsx m.ts", ["l.ts", "m.ts"], { "m.ts": "import {x} from './l.js'; import type {T} from './a'", "l.ts": "" }],
  ["./tool", ["a.js", "tool"], { tool: "#!/usr/bin/env -S node --x\nrequire('./a.js')" }],
  [
    "python p/m.py",
    ["p/m.py", "p/pkg/__init__.py", "p/pkg/x.py", "p/pkg/y.py", "p/s.py"],
    {
      "p/m.py": "import os, a\nfrom pkg import x",
      "p/pkg/__init__.py": "",
      "p/pkg/x.py": "from . import y",
      "p/pkg/y.py": "import s",
      "p/s.py": "import m",
    },
  ],
  ["node l.js", ["l.js", "sub/b.js"], { "l.js": link("sub/real.js"), "sub/real.js": "require('./b')", "sub/b.js": "" }],
  ["node c.js", ["c.js"], { "c.js": "require('./loop/c.js')", loop: link(".") }],
  ["node loop.js", ["loop.js"], { "loop.js": link("loop.js") }],
];
for (const [command, expected, files] of CASES) {
  test(`${JSON.stringify(command)} reaches ${expected.join(", ") || "no script"}`, async () =>
    assert.deepEqual(await findScripts({ ...files, [SETTINGS]: hook(command) }), expected));
}

const TOOL_CASES = [
  [
    "a hook's args, which no shell parses",
    { [SETTINGS]: hook("node", "Stop", { args: ["${CLAUDE_PROJECT_DIR}/my dir/a.js"] }) },
    ["my dir/a.js"],
  ],
  [
    "a Windows command on Linux",
    {
      ".codex/hooks.json": hook("true", "Stop", { commandWindows: "cmd /c sub\\w.cmd" }),
      "sub/w.cmd": 'rem don\'t\r\nnode "%~dp0a.js" %*',
    },
    ["sub/a.js", "sub/w.cmd"],
  ],
  [
    "PowerShell's dot-sourcing",
    {
      [SETTINGS]: hook("pwsh -File sub/p.ps1"),
      "sub/p.ps1": '$x = Join-Path $PSScriptRoot "q.ps1"\n. $x',
      "sub/q.ps1": "",
    },
    ["sub/p.ps1", "sub/q.ps1"],
  ],
  [
    "a Cursor user hook relative to ~/.cursor",
    { "~/.cursor/hooks.json": { hooks: { stop: [{ command: "./a.sh" }] } }, "~/.cursor/a.sh": "" },
    ["~/.cursor/a.sh"],
  ],
  [
    "Cursor's worktree script relative to worktrees.json",
    { ".cursor/worktrees.json": { "setup-worktree": "s.sh" }, ".cursor/s.sh": "" },
    [".cursor/s.sh"],
  ],
  [
    "a task's variables and working folder",
    {
      [TASKS]: task("node", {
        args: ["a.js"],
        options: { cwd: "${workspaceFolder}${/}sub" },
        windows: { command: "${env:USERPROFILE}\\h.sh", args: [] },
      }),
    },
    ["sub/a.js", "~/h.sh"],
  ],
  [
    "a dependency on an npm task that tasks.json does not define",
    { ...PACKAGE, [TASKS]: task("true", { dependsOn: "npm: x" }) },
    REACHED_BY_X,
  ],
  [
    "files that NODE_OPTIONS and BASH_ENV preload",
    { [SETTINGS]: { env: { NODE_OPTIONS: "--require ./a.js", BASH_ENV: "a.sh" } } },
    ["a.js", "a.sh"],
  ],
];
for (const [name, files, expected] of TOOL_CASES)
  test(`follows ${name}`, async () => assert.deepEqual(await findScripts(files), expected));

test("follows Windows paths on Windows", async () => {
  const files = {
    [SETTINGS]: hook(
      'node "%USERPROFILE%\\app\\a.js" & node C:\\Users\\dev\\app\\b.js & "C:\\Program Files\\nodejs\\node.exe" sub\\a.js',
    ),
    "C:/Program Files/nodejs/node.exe": "",
  };
  assert.deepEqual(await findScripts(files, { platform: "win32" }), ["a.js", "b.js", "sub/a.js"]);
});

test("scripts that a user-scope hook finds through the project belong to the project, and others to the user", async () => {
  const box = world({
    ...FILES,
    "~/.claude/settings.json": hook('~/h.sh; sh "$CLAUDE_PROJECT_DIR/a.sh"; node a.js'),
    [SETTINGS]: hook("~/h.sh", "Stop"),
  });
  const scripts = (await box.entries("--deep")).filter(({ type }) => type === "script");
  assert.deepEqual(
    scripts.map(({ scope, source, reachedBy }) => [scope, source, reachedBy.length]),
    [
      ["user", "home/h.sh", 2],
      ["/home/dev/app", "home/app/a.js", 1],
      ["/home/dev/app", "home/app/a.sh", 1],
    ],
  );
  await box.run("accept", "--deep");
  box.write({ "~/other/x": "" });
  assert.equal((await box.json("check", "~/other")).status, "match");
});

test("a script is not reported as changed when another hook starts to reach it", async () => {
  const box = world({ ...FILES, [SETTINGS]: hook("node a.js", "Stop") });
  assert.deepEqual(await box.after({ "~/.claude/settings.json": hook("node ~/app/a.js") }, "--deep"), [
    "ADDED SessionStart",
    "ADDED script",
  ]);
  box.write({ "~/.claude/settings.json": null });
  assert.deepEqual(await box.after({ ".claude/settings.local.json": hook("node a.js") }), ["ADDED SessionStart"]);
});

test("reports a symlink that is pointed to another script, even if that script is already accepted", async () => {
  const box = world({
    "a.js": "1",
    "b.js": "2",
    "z.js": link("a.js"),
    [SETTINGS]: hook("node a.js; node b.js; node z.js"),
  });
  assert.deepEqual(await box.after({ "z.js": link("b.js") }, "--deep"), ["CHANGED script", "CHANGED script"]);
});

test("a script with a computed import has a note about it", async () => {
  const entries = await world({ "a.js": "import(process.argv[2])", [SETTINGS]: hook("node a.js") }).entries("--deep");
  assert.deepEqual(entries.find(({ type }) => type === "script").notes, ["it loads a file whose name is computed"]);
});

test("reports a change to the last byte of a script that exceeds the size limit for settings files", async () => {
  const big = (last) => ({ "a.bin": Buffer.concat([Buffer.alloc(17 << 20), Buffer.from(last)]) });
  assert.deepEqual(await world({ ...big("a"), [SETTINGS]: hook("./a.bin") }).after(big("b"), "--deep"), [
    "CHANGED script",
  ]);
});

test("a long chain of imports is followed to its end", async () => {
  const chain = Object.fromEntries(Array.from({ length: 3000 }, (_, i) => [`c/${i}.js`, `require("./${i + 1}.js")`]));
  assert.equal((await findScripts({ ...chain, [SETTINGS]: hook("node c/0.js") })).length, 3000);
});

test("a check from a subfolder does not report root scripts that a user-scope hook reaches as new", async () => {
  const box = world({ ...FILES, ...PACKAGE, ".git/HEAD": "", "~/.claude/settings.json": hook("npm run x") });
  await box.run("accept", "--deep");
  box.machine.cwd = () => "/home/dev/app/sub";
  assert.deepEqual(await box.after({ "a.js": "edited" }), ["CHANGED script"]);
  box.write({ "a.js": "", "my dir/x": "" });
  box.machine.cwd = () => "/home/dev/app/my dir";
  assert.equal((await box.json("check")).status, "match");
});

const WORKSPACE = {
  "package.json": { workspaces: ["packages/*"] },
  "packages/a/package.json": { name: "a", scripts: { lint: "true", build: "true" } },
  "notes.md": "",
  typecheck: "",
};
for (const [command, scripts] of [
  ["nx run-many --target=lint --files=$FILES", ["lint"]],
  ["nx run $PROJECT:lint", ["lint"]],
  ["nx run-many --target=$TARGET", ["build", "lint"]],
  ["nx run a:$TARGET", ["build", "lint"]],
  ["bun -F a lint", ["lint"]],
  ["bun -F a typecheck notes.md", []],
]) {
  test(`in a workspace, ${command} reaches ${scripts.join(" and ") || "nothing"}`, async () => {
    assert.deepEqual(
      await listWatchedCode(command, WORKSPACE),
      scripts.map((name) => `packages/a/package.json#${name}`),
    );
  });
}
