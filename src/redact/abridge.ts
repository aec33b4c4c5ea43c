// Shortens long text for display, and names the programs, scripts and hosts in the part that is left out, so that
// padding a command cannot hide what it runs.
import type { Safe } from "../model/safe.ts";
import { excerptSafe, prefixSafe, toSafeText } from "./safe.ts";
import { findPrograms, findScripts, findUrls, isScriptName } from "./text/command-targets.ts";
import { parseLayout, type Span, type TextSyntax } from "./text/layout.ts";

/** The keys appear in JSON reports and in text output. */
export type CommandTargets = Record<"programs" | "scripts" | "hosts", Safe[]>;

const MAX_LISTED_NAMES = 12;

/** Finds the programs, scripts and hosts in some lines. With `span`, only those that overlap it are returned. */
export function findCommandTargets(lines: readonly Safe[], syntax: TextSyntax = "shell", span?: Span): CommandTargets {
  // An escaped line break (`\n`) starts a new command, and so does a label for another OS (`[windows: `). Replace each
  // with a `;` that is padded to the same length, so that offsets do not move.
  const text = lines
    .join("\n")
    .replace(/\\[nr]|(?<=^| )\[[\w :]{1,40}?: /g, (separator) => ";".padEnd(separator.length));
  const { start, end } = span ?? { start: 0, end: text.length };
  const toNames = (spans: Iterable<Span>): Safe[] => {
    const overlapping = [...spans].filter((target) => target.end > start && target.start < end);
    const names = overlapping.map((target) => text.slice(target.start, target.end).replace(/["']|\]$/g, ""));
    return [...new Set(names)].filter((name) => /\w/.test(name)).map((name) => toSafeText(name, 100, "path"));
  };
  const hosts = toNames(findUrls(text).flatMap((url) => url.hosts));
  const programs = parseLayout(text, syntax, true).commands.flatMap((words) => findPrograms(text, words));
  return {
    programs: toNames(programs.sort((a, b) => a.start - b.start)).filter(
      (name) => !isScriptName(name) && !name.includes("://"),
    ),
    scripts: toNames(
      [...findScripts(text)].map((path) =>
        text.startsWith("//", path.start) ? { ...path, start: path.nameStart } : path,
      ),
    ).filter((name) => !hosts.includes(name)),
    hosts,
  };
}

/** Formats the names as `programs a, b; host c`. The middle of a long list is replaced with a count. */
export function formatCommandTargets(targets: CommandTargets, quote: (name: Safe) => string): string {
  const parts = Object.entries(targets).flatMap(([kind, names]) => {
    const half = MAX_LISTED_NAMES / 2;
    const shown =
      names.length > MAX_LISTED_NAMES
        ? [
            ...names.slice(0, half).map(quote),
            `${names.length - MAX_LISTED_NAMES} more`,
            ...names.slice(-half).map(quote),
          ]
        : names.map(quote);
    return names.length > 0 ? [`${names.length === 1 ? kind.slice(0, -1) : kind} ${shown.join(", ")}`] : [];
  });
  return parts.join("; ");
}

/**
 * Returns `span` of the text. If it is longer than `maxLength`, its middle is replaced with a note such as
 * `[900 characters left out, with program curl]`. The note does not count towards the length.
 */
export function abridge(
  whole: Safe,
  maxLength: number,
  syntax?: TextSyntax,
  span: Span = { start: 0, end: whole.length },
): Safe {
  const { start, end } = span;
  if (end - start <= maxLength) return excerptSafe(whole, start, end);
  const middle = { start: start + (maxLength >> 1), end: end - (maxLength >> 1) };
  const names = formatCommandTargets(findCommandTargets([whole], syntax, middle), (name) => name);
  const note = `[${middle.end - middle.start} characters left out${names && `, with ${names}`}]`;
  return prefixSafe(excerptSafe(whole, start, middle.start) + note, excerptSafe(whole, middle.end, end));
}
