// Extracts the parts of a skill, subagent or command file that can run code: front matter and inline shell commands.
import { skipWhile } from "./common/characters.ts";
import { findLineEnd } from "./common/position.ts";
import { Table, TOO_MANY_VALUES } from "./common/value.ts";
import { type ParsedYaml, parseYaml } from "./yaml/parser.ts";

const MAX_COMMANDS = 50_000;

/**
 * Returns the value `{ frontMatter, shell: [{ command }], allowedTools: [{ text }] }`. The front matter is parsed only if
 * it may contain one of the `wanted` keys. The text must have LF line endings.
 */
export function parseMarkdown(text: string, wanted: readonly string[]): ParsedYaml {
  const open = skipWhile(text, 0, (char) => char.trim() === "");
  const start = text.startsWith("---", open) ? findLineEnd(text, open) : 0;
  const close = start > 0 ? text.indexOf("\n---", start) : 0;
  const frontMatter = text.slice(start, close === -1 ? text.length : close);
  // A key can appear only literally or spelled with escapes. Most files have neither, so their YAML is not parsed.
  const mayHaveWantedKey = [...wanted, "\\"].some((mark) => frontMatter.includes(mark));
  const { value, problems, unread } = parseYaml(mayHaveWantedKey ? "\n".repeat(start) + frontMatter : "", wanted);
  // Some tools end the front matter at the first three dashes, even inside a line, so the body may start there.
  const shell = findInlineShell(text, start > 0 ? Math.max(0, text.indexOf("---", start)) : 0);
  if (shell.length > MAX_COMMANDS) problems.push({ cause: TOO_MANY_VALUES, offset: 0, fatal: true });
  const allowedTools = findAllowedTools(frontMatter, start);
  return { value: Table.of({ frontMatter: value, shell, allowedTools }), problems, unread };
}

/** Returns the unparsed text of `allowed-tools`. Tools accept values there that are not valid YAML, such as `*`. */
function findAllowedTools(frontMatter: string, start: number): Table[] {
  return [...frontMatter.matchAll(/^["']?allowed-tools["']? *:/gm)].map(({ 0: key, index }) => {
    const rest = frontMatter.slice(index + key.length);
    const end = rest.search(/\n[^\s#\]-]/);
    return Table.at(start + index).set("text", (end === -1 ? rest : rest.slice(0, end)).replace(/\s#.*/g, ""));
  });
}

function findInlineShell(text: string, from: number): Table[] {
  const commands: Table[] = [];
  const collect = (opener: string, closer: string, canOpenAfter: (before: string) => boolean): void => {
    for (
      let at = text.indexOf(opener, from);
      at !== -1 && commands.length <= MAX_COMMANDS;
      at = text.indexOf(opener, at + 1)
    ) {
      if (!canOpenAfter(text.charAt(at - 1))) continue;
      const close = text.indexOf(closer, at + opener.length);
      if (close === -1) return;
      const command = text.slice(at + opener.length, close).trim();
      if (command) commands.push(Table.at(at).set("command", command));
      // Tools differ on whether !` after punctuation opens a command. If it does not, the closing backtick may open the
      // next command, so the search does not skip past it.
      if (closer !== "`" || text.charAt(at - 1).trim() === "") at = close;
    }
  };
  // Directly after a word, `!` does not open a command, as in "`println!` and `format!`".
  collect("!`", "`", (before) => before.trim() === "" || "(\"'=:".includes(before));
  collect("```!", "```", () => true);
  return commands;
}
