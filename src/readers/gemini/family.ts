// The settings and locations that Gemini CLI shares with its forks, such as Qwen Code.

import { fileLocations, homeRoot } from "../api/locations.ts";
import { createChildContext, type ReadContext, type SettingsFile } from "../api/read-context.ts";
import { type Results, readProjectRelativePath, requestFiles } from "../api/results.ts";
import type { Location, Root } from "../api/tool.ts";
import { dotenvLocations, readSharedDotenv, SHARED_DOTENV_FILE, sharedDotenvLocations } from "../shared/env/env.ts";
import { JSON_FILE } from "../shared/formats/formats.ts";
import { ANY_CODE_FILE, createCodeFinding } from "../shared/hooks/code-files.ts";
import { type PluginLayout, readPlugin } from "../shared/plugins/plugin.ts";
import { readCommands, readSwitches } from "../shared/settings/key-patterns.ts";
import { PERMISSION_RULES_DESCRIPTION, readPermissionRules } from "../shared/settings/permission-rules.ts";

/** The variables that go into the sandbox's command line. Other `SANDBOX_*` names may belong to an application. */
export const SANDBOX_VARIABLES = "SANDBOX_(?:FLAGS|MOUNTS|ENV)";

export const FAMILY_KEYS_DESCRIPTION = `${PERMISSION_RULES_DESCRIPTION}, \`tools.shell.pager\`, \`tools.sandbox\`, the telemetry endpoint`;

export const SHELL_TOOLS = ["run_shell_command", "ShellTool"];

export function* readFamilyKeys(file: SettingsFile): Results {
  yield* readCommands(file, ["tools.shell.pager"]);
  yield* readSwitches(file, ["tools.sandbox"], (sandbox) => typeof sandbox !== "boolean");
  yield* readSwitches(file, ["telemetry.otlpEndpoint"]);
  const [allow, deny] = [["tools.allowed"], ["tools.exclude"]];
  yield* readPermissionRules(file, { allow, deny, shellTools: SHELL_TOOLS, matching: "word prefix" });
}

/** Reads an extension's .env file, whose variables are passed to the extension's hooks and servers. */
export function readExtensionEnv(context: ReadContext, root: string): Results {
  return [requestFiles(context, root, ".env", SHARED_DOTENV_FILE, readSharedDotenv)];
}

/**
 * Declares the locations that differ between forks only in name. `name` is the tool's name in paths, such as `qwen`.
 * `obeyedVariables` matches the variables that the tool takes from an application's .env file.
 */
export function geminiFamilyLocations(
  name: string,
  home: Root,
  extensionLayout: PluginLayout,
  obeyedVariables: RegExp,
): Location[] {
  const readLinkedExtension = (file: SettingsFile): Results => {
    const source = file.root.get("type") === "link" ? file.root.string("source") : undefined;
    if (source === undefined) return [];
    return readProjectRelativePath(createChildContext(file), source, (context, root) =>
      readPlugin(context, { root }, extensionLayout),
    );
  };
  return [
    ...fileLocations(
      [[home, `extensions/*/.${name}-extension-install.json`]],
      JSON_FILE,
      "a linked extension, from its source folder",
      readLinkedExtension,
    ),
    ...fileLocations(
      [["project", `.${name}/sandbox.bashrc`]],
      ANY_CODE_FILE,
      "the script, which the sandbox sources",
      (file) => [createCodeFinding(file, { when: "start", event: "sandbox" }, "bash")],
    ),
    ...dotenvLocations([["ancestors", `.${name}/.env`]]),
    ...sharedDotenvLocations(
      [
        [homeRoot(""), ".env"],
        ["project", ".env"],
        ["ancestors", ".env"],
      ],
      obeyedVariables,
    ),
  ];
}
