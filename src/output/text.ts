import type { Change } from "../model/change.ts";
import { type Entry, WHENS } from "../model/entry.ts";
import type { Safe } from "../model/safe.ts";
import { asIs, counted, labelsOf, remarksWith } from "./phrases.ts";

export interface TextStyle {
  colour: boolean;
  /** Show ids and line numbers. */
  verbose: boolean;
}

const INDENT = " ".repeat(9);
const COLOURS = { ADDED: 31, CHANGED: 33, REMOVED: 36 };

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

export function changesText(changes: readonly Change[], style: TextStyle): string {
  const remarks = remarksWith(asIs);
  return lines(
    changes.flatMap((one) => {
      const { change, entry, now, old } = one;
      const word = style.colour ? `\x1b[1;${COLOURS[change]}m${change}\x1b[0m` : change;
      return [
        `${word}${" ".repeat(8 - change.length)}${heading(entry, now?.lineNumber, style)}`,
        INDENT + entry.line,
        ...(now && old ? [`     was ${old.line}`] : []),
        ...remarks.onChange(one).map((remark) => `       - ${remark}`),
      ];
    }),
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

export function firstRunText(entries: readonly Entry[], path: Safe, style: TextStyle): string {
  const atStart = entries.filter((entry) => entry.when === "start");
  const warning = atStart.length > 0 ? ["These are now trusted, so look them over:"] : [];
  return lines([firstRunSummary(entries, path), ...warning]) + entriesText(atStart, style);
}
