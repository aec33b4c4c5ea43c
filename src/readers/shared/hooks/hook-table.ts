// Reads a table of hooks by event. Some tools list groups under each event (`{ matcher, hooks: [handler] }`), and
// others list handlers directly. Both shapes are accepted for every tool, and an unknown key counts as an event.
import { type Found, listOf, lookUp, Table, type Value } from "../../../parsers/value.ts";
import type { SettingsFile } from "../../api/read-context.ts";
import type { Results } from "../../api/results.ts";
import { asText } from "../values/describe.ts";
import { isComment, isCosmetic } from "../values/ignored-fields.ts";
import { withBlocking } from "./blocking.ts";
import { type Heading, handler, unknownShape } from "./handler.ts";
import { namesSomethingToRun } from "./launch.ts";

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
  rules: HookSchema,
  found: Found | undefined = lookUp(file.root, ["hooks"]),
): Results {
  return found ? [{ kind: "part", file, read: () => readEvents(file, rules, found) }] : [];
}

function* readEvents(file: SettingsFile, rules: HookSchema, found: Found): Results {
  const headingFor = (event: string): Heading => ({ when: rules.start.includes(event) ? "start" : "event", event });
  const { value: all } = found;
  if (all instanceof Table) {
    for (const [event, value] of all) {
      const holdsHandlers = Array.isArray(value) && value.some((item) => item instanceof Table);
      if (rules.notEvents?.includes(event) && !(holdsHandlers && event !== "hooks")) continue;
      const [heading, offset] = [headingFor(event), all.offsetOf(event)];
      if (isComment(file, event, value)) continue;
      for (const item of listOf(value)) yield* readItem(file, rules, heading, item, offset);
    }
    return;
  }
  // Older tools use a single list, in which each item names its event.
  for (const item of listOf(all)) {
    const event = item instanceof Table ? item.string("event") : undefined;
    if (item instanceof Table && event !== undefined) {
      const rest = item.without((key) => key === "event");
      yield* readItem(file, rules, headingFor(event), rest, item.offset);
    } else yield* unknownShape(file, headingFor("hooks"), { ...found, value: item });
  }
}

/** Reads one item of an event's list, which may be a group, a handler or both. */
function* readItem(
  file: SettingsFile,
  { defaultType, keys = ["command"] }: HookSchema,
  outer: Heading,
  item: Value,
  offset: number,
): Results {
  if (!(item instanceof Table)) return yield* unknownShape(file, outer, { value: item, offset });
  const written = item.get("matcher") ?? "";
  const matcher = written === "" ? null : asText(written);
  const matcherOffset = matcher === null ? undefined : item.offsetOf("matcher");
  const heading = { when: outer.when, event: outer.event, matcher, matcherOffset, isHook: true, keys };
  const isFrame = (key: string): boolean =>
    key === "hooks" || (key === "matcher" && typeof written === "string") || isCosmetic(key);
  const rest = item.hasAny((key) => !isFrame(key)) ? item.without(isFrame) : undefined;
  const typed = (table: Table): Table =>
    defaultType === undefined || table.has("type") ? table : table.copy().set("type", defaultType);
  const handlers = listOf(item.get("hooks"));
  // One tool may treat the item as a group and another as a handler, so it is reported as a handler if it could run.
  // A group without handlers is reported too, because its fields would otherwise not be part of any hash.
  if (rest && (namesSomethingToRun(rest) || !handlers.some((one) => one instanceof Table))) {
    const [only] = rest.size === 1 ? rest : [];
    if (!only || !isComment(file, ...only)) yield withBlocking(handler(file, heading, typed(rest)), item);
  }
  for (const one of handlers) {
    if (one instanceof Table) yield withBlocking(handler(file, heading, typed(one), rest), one);
    else yield* unknownShape(file, heading, { value: one, offset: item.offsetOf("hooks") });
  }
}
