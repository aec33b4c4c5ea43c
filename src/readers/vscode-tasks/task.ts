// Converts a task to a finding: the command line to show, and the commands to follow on each OS.

import type { Run } from "../../analysis/base/trace.ts";
import type { When } from "../../model/entry.ts";
import { Table, toList, toStringList, type Value } from "../../parsers/common/value.ts";
import type { Finding } from "../api/finding.ts";
import type { ReadContext, SettingsFile } from "../api/read-context.ts";
import { toFindingType } from "../shared/hooks/handler.ts";
import { createRuns, withEnv } from "../shared/hooks/handler-commands.ts";
import { findDownloadRedirects } from "../shared/values/redirects.ts";
import {
  formatAlternatives,
  formatCommandLine,
  type LabelledText,
  PLATFORM_KEYS,
  renderValue,
  valueToText,
} from "../shared/values/render.ts";
import { getEffects } from "./editor-commands.ts";
import { resolveReferences } from "./references.ts";
import { getShownFolder, INHERITED_FIELD, removeTaskDefaults } from "./task-defaults.ts";
import {
  applyOsBlock,
  COSMETIC_TASK_KEYS,
  getInheritedFields,
  getOwnTaskFields,
  getProviderSubject,
  getTargetName,
  getTaskName,
  isCommandTask,
  isValidCommand,
  toCommandText,
} from "./task-fields.ts";
import { mergeTables, OS_KEYS, type Task } from "./task-groups.ts";

export const REFERENCES_FIELD = "inputs and settings";

interface Launch {
  text: string;
  /** The shell that the task chooses, with its arguments. */
  shell?: string;
  /** The working folder, unless it is the default. */
  cwd?: string;
  runs?: (system: string) => Run[];
}

/** Returns what an extension starts for a task of its own type, such as `npm run build` for an `npm` task. */
export function getProviderLaunch(table: Table, context: ReadContext): Launch {
  const subject = getProviderSubject(table);
  if (subject === undefined)
    return { text: renderValue(table.without((key) => COSMETIC_TASK_KEYS.has(key) || key === "runOptions")) };
  const type = table.string("type") ?? "";
  const path = table.string("path");
  const argv = type === "npm" && subject !== "install" ? ["npm", "run", subject] : [type, subject];
  return { text: argv.join(" ") + (path ? ` (in ${path})` : ""), runs: () => createRuns(context, argv, "posix", path) };
}

function getArgs(table: Table): string[] {
  return toList(table.get("args")).map(toCommandText);
}

/** `taskFields` is the task as it applies on one OS, and `inheritedFields` is what it inherits from the file there. */
function getLaunch(taskFields: Table, inheritedFields: Table, context: ReadContext): Launch {
  const ownCommand = toCommandText(taskFields.get("command"));
  const options = mergeTables(
    inheritedFields.table("options") ?? new Table(),
    taskFields.table("options") ?? new Table(),
  );
  const cwd = getShownFolder(options.string("cwd"));
  if (!isCommandTask(taskFields) && (!ownCommand || getProviderSubject(taskFields) !== undefined))
    return { ...getProviderLaunch(taskFields, context), cwd };
  const command = isValidCommand(taskFields.get("command"))
    ? ownCommand
    : toCommandText(inheritedFields.get("command")) || ownCommand;
  if (!command) return { text: "" };
  const name = inheritedFields.has("taskName")
    ? [(inheritedFields.string("taskSelector") ?? "") + inheritedFields.string("taskName")]
    : [];
  const args =
    command === ownCommand ? getArgs(taskFields) : [...getArgs(inheritedFields), ...name, ...getArgs(taskFields)];
  const text = formatCommandLine(command, args);
  const shell = options.table("shell");
  const executable = shell?.string("executable");
  const runs = (system: string): Run[] => {
    const isShell =
      (taskFields.get("type") ?? inheritedFields.get("type")) === "shell" ||
      taskFields.has("isShellCommand") ||
      inheritedFields.has("isShellCommand");
    const commands: Run["command"][] = [text];
    if (!isShell || (args.length > 0 && !command.includes(" "))) commands.push([command, ...args]);
    if (shell && executable) commands.push([executable, ...getArgs(shell), text]);
    const dialect = system === "windows" ? "windows" : "posix";
    return withEnv(
      commands.flatMap((run) => createRuns(context, run, dialect, options.string("cwd"))),
      options.table("env"),
    );
  };
  return { text, runs, cwd, shell: shell && formatCommandLine(executable ?? "", getArgs(shell)).trim() };
}

function hidesTerminal({ table, group }: Task): boolean {
  const getPresentation = (key: string): unknown =>
    table.table("presentation")?.get(key) ?? group.fileFields.table("presentation")?.get(key);
  return (
    ["never", "silent"].includes(String(getPresentation("reveal")).toLowerCase()) ||
    getPresentation("close") === true ||
    table.get("hide") === true
  );
}

/** Returns the answer that an input suggests, unless the input asks for a password. */
function getDefaultAnswer(input: Value): Value | undefined {
  return input instanceof Table && !input.get("password") ? input.get("default") : undefined;
}

/** The fields that a task's line or its other facts show. Each dependency is an entry of its own. */
const SHOWN_KEYS = new Set([
  ...[
    "type",
    "command",
    "args",
    "options",
    "script",
    "task",
    "tsconfig",
    "path",
    "taskName",
    "dependsOn",
    "dependsOrder",
  ],
  ...[...OS_KEYS, INHERITED_FIELD, REFERENCES_FIELD, "only on"],
]);

