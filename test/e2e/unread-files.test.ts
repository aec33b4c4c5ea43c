// Tests how a file that cannot be read as text is named.
import assert from "node:assert/strict";
import { test } from "node:test";
import { repository } from "../support/repository.ts";
import { hook } from "../support/samples.ts";

test("a binary file in a watched folder at the root is named like any other file there", () => {
  const box = repository({
    ".claude-plugin/plugin.json": { name: "p" },
    "hooks/hooks.json": hook('node "${CLAUDE_PLUGIN_ROOT}/hooks/m.js"'),
    "hooks/m.js": "require(process.argv[2])",
    "tool.sh": "echo\n",
  });
  box.commit({ "tool.sh": Buffer.from("\x7fELF\x02\x01\x01\0\0\0\0\0", "latin1") });
  const { err } = box.run("diff", "HEAD~", "HEAD", "--deep", "--fail-on", "high");
  assert.match(err, /gledach-snare: tool\.sh cannot be ranked/);
});
