// Generates random hooks and tasks for Claude Code, Codex, Cursor and VS Code, and serialises them in random layouts.
const COMMANDS = ["./a.sh", "node b.js --flag", 'echo "é" | cat', "c:\\tools\\d.cmd", "npm run e"];
const HOOK_COSMETICS = [
  "timeout",
  "timeoutSec",
  "statusMessage",
  "description",
  "async",
  "asyncRewake",
  "once",
  "onFailure",
  "continueOnBlock",
  "failClosed",
  "loop_limit",
  "additionalContextLimit",
];
const TASK_COSMETICS = [
  "presentation",
  "problemMatcher",
  "group",
  "detail",
  "icon",
  "hide",
  "isBackground",
  "promptOnClose",
];

export const SETTINGS_PATHS = [
  ".claude/settings.json",
  ".codex/config.toml",
  ".codex/hooks.json",
  ".cursor/hooks.json",
  ".vscode/tasks.json",
];

/** Generates the hooks or tasks for the settings file at `path`. Every string in them affects what runs, or when. */
export function generateItems(rng, path) {
  const randomSubset = (fields) => Object.fromEntries(Object.entries(fields).filter(() => rng.below(3) === 0));
  return Array.from({ length: 1 + rng.below(4) }, (_, index) => {
    const [command, args] = [rng.pick(COMMANDS), [rng.pick(COMMANDS), "x"]];
    if (path.includes("tasks")) {
      return {
        label: `t${index}`,
        command,
        ...randomSubset({
          args,
          type: "shell",
          options: { cwd: "d", env: { A: "1", B: "2" } },
          windows: { command: "w" },
          future: "f",
        }),
      };
    }
    const optional = randomSubset({
      args,
      commandWindows: "w",
      if: "Bash(x)",
      env: { A: "1", B: "2" },
      future: { deep: ["f"] },
    });
    return {
      // Hooks on these events cannot block an action, so fields such as `async` are cosmetic.
      event: rng.pick(["SessionStart", "PostToolUse"]),
      matcher: rng.pick(["Bash", "Edit"]),
      type: "command",
      command,
      ...optional,
    };
  });
}

/** Arranges the hooks or tasks in the file's schema, in random order and with random cosmetic fields. */
function buildDocument(rng, path, items) {
  const randomFields = (keys) =>
    Object.fromEntries(keys.filter(() => rng.below(4) === 0).map((key) => [key, rng.below(100)]));
  if (path.includes("tasks")) {
    const automaticTasks = items.map((item) => ({
      ...item,
      ...randomFields(TASK_COSMETICS),
      runOptions: { runOn: rng.pick(["folderOpen", "FOLDEROPEN"]), ...randomFields(["instanceLimit"]) },
    }));
    return {
      version: "2.0.0",
      tasks: rng.shuffled([...automaticTasks, { label: "manual", command: rng.pick(COMMANDS) }]),
    };
  }
  const hooks = {};
  for (const { event, matcher, ...fields } of rng.shuffled(items)) {
    const handler = { ...fields, ...randomFields(HOOK_COSMETICS) };
    hooks[event] ??= [];
    const group = rng.below(2) && hooks[event].find((other) => other.hooks && other.matcher === matcher);
    if (group) group.hooks.push(handler);
    else hooks[event].push(path.includes("cursor") ? { matcher, ...handler } : { matcher, hooks: [handler] });
  }
  return { hooks, ...randomFields(["model", "theme"]) };
}

function writeString(rng, text) {
  const escapeChar = (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return `"${[...text].map((char) => (rng.below(8) === 0 && char.length === 1 ? escapeChar(char) : JSON.stringify(char).slice(1, -1))).join("")}"`;
}

function writeValue(rng, value, toml) {
  if (typeof value !== "object") return typeof value === "string" ? writeString(rng, value) : String(value);
  const whitespace = () => rng.pick(["", " ", "\n\t", "\r\n", toml ? " # c\n" : " // c\n", toml ? "" : "/* c */"]);
  const members = Array.isArray(value)
    ? value.map((item) => writeValue(rng, item, toml))
    : rng
        .shuffled(Object.entries(value))
        .map(
          ([key, inner]) =>
            `${writeString(rng, key)}${toml ? " = " : `${whitespace()}:${whitespace()}`}${writeValue(rng, inner, toml)}`,
        );
  const body =
    members.map((member) => whitespace() + member + whitespace()).join(",") +
    (members.length > 0 ? rng.pick(["", ","]) : "");
  return Array.isArray(value) ? `[${body}]` : `{${body}}`;
}

function writeToml(rng, { hooks, ...rest }) {
  const pairs = (table) =>
    Object.entries(table)
      .map(([key, value]) => `${key} = ${writeValue(rng, value, true)}\n`)
      .join("");
  const events = Object.entries(hooks);
  const dotted = events.map(
    ([event, groups]) => `hooks . ${writeString(rng, event)} = ${writeValue(rng, groups, true)}\n`,
  );
  const headed = events.flatMap(([event, groups]) =>
    groups.map((group) => `[[hooks.${writeString(rng, event)}]]\n${pairs(group)}`),
  );
  return pairs(rest) + rng.pick([pairs({ hooks }), dotted.join(""), headed.join("\n")]);
}

/** Returns `{ [path]: content }` for the hooks or tasks, with a random order, cosmetic fields, layout and encoding. */
export function toSettingsFile(rng, path, items) {
  const document = buildDocument(rng, path, items);
  const text = path.endsWith("toml") ? writeToml(rng, document) : writeValue(rng, document, false);
  return { [path]: rng.pick([text, text, `\ufeff${text}`, Buffer.from(`\ufeff${text}`, "utf16le")]) };
}

/** Finds every string in a nested value, as `[holder, key]` so that the caller can replace it. */
export function findStrings(holder) {
  return Object.entries(holder).flatMap(([key, value]) =>
    typeof value === "string" ? [[holder, key]] : findStrings(value),
  );
}
