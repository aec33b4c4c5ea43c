// The way into the analysis: from what a tool starts to every local file that this executes.

import { internalCause } from "../machine/errors.ts";
import type { WorkTrees } from "../machine/work-tree.ts";
import { lookUpCommonVariable } from "./base/variable-references.ts";
import { Budget } from "./context/budget.ts";
import { EMPTY_PROJECT } from "./context/empty-project.ts";
import { environmentOf, rebased } from "./context/environment.ts";
import { Probes } from "./context/probes.ts";
import type { Recursion } from "./context/recursion.ts";
import type { EmptyProjectResults, Shared } from "./context/shared-results.ts";
import { runCode } from "./follow/follow-code.ts";
import { runFile } from "./follow/follow-file.ts";
import { loadFrom } from "./follow/follow-variable.ts";
import { followRun } from "./hook-command.ts";
import { invoke } from "./programs/follow-command.ts";
import { followAgain, Replay } from "./replay-in-project.ts";
import type { ScriptFiles } from "./script-files.ts";
import { evaluate, finish } from "./shell/evaluate.ts";
import type { ScopeState, Tracer, Walk } from "./state.ts";
import type { Run, Setting, Trace, TraceNode } from "./trace.ts";

export interface Surroundings {
  files: ScriptFiles;
  workTreeOf: WorkTrees;
  /** The variables in which the tools pass the project's folder, and a plugin's. */
  projectVariables: readonly string[];
  pluginVariables: readonly string[];
  toolFolders: readonly string[];
  trackedPackagesIn: Tracer["trackedPackagesIn"];
}

export function newTracer(given: Surroundings): Tracer {
  const [projectVariables, pluginVariables] = [new Set(given.projectVariables), new Set(given.pluginVariables)];
  return { ...given, projectVariables, pluginVariables, ends: new Map(), neighbourhoods: new Map() };
}

export interface ScopeOptions {
  /** How many hooks are going to be followed. */
  hooks: number;
  /** The variables that the scope's settings set and, for a folder, those that the user's do. */
  settings: readonly Setting[];
  usersSettings?: readonly Setting[];
}

/** One of the user's scopes as it stands in a project. */
export interface InProject {
  /** Whether the hook that gave this trace in the empty project may lead elsewhere in this one. */
  differs(trace: Trace): boolean;
  /** What that hook adds here, if that can be told without following it from its command. */
  replay(trace: Trace): Trace | undefined;
  trace(runs: () => readonly Run[]): Trace;
}

const RECURSION: Recursion = {
  followCommand: invoke,
  followFile: runFile,
  followCode: runCode,
  followVariable: loadFrom,
  evaluateCommands: evaluate,
  finishShell: finish,
};

/** A probe has the budget of a command this long. A probe that uses that up counts as different. */
const PROBE_BYTES = 4000;

function newShared(): Shared {
  return { modules: new Map(), shells: new Map(), programs: new Map() };
}

/** Follows the hooks of one scope. */
export class ScopeTracer {
  private readonly tracer: Tracer;
  private readonly hooks: number;
  private readonly scope: ScopeState;
  private readonly environment: Walk["environment"];
  private readonly shared = newShared();
  private probing: Set<TraceNode> | undefined;

  constructor(tracer: Tracer, { hooks, settings, usersSettings = [] }: ScopeOptions) {
    this.tracer = tracer;
    this.hooks = hooks;
    this.environment = environmentOf([...usersSettings, ...settings]);
    this.scope = {
      ownVariables: new Set(settings.map(({ name }) => name)),
      pools: new Map(),
      loaded: new Set(),
      followed: new Set(),
      imports: new Map(),
      matches: new Map(),
      trackedPackageFolders: new Map(),
      refusals: new Map(),
      workspaces: new Map(),
      fallbacks: new Map(),
    };
  }

  /** Without a project, the hook is followed in the empty one. */
  trace(runs: () => readonly Run[], project = EMPTY_PROJECT): Trace {
    if (project === EMPTY_PROJECT) this.scope.probes ??= new Probes();
    const trace = this.traceWith(runs, project, this.shared);
    this.scope.probes?.addHook(trace.command);
    return trace;
  }

