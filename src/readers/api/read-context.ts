// What a read function receives: a parsed settings file, and the context in which the scan came to that file.

import type { Machine } from "../../machine/machine.ts";
import { isAbsolute, join, relativeIfInside } from "../../machine/paths.ts";
import type { Scope } from "../../model/snapshot.ts";
import type { Table } from "../../parsers/common/value.ts";
import type { ParseCache } from "../../parsers/parse-cache.ts";
import type { Tool } from "./tool.ts";

export interface ReadContext {
  /** The platform, the home folder and the files, which come from the disk or from a git revision. */
  readonly machine: Machine;
  /** Parse results by content, so that identical bytes are parsed only once. */
  readonly parseCache: ParseCache;
  /** The scope that is being scanned. */
  readonly scope: Scope;
  /** The tool whose reader is running. */
  readonly tool: Tool;
  /** All the tools in this scan. */
  readonly tools: readonly Tool[];
  /** True if what is found here is reported only with `--deep`. */
  readonly deep: boolean;
  /** The absolute folder that the location's root resolved to, such as `/home/me/.claude`. */
  readonly base: string;
  /** The project's absolute folder. It is undefined for user and system settings. */
  readonly project?: string;
  /** The plugin that is being read, if any. */
  readonly plugin?: Plugin;
  /** The source names of the files that led here, outermost first, such as a plugin's manifest. */
  readonly via: readonly string[];
  /** Set if the file was found in a parent folder or a subfolder of the project. */
  readonly nearby?: NearbyFolder;
  /** Placeholders that the tool replaces in anything found here, with their values: `${user_config.port}` to `80`. */
  readonly substitutions?: Table;
  /** Extra path variables for every command found here, such as `CLAUDE_SKILL_DIR` in a skill. */
  readonly variables?: Readonly<Record<string, string>>;
  /** The folders in which commands found here may start. `.` is the project, which is also the default. */
  readonly cwds?: readonly string[];
  /** Set if user settings apply to a single project: that project's folder. */
  readonly onlyInProject?: string;
}

/** A parent folder or subfolder of the project, whose settings apply to the project too. */
export interface NearbyFolder {
  /** The folder's source name (see `toSourceName`). */
  readonly source: string;
  /**
   * True if another scope of this scan reads the folder and lists its hooks. The hooks are still followed here, because
   * they can reach different scripts when they run in this project.
   */
  readonly isOwnedByOtherScope: boolean;
}

export interface Plugin {
  /** The plugin's absolute folder. */
  root: string;
  /** A stable name that replaces `root` in entries, if the folder changes with each version: `claude-plugin:a@b`. */
  label?: string;
}

/** The file in which something was found. */
export interface Origin {
  readonly context: ReadContext;
  /** The absolute path. */
  readonly path: string;
  /** The file's name in entries, such as `home/.claude/settings.json` (see `toSourceName`). */
  readonly source: string;
  /** Converts an offset in the file's text to a line number. */
  lineAt(offset: number): number;
  /**
   * Identifies one pass over the file. A file can be read several times, for example from two locations. A hook that
   * two passes find is one entry, while a hook that one pass finds twice is two.
   */
  readonly pass?: number;
}

/** One interpretation of a settings file, parsed. */
export interface SettingsFile extends Origin {
  /** The top-level object. */
  readonly root: Table;
  /** The index of this interpretation in the list that `Format.read` returned. */
  readonly interpretationIndex: number;
  readonly pass: number;
  /** The raw bytes. All interpretations of one opened file share this object, so it also serves as a map key. */
  readonly content: { readonly bytes: Buffer };
}

/** Creates the context for reading something that the given file refers to, by adding the file to `via`. */
export function createChildContext({ context, source }: Origin, changes: Partial<ReadContext> = {}): ReadContext {
  return { ...context, via: [...context.via, source], ...changes };
}

/** Returns a copy of the file with some fields of its context replaced. */
export function withContext(file: SettingsFile, changes: Partial<ReadContext>): SettingsFile {
  return { ...file, context: { ...file.context, ...changes } };
}

/** The inverse of `toSourceName`. Returns undefined for a name that starts with a plugin's label. */
export function sourceNameToPath({ root, home }: Machine, source: string): string | undefined {
  if (root !== undefined) return join(root, source);
  return source.startsWith("home/")
    ? join(home, source.slice("home/".length))
    : isAbsolute(source)
      ? source
      : undefined;
}

/**
 * Converts a path to the name that entries use for it. The name is relative to the plugin's label, to the root of a
 * git revision or to `home/`, whichever applies first. Any other path stays absolute.
 */
export function toSourceName(machine: Machine, path: string, plugin?: Plugin): string {
  const pathInPlugin = plugin?.label === undefined ? undefined : relativeIfInside(plugin.root, path);
  if (pathInPlugin !== undefined) return `${plugin?.label}${pathInPlugin && `/${pathInPlugin}`}`;
  if (machine.root !== undefined) return relativeIfInside(machine.root, path) ?? path;
  // On Windows the path may spell the home folder in a different case.
  const home =
    machine.platform === "win32" && path.toLowerCase().startsWith(machine.home.toLowerCase())
      ? path.slice(0, machine.home.length)
      : machine.home;
  const pathInHome = relativeIfInside(home, path);
  return pathInHome === undefined ? path : `home/${pathInHome}`;
}
