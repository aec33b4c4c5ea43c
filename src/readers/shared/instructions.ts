// Instruction files are prose that an agent reads and obeys. They are watched only for invisible characters, which a
// model can read and a reviewer cannot.
import { join } from "../../machine/paths.ts";
import type { ReadContext } from "../api/read-context.ts";
import { type FlaggedFileKind, type Results, requestFlaggedLines, requestFolders } from "../api/results.ts";

export const INSTRUCTIONS: FlaggedFileKind = { when: "auto", event: "instructions", contents: "prose" };

/** The folders, within a tool's own folder or a plugin, whose Markdown files are given to the model. */
export const INSTRUCTION_FOLDERS = (
  "rules skills skill commands command agents agent prompts instructions steering workflows " +
  "chatmodes output-styles memories"
).split(" ");

/** Rules may be in any of these, and other instructions are Markdown. */
export const RULE_PATTERNS = ["*.md", "*.mdc", "*.txt"];

/** Reads the instructions in a folder and below it. Its own subfolders may be links or clones, as skills often are. */
export function* readInstructionFolder(context: ReadContext, folder: string, patterns = ["*.md"]): Results {
  const request = (base: string, isRecursive: boolean): Results =>
    patterns.map((pattern) => ({ ...requestFlaggedLines(context, base, pattern, INSTRUCTIONS), isRecursive }));
  yield* request(folder, false);
  yield requestFolders(context, folder, "*", (subfolder) => request(subfolder, true));
}

/** Reads the rules, skills and prompts of a tool's folder or a plugin. */
export function* readInstructionFolders(context: ReadContext, root: string): Results {
  yield requestFolders(context, root, "", function* () {
    for (const name of INSTRUCTION_FOLDERS)
      yield* readInstructionFolder(context, join(root, name), name === "rules" ? RULE_PATTERNS : undefined);
  });
}
