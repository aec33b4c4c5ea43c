// Agents whose files are hook tables, servers and a few keys. Each is a row of data.
import { lookUp, type Value } from "../../formats/value.ts";
import type { Variable } from "../../machine/environment.ts";
import { JSON_FILE } from "../formats.ts";
import { addHelpers, addSwitch, isOn } from "../handler.ts";
import { type HookRules, readHooks } from "../hook-table.ts";
import type { Location, Reader, Root, SettingsFile } from "../reader.ts";
import { at, inAppData, inHome, inSystem, type Place } from "../roots.ts";
import { dotenvAt } from "./env.ts";
import { pluginsAt } from "./plugin-folders.ts";
import { addServers } from "./servers.ts";
import { MARKDOWN_FILE, readFrontMatter } from "./skills.ts";
import { isOff } from "./switches.ts";

interface Agent {
  tool: string;
  title: string;
  hooks: HookRules;
  /** Files with any of `hooks`, `mcpServers`, the helpers and the switches. */
  settings: Place[];
  /** Files in which the events may stand at the top level, without `hooks` around them. */
  bare?: Place[];
  helpers?: string[];
  switches?: Record<string, (value: Value) => boolean>;
  more?: Location[];
}

function under(root: Root | "project", ...paths: string[]): Place[] {
  return paths.map((path) => [root, path]);
}

function namedBy(...variables: Variable[]): Place[] {
  return variables.map((variable) => [{ moved: [{ variable }] }, ""]);
}

const GEMINI = inHome(".gemini", "GEMINI_CLI_HOME", ".gemini");
const QWEN = inHome(".qwen", "QWEN_HOME");
const COPILOT = inHome(".copilot", "COPILOT_HOME");
const FACTORY = inHome(".factory");
const DEVIN: Root = { ...inAppData("devin"), darwin: "~/.config/devin" };

const NESTED: HookRules = { start: ["SessionStart"] };
const GEMINI_HOOKS: HookRules = { ...NESTED, notEvents: ["enabled", "disabled", "notifications"] };
export const COPILOT_HOOKS: HookRules = { start: ["sessionStart", "SessionStart"], defaultType: "command" };

const GEMINI_HELPERS = ["mcp.serverCommand", "tools.discoveryCommand", "tools.callCommand"];
const GEMINI_SWITCHES = {
  "hooksConfig.enabled": isOff,
  "hooksConfig.disabled": isOn,
  "security.folderTrust.enabled": isOff,
  "tools.autoAccept": isOn,
  "tools.approvalMode": (mode: Value) => mode === "yolo",
};

