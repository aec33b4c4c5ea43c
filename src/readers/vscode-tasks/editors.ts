// The locations and formats of the settings files of VS Code and its forks.
import { decodeAllWays } from "../../parsers/common/decode.ts";
import { Table } from "../../parsers/common/value.ts";
import { parseJsonc } from "../../parsers/jsonc/parser.ts";
import {
  appDataRoot,
  fileLocations,
  homeRoot,
  markUnconfirmed,
  type RootedPath,
  rootedPaths,
} from "../api/locations.ts";
import type { Format, Location, Root } from "../api/tool.ts";
import { splitDottedKeys } from "./dotted-keys.ts";

/** An editor's folder names: in the application data folder, in the home folder, and for its remote server. */
type Editor = readonly [product: string, folder: string, server?: string];

const EDITORS: Editor[] = [
  ["Code", ".vscode", ".vscode-server"],
  ["Code - Insiders", ".vscode-insiders", ".vscode-server-insiders"],
  ["VSCodium", ".vscode-oss", ".vscodium-server"],
  ["Cursor", ".cursor", ".cursor-server"],
  ["Windsurf", ".windsurf", ".windsurf-server"],
  ["Devin", ".devin"],
];

/** The folder names of these editors are inferred from VS Code's naming scheme. */
const UNCONFIRMED_EDITORS: Editor[] = [
  ["Code - OSS", ".vscode-oss", ".vscode-server-oss"],
  ["VSCodium - Insiders", ".vscodium-insiders", ".vscodium-server-insiders"],
  ["Windsurf - Next", ".windsurf-next", ".windsurf-server-next"],
  ["Antigravity", ".antigravity", ".antigravity-server"],
  ["Antigravity IDE", ".antigravity-ide", ".antigravity-ide-server"],
  ["Kiro", ".kiro", ".kiro-server"],
  ["Trae", ".trae", ".trae-server"],
  ["Trae CN", ".trae-cn", ".trae-cn-server"],
  ["Positron", ".positron", ".positron-server"],
  ["Void", ".void-editor", ".void-server"],
];
const FLATPAKS = ["com.visualstudio.code/config/Code", "com.vscodium.codium/config/VSCodium"];

const family = "an editor's user folder";

function getUserFolder([product]: Editor): Root {
  const root = appDataRoot(`${product}/User`);
  return {
    ...root,
    family,
    relocations: [...(root.relocations ?? []), { variable: "VSCODE_APPDATA", append: `${product}/User` }],
  };
}

const CONFIRMED_FOLDERS: Root[] = [
  ...EDITORS.map(getUserFolder),
  { family, relocations: [{ variable: "VSCODE_PORTABLE", append: "user-data/User" }] },
];
const UNCONFIRMED_FOLDERS: Root[] = [
  ...UNCONFIRMED_EDITORS.map(getUserFolder),
  ...FLATPAKS.map((path) => ({ family, linux: `~/.var/app/${path}/User` })),
];

export const EDITOR_USER_FOLDERS = [...CONFIRMED_FOLDERS, ...UNCONFIRMED_FOLDERS];
export const EDITOR_HOME_FOLDERS = [...new Set([...EDITORS, ...UNCONFIRMED_EDITORS].map(([, folder]) => folder))].map(
  (name) => ({
    ...homeRoot(name),
    family: "an editor's folder in the home folder",
  }),
);

/** Returns the locations of a file in the given user folders and in each of their profiles. */
export function listProfilePaths(name: string, folders = EDITOR_USER_FOLDERS): RootedPath[] {
  return folders.flatMap((root) => rootedPaths(root, name, `profiles/*/${name}`));
}

/** Returns the locations of a file in the data folder of each editor's remote server. */
export function listRemoteServerPaths(path: string, editors = [...EDITORS, ...UNCONFIRMED_EDITORS]): RootedPath[] {
  return editors.flatMap(([, , server]): RootedPath[] =>
    server ? [[{ ...homeRoot(server), family: "a remote editor's folder" }, `data/${path}`]] : [],
  );
}

/**
 * Returns the locations of a file in each editor's user folder and profiles, and in the project's `.vscode`.
 * settings.json is also read on remote servers.
 */
export function defineEditorFiles(
  name: string,
  format: Format,
  description: string,
  read?: Location["read"],
): Location[] {
  const listRemote = (editors: Editor[]): RootedPath[] =>
    name === "settings.json" ? listRemoteServerPaths(`Machine/${name}`, editors) : [];
  return [
    ...fileLocations(
      [...listProfilePaths(name, CONFIRMED_FOLDERS), ["project", `.vscode/${name}`], ...listRemote(EDITORS)],
      format,
      description,
      read,
    ),
    ...markUnconfirmed(
      fileLocations(
        [...listProfilePaths(name, UNCONFIRMED_FOLDERS), ...listRemote(UNCONFIRMED_EDITORS)],
        format,
        description,
        read,
      ),
    ),
  ];
}

export const WORKSPACE_PATHS: RootedPath[] = [["project", "*.code-workspace"]];

function createEditorFormat(transform: (root: Table) => Table): Format {
  return {
    recoversFromErrors: true,
    read: (bytes) =>
      decodeAllWays(bytes).map((text) => {
        const { value, problems } = parseJsonc(text);
        return { text, problems, value: value instanceof Table ? transform(value) : value };
      }),
  };
}

export const EDITOR_JSON = createEditorFormat((root) => root);
export const EDITOR_SETTINGS = createEditorFormat(splitDottedKeys);

export const WORKSPACE_FILE = createEditorFormat((root) => {
  for (const key of ["settings", "tasks", "launch"]) {
    const section = root.table(key);
    if (section) root.set(key, splitDottedKeys(section));
  }
  return root;
});
