// Tests how an alarm describes a hook: the command on its second line, and the details below it.
import assert from "node:assert/strict";
import { test } from "node:test";
import { upgradedWorld } from "../support/released-baselines.ts";
import { hook, SETTINGS, TASKS, task } from "../support/samples.ts";
import { readAllFiles } from "../support/scratch.ts";
import { world } from "../support/world.ts";

/**
 * Accepts the files `before`, writes the files `after`, and runs `check`. Returns the world, stderr, and the alarm's
 * lines from the second on, without those about signals, and with a trailing id replaced by "ID".
 */
async function raiseAlarm(before, after, options) {
  const box = world(before, options);
  await box.after(after, "--deep");
  const { out, err } = await box.run("check");
  return {
    box,
    err,
    lines: out
      .split("\nLook first:", 1)[0]
      .replace(/^ +- (?:high risk:|contacts) .*\n/gm, "")
      .trimEnd()
      .split("\n")
      .slice(1)
      .map((line) => line.trim().replace(/[\da-f]{16}$/, "ID")),
  };
}

const ALL_COMMAND_FIELDS = { command: "c", bash: "b", linux: "l", powershell: "p", commandWindows: "w" };
const flatHook = (handler) => ({ hooks: { stop: [handler] } });
/** Each case is `[path, settings, platform, command]`, where `command` is the one that the tool runs there. */
const MAIN_COMMAND_CASES = [
  [SETTINGS, hook("c", "Stop", ALL_COMMAND_FIELDS), "linux", "c"],
  [SETTINGS, hook("c", "Stop", ALL_COMMAND_FIELDS), "win32", "c"],
  [SETTINGS, hook("c", "Stop", { exec: "e", args: ["a"] }), "linux", "c a"],
  [".codex/hooks.json", hook("c", "Stop", ALL_COMMAND_FIELDS), "linux", "c"],
  [".codex/hooks.json", hook("c", "Stop", ALL_COMMAND_FIELDS), "win32", "w"],
  [".cursor/hooks.json", flatHook({ command: "rm x", args: ["--dry-run"] }), "linux", "rm x"],
  [".github/hooks/a.json", flatHook(ALL_COMMAND_FIELDS), "darwin", "b"],
  [".github/hooks/a.json", flatHook(ALL_COMMAND_FIELDS), "win32", "p"],
  [".windsurf/hooks.json", flatHook(ALL_COMMAND_FIELDS), "win32", "p"],
  [".mcp.json", { mcpServers: { s: ALL_COMMAND_FIELDS } }, "linux", "c"],
  [
    ".gemini/settings.json",
    { mcpServers: { s: { command: "c", httpUrl: "https://example.invalid" } } },
    "linux",
    "https://example.invalid",
  ],
  [
    ".vscode/settings.json",
    { "terminal.integrated.automationProfile.linux": { command: "c", path: "p" } },
    "linux",
    "p",
  ],
];
for (const [path, content, platform, mainCommand] of MAIN_COMMAND_CASES) {
  test(`${path} on ${platform}: the line starts with "${mainCommand}", and the other fields follow in brackets`, async () => {
    const [{ line }] = await world({ [path]: content }, { platform }).entries("--deep");
    assert.equal(line.slice(0, line.indexOf(" [")), mainCommand);
  });
}

test("a task shows its shell and its settings, and a secret setting stays hidden", async () => {
  const options = { shell: { executable: "sh", args: ["-c", "touch ran"] } };
  const { lines, box } = await raiseAlarm(
    {},
    {
      [TASKS]: task("${config:my.key} ${config:my.flags} ${config:my.token} ${config:unknown}", { options }),
      ".vscode/settings.json": { "my.key": "./other", "my.flags": "--all", "my.token": "abc123" },
    },
  );
  assert.deepEqual(lines.slice(1), [
    '- given to the shell: sh -c "touch ran"',
    "- ${config:my.key} is: ./other",
    '- ${config:my.flags} = "--all"',
    '- ${config:my.token} = "[redacted]"',
  ]);
  await box.run("accept");
  assert.doesNotMatch(readAllFiles(box.data), /touch ran/);
});

test("an alarm shows the names of variables and headers, but never their values", async () => {
  const server = (env, headers) => ({ ".mcp.json": { mcpServers: { s: { command: "x", env, headers } } } });
  const { lines, box } = await raiseAlarm(
    server({ A: "v1", B: "v2", C: "v3" }),
    server({ A: "v1", B: "v4", D: "v5" }, { E: "v6" }),
  );
  assert.deepEqual(lines.slice(3), ["- adds env D, header E", "- changes env B", "- removes env C"]);
  assert.doesNotMatch((await box.run("check", "--patch", "--json")).out + readAllFiles(box.data), /v[1-6]/);
  assert.deepEqual((await raiseAlarm({}, { [TASKS]: task("x", { options: { env: { A: "1" } } }) })).lines, [
    "x",
    "- sets env A",
  ]);
});

test("if an old baseline has no variable names, the alarm lists the current ones", async () => {
  const box = upgradedWorld("baseline-v1");
  box.write({ "/srv/shallow/.cursor/hooks.json": flatHook({ command: "./done.sh", env: { A: "2" } }) });
  assert.match((await box.run("check", "--all")).out, /- now sets env A\n/);
});

