// Factory Droid: nested hooks, in its settings or in a hooks.json that is written with or without the wrapper.
import { COMMENTS, USUAL_DEFAULTS } from "./kit/cosmetic.ts";
import { inHome, under } from "./kit/places.ts";
import { bareHooksAt, type Settings, settingsAt } from "./kit/settings.ts";
import { isOn } from "./kit/switches.ts";
import type { Root, Tool } from "./kit/tool.ts";

const HOME = inHome(".factory");
const SYSTEM: Root = {
  linux: "/etc/factory",
  darwin: "/Library/Application Support/Factory",
  win32: "C:/Program Files/Factory",
};

const SETTINGS: Settings = {
  hooks: { start: ["SessionStart"], notEvents: ["hooksDisabled", "showHookOutput"] },
  helpers: ["statusLine"],
  switches: { hooksDisabled: isOn, "hooks.hooksDisabled": isOn },
};

export const tool: Tool = {
  name: "droid",
  title: "Factory Droid",
  docs: "https://docs.factory.ai/reference/hooks-reference",
  since: 1,
  ignores: "Every other key.",
  locations: [
    ...settingsAt(
      [
        ...under(HOME, "settings.json", "settings.local.json", "mcp.json"),
        ...under("project", ".factory/settings.json", ".factory/settings.local.json", ".factory/mcp.json"),
        [SYSTEM, "settings.json"],
      ],
      SETTINGS,
    ),
    ...bareHooksAt(
      [
        ...under(HOME, "hooks.json", "hooks/hooks.json"),
        ...under("project", ".factory/hooks.json", ".factory/hooks/hooks.json"),
      ],
      SETTINGS,
    ),
  ],
  harmless: [{ since: 2, cosmetic: COMMENTS, defaults: USUAL_DEFAULTS }],
  variables: { project: ["FACTORY_PROJECT_DIR"], plugin: ["DROID_PLUGIN_ROOT"] },
};
