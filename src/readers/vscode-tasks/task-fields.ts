// Works out a task's names, and the fields that apply on one OS after merging its OS block and the file-level fields.

import { memo } from "../../memo.ts";
import { toCanonicalText } from "../../parsers/common/canonical.ts";
import { isEmpty, Table, toList, type Value } from "../../parsers/common/value.ts";
import { valueToText } from "../shared/values/render.ts";
import { mergeTables, OS_KEYS, type Task } from "./task-groups.ts";

export const COSMETIC_TASK_KEYS = new Set([
  "presentation",
  "problemMatcher",
  "group",
  "detail",
  "icon",
  "hide",
  "isBackground",
  "promptOnClose",
]);
const COMMAND_FIELDS = ["command", "args", "suppressTaskName", "taskSelector"];
const NOT_INHERITED = new Set(["tasks", "inputs", "version", "$schema", "runOptions", "options", ...OS_KEYS]);
const IGNORED_IN_OS_BLOCK = new Set(["runOptions", "dependsOn", "label"]);

export function isCommandTask(table: Table): boolean {
  return [undefined, null, "shell", "process", "$customized"].some((type) => type === table.get("type"));
}

/** Returns the script, task or tsconfig from which an extension builds the command for a task of its own type. */
export function getProviderSubject(table: Table): string | undefined {
  return table.string("script") ?? table.string("task") ?? table.string("tsconfig");
}

/** Returns the name that an extension gives to a task of its own type, such as `npm: build - client`. */
export function getProviderTaskName(table: Table): string | undefined {
  const type = table.string("type");
  const subject = getProviderSubject(table);
  const path = table.string("path");
  if (isCommandTask(table) || subject === undefined) return undefined;
  if (type === "typescript") return `tsc: ${table.get("option") === "watch" ? "watch" : "build"} - ${subject}`;
  return `${type}: ${subject}${path ? ` - ${path.replace(/\/$/, "")}` : ""}`;
}

export function getTaskName(table: Table): string | undefined {
  return table.string("label") ?? table.string("taskName") ?? getProviderTaskName(table);
}

/** Converts a command or an argument to text. It may be a string, a list of strings, or `{ value, quoting }`. */
export function toCommandText(value: Value | undefined): string {
  const inner = value instanceof Table ? (value.get("value") ?? value) : value;
  return toList(inner).map(valueToText).join(" ");
}

/** Whether the editor certainly accepts the value as a command. If not, the file-level command is hashed as well. */
export function isValidCommand(value: Value | undefined): boolean {
  const inner = value instanceof Table && value.has("quoting") ? value.get("value") : value;
  return !isEmpty(inner) && toList(inner).every((word) => typeof word === "string");
}

export function applyOsBlock(table: Table, system: string): Table {
  const block = table.table(system);
  return block
    ? mergeTables(
        table,
        block.without((key) => IGNORED_IN_OS_BLOCK.has(key) || key === "tasks"),
      )
    : table;
}

/** Returns the file-level fields that a task inherits on one OS. */
export function getInheritedFields(task: Task, system: string): Table {
  const { fileFields, fileFieldsByOs } = task.group;
  const taskFields = applyOsBlock(task.table, system);
  const fileFieldsForOs = memo(fileFieldsByOs, system, () => applyOsBlock(fileFields, system));
  const dependsOn = taskFields.get("dependsOn");
  const isComposite = Array.isArray(dependsOn) || (typeof dependsOn === "string" && dependsOn !== "");
  const isLegacy = fileFields.get("version") === "0.1.0";
  const inheritsCommand =
    isLegacy || (isCommandTask(taskFields) && !isValidCommand(taskFields.get("command")) && !isComposite);
  const inheritedFields = fileFieldsForOs.without((key) => {
    if (COMMAND_FIELDS.includes(key)) return !inheritsCommand;
    return (
      COSMETIC_TASK_KEYS.has(key) ||
      NOT_INHERITED.has(key) ||
      (key === "type" && taskFields.string("type") !== undefined)
    );
  });
  // In version 0.1.0 of the format, an OS block's arguments are appended to the file's instead of replacing them.
  if (isLegacy) inheritedFields.set("version", ["0.1.0", fileFields.get("args") ?? null]);
  const suppressed = taskFields.get("suppressTaskName") ?? fileFieldsForOs.get("suppressTaskName") ?? !isLegacy;
  if (inheritsCommand && !suppressed) inheritedFields.set("taskName", getTaskName(task.table) ?? "");
  const options = getInheritedOptions(fileFieldsForOs.table("options"), taskFields.table("options"));
  return options.size > 0 ? inheritedFields.set("options", options) : inheritedFields;
}

/** Returns the file's options that the task does not set. `env` is replaced as a whole; `shell` is merged by field. */
function getInheritedOptions(fileOptions: Table | undefined, taskOptions: Table | undefined): Table {
  const isSet = (key: string): boolean => {
    const [taskValue, fileValue] = [taskOptions?.get(key), fileOptions?.get(key)];
    return !isEmpty(taskValue) && taskValue?.constructor === fileValue?.constructor;
  };
  const options = fileOptions?.without((key) => key !== "shell" && isSet(key)) ?? new Table();
  const shell = options.table("shell") && getInheritedOptions(options.table("shell"), taskOptions?.table("shell"));
  if (shell?.size === 0) options.delete("shell");
  else if (shell) options.set("shell", shell);
  return options;
}

/** Returns the fields of the task itself that are hashed, in a normalized form. */
export function getOwnTaskFields({ table, system }: Task): Table {
  const fields = table.without((key) => COSMETIC_TASK_KEYS.has(key) || key === "runOptions" || key === "label");
  for (const key of OS_KEYS) {
    const block = table.table(key)?.without((inner) => COSMETIC_TASK_KEYS.has(inner) || IGNORED_IN_OS_BLOCK.has(inner));
    if (block?.size === 0) fields.delete(key);
    else if (block) fields.set(key, block);
  }
  const targets = toList(table.get("dependsOn"));
  const inSequence = table.get("dependsOrder") === "sequence";
  if (targets.length > 0)
    fields.set("dependsOn", inSequence ? targets.map(toCanonicalText) : targets.map(toCanonicalText).sort());
  if (table.get("dependsOrder") === "parallel") fields.delete("dependsOrder");
  return system ? fields.set("only on", [system, fields.get("only on") ?? null]) : fields;
}

export function getTargetName(target: Value): string {
  return (target instanceof Table ? getTaskName(target) : undefined) ?? valueToText(target);
}