  /** For one of the user's scopes, once all its hooks are followed: whether this one asked anything about the project. */
  dependsOnProject({ command }: Trace): boolean {
    const { probes } = this.scope;
    this.probing ??= probes?.leadingTo(probes.askers(() => true));
    return this.probing?.has(command) === true;
  }

  /** For a folder's scope. */
  inProject(users: ScopeTracer, project: string): InProject {
    const { probes = new Probes() } = users.scope;
    const command = { next: [] };
    const walk = this.walkFor({ command: [] }, { command }, project, new Budget(new Map(), 1, command), undefined);
    const askers = probes.askers((differs) => {
      walk.budget.frame = walk.budget.frameFor(command, PROBE_BYTES);
      try {
        return differs(walk) || walk.budget.frame.isCut === true || walk.trace.limit !== undefined;
      } catch (error) {
        // Following the hook meets the same fault, and reports it.
        return Boolean(internalCause(error));
      }
    });
    const differing = probes.leadingTo(askers);
    const earlier = { ...users.shared, isStillValid: (visit: TraceNode) => probes.has(visit) && !differing.has(visit) };
    const [shared, replay] = [newShared(), new Replay(askers, differing)];
    const replayed = (original: TraceNode): Trace => {
      const trace: Trace = { command: { next: [] } };
      const budget = new Budget(this.scope.pools, this.hooks, trace.command);
      for (const [separate, copy] of replay.copy(original, trace.command)) {
        const { run, environment } = separate.call.shell.walk;
        const walk = this.walkFor(run, trace, project, budget, shared);
        followAgain(
          { ...walk, earlier, environment: rebased(environment, users.environment, this.environment) },
          separate,
          copy,
        );
      }
      return trace;
    };
    return {
      differs: ({ command }) => differing.has(command),
      replay: ({ command }) => (replay.covers(command) ? replayed(command) : undefined),
      trace: (runs) => this.traceWith(runs, project, shared, earlier),
    };
  }

  private traceWith(
    runsOf: () => readonly Run[],
    project: string,
    shared?: Shared,
    earlier?: EmptyProjectResults,
  ): Trace {
    const trace: Trace = { command: { next: [] } };
    try {
      const runs = runsOf();
      const budget = new Budget(this.scope.pools, this.hooks, trace.command);
      for (const run of runs) followRun({ ...this.walkFor(run, trace, project, budget, shared), earlier });
    } catch (error) {
      trace.command.failure = internalCause(error);
    }
    // Which of a module's names is followed must not depend on the hooks before, so this one goes alone.
    return shared && trace.hasAliases ? this.traceWith(runsOf, project) : trace;
  }

  private walkFor(run: Run, trace: Trace, project: string, budget: Budget, shared: Shared | undefined): Walk {
    const { tracer, scope, environment } = this;
    return {
      recurse: RECURSION,
      tracer,
      files: tracer.files,
      scope,
      budget,
      shared,
      fallbacks: [],
      trace,
      run,
      project,
      toolVariable: (name) => toolVariable(tracer, run, project, name),
      environment: run.env?.length ? environmentOf([], environment, run.env) : environment,
      modules: shared?.modules ?? new Map(),
      seen: new Map(),
      oldestRepeated: Number.POSITIVE_INFINITY,
      active: new Map(),
      searched: new Map(),
      spentOn: new Map(),
      written: new Map(),
      readArguments: new Set(),
      readVariables: new Set(),
      depth: 0,
    };
  }
}

function toolVariable(
  tracer: Tracer,
  { pluginRoot, variables }: Run,
  project: string,
  name: string,
): string | undefined {
  if (tracer.pluginVariables.has(name)) return pluginRoot;
  if (variables && Object.hasOwn(variables, name)) return variables[name];
  const common = lookUpCommonVariable(name, tracer.files.machine.home, project);
  return common ?? (tracer.projectVariables.has(name) ? project : undefined);
}
