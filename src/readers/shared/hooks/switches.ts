// Settings that run nothing themselves, and decide what does.
import { isEmpty, listOf, lookUp, Table, type Value } from "../../../parsers/value.ts";
import type { Finding } from "../../api/finding.ts";
import type { SettingsFile } from "../../api/read-context.ts";
import type { Results } from "../../api/results.ts";
import { asText, render } from "../values/describe.ts";

export type Matters = (value: Value) => boolean;

export function isOn(value: Value): boolean {
  return value !== false && !isEmpty(value);
}

export function isOff(value: Value): boolean {
  return value === false;
}

/** The setting under a dotted key, while its value matters. */
export function readSwitch(file: SettingsFile, event: string, matters: Matters = isOn): Finding<SettingsFile>[] {
  const found = lookUp(file.root, event.split("."));
  if (!found || !matters(found.value)) return [];
  const { value, offset } = found;
  const text = `${event}: ${render(value)}`;
  return [{ kind: "finding", file, offset, when: "auto", event, type: "switch", fields: Table.of({ value }), text }];
}

/** `false`, or a table that approves of nothing. `null` is no refusal: it takes a built-in one away. */
function refuses(rule: Value): boolean {
  if (!(rule instanceof Table)) return rule === false;
  const verdicts = [...rule].filter(([key]) => key.startsWith("approve"));
  return verdicts.length > 0 && verdicts.every(([, verdict]) => verdict === false);
}

/**
 * A setting that approves of things unasked: all of them, or those that its table names, each of which is a finding.
 * Tightening it is quiet: an approval may go, and a refusal may come.
 */
export function* readApprovals(file: SettingsFile, event: string): Results {
  for (const whole of readSwitch(file, event)) {
    const rules = whole.fields.get("value");
    if (!(rules instanceof Table)) {
      yield { ...whole, quietWhen: "removed" };
      continue;
    }
    for (const [name, value] of rules) {
      yield {
        ...whole,

        offset: rules.offsetOf(name),
        name,
        fields: Table.of({ value }),
        text: `${event}: ${render(Table.at(0).set(name, value))}`,
        quietWhen: refuses(value) ? "added" : "removed",
      };
    }
  }
}

/** The names that a list holds, or that a table turns on. */
export function enabledIn(all: Value | undefined, isEnabled: Matters = isOn): string[] {
  if (!(all instanceof Table)) return listOf(all).map(asText);
  return [...all].filter(([, value]) => isEnabled(value)).map(([name]) => name);
}

/** One finding for each name that is enabled, so that order never matters. */
export function* readEnabled(
  file: SettingsFile,
  event: string,
  isEnabled: Matters = isOn,
): Iterable<Finding<SettingsFile>> {
  const found = lookUp(file.root, event.split("."));
  if (!found) return;
  const { value: all } = found;
  for (const name of new Set(enabledIn(all, isEnabled))) {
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
