// Reads the tracked files of a revision or of the working tree, with the contents that a checkout would have.
// Paths are relative to the repository's root.

import { memo } from "../../../memo.ts";
import { disk, readLink } from "../../disk.ts";
import { type Failure, type FileContent, type FilePart, isFailure, MAX_FILE_BYTES, MIB } from "../../machine.ts";
import { pathFromBytes } from "../../path-bytes.ts";
import { join } from "../../paths.ts";
import { sha256 } from "../../sha256.ts";
import { matchesBlobId } from "../objects/blob-ids.ts";
import { MissingObject, type ObjectStore } from "../objects/object-store.ts";
import {
  type BlobEquivalence,
  type RevisionListing,
  SUBMODULE_MODE,
  type TrackedFile,
} from "../objects/revision-listing.ts";
import { ATTRIBUTES_FILE, createAttributeLookup } from "./attributes.ts";
import {
  CONVERSION_ATTRIBUTES,
  convertForCheckout,
  decodeWorkingTreeFile,
  type LfsPointer,
  parseLfsPointer,
} from "./checkout-conversion.ts";
import { createLinkTargetFinder } from "./link-targets.ts";

const LINK_MODE = "120000";
const MAX_SCRIPT_BYTES = 512 * MIB;
/** Git ignores a larger attributes file. */
const MAX_ATTRIBUTES_BYTES = 100 * MIB;

export type TreeNode = "file" | "folder" | { link: string } | { submodule: string } | undefined;

/** The inputs that decide a file's checked-out contents. Two files with equal inputs have equal contents. */
export interface StoredFile {
  id: string;
  /** The blob ids of the attributes files in the folders above the file. */
  attributesFiles: string;
  /** Returns the attributes that convert the file on checkout, as text. This reads the attributes files. */
  conversion(): string;
  /** For an attributes file: makes the tree read other files as if this one were empty. */
  ignoreAttributes(): void;
}

export interface TreeReader {
  listing: Omit<RevisionListing, "root" | "hasSameInputs">;
  getStoredFile(path: string): StoredFile | undefined;
  getNode(path: string): TreeNode;
  read(path: string, limit: number, part?: FilePart): Buffer | Failure | undefined;
  digest(path: string): FileContent | Failure | undefined;
}

/** Undoes git's conversion to CRLF on Windows: returns the bytes with LF if those match the blob id. */
function undoCrlfConversion(bytes: Buffer, id: string): Buffer {
  if (!bytes.includes("\r\n")) return bytes;
  const lfBytes = Buffer.from(bytes.toString("latin1").replaceAll("\r\n", "\n"), "latin1");
  return matchesBlobId(lfBytes, id) ? lfBytes : bytes;
}

/**
 * Whether two versions of a file differ only outside the part, as after a version bump in package.json. Each line must
 * start with the same key in both, so that no entry's line number has changed.
 */
function differOnlyOutside({ extractText, ignoresLines }: FilePart, current: Buffer, other: Buffer): boolean {
  const extractKeys = (bytes: Buffer): string => bytes.toString("latin1").replace(/:.*/g, "");
  const partText = ignoresLines || extractKeys(current) === extractKeys(other) ? extractText(current) : undefined;
  return partText !== undefined && partText === extractText(other);
}

