// The records that tools have in common: handlers, helper commands, switches and shapes we do not know.
import { type Found, isEmpty, lookUp, Table, type Value } from "../formats/value.ts";
import { render } from "./describe.ts";
import { handlerLine, handlerRuns, runsAt } from "./launch.ts";
import type { Draft, SettingsFile } from "./reader.ts";
import { add, isSpent } from "./session.ts";

const COSMETIC = new Set([
  ...[
    "timeout",
    "statusMessage",
    "description",
    "async",
    "asyncRewake",
    "once",
    "onFailure",
    "continueOnBlock",
    "failClosed",
  ],
  ...["loop_limit", "additionalContextLimit", "show_output"],
  ...["padding", "refreshInterval", "refreshIntervalMs", "updateIntervalMs", "hideVimModeIndicator"],
]);
const TIMEOUT = /^(?:startup|tool|shutdown|hook)?[_-]?time[_-]?out[_-]?(?:s|ms|secs?|seconds|millis|milliseconds)?$/i;

export function isCosmetic(key: string): boolean {
  return COSMETIC.has(key) || (key.toLowerCase().includes("time") && TIMEOUT.test(key));
}

/** Types that say what kind of entry this is. A handler must not pass for one of them. */
const OWN_TYPES = new Set(["unreadable", "script", "mod", "switch", "env"]);

export function declaredType(written: string): string {
  return OWN_TYPES.has(written) ? "unknown" : written;
}

export type Heading = Pick<Draft, "when" | "event" | "matcher" | "name"> & { type?: string };

export function addHandler(file: SettingsFile, heading: Heading, handler: Table, extra?: Table): void {
  if (isSpent(file)) return;
  const fields = handler.without(isCosmetic);
  const alias = fields.get("command_windows");
  if (alias !== undefined && !fields.has("commandWindows"))
    fields.set("commandWindows", alias).delete("command_windows");
  // A handler's own key cannot be mistaken for the group's: both go into the one field.
  if (extra?.size) fields.set("group", [extra, fields.get("group") ?? null]);
  const written = handler.string("type") ?? (handler.has("command") ? "command" : "unknown");
  const type = heading.type ?? declaredType(written);
  const { when, event, matcher, name } = heading;
  const { site } = file;
  const text = handlerLine(fields, site.session.machine.platform);
  add(file, {
    when,
    event,
    matcher,
    name,
    type,
    fields,
    text,
    offset: handler.offset,
    runs: () => handlerRuns(fields, site),
  });
}

/** Something that is not in any shape we know, in a place where hooks live. */
export function addUnknown(file: SettingsFile, heading: Heading, { value, offset }: Found): void {
  if (isSpent(file) || isEmpty(value)) return;
  const runs = typeof value === "string" ? () => runsAt(file.site, value) : undefined;
  add(file, {
    ...heading,
    type: "unknown",
    fields: Table.of({ value }),
    text: `unknown shape: ${render(value)}`,
    offset,
    runs,
  });
}

/** A command given as a string, as a list of arguments, or as a handler. */
export function addCommand(file: SettingsFile, heading: Heading, { value, offset }: Found): void {
  if (isEmpty(value) || value === false) return;
  if (value instanceof Table) addHandler(file, { type: "command", ...heading }, value);
  else if (typeof value !== "string" && !Array.isArray(value)) addUnknown(file, heading, { value, offset });
  else addHandler(file, { type: "command", ...heading }, Table.at(offset).set("command", value));
}

/** Helper commands under dotted keys, which the tool runs when it sees fit. */
export function addHelpers(file: SettingsFile, keys: readonly string[]): void {
  for (const key of keys) {
    const found = lookUp(file.root, key.split("."));
    if (found) addCommand(file, { when: "auto", event: key }, found);
  }
}

/** A setting that runs nothing itself, recorded while `matters` holds for its value. */
export function addSwitch(file: SettingsFile, key: string, matters: (value: Value) => boolean = isOn): void {
  const found = lookUp(file.root, key.split("."));
  if (!found || !matters(found.value)) return;
  const { value, offset } = found;
  add(file, {
    when: "auto",
    event: key,
    type: "switch",
    fields: Table.of({ value }),
    text: `${key}: ${render(value)}`,
    offset,
  });
}

export function isOn(value: Value): boolean {
  return value !== false && !isEmpty(value);
}

/** The members of a table of named things. Anything else in its place is reported. */
export function membersOf(file: SettingsFile, heading: Heading, found: Found | undefined): [name: string, Found][] {
  const table = found?.value;
  if (found && !(table instanceof Table)) addUnknown(file, heading, found);
  return table instanceof Table
    ? [...table].map(([name, value]) => [name, { value, offset: table.offsetOf(name) }])
    : [];
}
