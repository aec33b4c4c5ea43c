// Where VS Code and its forks keep their settings, and how they read them.
import { decodings } from "../../formats/decode.ts";
import { parseJsonc } from "../../formats/jsonc/parser.ts";
import { Table } from "../../formats/value.ts";
import { inAppData, inHome, type Place } from "../kit/places.ts";
import type { Format, Root } from "../kit/tool.ts";
import { splitDottedKeys } from "./dotted-keys.ts";

const PRODUCTS = ["Code", "Code - Insiders", "VSCodium", "Cursor", "Windsurf", "Devin"];
const SERVERS = [".vscode-server", ".vscode-server-insiders", ".vscodium-server", ".cursor-server", ".windsurf-server"];

const USER_FOLDERS: Root[] = [
  ...PRODUCTS.map((product): Root => {
    const root = inAppData(`${product}/User`);
    return { ...root, moved: [...(root.moved ?? []), { variable: "VSCODE_APPDATA", append: `${product}/User` }] };
  }),
  { moved: [{ variable: "VSCODE_PORTABLE", append: "user-data/User" }] },
];

/** A file in each editor's user folder, in each of its profiles, and in the project's `.vscode`. */
export function editorFiles(name: string): Place[] {
  return [
    ...USER_FOLDERS.flatMap((root): Place[] => [
      [root, name],
      [root, `profiles/*/${name}`],
    ]),
    ["project", `.vscode/${name}`],
  ];
}

export const REMOTE_SETTINGS: Place[] = SERVERS.map((server) => [inHome(server), "data/Machine/settings.json"]);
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
