// The settings and locations that Gemini CLI shares with its forks, such as Qwen Code.

import { at, inHome } from "../api/locations.ts";
import { contextNamedBy, type ReadContext, type SettingsFile } from "../api/read-context.ts";
import { eachFile, fromProject, type Results } from "../api/results.ts";
import type { Location, Root } from "../api/tool.ts";
import { dotenvAt, readSharedDotenv, SHARED_DOTENV_FILE, sharedDotenvAt } from "../shared/env/env.ts";
import { JSON_FILE } from "../shared/formats/formats.ts";
import { ANY_CODE, codeFinding } from "../shared/hooks/code.ts";
import { readEnabled } from "../shared/hooks/switches.ts";
import { type PluginLayout, readPlugin } from "../shared/plugins/plugin.ts";
import { readCommands, readSwitches } from "../shared/settings/keys.ts";

/** The variables that go into the sandbox's command line. Other `SANDBOX_*` names may belong to an application. */
export const SANDBOX_VARIABLES = "SANDBOX_(?:FLAGS|MOUNTS|ENV)";

export const FURTHER_KEYS = "`tools.shell.pager`, `tools.sandbox`, `tools.allowed`, the telemetry endpoint";

export function* readFurtherKeys(file: SettingsFile): Results {
  yield* readCommands(file, ["tools.shell.pager"]);
  yield* readSwitches(file, ["tools.sandbox"], (sandbox) => typeof sandbox !== "boolean");
  yield* readSwitches(file, ["telemetry.otlpEndpoint"]);
  for (const allowed of readEnabled(file, "tools.allowed")) yield { ...allowed, quietWhen: "removed" };
}

/** Reads an extension's .env file, whose variables are passed to the extension's hooks and servers. */
export function readExtensionsEnv(context: ReadContext, root: string): Results {
  return [eachFile(context, root, ".env", SHARED_DOTENV_FILE, readSharedDotenv)];
}

/**
 * Declares the locations that differ between forks only in name. `name` is the tool's name in paths, such as `qwen`.
 * `obeyedVariables` matches the variables that the tool takes from an application's .env file.
 */
export function familyAt(name: string, home: Root, extensions: PluginLayout, obeyed: RegExp): Location[] {
  const readLink = (file: SettingsFile): Results => {
    const source = file.root.get("type") === "link" ? file.root.string("source") : undefined;
    if (source === undefined) return [];
    return fromProject(contextNamedBy(file), source, (context, root) => readPlugin(context, { root }, extensions));
  };
  return [
    ...at(
      [[home, `extensions/*/.${name}-extension-install.json`]],
      JSON_FILE,
      "a linked extension, from its source folder",
      readLink,
    ),
    ...at([["project", `.${name}/sandbox.bashrc`]], ANY_CODE, "the script, which the sandbox sources", (file) => [
      codeFinding(file, { when: "start", event: "sandbox" }, "bash"),
    ]),
    ...dotenvAt([["ancestors", `.${name}/.env`]]),
    ...sharedDotenvAt(
      [
        [inHome(""), ".env"],
        ["project", ".env"],
        ["ancestors", ".env"],
      ],
      obeyed,
    ),
  ];
}