/** Returns the folder and the fields that the line leaves out, such as the `file` of a gulp task. */
function collectOtherFields(fields: Table, cwd: string): Table | undefined {
  // The line of an extension's task that has neither a subject nor a command already has all its fields.
  const isShownWhole = !isCommandTask(fields) && getProviderSubject(fields) === undefined && !fields.has("command");
  const otherFields = fields.without((key) => isShownWhole || SHOWN_KEYS.has(key));
  if (cwd) otherFields.set("cwd", cwd);
  return otherFields.size > 0 ? otherFields : undefined;
}

/**
 * Describes the value of each setting and input that the task refers to. Redaction hides the value in `name = value` if
 * the name looks like a secret's. A value that is the program must stay visible, so it is written as `name is: value`.
 */
export function describeSettings(references: Table, commands: string[]): string[] {
  return [...references].flatMap(([key, referenced]) => {
    const variable = `\${${key}}`;
    const value = key.startsWith("config:") ? referenced : getDefaultAnswer(referenced);
    if (value === undefined) return [];
    const isProgram = commands.some((command) => command.startsWith(variable));
    return [isProgram ? `${variable} is: ${valueToText(value)}` : `${variable} = ${renderValue(value)}`];
  });
}

/** Replaces the references in a run with the settings' values and the inputs' defaults. */
export function substituteReferences(run: Run, references: Table): Run {
  const fill = (text: string): string =>
    text.replace(/\$\{((?:config|input):[^}]+)\}/g, (reference, key: string) => {
      const value = references.get(key);
      return toStringList(value instanceof Table ? value.get("default") : value).join(" ") || reference;
    });
  if (references.size === 0) return run;
  const command = typeof run.command === "string" ? fill(run.command) : run.command.map(fill);
  return { ...run, command, cwd: run.cwd && fill(run.cwd) };
}

/** Returns the editor commands that the inputs run, to append to a line. */
export function formatCommandInputs(references: Table): string {
  let text = "";
  for (const [key, input] of references) {
    if (!key.startsWith("input:") || !(input instanceof Table) || input.get("type") !== "command") continue;
    text += ` [${key}: ${formatCommandLine(toCommandText(input.get("command")), toList(input.get("args")).map(valueToText))}]`;
  }
  return text;
}

/** Returns the commands that the inputs type into the terminal, where a carriage return is the Enter key. */
export function listTerminalRuns(references: Table, context: ReadContext): Run[] {
  return [...references]
    .flatMap(([key, input]) => (key.startsWith("input:") ? getEffects(input) : []))
    .flatMap((effect) => (effect.kind === "terminal" ? createRuns(context, effect.text.replaceAll("\r", "\n")) : []));
}

/** If the task has a real key with the same name, both values are hashed, so that one cannot mask the other. */
export function addSyntheticField(baseFields: Table, key: string, value: Table): Table {
  return value.size > 0 ? baseFields.copy().set(key, [value, baseFields.get(key) ?? null]) : baseFields;
}

export function toTaskFinding(task: Task, file: SettingsFile, when: When, event: string): Finding<SettingsFile> {
  const { context } = file;
  const { table, group } = task;
  const currentSystem = PLATFORM_KEYS[context.machine.platform];
  const systems = task.system
    ? [task.system]
    : [currentSystem, ...OS_KEYS.filter((system) => system !== currentSystem)];
  const inheritedByOs = new Table();
  let withoutOsBlock: { inheritedFields: Table; launch: Launch } | undefined;
  const launches = systems.map((system) => {
    const hasBlock = table.has(system) || group.fileFields.has(system);
    const inheritedFields =
      withoutOsBlock && !hasBlock ? withoutOsBlock.inheritedFields : getInheritedFields(task, system);
    const launch =
      withoutOsBlock && !hasBlock
        ? withoutOsBlock.launch
        : getLaunch(applyOsBlock(table, system), inheritedFields, context);
    if (!hasBlock) withoutOsBlock = { inheritedFields, launch };
    if (inheritedFields.size > 0) inheritedByOs.set(system, inheritedFields);
    return { system, launch };
  });
  const directFields = addSyntheticField(getOwnTaskFields(task), INHERITED_FIELD, inheritedByOs);
  const references = resolveReferences(task, directFields);
  const fields = addSyntheticField(directFields, REFERENCES_FIELD, references);
  const formatPerOs = (part: "text" | "shell" | "cwd"): string => {
    const labelledTexts = launches.map(({ system, launch }): LabelledText => [system, launch[part] ?? ""]);
    return formatAlternatives(
      labelledTexts.filter(([system]) => system === currentSystem),
      labelledTexts,
    );
  };
  let text = formatPerOs("text");
  text ||= table.has("dependsOn")
    ? `depends on ${toList(table.get("dependsOn")).map(getTargetName).join(", ")}`
    : "no command";
  text += formatCommandInputs(references);
  const shell = formatPerOs("shell");
  const hashedFields = removeTaskDefaults(context.tool, fields);
  return {
    kind: "finding",
    file,
    offset: table.offset,
    when,
    event,
    name: getTaskName(table),
    type: toFindingType(table.string("type") ?? group.fileFields.string("type") ?? "process"),
    fields: hashedFields,
    rawFields: fields,
    text,
    facts: [...(shell ? [`given to the shell: ${shell}`] : []), ...describeSettings(references, [text, shell])],
    otherFields: collectOtherFields(hashedFields, formatPerOs("cwd")),
    runs: () =>
      launches
        .flatMap(({ system, launch }) => launch.runs?.(system) ?? [])
        .concat(listTerminalRuns(references, context))
        .map((run) => substituteReferences(run, references)),
    effects: findDownloadRedirects(fields, text),
    observations: hidesTerminal(task) ? [{ kind: "hidden-terminal" }] : undefined,
  };
}
