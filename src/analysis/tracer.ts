// The analysis finds the local files that a hook's command reaches, without running anything. `ScopeTracer` is the
// entry point: it takes the commands of one hook and returns a trace, the graph of the scripts that they lead to.
//
// Each folder imports only from those listed below it. Recursive calls back up go through `context.recurse`.
//
//   programs/   what one command does with its arguments: wrappers, interpreters, package managers, make
//   follow/     takes a file, inline code or a variable that a command reached, and hands it on by its language
//   modules/    JavaScript, Python, Go and other languages: their imports, and the programs that they start
//   shell/      evaluates shell scripts: words, variables, functions and `cd`
//   fallbacks/  watches mentioned files, or a whole folder, when it is not known exactly what runs
//   source/     reads JavaScript and Python text for the processes that it starts and the files that it loads
//   files/      resolves paths, globs and PATH, and queries the file system
//   context/    what every step receives: the trace context, shell state, budget, caches and lookups
//   tables/     facts about programs and languages. To add a program that runs another, edit known-programs.ts.
//   base/       the input and result types, functions over the graph, and text with unknown parts
//
// A user's hook runs in every project. context/empty-project.ts explains how it is followed only once.

import { describeInternalError, UserError } from "../machine/errors.ts";
import type { WorkTreeFinder } from "../machine/work-tree.ts";
import type { ConfiguredVariable, Run, Trace, TraceNode } from "./base/trace.ts";
import { lookUpCommonVariable } from "./base/variable-references.ts";
import { Budget } from "./context/budget.ts";
import { EMPTY_PROJECT } from "./context/empty-project.ts";
import { buildEnvironment, rebaseEnvironment } from "./context/environment.ts";
import { ProjectLookups } from "./context/project-lookups.ts";
import type { Recursion } from "./context/recursion.ts";
import type { ScriptFiles } from "./context/script-files.ts";
import type { EmptyProjectResults, SharedResults } from "./context/shared-results.ts";
import type { PerScanData, PerScopeData, TraceContext } from "./context/trace-context.ts";
import { followCode } from "./follow/follow-code.ts";
import { followFile } from "./follow/follow-file.ts";
import { followVariable } from "./follow/follow-variable.ts";
import { followHookCommand } from "./hook-command.ts";
import { followCommand } from "./programs/follow-command.ts";
import { Replay, replayCall } from "./replay-in-project.ts";
import { evaluateCommands, finishShell } from "./shell/evaluate.ts";

/** The options of `createPerScanData`. Each is documented in `PerScanData`. */
export interface PerScanOptions {
  files: ScriptFiles;
  findWorkTree: WorkTreeFinder;
  projectVariables: readonly string[];
  pluginVariables: readonly string[];
  toolFolders: readonly string[];
  listTrackedPackages: PerScanData["listTrackedPackages"];
  findTrackedFiles: PerScanData["findTrackedFiles"];
}

export function createPerScanData(options: PerScanOptions): PerScanData {
  const [projectVariables, pluginVariables] = [new Set(options.projectVariables), new Set(options.pluginVariables)];
  return {
    ...options,
    projectVariables,
    pluginVariables,
    fileLists: new Map(),
    leafNodes: new Map(),
    watchedFolders: new Map(),
  };
}

export interface ScopeTracerOptions {
  /** The number of hooks that will be followed. They divide the scope's spare budget between them. */
  hookCount: number;
  /** The environment variables that this scope's settings set. */
  settings: readonly ConfiguredVariable[];
  /** For a folder scope, the environment variables that the user's settings set. */
  userSettings?: readonly ConfiguredVariable[];
}

/** Follows the hooks of a user scope in one real project. Each `trace` parameter is a result from the empty project. */
export interface UserScopeInProject {
  /** Returns true if the hook may reach something in this project that it did not reach in the empty project. */
  differs(trace: Trace): boolean;
  /** Returns what the hook adds in this project, or undefined if replaying single calls is not enough to find out. */
  replay(trace: Trace): Trace | undefined;
  /** Follows the hook again from its command, in this project. */
  trace(runs: () => readonly Run[]): Trace;
}

const RECURSION: Recursion = {
  followCommand,
  followFile,
  followCode,
  followVariable,
  evaluateCommands,
  finishShell,
};

/** A lookup gets the budget of a command of this many bytes. If that runs out, its result counts as different. */
const SAMPLE_BYTES = 4000;

function createSharedResults(): SharedResults {
  return { modules: new Map(), shells: new Map(), programs: new Map() };
}

/** Follows the hooks of one scope. */
export class ScopeTracer {
  private readonly scan: PerScanData;
  private readonly hookCount: number;
  private readonly scope: PerScopeData;
  private readonly environment: TraceContext["environment"];
  private readonly shared = createSharedResults();
  /** The cache of `dependsOnProject`: the nodes that recorded a lookup, and all nodes that reach them. */
  private projectDependentNodes: Set<TraceNode> | undefined;

