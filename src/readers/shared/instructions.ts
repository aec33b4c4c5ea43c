// Instruction files are prose that an agent reads and obeys. They are watched only for invisible characters, which a
// model can read and a reviewer cannot.
import { join } from "../../machine/paths.ts";
import type { ReadContext } from "../api/read-context.ts";
import { type Results, requestFolders, requestSignalFiles, type SignalFileKind } from "../api/results.ts";

export const INSTRUCTIONS: SignalFileKind = { when: "auto", event: "instructions", contents: "prose" };

/** The folders, within a tool's own folder or a plugin, whose Markdown files are given to the model. */
export const INSTRUCTION_FOLDERS = (
  "rules skills skill commands command agents agent prompts instructions steering workflows " +
  "chatmodes output-styles memories"
).split(" ");

function* requestMarkdown(context: ReadContext, folder: string, patterns: string[]): Results {
  for (const pattern of patterns) yield requestSignalFiles(context, folder, pattern, INSTRUCTIONS);
}

/** Reads the Markdown files in a folder and below it. Its own subfolders may be links or clones, as skills often are. */
export function* readInstructionFolder(context: ReadContext, folder: string): Results {
  const patterns = folder.endsWith("rules") ? ["*.md", "*.mdc"] : ["*.md"];
  yield* requestMarkdown(context, folder, patterns);
  yield requestFolders(context, folder, "*", (subfolder) =>
    patterns.map((pattern) => ({
      ...requestSignalFiles(context, subfolder, pattern, INSTRUCTIONS),
      isRecursive: true,
    })),
  );
}

/** Reads the rules, skills and prompts of a tool's folder or a plugin. */
export function* readInstructionFolders(context: ReadContext, root: string): Results {
  yield requestFolders(context, root, "", function* () {
    for (const name of INSTRUCTION_FOLDERS) yield* readInstructionFolder(context, join(root, name));
  });
}
