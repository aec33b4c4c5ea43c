// Tests that a path on a network share is reported and never opened, unless the user named that share.
import assert from "node:assert/strict";
import { test } from "node:test";
import { guardNetworkShares } from "../../src/machine/network-paths.ts";
import { hook, SETTINGS } from "../support/samples.ts";
import { world } from "../support/world.ts";

const SHARE = "\\\\example.invalid\\share";

/** Creates a test machine with the share guard and simulated symlinks. All access stays in a temporary folder. */
function createGuardedWorld(files, platform, links = {}) {
  const box = world(files, { platform });
  const guard = guardNetworkShares(box.machine.files, platform, (path) => {
    box.touched.push(path);
    return links[path];
  });
  Object.assign(box.machine, { files: guard.files, trust: guard.allow });
  return box;
}

const CASES = [
  ["a script", { [SETTINGS]: hook(`node ${SHARE}\\a.js`) }],
  ["a device path", { [SETTINGS]: hook("node \\\\?\\UNC\\example.invalid\\share\\a.js") }],
  ["an import", { [SETTINGS]: hook("node a.js"), "a.js": 'require("//example.invalid/share/b.js")' }],
  [
    "a workspace folder",
    { "a.code-workspace": { folders: [{ path: SHARE }, { uri: "file://example.invalid/share/x" }] } },
  ],
  ["a plugin", { "~/.claude/plugins/installed_plugins.json": { plugins: { p: { installPath: SHARE } } } }],
  ["a subagent's config", { ".codex/config.toml": `agents.a.config_file = '${SHARE}\\a.toml'` }],
  ["a worktree's main checkout", { ".git": `gitdir: ${SHARE}\\main\\.git\\worktrees\\a` }],
  ["a symlink's target", { [SETTINGS]: {} }, { "C:/Users/dev/app/.claude": SHARE }],
  ["an automounted script", { [SETTINGS]: hook("sh /tmp/../net/example.invalid/a.sh") }, {}, "darwin"],
];
for (const [name, files, links, platform = "win32"] of CASES) {
  test(`${name} on a network share is reported and never accessed`, async () => {
    const box = createGuardedWorld(files, platform, links);
    assert.ok((await box.lines("--deep")).includes("start unreadable on a network share, which is never opened"));
    assert.deepEqual(
      box.touched.filter((path) => /^\/\/|\/net\/example/.test(path)),
      [],
    );
  });
}

test("reads a folder on a network share if the user names it", async () => {
  assert.deepEqual(
    await createGuardedWorld({ [`/net/example.invalid/${SETTINGS}`]: hook("x") }, "linux").lines(
      "/net/example.invalid",
    ),
    ["start SessionStart x"],
  );
});
