// Reads the settings in an opencode.json that run code, in the formats of both OpenCode 1 and 2.
import { type Found, lookUp, stringsOf, Table, type Value } from "../../parsers/value.ts";
import { contextNamedBy, type SettingsFile } from "../api/read-context.ts";
import { eachFile, fromProject, type Results } from "../api/results.ts";
import { TEXT_FILE } from "../shared/formats/formats.ts";
import { readProgram } from "../shared/hooks/code.ts";
import { readCommand, readMembers, unknownShape } from "../shared/hooks/handler.ts";
import { isOn } from "../shared/hooks/switches.ts";
import { readRespelled } from "../shared/servers/servers.ts";
import { matchesOf, only, readCommands, readSwitches, switchOf } from "../shared/settings/keys.ts";
import { optionsIn } from "../shared/values/options.ts";
import { readPlugins, readSpecifier } from "./plugins.ts";
import { withReferences, withVariables } from "./references.ts";
import { readMarkdown, readTemplate } from "./templates.ts";

const TRANSPORTS = new Map([
  ["local", "stdio"],
  ["remote", "http"],
]);

/** Whether a value only enables, disables or tunes something that is built in or defined in another file. */
function definesNothing(value: Value): boolean {
  const tuning = ["enabled", "disabled", "extensions", "timeout"];
  return value instanceof Table && !value.hasAny((key) => !tuning.includes(key));
}

function respelled(server: Table): Table | undefined {
  if (definesNothing(server)) return undefined;
  const type = TRANSPORTS.get(server.string("type") ?? "");
  const copy = server.without((key) => key === "oauth");
  return type ? copy.set("type", type) : copy;
}

function isTimeout(value: Value | undefined): boolean {
  return typeof value === "number" || (value instanceof Table && [...value.values()].every(isTimeout));
}

/** Returns the tables that hold servers. Version 2 uses `mcp.servers`; in version 1 that may be a server's own name. */
function serverTables(found: Found | undefined): Found[] {
  const all = found?.value;
  if (!found || !(all instanceof Table)) return found ? [found] : [];
  const inner = all.table("servers");
  const isServer = ["type", "enabled"].some((key) => ["string", "boolean"].includes(typeof inner?.get(key)));
  const wrapped = inner && !isServer ? [inner] : [];
  const bare = all.without((key) =>
    key === "servers" ? wrapped.length > 0 : key === "timeout" && isTimeout(all.get(key)),
  );
  return [bare, ...wrapped].map((value) => ({ value, offset: value.offset }));
}

function* readMcp(file: SettingsFile): Results {
  for (const group of serverTables(lookUp(file.root, ["mcp"]))) {
    yield* readRespelled(file, group, respelled);
    for (const [name, server] of group.value instanceof Table ? group.value : []) {
      if (!(server instanceof Table) || !definesNothing(server)) continue;
      if (server.get("enabled") === true || server.get("disabled") === false)
        yield switchOf(file, { event: "mcp.enabled", name, value: true, offset: server.offset });
    }
  }
}

/** Reads `lsp` or `formatter`. Instead of a table, `true` enables the built-in ones and `false` disables them all. */
function* readUnlessBoolean(file: SettingsFile, key: string, read: (found: Found) => Results): Results {
  const found = lookUp(file.root, [key]);
  if (found?.value === true) yield switchOf(file, { ...found, event: key, name: undefined });
  else if (found && found.value !== false) yield* read(found);
}

function readFormatters(file: SettingsFile, found: Found): Results {
  const heading = { when: "event", event: "formatter" } as const;
  return readMembers(file, heading, found, (name, formatter) =>
    definesNothing(formatter.value) ? [] : readCommand(file, { ...heading, name }, formatter),
  );
}

