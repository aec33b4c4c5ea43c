// The remarks under an entry or a change: the explanatory lines that start with `-` in an alarm. Text, Markdown and
// SARIF all use these sentences. docs/alarms.md lists them.

import { memo } from "../memo.ts";
import type { Change } from "../model/change.ts";
import type { BlockingSwitch, Entry, HookRef, ScannedEntry } from "../model/entry.ts";
import type { Evidence, History } from "../model/evidence.ts";
import type { Safe } from "../model/safe.ts";
import { landmarksIn, landmarksText } from "../redact/hidden-part.ts";
import { REDACTED } from "../redact/redact.ts";
import { LINE_LENGTH } from "../redact/safe.ts";
import { asScanned } from "../scan/entries/as-scanned.ts";
import { switchesOf, weakenedSwitches } from "../scan/entries/blocking.ts";
import { IN_LINE } from "../scan/entries/hidden-values.ts";
import { counted, listed, type Quote } from "./phrases.ts";

const MOST_MEMBERS = 30;

/** Names the changed fields whose difference is not visible in the old and new lines. */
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
    ...(entry.isLineTruncated ? ["the truncated part"] : []),
  ];
  const isHiddenInLine = looksSame && named.some((field) => IN_LINE.has(field));
  const why = isHiddenInLine ? `: ${reasons.join(" or ") || "spacing, or a part that is not shown"}` : "";
  return parts.length > 0 ? [`differs in ${listed(parts, 8)}${why}`] : [];
}

function reachedByText(hooks: readonly HookRef[], quote: Quote): string[] {
  const bySource = new Map<Safe, Set<Safe>>();
  for (const { source, event } of hooks) memo(bySource, source, () => new Set()).add(event);
  const reachers = [...bySource].map(([source, events]) => `${listed([...events].map(quote), 12)} in ${quote(source)}`);
  return reachers.length > 0 ? [`reached by ${listed(reachers, 4)}`] : [];
}

const NEWLY_WATCHED =
  "newly watched: your baseline is from an earlier release that may not have watched this, so it may or may not be new";
const PARTLY_NEWLY_WATCHED =
  "newly watched: your baseline is from an earlier release that did not watch the part that differs, so it may not be new";
const NO_LONGER_WATCHED =
  "accepted under an earlier release and not found now: it was edited or removed, or is no longer watched";

/** Names the environment variables and headers that a change affects. Their values are never shown. */
function membersText({ change, entry, now, differs = [], members }: Change, quote: Quote): string[] {
  const some = (verb: string, names: readonly Safe[]): string[] =>
    names.length > 0 ? [`${verb} ${listed(names.map(quote), MOST_MEMBERS)}`] : [];
  if (members)
    return [...some("adds", members.added), ...some("changes", members.changed), ...some("removes", members.removed)];
  // The entry is new, or the old entry did not store these names, so only the current ones can be listed.
  const mayDiffer = change === "ADDED" || differs.some((field) => !IN_LINE.has(field));
  return now && mayDiffer
    ? some(
        change === "ADDED" ? "sets" : "now sets",
        (entry.members ?? []).map(({ name }) => name),
      )
    : [];
}

/** For a watched folder: names the files that differ, or all its files if there is no earlier version. */
function filesText({ now, files }: Pick<Change, "now" | "files">, quote: Quote): string[] {
  const some = (what: string, names: readonly Safe[] = []): string[] =>
    names.length > 0 ? [`${what} ${listed(names.map(quote), MOST_MEMBERS)}`] : [];
  if (!files)
    return some(
      "contains",
      now?.files?.map(({ name }) => name),
    );
  return [
    ...some("changed:", files.changed),
    ...some("added:", files.added),
    ...some("no longer included:", files.removed),
  ];
}

/** Describes a hook's `if` condition, and the old one if it differs. */
function conditionText({ condition }: Entry, old: Entry | undefined, quote: Quote): string[] {
  const was =
    old?.condition !== undefined && old.condition !== condition ? `was only if ${quote(old.condition)}` : undefined;
  if (condition === undefined) return was ? [`runs always (${was})`] : [];
  return [`only if ${quote(condition)}${was ? ` (${was})` : ""}`];
}

/** Each text completes a sentence that starts with "the hook cannot". */
const WEAKENED: Record<BlockingSwitch, string> = {
  async: "block actions: it runs in the background",
  once: "block actions after its first run",
  failClosed: "block actions when it fails or times out",
  onFailure: "block actions when it fails or times out",
};

/** Describes how a hook blocks less than its old version did or, without `old`, than a hook with no switches. */
function blockingText(entry: Entry, old?: Entry): string[] {
  const weakened = weakenedSwitches(old ? switchesOf(old) : [], switchesOf(entry));
  return [
    ...new Set(weakened.map((name) => `${old ? "the hook can no longer" : "the hook cannot"} ${WEAKENED[name]}`)),
  ];
}

