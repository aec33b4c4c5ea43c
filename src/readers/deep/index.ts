import type { Reader } from "../reader.ts";
import { claudeDeep, claudeDesktop } from "./claude.ts";
import { codexDeep } from "./codex.ts";
import { cursorDeep } from "./cursor.ts";
import { otherAgents } from "./other-agents.ts";
import { devContainers, vscodeDeep } from "./vscode.ts";

export const DEEP_READERS: readonly Reader[] = [
  claudeDeep,
  claudeDesktop,
  codexDeep,
  cursorDeep,
  vscodeDeep,
  devContainers,
  ...otherAgents,
];
