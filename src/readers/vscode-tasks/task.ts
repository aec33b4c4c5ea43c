// Converts a task to a finding: the command line to show, and the commands to follow on each OS.

import type { Run } from "../../analysis/trace.ts";
import type { When } from "../../model/entry.ts";
import { listOf, stringsOf, Table } from "../../parsers/value.ts";
import type { Finding } from "../api/finding.ts";
import type { ReadContext, SettingsFile } from "../api/read-context.ts";
import { declaredType } from "../shared/hooks/handler.ts";
import { runsAt, withEnv } from "../shared/hooks/launch.ts";
import {
  asText,
  commandLine,
  type Labelled,
  PLATFORM_KEYS,
  render,
  withAlternatives,
} from "../shared/values/describe.ts";
import { merge, SYSTEMS, type Task } from "./group.ts";
import { referenced } from "./references.ts";
import {
  COSMETIC,
  inherited,
  isCommand,
  isCommandTask,
  nameOf,
  onSystem,
  ownFields,
  subjectOf,
  targetName,
  withoutDefaults,
  wordOf,
} from "./task-fields.ts";

interface Launch {
  text: string;
  /** The shell that the task chooses, with its arguments. */
  shell?: string;
  runs?: (system: string) => Run[];
}

/** Returns what an extension starts for a task of its own type, such as `npm run build` for an `npm` task. */
export function providedLaunch(table: Table, context: ReadContext): Launch {
  const subject = subjectOf(table);
  if (subject === undefined) return { text: render(table.without((key) => COSMETIC.has(key) || key === "runOptions")) };
  const type = table.string("type") ?? "";
  const path = table.string("path");
  const argv = type === "npm" && subject !== "install" ? ["npm", "run", subject] : [type, subject];
  return { text: argv.join(" ") + (path ? ` (in ${path})` : ""), runs: () => runsAt(context, argv, "posix", path) };
}

function argsOf(table: Table): string[] {
  return listOf(table.get("args")).map(wordOf);
}

/** `taskFields` is the task as it applies on one OS, and `inheritedFields` is what it inherits from the file there. */
function launchOf(own: Table, taken: Table, context: ReadContext): Launch {
  const ownCommand = wordOf(own.get("command"));
  if (!isCommandTask(own) && (!ownCommand || subjectOf(own) !== undefined)) return providedLaunch(own, context);
  const command = isCommand(own.get("command")) ? ownCommand : wordOf(taken.get("command")) || ownCommand;
  if (!command) return { text: "" };
  const name = taken.has("taskName") ? [(taken.string("taskSelector") ?? "") + taken.string("taskName")] : [];
  const args = command === ownCommand ? argsOf(own) : [...argsOf(taken), ...name, ...argsOf(own)];
  const text = commandLine(command, args);
  const options = merge(taken.table("options") ?? new Table(), own.table("options") ?? new Table());
  const shell = options.table("shell");
  const executable = shell?.string("executable");
  const runs = (system: string): Run[] => {
    const isShell =
      (own.get("type") ?? taken.get("type")) === "shell" || own.has("isShellCommand") || taken.has("isShellCommand");
    const commands: Run["command"][] = [text];
    if (!isShell || (args.length > 0 && !command.includes(" "))) commands.push([command, ...args]);
    if (shell && executable) commands.push([executable, ...argsOf(shell), text]);
    const dialect = system === "windows" ? "windows" : "posix";
    return withEnv(
      commands.flatMap((run) => runsAt(context, run, dialect, options.string("cwd"))),
      options.table("env"),
    );
  };
  return { text, runs, shell: shell && commandLine(executable ?? "", argsOf(shell)).trim() };
}

function hidesTerminal({ table, group }: Task): boolean {
  const setting = (key: string): unknown =>
    table.table("presentation")?.get(key) ?? group.shared.table("presentation")?.get(key);
  return (
    ["never", "silent"].includes(String(setting("reveal")).toLowerCase()) ||
    setting("close") === true ||
    table.get("hide") === true
  );
}

