// Reads the settings in an opencode.json that run code, in the formats of both OpenCode 1 and 2.

import { type LocatedValue, lookUp, Table, toStringList, type Value } from "../../parsers/common/value.ts";
import { createChildContext, type SettingsFile } from "../api/read-context.ts";
import { type Results, readProjectRelativePath, requestFiles } from "../api/results.ts";
import { TEXT_FILE } from "../shared/formats/formats.ts";
import { readProgramSetting } from "../shared/hooks/code-files.ts";
import { readCommand, readMembers, reportUnknownShape } from "../shared/hooks/handler.ts";
import { isOn } from "../shared/hooks/switches.ts";
import { readNormalizedServers } from "../shared/servers/servers.ts";
import { withEffect } from "../shared/settings/effects.ts";
import {
  createSwitchFinding,
  matchKeyPattern,
  pickKeys,
  readCommands,
  readSwitches,
} from "../shared/settings/key-patterns.ts";
import { findUsedSubstitutions } from "../shared/values/substitutions.ts";
import { readPermissions } from "./permissions.ts";
import { readPlugins, readSpecifier } from "./plugins.ts";
import { expandPathVariables, readWithReferences } from "./references.ts";
import { readCommandTemplate, readMarkdownTemplate } from "./templates.ts";

const TRANSPORTS = new Map([
  ["local", "stdio"],
  ["remote", "http"],
]);

/** Whether a value only enables, disables or tunes something that is built in or defined in another file. */
function onlyTunesExisting(value: Value): boolean {
  const tuningKeys = ["enabled", "disabled", "extensions", "timeout"];
  return value instanceof Table && !value.hasAny((key) => !tuningKeys.includes(key));
}

function normalizeServer(server: Table): Table | undefined {
  if (onlyTunesExisting(server)) return undefined;
  const type = TRANSPORTS.get(server.string("type") ?? "");
  const copy = server.without((key) => key === "oauth");
  return type ? copy.set("type", type) : copy;
}

function isTimeout(value: Value | undefined): boolean {
  return typeof value === "number" || (value instanceof Table && [...value.values()].every(isTimeout));
}

/** Returns the tables that hold servers. Version 2 uses `mcp.servers`; in version 1 that may be a server's own name. */
function getServerTables(found: LocatedValue | undefined): LocatedValue[] {
  const mcp = found?.value;
  if (!found || !(mcp instanceof Table)) return found ? [found] : [];
  const nested = mcp.table("servers");
  const isServer = ["type", "enabled"].some((key) => ["string", "boolean"].includes(typeof nested?.get(key)));
  const wrapped = nested && !isServer ? [nested] : [];
  const bare = mcp.without((key) =>
    key === "servers" ? wrapped.length > 0 : key === "timeout" && isTimeout(mcp.get(key)),
  );
  return [bare, ...wrapped].map((value) => ({ value, offset: value.offset }));
}

function* readMcp(file: SettingsFile): Results {
  for (const group of getServerTables(lookUp(file.root, ["mcp"]))) {
    yield* readNormalizedServers(file, group, normalizeServer);
    for (const [name, server] of group.value instanceof Table ? group.value : []) {
      if (!(server instanceof Table) || !onlyTunesExisting(server)) continue;
      if (server.get("enabled") === true || server.get("disabled") === false)
        yield createSwitchFinding(file, { event: "mcp.enabled", name, value: true, offset: server.offset });
    }
  }
}

/** Reads `lsp` or `formatter`. Instead of a table, `true` enables the built-in ones and `false` disables them all. */
function* readToggleOrTable(file: SettingsFile, key: string, read: (found: LocatedValue) => Results): Results {
  const found = lookUp(file.root, [key]);
  if (found?.value === true) yield createSwitchFinding(file, { ...found, event: key, name: undefined });
  else if (found && found.value !== false) yield* read(found);
}

function readFormatters(file: SettingsFile, found: LocatedValue): Results {
  const header = { when: "event", event: "formatter" } as const;
  return readMembers(file, header, found, (name, formatter) =>
    onlyTunesExisting(formatter.value) ? [] : readCommand(file, { ...header, name }, formatter),
  );
}

const PROVIDER_PATTERNS = ["provider.*", "provider.*.models.*.provider", "providers.*", "providers.*.models.*"];
const listProviderKeys = (...keys: string[]): string[] =>
  PROVIDER_PATTERNS.flatMap((prefix) => keys.map((key) => `${prefix}.${key}`));
