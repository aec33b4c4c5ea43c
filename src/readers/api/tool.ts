// The reader API starts here. Each tool's module exports a `Tool`, which declares where the tool keeps its settings
// and how to read them. docs/CONTRIBUTING.md has a complete example. The rest of this folder:
//
//   locations.ts            builders for `Tool.locations`
//   read-context.ts         what a read function receives: the parsed file and its context
//   results.ts              what a read function returns: findings, and requests to read more files
//   finding.ts              the fields of a finding
//   map-findings.ts         adjusting the findings that a shared reader returns
//   event-descriptions.ts   stock texts for `Tool.eventDescriptions`
//   variables.ts            the environment variables of all tools together

import type { Machine, Platform } from "../../machine/machine.ts";
import type { GuardEvents } from "../../model/guard.ts";
import type { Parsed, Value } from "../../parsers/common/value.ts";
import type { Finding } from "./finding.ts";
import type { ReadContext, SettingsFile } from "./read-context.ts";
import type { Results } from "./results.ts";

/** An agent, an editor or git: its reader, and the facts that the shared readers need about it. */
export interface Tool extends Reader {
  /** The tool's identifier in the baseline and in JSON output, such as `claude`. */
  name: string;
  /** The name for people to read, such as `Claude Code`. */
  title: string;
  /** The URL of the tool's own documentation. */
  docs: string;
  /** For a tool that is read by default: imports a second reader, for the locations that only `--deep` reads. */
  loadDeepReader?(): Promise<{ reader: Reader }>;
  /** The word that output uses for one of this tool's named entries, such as `task`. */
  noun?: string;
  /** For `explain`: when each of the tool's own events fires, as in `{ wake: "when the agent starts" }`. */
  eventDescriptions?: Readonly<Record<string, string>>;
  /** Keys of a server that take precedence over its `command`, highest first, such as `["httpUrl", "url"]`. */
  serverKeys?: readonly string[];
  /** The fields of this tool's handlers and servers that may change without raising an alarm. */
  ignoredFields?: IgnoredFields;
  /** The environment variables that the tool sets for its commands, or that change what it runs. */
  variables?: ToolVariables;
  /** For `init`: the command that a shell guard wraps, and the hooks that guard a session, with their settings file. */
  guard?: { program: string; hooks?: GuardEvents & { root: Root; file: string } };
  /** For `explain`: returns a note if the tool would not act on a finding, such as a key that it ignores there. */
  caveat?(finding: Finding): string | undefined;
}

/** Fields of a tool's handlers and servers that are not hashed, in addition to `COSMETIC_FIELDS`. */
export interface IgnoredFields {
  /** Keys that are never hashed, such as `["_comment"]`. */
  cosmetic?: readonly string[];
  /** Keys that are not hashed while they have their default value, such as `{ disabled: false }`. */
  defaults?: Readonly<Record<string, Value>>;
  /** Defaults that apply only to hooks, and not to servers or helper commands. */
  hookDefaults?: Readonly<Record<string, Value>>;
  /** The key of the working folder, and the values that mean its default in a project's settings, such as `.`. */
  defaultFolder?: { key: string; values: readonly string[] };
  /** True if the tool rewrites `$HOME` in an `env` table as the actual path. Both spellings then hash alike. */
  expandsHome?: boolean;
}

/**
 * The environment variables that are specific to one tool. Tools run each other's hooks and start each other, so these
 * variables are recognised in every tool's files. The patterns are tested against upper-case names.
 */
export interface ToolVariables {
  /** Variables that the tool sets to the project's folder, such as `CLAUDE_PROJECT_DIR`. */
  project?: readonly string[];
  /** Variables that the tool sets to a plugin's folder, such as `CLAUDE_PLUGIN_ROOT`. */
  plugin?: readonly string[];
  /** Variables that change where the tool connects, what it reads or what it runs. `--deep` reports them. */
  redirecting?: RegExp;
  /** Variables that set the address of the tool's model API. `--deep` reports them too. */
  apiAddresses?: RegExp;
  /** The subset of `redirecting` whose value is a script that the tool sources. */
  sourced?: RegExp;
  /** The subset of `redirecting` whose value is a command that the tool runs. */
  run?: RegExp;
  /** The subset of `redirecting` that loads code or names a program. These are reported even without `--deep`. */
  loaders?: RegExp;
}

