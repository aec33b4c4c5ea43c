// Lists the paths that a revision tracks. A listing records every query, so it can tell whether another revision would
// return the same results, in which case that revision needs no scan of its own.

import { memo } from "../../../memo.ts";
import { filterNames, foldCase } from "../../paths.ts";

export interface TrackedFile {
  mode: string;
  id: string;
  /** The file is read from the working tree, not from its blob. */
  onDisk: boolean;
}

/** A folder's contents never change once it is built, so revisions share the folders in which they do not differ. */
export interface TreeFolder {
  files: Map<string, TrackedFile>;
  folders: Map<string, TreeFolder>;
  /** Caches the results of `findFoldersWithName` for this folder, by the source of the pattern. */
  foldersByPattern?: Map<string, string[]>;
  /** Caches the result of `listSubmodules` for this folder. */
  submodules?: [path: string, commit: string][];
}

export const SUBMODULE_MODE = "160000";

export type TrackedPath = [path: string, file: TrackedFile];

export function buildFolder(paths: Iterable<TrackedPath>): TreeFolder {
  const createEmpty = (): TreeFolder => ({ files: new Map(), folders: new Map() });
  const root = createEmpty();
  for (const [path, file] of paths) {
    const names = path.split("/");
    const last = names.pop() ?? "";
    names.reduce((folder, name) => memo(folder.folders, name, createEmpty), root).files.set(last, file);
  }
  return root;
}

function listNames(folder: TreeFolder | undefined): string[] {
  return folder ? [...new Set([...folder.files.keys(), ...folder.folders.keys()])] : [];
}

/** Tests whether a file's reader would get the same result from the blob with this id. */
export type BlobEquivalence = (id: string) => boolean;

/** The queries that have been made about one folder. */
interface FolderQueries {
  /** The case-folded names whose existence or mode was queried. */
  names: Set<string>;
  /** The files whose contents were read, each with the tests that another blob must pass to count as equivalent. */
  contents: Map<string, Set<BlobEquivalence>>;
  /** The filters with which the folder was listed, by their source. */
  filters: Map<string, RegExp>;
  /** Whether the folder's subfolders were listed. */
  subfolders?: boolean;
}

const ANY_NAME = /^/;
const NEVER_EQUIVALENT: BlobEquivalence = () => false;

export class RevisionListing {
  readonly root: TreeFolder;
  /** The last revision found to have the same results. The next is compared with it, as they tend to be close. */
  private lastMatch: TreeFolder;
  private readonly foldersByPath = new Map<string, TreeFolder | null>();
  private readonly namesByFoldedCase = new Map<string, Map<string, string[]>>();
  private readonly queries = new Map<string, FolderQueries>();
  private readonly globalFilters: RegExp[] = [];

  constructor(root: TreeFolder) {
    this.root = root;
    this.lastMatch = root;
    this.foldersByPath.set("", root);
  }

  /** Returns a file's git mode, `folder` for a folder, or undefined if the path is not tracked. */
  getMode(path: string): string | undefined {
    const [folder, name] = splitPath(path);
    this.getQueries(folder).names.add(foldCase(name));
    const parent = this.findFolder(folder);
    return path === ""
      ? "folder"
      : (parent?.files.get(name)?.mode ?? (parent?.folders.has(name) ? "folder" : undefined));
  }

  /** Looks up a file, and records that its contents matter. By default, no other blob counts as equivalent. */
  getFile(path: string, isEquivalent = NEVER_EQUIVALENT): TrackedFile | undefined {
    const [folder, name] = splitPath(path);
    memo(this.getQueries(folder).contents, name, () => new Set()).add(isEquivalent);
    return this.findFolder(folder)?.files.get(name);
  }

  listNames(folder: string, wanted = ANY_NAME): string[] {
    this.getQueries(folder).filters.set(wanted.source, wanted);
    return filterNames(listNames(this.findFolder(folder)), wanted).sort();
  }

  /** `includeLinks` adds all but regular files. It also adds working-tree files, since any may have become a link. */
  listSubfolders(folder: string, includeLinks = false): string[] {
    this.getQueries(folder).subfolders = true;
    const { folders, files = [] } = this.findFolder(folder) ?? {};
    const links = includeLinks
      ? [...files].flatMap(([name, file]) => (file.onDisk || !isRegularOrMissing(file) ? name : []))
      : [];
    return [...(folders?.keys() ?? []), ...links].sort();
  }

