// Reads the environment variables that the editor sets in every terminal, and therefore in every task.
import { lookUp } from "../../parsers/common/value.ts";
import { type SettingsFile, withContext } from "../api/read-context.ts";
import type { Results } from "../api/results.ts";
import { readLoaderVariables } from "../shared/env/loader-findings.ts";
import { getEditorSettings, OS_KEYS } from "./task-groups.ts";

export const TERMINAL_ENV_DESCRIPTION = "variables in `terminal.integrated.env.*` that load code or name a program";

export function* readTerminalEnv(file: SettingsFile): Results {
  const envByOs = getEditorSettings(file)?.table("terminal")?.table("integrated")?.table("env");
  if (!envByOs) return;
  // A variable is not a task, so it is listed under the `vscode` tool, like the settings that --deep reads.
  const settingsFile = withContext(file, { tool: { ...file.context.tool, name: "vscode", noun: undefined } });
  for (const system of OS_KEYS)
    yield* readLoaderVariables(settingsFile, `terminal.integrated.env.${system}`, lookUp(envByOs, [system]));
}
