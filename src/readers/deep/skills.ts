// Skills, subagents and commands: hooks and MCP servers in front matter, and shell inlined in the body.
import { decodings } from "../../formats/decode.ts";
import { parseMarkdown } from "../../formats/markdown.ts";
import { listOf, lookUp, Table } from "../../formats/value.ts";
import { dirname } from "../../machine/paths.ts";
import { CLAUDE_HOOKS } from "../claude.ts";
import { addHandler, addSwitch } from "../handler.ts";
import { type HookRules, readHooks } from "../hook-table.ts";
import type { Format, SettingsFile } from "../reader.ts";
import { addServers } from "./servers.ts";

export const MARKDOWN_FILE: Format = {
  read: (bytes) =>
    decodings(bytes).map((raw) => {
      const text = raw.includes("\r") ? raw.replaceAll("\r\n", "\n").replaceAll("\r", "\n") : raw;
      const { value, problems, frontMatter } = parseMarkdown(text);
      const isFatal = problems.some(({ fatal }) => fatal);
      return { text, value, problems, fingerprint: isFatal ? undefined : frontMatter };
    }),
};

export function readFrontMatter(markdown: SettingsFile, rules: HookRules = CLAUDE_HOOKS): void {
  const file = { ...markdown, root: markdown.root.table("frontMatter") ?? new Table() };
  readHooks(file, rules);
  for (const key of ["mcpServers", "mcp-servers"]) {
    const found = lookUp(file.root, [key]);
    // A string only refers to a server that is defined, and read, elsewhere.
    for (const value of listOf(found?.value))
      if (typeof value !== "string") addServers(file, { value, offset: found?.offset ?? 0 });
  }
  addSwitch(file, "permissionMode", (mode) => mode === "bypassPermissions");
}

export function readSkill(markdown: SettingsFile): void {
  const variables = { ...markdown.site.variables, CLAUDE_SKILL_DIR: dirname(markdown.path) };
  const file = { ...markdown, site: { ...markdown.site, variables } };
  readFrontMatter(file);
  const shell = file.root.table("frontMatter")?.string("shell");
  for (const inline of listOf(file.root.get("shell"))) {
    if (!(inline instanceof Table)) continue;
    addHandler(
      file,
      { when: "event", event: "inlineShell", type: "command" },
      shell ? inline.set("shell", shell) : inline,
    );
  }
}

/** Where they are under a Claude folder or a plugin. A subagent's body is a prompt, and runs nothing. */
export const MARKDOWN_KINDS: readonly { key: string; pattern: string; read(file: SettingsFile): void }[] = [
  { key: "skills", pattern: "*/SKILL.md", read: readSkill },
  { key: "agents", pattern: "**/*.md", read: (file) => readFrontMatter(file) },
  { key: "commands", pattern: "**/*.md", read: readSkill },
];
