// Reads import maps, by which Deno lets any import name stand for a local file or folder.
// https://docs.deno.com/runtime/fundamentals/modules/

import { isBuiltin } from "node:module";
import { ancestors, dirname, join, resolve } from "../../machine/paths.ts";
import { Table } from "../../parsers/common/value.ts";
import { UNKNOWN_PART } from "../base/partial-text.ts";
import type { CommandCall } from "../context/shell-state.ts";
import type { TraceContext } from "../context/trace-context.ts";
import { watchDynamicLoad } from "../fallbacks/dynamic-loads.ts";
import { isFile, readSettingsTable } from "../files/file-queries.ts";
import { isResolved, resolvePath } from "../files/resolve-path.ts";
import { listOptionValues } from "../tables/options.ts";

/** A name that ends with a slash stands for every name that starts with it. Its path then ends with one too. */
type Mapping = [name: string, path: string];

const LOCAL_TARGET = /^(?:\.\.?\/|\/|file:\/\/)/;

/** Lists the mappings to local paths in an import map or a deno.json. Those of every scope are included. */
function listMappings(context: TraceContext, path: string): Mapping[] {
  const { platform } = context.files.machine;
  const linkedMap = readSettingsTable(context, path).string("importMap");
  return [path, ...(linkedMap === undefined ? [] : [resolve(platform, dirname(path), linkedMap)])].flatMap((file) => {
    const map = readSettingsTable(context, file);
    return [map.get("imports"), ...(map.table("scopes")?.values() ?? [])]
      .flatMap((table) => (table instanceof Table ? [...table] : []))
      .flatMap(([name, target]): Mapping[] => {
        if (typeof target !== "string" || !LOCAL_TARGET.test(target)) return [];
        const targetPath = resolve(platform, dirname(file), target.replace(/^file:\/\//, ""));
        return [[name, name.endsWith("/") ? `${targetPath}/` : targetPath]];
      });
  });
}

/** Lists the mappings in the deno.json of `folder`, and in that of a workspace above it. */
function listFolderMappings(context: TraceContext, folder: string): Mapping[] {
  return ancestors(folder)
    .flatMap((ancestor) => [join(ancestor, "deno.json"), join(ancestor, "deno.jsonc")])
    .flatMap((config) => (isFile(context, config) ? listMappings(context, config) : []));
}

/** Returns the paths that a package-like name, imported in `folder`, is mapped to. */
export function resolveMappedImport(context: TraceContext, folder: string, name: string): string[] {
  return listFolderMappings(context, folder).flatMap(([key, path]) =>
    (key.endsWith("/") ? name.startsWith(key) : name === key) ? path + name.slice(key.length) : [],
  );
}

/**
 * Follows the mappings that hold only under a `deno` command: all those of a map that it names, and those that replace
 * a path or a built-in module. Modules are shared between commands, so these are not applied import by import.
 */
export function followImportMaps(call: CommandCall): void {
  const { context } = call.shell;
  const named = listOptionValues(call.argv, ["--import-map", "--config", "-c"])
    .map((word) => resolvePath(call, word))
    .filter(isResolved)
    .flatMap((map) => listMappings(context, map));
  const replacements = listFolderMappings(context, call.cwd).filter(
    ([name, path]) => isBuiltin(name) || (LOCAL_TARGET.test(name) && !path.endsWith("/")),
  );
  for (const [, path] of [...named, ...replacements])
    if (path.endsWith("/")) watchDynamicLoad(call, "load", { text: path + UNKNOWN_PART }, ["javascript"]);
    else context.recurse.followFile(call, path, "javascript", [], "mentioned");
}
