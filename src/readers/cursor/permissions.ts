// Reads the files that decide what Cursor's agent may do without asking: the CLI's configuration, and the editor's
// permissions.json and sandbox.json.
import { Table } from "../../parsers/common/value.ts";
import { fileLocations, homeAndProjectPaths } from "../api/locations.ts";
import { markAsPermissions } from "../api/map-findings.ts";
import type { SettingsFile } from "../api/read-context.ts";
import type { Results } from "../api/results.ts";
import type { Location } from "../api/tool.ts";
import { JSON_FILE } from "../shared/formats/formats.ts";
import { readEnabledNames, readSwitch } from "../shared/hooks/switches.ts";
import { withEffect } from "../shared/settings/effects.ts";
import { readSwitches } from "../shared/settings/key-patterns.ts";
import {
  createDenyFinding,
  PERMISSION_RULES_DESCRIPTION,
  readPermissionRules,
} from "../shared/settings/permission-rules.ts";
import { valueToText } from "../shared/values/render.ts";
import { CLI_HOME, HOME } from "./config.ts";

const inBothFolders = homeAndProjectPaths(HOME, ".cursor");

const EVERY_MCP_TOOL = /^\*+(?::\*+)?$/;
const ROOT_OR_HOME = /^(?:~|\$HOME|[a-z]:)?[/\\]?$/i;

function readCliRules(file: SettingsFile): Results {
  const [allow, deny] = [["permissions.allow"], ["permissions.deny"]];
  return readPermissionRules(file, { allow, deny, shellTools: ["Shell"], matching: "word prefix" });
}

function* readCliConfig(file: SettingsFile): Results {
  yield* readCliRules(file);
  yield* withEffect(
    "prompts-off",
    readSwitch(file, "approvalMode", (mode) => mode === "unrestricted"),
  );
}

/** Only whether there are any instructions to block is recorded, because a rewording cannot be told from a weakening. */
function readBlockInstructions(file: SettingsFile): Results {
  return readSwitch(file, "autoRun.block_instructions").map(({ event, offset }) =>
    createDenyFinding(file, { event, text: "instructions on which commands to block", offset }),
  );
}

/** `autoRun` has instructions in prose for the model that approves commands. Any of them may allow everything. */
function* readEditorPermissions(file: SettingsFile): Results {
  yield* readPermissionRules(file, { allow: ["terminalAllowlist"], matching: "word prefix" });
  yield* readBlockInstructions(file);
  yield* markAsPermissions([
    ...readSwitches(file, ["mcpAllowlist.*"], (rule) => EVERY_MCP_TOOL.test(valueToText(rule))),
    ...readEnabledNames(file, "autoRun.allow_instructions"),
  ]);
}

/** The keys are reported under `sandbox`, because a key such as `type` says nothing by itself. */
function readSandbox(settings: SettingsFile): Results {
  const file = { ...settings, root: Table.of({ sandbox: settings.root }) };
  const openings = [
    ...readSwitch(file, "sandbox.type", (type) => type === "insecure_none"),
    ...readSwitch(file, "sandbox.networkPolicy.default", (policy) => policy === "allow"),
    ...readSwitches(file, ["sandbox.networkPolicy.allow.*"], (host) => host === "*"),
    ...readSwitches(file, ["sandbox.additionalReadwritePaths.*"], (path) => ROOT_OR_HOME.test(valueToText(path))),
  ];
  return markAsPermissions(withEffect("opens-sandbox", openings));
}

export const PERMISSION_LOCATIONS: Location[] = [
  ...fileLocations(
    [[CLI_HOME, "cli-config.json"]],
    JSON_FILE,
    `an unrestricted \`approvalMode\`, ${PERMISSION_RULES_DESCRIPTION}`,
    readCliConfig,
  ),
  ...fileLocations([["project", ".cursor/cli.json"]], JSON_FILE, PERMISSION_RULES_DESCRIPTION, readCliRules),
  ...fileLocations(
    inBothFolders("permissions.json"),
    JSON_FILE,
    "entries of the allowlists that cover a whole shell or interpreter or every MCP tool, the instructions in `autoRun` that allow commands, and whether any block them",
    readEditorPermissions,
  ),
  ...fileLocations(
    inBothFolders("sandbox.json"),
    JSON_FILE,
    "settings that turn the sandbox off, or open the whole network, disk or home folder to it",
    readSandbox,
  ),
];
