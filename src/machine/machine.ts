// src/machine/ is the scanner's access to the outside world. This file defines `Machine`, the interface through which
// a scan reads files, so that the same code can scan the disk or a git revision. See local-machine.ts and disk.ts for
// the real computer, git/ for repositories and revisions, paths.ts and globs.ts for paths, terminal.ts for output.

export type Platform = "linux" | "darwin" | "win32";

/** A computer or a git revision, as a scan sees it. Paths are absolute and use `/` on every platform. */
export interface Machine {
  platform: Platform;
  /** The real path of the home folder. */
  home: string;
  files: Files;
  /** For a git revision: the folder at which its files appear. Entries name their sources relative to it. */
  root?: string;
  /** For a git revision: the clone that it is read from, and in which it would be checked out. */
  clone?: Clone;
  /**
   * Makes readers read a git hook manager's files even if its hooks are not installed. `find` sets this, because a
   * mirror has no hooks installed but the next clone of it will.
   */
  presumesInstalled?: boolean;
  /** For a git revision: returns the files whose paths equal this one apart from letter case, including itself. */
  findCaseVariants?(path: string): string[];
  /** For a git revision: returns the files and folders, at any depth, whose case-folded names match. */
  findByName?(wanted: RegExp): string[];
  /** For a scan of the disk: whether git tracks a path in a project's `node_modules`, or any file below that path. */
  tracksPackage?(project: string, path: string): boolean;
  /** For one side of a revision comparison: is called with the files that a tool merges, before they are merged. */
  onCombine?(paths: readonly string[]): void;
}

/** A work tree on disk, with the machine and the environment variables that apply to it. */
export interface Clone {
  root: string;
  machine: Machine;
  env(name: string): string | undefined;
}

/** Describes a path that exists but cannot be read. The fingerprint changes whenever the thing at the path does. */
export interface Failure {
  cause: string;
  fingerprint: string;
  /** The path leads to `/dev/null`, which sandboxes use to mask a file. */
  isNull?: boolean;
  /** The committed bytes, when the failure is that git's conversion on checkout cannot be reproduced. */
  committedBytes?: Buffer;
}

export interface FileContent {
  sha256: string;
  size: number;
  /** The first bytes of the file, up to `MAX_FILE_BYTES`. */
  head: Buffer;
  /** The file is stored in Git LFS and is not in this clone, so only its hash and size are known. */
  isAbsent?: boolean;
}

/** Describes the part of a file that a reader depends on. Changes to the rest of the file need no new scan. */
export interface FilePart {
  /**
   * Lets the scan cache extract the same part again later. The names that it knows are `json:KEYS`, `index:PATTERN`,
   * `head` and `valid head` (see cache/revalidate.ts).
   */
  name: string;
  /** Returns the part as text, or undefined if it cannot be isolated and so every byte of the file matters. */
  extractText(bytes: Buffer): string | undefined;
  /** No entry takes its line number from this part, so moving the part to another line is not a change. */
  ignoresLines?: boolean;
  /** The part is empty in most files. If a partial clone lacks the file, a comparison warns and goes on. */
  isOptional?: boolean;
}

/** Read access to files. A missing path, including a dangling link, yields undefined and not a `Failure`. */
export interface Files {
  /** Follows links. `other` means anything but a regular file or a folder, such as a device or an inaccessible path. */
  kind(path: string): "file" | "folder" | "other" | undefined;
  /** Returns the path with all links resolved. */
  real(path: string): string | undefined;
  /** Reads a file of at most `limit` bytes. With `part`, a cached result stays valid while that part is unchanged. */
  read(path: string, limit: number, part?: FilePart): Buffer | Failure | undefined;
  /** Hashes a file without holding it all in memory. */
  digest(path: string): FileContent | Failure | undefined;
  /**
   * Returns the sorted names in a folder. With `wanted`, it returns only those whose case-folded form matches, and a
   * cached result stays valid when other names come and go. The scan cache stores the pattern, so the pattern must not
   * contain a whole word of a command, which could be a secret.
   */
  list(folder: string, wanted?: RegExp): string[] | Failure | undefined;
  /** Returns the names of a folder's subfolders, and optionally of its links. The list is empty if listing fails. */
  subfolders(folder: string, includeLinks?: boolean): string[];
  /** Whether any of the file's execute bits is set. */
  isExecutable(path: string): boolean;
  /** Returns the names that opening `name` could reach. In a git tree, that is every variant in letter case. */
  spellings(folder: string, name: string): string[];
}

/** The names in one folder, by type. `others` has everything that is not a folder. */
export interface FolderListing {
  folders: string[];
  others: string[];
  /** The names that are neither folders nor regular files, such as links. A `wanted` filter does not apply to these. */
  irregular: string[];
}

/** The files of a real machine. */
export interface Disk extends Files {
  /**
   * Returns a file's SHA-256 with fewer system calls than `digest`. Use it only for a path that a listing has just
   * shown to be a regular file. Returns undefined if the file cannot be read or does not fit into `scratch`.
   */
  quickHash(path: string, scratch: Buffer): string | undefined;
  /** Lists a folder by type, in any order. A link to a folder is in `others`, and `wanted` filters only `others`. */
  browse(folder: string, wanted?: RegExp): FolderListing | Failure | undefined;
}

export const MIB = 1024 * 1024;
export const MAX_FILE_BYTES = 16 * MIB;

export const MAX_FOLLOWED_FILES = 50_000;
export const TOO_MANY_FILES = "more than 50,000 files to follow";

export function isFailure(result: object | undefined): result is Failure {
  return result !== undefined && "cause" in result;
}

export function formatTooLarge(limit: number): string {
  return `larger than ${limit / MIB} MiB`;
}
