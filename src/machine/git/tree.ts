// Reads the tracked files of a revision or of the working tree, with the contents that a checkout would have.
// Paths are relative to the repository's root.

import { memo } from "../../memo.ts";
import { disk, readLink } from "../disk.ts";
import { type Content, type Failure, isFailure, MAX_FILE_BYTES, MIB, type Part } from "../machine.ts";
import { pathFromBytes } from "../names.ts";
import { join } from "../paths.ts";
import { sha256 } from "../sha256.ts";
import { ATTRIBUTES_FILE, attributesFrom } from "./attributes.ts";
import { isBlob } from "./blob-ids.ts";
import { CONVERTING, checkedOut, type Pointer, pointerIn, reencoded } from "./conversion.ts";
import { targetFinder } from "./link-targets.ts";
import { type Listing, type SameAs, SUBMODULE, type Tracked } from "./listing.ts";
import { MissingObject, type Objects } from "./objects.ts";

const LINK = "120000";
const LARGEST_SCRIPT = 512 * MIB;
/** Git ignores a larger attributes file. */
const LARGEST_ATTRIBUTES = 100 * MIB;

export type TreeNode = "file" | "folder" | { link: string } | { submodule: string } | undefined;

/** The inputs that decide a file's checked-out contents. Two files with equal inputs have equal contents. */
export interface Stored {
  id: string;
  /** The blob ids of the attributes files in the folders above the file. */
  attributesFiles: string;
  /** Returns the attributes that convert the file on checkout, as text. This reads the attributes files. */
  conversion(): string;
  /** For an attributes file: makes the tree read other files as if this one were empty. */
  ignoreAttributes(): void;
}

export interface Tree {
  listing: Pick<Listing, "modeOf" | "file" | "names" | "subfolders" | "spellings" | "holding">;
  stored(path: string): Stored | undefined;
  node(path: string): TreeNode;
  read(path: string, limit: number, part?: Part): Buffer | Failure | undefined;
  digest(path: string): Content | Failure | undefined;
}

/** Undoes git's conversion to CRLF on Windows: returns the bytes with LF if those match the blob id. */
function asCommitted(bytes: Buffer, id: string): Buffer {
  if (!bytes.includes("\r\n")) return bytes;
  const plain = Buffer.from(bytes.toString("latin1").replaceAll("\r\n", "\n"), "latin1");
  return isBlob(plain, id) ? plain : bytes;
}

/**
 * Whether two versions of a file differ only outside the part, as after a version bump in package.json. Each line must
 * start with the same key in both, so that no entry's line number has changed.
 */
function differOnlyOutside({ textOf, ignoresLines }: Part, one: Buffer, other: Buffer): boolean {
  const keysOf = (bytes: Buffer): string => bytes.toString("latin1").replace(/:.*/g, "");
  const taken = ignoresLines || keysOf(one) === keysOf(other) ? textOf(one) : undefined;
  return taken !== undefined && taken === textOf(other);
}

