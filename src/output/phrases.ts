// Wording that the formats share. `quote` marks text that came from a file, for a format that must contain it.
import { REDACTED } from "../entries/redact.ts";
import { CUT_MARK } from "../entries/safe.ts";
import { memo } from "../memo.ts";
import type { Change } from "../model/change.ts";
import type { Entry, Reacher } from "../model/entry.ts";
import type { Safe } from "../model/safe.ts";

export type Quote = (text: Safe) => string;
export const asIs: Quote = (text) => text;

export function counted(count: number, one: string, many = `${one}s`): string {
  return `${count} ${count === 1 ? one : many}`;
}

/** The first few, and how many more there are. */
export function listed(items: readonly string[], most: number): string {
  return items.length <= most ? items.join(", ") : `${items.slice(0, most).join(", ")} and ${items.length - most} more`;
}

function nameWord({ noun, type, event }: Entry): string {
  if (type === "script") return "npm script";
  return noun ?? (event.endsWith("Server") ? "server" : "name");
}

/** `matcher Bash`, `task watch`. */
export function labelsOf(entry: Entry, quote: Quote): string[] {
  const { matcher, name } = entry;
  const matcherWord = entry.event === "mcpServer" ? "project" : "matcher";
  return [
    ...(matcher ? [`${matcherWord} ${quote(matcher)}`] : []),
    ...(name ? [`${nameWord(entry)} ${quote(name)}`] : []),
  ];
}

/** Fields that the line itself shows. */
const IN_LINE = new Set(
  "command args url prompt path exec bash powershell commandWindows windows linux osx script value contents".split(" "),
);

function whatDiffers({ entry, old, differs = [] }: Change, quote: Quote): string[] {
  if (!old || differs.length === 0) return [];
  const looksSame = old.line === entry.line;
  const named = differs.filter((field) => looksSame || !IN_LINE.has(field));
  const parts = named.map((field) => {
    const label = (["matcher", "name"] as const).find((key) => key === field && old[key] !== entry[key]);
    const was = label && old[label];
    return label ? `${label} (was ${was ? quote(was) : "none"})` : quote(field);
  });
  const reasons = [
    ...(entry.line.includes(REDACTED) ? ["a redacted value"] : []),
    ...(entry.line.endsWith(CUT_MARK) ? ["text past the cut"] : []),
  ];
  const isHiddenInLine = looksSame && named.some((field) => IN_LINE.has(field));
  const why = isHiddenInLine ? `: ${reasons.join(" or ") || "spacing, or a part that is not shown"}` : "";
  return parts.length > 0 ? [`differs in ${listed(parts, 8)}${why}`] : [];
}

function reachedByText(hooks: readonly Reacher[], quote: Quote): string[] {
  const bySource = new Map<Safe, Set<Safe>>();
  for (const { source, event } of hooks) memo(bySource, source, () => new Set()).add(event);
  const reachers = [...bySource].map(([source, events]) => `${listed([...events].map(quote), 12)} in ${quote(source)}`);
  return reachers.length > 0 ? [`reached by ${listed(reachers, 4)}`] : [];
}

const NEWLY_WATCHED =
  "newly watched: the release that you last accepted with did not look here, so it may have been there before";

/** What is said about an entry or a change beside its lines. */
export interface Remarks {
  on(entry: Entry): string[];
  onChange(change: Change): string[];
}

/** For one text: a list of hooks that many scripts share is put into words once. */
export function remarksWith(quote: Quote): Remarks {
  const worded = new Map<readonly Reacher[], string[]>();
  const on = ({ reachedBy, notes = [] }: Entry): string[] => [
    ...(reachedBy ? memo(worded, reachedBy, () => reachedByText(reachedBy, quote)) : []),
    ...notes.map(quote),
  ];
  const onChange = (change: Change): string[] => [
    ...whatDiffers(change, quote),
    ...on(change.entry),
    ...(change.acceptedIn ? [`identical to an entry accepted in ${quote(change.acceptedIn)}`] : []),
    ...(change.newlyWatched ? [NEWLY_WATCHED] : []),
  ];
  return { on, onChange };
}
