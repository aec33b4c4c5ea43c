// The findings that tools have in common: handlers, helper commands and shapes we do not know.
import { type Found, isEmpty, lookUp, Table } from "../../../parsers/value.ts";
import type { Finding } from "../../api/finding.ts";
import type { SettingsFile } from "../../api/read-context.ts";
import type { Results } from "../../api/results.ts";
import { asText, render } from "../values/describe.ts";
import { isCosmetic, withHomeNamed, withoutHarmless } from "../values/ignored-fields.ts";
import { optionsIn, withOptionsFilled } from "../values/options.ts";
import { handlerLine, handlerRuns, runsAt } from "./launch.ts";

/** Types that say what kind of entry this is. A handler must not pass for one of them. */
const OWN_TYPES = new Set(["unreadable", "script", "mod", "switch", "env"]);

export function declaredType(written: string): string {
  return OWN_TYPES.has(written) ? "unknown" : written;
}

export interface Heading extends Pick<Finding, "when" | "event" | "matcher" | "matcherOffset" | "name"> {
  type?: string;
  isHook?: boolean;
  /** The keys that say what it runs, as `handlerLine` takes them. */
  keys?: readonly string[];
}

const COMMAND = ["command", "path", "args"];

function fieldsOf(written: Table, group: Table | undefined): Table {
  const fields = written.copy();
  const alias = fields.get("command_windows");
  if (alias !== undefined && !fields.has("commandWindows"))
    fields.set("commandWindows", alias).delete("command_windows");
  // A handler's own key cannot be mistaken for the group's: both go into the one field.
  return group?.size ? fields.set("group", [group, fields.get("group") ?? null]) : fields;
}

export function handler(file: SettingsFile, heading: Heading, written: Table, group?: Table): Finding<SettingsFile> {
  const { context } = file;
  const { tool } = context;
  const { isHook = false, keys = COMMAND } = heading;
  const raw = fieldsOf(written, group);
  const fields = raw.without(isCosmetic);
  const options = optionsIn(context, fields);
  const withOptions = (table: Table): Table =>
    options ? table.copy().set("options", [options, table.get("options") ?? null]) : table;
  const plain = (table: Table): Table => withHomeNamed(context, withoutHarmless(tool, isHook, table));
  const { text, isWords } = handlerLine(fields, context.machine.platform, keys);
  const condition = written.get("if") ?? group?.get("if");
  return {
    kind: "finding",
    file,
    offset: written.offset,
    when: heading.when,
    event: heading.event,
    matcher: heading.matcher,
    matcherOffset: heading.matcherOffset,
    name: heading.name,
    type: heading.type ?? declaredType(written.string("type") ?? (written.has("command") ? "command" : "unknown")),
    fields: withOptions(fieldsOf(plain(written.without(isCosmetic)), group && plain(group))),
    rawFields: withOptions(raw),
    text,
    isWords,
    condition: condition === undefined ? condition : asText(condition),
    runs: () => handlerRuns(withOptionsFilled(context, fields), context),
  };
}

/** Something that is not in any shape we know, in a place where hooks live. */
export function unknownShape(file: SettingsFile, heading: Heading, { value, offset }: Found): Results {
  if (isEmpty(value)) return [];
  const text = `unknown shape: ${render(value)}`;
  const runs = typeof value === "string" ? () => runsAt(file.context, value) : undefined;
  return [{ kind: "finding", file, offset, ...heading, type: "unknown", fields: Table.of({ value }), text, runs }];
}

/** A command given as a string, as a list of arguments, or as a handler. */
export function readCommand(file: SettingsFile, heading: Heading, found: Found | undefined): Results {
  if (!found || isEmpty(found.value) || found.value === false) return [];
  const { value, offset } = found;
  const isWords = typeof value === "string" || Array.isArray(value);
  const written = isWords ? Table.at(offset).set("command", value) : value;
  return written instanceof Table
    ? [handler(file, { type: "command", ...heading }, written)]
    : unknownShape(file, heading, found);
}

/** Helper commands under dotted keys, which the tool runs when it sees fit. */
export function readHelpers(file: SettingsFile, keys: readonly string[]): Results {
  return keys.flatMap((key) => [...readCommand(file, { when: "auto", event: key }, lookUp(file.root, key.split(".")))]);
}

/** Reads each member of a table of named things. Anything else in its place is reported. */
export function* readMembers(
  file: SettingsFile,
  heading: Heading,
  found: Found | undefined,
  read: (name: string, member: Found) => Results,
): Results {
  const table = found?.value;
  if (table instanceof Table)
    for (const [name, value] of table) yield* read(name, { value, offset: table.offsetOf(name) });
  else if (found) yield* unknownShape(file, heading, found);
}
