// Reads a table of hooks by event. Some tools list groups under each event (`{ matcher, hooks: [handler] }`), and
// others list handlers directly. Both shapes are accepted for every tool, and an unknown key counts as an event.
import { type LocatedValue, lookUp, Table, toList, type Value } from "../../../parsers/common/value.ts";
import type { SettingsFile } from "../../api/read-context.ts";
import type { Results } from "../../api/results.ts";
import { isComment, isCosmetic } from "../values/ignored-fields.ts";
import { valueToText } from "../values/render.ts";
import { canBlock, withBlockingSwitches } from "./blocking.ts";
import { createHandlerFinding, type FindingHeader, reportUnknownShape } from "./handler.ts";
import { hasRunnableKey } from "./handler-commands.ts";

/** The tool-specific details of a hook table. */
export interface HookSchema {
  /** The events that fire when the tool starts. */
  start: readonly string[];
  /** Keys that are not events, such as `enabled`. Apart from `hooks`, they are still read if they list objects. */
  notEvents?: readonly string[];
  /** The type that the tool assumes for a handler without a `type`. */
  defaultType?: string;
  /** The handler's keys that the tool runs, highest precedence first. Include `args` if it passes them to `command`. */
  keys?: readonly string[];
}

/** Reads a hook table, by default the one under the file's `hooks` key. */
export function readHooks(
  file: SettingsFile,
  schema: HookSchema,
  found: LocatedValue | undefined = lookUp(file.root, ["hooks"]),
): Results {
  return found ? [{ kind: "part", file, read: () => readEvents(file, schema, found) }] : [];
}

/** Returns the header for the hooks of an event. */
export function createHookHeader({ start }: Pick<HookSchema, "start">, event: string): FindingHeader {
  const isStart = start.includes(event);
  return { when: isStart ? "start" : "event", event, canBlock: !isStart && canBlock(event) };
}

function* readEvents(file: SettingsFile, schema: HookSchema, found: LocatedValue): Results {
  const { value: events } = found;
  if (events instanceof Table) {
    for (const [event, value] of events) {
      const holdsHandlers = Array.isArray(value) && value.some((item) => item instanceof Table);
      if (schema.notEvents?.includes(event) && !(holdsHandlers && event !== "hooks")) continue;
      const [header, offset] = [createHookHeader(schema, event), events.getKeyOffset(event)];
      if (isComment(file, event, value)) continue;
      for (const item of toList(value)) yield* readItem(file, schema, header, item, offset);
    }
    return;
  }
  // Older tools use a single list, in which each item names its event.
  for (const item of toList(events)) {
    const event = item instanceof Table ? item.string("event") : undefined;
    if (item instanceof Table && event !== undefined) {
      const itemWithoutEvent = item.without((key) => key === "event");
      yield* readItem(file, schema, createHookHeader(schema, event), itemWithoutEvent, item.offset);
    } else yield* reportUnknownShape(file, createHookHeader(schema, "hooks"), { ...found, value: item });
  }
}

/** Reads one item of an event's list, which may be a group, a handler or both. */
function* readItem(
  file: SettingsFile,
  { defaultType, keys = ["command"] }: HookSchema,
  eventHeader: FindingHeader,
  item: Value,
  offset: number,
): Results {
  if (!(item instanceof Table)) return yield* reportUnknownShape(file, eventHeader, { value: item, offset });
  const rawMatcher = item.get("matcher") ?? "";
  const matcher = rawMatcher === "" ? null : valueToText(rawMatcher);
  const matcherOffset = matcher === null ? undefined : item.getKeyOffset("matcher");
  const { when, event } = eventHeader;
  const header = { when, event, canBlock: eventHeader.canBlock, matcher, matcherOffset, isHook: true, keys };
  const isGroupKey = (key: string): boolean =>
    key === "hooks" || (key === "matcher" && typeof rawMatcher === "string") || isCosmetic(key);
  const otherFields = item.hasAny((key) => !isGroupKey(key)) ? item.without(isGroupKey) : undefined;
  const withDefaultType = (table: Table): Table =>
    defaultType === undefined || table.has("type") ? table : table.copy().set("type", defaultType);
  const handlers = toList(item.get("hooks"));
  // One tool may treat the item as a group and another as a handler, so it is reported as a handler if it could run.
  // A group without handlers is reported too, because its fields would otherwise not be part of any hash.
  if (otherFields && (hasRunnableKey(otherFields) || !handlers.some((member) => member instanceof Table))) {
    const [onlyField] = otherFields.size === 1 ? otherFields : [];
    if (!onlyField || !isComment(file, ...onlyField))
      yield withBlockingSwitches(createHandlerFinding(file, header, withDefaultType(otherFields)), item);
  }
  for (const member of handlers) {
    if (member instanceof Table)
      yield withBlockingSwitches(
        createHandlerFinding(file, header, withDefaultType(member), otherFields),
        member,
        otherFields,
      );
    else yield* reportUnknownShape(file, header, { value: member, offset: item.getKeyOffset("hooks") });
  }
}
