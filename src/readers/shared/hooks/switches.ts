// Reads switches: settings that run nothing themselves but decide what does, such as `disableAllHooks`.
import { isEmpty, lookUp, Table, toList, type Value } from "../../../parsers/common/value.ts";
import type { Finding } from "../../api/finding.ts";
import type { SettingsFile } from "../../api/read-context.ts";
import type { Results } from "../../api/results.ts";
import { renderValue, valueToText } from "../values/render.ts";

export type ValuePredicate = (value: Value) => boolean;

export function isOn(value: Value): boolean {
  return value !== false && !isEmpty(value);
}

export function isOff(value: Value): boolean {
  return value === false;
}

/** Reports the setting under the dotted key `event`, if its value satisfies `shouldReport`. */
export function readSwitch(
  file: SettingsFile,
  event: string,
  shouldReport: ValuePredicate = isOn,
): Finding<SettingsFile>[] {
  const found = lookUp(file.root, event.split("."));
  if (!found || !shouldReport(found.value)) return [];
  const { value, offset } = found;
  const text = `${event}: ${renderValue(value)}`;
  return [{ kind: "finding", file, offset, when: "auto", event, type: "switch", fields: Table.of({ value }), text }];
}

/**
 * Tests whether an auto-allow rule denies: it is `false`, or an object whose `approve...` keys are all `false`.
 * `null` is not a denial, because it removes a built-in one.
 */
function isDenyRule(rule: Value): boolean {
  if (!(rule instanceof Table)) return rule === false;
  const verdicts = [...rule].filter(([key]) => key.startsWith("approve"));
  return verdicts.length > 0 && verdicts.every(([, verdict]) => verdict === false);
}

/**
 * Reads a setting that lets an agent act without asking. If the setting is an object, each of its rules is a separate
 * finding. Tightening the setting raises no alarm: an allow rule may be removed, and a deny rule may be added.
 */
export function* readAutoAllowSetting(file: SettingsFile, event: string): Results {
  for (const setting of readSwitch(file, event)) {
    const rules = setting.fields.get("value");
    if (!(rules instanceof Table)) {
      yield { ...setting, quietWhen: "removed" };
      continue;
    }
    for (const [name, value] of rules) {
      yield {
        ...setting,

        offset: rules.getKeyOffset(name),
        name,
        fields: Table.of({ value }),
        text: `${event}: ${renderValue(Table.at(0).set(name, value))}`,
        quietWhen: isDenyRule(value) ? "added" : "removed",
      };
    }
  }
}

/** Returns the items of a list, or the keys of an object whose values satisfy `isEnabled`. */
export function listEnabledNames(collection: Value | undefined, isEnabled: ValuePredicate = isOn): string[] {
  if (!(collection instanceof Table)) return toList(collection).map(valueToText);
  return [...collection].filter(([, value]) => isEnabled(value)).map(([name]) => name);
}

/** Reports each name that the dotted key `event` enables as a separate finding, so reordering is not a change. */
export function* readEnabledNames(
  file: SettingsFile,
  event: string,
  isEnabled: ValuePredicate = isOn,
): Iterable<Finding<SettingsFile>> {
  const found = lookUp(file.root, event.split("."));
  if (!found) return;
  const { value: collection } = found;
  for (const name of new Set(listEnabledNames(collection, isEnabled))) {
    const offset = collection instanceof Table ? collection.getKeyOffset(name) : found.offset;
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
