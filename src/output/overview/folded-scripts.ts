// Sums up the scripts of one plugin or repository in a few lines: how many, how much, and what is new in what they do.
import { memo } from "../../memo.ts";
import type { Change } from "../../model/change.ts";
import { type Entry, WHENS } from "../../model/entry.ts";
import { asScanned } from "../../scan/entries/as-scanned.ts";
import { isFileOrFolder } from "../../scan/entries/file-entries.ts";
import { formatCount, formatList, quoteAsIs } from "../phrases.ts";
import { describeAcceptance } from "../remarks.ts";
import { describeOmittedSignals, formatSignalSentence, isHighRisk, MAX_LISTED_SIGNALS } from "../signals.ts";
import { formatKind, formatRemark, INDENT, type TextStyle } from "../text.ts";
import { findSharedFolder } from "./paths.ts";

const MAX_NAMES_WIDTH = 100;
const MAX_SHARED_REMARKS = 4;

export const NOTHING_NEW = "no new capability found";

interface ChangedFile {
  path: string;
  kind: Change["change"] | "MOVED";
  change: Change;
}

/** Only a script file or a watched folder may be counted instead of shown, and only if it does not rank high. */
export function isFoldable(change: Change): boolean {
  return isFileOrFolder(change.entry) && !isHighRisk(change);
}

/** Whether a script was searched for new signals, and has none. */
export function hasNothingNew({ now, assessment }: Change): boolean {
  return now?.type === "script" && assessment?.signals.length === 0;
}

/** Returns, for example, `12 lines added, 3 removed`, or "" if no line is known to differ. */
export function formatLineCounts(changes: readonly Change[]): string {
  const counts = changes.flatMap(({ evidence }) => evidence?.lineCounts ?? []);
  const added = counts.reduce((sum, count) => sum + count.added, 0);
  const removed = counts.reduce((sum, count) => sum + count.removed, 0);
  if (added + removed === 0) return "";
  const text =
    added > 0
      ? `${formatCount(added, "line")} added${removed > 0 ? `, ${removed} removed` : ""}`
      : `${formatCount(removed, "line")} removed`;
  return counts.length < changes.length ? `at least ${text}` : text;
}

/** Lists the one file of a script, or the files of a watched folder that differ. */
export function listFiles(change: Change): ChangedFile[] {
  const { entry, files, isMoved } = change;
  const toFiles = (kind: ChangedFile["kind"], names: readonly string[]): ChangedFile[] =>
    names.map((name) => ({ path: entry.source + name, kind, change }));
  if (files)
    return [
      ...toFiles("CHANGED", files.changed),
      ...toFiles("ADDED", files.added),
      ...toFiles("REMOVED", files.removed),
    ];
  return toFiles(isMoved ? "MOVED" : change.change, entry.files?.map(({ name }) => name) ?? [""]);
}

/** Returns, for example, `5 files (2 added, 3 changed)`. The kinds are left out if the heading gives the only one. */
function formatFileCounts(files: readonly ChangedFile[], headingKind: Change["change"]): string {
  const total = formatCount(files.length, "file");
  if (files.every(({ kind }) => kind === headingKind)) return total;
  const counts = ["ADDED", "CHANGED", "MOVED", "REMOVED"].flatMap((wanted) => {
    const count = files.filter(({ kind }) => kind === wanted).length;
    return count > 0 ? [`${count} ${wanted.toLowerCase()}`] : [];
  });
  return `${total} (${counts.join(", ")})`;
}

/** Names as many files as fit a line. An edit that no commit explains comes first, and then a new file. */
function formatFileNames(files: readonly ChangedFile[], folder: string): string {
  const getRank = ({ kind, change }: ChangedFile): number =>
    change.evidence?.history?.isUncommitted ? 0 : kind === "ADDED" ? 1 : kind === "REMOVED" ? 3 : 2;
  const names = files.toSorted((a, b) => getRank(a) - getRank(b)).map(({ path }) => path.slice(folder.length));
  let width = 0;
  const fitting = names.filter((name) => {
    width += name.length + 2;
    return width <= MAX_NAMES_WIDTH;
  });
  return formatList(names, Math.max(fitting.length, 1));
}

/** Gives each new signal once, with the files that have it. */
function describeNewSignals(changes: readonly Change[], folder: string, { isFirstRun }: TextStyle): string[] {
  const filesBySentence = new Map<string, Set<string>>();
  for (const { entry, assessment } of changes)
    for (const signal of assessment?.signals ?? []) {
      const name = (entry.source + (signal.file ?? "")).slice(folder.length);
      memo(filesBySentence, formatSignalSentence(signal), () => new Set()).add(name);
    }
  const listed = [...filesBySentence].slice(0, MAX_LISTED_SIGNALS);
  return [
    ...listed.map(([sentence, names]) => `${isFirstRun ? "" : "new: "}${sentence} (${formatList([...names], 2)})`),
    ...describeOmittedSignals(filesBySentence.size - listed.length),
  ];
}

/** Gives the remarks that still matter for a folded script, such as "newly watched", each with a count. */
function describeSharedRemarks(changes: readonly Change[]): string[] {
  const counts = new Map<string, number>();
  for (const change of changes)
    for (const remark of [...(asScanned(change.entry)?.facts ?? []), ...describeAcceptance(change, quoteAsIs)])
      counts.set(remark, (counts.get(remark) ?? 0) + 1);
  const remarks = [...counts].map(([remark, count]) =>
    count < changes.length ? `${count} of them: ${remark}` : remark,
  );
  const omitted = remarks.splice(MAX_SHARED_REMARKS);
  return omitted.length > 0 ? [...remarks, `and ${formatCount(omitted.length, "more remark")}`] : remarks;
}

/** Names only the events that run some scripts, where a list of their hooks would take too much room. */
export function describeEvents(entries: readonly Entry[]): string[] {
  const hookLists = new Set(entries.map(({ reachedBy }) => reachedBy ?? []));
  const events = new Set([...hookLists].flatMap((hooks) => hooks.map(({ event }) => event)));
  return events.size > 0 ? [`reached by ${formatList([...events], 3)}`] : [];
}

export function formatFoldedScripts(changes: readonly Change[], style: TextStyle): string[] {
  const files = changes.flatMap(listFiles);
  const folder = findSharedFolder(files.map(({ path }) => path));
  const kind =
    (["ADDED", "REMOVED"] as const).find((one) => changes.every(({ change }) => change === one)) ?? "CHANGED";
  const when = WHENS.find((one) => changes.some(({ entry }) => entry.when === one));
  const size = [formatFileCounts(files, kind), formatLineCounts(changes)].filter(Boolean).join(", ");
  const signals = describeNewSignals(changes, folder, style);
  const isNothingNew = signals.length === 0 && !style.isFirstRun && changes.some(hasNothingNew);
  const summary = [...(isNothingNew ? [NOTHING_NEW] : []), ...describeEvents(changes.map(({ entry }) => entry))].join(
    "; ",
  );
  return [
    `${formatKind(kind, style)}${when} scripts  ${folder || "./"}  ${size}`,
    INDENT + formatFileNames(files, folder),
    ...[...signals, ...describeSharedRemarks(changes), ...(summary ? [summary] : [])].map(formatRemark),
  ];
}