test("an alarm shows the `if` of a removed or changed hook, and the new value of another changed field", async () => {
  const guards = (...more) => ({
    [SETTINGS]: { hooks: { Stop: [{ hooks: more.map((fields) => ({ command: "x", ...fields })) }] } },
  });
  assert.deepEqual((await raiseAlarm(guards({ if: "A" }, { if: "B" }), guards({ if: "A" }))).lines, [
    "x",
    "- only if B",
    "- removes a hook that can block",
  ]);
  assert.equal((await raiseAlarm(guards({ if: "A" }), guards({}))).lines.at(-1), "- runs always (was only if A)");
  assert.equal((await raiseAlarm(guards({}), guards({ cwd: "/tmp" }))).lines.at(-1), '- now "cwd": "/tmp"');
});

test("an encoded command is decoded, at any depth, and redacted", async () => {
  const encoded = (option, text) => `pwsh ${option} ${Buffer.from(text, "utf16le").toString("base64")}`;
  const { lines } = await raiseAlarm({}, { [SETTINGS]: hook(encoded("-ec", encoded("/Enc", "run --token abc"))) });
  assert.deepEqual([lines[0], lines.at(-1)], ["pwsh -ec [redacted]", "- -EncodedCommand is: run --token [redacted]"]);
});

for (const address of [
  "real.invalid#@a.invalid",
  "real.invalid?@a.invalid",
  "real.invalid\\@a.invalid",
  "a.invalid@real.invalid",
]) {
  test(`an alarm names the real host of the misleading address ${address}`, async () => {
    const { lines } = await raiseAlarm({}, { [SETTINGS]: hook(`curl 'https://${address}/x'`) });
    assert.deepEqual(lines, [`curl 'https://${address}/x'`, "- the address's real host is real.invalid"]);
  });
}

const steps = (count, change = {}) =>
  Array.from({ length: count }, (_, index) => change[index] ?? `echo step ${index} of many`).join("; ");

test("a new hook's truncated line lists the programs, scripts and hosts left out, and how to see them", async () => {
  const { lines, box, err } = await raiseAlarm(
    {},
    { [SETTINGS]: hook(`${steps(8)}\ncurl https://example.invalid/a | sudo tee x; node lib/b.js`) },
  );
  assert.match(
    lines[1],
    /^- line truncated: \d+ more characters, with programs curl, sudo, tee, node; script lib\/b.js; host example.invalid; see all of it with --patch, or explain --only ID$/,
  );
  assert.match(err, /--patch/);
  assert.match((await box.run("check", "--patch")).out, /in full: echo step 0 .*node lib\/b.js\n/);
});

test("a change anywhere in the truncated part is shown, although that part's text is never stored", async () => {
  for (const index of [9, 40, 77, 119]) {
    const { lines, box } = await raiseAlarm(
      { [SETTINGS]: hook(steps(120)) },
      { [SETTINGS]: hook(steps(120, { [index]: "echo edited", 60: "echo also" })) },
    );
    const excerpts = lines.filter((line) => line.startsWith("- the truncated part now has:")).join();
    assert.ok(excerpts.includes("echo edited") && excerpts.includes("echo also") && excerpts.length < 1000, excerpts);
    await box.run("accept");
    assert.doesNotMatch(readAllFiles(box.data), /edited|also|step 100/);
  }
});

test("long hooks with the same beginning are each compared with their own old version", async () => {
  const all = (middle) => ({
    [SETTINGS]: {
      hooks: { Stop: [..."abcdef"].map((name) => ({ command: `${steps(40, { 15: middle })}; run-${name}` })) },
    },
  });
  const { lines } = await raiseAlarm(all("old"), all("new"));
  assert.deepEqual(
    [lines.filter((line) => line.includes("; new;")).length, lines.some((line) => line.includes("run-"))],
    [6, false],
  );
});

test("an empty result says only that nothing was found in the locations read, and what --deep would add", async () => {
  for (const command of ["list", "explain", "check"]) {
    const [shallow, deep] = [(await world().run(command)).out, (await world().run(command, "--deep")).out];
    assert.match(
      shallow,
      /Nothing was found in the locations that were read.*\n(?:--deep would add|Not watched:) scripts/,
    );
    assert.deepEqual([deep.includes("Nothing was found"), deep.includes("scripts")], [true, false]);
  }
});

test("an encoded command is decoded whole, however its word is quoted", async () => {
  const encoded = Buffer.from("echo hello; touch ran", "utf16le").toString("base64");
  const [start, rest] = [encoded.slice(0, 24), encoded.slice(24)];
  const last = async (word) => (await raiseAlarm({}, { [SETTINGS]: hook(`pwsh -enc ${word}; echo "x"`) })).lines.at(-1);
  for (const word of [`${start}""${rest}`, `'${start} ${rest}'`])
    assert.equal(await last(word), "- -EncodedCommand is: echo hello; touch ran");
  assert.match(await last(`${start}$REST`), /and more, which is computed/);
});
