// Works out a task's names, and the fields that apply on one OS after merging its OS block and the file-level fields.

import { memo } from "../../memo.ts";
import { canonical } from "../../parsers/canonical.ts";
import { isEmpty, listOf, Table, type Value } from "../../parsers/value.ts";
import type { Tool } from "../api/tool.ts";
import { asText } from "../shared/values/describe.ts";
import { withoutHarmless } from "../shared/values/ignored-fields.ts";
import { merge, SYSTEMS, type Task } from "./group.ts";

export const COSMETIC = new Set([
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
const NOT_INHERITED = new Set(["tasks", "inputs", "version", "$schema", "runOptions", "options", ...SYSTEMS]);
const IGNORED_IN_OS_BLOCK = new Set(["runOptions", "dependsOn", "label"]);

export function isCommandTask(table: Table): boolean {
  return [undefined, null, "shell", "process", "$customized"].some((type) => type === table.get("type"));
}

/** Returns the script, task or tsconfig from which an extension builds the command for a task of its own type. */
export function subjectOf(table: Table): string | undefined {
  return table.string("script") ?? table.string("task") ?? table.string("tsconfig");
}

/** Returns the name that an extension gives to a task of its own type, such as `npm: build - client`. */
export function providedName(table: Table): string | undefined {
  const type = table.string("type");
  const subject = subjectOf(table);
  const path = table.string("path");
  if (isCommandTask(table) || subject === undefined) return undefined;
  if (type === "typescript") return `tsc: ${table.get("option") === "watch" ? "watch" : "build"} - ${subject}`;
  return `${type}: ${subject}${path ? ` - ${path.replace(/\/$/, "")}` : ""}`;
}

export function nameOf(table: Table): string | undefined {
  return table.string("label") ?? table.string("taskName") ?? providedName(table);
}

/** Converts a command or an argument to text. It may be a string, a list of strings, or `{ value, quoting }`. */
export function wordOf(value: Value | undefined): string {
  const inner = value instanceof Table ? (value.get("value") ?? value) : value;
  return listOf(inner).map(asText).join(" ");
}

/** Whether the editor certainly accepts the value as a command. If not, the file-level command is hashed as well. */
export function isCommand(value: Value | undefined): boolean {
  const inner = value instanceof Table && value.has("quoting") ? value.get("value") : value;
  return !isEmpty(inner) && listOf(inner).every((word) => typeof word === "string");
}

export function onSystem(table: Table, system: string): Table {
  const block = table.table(system);
  return block
    ? merge(
        table,
        block.without((key) => IGNORED_IN_OS_BLOCK.has(key) || key === "tasks"),
      )
    : table;
}

/** Returns the file-level fields that a task inherits on one OS. */
export function inherited(task: Task, system: string): Table {
  const { shared, sharedOn } = task.group;
  const own = onSystem(task.table, system);
  const file = memo(sharedOn, system, () => onSystem(shared, system));
  const dependsOn = own.get("dependsOn");
  const isComposite = Array.isArray(dependsOn) || (typeof dependsOn === "string" && dependsOn !== "");
  const isLegacy = shared.get("version") === "0.1.0";
  const takesCommand = isLegacy || (isCommandTask(own) && !isCommand(own.get("command")) && !isComposite);
  const taken = file.without((key) => {
    if (COMMAND_FIELDS.includes(key)) return !takesCommand;
    return COSMETIC.has(key) || NOT_INHERITED.has(key) || (key === "type" && own.string("type") !== undefined);
  });
  // In version 0.1.0 of the format, an OS block's arguments are appended to the file's instead of replacing them.
  if (isLegacy) taken.set("version", ["0.1.0", shared.get("args") ?? null]);
  const suppressed = own.get("suppressTaskName") ?? file.get("suppressTaskName") ?? !isLegacy;
  if (takesCommand && !suppressed) taken.set("taskName", nameOf(task.table) ?? "");
  const options = unset(file.table("options"), own.table("options"));
  return options.size > 0 ? taken.set("options", options) : taken;
}

/** Returns the file's options that the task does not set. `env` is replaced as a whole; `shell` is merged by field. */
function unset(file: Table | undefined, own: Table | undefined): Table {
  const isSet = (key: string): boolean => {
    const [mine, theirs] = [own?.get(key), file?.get(key)];
    return !isEmpty(mine) && mine?.constructor === theirs?.constructor;
  };
  const options = file?.without((key) => key !== "shell" && isSet(key)) ?? new Table();
  const shell = options.table("shell") && unset(options.table("shell"), own?.table("shell"));
  if (shell?.size === 0) options.delete("shell");
  else if (shell) options.set("shell", shell);
  return options;
}

/** Returns the fields of the task itself that are hashed, in a normalized form. */
export function ownFields({ table, system }: Task): Table {
  const fields = table.without((key) => COSMETIC.has(key) || key === "runOptions" || key === "label");
  for (const key of SYSTEMS) {
    const block = table.table(key)?.without((inner) => COSMETIC.has(inner) || IGNORED_IN_OS_BLOCK.has(inner));
    if (block?.size === 0) fields.delete(key);
    else if (block) fields.set(key, block);
  }
  const targets = listOf(table.get("dependsOn"));
  const inSequence = table.get("dependsOrder") === "sequence";
  if (targets.length > 0) fields.set("dependsOn", inSequence ? targets.map(canonical) : targets.map(canonical).sort());
  if (table.get("dependsOrder") === "parallel") fields.delete("dependsOrder");
  return system ? fields.set("only on", [system, fields.get("only on") ?? null]) : fields;
}

/** Removes comments and explicit defaults. An empty `env` is a default only if it does not override another `env`. */
export function withoutDefaults(tool: Tool, fields: Table): Table {
  const options = fields.table("options");
  const isAlone = !fields.has("file-level fields");
  const spelled = options?.without((key) => isAlone && ["env", "shell"].includes(key) && isEmpty(options.get(key)));
  return withoutHarmless(tool, false, spelled ? fields.copy().set("options", spelled) : fields);
}

export function targetName(target: Value): string {
  return (target instanceof Table ? nameOf(target) : undefined) ?? asText(target);
}
