// Reads Claude Code's skills, subagents and commands, which are Markdown files.
import type { SettingsFile } from "../api/read-context.ts";
import type { Results } from "../api/results.ts";
import { createSkillReader, readFrontMatter } from "../shared/settings/front-matter.ts";
import { HOOKS } from "./settings.ts";

export const readSkill = createSkillReader(HOOKS, "CLAUDE_SKILL_DIR");

export interface MarkdownKind {
  key: string;
  pattern: string;
  read(file: SettingsFile): Results;
}

/**
 * Where skills, subagents and commands are found within a settings folder or a plugin. A subagent's body is only a
 * prompt, and runs no inline shell.
 */
export const MARKDOWN_KINDS: readonly MarkdownKind[] = [
  { key: "skills", pattern: "*/SKILL.md", read: readSkill },
  { key: "agents", pattern: "**/*.md", read: (file) => readFrontMatter(file, HOOKS) },
  { key: "commands", pattern: "**/*.md", read: readSkill },
];
