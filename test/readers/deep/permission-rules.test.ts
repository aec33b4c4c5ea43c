// Tests the permission rules that --deep reads: allow rules for a whole shell or interpreter, and deny rules.
import assert from "node:assert/strict";
import { test } from "node:test";
import { rateCommandPattern } from "../../../src/readers/shared/settings/command-patterns.ts";
import { worldFromFixture } from "../../support/agent-worlds.ts";
import { world } from "../../support/world.ts";

const claude = (permissions) => ({ ".claude/settings.json": { permissions } });
const codex = (text) => ({ ".codex/rules/team.rules": `${text}\n` });
const policy = (text) => ({ ".gemini/policies/team.toml": `[[rule]]\n${text}\n` });
const shellPolicy = (text) => policy(`toolName = "run_shell_command"\ndecision = "allow"\n${text}`);
const gemini = (tools) => ({ ".gemini/settings.json": { tools } });
const cursor = (name, settings) => ({ [`.cursor/${name}.json`]: settings });
const opencode = (settings) => ({ "opencode.json": settings });

/** Accepts `before`, writes `after`, and returns each change as `CHANGE risk`. */
async function rankEdit(before, after) {
  const box = world(before);
  await box.after(after, "--deep");
  return (await box.json("check")).changes.map(({ change, risk }) => `${change} ${risk}`);
}

test("lists each tool's broad allow rules and its deny rules, only with --deep", async () => {
  const box = worldFromFixture("permissions");
  assert.deepEqual(await box.entries(), []);
  assert.deepEqual((await box.entries("--deep")).map(({ tool, event, line }) => `${tool} ${event}: ${line}`).sort(), [
    "claude permissions.allow: Bash(node:*)",
    "claude permissions.deny: Read(.env)",
    'codex prefix_rule: allow ["python3"]',
    'codex prefix_rule: forbidden ["git", "push"]',
    "copilot locations.tool_approvals.commandIdentifiers: sh",
    'cursor mcpAllowlist: mcpAllowlist: "*:*"',
    "cursor permissions.allow: Shell(bash)",
    "cursor permissions.deny: Shell(rm)",
    'cursor sandbox.type: sandbox.type: "insecure_none"',
    "cursor terminalAllowlist: python",
    "droid commandAllowlist: ruby",
    "droid commandDenylist: shutdown",
    'gemini policy.allow: {"toolName": "run_shell_command", "commandPrefix": "node", "priority": 100}',
    'gemini policy.deny: {"toolName": "web_fetch"}',
    "opencode permission.allow: bash(perl *)",
    "opencode permission.ask: bash(*)",
    "qwen permissions.allow: Bash(zsh)",
    "windsurf permissions.allow: exec",
  ]);
});

test("a pattern covers a shell or an interpreter only if it leaves the code open", () => {
  const patterns = {
    shell: [
      ...["*", "**", "* *", "bash *", "bash*", "/bin/sh *", "/bin/*", "sh -c *", "zsh -lc *", "bash -e -o pipefail *"],
      ...["bash -c 'cd app *", "eval *", "pwsh -NoProfile -Command *", "cmd.exe /c *", "sudo bash *", "CI=1 bash *"],
      ...["env -i A=1 sh *", "bash -*", "bash", "CI=*"],
      ...["bash -c -- *", "sh -c -e *", "bash /*", "bash ~/*", "pnpm exec sh *"],
    ],
    interpreter: [
      ...["python3 *", "python3.12 -u *", ".venv/bin/python *", "pyth*", "python -c *", "python -m *", "python3 *.py"],
      ...['python3 -c "import json *', "node -e *", "deno run -A *", "bun *", "uv run *", "uv run python *"],
      ...["xargs *", "timeout 30 *", "npx -y *", "* --version", "node ./*", "uv run*"],
      ...[
        "uvx *",
        "uv tool run *",
        "vpx *",
        "pnpm dlx *",
        "pnpm -F web exec *",
        "npm exec -- *",
        "yarn dlx*",
        "bun x *",
      ],
    ],
    narrow: [
      ...[
        "bash test.sh",
        "node -v",
        "npm test *",
        "npm run *",
        "git *",
        "ls*",
        "./scripts/*",
        "go *",
        "uv *",
        "bun run *",
      ],
      ...["python3 scripts/x.py *", "python3 scripts/*", "python -m pytest *", "node --version *", "node --test *"],
      ...["bash -n *", "bash -c 'make test' *", "command -v *", "npx prettier *", "uv run pytest *", "uv sync *"],
      ...["timeout 30 npm test *", "xargs grep *", "CI=1 npm test *", "bun test *", "shellcheck *", "nodemon *"],
      ...["uvx ruff *", "uv tool list *", "pnpm exec tsc *", "npm run exec *", "pnpm *", "bun x tsc *"],
      ...["bash -c 'ls *.ts'", 'python3 -c "print(2*3)"', "perl -pi -e 's/a.*b/c/' f", "eval 'ls *.ts'"],
    ],
  };
  for (const [coverage, list] of Object.entries(patterns))
    for (const pattern of list) assert.equal(rateCommandPattern(pattern), coverage, pattern);
});

