import type { Change } from "../model/change.ts";
import { type Entry, WHENS } from "../model/entry.ts";
import type { Safe } from "../model/safe.ts";
import { asIs, counted, labelsOf, nothingFound } from "./phrases.ts";
import { remarksWith } from "./remarks.ts";
import type { Report } from "./report.ts";

export interface TextStyle {
  colour: boolean;
  /** Show ids and line numbers. */
  verbose: boolean;
  /** The changes are between git revisions. */
  isRevision?: boolean;
}

const INDENT = " ".repeat(9);
const COLOURS = { ADDED: 31, CHANGED: 33, REMOVED: 36 };
const PATCH_COLOURS: Readonly<Record<string, number>> = { "+": 32, "-": 31, "@": 36, "~": 33 };

export function lines(all: readonly string[]): string {
  return all.map((line) => `${line}\n`).join("");
}

function heading(entry: Entry, lineNumber: number | undefined, { verbose }: TextStyle): string {
  const source = verbose && lineNumber ? `${entry.source}:${lineNumber}` : entry.source;
  return [
    `${entry.when} ${entry.event}`,
    source,
    ...labelsOf(entry, asIs),
    ...(verbose ? [`id ${entry.id}`] : []),
  ].join("  ");
}

function changeLines({ change, entry, now, old }: Change, style: TextStyle): string[] {
  const word = style.colour ? `\x1b[1;${COLOURS[change]}m${change}\x1b[0m` : change;
  return [
    `${word}${" ".repeat(8 - change.length)}${heading(entry, now?.lineNumber, style)}`,
    INDENT + entry.line,
    ...(now && old ? [`     was ${old.line}`] : []),
  ];
}

function patchLine(line: Safe, { colour }: TextStyle): string {
  const code = colour ? PATCH_COLOURS[line.charAt(0)] : undefined;
  return INDENT + (code ? `\x1b[${code}m${line}\x1b[0m` : line);
}

export function changesText(changes: readonly Change[], style: TextStyle): string {
  const remarks = remarksWith(asIs, style.isRevision);
  return lines(
    changes.flatMap((one) => [
      ...changeLines(one, style),
      ...remarks.onChange(one).map((remark) => `       - ${remark}`),
      ...(one.evidence?.patch?.lines ?? []).map((line) => patchLine(line, style)),
    ]),
  );
}

/** Each change and what it runs, without its evidence. A script's line is only a hash. */
export function overviewText(changes: readonly Change[], style: TextStyle): string {
  return lines(
    changes.flatMap((one) =>
      changeLines(one, style)
        .slice(0, one.entry.type === "script" ? 1 : 2)
        .map((line) => `  ${line}`),
    ),
  );
}

export function entriesText(entries: readonly Entry[], style: TextStyle): string {
  const remarks = remarksWith(asIs);
  return lines(
    entries.flatMap((entry) => [
      heading(entry, entry.lineNumber, style),
      INDENT + entry.line,
      ...remarks.on(entry).map((remark) => `       - ${remark}`),
    ]),
  );
}

export function firstRunSummary(entries: readonly Entry[], place: string): string {
  const counts = WHENS.map((when) => `${entries.filter((entry) => entry.when === when).length} ${when}`);
  return `First run: recorded ${counted(entries.length, "entry", "entries")} (${counts.join(", ")}) in ${place}`;
}

export function firstRunText({ entries, deep }: Report, path: Safe, style: TextStyle): string {
  const atStart = entries.filter((entry) => entry.when === "start");
  const warning = atStart.length > 0 ? ["These are now trusted, so look them over:"] : [];
  return (
    lines([firstRunSummary(entries, path), ...warning]) +
    (entries.length > 0 ? entriesText(atStart, style) : nothingFound(deep))
  );
}
