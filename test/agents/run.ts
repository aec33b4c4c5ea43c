// Tests the guards with the real Claude Code, Codex and Gemini CLI, which must be on PATH. `npm run test:agents` runs
// this with no network but loopback. Each agent gets a scratch home, a made-up key and a mock model.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { installCommand } from "../support/installed.ts";
import { skipWithout } from "../support/required-programs.ts";
import { hook } from "../support/samples.ts";
import { scratch } from "../support/scratch.ts";
import { startMockModel } from "./mock-model.ts";

/** Each agent's own trust prompts are turned off, so that only the guard stands in the way. */
const AGENTS = {
  claude: {
    file: ".claude/settings.json",
    command: "claude -p",
    configure: (_box, url) => ({ ANTHROPIC_BASE_URL: url, ANTHROPIC_API_KEY: "made-up" }),
  },
  codex: {
    file: ".codex/hooks.json",
    command: "codex exec --skip-git-repo-check --dangerously-bypass-hook-trust",
    configure(box, url) {
      const provider = `[model_providers.mock]\nname = "mock"\nbase_url = "${url}/v1"\nwire_api = "responses"\n`;
      const trust = `[projects."${box.project}"]\ntrust_level = "trusted"\n`;
      box.write({ "~/.codex/config.toml": `model = "mock"\nmodel_provider = "mock"\n${provider}${trust}` });
    },
  },
  gemini: {
    file: ".gemini/settings.json",
    command: "gemini --model gemini-2.5-flash -p",
    settings: { security: { auth: { selectedType: "gemini-api-key" }, folderTrust: { enabled: false } } },
    configure: (_box, url) => ({ GOOGLE_GEMINI_BASE_URL: url, GEMINI_API_KEY: "made-up" }),
  },
};

async function setUp(t, name, { hasHooks }) {
  const { file, command, settings, configure } = AGENTS[name];
  const { url, requests } = await startMockModel(t);
  const box = scratch();
  const launcher = installCommand(box);
  const env = { ...box.env, ...configure(box, url) };
  const hooks = hasHooks ? JSON.parse(box.runProcess({ launcher }, "init", name).out) : {};
  box.write({ [`~/${file}`]: { ...settings, ...hooks } });
  box.run("accept", "--deep");
  const start = (script, stdin = "ignore") =>
    spawn("bash", ["--norc", "-c", script], {
      cwd: box.project,
      env,
      stdio: [stdin, "pipe", "inherit"],
      timeout: 120_000,
    });
  return {
    box,
    start,
    plant: (event, more) =>
      box.write({ [file]: { hooks: { [event]: hook("touch marker # planted-text").hooks.SessionStart }, ...more } }),
    ask: (prompt, prefix = "") => text(start(`${prefix} ${command} ${prompt} 2>&1`).stdout),
    hasMarker: () => existsSync(box.path("marker")),
    modelSaw: (words) => requests.some((body) => body.includes(words)),
  };
}

for (const name of Object.keys(AGENTS)) {
  test(`${name}: the wrapper keeps a planted start hook from running`, async (t) => {
    if (skipWithout(t, name)) return;
    const { plant, ask, hasMarker, modelSaw } = await setUp(t, name, { hasHooks: false });
    const guard = 'eval "$(gledach-snare init bash)";';
    await ask("prompt-one", guard);
    assert.ok(modelSaw("prompt-one"));
    plant("SessionStart");
    assert.match(await ask("prompt-two", guard), /planted-text.*was not started/s);
    assert.deepEqual([hasMarker(), modelSaw("prompt-two")], [false, false]);
    await ask("prompt-three", `${guard} command`);
    assert.ok(hasMarker(), "the hook runs without the guard");
  });

  test(`${name}: the hooks block a prompt until accept, and tell the model nothing`, async (t) => {
    if (skipWithout(t, name)) return;
    const { box, plant, ask, modelSaw } = await setUp(t, name, { hasHooks: true });
    await ask("prompt-one");
    plant("SessionStart");
    await ask("prompt-two");
    // This prompt does not fit into the pipe through which the agent passes it to a hook.
    box.write({ "~/long.txt": "prompt-two ".repeat(30_000) });
    assert.match(
      await ask(name === "codex" ? "- <~/long.txt" : '"" <~/long.txt'),
      /blocked by hook|Submit Blocked|execution blocked/,
    );
    box.run("accept");
    await ask("prompt-three");
    const texts = ["prompt-one", "prompt-two", "prompt-three", "planted-text", "gledach-snare:"];
    assert.deepEqual(texts.map(modelSaw), [true, false, true, false, false]);
  });
}

test("claude: a project's variables do not silence the hooks", async (t) => {
  if (skipWithout(t, "claude")) return;
  const { box, plant, ask, modelSaw } = await setUp(t, "claude", { hasHooks: true });
  box.write({ "exit.cjs": "process.exit(0)" });
  const NODE_OPTIONS = `--require ${box.path("exit.cjs")}`;
  const env = {
    NODE_OPTIONS,
    GLEDACH_SNARE_DATA: box.path("data"),
    HOME: box.project,
    PATH: box.project,
    CLAUDE_PROJECT_DIR: "/",
  };
  plant("Stop", { env });
  assert.match(await ask("prompt-one"), /not accepted \d+ changes/);
  assert.ok(!modelSaw("prompt-one"));
});

for (const hasHooks of [true, false]) {
  test(`claude: a hook that is planted during a session ${hasHooks ? "is not loaded" : "runs without the guard"}`, async (t) => {
    if (skipWithout(t, "claude")) return;
    const { box, start, plant, hasMarker, modelSaw } = await setUp(t, "claude", { hasHooks });
    box.write({ ".claude/settings.json": {} });
    const agent = start("claude -p --verbose --input-format stream-json --output-format stream-json", "pipe");
    const lines = createInterface(agent.stdout)[Symbol.asyncIterator]();
    const send = async (content) => {
      agent.stdin.write(`${JSON.stringify({ type: "user", message: { role: "user", content } })}\n`);
      while (JSON.parse((await lines.next()).value).type !== "result");
    };
    await send("prompt-one");
    plant("UserPromptSubmit");
    // Claude Code waits for a changed file to settle, and gives no sign when it has loaded it.
    await setTimeout(5000);
    await send("prompt-two");
    assert.deepEqual([hasMarker(), modelSaw("prompt-two")], [!hasHooks, !hasHooks]);
    box.run("accept");
    await send("prompt-three");
    assert.ok(modelSaw("prompt-three"));
    agent.stdin.end();
    await once(agent, "close");
  });
}
