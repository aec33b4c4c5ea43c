// The remarks under an entry or a change: the explanatory lines that start with `-` in an alarm. Text, Markdown and
// SARIF all use these sentences. docs/alarms.md explains those that a user might not understand.
//
// The remarks show whatever decides what runs and is missing from the entry's line. These are the scan's `facts`:
//
//   with "cwd": "docs"                     a hashed field that the line leaves out
//   NAME is: …                             the redacted value of a variable that is run or loads code
//   NAME points to HOST                    the host in a variable that holds an address
//   given to the shell: …, ${config:…} = … a task chooses its shell, or uses a setting from its own folder
//   -EncodedCommand is: …                  the decoded text of the base64 that PowerShell is given
//   the address's real host is …           an `@` makes another name look like the host

import { memo } from "../memo.ts";
import type { Change } from "../model/change.ts";
import type { BlockingSwitch, Entry, HookRef, ScannedEntry } from "../model/entry.ts";
import type { Commit, Evidence, History } from "../model/evidence.ts";
import type { Safe } from "../model/safe.ts";
import { findCommandTargets, formatCommandTargets } from "../redact/abridge.ts";
import { REDACTED } from "../redact/redact.ts";
import { MAX_LINE_LENGTH, prefixSafe } from "../redact/safe.ts";
import { asScanned } from "../scan/entries/as-scanned.ts";
import { getSwitches, listWeakenedSwitches } from "../scan/entries/blocking.ts";
import { FIELD_FACT_PREFIX } from "../scan/entries/field-facts.ts";
import { FIELDS_SHOWN_IN_LINE } from "../scan/entries/hidden-values.ts";
import { formatCount, formatList, type Quote } from "./phrases.ts";

const MAX_LISTED_NAMES = 30;

/** Names the changed fields whose difference is not visible in the old and new lines. */
function describeDifferingFields({ entry, old, differs = [] }: Change, quote: Quote): string[] {
  if (!old || differs.length === 0) return [];
  const looksSame = old.line === entry.line;
  const fieldsToName = differs.filter((field) => looksSame || !FIELDS_SHOWN_IN_LINE.has(field));
  const parts = fieldsToName.map((field) => {
    const label = (["matcher", "name"] as const).find((key) => key === field && old[key] !== entry[key]);
    const oldValue = label && old[label];
    return label ? `${label} (was ${oldValue ? quote(oldValue) : "none"})` : quote(field);
  });
  const reasons = [
    ...(entry.line.includes(REDACTED) ? ["a redacted value"] : []),
    ...(entry.isLineTruncated ? ["the truncated part"] : []),
  ];
  const isHiddenInLine = looksSame && fieldsToName.some((field) => FIELDS_SHOWN_IN_LINE.has(field));
  const explanation = isHiddenInLine ? `: ${reasons.join(" or ") || "spacing, or a part that is not shown"}` : "";
  return parts.length > 0 ? [`differs in ${formatList(parts, 8)}${explanation}`] : [];
}

export function describeReachingHooks(hooks: readonly HookRef[], quote: Quote): string[] {
  const bySource = new Map<Safe, Set<Safe>>();
  for (const { source, event } of hooks) memo(bySource, source, () => new Set()).add(event);
  const descriptions = [...bySource].map(
    ([source, events]) => `${formatList([...events].map(quote), 12)} in ${quote(source)}`,
  );
  return descriptions.length > 0 ? [`reached by ${formatList(descriptions, 4)}`] : [];
}

const NEWLY_WATCHED =
  "newly watched: your baseline is from an earlier release that may not have watched this, so it may or may not be new";
const PARTLY_NEWLY_WATCHED =
  "newly watched: your baseline is from an earlier release that did not watch the part that differs, so it may not be new";
const NO_LONGER_WATCHED =
  "accepted under an earlier release and not found now: it was edited or removed, or is no longer watched";

/** Describes how a change relates to what the user accepted elsewhere, or under an earlier release. */
export function describeAcceptance({ old, acceptedIn, newlyWatched, noLongerWatched }: Change, quote: Quote): string[] {
  return [
    ...(acceptedIn ? [`identical to an entry accepted in ${quote(acceptedIn)}`] : []),
    ...(newlyWatched ? [old ? PARTLY_NEWLY_WATCHED : NEWLY_WATCHED] : []),
    ...(noLongerWatched ? [NO_LONGER_WATCHED] : []),
  ];
}

