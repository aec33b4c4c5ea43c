// A file's name as it is in every clone and on every machine, for an entry's key.
import { relativeIfInside } from "../../machine/paths.ts";
import type { WorkTrees } from "../../machine/work-tree.ts";
import type { Origin } from "../../readers/api/read-context.ts";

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
  // What is left is named from the home folder, or is in a system folder.
  return inPlugin ?? inScope ?? source;
}
