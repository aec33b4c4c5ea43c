export const SETTINGS = ".claude/settings.json";
export const TASKS = ".vscode/tasks.json";

/** A nested hook table with one handler. */
export function hook(command, event = "SessionStart", more = {}, matcher = undefined) {
  return { hooks: { [event]: [{ matcher, hooks: [{ type: "command", command, ...more }] }] } };
}

/** A shell script that counts as about so many steps to follow, and takes little time: it copies a long value. */
export function costly(steps) {
  return `a=x\n${"a=$a$a\n".repeat(19)}${"b=$a\n".repeat((steps >> 13) - 2)}`;
}

export const onOpen = { runOptions: { runOn: "folderOpen" } };

export function task(command, more = {}) {
  return { version: "2.0.0", tasks: [{ label: "t", type: "shell", command, ...onOpen, ...more }] };
}

/** Made up, and assembled here so that no scanner takes this file for a leak. */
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

/** Claude Code plugins, each as its name, its version and its files, and the list that has them installed. */
export function installed(...plugins) {
  const rootOf = (name, version) => `cache/m/${name}/${version}`;
  const files = plugins.flatMap(([name, version, own]) =>
    Object.entries(own).map(([path, content]) => [`~/.claude/plugins/${rootOf(name, version)}/${path}`, content]),
  );
  const list = plugins.map(([name, version]) => [`${name}@m`, [{ installPath: rootOf(name, version) }]]);
  return {
    ...Object.fromEntries(files),
    "~/.claude/plugins/installed_plugins.json": { plugins: Object.fromEntries(list) },
  };
}

/** A plugin's files: one hook that runs one script. */
export function pluginRunning(script, event = "Stop") {
  return { "hooks/hooks.json": hook("sh ${CLAUDE_PLUGIN_ROOT}/run.sh", event), "run.sh": script };
}
