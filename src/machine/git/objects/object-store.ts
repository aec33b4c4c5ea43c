// Reads one repository's trees and blobs, through a single `git cat-file --batch` process however many are read.
import { isUtf8 } from "node:buffer";
import { resolve, sep } from "node:path";
import { memo } from "../../../memo.ts";
import { disk } from "../../disk.ts";
import { UserError } from "../../errors.ts";
import { type Failure, formatTooLarge, MIB } from "../../machine.ts";
import { pathFromBytes } from "../../path-bytes.ts";
import { join } from "../../paths.ts";
import { sha256 } from "../../sha256.ts";
import { createGitError, runGit } from "../process/run-git.ts";
import { GitExited, type StartGitProcess, type SyncProcess } from "../process/sync-process.ts";
import { buildFolder, type TrackedPath, type TreeFolder } from "./revision-listing.ts";
import { isCheckout, listSubmoduleGitFolders, sortByLikelyName } from "./submodule-folders.ts";
import { FULL_CLONE_ADVICE, MAX_TREE_BYTES, TreeCache } from "./tree-objects.ts";

const MAX_CACHED_BYTES = 64 * MIB;
/** Matches git's error message when it exits at an object that a partial clone lacks. */
const NOT_FETCHED = /promisor|lazy fetch|transport .* not allowed/;

/** Thrown when a partial clone lacks a blob. */
export class MissingObject extends UserError {
  /** The path is relative to the root of the repository or submodule that the blob belongs to. */
  readonly path: string;
  readonly id: string;

  constructor(path: string, id: string) {
    super(`the contents of ${path} are not in this clone, and nothing is ever fetched; ${FULL_CLONE_ADVICE}`);
    this.path = path;
    this.id = id;
  }
}

export function isMissingBlobError(error: unknown): boolean {
  return error instanceof MissingObject || (error instanceof UserError && isMissingBlobError(error.cause));
}

/** Splits the output of a `-z` command. Names that are not UTF-8 are preserved byte for byte (see path-bytes.ts). */
function splitOnNul(output: Buffer): string[] {
  const decode = (piece: string): string => pathFromBytes(Buffer.from(piece, "latin1"));
  const pieces = isUtf8(output) ? output.toString().split("\0") : output.toString("latin1").split("\0").map(decode);
  return pieces.slice(0, -1);
}

interface GitObject {
  id: string;
  bytes?: Buffer;
}

export class ObjectStore {
  /** The root of the work tree, or the folder of a bare repository. */
  readonly top: string;
  private readonly startGit: StartGitProcess;
  private batchProcess: SyncProcess | undefined;
  private readonly trees = new TreeCache((ids) =>
    this.readObjects(ids, MAX_TREE_BYTES).map((found) => found && (found.bytes ?? null)),
  );
  private readonly digests = new WeakMap<Buffer, string>();
  private readonly blobs = new Map<string, Buffer>();
  private readonly missing = new Set<string>();
  private cachedBytes = 0;
  private readonly gitPaths = new Map<string, string>();
  private readonly checkouts = new Map<string, boolean>();
  /** The stores of submodules, by the folder that git is started in. */
  private readonly submodules = new Map<string, ObjectStore>();
  private hasListed = false;
  private moduleFolders: string[] | undefined;

  constructor(startGit: StartGitProcess, top: string) {
    this.startGit = startGit;
    this.top = top;
  }

  close(): void {
    this.batchProcess?.end();
    for (const store of this.submodules.values()) store.close();
  }

  /** Returns the git folder that all worktrees of the repository share. */
  gitFolder(): string {
    return this.queryGitPath("--git-common-dir");
  }

  /** Returns this store, and the store of each submodule, at any depth, whose files have been listed. */
  listOpenedStores(): ObjectStore[] {
    const opened = [...this.submodules.values()].filter((store) => store.hasListed);
    return [this, ...opened.flatMap((store) => store.listOpenedStores())];
  }

  /** Returns the store of the submodule at a path, if that submodule is checked out. */
  openSubmoduleCheckout(path: string): ObjectStore | undefined {
    const folder = join(this.top, path);
    return memo(this.checkouts, folder, isCheckout) ? this.getSubmoduleStore(folder) : undefined;
  }

