// Wording that the formats share. `quote` marks text that came from a file, for a format that must contain it.
import type { Entry } from "../model/entry.ts";
import type { Safe } from "../model/safe.ts";

export type Quote = (text: Safe) => string;
export const asIs: Quote = (text) => text;

export function counted(count: number, one: string, many = `${one}s`): string {
  return `${count} ${count === 1 ? one : many}`;
}

/** The first few, and how many more there are. */
export function listed(items: readonly string[], most: number): string {
  return items.length <= most ? items.join(", ") : `${items.slice(0, most).join(", ")} and ${items.length - most} more`;
}

function nameWord({ noun, type, event }: Entry): string {
  if (type === "script") return "npm script";
  return noun ?? (event.endsWith("Server") ? "server" : "name");
}

/** `matcher Bash`, `task watch`. */
export function labelsOf(entry: Entry, quote: Quote): string[] {
  const { matcher, name } = entry;
  const matcherWord = entry.event === "mcpServer" ? "project" : "matcher";
  return [
    ...(matcher ? [`${matcherWord} ${quote(matcher)}`] : []),
    ...(name ? [`${nameWord(entry)} ${quote(name)}`] : []),
  ];
}

/** A sentence for each hook that is not followed in full, with the reason. */
export function partlyFollowed(entries: readonly Entry[]): string[] {
  const rows = entries
    .filter((entry) => entry.isPartlyFollowed)
    .flatMap(({ source, event, notes = [] }) => notes.map((note) => `${event} in ${source}: ${note}`));
  return [...new Set(rows)];
}

/** Only a script's entry, whose line is a size and a hash, may be folded. A command never is, nor what runs at the start. */
export function isFoldable({ type, when }: Entry): boolean {
  return type === "script" && when !== "start";
}

const ONLY_DEEP = "scripts, MCP servers, plugins, skills, risky settings and further agents";
export const NOT_WATCHED = `Not watched: ${ONLY_DEEP}. To watch them, run accept --deep.`;
export const NOTHING_FOUND = "Nothing was found in the places read, which doctor --verbose lists.";

/** For a result with nothing in it. It claims no more than was read. */
export function nothingFound(isDeep: boolean): string {
  return `${NOTHING_FOUND}${isDeep ? "" : `\n--deep would add ${ONLY_DEEP}.`}\n`;
}
