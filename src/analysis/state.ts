// The context that every step of the analysis receives, with the data that lasts for a whole scan and for one scope.

import type { WorkTrees } from "../machine/work-tree.ts";
import { SOME_TEXT, type Text } from "./base/partial-text.ts";
import type { Budget, Pool } from "./context/budget.ts";
import type { Probes } from "./context/probes.ts";
import type { Recursion } from "./context/recursion.ts";
import type { EmptyProjectResults, Imported, ModuleVisit, Shared } from "./context/shared-results.ts";
import type { ScriptFiles } from "./script-files.ts";
import type { Run, Script, ScriptNode, Trace } from "./trace.ts";

/** What lasts for a whole scan. */
export interface Tracer {
  files: ScriptFiles;
  workTreeOf: WorkTrees;
  projectVariables: ReadonlySet<string>;
  pluginVariables: ReadonlySet<string>;
  /** The folders in which the tools keep their settings and their state. */
  toolFolders: readonly string[];
  /** What a work tree tracks in `node_modules`: files and their folders, in small letters. */
  trackedPackagesIn(root: string): ReadonlySet<string>;
  ends: Map<Script, Map<string, ScriptNode>>;
  neighbourhoods: Map<string, Script>;
}

/** What lasts for one scope. No budget is shared between scopes, so a scope's result does not depend on the others. */
export interface ScopeState {
  /** The variables that the scope's own settings set. */
  ownVariables: ReadonlySet<string>;

  pools: Map<string, Pool>;
  loaded: Set<Script>;
  /** The scripts that are being followed, or were followed to their end. */
  followed: Set<Script>;
  /** The paths that each module imports, and those that each pattern matches. */
  imports: Map<string, Imported>;
  matches: Map<string, string[]>;
  /** The `node_modules` folders with tracked files, at and above each folder. */
  trackedPackageFolders: Map<string, string[]>;
  /** Why each folder is not watched whole, or null if it may be. */
  refusals: Map<string, string | null>;
  /** The packages of the workspace that each folder is in. */
  workspaces: Map<string, ReadonlyMap<string, string>>;
  /** The fallback of each script that was cut, by its working folder. */
  fallbacks: Map<string, Map<string, ScriptNode>>;
  /** In the user's scopes. */
  probes?: Probes;
}

/** The following of one run. */
export interface Walk {
  recurse: Recursion;
  tracer: Tracer;
  files: ScriptFiles;
  scope: ScopeState;
  budget: Budget;
  shared: Shared | undefined;
  earlier?: EmptyProjectResults;
  /** What is left to do for the scripts that were cut. */
  fallbacks: (() => void)[];
  /** Only these scripts are followed. Any other is merely reached. */
  only?: ReadonlySet<Script>;
  trace: Trace;
  run: Run;
  project: string;
  toolVariable(name: string): string | undefined;
  /** The variables that the run starts with, and a text that tells them from any others in its scope. */
  environment: { variables: ReadonlyMap<string, Text[]>; key: string };
  modules: Map<string, ModuleVisit>;
  /** Calls already followed, numbered from 0, and the lowest of those that were met again. */
  seen: Map<string, number>;
  oldestRepeated: number;
  /** Of those, the ones that have not yet ended, by all but their variables. */
  active: Map<string, string>;
  /** The neighbourhoods whose files have been followed. */
  searched: Map<string, ScriptNode>;
  /** The steps that each script's calls have taken. */
  spentOn: Map<string, number>;
  /** What commands have printed into each file. */
  written: Map<string, Text[]>;
  /** The argument lists that some script has looked at. */
  readArguments: Set<Text[]>;
  /** The variables that the script now being followed has looked at, itself or through those that it runs. */
  readVariables: Set<string>;
  depth: number;
}

const MAX_NESTING = 64;

export function isFirstVisit(walk: Walk, ...parts: string[]): boolean {
  const key = parts.join("\0");
  const earlier = walk.seen.get(key);
  if (earlier === undefined) walk.seen.set(key, walk.seen.size);
  else walk.oldestRepeated = Math.min(walk.oldestRepeated, earlier);
  return earlier === undefined;
}

/** Charges work to the script that is being followed. False once it has to stop. */
export function spend(walk: Walk, steps: number): boolean {
  return walk.budget.spend(steps);
}

/** Notes that some of the script that is being followed is passed over. */
export function cutShort({ budget }: Walk): void {
  budget.frame.isCut = true;
}

export function nested(walk: Walk, action: () => Text[]): Text[] {
  if (walk.depth >= MAX_NESTING) {
    cutShort(walk);
    return [SOME_TEXT];
  }
  walk.depth++;
  const output = action();
  walk.depth--;
  return output;
}