  /** Yields the stores that may have a submodule's commits. An id fixes a commit's content, so any store will do. */
  *findSubmoduleStores(path: string): Iterable<ObjectStore> {
    const checkout = this.openSubmoduleCheckout(path);
    if (checkout) yield checkout;
    this.moduleFolders ??= [...new Set([this.queryGitPath("--git-dir"), this.gitFolder()])].flatMap((folder) =>
      listSubmoduleGitFolders(join(folder, "modules")),
    );
    for (const folder of sortByLikelyName(this.moduleFolders, path)) yield this.getSubmoduleStore(folder);
  }

  /** Lists the tracked files of a tree or, without a tree id, of the working tree. */
  listFiles(treeId: string | undefined): TreeFolder {
    this.hasListed = true;
    if (treeId) return this.trees.getFolder(treeId);
    const { top } = this;
    const result = runGit(top, "ls-files", ["-s", "-t", "-z"]);
    if (!result.ok) throw createGitError("list the files (nothing is ever fetched)", result);
    const files = splitOnNul(result.stdout).map((row): TrackedPath => {
      const tab = row.indexOf("\t");
      const [status = "", mode = "", id = ""] = row.slice(0, tab).split(" ");
      const path = row.slice(tab + 1);
      // `S` marks a file that a sparse checkout may have left out.
      return [path, { mode, id, onDisk: status !== "S" || disk.kind(join(top, path)) !== undefined }];
    });
    return buildFolder(files);
  }

  /** Caches the digest, so that a blob is hashed once for all the revisions that contain it. */
  hashBlob(bytes: Buffer): string {
    const digest = this.digests.get(bytes) ?? sha256(bytes);
    this.digests.set(bytes, digest);
    return digest;
  }

  /** Reads an object by id or by a name such as `HEAD^{tree}`. An object over the limit comes without its bytes. */
  readObject(name: string, limit: number): GitObject | undefined {
    return this.readObjects([name], limit)[0];
  }

  /** Throws `MissingObject` if the clone lacks the blob. `path` is used only for that error. */
  readBlob(id: string, limit: number, path: string): Buffer | Failure {
    const cached = this.blobs.get(id);
    const found = cached ? { bytes: cached } : this.missing.has(id) ? undefined : this.readObject(id, limit);
    if (!found) {
      this.missing.add(id);
      throw new MissingObject(path, id);
    }
    const { bytes } = found;
    if (!bytes || bytes.length > limit) return { cause: formatTooLarge(limit), fingerprint: id };
    if (!cached) this.cacheBlob(id, bytes);
    return bytes;
  }

  private getSubmoduleStore(folder: string): ObjectStore {
    return memo(this.submodules, folder, () => new ObjectStore(this.startGit, folder));
  }

  private queryGitPath(option: string): string {
    return memo(this.gitPaths, option, () => {
      const result = runGit(this.top, "rev-parse", [option]);
      if (!result.ok) throw createGitError(`find the git folder of ${this.top}`, result);
      return resolve(this.top, result.stdout.toString().replace(/\n$/, "")).replaceAll(sep, "/");
    });
  }

  private cacheBlob(id: string, bytes: Buffer): void {
    this.cachedBytes += bytes.length;
    if (this.cachedBytes > MAX_CACHED_BYTES) {
      this.blobs.clear();
      this.cachedBytes = bytes.length;
    }
    this.blobs.set(id, bytes);
  }

  /**
   * Reads several objects, keeping at most `limit` bytes in total. In a partial clone, git may exit at a missing one.
   * That object and those after it are then returned as undefined, and the next call starts git again.
   */
  private readObjects(names: readonly string[], limit: number): (GitObject | undefined)[] {
    this.batchProcess ??= this.startGit(this.top, "cat-file", ["--batch"]);
    const { write, readUntil, readBytes, end } = this.batchProcess;
    const found: (GitObject | undefined)[] = names.map(() => undefined);
    let totalBytes = 0;
    try {
      write(`${names.join("\n")}\n`);
      for (const index of names.keys()) {
        const [, id, sizeText] = /^([\da-f]+) \w+ (\d+)$/.exec(readUntil("\n").toString()) ?? [];
        if (id === undefined) continue;
        const size = Number(sizeText);
        totalBytes += size;
        const bytes = readBytes(size + 1, totalBytes <= limit);
        found[index] = { id, bytes: totalBytes <= limit ? bytes.subarray(0, size) : undefined };
      }
    } catch (error) {
      if (!(error instanceof GitExited)) throw error;
      end();
      this.batchProcess = undefined;
      if (!NOT_FETCHED.test(error.message))
        throw new UserError(
          `git cannot read the objects of ${this.top}: ${error.message || "it exited without replying"}`,
        );
    }
    return found;
  }
}
