// Lists the paths that a revision tracks. A listing records every query, so it can tell whether another revision would
// return the same results, in which case that revision needs no scan of its own.

import { memo } from "../../memo.ts";
import { foldCase, narrowed } from "../paths.ts";

export interface Tracked {
  mode: string;
  id: string;
  /** The file is read from the working tree, not from its blob. */
  onDisk: boolean;
}

/** A folder's contents never change once it is built, so revisions share the folders in which they do not differ. */
export interface Folder {
  files: Map<string, Tracked>;
  folders: Map<string, Folder>;
  /** Caches the results of `findFoldersWithName` for this folder, by the source of the pattern. */
  holding?: Map<string, string[]>;
  /** Caches the result of `listSubmodules` for this folder. */
  submodules?: [path: string, commit: string][];
}

export const SUBMODULE = "160000";

export type TrackedPath = [path: string, file: Tracked];

export function folderWith(paths: Iterable<TrackedPath>): Folder {
  const empty = (): Folder => ({ files: new Map(), folders: new Map() });
  const root = empty();
  for (const [path, file] of paths) {
    const names = path.split("/");
    const last = names.pop() ?? "";
    names.reduce((folder, name) => memo(folder.folders, name, empty), root).files.set(last, file);
  }
  return root;
}

function namesIn(folder: Folder | undefined): string[] {
  return folder ? [...new Set([...folder.files.keys(), ...folder.folders.keys()])] : [];
}

/** Tests whether a file's reader would get the same result from the blob with this id. */
export type SameAs = (id: string) => boolean;

/** The queries that have been made about one folder. */
interface Asked {
  /** The case-folded names whose existence or mode was queried. */
  names: Set<string>;
  /** The files whose contents were read, each with the tests that another blob must pass to count as equivalent. */
  contents: Map<string, Set<SameAs>>;
  /** The filters with which the folder was listed, by their source. */
  kinds: Map<string, RegExp>;
  /** Whether the folder's subfolders were listed. */
  subfolders?: boolean;
}

const ANY = /^/;
const NO_OTHER: SameAs = () => false;

export class Listing {
  readonly root: Folder;
  /** The last revision found to have the same results. The next is compared with it, as they tend to be close. */
  private alike: Folder;
  private readonly places = new Map<string, Folder | null>();
  private readonly byFolded = new Map<string, Map<string, string[]>>();
  private readonly asked = new Map<string, Asked>();
  private readonly everywhere: RegExp[] = [];

  constructor(root: Folder) {
    this.root = root;
    this.alike = root;
    this.places.set("", root);
  }

  /** Returns a file's git mode, `folder` for a folder, or undefined if the path is not tracked. */
  modeOf(path: string): string | undefined {
    const [folder, name] = splitPath(path);
    this.askedOf(folder).names.add(foldCase(name));
    const found = this.at(folder);
    return path === "" ? "folder" : (found?.files.get(name)?.mode ?? (found?.folders.has(name) ? "folder" : undefined));
  }

  /** Looks up a file, and records that its contents matter. By default, no other blob counts as equivalent. */
  file(path: string, isSameAs = NO_OTHER): Tracked | undefined {
    const [folder, name] = splitPath(path);
    memo(this.askedOf(folder).contents, name, () => new Set()).add(isSameAs);
    return this.at(folder)?.files.get(name);
  }

  names(folder: string, wanted = ANY): string[] {
    this.askedOf(folder).kinds.set(wanted.source, wanted);
    return narrowed(namesIn(this.at(folder)), wanted).sort();
  }

  /** `includeLinks` adds all but regular files. It also adds working-tree files, since any may have become a link. */
  subfolders(folder: string, andLinks = false): string[] {
    this.askedOf(folder).subfolders = true;
    const { folders, files = [] } = this.at(folder) ?? {};
    const links = andLinks ? [...files].flatMap(([name, file]) => (file.onDisk || !isPlain(file) ? name : [])) : [];
    return [...(folders?.keys() ?? []), ...links].sort();
  }