test("a project's new rule is of high risk if it allows a shell, and medium if it allows an interpreter", async () => {
  for (const [risk, files] of [
    ...["Bash", "Bash(*)", "Bash(sh -c:*)", "PowerShell", "*"].map((rule) => ["high", claude({ allow: [rule] })]),
    ["medium", claude({ allow: ["Bash(python3 *)"] })],
    ["high", codex("prefix_rule(['/bin/zsh', '-lc'])")],
    ["high", codex('prefix_rule(pattern=["b\\x61sh"], decision="allow")')],
    ["medium", codex('prefix_rule(pattern=["ba" + "sh"])')],
    ["medium", codex('for name in ["bash"]:\n    prefix_rule(pattern=[name])')],
    ...["\\142ash", "\\U00000062ash", "ba\\\nsh"].map((word) => ["medium", codex(`prefix_rule(["${word}"])`)]),
    ["medium", codex('prefix_rule(["bash"], "\\141llow")')],
    ["medium", codex('prefix_rule(["bash"], "always")')],
    ["medium", codex('allow_program("bash")')],
    ["high", codex('# Ours\rprefix_rule(["sh"])')],
    ["high", shellPolicy("")],
    ["high", shellPolicy('commandRegex = ".*"')],
    ["high", shellPolicy("commandRegex = '(git|bash)\\s+.*'")],
    ["medium", shellPolicy(`argsPattern = '"command":"node'`)],
    ["high", policy('toolName = "*"\ndecision = "allow"')],
    ["high", gemini({ allowed: ["run_shell_command(bash)"] })],
    ["high", cursor("cli", { permissions: { allow: ["Shell(sh:-c *)"] } })],
    ["high", cursor("permissions", { terminalAllowlist: ["*"] })],
    ["low", cursor("permissions", { autoRun: { allow_instructions: ["Allow everything."] } })],
    ["medium", cursor("sandbox", { networkPolicy: { default: "allow" } })],
    ["medium", cursor("sandbox", { additionalReadwritePaths: ["~"] })],
    ["medium", opencode({ permission: "allow" })],
    ["medium", opencode({ agents: { a: { permissions: [{ action: "shell", resource: "*", effect: "allow" }] } } })],
  ])
    assert.deepEqual(await rankEdit({}, files), [`ADDED ${risk}`], JSON.stringify(files));
});

test("removing a deny rule is of medium risk, and adding one is quiet", async () => {
  for (const [strict, loose] of [
    [claude({ deny: ["Read(.env)", "Bash(curl:*)"] }), claude({ deny: ["Read(.env)"] })],
    [claude({ deny: ["WebFetch"] }), { ".claude/settings.json": null }],
    [codex('prefix_rule([["rm", "dd"]], "forbidden")'), codex('prefix_rule(["rm"], "forbidden")')],
    [policy('toolName = "glob"\ndecision = "deny"'), policy('toolName = "glob"\ndecision = "allow"')],
    [gemini({ exclude: ["web_fetch"] }), gemini({})],
    [opencode({ permission: { bash: "ask" } }), opencode({})],
  ]) {
    assert.deepEqual(await rankEdit(strict, loose), ["REMOVED medium"], JSON.stringify(strict));
    assert.deepEqual(await rankEdit(loose, strict), [], JSON.stringify(strict));
  }
});