const PROVIDERS = ["provider.*", "provider.*.models.*.provider", "providers.*", "providers.*.models.*"];
const inProviders = (...keys: string[]): string[] => PROVIDERS.flatMap((at) => keys.map((key) => `${at}.${key}`));
const PACKAGES = inProviders("npm", "package");
const ADDRESSES = inProviders("api", "options.baseURL", "settings.baseURL");
/** The provider libraries that OpenCode is built on. A name with a version or a source attached does not match. */
const USUAL_PACKAGE = /^(?:aisdk:)?@ai-sdk\/[a-z\d-]+$/;

function* readProviders(file: SettingsFile): Results {
  for (const match of PACKAGES.flatMap((pattern) => matchesOf(file.root, pattern))) {
    const { name, value } = match;
    if (typeof value !== "string" || !USUAL_PACKAGE.test(value))
      yield* readSpecifier(file, { when: "auto", event: "provider", name }, match);
  }
  for (const match of ADDRESSES.flatMap((pattern) => matchesOf(file.root, pattern))) {
    const finding = switchOf(file, match);
    const options = optionsIn(file.context, finding.fields);
    if (isOn(match.value)) yield { ...finding, fields: Table.of({ value: match.value, options }) };
  }
}

const TEMPLATES = ["command.*.template", "commands.*.template"];

function* readTemplates(file: SettingsFile): Results {
  for (const { name, ...found } of TEMPLATES.flatMap((pattern) => matchesOf(file.root, pattern))) {
    if (typeof found.value !== "string") yield* unknownShape(file, { when: "event", event: found.event, name }, found);
    else yield* readTemplate(file, found.value, found.offset, name);
  }
}

/** Reads the skills in the folders that `skills` lists. A relative folder is resolved against the project. */
function* readSkillFolders(file: SettingsFile): Results {
  const context = contextNamedBy(file);
  const skills = file.root.get("skills");
  for (const written of stringsOf(skills instanceof Table ? skills.get("paths") : skills)) {
    yield* fromProject(context, withVariables(context, written), (reader, folder) => [
      { ...eachFile(reader, folder, "**/SKILL.md", TEXT_FILE, readMarkdown), namedIn: file.path },
    ]);
  }
}

const OLD_HOOKS = ["experimental.hook.file_edited.*.*", "experimental.hook.session_completed.*"];

export const TAKEN =
  "plugins and their code, MCP and LSP servers, formatters, `shell`, providers' packages and URLs, and inline shell in commands and in the listed skills; also the files that `{file:…}` inserts into any of these";

/** `switches` lists the extra on/off settings of a fork. */
export function readConfig(written: SettingsFile, switches: readonly string[] = []): Results {
  const { root } = written;
  const scattered = [...PACKAGES, ...ADDRESSES, ...TEMPLATES, ...OLD_HOOKS].flatMap((key) => matchesOf(root, key));
  const part = [
    only(root, "plugin", "plugins", "mcp", "lsp", "formatter", "shell"),
    ...scattered.map(({ value }) => [value]),
  ];
  return withReferences(written, part, function* (file) {
    yield* readPlugins(file);
    yield* readMcp(file);
    yield* readUnlessBoolean(file, "lsp", (found) => readRespelled(file, found, respelled, "lspServer"));
    yield* readUnlessBoolean(file, "formatter", (found) => readFormatters(file, found));
    yield* readProgram(file, "shell", lookUp(root, ["shell"]));
    yield* readProviders(file);
    yield* readTemplates(file);
    yield* readSkillFolders(file);
    yield* readCommands(file, OLD_HOOKS);
    yield* readSwitches(file, switches);
  });
}

/** Reads the plugins in the terminal UI's settings, which are at the top level or under `tui`. */
export function readInterface(written: SettingsFile): Results {
  const roots = [written.root, written.root.table("tui") ?? new Table()];
  const part = roots.map((root) => only(root, "plugin", "plugins"));
  return withReferences(written, part, (file) => roots.flatMap((root) => [...readPlugins(file, root)]));
}
