// The instruction files of all agents: `AGENTS.md` and its like, rules, skills and prompts. Agents read each other's,
// so they are listed here and not under one tool.

import { flaggedLineLocations, folderLocations, homeRoot, rootedPaths, xdgConfigRoot } from "./api/locations.ts";
import type { ReadContext } from "./api/read-context.ts";
import { type Results, requestFlaggedLines } from "./api/results.ts";
import type { Root, Tool } from "./api/tool.ts";
import {
  INSTRUCTION_FOLDERS,
  INSTRUCTIONS,
  RULE_PATTERNS,
  readInstructionFolder,
  readInstructionFolders,
} from "./shared/instructions.ts";

/** Agents look for these in the folders above a project too. */
const INHERITED_FILES = ["AGENTS.md", "AGENTS.override.md", "CLAUDE.md", "CLAUDE.local.md", "GEMINI.md", "QWEN.md"];
const RULE_FILES = [".cursorrules", ".windsurfrules", ".clinerules", ".roorules", ".rules", "AGENT.md"];

const PROJECT_FOLDERS = (
  ".agents .agent .claude .codex .cursor .gemini .qwen .github .windsurf .factory .opencode .kilo .kilocode .pi " +
  ".cline .kiro .continue .qoder .grok .roo .trae .amazonq .junie"
).split(" ");

const USER_FOLDERS: Root[] = [
  homeRoot(".claude", "CLAUDE_CONFIG_DIR"),
  homeRoot(".codex", "CODEX_HOME"),
  xdgConfigRoot("opencode"),
  ...(
    ".agents .cursor .gemini .qwen .copilot .codeium/windsurf .factory .kilocode .pi/agent .cline .kiro .continue " +
    ".qoder .grok"
  )
    .split(" ")
    .map((name) => homeRoot(name)),
];

function* readToolFolder(context: ReadContext, folder: string): Results {
  yield requestFlaggedLines(context, folder, "*.md", INSTRUCTIONS);
  yield* readInstructionFolders(context, folder);
}

export const tool: Tool = {
  name: "instruction-files",
  title: "Instruction files",
  docs: "https://agents.md/",
  ignores: "The visible text, and the files that it refers to.",
  locations: [
    ...flaggedLineLocations(
      [...rootedPaths("tree", ...INHERITED_FILES, ...RULE_FILES), ...rootedPaths("ancestors", ...INHERITED_FILES)],
      "the lines that have invisible characters",
      INSTRUCTIONS,
    ),
    ...folderLocations(
      [...rootedPaths("tree", ...PROJECT_FOLDERS), ...USER_FOLDERS.flatMap((root) => rootedPaths(root, ""))],
      `such lines of the Markdown files in the folder, and at any depth in its subfolders ${INSTRUCTION_FOLDERS.map((name) => `\`${name}\``).join(", ")}. A plugin's subfolders of those names are read too`,
      readToolFolder,
    ),
    ...folderLocations(
      [["tree", ".clinerules"]],
      "such lines of the Markdown and text files at any depth",
      (context, folder) => readInstructionFolder(context, folder, RULE_PATTERNS),
    ),
  ],
};
