// The tracked files of a revision or of the working tree, by path relative to the repository.
import { isUtf8 } from "node:buffer";
import { createHash } from "node:crypto";
import { resolve } from "node:path";
import { memo } from "../../memo.ts";
import { disk, readLink } from "../disk.ts";
import { Stop } from "../errors.ts";
import { type Content, type Failure, isFailure, MAX_FILE_BYTES, MIB } from "../machine.ts";
import { pathFromBytes } from "../names.ts";
import { join } from "../paths.ts";
import { sha256 } from "../sha256.ts";
import { ATTRIBUTES_FILE, attributesFrom } from "./attributes.ts";
import type { Blobs } from "./blobs.ts";
import { checkedOut, type Pointer, pointerIn, reencoded } from "./conversion.ts";
import { ask, git } from "./run.ts";

const LINK = "120000";
const SUBMODULE = "160000";
const LARGEST_SCRIPT = 512 * MIB;
/** Git passes over a larger one. */
const LARGEST_ATTRIBUTES = 100 * MIB;

export interface Tracked {
  mode: string;
  id: string;
  /** Read from the working tree, not from the blob. */
  onDisk: boolean;
}

export type TreeNode = "file" | "folder" | { link: string } | { submodule: string } | undefined;

export interface Tree {
  tracked: Map<string, Tracked>;
  names(folder: string): string[];
  node(path: string): TreeNode;
  read(path: string, limit: number): Buffer | Failure | undefined;
  digest(path: string): Content | Failure | undefined;
}

function listTracked(top: string, treeId: string | undefined): Map<string, Tracked> {
  const { ok, stdout, stderr } = treeId
    ? git(top, "ls-tree", ["-r", "-z", "--full-tree", treeId])
    : git(top, "ls-files", ["-s", "-t", "-z"]);
  if (!ok) throw new Stop(`git cannot list the files, and diff never fetches: ${stderr.trim().split("\n").at(-1)}`);
  const tracked = new Map<string, Tracked>();
  const isText = isUtf8(stdout);
  const rows = stdout.toString(isText ? "utf8" : "latin1").split("\0");
  for (const row of rows.slice(0, -1)) {
    const tab = row.indexOf("\t");
    const [first = "", second = "", id = ""] = row.slice(0, tab).split(" ");
    const path = isText ? row.slice(tab + 1) : pathFromBytes(Buffer.from(row.slice(tab + 1), "latin1"));
    // `S` marks a file that a sparse checkout may have left out.
    const onDisk = !treeId && (first !== "S" || disk.kind(join(top, path)) !== undefined);
    tracked.set(path, { mode: treeId ? first : second, id, onDisk });
  }
  return tracked;
}

