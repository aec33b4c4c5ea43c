// Small wording helpers and sentences that the output formats share.
import type { Entry, ScannedEntry } from "../model/entry.ts";
import type { Safe } from "../model/safe.ts";

/** Wraps or escapes text that came from a file, so that a format such as Markdown cannot treat it as markup. */
export type Quote = (text: Safe) => string;
export const quoteAsIs: Quote = (text) => text;

/** Returns, for example, `1 change` or `3 changes`. */
export function formatCount(count: number, singular: string, plural = `${singular}s`): string {
  return `${count} ${count === 1 ? singular : plural}`;
}

/** Joins up to `max` items and counts the rest, as in `a, b and 3 more`. */
export function formatList(items: readonly string[], max: number): string {
  return items.length <= max ? items.join(", ") : `${items.slice(0, max).join(", ")} and ${items.length - max} more`;
}

function getNameLabel({ noun, type, event, name }: Entry): string {
  if (type === "script") return name?.startsWith("[") ? "section" : "npm script";
  return noun ?? (event.endsWith("Server") ? "server" : "name");
}

/** Returns the labels for an entry's matcher and name, such as `matcher Bash` or `task watch`. */
export function formatEntryLabels(entry: Entry, quote: Quote): string[] {
  const { matcher, name } = entry;
  const matcherWord = entry.event === "mcpServer" ? "project" : "matcher";
  return [
    ...(matcher ? [`${matcherWord} ${quote(matcher)}`] : []),
    ...(name ? [`${getNameLabel(entry)} ${quote(name)}`] : []),
  ];
}

/** Returns a sentence for each reason why a hook could only be partly followed, without duplicates. */
export function describePartlyFollowed(entries: readonly ScannedEntry[]): string[] {
  const sentences = entries
    .filter((entry) => entry.isPartlyFollowed)
    .flatMap(({ source, event, notes = [] }) => notes.map((note) => `${event} in ${source}: ${note}`));
  return [...new Set(sentences)];
}

const WATCHED_ONLY_WITH_DEEP = "scripts, MCP servers, plugins, skills, risky settings and other agents";
export const NOT_WATCHED_HINT = `Not watched: ${WATCHED_ONLY_WITH_DEEP}. To watch them, run accept --deep.`;
export const NOTHING_FOUND = "Nothing was found in the locations that were read; doctor --verbose lists them.";

/** Formats the message for an empty result. The message says what was not read, so that it promises no more. */
export function formatNothingFound(isDeep: boolean): string {
  return `${NOTHING_FOUND}${isDeep ? "" : `\n--deep would add ${WATCHED_ONLY_WITH_DEEP}.`}\n`;
}
