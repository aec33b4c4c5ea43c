// Gemini CLI's subagents. A file's front matter is one agent, or a list of remote ones.
import { listOf, lookUp, Table } from "../../parsers/value.ts";
import { TOP_LIST } from "../../parsers/yaml/parser.ts";
import type { SettingsFile } from "../api/read-context.ts";
import type { Results } from "../api/results.ts";
import type { FileKind } from "../shared/plugins/plugin.ts";
import { readRespelled } from "../shared/servers/servers.ts";
import { markdownWith } from "../shared/settings/front-matter.ts";
import { readSecretCommands, renamed } from "../shared/settings/keys.ts";

/** The second is the one in its docs. */
const SERVER_KEYS = ["mcp_servers", "mcpServers"];

function* readAgents(file: SettingsFile): Results {
  const top = file.root.table("frontMatter");
  for (const agent of [top, ...listOf(top?.get(TOP_LIST))]) {
    if (!(agent instanceof Table)) continue;
    for (const key of SERVER_KEYS)
      yield* readRespelled(file, lookUp(agent, [key]), (server) => renamed(server, { http_url: "httpUrl" }));
    yield* readSecretCommands(file, { when: "start", event: "auth" }, lookUp(agent, ["auth"]));
  }
}

export const AGENTS: FileKind = {
  key: "agents",
  pattern: "*.md",
  format: markdownWith([...SERVER_KEYS, "auth", TOP_LIST]),
  takes: "in front matter, MCP servers and each `auth` value that is a `!command`; no other `auth` value, and no prose",
  read: readAgents,
};
