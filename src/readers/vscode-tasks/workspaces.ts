// Where a project keeps its workspace files, and the folders that one lists.
import { dirname, resolve } from "../../machine/paths.ts";
import { Table, toList } from "../../parsers/common/value.ts";
import { type RootedPath, rootedPaths } from "../api/locations.ts";
import type { SettingsFile } from "../api/read-context.ts";
import { WORKSPACE_PATHS } from "./editors.ts";
import { fileUriToPath } from "./uri.ts";

export const ALL_WORKSPACE_PATHS: RootedPath[] = [
  ...WORKSPACE_PATHS,
  ...rootedPaths("project", ".vscode/*.code-workspace", ".devcontainer/*.code-workspace"),
];

/** Returns the folders of a workspace file, except for the project that is being read. */
export function listOtherFolders({ root, path, context: { machine, project } }: SettingsFile): string[] {
  const folders = toList(root.get("folders")).flatMap((folder) => {
    const rawPath =
      folder instanceof Table ? (folder.string("path") ?? fileUriToPath(folder.string("uri"))) : undefined;
    return rawPath === undefined ? [] : [resolve(machine.platform, dirname(path), rawPath)];
  });
  return [...new Set(folders)].filter((folder) => folder !== project);
}
