// Dev containers, which editors build from a project's devcontainer.json. This reader finds `initializeCommand`, the
// only command that runs outside the container, and the MCP servers that the file configures for the editor.

import { lookUp, Table } from "../parsers/common/value.ts";
import { fileLocations, rootedPaths } from "./api/locations.ts";
import type { SettingsFile } from "./api/read-context.ts";
import type { Results } from "./api/results.ts";
import type { Tool } from "./api/tool.ts";
import { JSON_FILE } from "./shared/formats/formats.ts";
import { readCommand, readMembers } from "./shared/hooks/handler.ts";
import { createServerReader } from "./shared/servers/servers.ts";
import { COMMENT_KEYS, COMMON_DEFAULTS } from "./shared/values/ignored-fields.ts";

/** `initializeCommand` is a string for a shell, a list of arguments, or a table of named commands. */
function* readContainer(file: SettingsFile): Results {
  const header = { when: "start", event: "initializeCommand" } as const;
  const setting = lookUp(file.root, [header.event]);
  yield* setting?.value instanceof Table
    ? readMembers(file, header, setting, (name, command) => readCommand(file, { ...header, name }, command))
    : readCommand(file, header, setting);
  yield* createServerReader("customizations.vscode.mcp.servers")(file);
}

export const tool: Tool = {
  name: "devcontainer",
  title: "Dev containers",
  docs: "https://containers.dev/implementors/json_reference/",
  ignores: "The image, features and mounts, and the commands that run in the container.",
  locations: fileLocations(
    rootedPaths(
      "project",
      ".devcontainer.json",
      ".devcontainer/devcontainer.json",
      ".devcontainer/*/devcontainer.json",
    ),
    JSON_FILE,
    "`initializeCommand`, which runs outside the container, and MCP servers",
    readContainer,
  ),
  ignoredFields: { cosmetic: COMMENT_KEYS, defaults: COMMON_DEFAULTS },
  variables: { project: ["localWorkspaceFolder"] },
  eventDescriptions: { initializeCommand: "on this machine, each time the dev container is created or started" },
};
