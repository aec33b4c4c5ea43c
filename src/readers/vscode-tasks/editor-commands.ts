// Finds the editor commands that a task calls, as `${command:...}` or through an input, and what those commands start.
import { memo } from "../../memo.ts";
import { Table, toList, type Value } from "../../parsers/common/value.ts";
import { findReferences, isComputedName } from "./references.ts";
import { lookUpSetting, type Task, type TaskGroup } from "./task-groups.ts";

/** What an editor command starts. */
export type Effect =
  /** `target` has the form of a `dependsOn` target, or is `{ group }`. */
  | { kind: "task"; target: Value }
  /** The debug configuration that was last selected, which could be any of them. */
  | { kind: "debugger" }
  /** A debug configuration, or some of its fields, given as the command's argument. */
  | { kind: "configuration"; table: Table };

export const BUILD_GROUP = "build";

const COMMAND_REFERENCE = /\$\{(command):([^}]*)\}/g;

const startGroup = (group: string): Effect[] => [{ kind: "task", target: Table.of({ group }) }];

function startTask(argument: Value): Effect[] {
  const targets = argument instanceof Table ? [argument, ...toList(argument.get("task"))] : [argument];
  return targets.map((target) => ({ kind: "task", target }));
}

function startConfiguration(table: Value | undefined): Effect[] {
  return table instanceof Table ? [{ kind: "configuration", table }] : [];
}

/** Returns what a call starts. A call is the id of a command, or `{ command, args }`. */
function getEffects(call: Value): Effect[] {
  const [command, args] = call instanceof Table ? [call.get("command"), toList(call.get("args"))] : [call, []];
  const options = args.filter((argument) => argument instanceof Table);
  switch (command) {
    case "runCommands":
      return options.flatMap((option) => toList(option.get("commands")).flatMap(getEffects));
    case "workbench.action.tasks.runTask":
      return args.flatMap(startTask);
    case "workbench.action.tasks.build":
      return startGroup(BUILD_GROUP);
    case "workbench.action.tasks.test":
      return startGroup("test");
    case "workbench.action.debug.start":
    case "workbench.action.debug.run":
    case "workbench.action.debug.restart":
    case "workbench.action.debug.selectandstart":
      return [{ kind: "debugger" }, ...options.flatMap((option) => startConfiguration(option.get("config")))];
    case "debug.startFromConfig":
      return options.length > 0 ? options.flatMap(startConfiguration) : [{ kind: "debugger" }];
    default:
      return typeof command === "string" && isComputedName(command)
        ? [...startGroup(BUILD_GROUP), ...startGroup("test"), { kind: "debugger" }]
        : [];
  }
}

/** Searches tasks for editor commands. What the tasks of one group share is searched only for the first of them. */
export class EditorCommandFinder {
  /** True once a task has referred to a command or a setting, whose meaning depends on the folder that is open. */
  dependsOnFolder = false;
  /** The groups that define a setting which a task of another level refers to. */
  readonly settingSources = new Set<TaskGroup>();
  private readonly searched = new Map<TaskGroup, Set<string>>();
  private readonly getGroups: () => TaskGroup[];

  constructor(getGroups: () => TaskGroup[]) {
    this.getGroups = getGroups;
  }

  /** Returns what is started by the commands in the task, in its file's fields, and in their inputs and settings. */
  findEffects({ table, group }: Task): Effect[] {
    const values: Value[] = [table];
    if (!this.searched.has(group)) values.push(group.fileFields.without((key) => key === "tasks" || key === "inputs"));
    const searched = memo(this.searched, group, () => new Set<string>());
    const calls: Value[] = [];
    for (const value of values) {
      for (const [, kind, name = ""] of [...findReferences(value, COMMAND_REFERENCE), ...findReferences(value)]) {
        const isComputed = isComputedName(name);
        const key = `${kind}:${isComputed ? "{" : name}`;
        if (searched.has(key)) continue;
        searched.add(key);
        if (kind === "command") {
          calls.push(name);
          continue;
        }
        const input = kind === "input" ? group.inputs.get(name) : undefined;
        for (const found of isComputed ? group.inputs.values() : input ? [input] : []) {
          calls.push(found);
          values.push(found);
        }
        if (isComputed || kind === "config") values.push(this.findSettings(group, isComputed ? undefined : name));
      }
    }
    const effects = calls.flatMap(getEffects);
    this.dependsOnFolder ||= effects.length > 0;
    return effects;
  }

  /** Returns a setting's values at every level or, without a name, all the settings. */
  private findSettings(group: TaskGroup, name: string | undefined): Value[] {
    this.dependsOnFolder = true;
    const sources = [group, ...this.getGroups().filter(({ level }) => level !== group.level)];
    return sources.flatMap((source) => {
      const value = name === undefined ? source.settings : lookUpSetting(source, name)?.value;
      if (value !== undefined && source !== group) this.settingSources.add(source);
      return value ?? [];
    });
  }
}
