// Reads one repository's trees and blobs, through a single `git cat-file --batch` process however many are read.
import { isUtf8 } from "node:buffer";
import { resolve, sep } from "node:path";
import { memo } from "../../memo.ts";
import { disk } from "../disk.ts";
import { UserError } from "../errors.ts";
import { type Failure, MIB, tooLarge } from "../machine.ts";
import { pathFromBytes } from "../names.ts";
import { join } from "../paths.ts";
import { sha256 } from "../sha256.ts";
import { type Folder, folderWith, type TrackedPath } from "./listing.ts";
import { git, gitFailure } from "./run.ts";
import { gitFoldersIn, isCheckout, likeliestFirst } from "./submodule-folders.ts";
import { type Conversation, type Converse, Ended } from "./sync-process.ts";
import { FETCH_ALL, LARGEST_TREE, Trees } from "./trees.ts";

const MOST_KEPT_BYTES = 64 * MIB;
/** Matches git's error message when it exits at an object that a partial clone lacks. */
const NOT_FETCHED = /promisor|lazy fetch|transport .* not allowed/;

/** Thrown when a partial clone lacks a blob. */
export class MissingObject extends UserError {
  /** The path is relative to the root of the repository or submodule that the blob belongs to. */
  readonly path: string;
  readonly id: string;

  constructor(path: string, id: string) {
    super(`the contents of ${path} are not in this clone, and nothing is ever fetched; ${FETCH_ALL}`);
    this.path = path;
    this.id = id;
  }
}

export function lacksBlob(error: unknown): boolean {
  return error instanceof MissingObject || (error instanceof UserError && lacksBlob(error.cause));
}

/** Splits the output of a `-z` command. Names that are not UTF-8 are preserved byte for byte (see path-bytes.ts). */
function piecesOf(output: Buffer): string[] {
  const decode = (piece: string): string => pathFromBytes(Buffer.from(piece, "latin1"));
  const all = isUtf8(output) ? output.toString().split("\0") : output.toString("latin1").split("\0").map(decode);
  return all.slice(0, -1);
}

interface Found {
  id: string;
  bytes?: Buffer;
}

export class Objects {
  /** The root of the work tree, or the folder of a bare repository. */
  readonly top: string;
  private readonly converse: Converse;
  private conversation: Conversation | undefined;
  private readonly trees = new Trees((ids) =>
    this.objects(ids, LARGEST_TREE).map((found) => found && (found.bytes ?? null)),
  );
  private readonly digests = new WeakMap<Buffer, string>();
  private readonly blobs = new Map<string, Buffer>();
  private readonly missing = new Set<string>();
  private kept = 0;
  private readonly gitPaths = new Map<string, string>();
  private readonly checkouts = new Map<string, boolean>();
  /** The stores of submodules, by the folder that git is started in. */
  private readonly submodules = new Map<string, Objects>();
  private hasListed = false;
  private modules: string[] | undefined;

  constructor(converse: Converse, top: string) {
    this.converse = converse;
    this.top = top;
  }

  close(): void {
    this.conversation?.end();
    for (const objects of this.submodules.values()) objects.close();
  }

  /** Returns the git folder that all worktrees of the repository share. */
  gitFolder(): string {
    return this.gitPath("--git-common-dir");
  }

  /** Returns this store, and the store of each submodule, at any depth, whose files have been listed. */
  withSubmodules(): Objects[] {
    const read = [...this.submodules.values()].filter((objects) => objects.hasListed);
    return [this, ...read.flatMap((objects) => objects.withSubmodules())];
  }

  /** Returns the store of the submodule at a path, if that submodule is checked out. */
  checkoutAt(path: string): Objects | undefined {
    const folder = join(this.top, path);
    return memo(this.checkouts, folder, isCheckout) ? this.submoduleIn(folder) : undefined;
  }

  /** Yields the stores that may have a submodule's commits. An id fixes a commit's content, so any store will do. */
  *storesFor(path: string): Iterable<Objects> {
    const checkout = this.checkoutAt(path);
    if (checkout) yield checkout;
    this.modules ??= [...new Set([this.gitPath("--git-dir"), this.gitFolder()])].flatMap((folder) =>
      gitFoldersIn(join(folder, "modules")),
    );
    for (const folder of likeliestFirst(this.modules, path)) yield this.submoduleIn(folder);
  }