/**
 * Describes the value of each setting that the task refers to. Redaction hides the value in `name = value` if the name
 * looks like a secret's. A setting that is the program must stay visible, so it is written as `name is: value`.
 */
function settingsOf(references: Table, commands: string[]): string[] {
  return [...references].flatMap(([key, value]) => {
    const variable = `\${${key}}`;
    if (!key.startsWith("config:")) return [];
    const isProgram = commands.some((command) => command.startsWith(variable));
    return [isProgram ? `${variable} is: ${asText(value)}` : `${variable} = ${render(value)}`];
  });
}

/** Replaces the references in a run with the settings' values and the inputs' defaults. */
function filledIn(run: Run, references: Table): Run {
  const fill = (text: string): string =>
    text.replace(/\$\{((?:config|input):[^}]+)\}/g, (all, key: string) => {
      const value = references.get(key);
      return stringsOf(value instanceof Table ? value.get("default") : value).join(" ") || all;
    });
  if (references.size === 0) return run;
  const command = typeof run.command === "string" ? fill(run.command) : run.command.map(fill);
  return { ...run, command, cwd: run.cwd && fill(run.cwd) };
}

export function findingOf(task: Task, file: SettingsFile, when: When, event: string): Finding<SettingsFile> {
  const { context } = file;
  const { table, group } = task;
  const here = PLATFORM_KEYS[context.machine.platform];
  const systems = task.system ? [task.system] : [here, ...SYSTEMS.filter((system) => system !== here)];
  const fromFile = new Table();
  let common: { taken: Table; launch: Launch } | undefined;
  const launches = systems.map((system) => {
    const hasBlock = table.has(system) || group.shared.has(system);
    const taken = common && !hasBlock ? common.taken : inherited(task, system);
    const launch = common && !hasBlock ? common.launch : launchOf(onSystem(table, system), taken, context);
    if (!hasBlock) common = { taken, launch };
    if (taken.size > 0) fromFile.set(system, taken);
    return { system, launch };
  });
  // If the task has a real key with the same name, both values are hashed, so that one cannot mask the other.
  const including = (outer: Table, key: string, value: Table): Table =>
    value.size > 0 ? outer.copy().set(key, [value, outer.get(key) ?? null]) : outer;
  const written = including(ownFields(task), "file-level fields", fromFile);
  const references = referenced(task, written);
  const fields = including(written, "inputs and settings", references);
  const labelled = (part: "text" | "shell"): string => {
    const all = launches.map(({ system, launch }): Labelled => [system, launch[part] ?? ""]);
    return withAlternatives(
      all.filter(([system]) => system === here),
      all,
    );
  };
  let text = labelled("text");
  text ||= table.has("dependsOn")
    ? `depends on ${listOf(table.get("dependsOn")).map(targetName).join(", ")}`
    : "no command";
  for (const [key, input] of references) {
    if (!key.startsWith("input:") || !(input instanceof Table) || input.get("type") !== "command") continue;
    text += ` [${key}: ${commandLine(wordOf(input.get("command")), listOf(input.get("args")).map(asText))}]`;
  }
  const shell = labelled("shell");
  return {
    kind: "finding",
    file,
    offset: table.offset,
    when,
    event,
    name: nameOf(table),
    type: declaredType(table.string("type") ?? group.shared.string("type") ?? "process"),
    fields: withoutDefaults(context.tool, fields),
    rawFields: fields,
    text,
    facts: [...(shell ? [`given to the shell: ${shell}`] : []), ...settingsOf(references, [text, shell])],
    runs: () =>
      launches.flatMap(({ system, launch }) => launch.runs?.(system) ?? []).map((run) => filledIn(run, references)),
    observations: hidesTerminal(task) ? [{ kind: "hidden-terminal" }] : undefined,
  };
}
