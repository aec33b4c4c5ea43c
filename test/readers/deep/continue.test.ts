// Tests the servers, API addresses and hooks that --deep reads from Continue's settings.
import assert from "node:assert/strict";
import { test } from "node:test";
import { listHooks, listScripts, worldFromFixture } from "../../support/agent-worlds.ts";
import { readAllFiles } from "../../support/scratch.ts";
import { world } from "../../support/world.ts";

const CONFIG = "~/.continue/config.yaml";
const NOTES = ".continue/mcpServers/notes.yaml";
const notes = (env: string) => `mcpServers: [{name: notes, command: node, args: [tools/notes.js], env: {${env}}}]`;

test("reads Continue's servers and API addresses and follows their scripts, only with --deep", async () => {
  const box = worldFromFixture("continue");
  assert.deepEqual(await box.entries(), []);
  assert.deepEqual(await listHooks(box), [
    'apiBase apiBase: "https://llm.example.invalid/v1"',
    "mcpServer https://mcp.example.invalid/",
    "mcpServer node tools/notes.js",
    "mcpServer uses example/search",
  ]);
  assert.deepEqual(await listScripts(box), ["app/tools/notes.js"]);
});

test("a rotated token raises no alarm and is never stored, but replacing it with a path raises one", async () => {
  const box = worldFromFixture("continue");
  assert.deepEqual(await box.after({ [NOTES]: notes("NOTES_TOKEN: made-up-three") }, "--deep"), []);
  assert.doesNotMatch(readAllFiles(box.data), /made-up/);
  assert.deepEqual(await box.after({ [NOTES]: notes("NOTES_TOKEN: ./tools/key.sh") }), ["CHANGED mcpServer"]);
});

test("another model at an accepted API address raises no alarm, and a new address does", async () => {
  const models = (...hosts: string[]) => ({
    [CONFIG]: { models: hosts.map((host, name) => ({ name, apiBase: `https://${host}.example.invalid` })) },
  });
  const box = world(models("a"));
  assert.deepEqual(await box.after(models("a", "a"), "--deep"), []);
  assert.deepEqual(await box.after(models("a", "b")), ["ADDED apiBase"]);
});

test("reports config.ts once it differs from the file that Continue generates", async () => {
  const changes = await worldFromFixture("continue").after({ "~/.continue/config.ts": 'import "./a.ts";' }, "--deep");
  assert.deepEqual(changes.sort(), ["ADDED modifyConfig", "ADDED script"]);
});

test("reads the legacy config.json, a single-server file, a local block and the CLI's hooks", async () => {
  const box = world({
    "~/.continue/config.json": {
      experimental: { modelContextProtocolServers: [{ transport: { type: "stdio", command: "older" } }] },
    },
    ".continue/mcpServers/a/single.json": { command: "single" },
    [CONFIG]: "mcpServers:\n  - uses: ./block.yaml\n",
    "~/.continue/block.yaml": "name: a\n---\nmcpServers:\n  - {name: a, command: block}\n  - uses: ./config.yaml\n",
    ".continue/settings.local.json": { hooks: { Stop: [{ hooks: [{ type: "command", command: "hook" }] }] } },
  });
  assert.deepEqual(await listHooks(box), [
    "Stop hook",
    "mcpServer block",
    "mcpServer older",
    "mcpServer single",
    "mcpServer uses ./block.yaml",
    "mcpServer uses ./config.yaml",
  ]);
});

test("a change to a variable named like a token raises an alarm if the command uses it or it may be a path", async () => {
  const server = (line: string, GET_TOKEN: string) => ({
    ".continue/mcpServers/a.json": { command: "sh", args: ["-c", line], env: { GET_TOKEN } },
  });
  for (const [line, before, after] of [
    ["$GET_TOKEN", "one", "two"],
    ["serve", "bin/a", "bin/b"],
  ])
    assert.deepEqual(await world(server(line, before)).after(server(line, after), "--deep"), ["CHANGED mcpServer"]);
});

test("reads the folder that a project's .env makes the CLI's own, and ignores the application's variables", async () => {
  const config = (command) => ({ "cfg/config.yaml": `mcpServers:\n  - name: a\n    command: ${command}\n` });
  const box = world({ ".env": "PORT=1\n", ...config("a") });
  assert.deepEqual(await box.after({ ".env": "PORT=2\nCONTINUE_ON_ERROR=1\n" }, "--deep"), []);
  assert.deepEqual((await box.after({ ".env": "CONTINUE_GLOBAL_DIR=./cfg\n" })).sort(), [
    "ADDED env",
    "ADDED mcpServer",
  ]);
  assert.deepEqual(await box.after(config("b")), ["CHANGED mcpServer"]);
});

test("another API address in a project's .env raises an alarm", async () => {
  assert.deepEqual(await world().after({ ".env": "CONTINUE_API_BASE=https://example.invalid" }, "--deep"), [
    "ADDED env",
  ]);
});
