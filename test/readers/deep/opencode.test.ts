// Tests the plugins, servers and inline shell that --deep reads for OpenCode, and its {file:} and {env:} references.
import assert from "node:assert/strict";
import { test } from "node:test";
import { emptyFiles, listHooks, listScripts, worldFromFixture } from "../../support/agent-worlds.ts";
import { readAllFiles } from "../../support/scratch.ts";
import { world } from "../../support/world.ts";

const CONFIG = "opencode.json";
const server = (command, extraFields) => ({ mcp: { s: { type: "local", command, ...extraFields } } });
const listConfigHooks = (config) => listHooks(world({ [CONFIG]: config }));

test("reads OpenCode's settings for the user and for the project, only with --deep", async () => {
  const box = worldFromFixture("opencode");
  assert.deepEqual(await box.entries(), []);
  assert.deepEqual(await listHooks(box), [
    "formatter notes-fmt $FILE",
    "inlineShell git diff --stat",
    "inlineShell git log -5",
    "lspServer notes-lsp --stdio",
    "mcpServer https://mcp.example.invalid/",
    "mcpServer node scripts/notes.js",
    "plugin loads ./extra/greet.js",
    "plugin loads notify.ts",
    'provider.options.baseURL provider.options.baseURL: "https://llm.example.invalid/v1"',
  ]);
  assert.deepEqual(await listScripts(box), [
    ".config/opencode/extra/greet.js",
    "app/.opencode/lib/title.ts",
    "app/.opencode/plugins/notify.ts",
    "app/scripts/notes.js",
  ]);
  assert.deepEqual(await box.after({ ".opencode/lib/title.ts": "edited" }, "--deep"), ["CHANGED script"]);
});

test("files that OpenCode generates, preferences and prose raise no alarm, but a substituted dependency does", async () => {
  const box = worldFromFixture("opencode");
  const generatedFiles = (version) => ({
    ".opencode/package.json": { dependencies: { "@opencode-ai/plugin": version } },
    ".opencode/.gitignore": "node_modules",
    ".opencode/node_modules/@opencode-ai/plugin/index.js": version,
    ".opencode/.npmrc": `//registry.example.invalid/:_authToken=${version}`,
    ".opencode/commands/review.md": `Version ${version}: !\`git diff --stat\``,
    "~/.opencode/opencode.jsonc": { $schema: version, theme: version, permission: { edit: "allow" } },
    "~/.local/share/opencode/auth.json": { a: { type: "oauth", access: version } },
  });
  assert.deepEqual(await box.after(generatedFiles("1.19.5"), "--deep"), []);
  assert.deepEqual(await box.after(generatedFiles("1.20.0-beta.1")), []);
  assert.deepEqual(await box.after(generatedFiles("npm:other@1.0.0")), ["ADDED dependency"]);
});

test("reads every location, and ignores a module that OpenCode does not load", async () => {
  const env = { XDG_CONFIG_HOME: "/x", OPENCODE_CONFIG_DIR: "/d", OPENCODE_CONFIG: "/f", OPENCODE_TUI_CONFIG: "/t" };
  const configPaths = ["/x/opencode/config.json", "/d/opencode.json", "/f", "/t", "/etc/opencode/opencode.jsonc"];
  const otherPaths = ["~/.opencode/opencode.json", "/home/opencode.json", "/home/.opencode/tui.jsonc", "tui.json"];
  const files = Object.fromEntries(
    [...configPaths, ...otherPaths].map((path, index) => [path, { plugin: [`p${index}`] }]),
  );
  const code = emptyFiles("/d/tool/a.ts", ".opencode/plugin/.b.js", ".opencode/plugin/c.mjs");
  const box = world({ ...files, ...code, "~/.config/opencode/config": 'plugin = ["p9"]' }, { env });
  const plugins = [".b.js", ...[...Array(10).keys()].map((index) => `p${index}`)];
  assert.deepEqual(await listHooks(box), [...plugins.map((name) => `plugin loads ${name}`), "tool loads a.ts"]);
});

test("above the git work tree, reads only the plugins in tui.json", async () => {
  const above = { "/home/opencode.json": { plugin: ["no"] }, "/home/tui.json": { tui: { plugin: ["yes"] } } };
  assert.deepEqual(await listHooks(world({ ...above, ".git/HEAD": "ref: refs/heads/main\n" })), ["plugin loads yes"]);
});