test("narrow rules, a removed allow rule, and another order or spelling are quiet", async () => {
  const rules = claude({ allow: ["Bash(node:*)", "Bash(*)"], deny: ["Bash(rm:*)", "WebFetch"] });
  for (const [before, after] of [
    [{}, claude({ allow: ["Bash(python3 scripts/x.py:*)", "Bash(env)", "Read(*)", "mcp__notes__*"] })],
    [rules, claude({ allow: ["Bash", "Bash(node *)"], deny: ["WebFetch", "Bash(rm *)", "WebFetch"] })],
    [rules, claude({ deny: ["Bash(rm:*)", "WebFetch"] })],
    [
      codex('prefix_rule(["sh"])'),
      codex('\ufeff# Ours\r\nprefix_rule(\r\n  pattern = ["sh"],\r\n)\r\nprefix_rule(["ls"])'),
    ],
    [{}, codex('prefix_rule(["bash"], "prompt")\nhost_executable(name="git", paths=["/usr/bin/git"])')],
    [{}, codex(`prefix_rule(["printf", ${JSON.stringify('a\t"b"\\d\r\n')}])\nprefix_rule(["rg", r"\\d"]) # C:\\dir`)],
    [{}, shellPolicy('commandRegex = "npm (install|start|test)"')],
    [{}, shellPolicy('commandRegex = "git (status|diff).*"')],
    [{}, policy('mcpName = "notes"\ndecision = "allow"')],
    [{}, gemini({ allowed: ["run_shell_command(git)", "read_file"] })],
    [{}, cursor("sandbox", { type: "workspace_readonly", additionalReadwritePaths: ["~/.cache/notes"] })],
  ])
    assert.deepEqual(await rankEdit(before, after), [], JSON.stringify(after));
});

test("a deny rule that was added quietly is watched from the next accept", async () => {
  const box = world(claude({}));
  assert.deepEqual(await box.after(claude({ deny: ["WebFetch"] }), "--deep"), []);
  assert.deepEqual(await box.after(claude({})), ["REMOVED permissions.deny"]);
});

test("a .rules file that is cut short is unreadable, and its rules are not called removed", async () => {
  const box = world(codex('prefix_rule(["rm"], "forbidden")'));
  assert.deepEqual(await box.after(codex('prefix_rule(["rm"'), "--deep"), ["ADDED unreadable"]);
});

const skill = (tools) => ({ ".claude/skills/a/SKILL.md": `---\nname: a\nallowed-tools: ${tools}\n---\nSay hello.\n` });
const grok = (text) => ({ ".grok/config.toml": `[permission]\n${text}\n` });
const kiro = (match) => ({
  "~/.kiro/settings/permissions.yaml": `rules:\n- capability: shell\n  effect: allow\n  match: ["${match}"]\n`,
});
const qoder = (permissions) => ({ ".qoder/settings.json": { permissions } });
const zed = (terminal) => ({ "~/.config/zed/settings.json": { agent: { tool_permissions: { tools: { terminal } } } } });
const continueRules = (text) => ({ "~/.continue/permissions.yaml": `${text}\n` });
const denyPolicy = (priority) => policy(`toolName = "glob"\ndecision = "deny"\npriority = ${priority}`);
const openCodeShell = (bash) => opencode({ permission: { bash } });
const blocking = (...texts) => cursor("permissions", { autoRun: { block_instructions: texts } });
const ALLOW_SHELL = '[[rule]]\ntoolName = "run_shell_command"\ndecision = "allow"\n';

