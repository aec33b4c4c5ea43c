// Collects the environment variables that the tools declare.
import type { Tool, Variables } from "./tool.ts";

export function variablesOf(tools: readonly Tool[]): Variables[] {
  return tools.flatMap(({ variables }) => variables ?? []);
}
