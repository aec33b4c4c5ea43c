// Tests the plugins, servers and settings that --deep reads for Kilo.
import assert from "node:assert/strict";
import { test } from "node:test";
import { listHooks, worldFromFixture } from "../../support/agent-worlds.ts";
import { world } from "../../support/world.ts";

test("reads Kilo's plugins, servers and setup script", async () => {
  const box = worldFromFixture("kilo");
  assert.deepEqual(await listHooks(box), [
    "mcpServer https://search.example.invalid/mcp",
    "plugin loads example-plugin@1.2.0",
    "plugin loads guard.ts",
    "setup-script ./setup-script",
  ]);
  assert.deepEqual(await box.after({ ".kilo/setup-script": "id" }, "--deep"), ["CHANGED script"]);
});

test("Kilo's own plugin library raises no alarm, and disabling its file safety guards does", async () => {
  const box = worldFromFixture("kilo");
  const guards = (value) => ({ "~/.kilo/kilo.json": { dangerously_disable_file_safety_guards: value } });
  const library = { ".kilo/package.json": { dependencies: { "@kilocode/plugin": "7.1.0" } } };
  assert.deepEqual(await box.after({ ...library, ...guards(false) }, "--deep"), []);
  assert.deepEqual(await box.after(guards(true)), ["ADDED dangerously_disable_file_safety_guards"]);
});

test("attributes Kilo's locations to Kilo, and lists a file that it shares with OpenCode once", async () => {
  const kiloPaths = ["kilo.json", ".kilocode/opencode.jsonc", "~/.config/kilo/config.json", "/d/kilo.json", "/f"];
  const paths = [...kiloPaths, "C:/ProgramData/kilo/kilo.json", "opencode.json"].map((path) =>
    path.replace(/^\//, "C:/"),
  );
  const env = { KILO_CONFIG_DIR: "C:/d", KILO_CONFIG: "C:/f" };
  const box = world(Object.fromEntries(paths.map((path) => [path, { plugin: ["p"] }])), { platform: "win32", env });
  const tools = (await box.entries("--deep")).map(({ tool }) => tool).sort();
  assert.deepEqual(tools, [...Array(6).fill("kilo"), "opencode"]);
});

for (const [platform, folder] of [
  ["linux", "~/.config/Code/User"],
  ["darwin", "~/Library/Application Support/Cursor/User"],
  ["win32", "~/AppData/Roaming/Code/User"],
])
  test(`the older extension's servers raise an alarm on ${platform}, and allowing one tool does not`, async () => {
    const servers = (alwaysAllow) => ({
      [`${folder}/globalStorage/kilocode.kilo-code/settings/mcp_settings.json`]: {
        mcpServers: { a: { command: "a", alwaysAllow } },
      },
    });
    const box = world({}, { platform });
    assert.deepEqual(await box.after(servers([]), "--deep"), ["ADDED mcpServer"]);
    assert.deepEqual(await box.after(servers(["search"])), []);
  });
