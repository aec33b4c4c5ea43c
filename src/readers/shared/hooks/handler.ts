// Creates the findings that most tools have in common: handlers, helper commands, and values of an unknown shape.
// A handler is an object that specifies what to run, such as `{ "type": "command", "command": "./lint.sh" }`.
import { isEmpty, type LocatedValue, lookUp, Table } from "../../../parsers/common/value.ts";
import type { Finding } from "../../api/finding.ts";
import type { SettingsFile } from "../../api/read-context.ts";
import type { Results } from "../../api/results.ts";
import {
  isCosmetic,
  normalizeHomeInEnv,
  withoutDefaultFolder,
  withoutIgnoredFields,
} from "../values/ignored-fields.ts";
import { findDownloadRedirects } from "../values/redirects.ts";
import { renderValue, valueToText } from "../values/render.ts";
import { findUsedSubstitutions, substituteFields } from "../values/substitutions.ts";
import { createHandlerRuns, createRuns, findOtherFields, formatHandlerLine } from "./handler-commands.ts";

/** Finding types with a special meaning to the scanner. A settings file must not be able to claim one of them. */
const RESERVED_TYPES = new Set(["unreadable", "script", "mod", "switch", "env"]);

/** Converts a handler's `type` to a finding's type. A reserved type becomes `unknown`. */
export function toFindingType(type: string): string {
  return RESERVED_TYPES.has(type) ? "unknown" : type;
}

/** The fields of a finding that depend on where it was found, and that the caller therefore supplies. */
export interface FindingHeader
  extends Pick<Finding, "when" | "event" | "matcher" | "matcherOffset" | "name" | "canBlock"> {
  /** Overrides the handler's own `type`. */
  type?: string;
  /** True for a hook, as opposed to a server or helper command. The tool's `hookDefaults` then apply. */
  isHook?: boolean;
  /** The handler's keys that the tool runs (see `formatHandlerLine`). */
  keys?: readonly string[];
}

const DEFAULT_COMMAND_KEYS = ["command", "path", "args"];

/** Merges a handler with the other fields of its group, and normalises `command_windows` to `commandWindows`. */
function mergeWithGroup(handlerTable: Table, group: Table | undefined): Table {
  const fields = handlerTable.copy();
  const alias = fields.get("command_windows");
  if (alias !== undefined && !fields.has("commandWindows"))
    fields.set("commandWindows", alias).delete("command_windows");
  // The handler may have a `group` key of its own. Both values are stored as a pair, so neither can mask the other.
  return group?.size ? fields.set("group", [group, fields.get("group") ?? null]) : fields;
}

/** Creates a handler's finding. `group` holds any extra fields of the `{ matcher, hooks }` object around it. */
export function createHandlerFinding(
  file: SettingsFile,
  header: FindingHeader,
  handlerTable: Table,
  group?: Table,
): Finding<SettingsFile> {
  const { context } = file;
  const { tool } = context;
  const { isHook = false, keys = DEFAULT_COMMAND_KEYS } = header;
  const raw = mergeWithGroup(handlerTable, group);
  const fields = raw.without(isCosmetic);
  const substitutions = findUsedSubstitutions(context, fields);
  const withSubstitutions = (table: Table): Table =>
    substitutions ? table.copy().set("options", [substitutions, table.get("options") ?? null]) : table;
  const normalize = (table: Table): Table => normalizeHomeInEnv(context, withoutIgnoredFields(tool, isHook, table));
  const ownFields = withoutDefaultFolder(context, handlerTable.without(isCosmetic), group);
  const hashedFields = mergeWithGroup(normalize(ownFields), group && normalize(group));
  const { text, isArgv } = formatHandlerLine(fields, context.machine.platform, keys);
  const condition = handlerTable.get("if") ?? group?.get("if");
  return {
    kind: "finding",
    file,
    offset: handlerTable.offset,
    when: header.when,
    event: header.event,
    matcher: header.matcher,
    matcherOffset: header.matcherOffset,
    name: header.name,
    canBlock: header.canBlock,
    type:
      header.type ??
      toFindingType(handlerTable.string("type") ?? (handlerTable.has("command") ? "command" : "unknown")),
    fields: withSubstitutions(hashedFields),
    rawFields: withSubstitutions(raw),
    text,
    isArgv,
    otherFields: findOtherFields(hashedFields),
    condition: condition === undefined ? condition : valueToText(condition),
    effects: findDownloadRedirects(fields, text),
    runs: () => createHandlerRuns(substituteFields(context, fields), context),
  };
}

/** Reports a value of an unexpected shape where hooks belong, since the tool might still run it. */
export function reportUnknownShape(
  file: SettingsFile,
  header: FindingHeader,
  { value, offset }: LocatedValue,
): Results {
  if (isEmpty(value)) return [];
  const text = `unknown shape: ${renderValue(value)}`;
  const runs = typeof value === "string" ? () => createRuns(file.context, value) : undefined;
  const fields = Table.of({ value });
  return [{ kind: "finding", file, offset, ...header, canBlock: false, type: "unknown", fields, text, runs }];
}

/** Reads a command that is written as a string, as a list of arguments, or as a handler object. */
export function readCommand(file: SettingsFile, header: FindingHeader, found: LocatedValue | undefined): Results {
  if (!found || isEmpty(found.value) || found.value === false) return [];
  const { value, offset } = found;
  const isBareCommand = typeof value === "string" || Array.isArray(value);
  const handlerTable = isBareCommand ? Table.at(offset).set("command", value) : value;
  return handlerTable instanceof Table
    ? [createHandlerFinding(file, { type: "command", ...header }, handlerTable)]
    : reportUnknownShape(file, header, found);
}

/** Reads the commands under dotted keys such as `statusLine`, which the tool runs whenever it needs them. */
export function readHelperCommands(file: SettingsFile, keys: readonly string[]): Results {
  return keys.flatMap((key) => [...readCommand(file, { when: "auto", event: key }, lookUp(file.root, key.split(".")))]);
}

/** Calls `read` for each key of an object. A value that is not an object is reported as an unknown shape. */
export function* readMembers(
  file: SettingsFile,
  header: FindingHeader,
  found: LocatedValue | undefined,
  read: (name: string, member: LocatedValue) => Results,
): Results {
  const table = found?.value;
  if (table instanceof Table)
    for (const [name, value] of table) yield* read(name, { value, offset: table.getKeyOffset(name) });
  else if (found) yield* reportUnknownShape(file, header, found);
}
