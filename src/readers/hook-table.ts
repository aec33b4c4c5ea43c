// A table of events. Nested tools hold `{ matcher, hooks: [handler] }` under each event and flat tools the handlers
// themselves. Both shapes are read for every tool, and any key is an event.

import { type Found, listOf, lookUp, Table, type Value } from "../formats/value.ts";
import { asText } from "./describe.ts";
import { addHandler, addUnknown, type Heading, isCosmetic, membersOf } from "./handler.ts";
import { namesSomethingToRun } from "./launch.ts";
import type { SettingsFile } from "./reader.ts";
import { isSpent } from "./session.ts";

export interface HookRules {
  /** The events that fire when the tool starts. */
  start: readonly string[];
  /** Keys beside the events that hold something else. */
  notEvents?: readonly string[];
  /** What the tool takes a handler without a `type` to be. */
  defaultType?: string;
}

export function readHooks(
  file: SettingsFile,
  rules: HookRules,
  found: Found | undefined = lookUp(file.root, ["hooks"]),
): void {
  const headingFor = (event: string): Heading => ({ when: rules.start.includes(event) ? "start" : "event", event });
  if (!Array.isArray(found?.value)) {
    for (const [event, { value, offset }] of membersOf(file, headingFor("hooks"), found)) {
      const holdsHandlers = Array.isArray(value) && value.some((item) => item instanceof Table);
      if (rules.notEvents?.includes(event) && !(holdsHandlers && event !== "hooks")) continue;
      for (const item of listOf(value)) readItem(file, rules, headingFor(event), item, offset);
    }
    return;
  }
  // Older tools wrote one list, with the event named in each item.
  for (const item of found.value) {
    const event = item instanceof Table ? item.string("event") : undefined;
    if (!(item instanceof Table) || event === undefined)
      addUnknown(file, headingFor("hooks"), { ...found, value: item });
    else
      readItem(
        file,
        rules,
        headingFor(event),
        item.without((key) => key === "event"),
        item.offset,
      );
  }
}

function readItem(file: SettingsFile, rules: HookRules, outer: Heading, item: Value, offset: number): void {
  if (isSpent(file)) return;
  if (!(item instanceof Table)) {
    addUnknown(file, outer, { value: item, offset });
    return;
  }
  const written = item.get("matcher") ?? "";
  const heading = { when: outer.when, event: outer.event, matcher: written === "" ? null : asText(written) };
  const rest = item.without(
    (key) => (key === "matcher" && typeof written === "string") || key === "hooks" || isCosmetic(key),
  );
  const addTyped = (handler: Table, group?: Table): void => {
    const untyped = rules.defaultType !== undefined && !handler.has("type");
    addHandler(
      file,
      heading,
      untyped ? handler.without(() => false).set("type", rules.defaultType ?? "") : handler,
      group,
    );
  };
  const handlers = listOf(item.get("hooks"));
  // An item can be a group to one tool and a handler to another. Its own fields must end up in some hash.
  if (rest.size > 0 && (namesSomethingToRun(rest) || !handlers.some((handler) => handler instanceof Table)))
    addTyped(rest);
  for (const handler of handlers) {
    if (handler instanceof Table) addTyped(handler, rest);
    else addUnknown(file, heading, { value: handler, offset: item.offsetOf("hooks") });
  }
}