  /** Returns the names in a folder that equal `name` apart from letter case. */
  findCaseVariants(folder: string, name: string): string[] {
    this.getQueries(folder).names.add(foldCase(name));
    const index = memo(this.namesByFoldedCase, folder, () => {
      const names = new Map<string, string[]>();
      for (const candidate of listNames(this.findFolder(folder)).sort())
        memo(names, foldCase(candidate), () => []).push(candidate);
      return names;
    });
    return index.get(foldCase(name)) ?? [];
  }

  /** Returns the folders, at any depth, that contain a name that matches. */
  findFoldersWithName(wanted: RegExp): string[] {
    this.globalFilters.push(wanted);
    return findFoldersWithName(this.root, wanted).toSorted();
  }

  /** Whether every query made so far would have the same result in another revision. */
  hasSameInputs(other: TreeFolder): boolean {
    const pairs: [string, TreeFolder | undefined, TreeFolder | undefined][] = [["", this.lastMatch, other]];
    // Testing these blobs means reading them, so they are tested last.
    const blobs: [id: string, tests: Set<BlobEquivalence>][] = [];
    for (const [path, thisFolder, otherFolder] of pairs) {
      if (thisFolder === otherFolder) continue;
      const queries = this.queries.get(path);
      for (const name of new Set([...listNames(thisFolder), ...listNames(otherFolder)])) {
        const [file, otherFile] = [thisFolder?.files.get(name), otherFolder?.files.get(name)];
        const [child, otherChild] = [thisFolder?.folders.get(name), otherFolder?.folders.get(name)];
        if (child !== otherChild) pairs.push([joinRelative(path, name), child, otherChild]);
        const tests = file?.id === otherFile?.id ? undefined : queries?.contents.get(name);
        if (tests && (!otherFile || tests.has(NEVER_EQUIVALENT))) return false;
        if (tests && otherFile) blobs.push([otherFile.id, tests]);
        const isFolderOnOneSide = !child !== !otherChild;
        if (file?.mode === otherFile?.mode && !isFolderOnOneSide) continue;
        if (queries?.contents.has(name) || queries?.names.has(foldCase(name))) return false;
        if (queries?.subfolders && (child || otherChild || !isRegularOrMissing(file) || !isRegularOrMissing(otherFile)))
          return false;
        if ([...this.globalFilters, ...(queries?.filters.values() ?? [])].some((wanted) => wanted.test(foldCase(name))))
          return false;
      }
    }
    if (!blobs.every(([id, tests]) => [...tests].every((isEquivalent) => isEquivalent(id)))) return false;
    this.lastMatch = other;
    return true;
  }

  private findFolder(path: string): TreeFolder | undefined {
    const descend = (): TreeFolder | null =>
      path.split("/").reduce<TreeFolder | undefined>((folder, name) => folder?.folders.get(name), this.root) ?? null;
    return memo(this.foldersByPath, path, descend) ?? undefined;
  }

  private getQueries(folder: string): FolderQueries {
    return memo(this.queries, folder, () => ({ names: new Set(), contents: new Map(), filters: new Map() }));
  }
}

function findFoldersWithName(folder: TreeFolder, wanted: RegExp): string[] {
  folder.foldersByPattern ??= new Map();
  return memo(folder.foldersByPattern, wanted.source, () => [
    ...(filterNames(listNames(folder), wanted).length > 0 ? [""] : []),
    ...[...folder.folders].flatMap(([name, child]) =>
      findFoldersWithName(child, wanted).map((path) => (path === "" ? name : `${name}/${path}`)),
    ),
  ]);
}

export function listSubmodules(folder: TreeFolder): [path: string, commit: string][] {
  if (folder.submodules) return folder.submodules;
  folder.submodules = [];
  for (const [name, { mode, id }] of folder.files) if (mode === SUBMODULE_MODE) folder.submodules.push([name, id]);
  for (const [name, child] of folder.folders)
    for (const [path, id] of listSubmodules(child)) folder.submodules.push([`${name}/${path}`, id]);
  return folder.submodules;
}

/** Whether a file is regular or missing, and so is neither a link nor a submodule. */
function isRegularOrMissing(file: TrackedFile | undefined): boolean {
  return file?.mode.startsWith("100") !== false;
}

export function splitPath(path: string): [folder: string, name: string] {
  const lastSlash = path.lastIndexOf("/");
  return [path.slice(0, Math.max(lastSlash, 0)), path.slice(lastSlash + 1)];
}

export function joinRelative(folder: string, name: string): string {
  return folder === "" ? name : `${folder}/${name}`;
}