/** A list of settings locations, and the code that reads them. */
export interface Reader {
  /** For the generated manual: a sentence on what this reader leaves out, such as `Every other key.` */
  ignores: string;
  /** Where the tool's settings are. Build these with the functions in locations.ts. */
  locations: Location[];
  /**
   * Reads several files together, for a tool that merges them. `files` holds this scope's files from the locations that
   * have no `read` function. When the scope is a folder, `userFiles` holds the same kind of list for each user scope.
   */
  combine?(files: SettingsFile[], context: ReadContext, userFiles: SettingsFile[][]): Results;
}

/**
 * A root that is found relative to the project:
 * - `project`: the project's own folder.
 * - `parents`: each folder above the project, up to the root of its git work tree if it is in one.
 * - `ancestors`: each folder above the project, without that limit.
 * - `subfolders`: folders below the project.
 * - `tree`: the project and its subfolders. The path is a single name, of a kind that many folders have. Unlike a `project`
 *   location, such a file does not make its folder a project of its own.
 * - `main checkout`: if the project is in a linked git worktree, the matching folder in the main checkout.
 * - `repository`: any folder of a git revision, and never a folder on disk. This is for code that a repository
 *   publishes, such as a plugin, which runs for whoever installs it.
 */
export type ProjectRelativeRoot =
  "project" | "parents" | "ancestors" | "subfolders" | "tree" | "main checkout" | "repository";

/**
 * One path or glob at which a tool looks for settings. There are three kinds: files (`format`, usually with `read`),
 * folders (`readFolder`), and a single path that may be anything or be missing (`readPath`).
 */
export interface Location {
  /** The folder that `path` is relative to. */
  root: Root | ProjectRelativeRoot;
  /** A path such as `.cursor/hooks.json`. `*` matches any text within a name, and `**` any depth of folders. */
  path: string;
  /** For the generated manual: what is read from here. It completes "Reads: ...", as in `hooks and MCP servers`. */
  description: string;
  /** True if neither the tool's source, its docs nor a test run showed that the tool reads this location. */
  isUnconfirmed?: boolean;
  /** How to parse each matching file. */
  format?: Format;
  /** Called for each parsed file. Without it, the files are passed to `Reader.combine`. */
  read?(file: SettingsFile): Results;
  /** Called for each matching folder. */
  readFolder?(context: ReadContext, folder: string): Results;
  /** Called once with the full path, whether or not anything exists there. */
  readPath?(context: ReadContext, path: string): Results;
}

/** A per-user or system folder, with its path on each platform that has it: `{ linux: "~/.config/zed" }`. */
export interface Root extends Partial<Record<Platform, string>> {
  /** A label for many similar roots, such as `an editor's user folder`. The manual lists such roots only once. */
  family?: string;
  /**
   * Environment variables that relocate the folder, to the variable's value followed by `append`. For example,
   * `{ variable: "XDG_CONFIG_HOME", append: "zed", platform: "linux" }` means `$XDG_CONFIG_HOME/zed` on Linux only.
   */
  relocations?: { variable: string; append?: string; platform?: Platform }[];
}

/** How to parse one kind of settings file. The common formats are in shared/formats/. */
export interface Format {
  /**
   * Parses the file. Returns the interpretation that its author most likely meant, followed by any other that a tool
   * could arrive at from the same bytes, for example by decoding them differently. All of them are searched for hooks.
   */
  read(bytes: Buffer): Interpretation[];
  /** True if the tool still runs whatever it can recover from a file with a syntax error, as VS Code does. */
  recoversFromErrors?: boolean;
  /** Overrides the usual size limit. A larger file is reported as a gap. */
  maxBytes?: number;
  /** Set by `partialJsonFormat`: the only dotted keys that are read. */
  keys?: readonly string[];
  /** Returns false for a path that the tool would skip. By default every matching path is opened. */
  shouldOpen?(path: string, machine: Machine): boolean;
}

/** One way to decode and parse a file's bytes. */
export interface Interpretation extends Parsed {
  /** The decoded text. Offsets in the parsed value are positions in this text. */
  text: string;
  /**
   * Set if the syntax errors are confined to one part of the file, such as its front matter. The gap is then identified
   * by `text` and not by the whole file, and `unaffectedEvents` lists the events that were read despite the errors.
   */
  partialDamage?: { text: string; unaffectedEvents: readonly string[] };
}
