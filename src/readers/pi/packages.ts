// Reads the extensions and packages that Pi's settings list, and finds the installed copies of downloaded packages.

import { dirname, join, resolveWithHome } from "../../machine/paths.ts";
import { Table, toList } from "../../parsers/common/value.ts";
import { createChildContext, type SettingsFile } from "../api/read-context.ts";
import { type Results, requestFolders } from "../api/results.ts";
import { reportUnknownShape } from "../shared/hooks/handler.ts";
import { readCodeReference } from "../shared/plugins/packages.ts";
import { EXTENSION_EVENT, isFilter, readExtensions, readPiPackage } from "./extensions.ts";

/** The usual global npm folders, as a base and a pattern. Pi runs npm to find the real one; a reader runs nothing. */
const GLOBAL_PACKAGE_FOLDERS: readonly (readonly [string, string])[] = [
  ["~", ".npm-global/lib/node_modules"],
  ["~", ".local/lib/node_modules"],
  ["~", ".nvm/versions/node/*/lib/node_modules"],
  ["~", ".bun/install/global/node_modules"],
  ["~", "AppData/Roaming/npm/node_modules"],
  ["/usr", "lib/node_modules"],
  ["/usr/local", "lib/node_modules"],
  ["/opt/homebrew", "lib/node_modules"],
];

const HOST_SHORTHANDS = new Map([
  ["github", "github.com"],
  ["gitlab", "gitlab.com"],
  ["bitbucket", "bitbucket.org"],
]);

/** Returns the `<host>/<path>` under which Pi clones a git source, or undefined for any other kind of source. */
function getClonePath(source: string): string | undefined {
  if (!/^(?:git:|(?:https?|ssh):\/\/)/.test(source)) return undefined;
  const address = source.replace(/^git:(?!\/\/)\s*/, "");
  const hasScheme = /^[\w+]+:\/\//.test(address);
  const hostAndPath = address.replace(/^[\w+]+:\/\//, "").replace(/^[^/]*@/, "");
  const [, host = "", rest = ""] =
    (hasScheme ? /^([^/:]+)(?::\d+)?[/:](.*)$/s : /^([^/:]+)[/:](.*)$/s).exec(hostAndPath) ?? [];
  const path = rest.replace(/[@#?].*|\/tree\/.*/s, "").replace(/(?:\.git)?\/?$/, "");
  const domain = HOST_SHORTHANDS.get(host) ?? host.toLowerCase().replace(/^www\.(?=git(?:hub|lab)\.com$)/, "");
  // A source without a host, such as `user/project`, is on GitHub.
  return path.includes("/") ? `${domain}/${path}` : `github.com/${host}/${path}`;
}

function resolveSettingPath({ context, path }: SettingsFile, rawPath: string): string {
  return resolveWithHome(context.machine, dirname(path), rawPath.trim().replace(/^~(?=[^/\\])/, "~/"));
}

/** Reads the copy that Pi has installed of an npm or git source. */
function* readInstalledPackage(file: SettingsFile, source: string): Results {
  const context = createChildContext(file);
  const name = /^npm:\s*(@?[^@]+)/.exec(source)?.[1]?.trim();
  const installPath = name === undefined ? `git/${getClonePath(source)}` : `npm/node_modules/${name}`;
  yield requestFolders(context, resolveSettingPath(file, installPath), "", (root) => readPiPackage(context, root));
  if (name === undefined || context.project !== undefined) return;
  for (const [base, pattern] of GLOBAL_PACKAGE_FOLDERS)
    yield requestFolders(context, resolveSettingPath(file, base), pattern, (folder) => [
      requestFolders(context, join(folder, name), "", (root) => readPiPackage(context, root)),
    ]);
}

export function* readExtensionsAndPackages(file: SettingsFile): Results {
  const { root } = file;
  for (const value of toList(root.get("extensions"))) {
    const header = { when: "start", event: EXTENSION_EVENT } as const;
    const found = { value, offset: root.getKeyOffset("extensions") };
    if (typeof value !== "string") yield* reportUnknownShape(file, header, found);
    else if (!isFilter(value) && !/[*?]/.test(value))
      yield* readCodeReference(
        file,
        header,
        { ...found, text: value, path: resolveSettingPath(file, value) },
        readExtensions,
      );
  }
  for (const item of toList(root.get("packages"))) {
    const header = { when: "start", event: "package" } as const;
    const offset = item instanceof Table ? item.offset : root.getKeyOffset("packages");
    const source = item instanceof Table ? item.get("source") : item;
    if (typeof source !== "string") {
      yield* reportUnknownShape(file, header, { value: item, offset });
      continue;
    }
    const isFetched = source.startsWith("npm:") || getClonePath(source.trim()) !== undefined;
    const path = isFetched ? undefined : resolveSettingPath(file, source);
    yield* readCodeReference(file, header, { value: source, offset, text: source, path }, readPiPackage);
    if (isFetched) yield* readInstalledPackage(file, source.trim());
  }
}
