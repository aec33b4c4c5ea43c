// Reads the extensions and packages that Pi's settings list, and finds the installed copies of downloaded packages.

import { dirname, join, resolveOn } from "../../machine/paths.ts";
import { listOf, Table } from "../../parsers/value.ts";
import { contextNamedBy, type SettingsFile } from "../api/read-context.ts";
import { eachFolder, type Results } from "../api/results.ts";
import { unknownShape } from "../shared/hooks/handler.ts";
import { readNamed } from "../shared/plugins/packages.ts";
import { EVENT, isFilter, readExtensions, readPiPackage } from "./extensions.ts";

/** The usual global npm folders, as a base and a pattern. Pi runs npm to find the real one, which a reader cannot do. */
const GLOBAL_PACKAGES: readonly (readonly [string, string])[] = [
  ["~", ".npm-global/lib/node_modules"],
  ["~", ".local/lib/node_modules"],
  ["~", ".nvm/versions/node/*/lib/node_modules"],
  ["~", ".bun/install/global/node_modules"],
  ["~", "AppData/Roaming/npm/node_modules"],
  ["/usr", "lib/node_modules"],
  ["/usr/local", "lib/node_modules"],
  ["/opt/homebrew", "lib/node_modules"],
];

const SHORTHANDS = new Map([
  ["github", "github.com"],
  ["gitlab", "gitlab.com"],
  ["bitbucket", "bitbucket.org"],
]);

/** Returns the `<host>/<path>` under which Pi clones a git source, or undefined for any other kind of source. */
function cloneOf(source: string): string | undefined {
  if (!/^(?:git:|(?:https?|ssh):\/\/)/.test(source)) return undefined;
  const address = source.replace(/^git:(?!\/\/)\s*/, "");
  const hasScheme = /^[\w+]+:\/\//.test(address);
  const located = address.replace(/^[\w+]+:\/\//, "").replace(/^[^/]*@/, "");
  const [, host = "", rest = ""] =
    (hasScheme ? /^([^/:]+)(?::\d+)?[/:](.*)$/s : /^([^/:]+)[/:](.*)$/s).exec(located) ?? [];
  const path = rest.replace(/[@#?].*|\/tree\/.*/s, "").replace(/(?:\.git)?\/?$/, "");
  const domain = SHORTHANDS.get(host) ?? host.toLowerCase().replace(/^www\.(?=git(?:hub|lab)\.com$)/, "");
  // A source without a host, such as `user/project`, is on GitHub.
  return path.includes("/") ? `${domain}/${path}` : `github.com/${host}/${path}`;
}

function pathOf({ context, path }: SettingsFile, written: string): string {
  return resolveOn(context.machine, dirname(path), written.trim().replace(/^~(?=[^/\\])/, "~/"));
}

/** Reads the copy that Pi has installed of an npm or git source. */
function* readInstalled(file: SettingsFile, source: string): Results {
  const context = contextNamedBy(file);
  const name = /^npm:\s*(@?[^@]+)/.exec(source)?.[1]?.trim();
  const inOwn = name === undefined ? `git/${cloneOf(source)}` : `npm/node_modules/${name}`;
  yield eachFolder(context, pathOf(file, inOwn), "", (root) => readPiPackage(context, root));
  if (name === undefined || context.project !== undefined) return;
  for (const [base, pattern] of GLOBAL_PACKAGES)
    yield eachFolder(context, pathOf(file, base), pattern, (folder) => [
      eachFolder(context, join(folder, name), "", (root) => readPiPackage(context, root)),
    ]);
}

export function* readListed(file: SettingsFile): Results {
  const { root } = file;
  for (const value of listOf(root.get("extensions"))) {
    const heading = { when: "start", event: EVENT } as const;
    const found = { value, offset: root.offsetOf("extensions") };
    if (typeof value !== "string") yield* unknownShape(file, heading, found);
    else if (!isFilter(value) && !/[*?]/.test(value))
      yield* readNamed(file, heading, { ...found, text: value, path: pathOf(file, value) }, readExtensions);
  }
  for (const item of listOf(root.get("packages"))) {
    const heading = { when: "start", event: "package" } as const;
    const offset = item instanceof Table ? item.offset : root.offsetOf("packages");
    const source = item instanceof Table ? item.get("source") : item;
    if (typeof source !== "string") {
      yield* unknownShape(file, heading, { value: item, offset });
      continue;
    }
    const isFetched = source.startsWith("npm:") || cloneOf(source.trim()) !== undefined;
    const path = isFetched ? undefined : pathOf(file, source);
    yield* readNamed(file, heading, { value: source, offset, text: source, path }, readPiPackage);
    if (isFetched) yield* readInstalled(file, source.trim());
  }
}
