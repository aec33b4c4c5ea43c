// Reads switches: settings that run nothing themselves but decide what does, such as `disableAllHooks`.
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

/** Reports the setting under the dotted key `event`, if its value satisfies `shouldReport`. */
export function readSwitch(file: SettingsFile, event: string, matters: Matters = isOn): Finding<SettingsFile>[] {
  const found = lookUp(file.root, event.split("."));
  if (!found || !matters(found.value)) return [];
  const { value, offset } = found;
  const text = `${event}: ${render(value)}`;
  return [{ kind: "finding", file, offset, when: "auto", event, type: "switch", fields: Table.of({ value }), text }];
}

/**
 * Tests whether an auto-allow rule denies: it is `false`, or an object whose `approve...` keys are all `false`.
 * `null` is not a denial, because it removes a built-in one.
 */
function refuses(rule: Value): boolean {
  if (!(rule instanceof Table)) return rule === false;
  const verdicts = [...rule].filter(([key]) => key.startsWith("approve"));
  return verdicts.length > 0 && verdicts.every(([, verdict]) => verdict === false);
}

/**
 * Reads a setting that lets an agent act without asking. If the setting is an object, each of its rules is a separate
 * finding. Tightening the setting raises no alarm: an allow rule may be removed, and a deny rule may be added.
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

/** Returns the items of a list, or the keys of an object whose values satisfy `isEnabled`. */
export function enabledIn(all: Value | undefined, isEnabled: Matters = isOn): string[] {
  if (!(all instanceof Table)) return listOf(all).map(asText);
  return [...all].filter(([, value]) => isEnabled(value)).map(([name]) => name);
}

/** Reports each name that the dotted key `event` enables as a separate finding, so reordering is not a change. */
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