/** Describes the part of a long command that its line omits. `formatHint` names the flag or command that shows it. */
function cutText({ whole, id }: ScannedEntry, quote: Quote, toSeeAll: (id: string) => string): string[] {
  if (!whole) return [];
  const hidden = { start: LINE_LENGTH - 1, end: whole.length };
  const names = landmarksText(landmarksIn([whole], "shell", hidden), quote);
  const size = counted(hidden.end - hidden.start, "more character");
  return [`line truncated: ${size}${names && `, with ${names}`}; see all of it with ${toSeeAll(id)}`];
}

/** Shows the differences in the part of a long command that its line omits. */
function windowsText({ windows = [] }: Evidence, quote: Quote): string[] {
  return windows.flatMap(({ now, was }) => [
    `the truncated part now has: ${quote(now)}`,
    ...(was ? [`the truncated part had: ${quote(was)}`] : []),
  ]);
}

/** Names the plugin update or the commits that made a change. */
function historyText({ commits, more, isUncommitted, acceptedAt, versions }: History, quote: Quote): string[] {
  const { from, to } = versions ?? {};
  const moved =
    from &&
    to &&
    (from === to
      ? `changed without a plugin update: the version is still ${quote(to)}`
      : `the plugin went from ${quote(from)} to ${quote(to)}`);
  return [
    ...(to ? [moved || `in version ${quote(to)} of the plugin`] : []),
    ...(isUncommitted ? ["this change is not committed"] : []),
    ...commits.map(
      ({ hash, author, date, subject }) => `commit ${hash} by ${quote(author)} on ${quote(date)}: ${quote(subject)}`,
    ),
    ...(acceptedAt ? [`the accepted version is in commit ${acceptedAt}, which this branch does not have`] : []),
    ...(more > 0 ? [`and ${counted(more, "earlier commit")}`] : []),
  ];
}

export interface Remarks {
  /** Returns the same remarks as `forEntry`, except the one that says how to see a truncated line in full. */
  facts(entry: ScannedEntry): string[];
  /** Returns the remarks for an entry that is shown by itself, as in `list`. */
  on(entry: ScannedEntry): string[];
  /** Returns the remarks for a change, including its evidence. */
  onChange(change: Change): string[];
}

/**
 * Creates the formatter for one report. Many scripts share one list of reaching hooks, so each list's text is cached.
 * With `isRevision` the remarks do not suggest `explain`, which cannot read a git revision.
 */
export function remarksWith(quote: Quote, isRevision = false): Remarks {
  const worded = new Map<readonly HookRef[], string[]>();
  const explained = (id: string): string => `explain --only ${id}`;
  const patched = (id: string): string => (isRevision ? "--patch" : `--patch, or ${explained(id)}`);
  const facts = (entry: Entry, old?: Entry): string[] => {
    const { reachedBy, notes = [] } = entry;
    const told = asScanned(entry)?.facts ?? [];
    return [
      ...conditionText(entry, old, quote),
      ...told.map(quote),
      ...(reachedBy ? memo(worded, reachedBy, () => reachedByText(reachedBy, quote)) : []),
      ...notes.map(quote),
    ];
  };
  const onChange = (change: Change): string[] => {
    const { entry, now, old, evidence = {} } = change;
    const { values = [], whole, isComplete, history, patch } = evidence;
    return [
      ...whatDiffers(change, quote),
      // An earlier release did not store the switches, so do not claim that the hook used to block.
      ...(now ? blockingText(now, change.newlyWatched ? undefined : old) : []),
      ...values.map((value) => `now ${quote(value)}`),
      ...membersText(change, quote),
      ...filesText(change, quote),
      ...windowsText(evidence, quote),
      ...(whole ? [`in full: ${quote(whole)}`] : now && !isComplete ? cutText(now, quote, patched) : []),
      ...facts(entry, now && old),
      ...(change.acceptedIn ? [`identical to an entry accepted in ${quote(change.acceptedIn)}`] : []),
      ...(change.newlyWatched ? [old ? PARTLY_NEWLY_WATCHED : NEWLY_WATCHED] : []),
      ...(change.noLongerWatched ? [NO_LONGER_WATCHED] : []),
      ...(change.byMerge ? ["made by the merge commit itself: none of the merged commits has this change"] : []),
      ...(history ? historyText(history, quote) : []),
      ...(patch?.notes ?? []),
    ];
  };
  const factsOf = (entry: ScannedEntry): string[] => [
    ...filesText({ now: entry }, quote),
    ...blockingText(entry),
    ...facts(entry),
  ];
  return {
    facts: factsOf,
    on: (entry) => [...cutText(entry, quote, explained), ...factsOf(entry)],
    onChange,
  };
}
