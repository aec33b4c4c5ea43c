// Reports malformed task settings. Some version of the editor may still run a task from them, in an unpredictable way.
import { Table, type Value } from "../../parsers/value.ts";
import type { Results } from "../api/results.ts";
import { unknownShape } from "../shared/hooks/handler.ts";
import { UNAPPLIED } from "./dotted-keys.ts";
import { type Group, itemsOf, type Layer } from "./group.ts";

const ODD = { when: "start", event: "tasks" } as const;

export function readOddities({ layers, shared }: Group): Results {
  return layers.map((layer) => ({ kind: "part", file: layer.file, read: () => readLayer(layer, shared) }));
}

function* readLayer(layer: Layer, shared: Table): Results {
  const { file, section } = layer;
  if (section && !(section.value instanceof Table)) yield* unknownShape(file, ODD, section);
  for (const list of layer.lists) {
    const isList = Array.isArray(list.value);
    if (!isList) yield* unknownShape(file, ODD, list);
    for (const value of itemsOf(list))
      if (value instanceof Table ? hasOddRunOptions(value) : isList) yield* unknownShape(file, ODD, { ...list, value });
  }
  yield* readOddKeys(layer, shared);
}

function hasOddRunOptions(task: Table): boolean {
  const options = task.get("runOptions") ?? null;
  return options instanceof Table ? typeof (options.get("runOn") ?? "") !== "string" : options !== null;
}

function hasProto(value: Value | undefined): boolean {
  if (Array.isArray(value)) return value.some(hasProto);
  return value instanceof Table && (value.has("__proto__") || [...value.values()].some(hasProto));
}

/** A `__proto__` key or a dotted key that could not be expanded may change any task, so the whole section is hashed. */
function readOddKeys({ file, section, settings }: Layer, shared: Table): Results {
  const inherited = [file.root.get("__proto__"), settings?.get("__proto__")].filter((value) => value !== undefined);
  const inSection = section?.value instanceof Table ? section.value.table(UNAPPLIED) : undefined;
  const inSettings = settings?.table(UNAPPLIED)?.without((key) => !key.startsWith("tasks."));
  const unapplied = [inSection, inSettings].filter((table): table is Table => table !== undefined && table.size > 0);
  const isProto = inherited.length > 0 || hasProto(section?.value);
  if (!isProto && unapplied.length === 0) return [];
  const text = isProto
    ? "unknown shape: a __proto__ key, from which some versions take a task's fields"
    : "unknown shape: a dotted key that reshapes a list";
  const fields = Table.of({ tasks: [section?.value ?? null, shared], keys: [...inherited, ...unapplied] });
  return [{ kind: "finding", file, offset: section?.offset ?? 0, ...ODD, type: "unknown", fields, text }];
}
