import { listOf, lookUp, Table, type Value } from "../../formats/value.ts";
import { asText } from "../describe.ts";
import { isOn } from "../handler.ts";
import type { SettingsFile } from "../reader.ts";
import { add } from "../session.ts";

/** One entry for each name that a list holds, or that a table turns on, so that order never matters. */
export function addEnabled(file: SettingsFile, event: string, isEnabled: (value: Value) => boolean = isOn): void {
  const found = lookUp(file.root, [event]);
  if (!found) return;
  const { value: all } = found;
  const names =
    all instanceof Table
      ? [...all].filter(([, value]) => isEnabled(value)).map(([name]) => name)
      : listOf(all).map(asText);
  for (const name of new Set(names)) {
    const offset = all instanceof Table ? all.offsetOf(name) : found.offset;
    add(file, {
      when: "auto",
      event,
      name,
      type: "switch",
      fields: Table.of({ name }),
      text: `${name} is enabled`,
      offset,
    });
  }
}

export function isOff(value: Value): boolean {
  return value === false;
}
