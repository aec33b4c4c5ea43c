// Reports malformed task settings. Some version of the editor may still run a task from them, in an unpredictable way.
import { Table, type Value } from "../../parsers/common/value.ts";
import type { Results } from "../api/results.ts";
import { reportUnknownShape } from "../shared/hooks/handler.ts";
import { UNAPPLIED_KEY } from "./dotted-keys.ts";
import { listTaskItems, type TaskGroup, type TaskLayer } from "./task-groups.ts";

const MALFORMED_HEADER = { when: "start", event: "tasks" } as const;

export function readMalformedTasks({ layers, fileFields }: TaskGroup): Results {
  return layers.map((layer) => ({ kind: "part", file: layer.file, read: () => readLayer(layer, fileFields) }));
}

function* readLayer(layer: TaskLayer, fileFields: Table): Results {
  const { file, section } = layer;
  if (section && !(section.value instanceof Table)) yield* reportUnknownShape(file, MALFORMED_HEADER, section);
  for (const list of layer.lists) {
    const isList = Array.isArray(list.value);
    if (!isList) yield* reportUnknownShape(file, MALFORMED_HEADER, list);
    for (const value of listTaskItems(list))
      if (value instanceof Table ? hasMalformedRunOptions(value) : isList)
        yield* reportUnknownShape(file, MALFORMED_HEADER, { ...list, value });
  }
  yield* readUnpredictableKeys(layer, fileFields);
}

function hasMalformedRunOptions(task: Table): boolean {
  const options = task.get("runOptions") ?? null;
  return options instanceof Table ? typeof (options.get("runOn") ?? "") !== "string" : options !== null;
}

function hasProto(value: Value | undefined): boolean {
  if (Array.isArray(value)) return value.some(hasProto);
  return value instanceof Table && (value.has("__proto__") || [...value.values()].some(hasProto));
}

/** A `__proto__` key or a dotted key that could not be expanded may change any task, so the whole section is hashed. */
function readUnpredictableKeys({ file, section, settings }: TaskLayer, fileFields: Table): Results {
  const prototypes = [file.root.get("__proto__"), settings?.get("__proto__")].filter((value) => value !== undefined);
  const inSection = section?.value instanceof Table ? section.value.table(UNAPPLIED_KEY) : undefined;
  const inSettings = settings?.table(UNAPPLIED_KEY)?.without((key) => !key.startsWith("tasks."));
  const unapplied = [inSection, inSettings].filter((table): table is Table => table !== undefined && table.size > 0);
  const isProto = prototypes.length > 0 || hasProto(section?.value);
  if (!isProto && unapplied.length === 0) return [];
  const text = isProto
    ? "unknown shape: a __proto__ key, from which some versions take a task's fields"
    : "unknown shape: a dotted key that reshapes a list";
  const fields = Table.of({ tasks: [section?.value ?? null, fileFields], keys: [...prototypes, ...unapplied] });
  return [{ kind: "finding", file, offset: section?.offset ?? 0, ...MALFORMED_HEADER, type: "unknown", fields, text }];
}