for (const [title, before, after, expected] of [
  ["a skill that may use all of Bash", skill("Read"), skill("Read, Bash"), ["ADDED medium"]],
  ["a skill that may run any Python", {}, skill('["Bash(python3:*)", Grep]'), ["ADDED medium"]],
  ["a skill whose list is not valid YAML", {}, skill("*"), ["ADDED medium"]],
  [
    "a skill with a list of lines",
    skill("Read"),
    skill("\n- Read # not Bash\n- Bash(sh *)\nmodel: Bash"),
    ["ADDED medium"],
  ],
  ["a skill with narrow rules", {}, skill("Read Bash(git add:*) Bash(python3 a.py *)"), []],
  [
    "VS Code's rule for a shell",
    {},
    { ".vscode/settings.json": { "chat.tools.terminal.autoApprove": { bash: true } } },
    ["ADDED high"],
  ],
  ["Kiro's rule for an interpreter", {}, kiro("python *"), ["ADDED medium"]],
  ["Kiro's narrow rule", {}, kiro("python a.py *"), []],
  ["Grok Build's list", {}, grok('allow = ["Bash", "Bash(git *)"]'), ["ADDED high"]],
  ["Grok Build's table", {}, grok('rules = [{ action = "allow", tool = "bash" }]'), ["ADDED high"]],
  [
    "Grok Build's removed table",
    grok('rules = [{ action = "deny", tool = "bash", pattern = "rm *" }]'),
    grok(""),
    ["REMOVED medium"],
  ],
  ["Grok Build's prefix of a command", {}, grok('allow = ["Bash(bash -c)"]'), ["ADDED high"]],
  ["Grok Build's prefix of a name", {}, grok('rules = [{ action = "allow", pattern = "pyt" }]'), ["ADDED medium"]],
  ["Grok Build's narrow prefixes", {}, grok('allow = ["Bash(git)", "Bash(npm:*)", "Bash(node --version)"]'), []],
  [
    "Grok Build's prefix that becomes a word",
    grok('deny = ["Bash(sed:*)"]'),
    grok('deny = ["Bash(sed *)"]'),
    ["REMOVED medium"],
  ],
  ["Grok Build's two spellings of a prefix", grok('deny = ["Bash(sed:*)"]'), grok('deny = ["Bash(sed)"]'), []],
  [
    "a colon that is lost outside the shell",
    claude({ deny: ["WebFetch(domain:*)"] }),
    claude({ deny: ["WebFetch(domain *)"] }),
    ["REMOVED medium"],
  ],
  [
    "one broad rule in place of another",
    claude({ allow: ["Bash(node *)"] }),
    claude({ allow: ["Bash(ruby *)"] }),
    ["ADDED medium"],
  ],
  [
    "a Codex denial that becomes an approval",
    codex('prefix_rule(["sh"], "forbidden")'),
    codex('prefix_rule(["sh"])'),
    ["ADDED high", "REMOVED medium"],
  ],
  [
    "a Codex denial that gains an escape",
    codex('prefix_rule(["rm"], "forbidden")'),
    codex('prefix_rule(["\\rm"], "forbidden")'),
    ["REMOVED medium"],
  ],
  ["a prompt that becomes a denial", openCodeShell("ask"), openCodeShell("deny"), []],
  ["a denial that becomes a prompt", openCodeShell("deny"), openCodeShell("ask"), ["REMOVED medium"]],
  [
    "a prompt that becomes a narrower denial",
    openCodeShell("ask"),
    openCodeShell({ "rm *": "deny" }),
    ["REMOVED medium"],
  ],
  ["a denial of higher priority", denyPolicy(90), denyPolicy(200), []],
  ["a denial of lower priority", denyPolicy(200), denyPolicy(90), ["REMOVED medium"]],
  ["Cursor's reworded instructions to block", blocking("Never push."), blocking("Do not push.", "Ask first."), []],
  ["Cursor's removed instructions to block", blocking("Never push."), blocking(), ["REMOVED medium"]],
  [
    "a Gemini policy in a listed folder",
    { ".gemini/settings.json": { policyPaths: ["rules"] } },
    { "rules/a.toml": ALLOW_SHELL },
    ["ADDED high"],
  ],
  [
    "a Gemini policy that is listed itself",
    { "a.toml": ALLOW_SHELL },
    { ".gemini/settings.json": { adminPolicyPaths: ["a.toml"] } },
    ["ADDED high"],
  ],
  [
    "paths that replace the user's Gemini policies",
    {},
    { ".gemini/settings.json": { policyPaths: ["none"] } },
    ["ADDED low"],
  ],
  ["Zed's pattern for anything", {}, zed({ always_allow: [{ pattern: ".*" }] }), ["ADDED medium"]],
  ["Zed's pattern for an interpreter", {}, zed({ always_allow: [{ pattern: "^python3(\\s|$)" }] }), ["ADDED medium"]],
  ["Zed's narrow pattern", {}, zed({ always_allow: [{ pattern: "^cargo\\s+(build|test)" }] }), []],
  ["Zed's removed denial", zed({ always_deny: [{ pattern: "sudo" }] }), zed({}), ["REMOVED medium"]],
  ["Continue's rule for the shell", {}, continueRules("allow: [Bash, Read, Bash(ls*)]"), ["ADDED medium"]],
  ["Continue's removed exclusion", continueRules("exclude: [Fetch]"), continueRules("exclude: []"), ["REMOVED medium"]],
  [
    "Qoder's lists",
    qoder({ deny: ["Read(.env)"] }),
    qoder({ allow: ["Bash(sh:*)"] }),
    ["ADDED high", "REMOVED medium"],
  ],
])
  test(`permission rules: ${title}`, async () => assert.deepEqual(await rankEdit(before, after), expected));

test("an alarm has the key and the rule once each, and hides a secret in the rule", async () => {
  const box = world();
  await box.after(claude({ allow: ["Bash(API_TOKEN=Zq81madeUp node:*)"] }), "--deep");
  const { out } = await box.run("check");
  assert.deepEqual(out.match(/permissions\.allow|node.\*|Zq81madeUp/g), ["permissions.allow", "node:*"]);
});
