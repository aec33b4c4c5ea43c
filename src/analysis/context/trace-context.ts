// The context/ folder holds the data that the steps of the analysis pass to each other. This file defines
// `TraceContext`, which every step receives, and the data that lasts for a whole scan or for one scope.
//
//   shell-state.ts, environment.ts   the simulated shell, and the variables that it starts with
//   budget.ts                        limits on the amount of work
//   script-files.ts                  cached access to files
//   shared-results.ts                results that one hook can reuse from another
//   empty-project.ts                 how a user's hook is followed once for all projects. Read it before
//                                    project-lookups.ts, lookup-steps.ts and replayable-calls.ts.
//   recursion.ts                     calls from a lower folder back up to a higher one

import type { WorkTreeFinder } from "../../machine/work-tree.ts";
import { type PartialText, UNKNOWN_TEXT } from "../base/partial-text.ts";
import type { Run, Script, ScriptNode, Trace } from "../base/trace.ts";
import type { Budget, BudgetPool } from "./budget.ts";
import type { ProjectLookups } from "./project-lookups.ts";
import type { Recursion } from "./recursion.ts";
import type { ScriptFiles } from "./script-files.ts";
import type { EmptyProjectResults, ModuleNode, ResolvedImports, SharedResults } from "./shared-results.ts";

/** A parsed list of files from tables/program-loads.ts. Each pattern is split after its first name. */
export interface FileList {
  patterns: { first: string; firstFilter: RegExp; rest: string; keyPaths: string[][] }[];
  /** Matches the first name of any pattern. */
  filter: RegExp;
}

/** The data and caches that all scopes of one scan share. */
export interface PerScanData {
  files: ScriptFiles;
  findWorkTree: WorkTreeFinder;
  /** The names of the variables in which tools pass the project's folder, such as `CLAUDE_PROJECT_DIR`. */
  projectVariables: ReadonlySet<string>;
  /** The names of the variables in which tools pass a plugin's folder, such as `CLAUDE_PLUGIN_ROOT`. */
  pluginVariables: ReadonlySet<string>;
  /** The folders in which tools keep their settings and other data, such as `~/.claude`. */
  toolFolders: readonly string[];
  /** Returns the case-folded paths of the files that git tracks in `node_modules`, and of their folders. */
  listTrackedPackages(root: string): ReadonlySet<string>;
  /** Returns the files that git tracks in the work tree around `folder`, whose case-folded names match. */
  findTrackedFiles(folder: string, name: RegExp): readonly string[];
  /** The cache of `parseFileList`, by the list's text. */
  fileLists: Map<string, FileList>;
  /** The cache of `getLeafNode`, by script and by the path that the script was reached by. */
  leafNodes: Map<Script, Map<string, ScriptNode>>;
  /** The cache of `loadWatchedFolder`, by real path. */
  watchedFolders: Map<string, Script>;
}

/** The caches and budgets of one scope. Scopes share no budget, so one scope's result cannot depend on another's. */
export interface PerScopeData {
  /** The names of the environment variables that this scope's settings set. */
  configuredVariables: ReadonlySet<string>;

  /** The budget pools, by plugin folder. The key "" is for everything outside a plugin. */
  budgetPools: Map<string, BudgetPool>;
  /** The scripts that some hook has loaded. Only the first load of a script counts against the file limit. */
  loadedScripts: Set<Script>;
  /** The scripts that are being followed now, or that were followed without running out of budget. */
  followedScripts: Set<Script>;
  /** The resolved imports of each module. */
  imports: Map<string, ResolvedImports>;
  /** The paths that each glob pattern matches. */
  globMatches: Map<string, string[]>;
  /** For each folder, the `node_modules` folders in it or above it that contain tracked files. */
  trackedPackageFolders: Map<string, string[]>;
  /** The cache of `findReasonNotToWatch`. Null means that the folder may be watched. */
  reasonsNotToWatch: Map<string, string | null>;
  /** For each folder, the packages of the workspace that contains it. */
  workspaces: Map<string, ReadonlyMap<string, string>>;
  /** The fallback nodes of the scripts that ran out of budget, by script and then by working folder. */
  fallbackNodes: Map<string, Map<string, ScriptNode>>;
  /** The lookups that the hooks have recorded. Set only in a scope whose hooks are followed in the empty project. */
  lookups?: ProjectLookups;
}

