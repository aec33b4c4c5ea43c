// What can be said of the part of a text that is not shown.
import type { Safe } from "../model/safe.ts";
import { isScriptName, programsIn, scriptsIn, urlsIn } from "./rules/landmarks.ts";
import { type Holds, layoutOf, type Span } from "./rules/layout.ts";
import { excerpt, joined, safe } from "./safe.ts";

export type Landmarks = Record<"programs" | "scripts" | "hosts", Safe[]>;

const MOST_NAMED = 12;

/** The names in some lines, or those that reach into a span of the one line. */
export function landmarksIn(lines: readonly Safe[], holds: Holds = "shell", span?: Span): Landmarks {
  // A spelled-out line break and another system's label each start a command. Every offset stays as it is.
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

/** `programs a, b; hosts c`. A long list keeps its two ends, and says how many it leaves out. */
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

/** A span of a text in about so many characters: its two ends, and what is named between them. */
export function abridged(whole: Safe, most: number, holds?: Holds, span: Span = { start: 0, end: whole.length }): Safe {
  const { start, end } = span;
  if (end - start <= most) return excerpt(whole, start, end);
  const middle = { start: start + (most >> 1), end: end - (most >> 1) };
  const names = landmarksText(landmarksIn([whole], holds, middle), (name) => name);
  const gap = `[${middle.end - middle.start} characters left out${names && `, with ${names}`}]`;
  return joined(excerpt(whole, start, middle.start) + gap, excerpt(whole, middle.end, end));
}
