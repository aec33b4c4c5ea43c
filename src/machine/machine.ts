export type Platform = "linux" | "darwin" | "win32";

/** The machine, or a git revision, as the readers see it. Paths are absolute and use `/` on every platform. */
export interface Machine {
  platform: Platform;
  /** The real path of the home folder. */
  home: string;
  files: Files;
  /** For a repository: the folder that sources are named relative to. */
  root?: string;
  /** For a repository: where it would be checked out. */
  clone?: Clone;
  /** For a search on disk: a hook manager's files are read whether or not it is installed. A mirror has none, and the next clone will. */
  presumesInstalled?: boolean;
  /** For a repository: the files that share this path where letter case does not count, itself among them. */
  twins?(path: string): string[];
  /** For a repository: its files and folders, at any depth, whose names match in small letters. */
  findByName?(wanted: RegExp): string[];
  /** For readers on disk: whether git tracks a path in `node_modules` of a project, or a file below that path. */
  tracksPackage?(project: string, path: string): boolean;
  /** For one side of a comparison: is told of the files that a tool reads as one, before it does. */
  onCombine?(paths: readonly string[]): void;
}

/** A work tree, and the machine and the environment that it is in. */
export interface Clone {
  root: string;
  machine: Machine;
  env(name: string): string | undefined;
}

/** Something is there and cannot be read. The fingerprint changes when that something does. */
export interface Failure {
  cause: string;
  fingerprint: string;
  /** It is `/dev/null`, with which sandboxes mask a file. */
  isNull?: boolean;
  /** It is this before a conversion that cannot be made. */
  committed?: Buffer;
}

export interface Content {
  sha256: string;
  size: number;
  /** The file's start, up to `MAX_FILE_BYTES`. */
  head: Buffer;
  /** It is in Git LFS and not in this clone, so only its hash and size are known. */
  isAbsent?: boolean;
}

/** The part of a file that its reader takes. */
export interface Part {
  /** Says what is taken, so that a cached scan can take it again: `json:KEYS`, `index:PATTERN`, `head` or `valid head`. */
  name: string;
  /** Absent when every byte counts. */
  textOf(bytes: Buffer): string | undefined;
  /** No entry comes from it, so it may move to another line. */
  ignoresLines?: boolean;
  /** It is only a further way to find hooks, so a comparison goes on with a warning if a partial clone lacks the file. */
  isOptional?: boolean;
}

/** Every method gives `undefined` for a path that is missing, a dangling link included. */
export interface Files {
  /** Follows links. `other` is anything that `read` would fail on, other than a folder. */
  kind(path: string): "file" | "folder" | "other" | undefined;
  real(path: string): string | undefined;
  /** With `part`, a cached scan or a revision that was read before holds while only the rest of the file changes. */
  read(path: string, limit: number, part?: Part): Buffer | Failure | undefined;
  /** Hashes a file without holding it all in memory. */
  digest(path: string): Content | Failure | undefined;
  /**
   * With `wanted`, only the names that match it in small letters. A cached scan, or a revision that was read before, then
   * still holds when other names come and go. The pattern is stored, so it must not be made from a whole word of a command.
   */
  list(folder: string, wanted?: RegExp): string[] | Failure | undefined;
  /** The names of the folders in one and, with `andLinks`, of its links. There are none in one that cannot be listed. */
  subfolders(folder: string, andLinks?: boolean): string[];
  /** Whether its mode lets anyone run it. */
  isExecutable(path: string): boolean;
  /** The names in a folder that opening `name` could reach. Only a git tree, checked out anywhere, has several. */
  spellings(folder: string, name: string): string[];
}

export interface Inside {
  folders: string[];
  others: string[];
  /** Those of the others that are no plain files, such as links, before any narrowing. */
  irregular: string[];
}

/** The files of a real machine. */
export interface Disk extends Files {
  /**
   * The SHA-256 of a path that a listing has just shown to be a plain file, with fewer system calls than `digest`. Undefined if
   * it cannot be read, or does not fit into `scratch`.
   */
  quickHash(path: string, scratch: Buffer): string | undefined;
  /** The names in a folder, in any order. A link to a folder is among the others, which `wanted` narrows. */
  browse(folder: string, wanted?: RegExp): Inside | Failure | undefined;
}

export const MIB = 1024 * 1024;
export const MAX_FILE_BYTES = 16 * MIB;

export const MAX_FOLLOWED_FILES = 50_000;
export const TOO_MANY_FILES = "more than 50,000 files to follow";

export function isFailure(result: object | undefined): result is Failure {
  return result !== undefined && "cause" in result;
}

export function tooLarge(limit: number): string {
  return `larger than ${limit / MIB} MiB`;
}
