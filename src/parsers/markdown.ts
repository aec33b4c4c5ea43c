// What may run in a skill, subagent or command file: its front matter and its inline shell.
import { skipWhile } from "./characters.ts";
import { lineEnd } from "./position.ts";
import { Table, TOO_MANY_VALUES } from "./value.ts";
import { type ParsedYaml, parseYaml } from "./yaml/parser.ts";

const MAX_COMMANDS = 50_000;

/** Gives `{ frontMatter, shell: [{ command }] }`. The front matter has the `wanted` keys alone. The text has LF line endings. */
export function parseMarkdown(text: string, wanted: readonly string[]): ParsedYaml {
  const open = skipWhile(text, 0, (char) => char.trim() === "");
  const start = text.startsWith("---", open) ? lineEnd(text, open) : 0;
  const close = start > 0 ? text.indexOf("\n---", start) : 0;
  const frontMatter = text.slice(start, close === -1 ? text.length : close);
  // A key is written out, escaped or aliased. Most files have none of these, and are not parsed at all.
  const mayMatter = [...wanted, "\\"].some((mark) => frontMatter.includes(mark));
  const { value, problems, unread } = parseYaml(mayMatter ? "\n".repeat(start) + frontMatter : "", wanted);
  // Some readers end the front matter at the first three dashes, even inside a line, so the body may start there.
  const shell = inlineShell(text, start > 0 ? Math.max(0, text.indexOf("---", start)) : 0);
  if (shell.length > MAX_COMMANDS) problems.push({ cause: TOO_MANY_VALUES, offset: 0, fatal: true });
  return { value: Table.of({ frontMatter: value, shell }), problems, unread };
}

function inlineShell(text: string, from: number): Table[] {
  const commands: Table[] = [];
  const collect = (opener: string, closer: string, opens: (before: string) => boolean): void => {
    for (
      let at = text.indexOf(opener, from);
      at !== -1 && commands.length <= MAX_COMMANDS;
      at = text.indexOf(opener, at + 1)
    ) {
      if (!opens(text.charAt(at - 1))) continue;
      const close = text.indexOf(closer, at + opener.length);
      if (close === -1) return;
      const command = text.slice(at + opener.length, close).trim();
      if (command) commands.push(Table.at(at).set("command", command));
      // Tools differ on whether this opens a command, and where it does not, its closer may be the next one's opener.
      if (closer !== "`" || text.charAt(at - 1).trim() === "") at = close;
    }
  };
  // After a word, `!` is punctuation, as in "`println!` and `format!`".
  collect("!`", "`", (before) => before.trim() === "" || "(\"'=:".includes(before));
  collect("```!", "```", () => true);
  return commands;
}
