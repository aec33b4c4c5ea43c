// Reads the code that OpenCode's settings name: plugins, providers' packages, and a settings folder's dependencies.
import { unescape as unescapeUrl } from "node:querystring";
import { dirname, resolveWithHome } from "../../machine/paths.ts";
import { type LocatedValue, lookUp, Table, toList, toStringList, type Value } from "../../parsers/common/value.ts";
import type { SettingsFile } from "../api/read-context.ts";
import type { Results } from "../api/results.ts";
import { readProgramSetting } from "../shared/hooks/code-files.ts";
import { type FindingHeader, readMembers, reportUnknownShape } from "../shared/hooks/handler.ts";
import { readSwitch } from "../shared/hooks/switches.ts";
import { readCodeReference, readPackage } from "../shared/plugins/packages.ts";
import { withEffect } from "../shared/settings/effects.ts";
import { createSwitchFinding } from "../shared/settings/key-patterns.ts";
import { urlWithoutCredentials, withoutCredentials } from "../shared/values/credentials.ts";
import { valueToText } from "../shared/values/render.ts";
import { substituteText } from "../shared/values/substitutions.ts";
import { expandPathVariables } from "./references.ts";

/** Returns the local path of a module specifier, or undefined if the specifier names a package to download. */
function resolveLocalSpecifier(file: SettingsFile, specifier: string): string | undefined {
  const { context } = file;
  const options = context.substitutions?.without((placeholder) => placeholder.startsWith("{env:"));
  const expanded = expandPathVariables(context, substituteText({ ...context, substitutions: options }, specifier));
  const local = /^(?:@?[\w./-]{1,214}@)?(?:file|link):(?:\/\/(?:localhost)?(?:\/(?=[a-z]:))?)?([^?#]*)/i.exec(expanded);
  const path = local ? unescapeUrl(local[1] ?? "") : /^(?:[./\\]|~[/\\]|[a-z]:[/\\])/i.test(expanded) && expanded;
  return path ? resolveWithHome(context.machine, dirname(file.path), path) : undefined;
}

/** Reads a setting that names code. The whole of `found` is hashed; `specifier` is the part that names the code. */
export function readSpecifier(
  file: SettingsFile,
  header: FindingHeader,
  found: LocatedValue,
  specifier = found.value,
): Results {
  if (typeof specifier !== "string") return reportUnknownShape(file, header, found);
  const codeSetting = { ...found, text: specifier, path: resolveLocalSpecifier(file, specifier) };
  return readCodeReference(file, header, codeSetting, (context, folder) => [
    readPackage(context, folder, header.event, ["./server", "./tui"]),
  ]);
}

function stripApiKeys(value: Value): Value {
  return value instanceof Table ? withoutCredentials(value) : value;
}

/** A plugin is a specifier, `[specifier, options]` or `{ package, options }`. */
export function* readPlugins(file: SettingsFile, root: Table = file.root): Results {
  const header = { when: "start", event: "plugin" } as const;
  for (const key of ["plugin", "plugins"]) {
    for (const item of toList(root.get(key))) {
      const value = Array.isArray(item) ? item.map(stripApiKeys) : stripApiKeys(item);
      const found = { value, offset: item instanceof Table ? item.offset : root.getKeyOffset(key) };
      const specifier = item instanceof Table ? item.get("package") : toList(item)[0];
      yield* readSpecifier(file, header, found, specifier);
    }
  }
}

/** The library that the tool adds to each settings folder by itself, at the tool's own version. */
const PLUGIN_LIBRARY = /^@(?:opencode-ai|kilocode)\/plugin$/;
const VERSION = /^(?:[~^]?\d+\.\d+\.\d+(?:[-+][\w.+-]+)?(?<!\.tgz|\.tar|\.tar\.gz)|latest|\*)$/i;

export function* readDependencies(file: SettingsFile): Results {
  const header = { when: "start", event: "dependency" } as const;
  for (const key of ["dependencies", "devDependencies", "optionalDependencies", "peerDependencies"]) {
    yield* readMembers(file, header, lookUp(file.root, [key]), (name, found) => {
      const version = valueToText(found.value);
      if (PLUGIN_LIBRARY.test(name) && VERSION.test(version)) return [];
      const codeSetting = { ...found, text: `${name}@${version}`, path: resolveLocalSpecifier(file, version) };
      return readCodeReference(file, { ...header, name }, codeSetting, (context, folder) => [
        readPackage(context, folder, header.event),
      ]);
    });
  }
  for (const key of ["overrides", "workspaces"]) yield* readSwitch(file, key);
}

/** The .npmrc keys that decide where packages come from. npm expands `${VAR}` in keys, so such a key could be any. */
const PACKAGE_SOURCE_KEY =
  /^(?:(?:@[^:]+:)?registry|(?:https-)?proxy|strict-ssl|cafile|(?:user|global)config)$|^[^/_]*\$\{/i;

export function* readNpmrc(file: SettingsFile): Results {
  for (const [key, values] of file.root) {
    const offset = file.root.getKeyOffset(key);
    for (const value of toStringList(values)) {
      if (key === "git") yield* readProgramSetting(file, key, { value, offset });
      else if (PACKAGE_SOURCE_KEY.test(key)) {
        const source = createSwitchFinding(file, {
          event: key,
          name: undefined,
          value: urlWithoutCredentials(value),
          offset,
        });
        yield* withEffect("redirect", [source], () => /(?:registry|proxy|\})$/i.test(key));
      }
    }
  }
}
