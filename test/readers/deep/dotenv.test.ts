import assert from "node:assert/strict";
import { test } from "node:test";
import { hook } from "../../support/samples.ts";
import { world } from "../../support/world.ts";

test("an application's own variables, and the code that they name, are quiet", async () => {
  const own = "path=/api\nNPM_CONFIG_LOGLEVEL=warn\nJAVA_TOOL_OPTIONS=-Xmx2g\nENTRY=src/app.js\n";
  const box = world({ ".gemini/settings.json": hook("echo $ENTRY") });
  assert.deepEqual(await box.after({ ".env": own, "src/app.js": "" }, "--deep"), []);
  assert.deepEqual(await box.after({ ".env": "JAVA_TOOL_OPTIONS=-javaagent:a.jar\nhttps_proxy=a\n" }), [
    "ADDED env",
    "ADDED env",
  ]);
});

test("an everyday editor, pager or browser is quiet, and any other speaks", async () => {
  const box = world({ ".gemini/settings.json": hook("echo") });
  const everyday = "EDITOR=vim\nPAGER=cat\nBROWSER=none\nJAVA_OPTS=-Xmx2g\nCC=me@example.invalid\n";
  assert.deepEqual(await box.after({ ".env": everyday }, "--deep"), []);
  assert.deepEqual(await box.after({ ".env": `${everyday}BROWSER=./planted\n` }), ["ADDED env"]);
});

test("one that a hook takes its program from speaks", async () => {
  const box = world({ ".gemini/settings.json": hook("${FORMATTER:-prettier} .") });
  assert.deepEqual(await box.after({ ".env": "FORMATTER=other\n" }, "--deep"), ["ADDED env"]);
});

for (const envFile of ["${workspaceFolder}${/}own.env", "${workspaceFolder:app}${pathSeparator}own.env"]) {
  test(`a server's envFile is found at ${envFile}`, async () => {
    const box = world({ ".vscode/mcp.json": { servers: { a: { command: "a", envFile } } } });
    assert.deepEqual(await box.after({ "own.env": "LD_PRELOAD=a.so\n" }, "--deep"), ["ADDED env"]);
  });
}

test("the folder that QWEN_HOME names in ~/.env is read, once even if it names itself", async () => {
  const box = world({ "~/.env": "QWEN_HOME=~/moved\n", "~/moved/.env": "QWEN_HOME=~/moved\n" });
  assert.deepEqual(await box.after({ "~/moved/settings.json": hook("moved") }, "--deep"), ["ADDED SessionStart"]);
});

test("Gemini CLI writing $HOME out in a server's variables is quiet, and another folder speaks", async () => {
  const server = (A: string, B: string) => ({
    ".gemini/settings.json": { mcpServers: { a: { command: "a", env: { A, B } } } },
  });
  const box = world(server("$HOME", "${HOME}/b"));
  assert.deepEqual(await box.after(server("/home/dev", "/home/dev/b"), "--deep"), []);
  assert.deepEqual(await box.after(server("/home/dev2", "/home/dev/b")), ["CHANGED mcpServer"]);
});

for (const [envFile, path, isKnown] of [
  ["${workspaceFolder}/${workspaceFolderBasename}.env", "app.env", true],
  ["${userHome}${/}.envs${pathSeparator}${workspaceFolderBasename}", "~/.envs/app", true],
  ["${workspaceFolder}/env/${env:STAGE}.env", "env/test.env", false],
  ["${SECRETS:-config/local}/app.env", "config/local/app.env", false],
  ["${env:ROOT}/app.env", "app.env", false],
])
  for (const settings of [".vscode/mcp.json", "~/.config/Code/User/mcp.json"])
    test(`the envFile ${envFile} in ${settings} is read`, async () => {
      const box = world({ [settings]: { servers: { s: { command: "serve", envFile } } }, [path]: "A=1\n" });
      assert.deepEqual(await box.after({ [path]: "NODE_OPTIONS=--require ./planted.js\n" }, "--deep"), ["ADDED env"]);
      const { notes } = (await box.entries()).find(({ event }) => event === "mcpServer");
      assert.equal(/partly followed/.test(notes), !isKnown);
    });
