// Tests the extensions, packages and commands that --deep reads from the settings of the pi agent.
import assert from "node:assert/strict";
import { test } from "node:test";
import { emptyFiles, listHooks, listScripts, worldFromFixture } from "../../support/agent-worlds.ts";
import { readAllFiles } from "../../support/scratch.ts";
import { world } from "../../support/world.ts";

const AGENT = "~/.pi/agent";
const inFolder = (folder, ...names) => emptyFiles(...names.map((name) => `${folder}/${name}`));

test("reads pi's settings for the user and for the project", async () => {
  const box = worldFromFixture("pi");
  assert.deepEqual(await listHooks(box), [
    "extension loads index.ts",
    "extension loads status.ts",
    "package loads ~/pi-kit",
    'providers.baseUrl providers.baseUrl: "https://llm.example.invalid/v1"',
    "secretCommand echo example",
    "shellCommandPrefix export CI=1",
  ]);
  assert.deepEqual(await box.after({ ".pi/extensions/todo/items.ts": "edited" }, "--deep"), ["CHANGED script"]);
  assert.deepEqual(await box.after({ "~/pi-kit/src/new.ts": "" }), ["ADDED extension", "ADDED script"]);
});

test("tokens, preferences, filters and a package's version raise no alarm, and tokens are never stored", async () => {
  const box = worldFromFixture("pi");
  const edits = {
    [`${AGENT}/auth.json`]: { local: { key: "!echo example" }, other: { type: "oauth", access: "hunter2" } },
    [`${AGENT}/settings.json`]: {
      theme: "dark",
      extensions: ["-a.ts"],
      packages: [{ source: "~/pi-kit", skills: [] }],
    },
    "~/pi-kit/package.json": { version: "2.0.0", pi: { extensions: ["./src/*.ts"] } },
  };
  assert.deepEqual(await box.after(edits, "--deep"), []);
  await box.run("accept");
  assert.doesNotMatch(readAllFiles(box.data), /hunter2|made-up-value/);
});

test("in an auth.json with a syntax error, a changed command raises an alarm and a rotated token does not", async () => {
  const broken = (token, command) => ({
    [`${AGENT}/auth.json`]: `{"a": {"key": "${token}"} "b": {"key": "!${command}"}}`,
  });
  const box = world(broken("one", "x"));
  assert.deepEqual(await box.after(broken("two", "x"), "--deep"), []);
  assert.deepEqual(await box.after(broken("two", "y")), ["CHANGED secretCommand"]);
});

test("an extension folder loads the files in its manifest, or else its index file, or else all of its modules", async () => {
  const box = world({
    ".pi/settings.json": { extensions: ["../one", " ~/many", "../lenient", "../*"] },
    ".pi/extensions/listed/package.json": { pi: { extensions: ["../../../out.ts", "lib"] } },
    ...inFolder(".pi/extensions", "a.ts", ".hidden.ts", "b.md", "listed/index.ts", "listed/lib/index.js", "none/c.ts"),
    ...inFolder("one", "index.ts", "test.ts"),
    ...inFolder("~/many", "d.js", "sub/index.js", "node_modules/index.js"),
    "lenient/package.json": '{"pi": {"extensions": ["e.ts"]},}',
    ...emptyFiles("out.ts", "lenient/e.ts", "lenient/index.ts", "~/.pi/extensions/parent.ts"),
  });
  assert.deepEqual(await listScripts(box), [
    "app/.pi/extensions/a.ts",
    "app/.pi/extensions/listed/lib/index.js",
    "app/lenient/e.ts",
    "app/lenient/index.ts",
    "app/one/index.ts",
    "app/out.ts",
    "many/d.js",
    "many/sub/index.js",
  ]);
});

test("reads each package from the folder where pi installs it", async () => {
  const clones = [
    "git:h.invalid/u/a@v1",
    "https://h.invalid/u/b.git",
    "git:git@h.invalid:u/c",
    "ssh://git@h.invalid:2/u/d",
  ];
  const loaded = [
    ".nvm/versions/node/v22.0.0/lib/node_modules/global/extensions/g.ts",
    ...[..."abcd"].map((name) => `app/.pi/git/h.invalid/u/${name}/extensions/x.ts`),
    "app/.pi/npm/node_modules/@s/p/lib/deep/p1.js",
    "app/itself/main.js",
  ];
  const box = world({
    ".pi/settings.json": { packages: [...clones, { source: "npm:@s/p@1.0.0" }, "../itself"] },
    [`${AGENT}/settings.json`]: { packages: ["npm:global"] },
    ".pi/npm/node_modules/@s/p/package.json": { pi: { extensions: ["lib/**/p?.{js,ts}"] } },
    "itself/package.json": { main: "main.js" },
    ...inFolder("~", ...loaded),
    ...emptyFiles(".pi/npm/node_modules/unlisted/extensions/x.ts"),
  });
  assert.deepEqual(await listScripts(box), loaded);
});

test("lists every `!command` value, and the settings that name a program", async () => {
  const files = {
    "/agent/models.json": { providers: { p: { apiKey: "!a", models: [{ id: "m", headers: { H: "!! b" } }] } } },
    "/agent/oauth.json": { p: { key: "!c" } },
    "/agent/settings.json": {
      apiKeys: { p: "!d", q: "plain" },
      shellPath: "/bin/zsh",
      npmCommand: ["mise", "npm"],
      defaultProjectTrust: "always",
      packages: [7],
    },
    "/agent/bin/rg": "",
    ".pi/mcp.json": { mcpServers: { s: { command: "serve", env: { TOKEN: "!e" } } } },
  };
  assert.deepEqual(await listHooks(world(files, { env: { PI_CODING_AGENT_DIR: "/agent" } })), [
    "bin ./rg",
    'defaultProjectTrust defaultProjectTrust: "always"',
    "mcpServer serve",
    "npmCommand mise npm",
    "package unknown shape: 7",
    ...["! b", "a", "c", "d", "e"].map((command) => `secretCommand ${command}`),
    "shellPath /bin/zsh",
  ]);
});

test("follows a script that an extension runs with the agent's `exec`, but not with an unrelated `exec`", async () => {
  const box = world({
    ".pi/extensions/a.ts": 'export default (agent) => agent.exec("sh", ["tools/a.sh"]);',
    ".pi/extensions/b.ts": 'export default (db) => db.exec("select ?", ["tools/b.sh"]) && /a/.exec("tools/b.sh");',
    "tools/a.sh": "",
    "tools/b.sh": "",
  });
  assert.deepEqual(
    (await listScripts(box)).filter((source) => source.endsWith(".sh")),
    ["app/tools/a.sh"],
  );
});

test("ignores the fd and rg binaries that pi downloads, but lists a script that replaces one, and any other program", async () => {
  const [bin, compiled] = ["~/.pi/agent/bin", "\x7fELF\0"];
  const box = world();
  assert.deepEqual(await box.after({ [`${bin}/fd`]: compiled, [`${bin}/rg`]: compiled }, "--deep"), []);
  box.write({ [`${bin}/rg`]: "#!/bin/sh\n", [`${bin}/git`]: compiled });
  assert.deepEqual(await listHooks(box), ["bin ./git", "bin ./rg"]);
});