/** Everything that the analysis needs while it follows one command (a `Run`) of one hook. */
export interface TraceContext {
  recurse: Recursion;
  scan: PerScanData;
  files: ScriptFiles;
  scope: PerScopeData;
  budget: Budget;
  /** The results of the scope's earlier hooks. Undefined if this hook must neither use them nor add to them. */
  shared: SharedResults | undefined;
  /**
   * A hook in the user's settings is first followed in a placeholder project that has no files (empty-project.ts).
   * While it is followed again in a real project, this has those first results, to reuse where the project makes no
   * difference.
   */
  emptyProject?: EmptyProjectResults;
  /** The fallbacks of the scripts that ran out of budget. They are run after the command has been followed. */
  pendingFallbacks: (() => void)[];
  /** If set, only these scripts are followed. Any other script is added to the trace, but not looked into. */
  followOnly?: ReadonlySet<Script>;
  trace: Trace;
  run: Run;
  /** The folder of the project that the hook runs in, or `EMPTY_PROJECT`. */
  project: string;
  /** Returns the value of a variable that the tool provides, such as `CLAUDE_PROJECT_DIR` or `HOME`. */
  getToolVariable(name: string): string | undefined;
  /** The variables that the command starts with. Within a scope, `key` identifies them in cache keys. */
  environment: { variables: ReadonlyMap<string, PartialText[]>; key: string };
  /** The JavaScript and Python modules that have been followed. This is `shared.modules` if `shared` is set. */
  modules: Map<string, ModuleNode>;
  /** The keys of the steps that have been taken, each numbered in order from 0. See `markIfNew`. */
  seenSteps: Map<string, number>;
  /**
   * The lowest number of a step that was skipped as a repeat. If that step is older than the current script, the
   * script's node lacks what the step reaches, and so must not be shared with other hooks.
   */
  oldestRepeatedStep: number;
  /** The script calls in progress, to detect recursion. Maps a script and its arguments to the key in `seenSteps`. */
  activeCalls: Map<string, string>;
  /** The watched folders whose files have been followed. */
  followedFolders: Map<string, ScriptNode>;
  /** The budget steps that repeated calls of each script have cost. See shell/repeated-calls.ts. */
  stepsByScript: Map<string, number>;
  /** The text that commands have redirected into each file, as in `echo ... > run.sh`. The file may be run later. */
  writtenFiles: Map<string, PartialText[]>;
  /** The argument lists that some script has read, for example through `$1`. */
  readArguments: Set<PartialText[]>;
  /** The variables that the current script has read, directly or in the scripts that it runs. */
  readVariables: Set<string>;
  /** The current depth of recursion. See `withDepthLimit`. */
  depth: number;
}

/** How many levels of wrappers and scripts are followed. Past that, the hook is "partly followed". */
const MAX_NESTING = 64;

/** Records that this hook has reached the step that `parts` identify. Returns false if it had reached it before. */
export function markIfNew(context: TraceContext, ...parts: string[]): boolean {
  const key = parts.join("\0");
  const earlierIndex = context.seenSteps.get(key);
  if (earlierIndex === undefined) context.seenSteps.set(key, context.seenSteps.size);
  else context.oldestRepeatedStep = Math.min(context.oldestRepeatedStep, earlierIndex);
  return earlierIndex === undefined;
}

/** Charges work to the budget of the current script. Returns false if the script has to stop. */
export function spendSteps(context: TraceContext, steps: number): boolean {
  return context.budget.spend(steps);
}

/** Records that part of the current script was skipped, which triggers the fallback in fallbacks/over-budget.ts. */
export function markIncomplete({ budget }: TraceContext): void {
  budget.frame.isIncomplete = true;
}

/** Runs a recursive step. If nesting is too deep, skips it, marks the script incomplete and returns unknown text. */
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
