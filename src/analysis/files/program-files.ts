// Finds the files and keys that a field of tables/program-loads.ts lists, such as `pyproject.toml#tool.poe.tasks`.

import { expandBraces } from "../../machine/globs.ts";
import { basename, createNameFilter, dirname, foldCase, join, relativeIfInside } from "../../machine/paths.ts";
import { memo } from "../../memo.ts";
import { lookUp, Table, type Value } from "../../parsers/common/value.ts";
import type { ShellState } from "../context/shell-state.ts";
import type { FileList, TraceContext } from "../context/trace-context.ts";
import { wordSet } from "../tables/word-lists.ts";
import { getFileKind, getLeafNode, isFile, listFolder, loadScript, readSettingsTable } from "./file-queries.ts";
import { expandGlob } from "./match-globs.ts";

/** A file, or a value in a file. */
export interface ProgramFile {
  path: string;
  /** The folder that the search found it from. For `.config/mise.toml` this is the parent of `.config`. */
  folder: string;
  /** The keys that lead to the value. Absent for a whole file. */
  keys?: readonly string[];
  /** For tasks whose text is only arguments, the program that gets them. */
  program?: string;
}

function parseFileList({ scan }: TraceContext, list: string): FileList {
  return memo(scan.fileLists, list, () => {
    const keysByPattern = new Map<string, string[][]>();
    for (const item of list.split(" ").flatMap(expandBraces)) {
      const [pattern = "", keys] = item.split("#");
      const keyPaths = memo(keysByPattern, pattern, () => []);
      if (keys !== undefined) keyPaths.push(keys.split(".").filter(Boolean));
    }
    const patterns = [...keysByPattern].map(([pattern, keyPaths]) => {
      const [first = "", ...rest] = pattern.split("/");
      return { first, firstFilter: createNameFilter(first), rest: rest.join("/"), keyPaths };
    });
    return { patterns, filter: createNameFilter(...new Set(patterns.map(({ first }) => first))) };
  });
}

/** Returns the paths of keys in a table that match `pattern`, in which `*` is any key. */
function expandKeys(value: Value | undefined, [key, ...rest]: readonly string[]): string[][] {
  if (key === undefined) return value === undefined ? [] : [[]];
  if (!(value instanceof Table)) return [];
  return (key === "*" ? [...value.keys()] : [key]).flatMap((name) =>
    expandKeys(value.get(name), rest).map((keys) => [name, ...keys]),
  );
}

/** Returns the values at these paths of keys in a file. A file that cannot be parsed is reported as unreadable. */
export function selectValues(
  shell: ShellState,
  file: ProgramFile,
  keyPaths: readonly (readonly string[])[],
): ProgramFile[] {
  const { context, node } = shell;
  if (!isFile(context, file.path)) return [];
  const { table, unreadable } = context.files.readSettings(file.path);
  if (unreadable) node.next.push(getLeafNode(context, unreadable, file.path));
  return keyPaths.flatMap((pattern) => expandKeys(table, pattern)).map((keys) => ({ ...file, keys }));
}

/** Finds the items of `list` in one folder. This takes one listing, however many names the list has. */
export function findInFolder(shell: ShellState, folder: string, list: string): ProgramFile[] {
  const { context } = shell;
  const { patterns, filter } = parseFileList(context, list);
  return listFolder(context, folder, filter).flatMap((name) =>
    patterns
      .filter(({ firstFilter }) => firstFilter.test(foldCase(name)))
      .flatMap(({ rest, keyPaths }) =>
        (rest === "" ? [join(folder, name)] : expandGlob(context, join(join(folder, name), rest)))
          .filter((path) => getFileKind(context, path) !== "missing")
          .flatMap((path) =>
            keyPaths.length > 0 ? selectValues(shell, { path, folder }, keyPaths) : { path, folder },
          ),
      ),
  );
}

/** The folders in which a config is a sample or another project's. */
const FOREIGN_FOLDERS = wordSet("fixtures __fixtures__ testdata node_modules site-packages venv .venv .tox");

/** Finds the items of `list` that git tracks below a folder, except in FOREIGN_FOLDERS. */
export function findTrackedBelow(shell: ShellState, top: string, list: string): ProgramFile[] {
  const { context } = shell;
  // Nearly every folder of a workspace has a package.json, and few of them have the key.
  const patterns = parseFileList(context, list).patterns.filter(
    ({ first, rest }) => rest === "" && !first.startsWith("package."),
  );
  const filter = createNameFilter(...patterns.map(({ first }) => first));
  return context.scan.findTrackedFiles(top, filter).flatMap((path) => {
    const folder = dirname(path);
    const relative = relativeIfInside(top, folder);
    if (!relative || relative.split("/").some((name) => FOREIGN_FOLDERS.has(name))) return [];
    const { keyPaths = [] } = patterns.find(({ firstFilter }) => firstFilter.test(foldCase(basename(path)))) ?? {};
    return keyPaths.length > 0 ? selectValues(shell, { path, folder }, keyPaths) : { path, folder };
  });
}

export function readValue(context: TraceContext, { path, keys = [] }: ProgramFile): Value {
  return lookUp(readSettingsTable(context, path), keys)?.value ?? null;
}

/** Watches a whole file, or one section of it, without following it. */
export function watchUnfollowed({ context, node }: ShellState, { path, keys }: ProgramFile): void {
  const script = keys ? context.files.getSection(path, keys) : loadScript(context, path);
  if (script) node.next.push(getLeafNode(context, script, path));
}
