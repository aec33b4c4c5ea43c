// Builders for the settings files, plugins and fake secrets that many tests use.

export const SETTINGS = ".claude/settings.json";
export const TASKS = ".vscode/tasks.json";

/** Builds the settings for one hook, in Claude Code's nested format. `more` adds fields to the handler. */
export function hook(command, event = "SessionStart", more = {}, matcher = undefined) {
  return { hooks: { [event]: [{ matcher, hooks: [{ type: "command", command, ...more }] }] } };
}

/**
 * Builds a shell script that uses about `steps` steps of the analysis budget. It only copies a long value repeatedly,
 * so analysing it takes little real time.
 */
export function costlyScript(steps) {
  return `a=x\n${"a=$a$a\n".repeat(19)}${"b=$a\n".repeat((steps >> 13) - 2)}`;
}

/** The fields that make a VS Code task start when its folder is opened. */
export const RUN_ON_OPEN = { runOptions: { runOn: "folderOpen" } };

/** Builds a tasks.json with one task that starts when the folder is opened. `more` adds fields to the task. */
export function task(command, more = {}) {
  return { version: "2.0.0", tasks: [{ label: "t", type: "shell", command, ...RUN_ON_OPEN, ...more }] };
}

/**
 * Fake secrets. `text` is how each appears in a command, and `secret` is the part that must be redacted.
 * They are assembled from pieces so that secret scanners do not flag this file.
 */
export const SECRETS = [
  ["sk-ant-api03-", "Zq7Xw2Lm9Kd4Rt8Vb3Nc6Hj1"],
  ["sk-", "Zq7Xw2Lm9Kd4Rt8Vb3Nc6Hj1"],
  ["sk-proj-", "Zq7Xw2Lm9Kd4_t8Vb3-c6Hj1"],
  ["sk_live_", "Zq7Xw2Lm9Kd4Rt8V"],
  ["github_pat_", "11Zq7Xw2Lm9K_d4Rt8Vb3Nc6Hj1"],
  ["ghp_", "Zq7Xw2Lm9Kd4Rt8Vb3Nc6Hj1"],
  ["gho_", "Zq7Xw2Lm9Kd4Rt8Vb3Nc6Hj1"],
  ["glpat-", "Zq7Xw2Lm9Kd4Rt8Vb3Nc"],
  ["AKIA", "ZQ7XW2LM9KD4RT8V"],
  ["xoxb-", "1234-5678-Zq7Xw2Lm9Kd4"],
  ["npm_", "Zq7Xw2Lm9Kd4Rt8Vb3Nc6Hj1Zq7Xw2Lm9Kd4"],
  ["Bearer ", "Zq7Xw2Lm9Kd4.Rt8Vb3=="],
  ["https://user:", "Zq7Xw2Lm9Kd4", "@example.invalid/"],
  ["https://example.invalid/?access_token=", "Zq7Xw2Lm9Kd4"],
  ["--api-key ", "Zq7Xw2Lm9Kd4"],
  ["--password=", "Zq7Xw2!Lm9Kd4"],
  ["DEPLOY_TOKEN=", "Zq7Xw2Lm9Kd4"],
  ["DB_PASSWORD='", "Zq7Xw2 Lm9Kd4", "'"],
  ["X-Api-Key: ", "Zq7Xw2Lm9Kd4"],
  ["eyJ", "Zq7Xw2Lm9Kd4.Rt8Vb3Nc6Hj1.Lm9Kd4Zq7Xw2"],
  [`'-----BEGIN ${"PRIVATE"} KEY-----\\n`, "Zq7Xw2Lm9Kd4\\nRt8Vb3Nc6Hj1", "'"],
  [`'-----BEGIN OPENSSH ${"PRIVATE"} KEY-----\n`, "Zq7Xw2+m9Kd4\nRt8/b3Nc6Hj1", "'"],
  ...[
    "hooks.slack.com/services/",
    "hooks.slack.com/workflows/",
    "hooks.slack.com/triggers/",
    "discord.com/api/webhooks/",
    "discordapp.com/api/webhooks/",
    "api.telegram.org/bot",
  ].map((service) => [`https://example.invalid/${service}`, "Zq7Xw2/Lm9Kd4Rt8Vb3"]),
].map(([before, secret, after = ""]) => ({ text: before + secret + after, secret }));

/** Builds the files of installed Claude Code plugins, with installed_plugins.json. Each is `[name, version, files]`. */
export function installedPlugins(...plugins) {
  const pluginPath = (name, version) => `cache/m/${name}/${version}`;
  const files = plugins.flatMap(([name, version, pluginFiles]) =>
    Object.entries(pluginFiles).map(([path, content]) => [
      `~/.claude/plugins/${pluginPath(name, version)}/${path}`,
      content,
    ]),
  );
  const list = plugins.map(([name, version]) => [`${name}@m`, [{ installPath: pluginPath(name, version) }]]);
  return {
    ...Object.fromEntries(files),
    "~/.claude/plugins/installed_plugins.json": { plugins: Object.fromEntries(list) },
  };
}

/** Builds the files of a plugin whose only hook runs run.sh, which contains `script`. */
export function pluginWithScript(script, event = "Stop") {
  return { "hooks/hooks.json": hook("sh ${CLAUDE_PLUGIN_ROOT}/run.sh", event), "run.sh": script };
}
