// Reads Continue's config files and blocks (reusable pieces of config), in YAML or JSON.
// These files hold API keys, which are removed before anything is hashed.

import { basename, dirname, resolveWithHome } from "../../machine/paths.ts";
import { lookUp, type Table, toList, toStringList } from "../../parsers/common/value.ts";
import { mapFindings } from "../api/map-findings.ts";
import type { SettingsFile } from "../api/read-context.ts";
import type { Results } from "../api/results.ts";
import { YAML_FILE } from "../shared/formats/yaml.ts";
import { hasRunnableKey } from "../shared/hooks/handler-commands.ts";
import { isOn } from "../shared/hooks/switches.ts";
import { readServer, readServerList } from "../shared/servers/server-list.ts";
import { withEffect } from "../shared/settings/effects.ts";
import { readIncludedFile } from "../shared/settings/includes.ts";
import { createSwitchFinding, type KeyMatch, matchKeyPattern } from "../shared/settings/key-patterns.ts";
import { withoutCredentials } from "../shared/values/credentials.ts";
import { valueToText } from "../shared/values/render.ts";

const MODEL_PATTERNS = [
  "models.*",
  "models.*.override",
  "tabAutocompleteModel",
  "tabAutocompleteModel.*",
  "embeddingsProvider",
];
/** The keys of the URLs that code and prompts are sent to, grouped by the event under which they are reported. */
const URL_KEYS = {
  apiBase: [...MODEL_PATTERNS, "reranker.params"].map((model) => `${model}.apiBase`),
  proxy: ["requestOptions.proxy", ...MODEL_PATTERNS.map((model) => `${model}.requestOptions.proxy`)],
  "data.destination": ["data.*.destination", "data.*.override.destination"],
};

function stripCredentials(file: SettingsFile): SettingsFile {
  return { ...file, root: withoutCredentials(file.root) };
}

/** Moves the fields of the nested table `key` up into `table`. Overwritten values stay under `key`, to be hashed. */
function liftNestedTable(table: Table, key: string): Table {
  const inner = table.table(key);
  if (!inner) return table;
  const overwritten = table.without((name) => !inner.has(name));
  const lifted = table.without((name) => name === key);
  for (const [name, value] of inner) lifted.set(name, value);
  return overwritten.size > 0 ? lifted.set(key, overwritten) : lifted;
}

/** Reads one item of `mcpServers`. For a block from Continue's hub (`uses`), only its name and inputs are available. */
function readServerItem(file: SettingsFile, name: string, item: Table): Results {
  const uses = item.string("uses");
  if (uses === undefined) return readServer(file, name, item);
  const server = liftNestedTable(item, "override").without((key) => key === "name");
  return mapFindings(readServer(file, uses, server), (finding) =>
    hasRunnableKey(server) ? finding : { ...finding, text: `uses ${uses}` },
  );
}

function* readLegacyServers(file: SettingsFile): Results {
  for (const key of ["modelContextProtocolServers", "modelContextProtocolServer"]) {
    const found = lookUp(file.root, ["experimental", key]);
    yield* readServerList(file, found && { ...found, value: toList(found.value) }, (_file, name, item) =>
      readServer(file, name, liftNestedTable(item, "transport")),
    );
  }
}

/** Yields one finding for each distinct URL, so that adding a model at an accepted URL raises no alarm. */
function* readUrls(file: SettingsFile): Results {
  for (const [event, patterns] of Object.entries(URL_KEYS)) {
    const matches = patterns
      .flatMap((pattern) => matchKeyPattern(file.root, pattern))
      .filter(({ value }) => isOn(value));
    const distinct = new Map(matches.map((match): [string, KeyMatch] => [valueToText(match.value), match]));
    for (const match of distinct.values()) yield createSwitchFinding(file, { ...match, event, name: undefined });
  }
}

/** Reads the local files that `uses` names. A relative path is tried from the file's folder and from the project. */
function* readLocalBlocks(file: SettingsFile): Results {
  const { machine, project } = file.context;
  const usesMatches = ["mcpServers", "models", "data"].flatMap((key) => matchKeyPattern(file.root, `${key}.*.uses`));
  const paths = usesMatches
    .flatMap(({ value }) => toStringList(value))
    .filter((uses) => /^(?:file:\/\/|[./~\\]|[A-Za-z]:)/.test(uses))
    .map((uses) => uses.replace(/^file:\/\/(?:\/(?=[A-Za-z]:))?/, ""))
    .flatMap((path) =>
      [dirname(file.path), ...(project ? [project] : [])].map((base) => resolveWithHome(machine, base, path)),
    );
  for (const path of new Set(paths)) yield* readIncludedFile(file, path, YAML_FILE, readContinueConfig);
}

export function* readContinueConfig(rawFile: SettingsFile): Results {
  const file = stripCredentials(rawFile);
  yield* readServerList(file, lookUp(file.root, ["mcpServers"]), readServerItem);
  yield* readLegacyServers(file);
  yield* withEffect("redirect", readUrls(file), (_url, { event }) => event !== "data.destination");
  yield* readLocalBlocks(rawFile);
}

/** Reads a file in `mcpServers/`: either servers in another tool's format, or one server named after the file. */
export function* readServerFile(rawFile: SettingsFile): Results {
  const file = stripCredentials(rawFile);
  for (const pattern of ["mcpServers", "projects.*.mcpServers"])
    for (const match of matchKeyPattern(file.root, pattern)) yield* readServerList(file, match);
  const single = file.root.without((key) => ["mcpServers", "projects", "$schema"].includes(key));
  if (hasRunnableKey(single)) yield* readServer(file, basename(file.path).replace(/\.json$/i, ""), single);
}
