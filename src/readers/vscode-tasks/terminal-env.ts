// Reads the environment variables that the editor sets in every terminal, and therefore in every task.
import { lookUp } from "../../parsers/value.ts";
import { type SettingsFile, withContext } from "../api/read-context.ts";
import type { Results } from "../api/results.ts";
import { readCodeEnv } from "../shared/env/env-code.ts";
import { SYSTEMS, settingsIn } from "./group.ts";

export const TERMINAL_ENV = "variables in `terminal.integrated.env.*` that load code or name a program";

export function* readTerminalEnv(file: SettingsFile): Results {
  const tables = settingsIn(file)?.table("terminal")?.table("integrated")?.table("env");
  if (!tables) return;
  // A variable is not a task, so it is listed under the `vscode` tool, like the settings that --deep reads.
  const asSetting = withContext(file, { tool: { ...file.context.tool, name: "vscode", noun: undefined } });
  for (const system of SYSTEMS)
    yield* readCodeEnv(asSetting, `terminal.integrated.env.${system}`, lookUp(tables, [system]));
}
