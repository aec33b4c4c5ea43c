// Reads the tasks that Zed starts automatically: those with a `hooks` list.
import { isEmpty, Table, toList } from "../../parsers/common/value.ts";
import { withExtraRuns } from "../api/map-findings.ts";
import type { SettingsFile } from "../api/read-context.ts";
import type { Results } from "../api/results.ts";
import { createHandlerFinding, reportUnknownShape } from "../shared/hooks/handler.ts";
import { createHandlerRuns } from "../shared/hooks/handler-commands.ts";
import { formatCommandLine, valueToText } from "../shared/values/render.ts";
import { parseShellSetting } from "./shell.ts";

const UNHASHED_KEYS = [
  ...["hooks", "label", "tags", "reveal", "reveal_target", "hide", "use_new_terminal", "allow_concurrent_runs"],
  ...["show_summary", "show_command", "save"],
];

function* readTask(file: SettingsFile, task: Table): Results {
  const isDefault = (key: string): boolean => isEmpty(task.get(key)) || (key === "shell" && task.get(key) === "system");
  const fields = task.without((key) => UNHASHED_KEYS.includes(key) || isDefault(key));
  const shell = parseShellSetting(task.get("shell"));
  const getWords = (table: Table): string[] =>
    [table.get("command"), table.get("args")].flatMap(toList).map(valueToText);
  const [program = "", ...args] = shell ? getWords(shell) : [];
  const facts = shell && [`its shell is ${formatCommandLine(program, args)}`];
  // Zed joins the command and its arguments, and passes them to the shell as one string.
  const joined = fields.without((key) => key === "args").set("command", getWords(task).join(" "));
  const runs = () => [joined, ...(shell ? [shell] : [])].flatMap((command) => createHandlerRuns(command, file.context));
  const events = toList(task.get("hooks")).map((hook) =>
    hook === "create_git_worktree" ? "create_worktree" : valueToText(hook),
  );
  for (const event of new Set(events)) {
    const finding = createHandlerFinding(file, { when: "auto", event, type: "command" }, fields);
    const otherFields = finding.otherFields?.without((key) => key === "shell" && shell !== undefined);
    yield withExtraRuns({ ...finding, isArgv: false, facts, otherFields }, runs);
  }
}

export function* readZedTasks(file: SettingsFile): Results {
  for (const value of toList(file.root.get("tasks"))) {
    if (value instanceof Table) yield* readTask(file, value);
    else yield* reportUnknownShape(file, { when: "auto", event: "tasks" }, { value, offset: 0 });
  }
}
