// Reads Gemini CLI's subagents. A file's front matter defines either one agent or a list of remote agents.
import { lookUp, Table, toList } from "../../parsers/common/value.ts";
import { TOP_LEVEL_LIST_KEY } from "../../parsers/yaml/parser.ts";
import type { SettingsFile } from "../api/read-context.ts";
import type { Results } from "../api/results.ts";
import type { FileKind } from "../shared/plugins/plugin.ts";
import { readNormalizedServers } from "../shared/servers/servers.ts";
import { markdownFormat } from "../shared/settings/front-matter.ts";
import { readSecretCommands, renameKeys } from "../shared/settings/key-patterns.ts";

/** Both spellings are read. Gemini CLI's documentation uses `mcpServers`. */
const SERVER_KEYS = ["mcp_servers", "mcpServers"];

function* readAgents(file: SettingsFile): Results {
  const frontMatter = file.root.table("frontMatter");
  for (const agent of [frontMatter, ...toList(frontMatter?.get(TOP_LEVEL_LIST_KEY))]) {
    if (!(agent instanceof Table)) continue;
    for (const key of SERVER_KEYS)
      yield* readNormalizedServers(file, lookUp(agent, [key]), (server) => renameKeys(server, { http_url: "httpUrl" }));
    yield* readSecretCommands(file, { when: "start", event: "auth" }, lookUp(agent, ["auth"]));
  }
}

export const AGENT_FILES: FileKind = {
  key: "agents",
  pattern: "*.md",
  format: markdownFormat([...SERVER_KEYS, "auth", TOP_LEVEL_LIST_KEY]),
  description:
    "MCP servers and `!command` values under `auth` in front matter, but no other `auth` values and no prose",
  read: readAgents,
};
