// The variables of all the tools together.
import type { Tool, Variables } from "./tool.ts";

export function variablesOf(tools: readonly Tool[]): Variables[] {
  return tools.flatMap(({ variables }) => variables ?? []);
}
