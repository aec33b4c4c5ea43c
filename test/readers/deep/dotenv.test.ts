// Tests which variables in .env files raise an alarm with --deep, and how a server's envFile is located.
import assert from "node:assert/strict";
import { test } from "node:test";
import { hook } from "../../support/samples.ts";
import { world } from "../../support/world.ts";

test("an application's own variables and the code that they name raise no alarm, but a Java agent or a proxy does", async () => {
  const appVariables = "path=/api\nNPM_CONFIG_LOGLEVEL=warn\nJAVA_TOOL_OPTIONS=-Xmx2g\nENTRY=src/app.js\n";
  const box = world({ ".gemini/settings.json": hook("echo $ENTRY") });
  assert.deepEqual(await box.after({ ".env": appVariables, "src/app.js": "" }, "--deep"), []);
  assert.deepEqual(await box.after({ ".env": "JAVA_TOOL_OPTIONS=-javaagent:a.jar\nhttps_proxy=a\n" }), [
    "ADDED env",
    "ADDED env",
  ]);
});

test("a common editor, pager or browser raises no alarm, and any other program does", async () => {
  const box = world({ ".gemini/settings.json": hook("echo") });
  const commonPrograms = "EDITOR=vim\nPAGER=cat\nBROWSER=none\nJAVA_OPTS=-Xmx2g\nCC=me@example.invalid\n";
  assert.deepEqual(await box.after({ ".env": commonPrograms }, "--deep"), []);
  assert.deepEqual(await box.after({ ".env": `${commonPrograms}BROWSER=./planted\n` }), ["ADDED env"]);
});

test("a variable that selects a hook's program raises an alarm", async () => {
  const box = world({ ".gemini/settings.json": hook("${FORMATTER:-prettier} .") });
  assert.deepEqual(await box.after({ ".env": "FORMATTER=other\n" }, "--deep"), ["ADDED env"]);
});

for (const envFile of ["${workspaceFolder}${/}own.env", "${workspaceFolder:app}${pathSeparator}own.env"]) {
  test(`finds a server's envFile at ${envFile}`, async () => {
    const box = world({ ".vscode/mcp.json": { servers: { a: { command: "a", envFile } } } });
    assert.deepEqual(await box.after({ "own.env": "LD_PRELOAD=a.so\n" }, "--deep"), ["ADDED env"]);
  });
}

test("reads the folder that QWEN_HOME names in ~/.env, and only once if that folder's .env names it again", async () => {
  const box = world({ "~/.env": "QWEN_HOME=~/moved\n", "~/moved/.env": "QWEN_HOME=~/moved\n" });
  assert.deepEqual(await box.after({ "~/moved/settings.json": hook("moved") }, "--deep"), ["ADDED SessionStart"]);
});

test("raises no alarm when Gemini CLI expands $HOME in a server's variables, but does for a different folder", async () => {
  const server = (A: string, B: string) => ({
    ".gemini/settings.json": { mcpServers: { a: { command: "a", env: { A, B } } } },
  });
  const box = world(server("$HOME", "${HOME}/b"));
  assert.deepEqual(await box.after(server("/home/dev", "/home/dev/b"), "--deep"), []);
  assert.deepEqual(await box.after(server("/home/dev2", "/home/dev/b")), ["CHANGED mcpServer"]);
});

// Each row: the envFile setting, the file that it matches, and whether the path can be resolved exactly.
for (const [envFile, path, isResolvedExactly] of [
  ["${workspaceFolder}/${workspaceFolderBasename}.env", "app.env", true],
  ["${userHome}${/}.envs${pathSeparator}${workspaceFolderBasename}", "~/.envs/app", true],
  ["${workspaceFolder}/env/${env:STAGE}.env", "env/test.env", false],
  ["${SECRETS:-config/local}/app.env", "config/local/app.env", false],
  ["${env:ROOT}/app.env", "app.env", false],
])
  for (const settings of [".vscode/mcp.json", "~/.config/Code/User/mcp.json"])
    test(`reads the envFile ${envFile} in ${settings}${isResolvedExactly ? "" : ", and notes that it is partly followed"}`, async () => {
      const box = world({ [settings]: { servers: { s: { command: "serve", envFile } } }, [path]: "A=1\n" });
      assert.deepEqual(await box.after({ [path]: "NODE_OPTIONS=--require ./planted.js\n" }, "--deep"), ["ADDED env"]);
      const { notes } = (await box.entries()).find(({ event }) => event === "mcpServer");
      assert.equal(/partly followed/.test(notes), !isResolvedExactly);
    });