export function openTreeReader(objects: ObjectStore, listing: RevisionListing, isWorkingTree: boolean): TreeReader {
  const { top } = objects;
  const findTarget = createLinkTargetFinder(listing);
  const ignoredAttributes = new Set<string>();
  const getAttributes = createAttributeLookup((folder) => {
    const path = findAttributesFile(folder);
    const bytes =
      path === undefined || ignoredAttributes.has(path) ? undefined : readStored(path, MAX_ATTRIBUTES_BYTES);
    return isFailure(bytes) ? undefined : bytes;
  });

  /** Returns the path of a folder's attributes file, in any letter case. `folder` is "" or ends in a slash. */
  function findAttributesFile(folder: string): string | undefined {
    const names = listing.findCaseVariants(folder.slice(0, -1), ATTRIBUTES_FILE);
    const path = folder + (names.includes(ATTRIBUTES_FILE) ? ATTRIBUTES_FILE : names[0]);
    return names.length > 0 && listing.getMode(path) !== SUBMODULE_MODE ? path : undefined;
  }

  /** Returns a file's blob id, or `edited` for a working-tree file that no longer matches its blob. */
  function getBlobId(path: string | undefined): string | undefined {
    const file = path === undefined ? path : listing.getFile(path);
    if (path === undefined || !file?.onDisk) return file?.id;
    const bytes = readStored(path, MAX_ATTRIBUTES_BYTES);
    return bytes && (!isFailure(bytes) && matchesBlobId(bytes, file.id) ? file.id : "edited");
  }

  function getStoredFile(path: string): StoredFile | undefined {
    const id = getBlobId(path);
    if (id === undefined) return undefined;
    const folders = ["", ...[...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index + 1))];
    return {
      id,
      attributesFiles: folders.map((folder) => getBlobId(findAttributesFile(folder))).join(),
      conversion: () =>
        JSON.stringify(
          getAttributes(path).map((attributes) => CONVERSION_ATTRIBUTES.map((name) => attributes.get(name))),
        ),
      ignoreAttributes: () => ignoredAttributes.add(path),
    };
  }

  function readLinkTarget(path: string, file: TrackedFile): string | undefined {
    try {
      const bytes = readStored(path, 4096);
      return bytes && !isFailure(bytes) ? pathFromBytes(bytes) : undefined;
    } catch (error) {
      const target = error instanceof MissingObject ? findTarget(path, file.id) : undefined;
      if (target === undefined) throw error;
      return target;
    }
  }

  function readStored(path: string, limit: number, file = listing.getFile(path)): Buffer | Failure | undefined {
    if (!file?.onDisk) return file && objects.readBlob(file.id, limit, path);
    const bytes = disk.read(join(top, path), limit);
    return bytes && !isFailure(bytes) ? undoCrlfConversion(bytes, file.id) : bytes;
  }

  /** Reads a Git LFS file from the clone's LFS store, or from the working tree if the file there has the same hash. */
  function readLfsFile(path: string, { sha256: id }: LfsPointer, limit: number): Buffer | undefined {
    const storePath = `${objects.gitFolder()}/lfs/objects/${id.slice(0, 2)}/${id.slice(2, 4)}/${id}`;
    for (const candidate of [storePath, join(top, path)]) {
      const bytes = disk.read(candidate, limit);
      if (bytes && !isFailure(bytes) && sha256(bytes) === id) return bytes;
    }
    return undefined;
  }

  function readAsCheckedOut(
    path: string,
    limit: number,
    isEquivalent?: BlobEquivalence,
  ): Buffer | Failure | LfsPointer | undefined {
    const file = listing.getFile(path, isEquivalent);
    const bytes = file && readStored(path, limit, file);
    if (!file || !bytes || isFailure(bytes)) return bytes;
    const attributes = getAttributes(path);
    const pointer = parseLfsPointer(bytes, attributes);
    if (pointer) return readLfsFile(path, pointer, limit) ?? pointer;
    if (!file.onDisk) return convertForCheckout(bytes, file.id, attributes);
    // An unedited working-tree file must produce the same bytes as its commit, so convert it in the same way.
    const text = decodeWorkingTreeFile(bytes, attributes[0]);
    const blob = text && undoCrlfConversion(text, file.id);
    return blob && matchesBlobId(blob, file.id) ? convertForCheckout(blob, file.id, attributes) : bytes;
  }

  function read(path: string, limit: number, part?: FilePart): Buffer | Failure | undefined {
    const equivalenceById = new Map<string, boolean>();
    const isEquivalent = (id: string): boolean =>
      memo(equivalenceById, id, () => {
        const other = objects.readObject(id, limit)?.bytes;
        return (
          result instanceof Buffer &&
          other !== undefined &&
          part !== undefined &&
          differOnlyOutside(part, result, other)
        );
      });
    const result = readAsCheckedOut(path, limit, part && isEquivalent);
    return result && "sha256" in result
      ? { cause: "in Git LFS, and not in this clone", fingerprint: result.sha256 }
      : result;
  }

  function getNode(path: string): TreeNode {
    const mode = listing.getMode(path);
    const link = isWorkingTree ? readLink(join(top, path)) : undefined;
    if (link !== undefined) return { link };
    if (mode === undefined || mode === "folder") return mode;
    // Skip `getFile` for a revision's regular file: it would record a dependency on contents that do not matter here.
    const file = isWorkingTree || mode === LINK_MODE || mode === SUBMODULE_MODE ? listing.getFile(path) : undefined;
    if (!file) return "file";
    if (file.mode === SUBMODULE_MODE) return { submodule: file.id };
    if (file.onDisk && !disk.kind(join(top, path))) return undefined;
    // Where links cannot be created, git checks out a link as a regular file that contains the target.
    const target =
      file.mode === LINK_MODE && (!file.onDisk || getBlobId(path) === file.id) ? readLinkTarget(path, file) : undefined;
    return target === undefined ? "file" : { link: target };
  }

  function digest(path: string): FileContent | Failure | undefined {
    const result = readAsCheckedOut(path, MAX_SCRIPT_BYTES);
    if (!result || isFailure(result)) return result;
    return "sha256" in result
      ? { ...result, head: Buffer.alloc(0), isAbsent: true }
      : { sha256: objects.hashBlob(result), size: result.length, head: result.subarray(0, MAX_FILE_BYTES) };
  }

  return { listing, getStoredFile, getNode, read, digest };
}
