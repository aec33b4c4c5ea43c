// Resolves a task's `${input:...}` and `${config:...}` references.
import { memo } from "../../memo.ts";
import { Table, type Value } from "../../parsers/common/value.ts";
import { lookUpSetting, type Task } from "./task-groups.ts";

/** The key under which all settings are hashed, if a reference could name any of them. */
export const EVERY_SETTING = "every setting";

const VALUE_REFERENCE = /\$\{(input|config):([^}]*)\}/g;

/** Returns every key and string in a value, at any depth. */
function collectStrings(value: Value): string[] {
  if (value instanceof Table) return [...value].flatMap(([key, inner]) => [key, ...collectStrings(inner)]);
  return Array.isArray(value) ? value.flatMap(collectStrings) : typeof value === "string" ? [value] : [];
}

/** A name may contain any character but `}`. Text after the last `}` is dropped to keep the search linear. */
export function findReferences(value: Value, pattern = VALUE_REFERENCE): RegExpExecArray[] {
  const trimmed = collectStrings(value).map((text) => text.slice(0, text.lastIndexOf("}") + 1));
  return trimmed.flatMap((text) => [...text.matchAll(pattern)]);
}

/** A name that contains `{` is computed, or is parsed differently by some versions, so it could refer to anything. */
export function isComputedName(name: string): boolean {
  return name.includes("{");
}

/** Returns the inputs and settings that `fields` refers to, directly or through other inputs and settings. */
export function resolveReferences(task: Task, fields: Table): Table {
  const references = findReferences(fields).map(([reference]) => reference);
  const resolve = (): Table => followReferences(task, references);
  return task.lookUpSetting ? resolve() : memo(task.group.resolvedReferences, references.join(""), resolve);
}

function followReferences(task: Task, references: string[]): Table {
  const { inputs, settings } = task.group;
  const getSetting = task.lookUpSetting ?? ((name: string) => lookUpSetting(task.group, name)?.value);
  const resolved = new Table();
  const values: Value[] = inputs.size > 0 || settings || task.lookUpSetting ? [references] : [];
  const getInput = (name: string): Table | undefined => inputs.get(name)?.without((key) => key === "description");
  for (const referrer of values) {
    for (const [, kind, name = ""] of findReferences(referrer)) {
      if (isComputedName(name)) {
        for (const id of inputs.keys()) resolved.set(`input:${id}`, getInput(id) ?? null);
        return resolved.set(EVERY_SETTING, settings ?? null);
      }
      const value = kind === "input" ? getInput(name) : getSetting(name);
      if (value === undefined || resolved.has(`${kind}:${name}`)) continue;
      resolved.set(`${kind}:${name}`, value);
      values.push(value);
    }
  }
  return resolved;
}
