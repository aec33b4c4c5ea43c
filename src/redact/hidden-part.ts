// Shortens long text for display, and names the programs, scripts and hosts in the part that is left out, so that
// padding a command cannot hide what it runs.
import type { Safe } from "../model/safe.ts";
import { isScriptName, programsIn, scriptsIn, urlsIn } from "./rules/landmarks.ts";
import { type Holds, layoutOf, type Span } from "./rules/layout.ts";
import { excerpt, joined, safe } from "./safe.ts";

/** The keys appear in JSON reports and in text output. */
export type Landmarks = Record<"programs" | "scripts" | "hosts", Safe[]>;

const MOST_NAMED = 12;

/** Finds the programs, scripts and hosts in some lines. With `span`, only those that overlap it are returned. */
export function landmarksIn(lines: readonly Safe[], holds: Holds = "shell", span?: Span): Landmarks {
  // An escaped line break (`\n`) starts a new command, and so does a label for another OS (`[windows: `). Replace each
  // with a `;` that is padded to the same length, so that offsets do not move.
  const text = lines.join("\n").replace(/\\[nr]|(?<=^| )\[[\w :]{1,40}?: /g, (mark) => ";".padEnd(mark.length));
  const { start, end } = span ?? { start: 0, end: text.length };
  const named = (spans: Iterable<Span>): Safe[] => {
    const inside = [...spans].filter((one) => one.end > start && one.start < end);
    const names = inside.map((one) => text.slice(one.start, one.end).replace(/["']|\]$/g, ""));
    return [...new Set(names)].filter((name) => /\w/.test(name)).map((name) => safe(name, 100, "path"));
  };
  const hosts = named(urlsIn(text).flatMap((url) => url.hosts));
  const programs = layoutOf(text, holds, true).commands.flatMap((words) => programsIn(text, words));
  return {
    programs: named(programs.sort((a, b) => a.start - b.start)).filter(
      (name) => !isScriptName(name) && !name.includes("://"),
    ),
    scripts: named(
      [...scriptsIn(text)].map((path) => (text.startsWith("//", path.start) ? { ...path, start: path.name } : path)),
    ).filter((name) => !hosts.includes(name)),
    hosts,
  };
}

/** Formats the names as `programs a, b; host c`. The middle of a long list is replaced with a count. */
export function landmarksText(landmarks: Landmarks, quote: (name: Safe) => string): string {
  const parts = Object.entries(landmarks).flatMap(([kind, names]) => {
    const half = MOST_NAMED / 2;
    const shown =
      names.length > MOST_NAMED
        ? [...names.slice(0, half).map(quote), `${names.length - MOST_NAMED} more`, ...names.slice(-half).map(quote)]
        : names.map(quote);
    return names.length > 0 ? [`${names.length === 1 ? kind.slice(0, -1) : kind} ${shown.join(", ")}`] : [];
  });
  return parts.join("; ");
}

/**
 * Returns `span` of the text. If it is longer than `maxLength`, its middle is replaced with a note such as
 * `[900 characters left out, with program curl]`. The note does not count towards the length.
 */
export function abridged(whole: Safe, most: number, holds?: Holds, span: Span = { start: 0, end: whole.length }): Safe {
  const { start, end } = span;
  if (end - start <= most) return excerpt(whole, start, end);
  const middle = { start: start + (most >> 1), end: end - (most >> 1) };
  const names = landmarksText(landmarksIn([whole], holds, middle), (name) => name);
  const gap = `[${middle.end - middle.start} characters left out${names && `, with ${names}`}]`;
  return joined(excerpt(whole, start, middle.start) + gap, excerpt(whole, middle.end, end));
}
