// The context that every step of the analysis receives, with the data that lasts for a whole scan and for one scope.

import type { WorkTrees } from "../machine/work-tree.ts";
import { type PartialText, UNKNOWN_TEXT } from "./base/partial-text.ts";
import type { Budget, BudgetPool } from "./context/budget.ts";
import type { Probes } from "./context/probes.ts";
import type { Recursion } from "./context/recursion.ts";
import type { EmptyProjectResults, ModuleNode, ResolvedImports, SharedResults } from "./context/shared-results.ts";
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
  watchedFolders: Map<string, Script>;
}

/** What lasts for one scope. No budget is shared between scopes, so a scope's result does not depend on the others. */
export interface PerScopeData {
  /** The variables that the scope's own settings set. */
  ownVariables: ReadonlySet<string>;

  pools: Map<string, BudgetPool>;
  loaded: Set<Script>;
  /** The scripts that are being followed, or were followed to their end. */
  followed: Set<Script>;
  /** The paths that each module imports, and those that each pattern matches. */
  imports: Map<string, ResolvedImports>;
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
export interface TraceContext {
  recurse: Recursion;
  scan: Tracer;
  files: ScriptFiles;
  scope: PerScopeData;
  budget: Budget;
  shared: SharedResults | undefined;
  emptyProject?: EmptyProjectResults;
  /** What is left to do for the scripts that were cut. */
  fallbacks: (() => void)[];
  /** Only these scripts are followed. Any other is merely reached. */
  followOnly?: ReadonlySet<Script>;
  trace: Trace;
  run: Run;
  project: string;
  toolVariable(name: string): string | undefined;
  /** The variables that the run starts with, and a text that tells them from any others in its scope. */
  environment: { variables: ReadonlyMap<string, PartialText[]>; key: string };
  modules: Map<string, ModuleNode>;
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
  written: Map<string, PartialText[]>;
  /** The argument lists that some script has looked at. */
  readArguments: Set<PartialText[]>;
  /** The variables that the script now being followed has looked at, itself or through those that it runs. */
  readVariables: Set<string>;
  depth: number;
}

const MAX_NESTING = 64;

/** Records that this hook has reached the step that `parts` identify. Returns false if it had reached it before. */
export function markIfNew(context: TraceContext, ...parts: string[]): boolean {
  const key = parts.join("\0");
  const earlier = context.seen.get(key);
  if (earlier === undefined) context.seen.set(key, context.seen.size);
  else context.oldestRepeated = Math.min(context.oldestRepeated, earlier);
  return earlier === undefined;
}

/** Charges work to the script that is being followed. False once it has to stop. */
export function spendSteps(context: TraceContext, steps: number): boolean {
  return context.budget.spend(steps);
}

/** Notes that some of the script that is being followed is passed over. */
export function markIncomplete({ budget }: TraceContext): void {
  budget.frame.isIncomplete = true;
}

export function withDepthLimit(context: TraceContext, action: () => PartialText[]): PartialText[] {
  if (context.depth >= MAX_NESTING) {
    markIncomplete(context);
    return [UNKNOWN_TEXT];
  }
  context.depth++;
  const output = action();
  context.depth--;
  return output;
}
