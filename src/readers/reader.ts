// The terms that readers are written in. A reader is a table of locations, each with a function from a parsed file
// to records.
import type { Observation, Run } from "../analysis/trace.ts";
import type { Parsed, Table } from "../formats/value.ts";
import type { Variable } from "../machine/environment.ts";
import type { Platform } from "../machine/machine.ts";
import type { Session } from "./session.ts";

export type When = "start" | "auto" | "event";

/** Earliest first. */
export const WHENS: readonly When[] = ["start", "auto", "event"];

export interface Reader {
  tool: string;
  title: string;
  /** What is notably left out, for the manual. */
  ignores: string;
  locations: Location[];
  /** For a tool that reads several files as one: given every file of the locations that have no `read`. */
  combine?(files: SettingsFile[], site: Site): void;
}

export interface Location {
  root: Root | "project";
  /** Under the root. `*` stands for any text in a name, and `**` for any folders. */
  path: string;
  /** What is taken from it, for the manual. */
  takes: string;
  /** A location is of files, with a format, or of folders. */
  format?: Format;
  read?(file: SettingsFile): void;
  readFolder?(site: Site, folder: string): void;
}

/** A per-user or system folder. A path may start with `~`. */
export interface Root extends Partial<Record<Platform, string>> {
  /** Variables that move it, to their value with `append` after it. */
  moved?: { variable: Variable; append?: string; only?: Platform }[];
}

export interface Reading extends Parsed {
  /** The text that the offsets count in. */
  text: string;
  /** What an `unreadable` entry hashes, when not the whole file. */
  fingerprint?: string;
}

export interface Format {
  /** The author's meaning first, then any other that a tool may give the same bytes. */
  read(bytes: Buffer): Reading[];
  /** The tool runs what it recovers from a syntax error. */
  recovers?: boolean;
  maxBytes?: number;
}

/** A plugin's folder changes with each version, so its files are named by `label` instead. */
export interface Plugin {
  root: string;
  label: string;
}

/** How a file was come to. */
export interface Site {
  session: Session;
  tool: string;
  deep: boolean;
  /** The root that the location is under. */
  base: string;
  project?: string;
  plugin?: Plugin;
  /** The sources that led here, such as a plugin's manifest. */
  via: string[];
  /** What every command found here is started with. */
  variables?: Readonly<Record<string, string>>;
  cwds?: string[];
  onlyIn?: string;
}

export interface SettingsFile {
  path: string;
  root: Table;
  site: Site;
  /** Which of the format's readings this is. */
  reading: number;
  /** Tells one pass over a file from another, so that what both find counts once. */
  pass: number;
  source: string;
  lineAt(offset: number): number;
  bytes: Buffer;
  /** Characters of records that it may still give. Shared text could otherwise multiply without end. */
  budget: { left: number };
}

/** What a reader says about one hook. All text is raw. */
export interface Draft {
  when: When;
  event: string;
  matcher?: string | null;
  name?: string | null;
  type: string;
  /** Everything that may decide what runs; this is what is hashed. */
  fields: Table;
  text: string;
  offset: number;
  /** Worked out only when scripts are followed. */
  runs?: () => Run[];
  observations?: Observation[];
  /** For a mod's call: the events whose handlers make it. */
  within?: string[];
}

export interface HookRecord extends Draft {
  site: Site;
  path: string;
  source: string;
  lineAt(offset: number): number;
  pass: number;
  /** The file could not be read in full, so what is remembered from it must not be called removed. */
  blinds?: boolean;
}

/** `id` is `user`, a folder's real path, or `VARIABLE=path` for a relocated folder. */
export type Scope =
  | { kind: "user"; id: "user" }
  | { kind: "moved"; id: string; variable: Variable; folder: string }
  | { kind: "folder"; id: string; folders: string[] };