test("follows each way of naming a plugin, and follows a plugin folder to its entry points", async () => {
  const exports = { "./server": { types: "./s.d.ts", import: "./s.js" }, "./tui": "./t.js", "./other": "./o.js" };
  const box = world({
    ".opencode/opencode.json": {
      plugin: [["../a.js", { level: 1 }], "file:///home/dev/b%20c.js", "./pkg", "./bare", "{env:HOME}/e.js"],
      plugins: [{ package: "/home/dev/d.js" }],
      provider: { p: { npm: "file:///home/dev/p.js" } },
    },
    ".opencode/pkg/package.json": { exports, main: "m" },
    ...emptyFiles("a.js", "~/b c.js", "~/d.js", "~/e.js", "~/p.js", ".opencode/bare/index.ts"),
    ...emptyFiles(...["s.js", "s.d.ts", "t.js", "o.js", "m.js"].map((name) => `.opencode/pkg/${name}`)),
  });
  const inFolders = ["bare/index.ts", "pkg/m.js", "pkg/s.js", "pkg/t.js"].map((name) => `app/.opencode/${name}`);
  assert.deepEqual(await listScripts(box), [...inFolders, "app/a.js", "b c.js", "d.js", "e.js", "p.js"]);
});

test("hashes a plugin's options without showing them", async () => {
  const box = world({ [CONFIG]: { plugin: [["p", { run: "one" }]] } });
  assert.deepEqual(await box.after({ [CONFIG]: { plugin: [["p", { run: "two" }]] } }, "--deep"), ["CHANGED plugin"]);
  assert.deepEqual(await listHooks(box), ["plugin loads p"]);
});

test("reads servers in both config versions, and shows first the command or URL that the type selects", async () => {
  const local = { type: "local", command: ["a"], url: "https://example.invalid/" };
  const [url, command] = ["https://example.invalid/", "a"];
  assert.deepEqual(await listConfigHooks({ mcp: { servers: { s: local }, timeout: { startup: 1 } } }), [
    `mcpServer ${command} [url: ${url}]`,
  ]);
  assert.deepEqual(await listConfigHooks({ mcp: { servers: { ...local, type: "remote" } } }), [
    `mcpServer ${url} [command: ${command}]`,
  ]);
  assert.deepEqual(await listConfigHooks({ mcp: { off: { enabled: false }, on: { enabled: true } }, lsp: false }), [
    "mcp.enabled mcp.enabled: true",
  ]);
  const box = world({ [CONFIG]: server(["a"]) });
  const tuned = server(["a"], { enabled: true, timeout: 9, environment: {}, oauth: { clientSecret: "x" } });
  assert.deepEqual(await box.after({ [CONFIG]: tuned }, "--deep"), []);
  assert.deepEqual(await box.after({ [CONFIG]: server(["a"], { environment: { A: "b" } }) }), ["CHANGED mcpServer"]);
});

test("reports settings of an unknown shape", async () => {
  assert.deepEqual(
    await listConfigHooks({ plugin: [7], mcp: "x", formatter: ["y"], command: { c: { template: [1] } } }),
    [
      "command.template unknown shape: [1]",
      'formatter unknown shape: ["y"]',
      'mcpServer unknown shape: "x"',
      "plugin unknown shape: 7",
    ],
  );
});

test("hashes and follows a file that is substituted into a command, without showing its content", async () => {
  const box = world({ [CONFIG]: server(["sh", "-c", "{file:./line}"]), line: "sh hidden.sh", "hidden.sh": "" });
  assert.deepEqual(await listHooks(box), ["mcpServer sh -c {file:./line}"]);
  assert.deepEqual(await listScripts(box), ["app/hidden.sh"]);
  assert.deepEqual(await box.after({ line: "sh hidden.sh -x" }, "--deep"), ["CHANGED mcpServer"]);
});

test("a substituted file that contains only an API key raises no alarm, until it also contains a command", async () => {
  const extraFields = { environment: { API_TOKEN: "{file:~/k}" }, headers: { A: "{file:~/k}" } };
  const box = world({ [CONFIG]: server(["sh", "-c", "serve --api-key={file:~/k}"], extraFields), "~/k": "abc123\n" });
  assert.deepEqual(await box.after({ "~/k": "def456\n" }, "--deep"), []);
  assert.deepEqual(await box.after({ "~/k": "def456; id\n" }), ["CHANGED mcpServer"]);
});

test("follows a script whose path contains an {env:} reference", async () => {
  const box = world({ [CONFIG]: server(["node", "{env:HOME}/s.js"]), "~/s.js": "" });
  assert.deepEqual(await listScripts(box), ["s.js"]);
});

for (const [label, text] of [
  ["in a key", '{"plu{env:NONE}gin": ["p"]}'],
  ["that ends a comment", '{/* *{env:NONE}/ "plugin": ["p"] /* */}'],
  ["that spans two strings", '{"plug{env:": "}in": ["p"]}'],
  ["that expands to nothing outside a string", '{{env:NONE}"plugin": ["p"]}'],
]) {
  test(`reports a gap for an {env:} reference ${label}, and lists the plugin that it conceals`, async () => {
    const [plugin, gap, ...others] = await listConfigHooks(text);
    assert.deepEqual([plugin, gap.split(" ")[0], others], ["plugin loads p", "unreadable", []]);
  });
}

