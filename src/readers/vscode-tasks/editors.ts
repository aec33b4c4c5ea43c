// Where VS Code and its forks keep their settings, and how they read them.
import { decodings } from "../../parsers/decode.ts";
import { parseJsonc } from "../../parsers/jsonc/parser.ts";
import { Table } from "../../parsers/value.ts";
import { at, inAppData, inHome, type Place, unconfirmed, under } from "../api/locations.ts";
import type { Format, Location, Root } from "../api/tool.ts";
import { splitDottedKeys } from "./dotted-keys.ts";

/** An editor's name among the applications' data, its folder in the home folder, and its remote server's. */
type Editor = readonly [product: string, folder: string, server?: string];

const EDITORS: Editor[] = [
  ["Code", ".vscode", ".vscode-server"],
  ["Code - Insiders", ".vscode-insiders", ".vscode-server-insiders"],
  ["VSCodium", ".vscode-oss", ".vscodium-server"],
  ["Cursor", ".cursor", ".cursor-server"],
  ["Windsurf", ".windsurf", ".windsurf-server"],
  ["Devin", ".devin"],
];

/** Their folders are inferred from how VS Code names its own. */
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

function userFolderOf([product]: Editor): Root {
  const root = inAppData(`${product}/User`);
  return { ...root, family, moved: [...(root.moved ?? []), { variable: "VSCODE_APPDATA", append: `${product}/User` }] };
}

const CONFIRMED_FOLDERS: Root[] = [
  ...EDITORS.map(userFolderOf),
  { family, moved: [{ variable: "VSCODE_PORTABLE", append: "user-data/User" }] },
];
const UNCONFIRMED_FOLDERS: Root[] = [
  ...UNCONFIRMED_EDITORS.map(userFolderOf),
  ...FLATPAKS.map((path) => ({ family, linux: `~/.var/app/${path}/User` })),
];

export const USER_FOLDERS = [...CONFIRMED_FOLDERS, ...UNCONFIRMED_FOLDERS];
export const HOME_FOLDERS = [...new Set([...EDITORS, ...UNCONFIRMED_EDITORS].map(([, folder]) => folder))].map(
  (name) => ({
    ...inHome(name),
    family: "an editor's folder in the home folder",
  }),
);

/** A file in these user folders, and in each of their profiles. */
export function inProfiles(name: string, folders = USER_FOLDERS): Place[] {
  return folders.flatMap((root) => under(root, name, `profiles/*/${name}`));
}

/** A file of each editor's remote server. */
export function onServers(path: string, editors = [...EDITORS, ...UNCONFIRMED_EDITORS]): Place[] {
  return editors.flatMap(([, , server]): Place[] =>
    server ? [[{ ...inHome(server), family: "a remote editor's folder" }, `data/${path}`]] : [],
  );
}

/** A file in each editor's user folder and profiles, in the project's `.vscode` and, if it is the settings, on servers. */
export function editorFilesAt(name: string, format: Format, takes: string, read?: Location["read"]): Location[] {
  const remote = (editors: Editor[]): Place[] =>
    name === "settings.json" ? onServers(`Machine/${name}`, editors) : [];
  return [
    ...at(
      [...inProfiles(name, CONFIRMED_FOLDERS), ["project", `.vscode/${name}`], ...remote(EDITORS)],
      format,
      takes,
      read,
    ),
    ...unconfirmed(at([...inProfiles(name, UNCONFIRMED_FOLDERS), ...remote(UNCONFIRMED_EDITORS)], format, takes, read)),
  ];
}

export const WORKSPACES: Place[] = [["project", "*.code-workspace"]];

function editorFormat(arrange: (root: Table) => Table): Format {
  return {
    recovers: true,
    read: (bytes) =>
      decodings(bytes).map((text) => {
        const { value, problems } = parseJsonc(text);
        return { text, problems, value: value instanceof Table ? arrange(value) : value };
      }),
  };
}

export const EDITOR_JSON = editorFormat((root) => root);
export const EDITOR_SETTINGS = editorFormat(splitDottedKeys);

export const WORKSPACE_FILE = editorFormat((root) => {
  for (const key of ["settings", "tasks"]) {
    const section = root.table(key);
    if (section) root.set(key, splitDottedKeys(section));
  }
  return root;
});
