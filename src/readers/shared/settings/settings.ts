// Reads the most common kind of settings file: JSON with hooks, servers, and a few other keys of interest.
// `settingsLocations` is all that a simple tool needs.

import { fileLocations, type RootedPath } from "../../api/locations.ts";
import type { SettingsFile } from "../../api/read-context.ts";
import type { Results } from "../../api/results.ts";
import type { Location } from "../../api/tool.ts";
import { JSON_FILE } from "../formats/formats.ts";
import { readHelperCommands } from "../hooks/handler.ts";
import { type HookSchema, readHooks } from "../hooks/hook-table.ts";
import { readSwitch, type ValuePredicate } from "../hooks/switches.ts";
import { createServerReader } from "../servers/servers.ts";
import { type EffectKind, withEffect } from "./effects.ts";

export interface SettingsSchema {
  hooks: HookSchema;
  /** Dotted keys that hold a command, such as `statusLine`. */
  helpers?: readonly string[];
  /** Dotted keys that decide what runs, each with a test for the values to report: `{ disableAllHooks: isOn }`. */
  switches?: Readonly<Record<string, ValuePredicate>>;
  /** What some of the `switches` do when they are reported: `{ disableAllHooks: "disables-hooks" }`. */
  effects?: Readonly<Record<string, EffectKind>>;
}

function listExtraKeys({ helpers = [], switches = {} }: SettingsSchema): string[] {
  return [...helpers, ...Object.keys(switches)];
}

function* readSettings(file: SettingsFile, schema: SettingsSchema): Results {
  const { hooks, helpers = [], switches = {}, effects = {} } = schema;
  yield* readHooks(file, hooks);
  yield* createServerReader("mcpServers")(file);
  yield* createServerReader("lspServers", "lspServer")(file);
  yield* readHelperCommands(file, helpers);
  for (const [key, shouldReport] of Object.entries(switches)) {
    const [found, effect] = [readSwitch(file, key, shouldReport), effects[key]];
    yield* effect ? withEffect(effect, found) : found;
  }
}

/** Declares JSON files with `hooks`, `mcpServers`, `lspServers` and the keys that the schema lists. */
export function settingsLocations(paths: readonly RootedPath[], schema: SettingsSchema): Location[] {
  const keys = listExtraKeys(schema).map((key) => `, \`${key}\``);
  return fileLocations(paths, JSON_FILE, `hooks, MCP and LSP servers${keys.join("")}`, (file) =>
    readSettings(file, schema),
  );
}

/** Like `settingsLocations`, for files that may also have events at the top level, without a `hooks` wrapper. */
export function bareHookLocations(paths: readonly RootedPath[], schema: SettingsSchema): Location[] {
  const { hooks } = schema;
  const topLevelSchema = {
    ...hooks,
    notEvents: [...(hooks.notEvents ?? []), "hooks", "version", "description", "$schema"],
  };
  const nonEventKeys = new Set(["mcpServers", "lspServers", ...listExtraKeys(schema)]);
  return fileLocations(paths, JSON_FILE, "hooks, under the `hooks` key or at the top level", function* (file) {
    yield* readSettings(file, schema);
    yield* readHooks(file, topLevelSchema, { value: file.root.without((key) => nonEventKeys.has(key)), offset: 0 });
  });
}
