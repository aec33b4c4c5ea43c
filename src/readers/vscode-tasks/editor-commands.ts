// What the editor's own commands start. A task calls them as `${command:...}`, or through an input.
import { Table, toList, type Value } from "../../parsers/common/value.ts";
import { isComputedName } from "./references.ts";

/** What an editor command starts. */
export type Effect =
  /** `target` has the form of a `dependsOn` target, or is `{ group }`. */
  | { kind: "task"; target: Value }
  /** The debug configuration that was last selected, which could be any of them. */
  | { kind: "debugger" }
  /** A debug configuration, or some of its fields, given as the command's argument. */
  | { kind: "configuration"; table: Table }
  /** Text that is typed into the terminal. */
  | { kind: "terminal"; text: string };

export const BUILD_GROUP = "build";

const startGroup = (group: string): Effect[] => [{ kind: "task", target: Table.of({ group }) }];

function startTask(argument: Value): Effect[] {
  const targets = argument instanceof Table ? [argument, ...toList(argument.get("task"))] : [argument];
  return targets.map((target) => ({ kind: "task", target }));
}

function startConfiguration(table: Value | undefined): Effect[] {
  return table instanceof Table ? [{ kind: "configuration", table }] : [];
}

/** Returns what a call starts. A call is the id of a command, or `{ command, args }`. */
export function getEffects(call: Value): Effect[] {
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
    case "workbench.action.terminal.sendSequence":
      return options.map((option) => ({ kind: "terminal", text: option.string("text") ?? "" }));
    case "debug.startFromConfig":
      return options.length > 0 ? options.flatMap(startConfiguration) : [{ kind: "debugger" }];
    default:
      return typeof command === "string" && isComputedName(command)
        ? [...startGroup(BUILD_GROUP), ...startGroup("test"), { kind: "debugger" }]
        : [];
  }
}