function describeNames(quote: Quote, label: string, names: readonly Safe[] = []): string[] {
  return names.length > 0 ? [`${label} ${formatList(names.map(quote), MAX_LISTED_NAMES)}`] : [];
}

/** Names the environment variables and headers that a change affects. Their values are never shown. */
function describeEnvAndHeaders({ change, entry, now, differs = [], envAndHeaders }: Change, quote: Quote): string[] {
  if (envAndHeaders)
    return [
      ...describeNames(quote, "adds", envAndHeaders.added),
      ...describeNames(quote, "changes", envAndHeaders.changed),
      ...describeNames(quote, "removes", envAndHeaders.removed),
    ];
  // The entry is new, or the old entry did not store these names, so only the current ones can be listed.
  const mayDiffer = change === "ADDED" || differs.some((field) => !FIELDS_SHOWN_IN_LINE.has(field));
  return now && mayDiffer
    ? describeNames(
        quote,
        change === "ADDED" ? "sets" : "now sets",
        (entry.envAndHeaders ?? []).map(({ name }) => name),
      )
    : [];
}

/** For a watched folder: names the files that differ, or all its files if there is no earlier version. */
function describeFolderFiles({ now, files }: Pick<Change, "now" | "files">, quote: Quote): string[] {
  if (!files)
    return describeNames(
      quote,
      "contains",
      now?.files?.map(({ name }) => name),
    );
  return [
    ...describeNames(quote, "changed:", files.changed),
    ...describeNames(quote, "added:", files.added),
    ...describeNames(quote, "no longer included:", files.removed),
  ];
}

/** Describes a hook's `if` condition, and the old one if it differs. */
function describeCondition({ condition }: Entry, old: Entry | undefined, quote: Quote): string[] {
  const oldCondition =
    old?.condition !== undefined && old.condition !== condition ? `was only if ${quote(old.condition)}` : undefined;
  if (condition === undefined) return oldCondition ? [`runs always (${oldCondition})`] : [];
  return [`only if ${quote(condition)}${oldCondition ? ` (${oldCondition})` : ""}`];
}

/** Each text completes a sentence that starts with "the hook cannot". */
const LOST_BLOCKING: Record<BlockingSwitch, string> = {
  async: "block actions: it runs in the background",
  once: "block actions after its first run",
  failClosed: "block actions when it fails or times out",
  onFailure: "block actions when it fails or times out",
};

/** Describes how a hook blocks less than its old version did or, without `old`, than a hook with no switches. */
function describeWeakenedBlocking(entry: Entry, old?: Entry): string[] {
  const weakened = listWeakenedSwitches(old ? getSwitches(old) : [], getSwitches(entry));
  return [
    ...new Set(weakened.map((name) => `${old ? "the hook can no longer" : "the hook cannot"} ${LOST_BLOCKING[name]}`)),
  ];
}

/** Describes the part of a long command that its line omits. `formatHint` names the flag or command that shows it. */
function describeTruncatedPart(
  { fullLine, id }: ScannedEntry,
  quote: Quote,
  formatHint: (id: string) => string,
): string[] {
  if (!fullLine) return [];
  const truncatedSpan = { start: MAX_LINE_LENGTH - 1, end: fullLine.length };
  const names = formatCommandTargets(findCommandTargets([fullLine], "shell", truncatedSpan), quote);
  const size = formatCount(truncatedSpan.end - truncatedSpan.start, "more character");
  return [`line truncated: ${size}${names && `, with ${names}`}; see all of it with ${formatHint(id)}`];
}

/** Shows the differences in the part of a long command that its line omits. */
function describeWindows({ windows = [] }: Evidence, quote: Quote): string[] {
  return windows.flatMap(({ now, was }) => [
    `the truncated part now has: ${quote(now)}`,
    ...(was ? [`the truncated part had: ${quote(was)}`] : []),
  ]);
}

