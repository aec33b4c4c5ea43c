// What a tool's module says about it. docs/architecture.md has an example.

import type { Machine, Platform } from "../../machine/machine.ts";
import type { Parsed, Value } from "../../parsers/value.ts";
import type { Finding } from "./finding.ts";
import type { ReadContext, SettingsFile } from "./read-context.ts";
import type { Results } from "./results.ts";

export interface Tool extends Reader {
  name: string;
  title: string;
  /** The address of its own documentation. */
  docs: string;
  /** For a tool that is read by default: what `--deep` adds. */
  deeper?(): Promise<{ reader: Reader }>;
  /** What it calls an entry that has a name. */
  noun?: string;
  /** When its own events fire, in plain words. */
  eventDescriptions?: Readonly<Record<string, string>>;
  /** The keys of a server that it prefers to `command`, the first most. */
  serverKeys?: readonly string[];
  ignoredFields?: IgnoredFields;
  variables?: Variables;
  /** For `explain`: why the tool does not act on what was found, in that file. */
  caveat?(finding: Finding): string | undefined;
}

/** Fields of a tool's handlers and servers that are not hashed, beyond those that are cosmetic in every tool. */
export interface IgnoredFields {
  cosmetic?: readonly string[];
  /** These are left out while they have these values. */
  defaults?: Readonly<Record<string, Value>>;
  /** The same, for hooks alone. */
  hookDefaults?: Readonly<Record<string, Value>>;
  /** The tool writes `$HOME` in an `env` table back as its value, so the two hash alike. */
  expandsHome?: boolean;
}

/** Tools run each other's hooks and start each other, so these count in every tool's files. */
export interface Variables {
  /** What it sets, for its commands, to the project's folder and to a plugin's. */
  project?: readonly string[];
  plugin?: readonly string[];
  /** Those that redirect it, in capitals; and of those, the ones that name a script to source or a program to run. */
  redirecting?: RegExp;
  sourced?: RegExp;
  run?: RegExp;
  /** For a tool that is read by default: those of `redirecting` that load code or name a program, and so need no `--deep`. */
  loaders?: RegExp;
}

export interface Reader {
  /** What is notably left out, for the manual. */
  ignores: string;
  locations: Location[];
  /**
   * For a tool that reads several files as one. It is given the files of the locations that have no `read`: those of
   * this scope and, for a folder, those of each of the user's scopes.
   */
  combine?(files: SettingsFile[], context: ReadContext, usersFiles: SettingsFile[][]): Results;
}

/**
 * Folders that are found from a project. `parents` are those above it, up to the root of its work tree if it is in one,
 * and `ancestors` all of them. `main checkout` is, in a linked git worktree, the matching folder there. `repository` is
 * any folder of a git revision, and none on the machine: what is there runs for whoever installs it.
 */
export type FromProject = "project" | "parents" | "ancestors" | "subfolders" | "main checkout" | "repository";

export interface Location {
  root: Root | FromProject;
  /** Under the root. `*` stands for any text in a name, and `**` for any folders. */
  path: string;
  /** What is taken from it, for the manual. */
  takes: string;
  /** Neither the tool's source, nor its docs, nor a run of it showed that it reads this. */
  isUnconfirmed?: boolean;
  /** A location is of files, with a format, or of folders, or is one path that may be anything or missing. */
  format?: Format;
  read?(file: SettingsFile): Results;
  readFolder?(context: ReadContext, folder: string): Results;
  readPath?(context: ReadContext, path: string): Results;
}

/** A per-user or system folder. A path may start with `~`. */
export interface Root extends Partial<Record<Platform, string>> {
  /** What it is one of, if there are many alike. The manual lists those once. */
  family?: string;
  /** Variables that move it, to their value with `append` after it. */
  moved?: { variable: string; append?: string; only?: Platform }[];
}

export interface Format {
  /** The author's meaning first, then any other that a tool may give the same bytes. */
  read(bytes: Buffer): Reading[];
  /** The tool runs what it recovers from a syntax error. */
  recovers?: boolean;
  maxBytes?: number;
  /** For `partOfJson`. */
  keys?: readonly string[];
  /** Whether the tool opens what is at this path, if it does not open all. */
  opens?(path: string, machine: Machine): boolean;
}

export interface Reading extends Parsed {
  /** The text that the offsets count in. */
  text: string;
  /** When the problems lie in one part of the file: that part, and the events that are found outside it. */
  damaged?: { text: string; spares: readonly string[] };
}