  /** Lists the tracked files of a tree or, without a tree id, of the working tree. */
  list(treeId: string | undefined): Folder {
    this.hasListed = true;
    if (treeId) return this.trees.folderOf(treeId);
    const { top } = this;
    const result = git(top, "ls-files", ["-s", "-t", "-z"]);
    if (!result.ok) throw gitFailure("list the files, and nothing is ever fetched", result);
    const files = piecesOf(result.stdout).map((row): TrackedPath => {
      const tab = row.indexOf("\t");
      const [status = "", mode = "", id = ""] = row.slice(0, tab).split(" ");
      const path = row.slice(tab + 1);
      // `S` marks a file that a sparse checkout may have left out.
      return [path, { mode, id, onDisk: status !== "S" || disk.kind(join(top, path)) !== undefined }];
    });
    return folderWith(files);
  }

  /** Caches the digest, so that a blob is hashed once for all the revisions that contain it. */
  sha256Of(bytes: Buffer): string {
    const digest = this.digests.get(bytes) ?? sha256(bytes);
    this.digests.set(bytes, digest);
    return digest;
  }

  /** Reads an object by id or by a name such as `HEAD^{tree}`. An object over the limit comes without its bytes. */
  object(name: string, limit: number): Found | undefined {
    return this.objects([name], limit)[0];
  }

  /** Throws `MissingObject` if the clone lacks the blob. `path` is used only for that error. */
  blob(id: string, limit: number, path: string): Buffer | Failure {
    const known = this.blobs.get(id);
    const found = known ? { bytes: known } : this.missing.has(id) ? undefined : this.object(id, limit);
    if (!found) {
      this.missing.add(id);
      throw new MissingObject(path, id);
    }
    const { bytes } = found;
    if (!bytes || bytes.length > limit) return { cause: tooLarge(limit), fingerprint: id };
    if (!known) this.keep(id, bytes);
    return bytes;
  }

  private submoduleIn(folder: string): Objects {
    return memo(this.submodules, folder, () => new Objects(this.converse, folder));
  }

  private gitPath(option: string): string {
    return memo(this.gitPaths, option, () => {
      const result = git(this.top, "rev-parse", [option]);
      if (!result.ok) throw gitFailure(`find the git folder of ${this.top}`, result);
      return resolve(this.top, result.stdout.toString().replace(/\n$/, "")).replaceAll(sep, "/");
    });
  }

  private keep(id: string, bytes: Buffer): void {
    this.kept += bytes.length;
    if (this.kept > MOST_KEPT_BYTES) {
      this.blobs.clear();
      this.kept = bytes.length;
    }
    this.blobs.set(id, bytes);
  }

  /**
   * Reads several objects, keeping at most `limit` bytes in total. In a partial clone, git may exit at a missing one.
   * That object and those after it are then returned as undefined, and the next call starts git again.
   */
  private objects(names: readonly string[], limit: number): (Found | undefined)[] {
    this.conversation ??= this.converse(this.top, "cat-file", ["--batch"]);
    const { say, until, take, end } = this.conversation;
    const found: (Found | undefined)[] = names.map(() => undefined);
    let kept = 0;
    try {
      say(`${names.join("\n")}\n`);
      for (const at of names.keys()) {
        const [, id, written] = /^([\da-f]+) \w+ (\d+)$/.exec(until("\n").toString()) ?? [];
        if (id === undefined) continue;
        const size = Number(written);
        kept += size;
        const bytes = take(size + 1, kept <= limit);
        found[at] = { id, bytes: kept <= limit ? bytes.subarray(0, size) : undefined };
      }
    } catch (error) {
      if (!(error instanceof Ended)) throw error;
      end();
      this.conversation = undefined;
      if (!NOT_FETCHED.test(error.message))
        throw new UserError(
          `git cannot read the objects of ${this.top}: ${error.message || "it ended without an answer"}`,
        );
    }
    return found;
  }
}