export function describeVersions({ from, to }: NonNullable<History["versions"]>, quote: Quote): string {
  if (!from) return `in version ${quote(to)} of the plugin`;
  return from === to
    ? `changed without a plugin update: the version is still ${quote(to)}`
    : `the plugin went from ${quote(from)} to ${quote(to)}`;
}

export function describeCommit({ hash, author, date, subject }: Commit, quote: Quote): string {
  return `commit ${hash} by ${quote(author)} on ${quote(date)}: ${quote(subject)}`;
}

/** Names the plugin update or the commits that made a change. */
function describeHistory(
  { commits, moreCommits, isUncommitted, acceptedCommit, versions }: History,
  quote: Quote,
): string[] {
  return [
    ...(versions ? [describeVersions(versions, quote)] : []),
    ...(isUncommitted ? ["this change is not committed"] : []),
    ...commits.map((commit) => describeCommit(commit, quote)),
    ...(acceptedCommit ? [`the accepted version is in commit ${acceptedCommit}, which this branch does not have`] : []),
    ...(moreCommits > 0 ? [`and ${formatCount(moreCommits, "earlier commit")}`] : []),
  ];
}

export interface RemarkFormatter {
  /** Returns the same remarks as `forEntry`, except the one that says how to see a truncated line in full. */
  forEntryInFull(entry: ScannedEntry): string[];
  /** Returns the remarks for an entry that is shown by itself, as in `list`. */
  forEntry(entry: ScannedEntry): string[];
  /** Returns the remarks for a change, including its evidence. */
  forChange(change: Change): string[];
}

/**
 * Creates the formatter for one report. Many scripts share one list of reaching hooks, so each list's text is cached.
 * With `isRevision` the remarks do not suggest `explain`, which cannot read a git revision.
 */
export function createRemarkFormatter(quote: Quote, isRevision = false): RemarkFormatter {
  const reachedByCache = new Map<readonly HookRef[], string[]>();
  const formatExplainHint = (id: string): string => `explain --only ${id}`;
  const formatPatchHint = (id: string): string => (isRevision ? "--patch" : `--patch, or ${formatExplainHint(id)}`);
  const describeFacts = (entry: Entry, old?: Entry): string[] => {
    const { reachedBy, notes = [] } = entry;
    const scannedFacts = asScanned(entry)?.facts ?? [];
    return [
      ...describeCondition(entry, old, quote),
      ...scannedFacts.map(quote),
      ...(reachedBy ? memo(reachedByCache, reachedBy, () => describeReachingHooks(reachedBy, quote)) : []),
      ...notes.map(quote),
    ];
  };
  const forChange = (change: Change): string[] => {
    const { entry, now, old, evidence = {} } = change;
    const { values = [], fullLine, isComplete, history, patch } = evidence;
    return [
      ...(change.isMoved && old ? [`moved from ${quote(old.source)}, with the same contents`] : []),
      ...describeDifferingFields(change, quote),
      // An earlier release did not store the switches, so do not claim that the hook used to block.
      ...(now ? describeWeakenedBlocking(now, change.newlyWatched ? undefined : old) : []),
      ...values.map((value) => `now ${quote(value)}`),
      ...describeEnvAndHeaders(change, quote),
      ...describeFolderFiles(change, quote),
      ...describeWindows(evidence, quote),
      ...(fullLine
        ? [`in full: ${quote(fullLine)}`]
        : now && !isComplete
          ? describeTruncatedPart(now, quote, formatPatchHint)
          : []),
      ...describeFacts(entry, now && old).filter(
        (fact) => !values.some((value) => fact === quote(prefixSafe(FIELD_FACT_PREFIX, value))),
      ),
      ...describeAcceptance(change, quote),
      ...(change.byMerge ? ["made by the merge commit itself: none of the merged commits has this change"] : []),
      ...(history ? describeHistory(history, quote) : []),
      ...(patch?.notes ?? []).map(quote),
    ];
  };
  const forEntryInFull = (entry: ScannedEntry): string[] => [
    ...describeFolderFiles({ now: entry }, quote),
    ...describeWeakenedBlocking(entry),
    ...describeFacts(entry),
  ];
  return {
    forEntryInFull,
    forEntry: (entry) => [...describeTruncatedPart(entry, quote, formatExplainHint), ...forEntryInFull(entry)],
    forChange,
  };
}
