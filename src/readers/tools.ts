// The list of tools. A tool is loaded only when a scan needs it.
import type { Reader, Tool } from "./api/tool.ts";

/**
 * Where two tools read one file, what both find is listed as the earlier one's. `eager` tells the build to put a
 * tool in the file that a default check loads.
 */
export const TOOLS: { load(): Promise<{ tool: Tool }>; byDefault?: true }[] = [
  { load: () => import(/* eager */ "./claude/index.ts"), byDefault: true },
  { load: () => import("./claude-desktop.ts") },
  { load: () => import(/* eager */ "./codex/index.ts"), byDefault: true },
  { load: () => import(/* eager */ "./cursor/index.ts"), byDefault: true },
  { load: () => import(/* eager */ "./vscode-tasks/index.ts"), byDefault: true },
  { load: () => import("./vscode/index.ts") },
  { load: () => import("./devcontainer.ts") },
  { load: () => import("./gemini/index.ts") },
  { load: () => import("./qwen.ts") },
  { load: () => import("./copilot.ts") },
  { load: () => import("./windsurf.ts") },
  { load: () => import("./droid.ts") },
  { load: () => import("./opencode/index.ts") },
  { load: () => import("./kilo.ts") },
  { load: () => import("./pi/index.ts") },
  { load: () => import("./cline/index.ts") },
  { load: () => import("./zed/index.ts") },
  { load: () => import("./kiro/index.ts") },
  { load: () => import("./antigravity/index.ts") },
  { load: () => import("./continue/index.ts") },
  { load: () => import("./git/index.ts") },
];

export interface Toolset {
  tools: Tool[];
  /** The default readers come first. */
  readers: { tool: Tool; reader: Reader; deep: boolean }[];
}

export async function loadTools(deep: boolean): Promise<Toolset> {
  const tools: Tool[] = [];
  const readers: Toolset["readers"] = [];
  for (const { load, byDefault } of TOOLS) {
    if (!byDefault && !deep) continue;
    const { tool } = await load();
    tools.push(tool);
    readers.push({ tool, reader: tool, deep: !byDefault });
    if (deep && tool.deeper) readers.push({ tool, reader: (await tool.deeper()).reader, deep });
  }
  return { tools, readers: readers.sort((a, b) => Number(a.deep) - Number(b.deep)) };
}
