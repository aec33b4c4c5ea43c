// Expands dotted keys such as `"tasks.version"` into nested tables, as VS Code does when it loads settings.
import { MAX_DEPTH, Table, type Value } from "../../parsers/common/value.ts";

/** The key under which keys that could not be expanded are kept. It contains a dot, so no file can produce it. */
export const UNAPPLIED_KEY = ".unapplied";

/**
 * Splits top-level keys on dots, in order, as the editor does. A key may index a list, as in `tasks.0.command`.
 * A key whose path runs through a string or another scalar is dropped. The values of `flat` are modified in place.
 */
export function splitDottedKeys(flat: Table): Table {
  const root = Table.at(flat.offset);
  const unapplied = new Table();
  for (const [key, value] of flat) {
    const segments = key.split(".", MAX_DEPTH + 1);
    const offset = flat.getKeyOffset(key);
    if (segments.length > MAX_DEPTH || !assignNested(root, segments, value, offset)) unapplied.put(key, value, offset);
  }
  return unapplied.size > 0 ? root.set(UNAPPLIED_KEY, unapplied) : root;
}

/** Sets a nested value. Returns false if the key would add a named property to a list or skip an index in it. */
function assignNested(root: Table, segments: string[], value: Value, offset: number): boolean {
  let parent: Value | undefined = root;
  for (const [index, name] of segments.entries()) {
    const isLast = index === segments.length - 1;
    if (parent instanceof Table) {
      if (isLast || !parent.has(name)) parent.put(name, isLast ? value : Table.at(offset), offset);
      parent = parent.get(name);
    } else if (Array.isArray(parent)) {
      const slot = Number(name);
      if (!Number.isInteger(slot) || String(slot) !== name || slot < 0 || slot > parent.length) return false;
      if (isLast || slot === parent.length) parent[slot] = isLast ? value : Table.at(offset);
      parent = parent[slot];
    } else break;
  }
  return true;
}
