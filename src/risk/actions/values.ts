// The values of expressions in source code.
import type { Recorder } from "./action.ts";
import type { CodeFunction } from "./code-tokens.ts";
import { type Alternatives, describeVariable, hasPlaceholder, unite } from "./texts.ts";

export interface Value {
  /** What the value may be as text. For a list, these are the texts of its items. */
  texts: Alternatives;
  items?: Value[];
  fields?: Map<string, Value>;
  /** The dotted name of a module or global, such as `child_process.exec`. An unknown start is `?`. */
  reference?: string;
  /** For a member: the value that it was taken from. */
  receiver?: Value;
  /** For one of the script's own functions: its definition. */
  definition?: CodeFunction;
}

export interface CallArguments {
  items: Value[];
  /** The arguments that are passed by name. */
  fields: Map<string, Value>;
}

const ENVIRONMENT = /(?:^|\.)(?:(?:process|Bun|Deno)\.env|os\.environb?)$|^_?ENV$/;
const HOME_FOLDER = /(?:^|\.)_*(?:get_?)?(?:user_?)?home(?:_?(?:dir|directory|folder|path))?$/i;

/** Returns a value that may be any of the given ones, or `fallback` if there are none. */
export function mergeValues(values: Value[], fallback: Value = { texts: [] }): Value {
  if (values.length <= 1) return values[0] ?? fallback;
  const merged: Value = { texts: unite(values.map(({ texts }) => texts)) };
  for (const { items, fields, reference, definition } of values) {
    merged.definition ??= definition;
    if (!reference?.startsWith("?")) merged.reference ??= reference;
    if (fields) merged.fields = merged.fields ? new Map([...fields, ...merged.fields]) : fields;
    // Lists of one length are usually the same command with different words.
    const earlier = merged.items;
    if (items && earlier?.length === items.length)
      merged.items = items.map((item, index) => ({ texts: unite([earlier[index]?.texts ?? [], item.texts]) }));
    else merged.items ??= items;
  }
  return merged;
}

/** Returns the value of a module, a global or a member of one, about which only the name is known. */
export function createNamedValue(recorder: Recorder, name: string): Value {
  const reference = name.replace(
    /^node:|^(?:globalThis|global|window|builtins|__builtins__|Kernel)\.|\.(?:default|promises)$|\/promises$/g,
    "",
  );
  if (HOME_FOLDER.test(reference)) return { texts: ["~"], reference };
  if (/\.(?:execPath|executable)$/.test(reference)) return { texts: [reference.endsWith("Path") ? "node" : "python"] };
  return { texts: [recorder.createUnknown(ENVIRONMENT.test(reference) ? [{ kind: "environment" }] : [])], reference };
}

function isEnvironment({ reference = "" }: Value): boolean {
  return ENVIRONMENT.test(reference);
}

/** Evaluates `receiver.key` or `receiver[key]`. One member of the environment is not the whole environment. */
export function getMember(recorder: Recorder, receiver: Value, key: string): Value {
  const known = receiver.fields?.get(key) ?? (/^\d+$/.test(key) ? receiver.items?.[Number(key)] : undefined);
  if (known) return known;
  if (hasPlaceholder(key) && (receiver.items ?? receiver.fields))
    return mergeValues(receiver.items ?? [...(receiver.fields?.values() ?? [])], receiver);
  const named = createNamedValue(recorder, `${receiver.reference?.slice(-60) ?? "?"}.${key.slice(0, 60)}`);
  if (isEnvironment(receiver)) return { ...named, texts: [describeVariable(/^\w+$/.test(key) ? key : "")], receiver };
  const origins = recorder.findOrigins(receiver.texts).filter(({ kind }) => kind !== "environment");
  return { ...named, texts: origins.length > 0 ? [recorder.createUnknown(origins)] : named.texts, receiver };
}
