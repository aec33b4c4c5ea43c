// The settings folders of the servers that run the editor for a browser.
import { fileLocations, homeRoot, markUnconfirmed, type RootedPath } from "../api/locations.ts";
import type { Format, Location, Root } from "../api/tool.ts";
import { listProfilePaths } from "./editors.ts";

function getCodeServerFolder(name: string): Root {
  const root = homeRoot(`.local/share/code-server/${name}`, "XDG_DATA_HOME", `code-server/${name}`);
  return { ...root, win32: `~/AppData/Local/code-server/Data/${name}` };
}

/** OpenVSCode Server and GitHub Codespaces. They normally keep the user's own settings in the browser. */
const OTHER_SERVERS = [".openvscode-server/data", ".vscode-remote/data"];

/** Returns the locations of a file in code-server's user folder and in each of its profiles. */
export function listServerUserPaths(name: string): RootedPath[] {
  return listProfilePaths(name, [getCodeServerFolder("User")]);
}

/** Returns the locations of a file in the servers' user folders and, for settings.json, in their machine settings. */
export function defineServerFiles(
  name: string,
  format: Format,
  description: string,
  read?: Location["read"],
): Location[] {
  const define = (paths: RootedPath[]): Location[] => fileLocations(paths, format, description, read);
  const listOthers = (folder: string): RootedPath[] =>
    OTHER_SERVERS.map((server) => [homeRoot(server), `${folder}/${name}`]);
  return [
    ...define(listServerUserPaths(name)),
    ...define(name === "settings.json" ? [[getCodeServerFolder("Machine"), name], ...listOthers("Machine")] : []),
    ...markUnconfirmed(define(listOthers("User"))),
  ];
}
