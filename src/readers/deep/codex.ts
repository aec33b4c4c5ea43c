// Codex under --deep: MCP servers, switches and plugins.
import { lookUp, Table } from "../../formats/value.ts";
import { join } from "../../machine/paths.ts";
import { agentConfigs, CODEX_CONFIGS, CODEX_HOME, CODEX_HOOKS } from "../codex.ts";
import { isFolder, namesIn } from "../find.ts";
import { TOML_FILE } from "../formats.ts";
import { addSwitch } from "../handler.ts";
import type { Reader, SettingsFile, Site } from "../reader.ts";
import { at } from "../roots.ts";
import { addEnv, dotenvAt } from "./env.ts";
import { type PluginRules, readPlugin } from "./plugin.ts";
import { cachedLabel, folders, PLUGIN_PARTS } from "./plugin-folders.ts";
import { addServers } from "./servers.ts";
import { addEnabled, isOff } from "./switches.ts";

const PLUGINS: PluginRules = {
  manifests: [".codex-plugin/plugin.json", ".claude-plugin/plugin.json", ".cursor-plugin/plugin.json", "plugin.json"],
  hooks: CODEX_HOOKS,
  mcpFiles: [".mcp.json"],
};

function readConfig(file: SettingsFile): void {
  addServers(file, lookUp(file.root, ["mcp_servers"]));
  addEnv(file, "env", lookUp(file.root, ["shell_environment_policy", "set"]));
  addEnabled(file, "plugins", (plugin) => (plugin instanceof Table ? plugin.get("enabled") : plugin) !== false);
  addSwitch(file, "approval_policy", (policy) => policy === "never");
  addSwitch(file, "sandbox_mode", (mode) => mode === "danger-full-access");
  for (const key of ["openai_base_url", "chatgpt_base_url", "allow_managed_hooks_only"]) addSwitch(file, key);
  for (const key of ["features.hooks", "features.codex_hooks"]) addSwitch(file, key, isOff);
}

/** As semantic versions where both are, so that 1.10.0 follows 1.9.0 and a release follows its previews. */
function compareVersions(a: string, b: string): number {
  const [left, right] = [a, b].map((version) => /^(\d+)\.(\d+)\.(\d+)(-)?/.exec(version));
  const asText = a < b ? -1 : 1;
  if (!left || !right) return asText;
  const difference = [1, 2, 3].map((part) => Number(left[part]) - Number(right[part])).find(Boolean);
  return difference ?? (Number(!left[4]) - Number(!right[4]) || asText);
}

/** Only one version is live: `local`, or else the highest. */
function readCached(site: Site, folder: string): void {
  const versions = namesIn(site, folder).filter((name) => !name.startsWith(".") && isFolder(site, join(folder, name)));
  const live = versions.includes("local") ? "local" : versions.sort(compareVersions).at(-1);
  if (live) readPlugin(site, join(folder, live), PLUGINS, cachedLabel("codex", folder));
}

export const codexDeep: Reader = {
  tool: "codex",
  title: "Codex",
  ignores: "Project trust, other variables, and cached plugin versions that are not live.",
  locations: [
    ...at(
      CODEX_CONFIGS,
      TOML_FILE,
      "MCP servers, enabled plugins, variables and base URLs that redirect, and settings that remove a prompt, the sandbox or hooks",
      (file) => [file, ...agentConfigs(file)].forEach(readConfig),
    ),
    ...dotenvAt([[CODEX_HOME, ".env"]]),
    ...folders([[CODEX_HOME, "plugins/cache/*/*"]], `from the live version, ${PLUGIN_PARTS}`, readCached),
  ],
};
