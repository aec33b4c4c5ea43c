// Workloads that imitate the real plugins and projects whose scripts are slowest to follow.
import { execFileSync } from "node:child_process";
import { makeHookSettings, makeModule, range } from "./workloads.ts";

const PROJECTS = range(12, (i) => `p${i}`);

/** Returns a workload with one installed plugin, and twelve projects for its hooks to run in. */
function makePluginWorkload(files) {
  return {
    files: (home) => ({
      "~/.claude/plugins/installed_plugins.json": { plugins: { "p@market": [{ installPath: `${home}/plugin` }] } },
      ...Object.fromEntries([
        ...Object.entries(files).map(([name, content]) => [`~/plugin/${name}`, content]),
        ...PROJECTS.map((name) => [`${name}/package.json`, { scripts: { test: "true" } }]),
        ...PROJECTS.flatMap((name) => range(30, (i) => [`${name}/src/m${i}/index.js`, "1"])),
      ]),
    }),
    first: ["accept", "--deep", ...PROJECTS],
    args: ["check", "--all"],
  };
}

/** Returns minified code that starts processes, loads computed paths, and has a path or command every 60 bytes. */
function makeBundle(seed, bytes) {
  const makeFunction = (i) =>
    `function f${i}(a,b){if(a==="git log -n ${i}")return c.execSync(b);` +
    `return a?require(p.join(b,"lib/part${seed}-${i}")):"could not read src/${i}/*.json, so try npm run step${i}"}`;
  return `var c=require("child_process"),p=require("path");${range(bytes / 170, makeFunction).join("")}`;
}

/** Returns a script whose functions call each other, and look for project files through variables and loops. */
function makeShellScript(seed) {
  const makeFunction = (i) =>
    `step${i}() {\n  dir="\${PLAN_DIR:-$PWD}/.plans/$1"\n  for name in a b c d; do\n` +
    `    [ -f "$dir/$name-${seed}.md" ] && state="$state $(head -1 "$dir/$name-${seed}.md")"\n  done\n` +
    `  ${i === 0 ? 'log "$state"' : `step${i - 1} "$1/x"; step${i - 1} "$state"`}\n}\n`;
  return `#!/bin/sh\n. "$(dirname "$0")/lib.sh"\n${range(8, makeFunction).join("")}step7 "$1"\n`;
}

const git = (box, ...args) => execFileSync("git", args, { cwd: box.project, env: box.env });

export const REALISTIC_WORKLOADS = {
  bundles: makePluginWorkload({
    "hooks/hooks.json": makeHookSettings(6, (i) => `node "\${CLAUDE_PLUGIN_ROOT}/dist/b${i % 3}.js" step${i}`),
    ...Object.fromEntries([200_000, 800_000, 2_500_000].map((bytes, i) => [`dist/b${i}.js`, makeBundle(i, bytes)])),
  }),
  "shell plugin": makePluginWorkload({
    "hooks/hooks.json": makeHookSettings(20, (i) => `sh "\${CLAUDE_PLUGIN_ROOT}/scripts/s${i}.sh" "$1"`),
    "scripts/lib.sh": `log() { printf '%s\\n' "$1" >&2; }\n${range(50, (i) => `helper${i}() { log "$1"; }\n`).join("")}`,
    ...Object.fromEntries(range(20, (i) => [`scripts/s${i}.sh`, makeShellScript(i)])),
  }),
  // A file is staged before each run, so git's index is different every time.
  monorepo: {
    files: () => ({
      ".claude/settings.json": makeHookSettings(4, (i) => `npx turbo run lint --filter="$CHANGED" --concurrency ${i}`),
      "package.json": { workspaces: ["packages/*"] },
      "tools/lint.js": makeModule([]),
      ...Object.fromEntries(
        range(200, (p) => [
          [
            `packages/p${p}/package.json`,
            { name: `p${p}`, scripts: { lint: "node ../../tools/lint.js", build: "tsc" } },
          ],
          ...range(20, (i) => [`packages/p${p}/src/m${i}.ts`, `export const n = ${i};\n`]),
        ]).flat(),
      ),
    }),
    setUp: (box) => [git(box, "init", "--quiet"), git(box, "add", "-A")],
    first: ["accept", "--deep"],
    args: ["check"],
    beforeEach: (box) => [box.write({ "notes.txt": `${performance.now()}` }), git(box, "add", "notes.txt")],
  },
};
