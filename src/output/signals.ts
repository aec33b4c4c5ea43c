// Puts signals into words: the lines under a change, and the "Look first" block of everything that ranks high.
import { memo } from "../memo.ts";
import type { Change } from "../model/change.ts";
import type { Entry } from "../model/entry.ts";
import { type Assessment, RISKS, type Signal } from "../model/risk.ts";
import { abridge } from "../redact/abridge.ts";
import { asScanned } from "../scan/entries/as-scanned.ts";
import { formatCount, formatEntryLabels, formatList, quoteAsIs } from "./phrases.ts";

/** A change or an entry, with its risk. */
export interface Assessed {
  entry: Entry;
  assessment?: Assessment;
}

/** The most signals that are listed under one change, or under one group of scripts. */
export const MAX_LISTED_SIGNALS = 6;
/** The items of the block share this many quoted lines, although each item gets at least one. */
const MAX_QUOTED_LINES = 8;
const MAX_JOINED_SENTENCES = 3;
const MAX_QUOTED_COMMAND_LENGTH = 240;

export function isHighRisk({ assessment }: Pick<Assessed, "assessment">): boolean {
  return assessment?.risk === "high";
}

/** Returns a copy with the highest risk first. Items of equal risk keep their order. */
export function sortByRisk<Item extends Pick<Assessed, "assessment">>(items: readonly Item[]): Item[] {
  const getRank = ({ assessment }: Item): number => RISKS.indexOf(assessment?.risk ?? "low");
  return items.toSorted((a, b) => getRank(a) - getRank(b));
}

/** Returns where a signal is, such as `steps/one.js, line 3`, or "" if the entry's own line is the evidence. */
function formatSignalPlace({ file, lineNumber }: Signal): string {
  return [file, lineNumber && `line ${lineNumber}`].filter(Boolean).join(", ");
}

/** Returns a signal's sentence, followed by its host or path if the sentence does not name it. */
export function formatSignalSentence({ sentence, host, path }: Signal): string {
  const unnamed = [path, host].filter((name) => name && !sentence.includes(name));
  return unnamed.length > 0 ? `${sentence} (${unnamed.join(", ")})` : sentence;
}

export function describeOmittedSignals(count: number): string[] {
  return count > 0 ? [`and ${formatCount(count, "more signal")}; --verbose lists them`] : [];
}

/** Returns a remark for each new signal of a change. With `quotesLines`, one of high risk ends with its line. */
export function describeSignals(
  { change, assessment }: Change,
  { showsAll, quotesLines }: { showsAll?: boolean; quotesLines: boolean },
): string[] {
  const remarks = new Set(
    assessment?.signals.map((signal) => {
      const isHigh = signal.risk === "high";
      const readsAsNew = change === "CHANGED" && !["weakens-guard", "unread-code"].includes(signal.kind);
      const lead = isHigh ? "high risk: " : readsAsNew ? "now " : "";
      const place = formatSignalPlace(signal);
      const quoted = isHigh && quotesLines && signal.line ? `: ${signal.line}` : "";
      return `${lead}${formatSignalSentence(signal)}${place && ` (${place})`}${quoted}`;
    }),
  );
  const listed = [...remarks].slice(0, showsAll ? undefined : MAX_LISTED_SIGNALS);
  return [...listed, ...describeOmittedSignals(remarks.size - listed.length)];
}

/** Returns one sentence for a whole alarm, if some of its signals could not be compared with older ones. */
export function describeUncomparedSignals(changes: readonly Change[]): string[] {
  const count = changes.filter(({ assessment }) => assessment?.mayNotBeNew && assessment.signals.length > 0).length;
  const subject = changes.length === 1 ? "this entry" : `${count} of these entries`;
  return count > 0
    ? [`An earlier release stored nothing to compare with, so what ${subject} can do may not be new.`]
    : [];
}

/** Returns a signal's place and line. A command is its own evidence, but a script's own line is only a hash. */
function formatEvidence(signal: Signal, entry: Entry): string {
  const fullLine = asScanned(entry)?.fullLine;
  const command = fullLine ? abridge(fullLine, MAX_QUOTED_COMMAND_LENGTH) : entry.line;
  const line = signal.line ?? (entry.type === "script" ? undefined : command);
  return [formatSignalPlace(signal), line].filter(Boolean).join(": ");
}

/** Returns the sentences of an item's high signals, keyed by their evidence. One line may be the evidence of several. */
function groupSentencesByEvidence({ entry, assessment }: Assessed): [evidence: string, sentences: string[]][] {
  const groups = new Map<string, Set<string>>();
  for (const signal of assessment?.signals ?? [])
    if (signal.risk === "high")
      memo(groups, formatEvidence(signal, entry), () => new Set()).add(formatSignalSentence(signal));
  return [...groups].map(([evidence, sentences]) => [evidence, [...sentences]]);
}

/** Quotes up to `maxQuoted` lines, each under its sentences. The last one's sentences also name the other signals. */
function formatQuotedSignals(groups: readonly [string, string[]][], maxQuoted: number, maxJoined: number): string[] {
  const quoted = groups.slice(0, maxQuoted);
  const named = new Set(quoted.flatMap(([, sentences]) => sentences));
  const others = new Set(groups.flatMap(([, sentences]) => sentences.filter((sentence) => !named.has(sentence))));
  return quoted.flatMap(([evidence, sentences], index) => {
    const rest =
      index === quoted.length - 1 && others.size > 0 ? `; elsewhere ${formatList([...others], maxJoined)}` : "";
    return [`    ${formatList(sentences, maxJoined)}${rest}`, ...(evidence ? [`      ${evidence}`] : [])];
  });
}

/**
 * Returns the lines that list items of high risk, each with its high signals and their evidence. Items with the same
 * evidence share it. No line has a change's kind, because programs find the changes of an alarm by that word.
 */
export function formatHighRiskItems(items: readonly Assessed[], showsAll = false): string[] {
  const byEvidence = new Map<string, { groups: [string, string[]][]; headings: string[] }>();
  for (const item of items.filter(isHighRisk)) {
    const { entry } = item;
    const groups = groupSentencesByEvidence(item);
    const heading = ["", `${entry.when} ${entry.event}`, entry.source, ...formatEntryLabels(entry, quoteAsIs)];
    memo(byEvidence, JSON.stringify(groups), () => ({ groups, headings: [] })).headings.push(heading.join("  "));
  }
  const maxQuoted = showsAll ? Number.POSITIVE_INFINITY : Math.max(1, Math.floor(MAX_QUOTED_LINES / byEvidence.size));
  const maxJoined = showsAll ? Number.POSITIVE_INFINITY : MAX_JOINED_SENTENCES;
  return [...byEvidence.values()].flatMap(({ groups, headings }) => [
    ...headings,
    ...formatQuotedSignals(groups, maxQuoted, maxJoined),
  ]);
}

/** Returns the lines of the block that ends an alarm or a first run. There are none if nothing ranks high. */
export function formatLookFirst(
  items: readonly Assessed[],
  { colour, showsAll, isFirstRun }: { colour: boolean; showsAll?: boolean; isFirstRun?: boolean },
): string[] {
  const count = items.filter(isHighRisk).length;
  if (count === 0) return [];
  const subject = isFirstRun ? formatCount(count, "trusted entry", "trusted entries") : formatCount(count, "change");
  const title = `Look first: ${subject} of high risk`;
  return ["", colour ? `\x1b[1;31m${title}\x1b[0m` : title, ...formatHighRiskItems(items, showsAll)];
}
