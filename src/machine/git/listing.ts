// The paths that a revision tracks. A listing remembers what it was asked, and so can tell whether another revision
// would have answered alike.

import { memo } from "../../memo.ts";
import { foldCase, narrowed } from "../paths.ts";

export interface Tracked {
  mode: string;
  id: string;
  /** Read from the working tree, not from the blob. */
  onDisk: boolean;
}

/** It is never changed once made, so revisions share the folders in which they do not differ. */
export interface Folder {
  files: Map<string, Tracked>;
  folders: Map<string, Folder>;
  /** By a pattern's text: the folders in and below this one that hold such a name. It is filled in when first asked for. */
  holding?: Map<string, string[]>;
  /** The submodules in and below this one. It too is filled in when first asked for. */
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

/** Whether another blob would serve a file's reader just as well. */
export type SameAs = (id: string) => boolean;

/** What was asked about one folder. */
interface Asked {
  /** Whether these are there, and as what, in any letter case. */
  names: Set<string>;
  /** What these files hold, each with the tests that another blob must pass to count as the same. */
  contents: Map<string, Set<SameAs>>;
  /** Which names it has of these kinds, and which folders. */
  kinds: Map<string, RegExp>;
  subfolders?: boolean;
}

const ANY = /^/;
const NO_OTHER: SameAs = () => false;

export class Listing {
  readonly root: Folder;
  /** The last that was found to answer alike. The next one is likely to be near it. */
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

  /** A file's mode, or `folder`. */
  modeOf(path: string): string | undefined {
    const [folder, name] = splitPath(path);
    this.askedOf(folder).names.add(foldCase(name));
    const found = this.at(folder);
    return path === "" ? "folder" : (found?.files.get(name)?.mode ?? (found?.folders.has(name) ? "folder" : undefined));
  }

  file(path: string, isSameAs = NO_OTHER): Tracked | undefined {
    const [folder, name] = splitPath(path);
    memo(this.askedOf(folder).contents, name, () => new Set()).add(isSameAs);
    return this.at(folder)?.files.get(name);
  }

  names(folder: string, wanted = ANY): string[] {
    this.askedOf(folder).kinds.set(wanted.source, wanted);
    return narrowed(namesIn(this.at(folder)), wanted).sort();
  }

  /** With `andLinks`, all but the plain files. A file of the working tree may have become a link. */
  subfolders(folder: string, andLinks = false): string[] {
    this.askedOf(folder).subfolders = true;
    const { folders, files = [] } = this.at(folder) ?? {};
    const links = andLinks ? [...files].flatMap(([name, file]) => (file.onDisk || !isPlain(file) ? name : [])) : [];
    return [...(folders?.keys() ?? []), ...links].sort();
  }

  /** The names in a folder that differ from this one in letter case at most. */
  spellings(folder: string, name: string): string[] {
    this.askedOf(folder).names.add(foldCase(name));
    const index = memo(this.byFolded, folder, () => {
      const names = new Map<string, string[]>();
      for (const known of namesIn(this.at(folder)).sort()) memo(names, foldCase(known), () => []).push(known);
      return names;
    });
    return index.get(foldCase(name)) ?? [];
  }

  /** The folders, at any depth, that hold such a name. */
  holding(wanted: RegExp): string[] {
    this.everywhere.push(wanted);
    return foldersHolding(this.root, wanted).toSorted();
  }

  /** Whether all that has been asked so far has the same answer in another revision. */
  hasSameInputs(other: Folder): boolean {
    const pairs: [string, Folder | undefined, Folder | undefined][] = [["", this.alike, other]];
    // These have to be read, so they come last.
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