const AGENTS: Agent[] = [
  {
    tool: "gemini",
    title: "Gemini CLI",
    hooks: GEMINI_HOOKS,
    settings: [
      [GEMINI, "settings.json"],
      ["project", ".gemini/settings.json"],
      ...under(inSystem("/etc/gemini-cli", "GeminiCli", "gemini-cli"), "settings.json", "system-defaults.json"),
      ...namedBy("GEMINI_CLI_SYSTEM_SETTINGS_PATH", "GEMINI_CLI_SYSTEM_DEFAULTS_PATH"),
    ],
    helpers: GEMINI_HELPERS,
    switches: GEMINI_SWITCHES,
    more: [
      ...pluginsAt([[GEMINI, "extensions/*"]], {
        manifests: ["gemini-extension.json"],
        hooks: GEMINI_HOOKS,
        mcpFiles: [],
      }),
      ...dotenvAt([
        [GEMINI, ".env"],
        ["project", ".gemini/.env"],
      ]),
    ],
  },
  {
    tool: "qwen",
    title: "Qwen Code",
    hooks: GEMINI_HOOKS,
    settings: [
      [QWEN, "settings.json"],
      ["project", ".qwen/settings.json"],
      ...under(inSystem("/etc/qwen-code", "QwenCode", "qwen-code"), "settings.json", "system-defaults.json"),
      ...namedBy("QWEN_CODE_SYSTEM_SETTINGS_PATH", "QWEN_CODE_SYSTEM_DEFAULTS_PATH"),
    ],
    helpers: [...GEMINI_HELPERS, "ui.statusLine"],
    switches: { ...GEMINI_SWITCHES, disableAllHooks: isOn },
    more: [
      ...pluginsAt([[QWEN, "extensions/*"]], { manifests: ["qwen-extension.json"], hooks: GEMINI_HOOKS, mcpFiles: [] }),
      ...dotenvAt([
        [QWEN, ".env"],
        ["project", ".qwen/.env"],
      ]),
    ],
  },
  {
    tool: "copilot",
    title: "GitHub Copilot",
    hooks: COPILOT_HOOKS,
    settings: [
      ...under(COPILOT, "hooks/*.json", "settings.json", "mcp-config.json", "lsp-config.json"),
      ...under(
        "project",
        ".github/hooks/*.json",
        ".github/copilot/settings.json",
        ".github/copilot/settings.local.json",
      ),
      ...under("project", ".github/mcp.json"),
      [inSystem("/etc/github-copilot", "/etc/github-copilot", "GitHub/Copilot"), "policy.d/*.json"],
    ],
    helpers: ["statusLine"],
    switches: { disableAllHooks: isOn },
    more: [
      ...at(
        [
          [COPILOT, "agents/*.md"],
          ["project", ".github/agents/*.md"],
        ],
        MARKDOWN_FILE,
        "hooks and MCP servers in front matter; no prose",
        (file) => readFrontMatter(file, COPILOT_HOOKS),
      ),
      ...pluginsAt([[COPILOT, "installed-plugins/*/*"]], {
        manifests: ["plugin.json", ".github/plugin/plugin.json", ".claude-plugin/plugin.json"],
        hooks: COPILOT_HOOKS,
        hookFiles: ["hooks.json", "hooks/hooks.json"],
        mcpFiles: [".mcp.json"],
      }),
    ],
  },
  {
    tool: "windsurf",
    title: "Windsurf and Devin",
    hooks: { ...NESTED, defaultType: "command" },
    settings: [
      ...under(inHome(".codeium"), "windsurf/hooks.json", "hooks.json", "windsurf/mcp_config.json"),
      ...under(DEVIN, "config.json", "mcp_config.json"),
      ...under(
        "project",
        ".windsurf/hooks.json",
        ".devin/hooks.json",
        ".devin/config.json",
        ".devin/config.local.json",
      ),
      ...under("project", ".devin/mcp_config.json", ".devin/mcp_config.local.json"),
      [inSystem("/etc/windsurf", "Windsurf", "Windsurf"), "hooks.json"],
      [inSystem("/etc/devin", "Devin", "Devin"), "hooks.json"],
    ],
    bare: [["project", ".devin/hooks.v1.json"]],
  },
  {
    tool: "droid",
    title: "Factory Droid",
    hooks: { ...NESTED, notEvents: ["hooksDisabled", "showHookOutput"] },
    settings: [
      ...under(FACTORY, "settings.json", "settings.local.json", "mcp.json"),
      ...under("project", ".factory/settings.json", ".factory/settings.local.json", ".factory/mcp.json"),
      [
        { linux: "/etc/factory", darwin: "/Library/Application Support/Factory", win32: "C:/Program Files/Factory" },
        "settings.json",
      ],
    ],
    bare: [
      ...under(FACTORY, "hooks.json", "hooks/hooks.json"),
      ...under("project", ".factory/hooks.json", ".factory/hooks/hooks.json"),
    ],
    helpers: ["statusLine"],
    switches: { hooksDisabled: isOn, "hooks.hooksDisabled": isOn },
  },
];

function readerFor({ tool, title, hooks, settings, bare = [], helpers = [], switches = {}, more = [] }: Agent): Reader {
  const readKeys = (file: SettingsFile): void => {
    readHooks(file, hooks);
    addServers(file, lookUp(file.root, ["mcpServers"]));
    addServers(file, lookUp(file.root, ["lspServers"]), "lspServer");
    addHelpers(file, helpers);
    for (const [key, matters] of Object.entries(switches)) addSwitch(file, key, matters);
  };
  const bareRules = { ...hooks, notEvents: [...(hooks.notEvents ?? []), "hooks", "version", "description", "$schema"] };
  const readBoth = (file: SettingsFile): void => {
    readKeys(file);
    readHooks(file, bareRules, { value: file.root, offset: 0 });
  };
  const keys = [...helpers, ...Object.keys(switches)].map((key) => `, \`${key}\``).join("");
  return {
    tool,
    title,
    ignores: "Every other key.",
    locations: [
      ...at(settings, JSON_FILE, `hooks, MCP and LSP servers${keys}`, readKeys),
      ...at(bare, JSON_FILE, "hooks, with or without the `hooks` key around them", readBoth),
      ...more,
    ],
  };
}

export const otherAgents: Reader[] = AGENTS.map(readerFor);