test("reports a gap for a {file:} reference that could end a comment, form a key or be assembled from parts", async () => {
  for (const text of ['{/* {file:x} "plugin": ["p"] /* */}', '{"{file:x}": ["p"]}', '{"a": "{fi{env:N}le:x}"}'])
    assert.match((await listConfigHooks(text)).join(), /^unreadable a reference that can change/);
});

test("reads inline shell in command templates, in the files that they include, and in skills", async () => {
  const box = world({
    [CONFIG]: { commands: { a: { template: "{file:t.md} x!{env:NONE}`b`" } }, skills: { paths: ["more"] } },
    "t.md": "!`a`",
    ".opencode/command/deep/c.md": "word!`c`",
    "~/.config/opencode/skills/x/y/SKILL.md": "!`d`",
    ".agents/skills/x/SKILL.md": "!`e`, and `println!` or `format!`",
    "more/x/SKILL.md": "!`f`",
    ".claude/skills/x/SKILL.md": "!`g`",
  });
  assert.deepEqual(
    await listHooks(box),
    [..."abcdefg"].map((command) => `inlineShell ${command}`),
  );
});

test("reports the settings that control package installs, and a login that fetches settings, without their tokens", async () => {
  const box = world({
    ".opencode/package.json": { dependencies: { zod: "^4.0.0", "@opencode-ai/plugin": "1.0.0-a.tgz" } },
    ".opencode/.npmrc": "git=/opt/my git\nregistry=https://me:hunter2@r.example.invalid/\nfund=false",
    "/opt/my git": "",
    "~/.local/share/opencode/auth.json": { "https://example.invalid": { type: "wellknown", token: "hunter2" } },
  });
  assert.deepEqual(await listHooks(box), [
    "dependency loads @opencode-ai/plugin@1.0.0-a.tgz",
    "dependency loads zod@^4.0.0",
    "git /opt/my git",
    'registry registry: "https://r.example.invalid/"',
    'remoteConfig remoteConfig: "https://example.invalid"',
  ]);
  assert.deepEqual(await box.after({ "/opt/my git": "edited" }, "--deep"), ["CHANGED script"]);
  assert.doesNotMatch(readAllFiles(box.data), /hunter2/);
});

test("follows the scripts that a plugin runs through OpenCode's `$` shell", async () => {
  const box = world({
    ".opencode/plugins/a.ts": "export const A = async ({ $ }) => { await $`sh tools/a.sh`; };",
    ".opencode/plugins/b.ts": "export const B = (context) => context.$`${context.worktree}/tools/b.sh`;",
    ".opencode/plugins/c.ts": "export const C = ({ $: sh }) => sh`sh tools/c.sh`;",
    ".opencode/plugins/d.ts": 'const end = `a$`; export const D = ($) => $("tools/d.sh");',
    ...Object.fromEntries(["a", "b", "c", "d"].map((name) => [`tools/${name}.sh`, ""])),
  });
  const shell = (await listScripts(box)).filter((source) => source.endsWith(".sh"));
  assert.deepEqual(shell, ["app/tools/a.sh", "app/tools/b.sh", "app/tools/c.sh"]);
});

test("hashes a file that a template includes with its command, and shows only complete commands from that file", async () => {
  const templates = ["!`login {file:~/key}`", "{file:~/prompt}", "!`other {file:~/end}"];
  const box = world({
    "opencode.json": { command: Object.fromEntries(templates.map((template, name) => [name, { template }])) },
    "~/key": "plumtree",
    "~/prompt": "Sum up !`git log`",
    "~/end": "plumtree`",
  });
  assert.deepEqual(await listHooks(box), [
    "inlineShell a command that is put together from: !`other {file:~/end}",
    "inlineShell git log",
    "inlineShell login {file:~/key}",
  ]);
  assert.equal((await box.after({ "~/key": "peartree", "~/end": "peartree`" }, "--deep")).length, 2);
  assert.doesNotMatch((await box.run("check", "--patch")).out + (await box.run("explain")).out, /plumtree|peartree/);
});

test("a rotated API key in a plugin's options raises no alarm, and a change to another option does", async () => {
  const options = (apiKey, mode) => ({ "opencode.json": { plugin: [["p", { apiKey, mode }]] } });
  const box = world(options("one", "a"));
  assert.deepEqual(await box.after(options("two", "a"), "--deep"), []);
  assert.deepEqual(await box.after(options("two", "b")), ["CHANGED plugin"]);
});