  constructor(scan: PerScanData, { hookCount, settings, userSettings = [] }: ScopeTracerOptions) {
    this.scan = scan;
    this.hookCount = hookCount;
    this.environment = buildEnvironment([...userSettings, ...settings]);
    this.scope = {
      configuredVariables: new Set(settings.map(({ name }) => name)),
      budgetPools: new Map(),
      loadedScripts: new Set(),
      followedScripts: new Set(),
      imports: new Map(),
      globMatches: new Map(),
      trackedPackageFolders: new Map(),
      reasonsNotToWatch: new Map(),
      workspaces: new Map(),
      fallbackNodes: new Map(),
    };
  }

  /** Follows one hook. A user's hook is given no `project`, and is followed in the empty project. */
  trace(runs: () => readonly Run[], project = EMPTY_PROJECT): Trace {
    if (project === EMPTY_PROJECT) this.scope.lookups ??= new ProjectLookups();
    const trace = this.traceWith(runs, project, this.shared);
    this.scope.lookups?.addHook(trace.command);
    return trace;
  }

  /** Returns true if a user's hook recorded any lookup. Call this only after all the scope's hooks have been traced. */
  dependsOnProject({ command }: Trace): boolean {
    const { lookups } = this.scope;
    this.projectDependentNodes ??= lookups?.findNodesReaching(lookups.findSources(() => true));
    return this.projectDependentNodes?.has(command) === true;
  }

  /** Runs the lookups of a user scope in `project`, to see which hooks differ there. `this` is the folder's tracer. */
  lookUpInProject(userTracer: ScopeTracer, project: string): UserScopeInProject {
    const { lookups = new ProjectLookups() } = userTracer.scope;
    const command = { next: [] };
    const context = this.createContext(
      { command: [] },
      { command },
      project,
      new Budget(new Map(), 1, command),
      undefined,
    );
    const sources = lookups.findSources((differs) => {
      context.budget.frame = context.budget.createFrame(command, SAMPLE_BYTES);
      try {
        return differs(context) || context.budget.frame.isIncomplete === true || context.trace.limit !== undefined;
      } catch (error) {
        if (error instanceof UserError) throw error;
        // Count the lookup as different. Following the hook will then hit the same error, and report it.
        return true;
      }
    });
    const differing = lookups.findNodesReaching(sources);
    const emptyProject = {
      ...userTracer.shared,
      isStillValid: (node: TraceNode) => lookups.has(node) && !differing.has(node),
    };
    const [shared, replay] = [createSharedResults(), new Replay(sources, differing)];
    const replayHook = (original: TraceNode): Trace => {
      const trace: Trace = { command: { next: [] } };
      const budget = new Budget(this.scope.budgetPools, this.hookCount, trace.command);
      for (const [replayableCall, copy] of replay.copyDifferingNodes(original, trace.command)) {
        const { run, environment } = replayableCall.call.shell.context;
        const context = this.createContext(run, trace, project, budget, shared);
        replayCall(
          {
            ...context,
            emptyProject,
            environment: rebaseEnvironment(environment, userTracer.environment, this.environment),
          },
          replayableCall,
          copy,
        );
      }
      return trace;
    };
    return {
      differs: ({ command }) => differing.has(command),
      replay: ({ command }) => (replay.canReplay(command) ? replayHook(command) : undefined),
      trace: (runs) => this.traceWith(runs, project, shared, emptyProject),
    };
  }

  private traceWith(
    getRuns: () => readonly Run[],
    project: string,
    shared?: SharedResults,
    emptyProject?: EmptyProjectResults,
  ): Trace {
    const trace: Trace = { command: { next: [] } };
    try {
      const runs = getRuns();
      const budget = new Budget(this.scope.budgetPools, this.hookCount, trace.command);
      for (const run of runs)
        followHookCommand({ ...this.createContext(run, trace, project, budget, shared), emptyProject });
    } catch (error) {
      trace.command.failure = describeInternalError(error);
    }
    // A module that was reached by two paths is followed under the first. That choice must not depend on earlier
    // hooks, so such a hook is followed again without their results.
    return shared && trace.hasAliases ? this.traceWith(getRuns, project) : trace;
  }

  private createContext(
    run: Run,
    trace: Trace,
    project: string,
    budget: Budget,
    shared: SharedResults | undefined,
  ): TraceContext {
    const { scan, scope, environment } = this;
    return {
      recurse: RECURSION,
      scan,
      files: scan.files,
      scope,
      budget,
      shared,
      pendingFallbacks: [],
      trace,
      run,
      project,
      getToolVariable: (name) => lookUpToolVariable(scan, run, project, name),
      environment: run.env?.length ? buildEnvironment([], environment, run.env) : environment,
      modules: shared?.modules ?? new Map(),
      seenSteps: new Map(),
      oldestRepeatedStep: Number.POSITIVE_INFINITY,
      activeCalls: new Map(),
      followedFolders: new Map(),
      stepsByScript: new Map(),
      writtenFiles: new Map(),
      readArguments: new Set(),
      readVariables: new Set(),
      depth: 0,
    };
  }
}

function lookUpToolVariable(
  scan: PerScanData,
  { pluginRoot, variables }: Run,
  project: string,
  name: string,
): string | undefined {
  if (scan.pluginVariables.has(name)) return pluginRoot;
  if (variables && Object.hasOwn(variables, name)) return variables[name];
  const common = lookUpCommonVariable(name, scan.files.machine.home, project);
  return common ?? (scan.projectVariables.has(name) ? project : undefined);
}
