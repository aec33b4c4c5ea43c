// Recognises the files from which the tools read their hooks and servers. The paths come from the readers' locations.
import { basename } from "../../machine/paths.ts";
import { memo } from "../../memo.ts";
import type { Location, Tool } from "../../readers/api/tool.ts";

export type SettingsPathTest = (path: string) => boolean;

/** Returns the ends of the paths at which a location may be, such as `.example/hooks.json`. */
function listPathEnds({ root, path }: Location): string[] {
  const folders = typeof root === "string" ? [""] : [root.linux, root.darwin, root.win32];
  return folders.flatMap((folder) => (folder === undefined ? [] : `${folder}/${path}`.replace(/^~?\/+|\/$/g, "")));
}

/**
 * Whether a path is clearly a tool's settings. Generic names such as `hooks/hooks.json` do not count, nor do manifests,
 * which every release script writes.
 */
function isSettingsFile(pathEnd: string): boolean {
  return (
    /(?:^|\/)\.\w|^(?:Library|AppData|etc)\//.test(pathEnd) &&
    /(?<!\/(?:package|plugin|marketplace))\.(?:jsonc?|toml)$/.test(pathEnd)
  );
}

export async function loadSettingsPathTest(tools: readonly Tool[]): Promise<SettingsPathTest> {
  const readers = await Promise.all(tools.map(async (tool) => [tool, (await tool.loadDeepReader?.())?.reader]));
  /** For each file name, which may be `*.json`, the paths that end with it. */
  let pathEndsByName: Map<string, string[]> | undefined;
  const index = (): Map<string, string[]> => {
    const byName = new Map<string, string[]>();
    for (const pathEnd of readers.flat().flatMap((reader) => reader?.locations.flatMap(listPathEnds) ?? []))
      if (isSettingsFile(pathEnd)) memo(byName, basename(pathEnd), () => []).push(`/${pathEnd.replace("**/", "")}`);
    return byName;
  };
  return (path) => {
    const [, folder = "", name = "", suffix = ""] = /^(.*\/)([^/]*(\.(?:jsonc?|toml)))$/s.exec(`/${path}`) ?? [];
    if (!name) return false;
    pathEndsByName ??= index();
    return [name, `*${suffix}`].some((key) => pathEndsByName?.get(key)?.some((end) => (folder + key).endsWith(end)));
  };
}
