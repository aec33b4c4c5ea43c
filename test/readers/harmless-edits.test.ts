// Tests that harmless edits, such as comments and explicit defaults, raise no alarm, while similar real changes do.
import assert from "node:assert/strict";
import { test } from "node:test";
import { hook, SETTINGS, TASKS, task } from "../support/samples.ts";
import { link } from "../support/scratch.ts";
import { world } from "../support/world.ts";

const server = (extraFields) => ({ mcpServers: { s: { command: "x", ...extraFields } } });
const EDITOR_SETTINGS = ".vscode/settings.json";
const autoApproveSettings = (rules) => ({ "chat.tools.terminal.autoApprove": rules });
const SKILL = ".claude/skills/a/SKILL.md";
const skill = (frontMatter) => `---\nname: a\n${frontMatter}\n---\nText.\n`;

/** Each row: a path, its content before and after the edit, and the change that check reports, if any. */
const EDITS = [
  [SETTINGS, hook("x"), hook("x", "SessionStart", { comment: "a", "//": "b", env: {} })],
  [
    SETTINGS,
    hook("x"),
    {
      hooks: {
        _comment: "a",
        SessionStart: [{ _comment: "b" }, { $comment: "c", ...hook("x").hooks.SessionStart[0] }],
      },
    },
  ],
  [SETTINGS, {}, hook("x", "_comment"), "ADDED _comment"],
  [SETTINGS, hook("x"), hook("x", "SessionStart", { args: [] }), "CHANGED SessionStart"],
  [".cursor/hooks.json", hook("x"), hook("x", "SessionStart", { args: [] })],
  [".mcp.json", server(), { mcpServers: { _comment: "a", ...server({ disabled: false, _comment: "b" }).mcpServers } }],
  [".mcp.json", server({ disabled: true }), server({ disabled: false }), "CHANGED mcpServer"],
  [".mcp.json", {}, { mcpServers: { comment: { command: "x" } } }, "ADDED mcpServer"],
  [".mcp.json", server(), server({ tools: ["*"] }), "CHANGED mcpServer"],
  [".github/mcp.json", server(), server({ tools: ["*"], type: "local" })],
  [".gemini/settings.json", server(), server({ trust: false })],
  [".gemini/settings.json", server(), server({ trust: true }), "CHANGED mcpServer"],
  [TASKS, task("x"), task("x", { args: [], options: { env: {} }, _comment: "a" })],
  [TASKS, task("x", { args: ["a"] }), task("x", { args: ["a"], linux: { args: [] } }), "CHANGED folderOpen"],
  [
    EDITOR_SETTINGS,
    autoApproveSettings({ ls: true, cat: true }),
    autoApproveSettings({ ls: false, rm: { approve: false, matchCommandLine: true } }),
  ],
  [EDITOR_SETTINGS, { "chat.tools.global.autoApprove": true }, {}],
  [
    EDITOR_SETTINGS,
    autoApproveSettings({ ls: true }),
    autoApproveSettings({ ls: true, rm: true }),
    "ADDED chat.tools.terminal.autoApprove",
  ],
  [
    EDITOR_SETTINGS,
    autoApproveSettings({ rm: false }),
    autoApproveSettings({ rm: null }),
    "CHANGED chat.tools.terminal.autoApprove",
  ],
  [
    EDITOR_SETTINGS,
    autoApproveSettings({ "/.*/": true, rm: false }),
    autoApproveSettings({ "/.*/": true }),
    "REMOVED chat.tools.terminal.autoApprove",
  ],
  [SKILL, skill("description: a\nUses *hooks* and the shell"), skill("description: b\nUses **hooks** in C:\\dir")],
  [SKILL, skill("description: a\nhooks: [}]"), skill("description: b\nhooks: [}]")],
  [SKILL, skill("hooks: [}]"), skill("hooks: [}, x]"), "CHANGED unreadable"],
  [SKILL, skill("hooks: {a: !!binary x,\nb: 1\n}"), skill("hooks: {a: !!binary x,\nb: 2\n}"), "CHANGED unreadable"],
  [SKILL, skill("a: 1"), skill("? hooks\n: {Stop: [{command: x}]}"), "ADDED unreadable"],
  [
    SKILL,
    skill("a: 1"),
    skill(`&${"a".repeat(500)} hooks${" ".repeat(500)}:\n  Stop: [{command: x}]`),
    "ADDED unreadable",
  ],
  [SKILL, "---\n{a: 1}\n---", "---\n{a: 1, ? hooks : {Stop: [{command: x}]}}\n---", "ADDED Stop"],
  [SETTINGS, null, link("/dev/null")],
  [".claude/commands", null, link("/dev/null")],
  [SETTINGS, hook("x"), link("/dev/null"), "REMOVED SessionStart"],
  [SETTINGS, null, link("/dev/zero"), "ADDED unreadable"],
];
for (const [path, before, after, ...expected] of EDITS) {
  test(`${path}: an edit to ${JSON.stringify(after).slice(0, 150)} reports ${expected[0] ?? "no change"}`, async () =>
    assert.deepEqual(await world({ [path]: before }).after({ [path]: after }, "--deep"), expected));
}

test("a symlinked script and its imports raise no alarm when their package store moves, unless their content changes", async () => {
  const packageStore = (name, library = 'require("../bin/main.js");') => ({
    "~/store": null,
    [`~/store/${name}/bin/main.js`]: 'require("../lib/a.js");',
    [`~/store/${name}/lib/a.js`]: library,
    "~/bin/run.js": link(`../store/${name}/bin/main.js`),
  });
  const createBox = () => world({ [SETTINGS]: hook("node ~/bin/run.js"), ...packageStore("one") });
  assert.equal((await createBox().entries("--deep")).length, 3);
  assert.deepEqual(await createBox().after(packageStore("two"), "--deep"), []);
  assert.deepEqual(await createBox().after(packageStore("two", "other"), "--deep"), ["CHANGED script"]);
});

test("a script that moves and is not behind a symlink is reported as one change", async () => {
  const box = world({ [SETTINGS]: hook("sh */x.sh"), "a/x.sh": "same" });
  assert.deepEqual(await box.after({ a: null, "b/x.sh": "same" }, "--deep"), ["CHANGED script"]);
});