function indexFolders(paths: Iterable<string>): Map<string, Set<string>> {
  const folders = new Map([["", new Set<string>()]]);
  for (const path of paths) {
    for (let end = path.length; end > 0; ) {
      const cut = path.lastIndexOf("/", end - 1);
      const parent = path.slice(0, Math.max(cut, 0));
      const isKnown = folders.has(parent);
      memo(folders, parent, () => new Set()).add(path.slice(cut + 1, end));
      end = isKnown ? 0 : cut;
    }
  }
  return folders;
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

function contentOf(bytes: Buffer): Content {
  return { sha256: sha256(bytes), size: bytes.length, head: bytes.subarray(0, MAX_FILE_BYTES) };
}

/** `treeId` is absent for the working tree. */
export function openTree(top: string, treeId: string | undefined, blobs: Blobs): Tree {
  const tracked = listTracked(top, treeId);
  const folders = indexFolders(tracked.keys());
  const names = (folder: string): string[] => [...(folders.get(folder) ?? [])].sort();
  for (const [path, { id, mode, onDisk }] of tracked)
    if (!onDisk && (mode === LINK || path.endsWith(ATTRIBUTES_FILE))) blobs.expect([id]);
  const attributesOf = attributesFrom((folder) => {
    const name = [...(folders.get(folder.slice(0, -1)) ?? [])].find((one) => one.toLowerCase() === ATTRIBUTES_FILE);
    const path = folder + (tracked.has(folder + ATTRIBUTES_FILE) ? ATTRIBUTES_FILE : name);
    const bytes = name && tracked.get(path)?.mode !== SUBMODULE ? readStored(path, LARGEST_ATTRIBUTES) : undefined;
    return isFailure(bytes) ? undefined : bytes;
  });
  let gitFolder: string | undefined;

  function readBlob(path: string, { id }: Tracked, limit: number): Buffer | Failure {
    const [name = "", folder = "", ...above] = blobs.has(id) ? [] : path.split("/").reverse();
    if (name) {
      // Those beside it, and those of its name in the folders beside its own, as each skill has.
      const parent = above.reverse().join("/");
      const own = path.slice(0, -name.length);
      const cousins = folder ? names(parent).map((other) => `${parent}${parent && "/"}${other}/${name}`) : [];
      const likely = [names(own.slice(0, -1)).map((other) => own + other), cousins].flatMap((paths) =>
        paths.slice(0, 1000),
      );
      blobs.expect(likely.flatMap((other) => tracked.get(other)?.id ?? []));
    }
    return blobs.read(id, limit, path);
  }

  function readStored(path: string, limit: number): Buffer | Failure | undefined {
    const file = tracked.get(path);
    if (!file?.onDisk) return file && readBlob(path, file, limit);
    const bytes = disk.read(join(top, path), limit);
    return bytes && !isFailure(bytes) ? asCommitted(bytes, file.id) : bytes;
  }

  /** From the clone's own store, or from the working tree if that has the same. */
  function readLarge(path: string, { sha256: id }: Pointer, limit: number): Buffer | undefined {
    gitFolder ??= resolve(top, ask(top, "rev-parse", "--git-common-dir") ?? "");
    for (const place of [`${gitFolder}/lfs/objects/${id.slice(0, 2)}/${id.slice(2, 4)}/${id}`, join(top, path)]) {
      const bytes = disk.read(place, limit);
      if (bytes && !isFailure(bytes) && sha256(bytes) === id) return bytes;
    }
    return undefined;
  }

  function readAsCheckedOut(path: string, limit: number): Buffer | Failure | Pointer | undefined {
    const [file, bytes] = [tracked.get(path), readStored(path, limit)];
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

  function read(path: string, limit: number): Buffer | Failure | undefined {
    const found = readAsCheckedOut(path, limit);
    return found && "sha256" in found
      ? { cause: "in Git LFS, and not in this clone", fingerprint: found.sha256 }
      : found;
  }

  function node(path: string): TreeNode {
    const file = tracked.get(path);
    const link = treeId ? undefined : readLink(join(top, path));
    if (link !== undefined) return { link };
    if (!file) return folders.has(path) ? "folder" : undefined;
    if (file.mode === SUBMODULE) return { submodule: file.id };
    if (file.onDisk && !disk.kind(join(top, path))) return undefined;
    // Where links cannot be made, git checks one out as a file that holds its target.
    const bytes = file.mode === LINK && (!file.onDisk || isUnchanged(path, file)) ? readStored(path, 4096) : undefined;
    return bytes && !isFailure(bytes) ? { link: pathFromBytes(bytes) } : "file";
  }

  function isUnchanged(path: string, file: Tracked): boolean {
    const [bytes, blob] = [readStored(path, 4096), readBlob(path, file, 4096)];
    return bytes !== undefined && !isFailure(bytes) && !isFailure(blob) && bytes.equals(blob);
  }

  function digest(path: string): Content | Failure | undefined {
    const found = readAsCheckedOut(path, LARGEST_SCRIPT);
    if (!found || isFailure(found)) return found;
    return "sha256" in found ? { ...found, head: Buffer.alloc(0), isAbsent: true } : contentOf(found);
  }

  return { tracked, names, node, read, digest };
}
