// Where a reader is: the file that it is given, and how that file was come to.

import type { Machine } from "../../machine/machine.ts";
import { isAbsolute, join, relativeIfInside } from "../../machine/paths.ts";
import type { Scope } from "../../model/snapshot.ts";
import type { ParseCache } from "../../parsers/parse-cache.ts";
import type { Table } from "../../parsers/value.ts";
import type { Tool } from "./tool.ts";

export interface ReadContext {
  readonly machine: Machine;
  readonly parsed: ParseCache;
  readonly scope: Scope;
  readonly tool: Tool;
  /** Every tool that this scan knows. */
  readonly tools: readonly Tool[];
  readonly deep: boolean;
  /** The root that the location is under. */
  readonly base: string;
  readonly project?: string;
  readonly plugin?: Plugin;
  /** The sources that led here, such as a plugin's manifest. */
  readonly via: readonly string[];
  /** Present when the file was found in a parent folder or a subfolder of the project. */
  readonly nearby?: NearbyFolder;
  /** What the tool puts in the place of these texts, in whatever is found here. */
  readonly options?: Table;
  /** What every command found here is started with. */
  readonly variables?: Readonly<Record<string, string>>;
  readonly cwds?: readonly string[];
  /** The one project in which they run. */
  readonly onlyIn?: string;
}

export interface NearbyFolder {
  /** The folder's name in entries. */
  readonly source: string;
  /**
   * Another scope of this scan reads the folder too. Its hooks are still followed here, because they can reach other
   * scripts when they run in this project.
   */
  readonly isCovered: boolean;
}

export interface Plugin {
  root: string;
  /** Where the folder changes with each version, its files are named by this instead. */
  label?: string;
}

/** Where something was found. */
export interface Origin {
  readonly context: ReadContext;
  readonly path: string;
  readonly source: string;
  lineAt(offset: number): number;
  /** Tells one pass over a file from another, so that what both find counts once. */
  readonly pass?: number;
}

export interface SettingsFile extends Origin {
  readonly root: Table;
  /** Which of the format's readings this is. */
  readonly reading: number;
  readonly pass: number;
  /** One object for all the readings that came of opening it once. */
  readonly opened: { readonly bytes: Buffer };
}

/** The context of a file that this one names. */
export function contextNamedBy({ context, source }: Origin, changes: Partial<ReadContext> = {}): ReadContext {
  return { ...context, via: [...context.via, source], ...changes };
}

export function withContext(file: SettingsFile, changes: Partial<ReadContext>): SettingsFile {
  return { ...file, context: { ...file.context, ...changes } };
}

/** The path that a source names, unless it is one in a plugin with a label. */
export function pathOfSource({ root, home }: Machine, source: string): string | undefined {
  if (root !== undefined) return join(root, source);
  return source.startsWith("home/")
    ? join(home, source.slice("home/".length))
    : isAbsolute(source)
      ? source
      : undefined;
}

/** The name that a file goes by in entries. */
export function sourceOf(machine: Machine, path: string, plugin?: Plugin): string {
  const inPlugin = plugin?.label === undefined ? undefined : relativeIfInside(plugin.root, path);
  if (inPlugin !== undefined) return `${plugin?.label}${inPlugin && `/${inPlugin}`}`;
  if (machine.root !== undefined) return relativeIfInside(machine.root, path) ?? path;
  // Windows spells one folder in many letter cases.
  const home =
    machine.platform === "win32" && path.toLowerCase().startsWith(machine.home.toLowerCase())
      ? path.slice(0, machine.home.length)
      : machine.home;
  const inHome = relativeIfInside(home, path);
  return inHome === undefined ? path : `home/${inHome}`;
}
