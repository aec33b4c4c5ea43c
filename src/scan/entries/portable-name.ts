// Names a file in a way that is the same in every clone and on every machine. An entry's key is made from this name.
import { relativeIfInside } from "../../machine/paths.ts";
import type { WorkTrees } from "../../machine/work-tree.ts";
import type { Origin } from "../../readers/api/read-context.ts";

/** Names the file relative to its plugin, project or moved folder, as in `project:.claude/settings.json`. */
export function portableName(workTreeOf: WorkTrees, { context, path, source }: Origin): string {
  const { machine, scope, plugin } = context;
  const from = (anchor: string, folder: string | undefined): string | undefined => {
    const inside = folder === undefined ? undefined : relativeIfInside(folder, path);
    return inside === undefined ? undefined : `${anchor}:${inside}`;
  };
  const inProject = (): string | undefined => {
    if (machine.root !== undefined) return from("project", machine.root);
    const tree = workTreeOf(scope.id);
    return from("project", tree?.root ?? scope.id) ?? from("project", tree?.main);
  };
  const inPlugin = plugin?.label === undefined ? undefined : from(plugin.label, plugin.root);
  const inScope =
    scope.kind === "folder"
      ? inProject()
      : scope.kind === "moved"
        ? from(`$${scope.variable}`, scope.folder)
        : undefined;
  // Any other file's source is already portable: it is relative to the home folder, or is in a system folder.
  return inPlugin ?? inScope ?? source;
}