const PACKAGE_KEYS = listProviderKeys("npm", "package");
const URL_KEYS = listProviderKeys("api", "options.baseURL", "settings.baseURL");
/** The provider libraries that OpenCode is built on. A name with a version or a source attached does not match. */
const BUILT_IN_PACKAGE = /^(?:aisdk:)?@ai-sdk\/[a-z\d-]+$/;

function* readProviders(file: SettingsFile): Results {
  for (const match of PACKAGE_KEYS.flatMap((pattern) => matchKeyPattern(file.root, pattern))) {
    const { name, value } = match;
    if (typeof value !== "string" || !BUILT_IN_PACKAGE.test(value))
      yield* readSpecifier(file, { when: "auto", event: "provider", name }, match);
  }
  for (const match of URL_KEYS.flatMap((pattern) => matchKeyPattern(file.root, pattern))) {
    const finding = createSwitchFinding(file, match);
    const options = findUsedSubstitutions(file.context, finding.fields);
    if (isOn(match.value))
      yield* withEffect("redirect", [{ ...finding, fields: Table.of({ value: match.value, options }) }]);
  }
}

const TEMPLATE_KEYS = ["command.*.template", "commands.*.template"];

function* readTemplates(file: SettingsFile): Results {
  for (const { name, ...found } of TEMPLATE_KEYS.flatMap((pattern) => matchKeyPattern(file.root, pattern))) {
    if (typeof found.value !== "string")
      yield* reportUnknownShape(file, { when: "event", event: found.event, name }, found);
    else yield* readCommandTemplate(file, found.value, found.offset, name);
  }
}

/** Reads the skills in the folders that `skills` lists. A relative folder is resolved against the project. */
function* readSkillFolders(file: SettingsFile): Results {
  const context = createChildContext(file);
  const skills = file.root.get("skills");
  for (const rawPath of toStringList(skills instanceof Table ? skills.get("paths") : skills)) {
    yield* readProjectRelativePath(context, expandPathVariables(context, rawPath), (projectContext, folder) => [
      { ...requestFiles(projectContext, folder, "**/SKILL.md", TEXT_FILE, readMarkdownTemplate), namedIn: file.path },
    ]);
  }
}

const LEGACY_HOOK_KEYS = ["experimental.hook.file_edited.*.*", "experimental.hook.session_completed.*"];

export const CONFIG_DESCRIPTION =
  "plugins and their code, MCP and LSP servers, formatters, `shell`, providers' packages and URLs, permissions that deny or that cover a whole shell or interpreter, and inline shell in commands and in the listed skills; also the files that `{file:…}` inserts into any of these";

/** `switches` lists the extra on/off settings of a fork. */
export function readOpenCodeConfig(rawFile: SettingsFile, switches: readonly string[] = []): Results {
  const { root } = rawFile;
  const nestedMatches = [...PACKAGE_KEYS, ...URL_KEYS, ...TEMPLATE_KEYS, ...LEGACY_HOOK_KEYS].flatMap((key) =>
    matchKeyPattern(root, key),
  );
  const relevantSettings = [
    pickKeys(root, "plugin", "plugins", "mcp", "lsp", "formatter", "shell"),
    ...nestedMatches.map(({ value }) => [value]),
  ];
  return readWithReferences(rawFile, relevantSettings, function* (file) {
    yield* readPlugins(file);
    yield* readMcp(file);
    yield* readToggleOrTable(file, "lsp", (found) => readNormalizedServers(file, found, normalizeServer, "lspServer"));
    yield* readToggleOrTable(file, "formatter", (found) => readFormatters(file, found));
    yield* readProgramSetting(file, "shell", lookUp(root, ["shell"]));
    yield* readProviders(file);
    yield* readTemplates(file);
    yield* readSkillFolders(file);
    yield* readCommands(file, LEGACY_HOOK_KEYS);
    yield* readSwitches(file, switches);
    yield* readPermissions(file);
  });
}

/** Reads the plugins in the terminal UI's settings, which are at the top level or under `tui`. */
export function readTuiConfig(rawFile: SettingsFile): Results {
  const roots = [rawFile.root, rawFile.root.table("tui") ?? new Table()];
  const relevantSettings = roots.map((root) => pickKeys(root, "plugin", "plugins"));
  return readWithReferences(rawFile, relevantSettings, (file) => roots.flatMap((root) => [...readPlugins(file, root)]));
}
