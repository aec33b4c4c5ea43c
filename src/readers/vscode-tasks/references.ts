// Resolves a task's `${input:...}` and `${config:...}` references, and finds the tasks that its inputs start.
import { listOf, lookUp, Table, type Value } from "../../parsers/value.ts";
import type { Task } from "./group.ts";

/** Returns every key and string in a value, at any depth. */
function textsIn(value: Value): string[] {
  if (value instanceof Table) return [...value].flatMap(([key, inner]) => [key, ...textsIn(inner)]);
  return Array.isArray(value) ? value.flatMap(textsIn) : typeof value === "string" ? [value] : [];
}

/** A name may contain any character but `}`. Text after the last `}` is dropped to keep the search linear. */
function referencesIn(value: Value): RegExpExecArray[] {
  const closed = textsIn(value).map((text) => text.slice(0, text.lastIndexOf("}") + 1));
  return closed.flatMap((text) => [...text.matchAll(/\$\{(input|config):([^}]*)\}/g)]);
}

/** Returns the inputs and settings that `fields` refers to, directly or through other inputs and settings. */
export function referenced({ group: { inputs, settings } }: Task, fields: Table): Table {
  const found = new Table();
  const values: Value[] = inputs.size > 0 || settings ? [fields] : [];
  const inputOf = (name: string): Table | undefined => inputs.get(name)?.without((key) => key === "description");
  for (const outer of values) {
    for (const [, kind, name = ""] of referencesIn(outer)) {
      // A name that contains `{` is computed, or is parsed differently by some versions, so it could refer to anything.
      if (name.includes("{")) {
        for (const id of inputs.keys()) found.set(`input:${id}`, inputOf(id) ?? null);
        return found.set("every setting", settings ?? null);
      }
      const value = kind === "input" ? inputOf(name) : settings && lookUp(settings, name.split("."))?.value;
      if (value === undefined || found.has(`${kind}:${name}`)) continue;
      found.set(`${kind}:${name}`, value);
      values.push(value);
    }
  }
  return found;
}

/** Returns the tasks that an editor command starts, each as a `dependsOn` target or as `{ group }`. */
function startedBy(call: Value): Value[] {
  const [command, args] = call instanceof Table ? [call.get("command"), call.get("args")] : [call];
  if (command === "runCommands")
    return listOf(args).flatMap((one) => (one instanceof Table ? listOf(one.get("commands")).flatMap(startedBy) : []));
  const [, verb] = /^workbench\.action\.tasks\.(runTask|build|test)$/.exec(String(command)) ?? [];
  if (verb !== "runTask") return verb ? [Table.of({ group: verb })] : [];
  return listOf(args).flatMap((target) =>
    target instanceof Table ? [target, ...listOf(target.get("task"))] : [target],
  );
}

export function startedByInputs(task: Task): Value[] {
  const { table, group } = task;
  if (group.inputs.size === 0) return [];
  const fields = Table.of({ table, shared: group.shared.without((key) => key === "tasks" || key === "inputs") });
  return [...referenced(task, fields)].flatMap(([key, input]) => (key.startsWith("input:") ? startedBy(input) : []));
}