export function openTree(objects: Objects, listing: Listing, isWorkingTree: boolean): Tree {
  const { top } = objects;
  const findTarget = targetFinder(listing);
  const ignoredAttributes = new Set<string>();
  const attributesOf = attributesFrom((folder) => {
    const path = attributesFileIn(folder);
    const bytes = path === undefined || ignoredAttributes.has(path) ? undefined : readStored(path, LARGEST_ATTRIBUTES);
    return isFailure(bytes) ? undefined : bytes;
  });

  /** Returns the path of a folder's attributes file, in any letter case. `folder` is "" or ends in a slash. */
  function attributesFileIn(folder: string): string | undefined {
    const names = listing.spellings(folder.slice(0, -1), ATTRIBUTES_FILE);
    const path = folder + (names.includes(ATTRIBUTES_FILE) ? ATTRIBUTES_FILE : names[0]);
    return names.length > 0 && listing.modeOf(path) !== SUBMODULE ? path : undefined;
  }

  /** Returns a file's blob id, or `edited` for a working-tree file that no longer matches its blob. */
  function idOf(path: string | undefined): string | undefined {
    const file = path === undefined ? path : listing.file(path);
    if (path === undefined || !file?.onDisk) return file?.id;
    const bytes = readStored(path, LARGEST_ATTRIBUTES);
    return bytes && (!isFailure(bytes) && isBlob(bytes, file.id) ? file.id : "edited");
  }

  function stored(path: string): Stored | undefined {
    const id = idOf(path);
    if (id === undefined) return undefined;
    const folders = ["", ...[...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index + 1))];
    return {
      id,
      attributesFiles: folders.map((folder) => idOf(attributesFileIn(folder))).join(),
      conversion: () => JSON.stringify(attributesOf(path).map((all) => CONVERTING.map((name) => all.get(name)))),
      ignoreAttributes: () => ignoredAttributes.add(path),
    };
  }

  function readTarget(path: string, file: Tracked): string | undefined {
    try {
      const bytes = readStored(path, 4096);
      return bytes && !isFailure(bytes) ? pathFromBytes(bytes) : undefined;
    } catch (error) {
      const target = error instanceof MissingObject ? findTarget(path, file.id) : undefined;
      if (target === undefined) throw error;
      return target;
    }
  }

  function readStored(path: string, limit: number, file = listing.file(path)): Buffer | Failure | undefined {
    if (!file?.onDisk) return file && objects.blob(file.id, limit, path);
    const bytes = disk.read(join(top, path), limit);
    return bytes && !isFailure(bytes) ? asCommitted(bytes, file.id) : bytes;
  }

  /** Reads a Git LFS file from the clone's LFS store, or from the working tree if the file there has the same hash. */
  function readLarge(path: string, { sha256: id }: Pointer, limit: number): Buffer | undefined {
    const inStore = `${objects.gitFolder()}/lfs/objects/${id.slice(0, 2)}/${id.slice(2, 4)}/${id}`;
    for (const place of [inStore, join(top, path)]) {
      const bytes = disk.read(place, limit);
      if (bytes && !isFailure(bytes) && sha256(bytes) === id) return bytes;
    }
    return undefined;
  }

  function readAsCheckedOut(path: string, limit: number, isSameAs?: SameAs): Buffer | Failure | Pointer | undefined {
    const file = listing.file(path, isSameAs);
    const bytes = file && readStored(path, limit, file);
    if (!file || !bytes || isFailure(bytes)) return bytes;
    const attributes = attributesOf(path);
    const pointer = pointerIn(bytes, attributes);
    if (pointer) return readLarge(path, pointer, limit) ?? pointer;
    if (!file.onDisk) return checkedOut(bytes, file.id, attributes);
    // An unedited working-tree file must produce the same bytes as its commit, so convert it in the same way.
    const text = reencoded(bytes, attributes[0]);
    const blob = text && asCommitted(text, file.id);
    return blob && isBlob(blob, file.id) ? checkedOut(blob, file.id, attributes) : bytes;
  }

  function read(path: string, limit: number, part?: Part): Buffer | Failure | undefined {
    const verdicts = new Map<string, boolean>();
    const isSameAs = (id: string): boolean =>
      memo(verdicts, id, () => {
        const other = objects.object(id, limit)?.bytes;
        return (
          found instanceof Buffer && other !== undefined && part !== undefined && differOnlyOutside(part, found, other)
        );
      });
    const found = readAsCheckedOut(path, limit, part && isSameAs);
    return found && "sha256" in found
      ? { cause: "in Git LFS, and not in this clone", fingerprint: found.sha256 }
      : found;
  }

  function node(path: string): TreeNode {
    const mode = listing.modeOf(path);
    const link = isWorkingTree ? readLink(join(top, path)) : undefined;
    if (link !== undefined) return { link };
    if (mode === undefined || mode === "folder") return mode;
    // Skip `getFile` for a revision's regular file: it would record a dependency on contents that do not matter here.
    const file = isWorkingTree || mode === LINK || mode === SUBMODULE ? listing.file(path) : undefined;
    if (!file) return "file";
    if (file.mode === SUBMODULE) return { submodule: file.id };
    if (file.onDisk && !disk.kind(join(top, path))) return undefined;
    // Where links cannot be created, git checks out a link as a regular file that contains the target.
    const target = file.mode === LINK && (!file.onDisk || idOf(path) === file.id) ? readTarget(path, file) : undefined;
    return target === undefined ? "file" : { link: target };
  }

  function digest(path: string): Content | Failure | undefined {
    const found = readAsCheckedOut(path, LARGEST_SCRIPT);
    if (!found || isFailure(found)) return found;
    return "sha256" in found
      ? { ...found, head: Buffer.alloc(0), isAbsent: true }
      : { sha256: objects.sha256Of(found), size: found.length, head: found.subarray(0, MAX_FILE_BYTES) };
  }

  return { listing, stored, node, read, digest };
}
