// Settings that run nothing themselves, and decide what does.
import { isEmpty, listOf, lookUp, Table, type Value } from "../../formats/value.ts";
import { asText, render } from "./describe.ts";
import type { Results } from "./results.ts";
import type { SettingsFile } from "./site.ts";

export type Matters = (value: Value) => boolean;

export function isOn(value: Value): boolean {
  return value !== false && !isEmpty(value);
}

export function isOff(value: Value): boolean {
  return value === false;
}

/** The setting under a dotted key, while its value matters. */
export function readSwitch(file: SettingsFile, event: string, matters: Matters = isOn): Results {
  const found = lookUp(file.root, event.split("."));
  if (!found || !matters(found.value)) return [];
  const { value, offset } = found;
  const text = `${event}: ${render(value)}`;
  return [{ kind: "finding", file, offset, when: "auto", event, type: "switch", fields: Table.of({ value }), text }];
}

/** One finding for each name that a list holds, or that a table turns on, so that order never matters. */
export function* readEnabled(file: SettingsFile, event: string, isEnabled: Matters = isOn): Results {
  const found = lookUp(file.root, [event]);
  if (!found) return;
  const { value: all } = found;
  const names =
    all instanceof Table
      ? [...all].filter(([, value]) => isEnabled(value)).map(([name]) => name)
      : listOf(all).map(asText);
  for (const name of new Set(names)) {
    const offset = all instanceof Table ? all.offsetOf(name) : found.offset;
    const text = `${name} is enabled`;
    yield {
      kind: "finding",
      file,
      offset,
      when: "auto",
      event,
      name,
      type: "switch",
      fields: Table.of({ name }),
      text,
    };
  }
}