  /** Returns the names in a folder that equal `name` apart from letter case. */
  spellings(folder: string, name: string): string[] {
    this.askedOf(folder).names.add(foldCase(name));
    const index = memo(this.byFolded, folder, () => {
      const names = new Map<string, string[]>();
      for (const known of namesIn(this.at(folder)).sort()) memo(names, foldCase(known), () => []).push(known);
      return names;
    });
    return index.get(foldCase(name)) ?? [];
  }

  /** Returns the folders, at any depth, that contain a name that matches. */
  holding(wanted: RegExp): string[] {
    this.everywhere.push(wanted);
    return foldersHolding(this.root, wanted).toSorted();
  }

  /** Whether every query made so far would have the same result in another revision. */
  hasSameInputs(other: Folder): boolean {
    const pairs: [string, Folder | undefined, Folder | undefined][] = [["", this.alike, other]];
    // Testing these blobs means reading them, so they are tested last.
    const blobs: [id: string, tests: Set<SameAs>][] = [];
    for (const [path, one, two] of pairs) {
      if (one === two) continue;
      const asked = this.asked.get(path);
      for (const name of new Set([...namesIn(one), ...namesIn(two)])) {
        const [file, otherFile] = [one?.files.get(name), two?.files.get(name)];
        const [inner, otherInner] = [one?.folders.get(name), two?.folders.get(name)];
        if (inner !== otherInner) pairs.push([pathIn(path, name), inner, otherInner]);
        const tests = file?.id === otherFile?.id ? undefined : asked?.contents.get(name);
        if (tests && (!otherFile || tests.has(NO_OTHER))) return false;
        if (tests && otherFile) blobs.push([otherFile.id, tests]);
        const isFolderInOne = !inner !== !otherInner;
        if (file?.mode === otherFile?.mode && !isFolderInOne) continue;
        if (asked?.contents.has(name) || asked?.names.has(foldCase(name))) return false;
        if (asked?.subfolders && (inner || otherInner || !isPlain(file) || !isPlain(otherFile))) return false;
        if ([...this.everywhere, ...(asked?.kinds.values() ?? [])].some((wanted) => wanted.test(foldCase(name))))
          return false;
      }
    }
    if (!blobs.every(([id, tests]) => [...tests].every((isSameAs) => isSameAs(id)))) return false;
    this.alike = other;
    return true;
  }

  private at(path: string): Folder | undefined {
    const look = (): Folder | null =>
      path.split("/").reduce<Folder | undefined>((folder, name) => folder?.folders.get(name), this.root) ?? null;
    return memo(this.places, path, look) ?? undefined;
  }

  private askedOf(folder: string): Asked {
    return memo(this.asked, folder, () => ({ names: new Set(), contents: new Map(), kinds: new Map() }));
  }
}

function foldersHolding(folder: Folder, wanted: RegExp): string[] {
  folder.holding ??= new Map();
  return memo(folder.holding, wanted.source, () => [
    ...(narrowed(namesIn(folder), wanted).length > 0 ? [""] : []),
    ...[...folder.folders].flatMap(([name, inner]) =>
      foldersHolding(inner, wanted).map((path) => (path === "" ? name : `${name}/${path}`)),
    ),
  ]);
}

export function submodulesBelow(folder: Folder): [path: string, commit: string][] {
  if (folder.submodules) return folder.submodules;
  folder.submodules = [];
  for (const [name, { mode, id }] of folder.files) if (mode === SUBMODULE) folder.submodules.push([name, id]);
  for (const [name, inner] of folder.folders)
    for (const [path, id] of submodulesBelow(inner)) folder.submodules.push([`${name}/${path}`, id]);
  return folder.submodules;
}

/** Whether a file is regular or missing, and so is neither a link nor a submodule. */
function isPlain(file: Tracked | undefined): boolean {
  return file?.mode.startsWith("100") !== false;
}

export function splitPath(path: string): [folder: string, name: string] {
  const cut = path.lastIndexOf("/");
  return [path.slice(0, Math.max(cut, 0)), path.slice(cut + 1)];
}

export function pathIn(folder: string, name: string): string {
  return folder === "" ? name : `${folder}/${name}`;
}
