// A script that several hooks reach is analysed once, and the result is shared. Tests that this saves work, and never
// changes what any one hook reaches.
import assert from "node:assert/strict";
import { statSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { listEntries } from "../../src/scan/entries/order.ts";
import { scan } from "../../src/scan/scan.ts";
import { parseScopeId } from "../../src/scan/scopes.ts";
import { countRounds, createRandom } from "../support/random.ts";
import { SETTINGS } from "../support/samples.ts";
import { link } from "../support/scratch.ts";
import { world } from "../support/world.ts";

const ROUNDS = countRounds({ quick: 8, full: 60 });
const range = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const stopHooks = (commands) => ({ [SETTINGS]: { hooks: { Stop: commands.map((command) => ({ command })) } } });

/** Writes a hook for each command, and returns a `command -> script` string for each script that a hook reaches. */
async function listReachPairs(box, commands) {
  box.write(stopHooks(commands));
  const entries = await box.entries("--deep");
  const lines = new Map(entries.map(({ id, line }) => [id, line]));
  return entries.flatMap(({ source, reachedBy = [] }) => reachedBy.map(({ id }) => `${lines.get(id)} -> ${source}`));
}

function randomCall(rng) {
  const [n, m] = [rng.below(6), rng.below(6)];
  return rng.pick([
    `sh s${n}.sh`,
    `sh s${n}.sh ${m}`,
    `sh s${n}.sh "$@"`,
    `. ./s${n}.sh`,
    `node m${n}.js`,
    'node "m$1.js"',
    'node "m$V.js"',
    `V=${m}`,
    `V=${m} sh s${n}.sh`,
    "shift",
    `W=${m}`,
    `npm run n${n % 2}`,
    `npm run n${n % 2} -- ${m}`,
    `(cd sub; sh ../s${n}.sh)`,
    "f() { :; }",
    `f m${n}.js`,
    `eslint m${n}.js`,
    `sh s${n}.sh m${m}.js`,
  ]);
}

test("a hook reaches at least as much among other hooks as alone, and exactly as much through imports", async () => {
  const rng = createRandom(30);
  for (let round = 0; round < ROUNDS; round++) {
    const box = world(
      Object.fromEntries([
        ...range(6, (i) => [`s${i}.sh`, range(rng.below(4), () => randomCall(rng)).join("\n")]),
        ...range(6, (i) => [`m${i}.js`, range(rng.below(3), () => `require("./m${rng.below(6)}.js")`).join("\n")]),
        ["package.json", { scripts: { n0: randomCall(rng), n1: randomCall(rng) } }],
        ...range(6, (i) => [`sub/m${i}.js`, ""]),
      ]),
    );
    const direct = range(3, (i) => `node m${rng.below(6)}.js ${i}`);
    const commands = [...range(5, (i) => `${randomCall(rng)}; ${randomCall(rng)} # ${i}`), ...direct];
    const together = await listReachPairs(box, commands);
    for (const command of commands) {
      const alone = await listReachPairs(box, [command]);
      const among = together.filter((pair) => pair.startsWith(`${command} ->`));
      // A call that one hook repeats is followed only once, so results shared by another hook may take it further.
      assert.deepEqual(
        direct.includes(command) ? among : alone.filter((pair) => among.includes(pair)),
        alone,
        `round ${round}`,
      );
    }
  }
});

test("what a shared script reaches through an argument or a variable is attributed to the hook that set it", async () => {
  const box = world({ "arg.sh": 'sh "$1.sh"', "var.sh": 'sh "$V.sh"', "a.sh": "", "b.sh": "" });
  const pairs = await listReachPairs(box, ["sh arg.sh a", "sh arg.sh b", "V=a sh var.sh", "V=b sh var.sh"]);
  assert.deepEqual(
    pairs.filter((pair) => /\/[ab]\.sh$/.test(pair)),
    [
      "V=a sh var.sh -> home/app/a.sh",
      "sh arg.sh a -> home/app/a.sh",
      "V=b sh var.sh -> home/app/b.sh",
      "sh arg.sh b -> home/app/b.sh",
    ],
  );
});

test("a shared script is followed again if a nested script uses a variable that the hook or the tool sets", async () => {
  const box = world({
    "outer.sh": "sh inner.sh",
    "inner.sh": 'sh "$V.sh"; sh "${CLAUDE_SKILL_DIR}/own.sh"',
    "a.sh": "",
    "b.sh": "",
  });
  for (const name of ["s", "t"])
    box.write({ [`.claude/skills/${name}/SKILL.md`]: "!`sh outer.sh`", [`.claude/skills/${name}/own.sh`]: "" });
  const pairs = await listReachPairs(box, ["V=a sh inner.sh", "V=a sh outer.sh", "V=b sh outer.sh"]);
  assert.ok(pairs.includes("V=b sh outer.sh -> home/app/b.sh"));
  assert.equal(pairs.filter((pair) => pair.endsWith("/own.sh")).length, 2);
});

test("two hooks that load a module by different paths both reach its imports, in either order", async () => {
  const files = {
    "a.js": "require('./lib/x')",
    "b.js": "require('./other/x')",
    "lib/x.js": "require('./y')",
    "lib/y.js": "",
  };
  const box = world({ ...files, other: link("lib") });
  const pairs = await listReachPairs(box, ["node a.js", "node b.js"]);
  assert.equal(pairs.filter((pair) => pair.endsWith("/y.js")).length, 2);
  assert.deepEqual(await box.after(stopHooks(["node b.js", "node a.js"]), "--deep"), []);
});

test("a call that one hook skipped as a repeat is still followed for the next hook", async () => {
  const box = world({ "outer.sh": "sh inner.sh", "inner.sh": "sh last.sh", "last.sh": "" });
  const pairs = await listReachPairs(box, ["sh inner.sh; sh outer.sh", "sh outer.sh"]);
  assert.ok(pairs.includes("sh outer.sh -> home/app/last.sh"));
});

test("user-scope hooks that share a script each follow it into the project", async () => {
  const hooks = { Stop: [{ command: "sh ~/all.sh" }], SessionStart: [{ command: "sh ~/all.sh" }] };
  const box = world({ "~/.claude/settings.json": { hooks }, "~/all.sh": "sh local.sh", "local.sh": "" });
  const { reachedBy } = (await box.entries("--deep")).find(({ source }) => source === "home/app/local.sh");
  assert.equal(reachedBy.length, 2);
});

for (const [kind, command, line] of [
  ["js", "node", (i) => `require("./l${i}.js")`],
  ["sh", "sh", (i) => `sh l${i}.sh`],
]) {
  test(`many hooks that reach the same ${kind} files are all listed, and the baseline grows only linearly`, async () => {
    const measureBaseline = async (count) => {
      const files = {
        [`all.${kind}`]: range(count, line).join("\n"),
        ...stopHooks(range(count, (i) => `${command} all.${kind} ${i}`)),
      };
      const box = world({ ...files, ...Object.fromEntries(range(count, (i) => [`l${i}.${kind}`, ""])) });
      await box.after({ [`l0.${kind}`]: null }, "--deep");
      const [{ change, entry }] = (await box.json("check")).changes;
      assert.deepEqual([change, entry.reachedBy.length], ["REMOVED", count]);
      return statSync(join(box.data, "baseline.json")).size;
    };
    assert.ok((await measureBaseline(200)) < 11 * (await measureBaseline(20)));
  });
}

test("~/.claude.json is read once, and each project gets only the script of its own server", async () => {
  const projects = range(3, (i) => [`/p${i}`, { mcpServers: { s: { command: "node", args: [`s${i}.js`] } } }]);
  const scripts = range(9, (i) => [`/p${i % 3}/s${Math.floor(i / 3)}.js`, ""]);
  const box = world({ "~/.claude.json": { projects: Object.fromEntries(projects) }, ...Object.fromEntries(scripts) });
  const entries = await box.entries("--deep", "/p0", "/p1", "/p2");
  assert.deepEqual(
    entries.filter(({ type }) => type === "script").map(({ source }) => source),
    ["/p0/s0.js", "/p1/s1.js", "/p2/s2.js"],
  );
  assert.equal(box.touched.filter((path) => path.endsWith("/.claude.json")).length, 1);
});

test("user-scope scripts are read once for all projects, and reach a project's file only where it exists", async () => {
  const script = range(200, (i) => `f() { echo "$1"; }; f step${i}; sh ~/lib/l${i % 5}.sh`).join("\n");
  const countLookups = async (projects) => {
    const box = world({
      "~/.claude/settings.json": { hooks: { Stop: [{ command: "sh ~/all.sh" }] } },
      "~/all.sh": `${script}\nsh own.sh`,
      ...Object.fromEntries(range(5, (i) => [`~/lib/l${i}.sh`, ""])),
      ...Object.fromEntries(range(projects, (i) => [`/p${i}/file`, ""])),
      "/p0/own.sh": "",
    });
    const entries = await box.entries("--deep", ...range(projects, (i) => `/p${i}`));
    const owners = entries.filter(({ type }) => type === "script").map(({ scope }) => scope);
    assert.deepEqual(owners.sort(), ["/p0", ...range(6, () => "user")]);
    return box.touched.filter((path) => /\/lib\/l\d|\/all\.sh/.test(path)).length;
  };
  assert.equal(await countLookups(10), await countLookups(1));
});

test("hooks that build the same Go program each reach all of it", async () => {
  const box = world({
    "go.mod": "module example.invalid/m\n",
    "cmd/main.go": 'import "example.invalid/m/a"\n',
    "a/a.go": 'package a; import ("fmt"; "example.invalid/m/b")\n',
    "b/b.go": 'import "example.invalid/m/a"\n',
    "c/c.go": "",
  });
  const commands = ["go run ./cmd 1", "go run ./cmd 2", "go run cmd/main.go 3", "go run cmd/main.go 4"];
  const expected = commands.flatMap((command) =>
    ["a/a", "b/b", "cmd/main"].map((file) => `${command} -> home/app/${file}.go`),
  );
  assert.deepEqual((await listReachPairs(box, commands)).sort(), expected.sort());
});

for (const [command, path] of [
  ['sh "$HOME/hooks/$(basename "$PWD").sh"', "~/hooks/app.sh"],
  ['sh "$HOME/hooks/$(basename "$(dirname "$PWD")").sh"', "~/hooks/dev.sh"],
  ['sh "$HOME/hooks/$(basename "$PWD" pp).sh"', "~/hooks/a.sh"],
  ['sh "$HOME/overlay$PWD/hook.sh"', "~/overlay/home/dev/app/hook.sh"],
  ['sh "$HOME/overlay/${PWD#$HOME/}/hook.sh"', "~/overlay/app/hook.sh"],
  ['sh "${CLAUDE_PROJECT_DIR%/app}/tools/hook.sh"', "~/tools/hook.sh"],
  ['sh "$PWD-tools/hook.sh"', "~/app-tools/hook.sh"],
]) {
  test(`follows a user-scope hook to a path that it derives from the project's path: ${command}`, async () => {
    const box = world({ "~/.claude/settings.json": stopHooks([command])[SETTINGS], [path]: "1" });
    assert.deepEqual(await box.after({ [path]: "2" }, "--deep"), ["CHANGED script"]);
  });
}

const IMPORT_EXEC = 'const { execSync } = require("child_process");\n';
/** Writes the commands as hooks into the file `settings`, and lists the scripts that they reach inside /repo. */
async function listProjectScripts(settings, commands, files) {
  const { machine } = world({ ...files, [settings]: stopHooks(commands)[SETTINGS] });
  // `scan` is called directly because the CLI would also scan /repo as a project, where only the user's hook runs.
  const targets = ["user", "/repo/pkg"].map((id) => ({ scope: parseScopeId(id), deep: true }));
  const entries = listEntries(await scan(machine, targets));
  const inProject = entries.filter(({ type, source }) => type === "script" && source.includes("repo/"));
  return inProject.map(({ source, name, reachedBy }) => `${source} ${name} by ${reachedBy.length}`).sort();
}

test("a script that calls npm reaches the same project files from a user-scope hook as from a project hook", async () => {
  const rng = createRandom(31);
  const calls = [
    "npm run a",
    "npm install",
    "V=two npm run b",
    "cd sub && npm run a",
    "cd $(git rev-parse --show-toplevel) && npm run a",
    "cd $(git rev-parse --show-toplevel) && node /tools/last.js",
    "echo npm run b > /tmp/made.sh",
    "sh /tmp/made.sh",
    "sh local.sh",
    "node /tools/last.js",
    "sh /tools/npm.sh",
  ];
  const prefixes = ["", "V=one ", "cd sub; ", "cd $(git rev-parse --show-toplevel); ", "export PATH=$PWD/bin:$PATH; "];
  const script = () => IMPORT_EXEC + range(1 + rng.below(3), () => `execSync("${rng.pick(calls)}");`).join("\n");
  let reached = 0;
  for (let round = 0; round < ROUNDS; round++) {
    const files = {
      "/repo/.git/HEAD": "ref: refs/heads/main\n",
      "/repo/package.json": { scripts: { a: "true" } },
      "/repo/pkg/package.json": { scripts: { a: "lint", b: 'sh "./$W.sh"', prepare: "node setup.js" } },
      "/repo/pkg/sub/package.json": { scripts: { a: "true" } },
      "/repo/pkg/.claude/settings.local.json": { env: rng.pick([{}, { W: "one" }]) },
      ...Object.fromEntries(["setup.js", "local.sh", "one.sh", "bin/lint"].map((name) => [`/repo/pkg/${name}`, "#!"])),
      "/tools/first.js": `${script()}\nrequire("./second.js");`,
      "/tools/second.js": script(),
      "/tools/last.js": `${IMPORT_EXEC}execSync("npm run a");`,
      "/tools/npm.sh": "npm run b",
    };
    const commands = range(2, (i) => `${rng.pick(prefixes)}node /tools/${rng.pick(["first", "second"])}.js ${i}`);
    const expected = await listProjectScripts(`/repo/pkg/${SETTINGS}`, commands, files);
    const failureDetails = JSON.stringify([commands, files["/tools/first.js"], files["/tools/second.js"]]);
    assert.deepEqual(await listProjectScripts(`~/${SETTINGS}`, commands, files), expected, failureDetails);
    reached += expected.length;
  }
  assert.ok(reached > ROUNDS);
});
