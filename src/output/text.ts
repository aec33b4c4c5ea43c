import type { Change } from "../baseline/compare.ts";
import type { Entry, Seen } from "../entries/entry.ts";
import type { Safe } from "../entries/safe.ts";
import { WHENS } from "../readers/reader.ts";
import { asIs, counted, labelsOf, remarksOn, remarksOnChange } from "./phrases.ts";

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
  return lines(
    changes.flatMap((one) => {
      const { change, entry, now, old } = one;
      const word = style.colour ? `\x1b[1;${COLOURS[change]}m${change}\x1b[0m` : change;
      return [
        `${word}${" ".repeat(8 - change.length)}${heading(entry, now?.lineNumber(), style)}`,
        INDENT + entry.line,
        ...(now && old ? [`     was ${old.entry.line}`] : []),
        ...remarksOnChange(one, asIs).map((remark) => `       - ${remark}`),
      ];
    }),
  );
}

export function entriesText(seen: readonly Seen[], style: TextStyle): string {
  return lines(
    seen.flatMap(({ entry, lineNumber }) => [
      heading(entry, lineNumber(), style),
      INDENT + entry.line,
      ...remarksOn(entry, asIs).map((remark) => `       - ${remark}`),
    ]),
  );
}

export function firstRunSummary(seen: readonly Seen[], place: string): string {
  const counts = WHENS.map((when) => `${seen.filter(({ entry }) => entry.when === when).length} ${when}`);
  return `First run: recorded ${counted(seen.length, "entry", "entries")} (${counts.join(", ")}) in ${place}`;
}

export function firstRunText(seen: readonly Seen[], path: Safe, style: TextStyle): string {
  const atStart = seen.filter(({ entry }) => entry.when === "start");
  const warning = atStart.length > 0 ? ["These are now trusted, so look them over:"] : [];
  return lines([firstRunSummary(seen, path), ...warning]) + entriesText(atStart, style);
}
