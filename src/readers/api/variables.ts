// Collects the environment variables that the tools declare.
import type { Tool, ToolVariables } from "./tool.ts";

export function listToolVariables(tools: readonly Tool[]): ToolVariables[] {
  return tools.flatMap(({ variables }) => variables ?? []);
}
