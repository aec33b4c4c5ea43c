// Prints a list of changes so that an edit which several of them share is shown once. Every command is still shown.
import { memo } from "../../memo.ts";
import type { Change } from "../../model/change.ts";
import { formatCount, formatEntryLabels, quoteAsIs } from "../phrases.ts";
import { formatTextTable } from "../tables.ts";
import { formatHeading, formatKind, formatRemark, INDENT, type TextStyle } from "../text.ts";
import { countSharedEnds, joinPaths } from "./paths.ts";

/** A change, with the lines that go under its heading. */
export interface DescribedChange {
  change: Change;
  /** The new and old command, or a script's edit. The lines are indented. */
  body: string[];
  remarks: string[];
  /** The remarks about signals. */
  signals: string[];
}

/** With fewer changes, naming the replaced words once would save no line. */
const MIN_SAME_REPLACEMENTS = 3;

function groupBy<Item>(items: readonly Item[], getKey: (item: Item) => string): Map<string, Item[]> {
  const groups = new Map<string, Item[]>();
  for (const item of items) memo(groups, getKey(item), () => []).push(item);
  return groups;
}

/** Returns, for example, `event PreToolUse (matcher Bash)`. */
function formatTrigger({ entry }: Change): string {
  const labels = formatEntryLabels(entry, quoteAsIs);
  return `${entry.when} ${entry.event}${labels.length > 0 ? ` (${labels.join(", ")})` : ""}`;
}

/** Returns the words in which a command's new and old line differ, with `…` for the words around them. */
function findReplacement({ now, old }: Change): [now: string, old: string] | undefined {
  if (!now || !old || now.type === "script" || now.isLineTruncated || old.isLineTruncated || now.line === old.line)
    return undefined;
  const [newWords, oldWords] = [now.line.split(" "), old.line.split(" ")];
  const { start, end } = countSharedEnds([newWords, oldWords]);
  // If words were only added or removed, the word before them says where.
  const isInsertion = Math.min(newWords.length, oldWords.length) === start + end;
  const first = isInsertion ? Math.max(0, start - 1) : start;
  const formatMiddle = (words: string[]): string =>
    [...(first > 0 ? ["…"] : []), ...words.slice(first, words.length - end), ...(end > 0 ? ["…"] : [])].join(" ");
  return [formatMiddle(newWords), formatMiddle(oldWords)];
}

/** Returns one heading for each set of files that have the same triggers. */
function formatSharedHeadings(changes: readonly Change[], style: TextStyle): string[] {
  const [first] = changes;
  if (!first) return [];
  const kind = formatKind(first.change, style);
  if (changes.length === 1) return [kind + formatHeading(first.entry, undefined, style)];
  const bySource = [...groupBy(changes, ({ entry }) => entry.source)];
  return [...groupBy(bySource, ([, inSource]) => inSource.map(formatTrigger).join(", "))].map(
    ([triggers, sources]) => `${kind}${triggers}  ${joinPaths(sources.map(([source]) => source))}`,
  );
}

/** Shows the replaced words once, and then each new command in full. */
function formatSharedReplacement(changes: readonly Change[], [now, old]: string[], style: TextStyle): string[] {
  const sources = [...new Set(changes.map(({ entry }) => entry.source))];
  const rows = changes.map((change) => [
    `${INDENT}  ${change.entry.line}`,
    formatTrigger(change),
    sources.length > 1 ? change.entry.source : "",
  ]);
  return [
    `${formatKind("CHANGED", style)}${formatCount(changes.length, "command")} in the same way  ${joinPaths(sources)}`,
    INDENT + now,
    `     was ${old}`,
    ...formatTextTable(rows),
  ];
}

/** Gives each signal once. Removed hooks may share a command and not a signal, which then names their events. */
function describeSharedSignals(alike: readonly DescribedChange[]): string[] {
  return [...new Set(alike.flatMap(({ signals }) => signals))].map((signal) => {
    const events = alike.flatMap(({ change, signals }) => (signals.includes(signal) ? [change.entry.event] : []));
    return events.length < alike.length ? `${signal} (${[...new Set(events)].join(", ")})` : signal;
  });
}

/** Returns the lines of changes whose remarks are the same, and which share either their lines or a replacement. */
function formatAlikeChanges(alike: readonly DescribedChange[], style: TextStyle): string[] {
  const [first] = alike;
  if (!first) return [];
  const changes = alike.map(({ change }) => change);
  const hasOneBody = alike.every(({ body }) => body.join("\n") === first.body.join("\n"));
  const replacement = hasOneBody ? undefined : findReplacement(first.change);
  return [
    ...(replacement
      ? formatSharedReplacement(changes, replacement, style)
      : [...formatSharedHeadings(changes, style), ...first.body]),
    ...[...first.remarks, ...describeSharedSignals(alike)].map(formatRemark),
  ];
}

export function formatEachEditOnce(described: readonly DescribedChange[], style: TextStyle): string[] {
  const getReplacementKey = ({ change, remarks, signals }: DescribedChange): string => {
    const replacement = findReplacement(change);
    return replacement ? JSON.stringify([replacement, remarks, signals]) : "";
  };
  const byReplacement = groupBy(described, getReplacementKey);
  const getKey = (item: DescribedChange): string => {
    const { change, body, remarks, signals } = item;
    const key = getReplacementKey(item);
    if (key && (byReplacement.get(key)?.length ?? 0) >= MIN_SAME_REPLACEMENTS) return key;
    // Two scripts can have the same counts of lines and different edits, so their hashes must match too.
    const hashes = change.entry.type === "script" ? [change.old?.hash, change.now?.hash] : [];
    return JSON.stringify([change.change, body, remarks, change.now && signals, hashes]);
  };
  return [...groupBy(described, getKey).values()].flatMap((alike) => formatAlikeChanges(alike, style));
}
