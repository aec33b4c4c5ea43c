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

/** For a result with nothing in it. It claims no more than was read. */
export function nothingFound(isDeep: boolean): string {
  const more = "--deep would add scripts, MCP servers, plugins, skills, risky settings and further agents.";
  return `Nothing was found in the places read, which doctor --verbose lists.${isDeep ? "" : `\n${more}`}\n`;
}
