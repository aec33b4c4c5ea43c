// Resolves a task's `${input:...}` and `${config:...}` references, and finds the tasks that its inputs start.
import { lookUp, Table, toList, type Value } from "../../parsers/common/value.ts";
import type { Task } from "./task-groups.ts";

/** Returns every key and string in a value, at any depth. */
function collectStrings(value: Value): string[] {
  if (value instanceof Table) return [...value].flatMap(([key, inner]) => [key, ...collectStrings(inner)]);
  return Array.isArray(value) ? value.flatMap(collectStrings) : typeof value === "string" ? [value] : [];
}

/** A name may contain any character but `}`. Text after the last `}` is dropped to keep the search linear. */
function findReferences(value: Value): RegExpExecArray[] {
  const trimmed = collectStrings(value).map((text) => text.slice(0, text.lastIndexOf("}") + 1));
  return trimmed.flatMap((text) => [...text.matchAll(/\$\{(input|config):([^}]*)\}/g)]);
}

/** Returns the inputs and settings that `fields` refers to, directly or through other inputs and settings. */
export function resolveReferences({ group: { inputs, settings } }: Task, fields: Table): Table {
  const resolved = new Table();
  const values: Value[] = inputs.size > 0 || settings ? [fields] : [];
  const getInput = (name: string): Table | undefined => inputs.get(name)?.without((key) => key === "description");
  for (const referrer of values) {
    for (const [, kind, name = ""] of findReferences(referrer)) {
      // A name that contains `{` is computed, or is parsed differently by some versions, so it could refer to anything.
      if (name.includes("{")) {
        for (const id of inputs.keys()) resolved.set(`input:${id}`, getInput(id) ?? null);
        return resolved.set("every setting", settings ?? null);
      }
      const value = kind === "input" ? getInput(name) : settings && lookUp(settings, name.split("."))?.value;
      if (value === undefined || resolved.has(`${kind}:${name}`)) continue;
      resolved.set(`${kind}:${name}`, value);
      values.push(value);
    }
  }
  return resolved;
}

/** Returns the tasks that an editor command starts, each as a `dependsOn` target or as `{ group }`. */
function findTasksStartedByCommand(call: Value): Value[] {
  const [command, args] = call instanceof Table ? [call.get("command"), call.get("args")] : [call];
  if (command === "runCommands")
    return toList(args).flatMap((arg) =>
      arg instanceof Table ? toList(arg.get("commands")).flatMap(findTasksStartedByCommand) : [],
    );
  const [, verb] = /^workbench\.action\.tasks\.(runTask|build|test)$/.exec(String(command)) ?? [];
  if (verb !== "runTask") return verb ? [Table.of({ group: verb })] : [];
  return toList(args).flatMap((target) =>
    target instanceof Table ? [target, ...toList(target.get("task"))] : [target],
  );
}

export function findTasksStartedByInputs(task: Task): Value[] {
  const { table, group } = task;
  if (group.inputs.size === 0) return [];
  const fields = Table.of({ table, shared: group.fileFields.without((key) => key === "tasks" || key === "inputs") });
  return [...resolveReferences(task, fields)].flatMap(([key, input]) =>
    key.startsWith("input:") ? findTasksStartedByCommand(input) : [],
  );
}
