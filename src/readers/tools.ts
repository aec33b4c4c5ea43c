// The list of supported tools, and the entry point to src/readers/.
//
// A reader turns a tool's settings files into findings: hooks, servers, helper commands, and the settings that decide
// whether those run. A reader declares locations and returns read requests, and scan/walker/ opens the files. A
// few readers, such as git's, also read files or list folders directly, through the `Machine`.
//
//   api/               The types and builders that a tool's module is written against. Start with api/tool.ts.
//   shared/            Readers for the structures that many tools have in common:
//     formats/           file formats (JSON, TOML, YAML, INI, plain text)
//     settings/          whole settings files, key patterns, Markdown front matter and included files
//     hooks/             hook tables, handlers, code files, and settings that turn hooks on or off
//     servers/           MCP and LSP servers
//     plugins/           plugins, marketplaces and JavaScript packages
//     env/               environment variables and .env files
//     values/            how values are displayed, and which parts of them are left out of hashes
//   claude/, qwen.ts   Everything else is one module for each tool: a file, or a folder with an index.ts.
//
// To add a tool, write its module and add a line to `TOOLS`. docs/CONTRIBUTING.md has a worked example.
import type { Reader, Tool } from "./api/tool.ts";

/**
 * Every tool. A module is imported only when a scan needs it, and a tool without `byDefault` needs `--deep`.
 * The order matters: if two tools find the same hook in one file, the hook is listed under the earlier tool.
 */
export const TOOLS: { load(): Promise<{ tool: Tool }>; byDefault?: true }[] = [
  { load: () => import("./claude/index.ts"), byDefault: true },
  { load: () => import("./claude-desktop.ts") },
  { load: () => import("./codex/index.ts"), byDefault: true },
  { load: () => import("./cursor/index.ts"), byDefault: true },
  { load: () => import("./vscode-tasks/index.ts"), byDefault: true },
  { load: () => import("./vscode/index.ts") },
  { load: () => import("./devcontainer.ts") },
  { load: () => import("./gemini/index.ts") },
  { load: () => import("./qwen.ts") },
  { load: () => import("./copilot/index.ts") },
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
  { load: () => import("./grok/index.ts") },
  { load: () => import("./qoder.ts") },
  { load: () => import("./conductor.ts") },
  { load: () => import("./superset.ts") },
  { load: () => import("./git/index.ts") },
  { load: () => import("./install-scripts/index.ts") },
  { load: () => import("./python-startup/index.ts") },
  { load: () => import("./systemd/index.ts") },
  { load: () => import("./xdg-autostart.ts") },
  { load: () => import("./launchd.ts") },
  { load: () => import("./windows-startup.ts") },
  { load: () => import("./shell-profiles.ts") },
  { load: () => import("./build-config.ts") },
  { load: () => import("./instructions.ts") },
];

/** The tools that one scan uses, and their readers. */
export interface Toolset {
  tools: Tool[];
  /** The default readers first, then those that run only with `--deep`. A tool may have one of each. */
  readers: { tool: Tool; reader: Reader; deep: boolean }[];
}

/** Imports the default tools or, with `deep`, all tools and their deep readers. */
export async function loadTools(deep: boolean): Promise<Toolset> {
  const tools: Tool[] = [];
  const readers: Toolset["readers"] = [];
  for (const { load, byDefault } of TOOLS) {
    if (!byDefault && !deep) continue;
    const { tool } = await load();
    tools.push(tool);
    readers.push({ tool, reader: tool, deep: !byDefault });
    if (deep && tool.loadDeepReader) readers.push({ tool, reader: (await tool.loadDeepReader()).reader, deep });
  }
  return { tools, readers: readers.sort((a, b) => Number(a.deep) - Number(b.deep)) };
}
