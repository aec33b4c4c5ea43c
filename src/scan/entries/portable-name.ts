// Names a file in a way that is the same in every clone and on every machine. An entry's key is made from this name.
import { relativeIfInside } from "../../machine/paths.ts";
import type { WorkTreeFinder } from "../../machine/work-tree.ts";
import type { Origin } from "../../readers/api/read-context.ts";

/** Names the file relative to its plugin, project or moved folder, as in `project:.claude/settings.json`. */
export function toPortableName(findWorkTree: WorkTreeFinder, { context, path, source }: Origin): string {
  const { machine, scope, plugin } = context;
  const nameFrom = (anchor: string, folder: string | undefined): string | undefined => {
    const relativePath = folder === undefined ? undefined : relativeIfInside(folder, path);
    return relativePath === undefined ? undefined : `${anchor}:${relativePath}`;
  };
  const nameInProject = (): string | undefined => {
    if (machine.root !== undefined) return nameFrom("project", machine.root);
    const tree = findWorkTree(scope.id);
    return nameFrom("project", tree?.root ?? scope.id) ?? nameFrom("project", tree?.main);
  };
  const pluginName = plugin?.label === undefined ? undefined : nameFrom(plugin.label, plugin.root);
  const scopeName =
    scope.kind === "folder"
      ? nameInProject()
      : scope.kind === "moved"
        ? nameFrom(`$${scope.variable}`, scope.folder)
        : undefined;
  // Any other file's source is already portable: it is relative to the home folder, or is in a system folder.
  return pluginName ?? scopeName ?? source;
}
