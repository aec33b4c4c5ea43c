// The tracked files of a revision or of the working tree as a checkout has them, by path relative to the repository.

import { createHash } from "node:crypto";
import { memo } from "../../memo.ts";
import { disk, readLink } from "../disk.ts";
import { type Content, type Failure, isFailure, MAX_FILE_BYTES, MIB, type Part } from "../machine.ts";
import { pathFromBytes } from "../names.ts";
import { join } from "../paths.ts";
import { sha256 } from "../sha256.ts";
import { ATTRIBUTES_FILE, attributesFrom } from "./attributes.ts";
import { checkedOut, type Pointer, pointerIn, reencoded } from "./conversion.ts";
import type { Listing, SameAs, Tracked } from "./listing.ts";
import type { Objects } from "./objects.ts";

const LINK = "120000";
const SUBMODULE = "160000";
const LARGEST_SCRIPT = 512 * MIB;
/** Git passes over a larger one. */
const LARGEST_ATTRIBUTES = 100 * MIB;

export type TreeNode = "file" | "folder" | { link: string } | { submodule: string } | undefined;

export interface Tree {
  listing: Listing;
  node(path: string): TreeNode;
  read(path: string, limit: number, part?: Part): Buffer | Failure | undefined;
  digest(path: string): Content | Failure | undefined;
}

function isBlob(bytes: Buffer, id: string): boolean {
  return (
    createHash(id.length === 40 ? "sha1" : "sha256")
      .update(`blob ${bytes.length}\0`)
      .update(bytes)
      .digest("hex") === id
  );
}

/** The blob, if the bytes are that with its line endings turned to CRLF, as git does on checking out for Windows. */
function asCommitted(bytes: Buffer, id: string): Buffer {
  if (!bytes.includes("\r\n")) return bytes;
  const plain = Buffer.from(bytes.toString("latin1").replaceAll("\r\n", "\n"), "latin1");
  return isBlob(plain, id) ? plain : bytes;
}

/** As a new version number does. Each line must start with the same key, so that no entry has moved. */
function differOnlyOutside({ textOf }: Part, one: Buffer, other: Buffer): boolean {
  const [first, second] = [one, other].map((bytes) => bytes.toString("latin1").replace(/:.*/g, ""));
  const taken = first === second ? textOf(one) : undefined;
  return taken !== undefined && taken === textOf(other);
}

export function openTree(objects: Objects, listing: Listing, isWorkingTree: boolean): Tree {
  const { top } = objects;
  const attributesOf = attributesFrom((folder) => {
    const names = listing.spellings(folder.slice(0, -1), ATTRIBUTES_FILE);
    const path = folder + (names.includes(ATTRIBUTES_FILE) ? ATTRIBUTES_FILE : names[0]);
    const isFile = names.length > 0 && listing.modeOf(path) !== SUBMODULE;
    const bytes = isFile ? readStored(path, LARGEST_ATTRIBUTES) : undefined;
    return isFailure(bytes) ? undefined : bytes;
  });

  function readStored(path: string, limit: number, file = listing.file(path)): Buffer | Failure | undefined {
    if (!file?.onDisk) return file && objects.blob(file.id, limit, path);
    const bytes = disk.read(join(top, path), limit);
    return bytes && !isFailure(bytes) ? asCommitted(bytes, file.id) : bytes;
  }

  /** From the clone's own store, or from the working tree if that has the same. */
  function readLarge(path: string, { sha256: id }: Pointer, limit: number): Buffer | undefined {
    const stored = `${objects.gitFolder()}/lfs/objects/${id.slice(0, 2)}/${id.slice(2, 4)}/${id}`;
    for (const place of [stored, join(top, path)]) {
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
    // A file that is as it was committed reads as its commit does.
    const text = reencoded(bytes, attributes[0]);
    const stored = text && asCommitted(text, file.id);
    return stored && isBlob(stored, file.id) ? checkedOut(stored, file.id, attributes) : bytes;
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
    // What a plain file of a revision holds is not asked for, since the answer does not depend on it.
    const file = isWorkingTree || mode === LINK || mode === SUBMODULE ? listing.file(path) : undefined;
    if (!file) return "file";
    if (file.mode === SUBMODULE) return { submodule: file.id };
    if (file.onDisk && !disk.kind(join(top, path))) return undefined;
    // Where links cannot be made, git checks one out as a file that holds its target.
    const bytes = file.mode === LINK && (!file.onDisk || isUnchanged(path, file)) ? readStored(path, 4096) : undefined;
    return bytes && !isFailure(bytes) ? { link: pathFromBytes(bytes) } : "file";
  }

  function isUnchanged(path: string, file: Tracked): boolean {
    const [bytes, blob] = [readStored(path, 4096), objects.blob(file.id, 4096, path)];
    return bytes !== undefined && !isFailure(bytes) && !isFailure(blob) && bytes.equals(blob);
  }

  function digest(path: string): Content | Failure | undefined {
    const found = readAsCheckedOut(path, LARGEST_SCRIPT);
    if (!found || isFailure(found)) return found;
    return "sha256" in found
      ? { ...found, head: Buffer.alloc(0), isAbsent: true }
      : { sha256: objects.sha256Of(found), size: found.length, head: found.subarray(0, MAX_FILE_BYTES) };
  }

  return { listing, node, read, digest };
}
