// Reads a user's file that has MCP servers for all projects, and more for single ones under `projects.<folder>`.
import { resolve } from "../../../machine/paths.ts";
import { lookUp, Table } from "../../../parsers/common/value.ts";
import { type SettingsFile, toSourceName, withContext } from "../../api/read-context.ts";
import type { Results } from "../../api/results.ts";
import { isOn } from "../hooks/switches.ts";
import { createServerReader, readServers } from "./servers.ts";

export const USER_AND_PROJECT_SERVER_KEYS = ["mcpServers", "projects.*.mcpServers"];

export function* readUserAndProjectServers(file: SettingsFile): Results {
  const { machine } = file.context;
  yield* createServerReader("mcpServers")(file);
  for (const [projectPath, project] of file.root.table("projects") ?? []) {
    const servers = project instanceof Table ? lookUp(project, ["mcpServers"]) : undefined;
    if (!servers || !isOn(servers.value)) continue;
    const projectFolder = resolve(machine.platform, machine.home, projectPath);
    yield* readServers(
      withContext(file, { onlyInProject: projectFolder }),
      servers,
      "mcpServer",
      toSourceName(machine, projectFolder),
    );
  }
}
