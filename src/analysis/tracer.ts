// The way into the analysis: from what a tool starts to every local file that this executes.

import { parseShell } from "../formats/shell/parser.ts";
import type { Dialect } from "../formats/shell/syntax.ts";
import { basename } from "../machine/paths.ts";
import { sharedCache } from "../machine/recording.ts";
import type { WorkTrees } from "../machine/work-tree.ts";
import { budgetsFor } from "./budget.ts";
import { evaluateParsed, finish } from "./evaluate.ts";
import { hole } from "./holes.ts";
import { invoke } from "./invoke.ts";
import { decodesAndRuns, isPadded } from "./observations.ts";
import { pathOf } from "./paths.ts";
import type { ScriptFiles } from "./script-files.ts";
import { freshShell, NO_PROJECT, observe, type Shell, spend, TOO_COMPLEX, type Tracer, type Walk } from "./state.ts";
import type { Run, Setting, Trace } from "./trace.ts";
import { environmentOf, setForAll, withEnvironment } from "./variables.ts";

/** Without a project, whatever is named through one is left out, and the trace says that it needs one. */
export type TraceHook = (runs: readonly Run[], project: string | undefined) => Trace;

export interface Surroundings {
  files: ScriptFiles;
  workTreeOf: WorkTrees;
  /** The variables in which the tools pass the project's folder, and a plugin's. */
  projectVariables: readonly string[];
  pluginVariables: readonly string[];
  toolFolders: readonly string[];
}

/** Gives a function that begins a scope of so many hooks and with these settings, and gives the one that traces each. */
export function tracerFor({
  files,
  workTreeOf,
  projectVariables,
  pluginVariables,
  toolFolders,
}: Surroundings): (hooks: number, settings?: readonly Setting[]) => TraceHook {
  const tracer: Tracer = {
    files,
    workTreeOf,
    projectVariables: new Set(projectVariables),
    pluginVariables: new Set(pluginVariables),
    toolFolders,
    looked: new Set(),
    loaded: new Set(),
    imports: sharedCache(files.machine),
    ends: new Map(),
    neighbourhoods: sharedCache(files.machine),
    workspaces: sharedCache(files.machine),
  };
  return (hooks, settings = []) => {
    const budgeted = budgetsFor(hooks);
    const shared = { modules: new Map(), shells: new Map() };
    const environment = environmentOf(settings);
    return (runs, project = NO_PROJECT) =>
      budgeted((budget) => {
        const { steps } = budget;
        const trace = traceRuns({ tracer, environment, budget, shared, project }, runs);
        if (!trace.hasAliases) return trace;
        // Which of a module's names is followed must not depend on the hooks before, so this one goes alone.
        budget.steps = steps;
        return traceRuns({ tracer, environment, budget, shared: undefined, project }, runs);
      });
  };
}

function traceRuns(
  common: Pick<Walk, "tracer" | "environment" | "budget" | "shared" | "project">,
  runs: readonly Run[],
): Trace {
  const { tracer, budget, shared, project } = common;
  const trace: Trace = { command: { next: [] }, needsProject: false, variables: new Set() };
  const { home, platform } = tracer.files.machine;
  const usual = new Map(
    Object.entries({ HOME: home, USERPROFILE: home, userHome: home, pathSeparator: "/", "/": "/" }),
  ).set("workspaceFolderBasename", basename(project));
  for (const run of runs) {
    const own = (name: string): string | undefined =>
      tracer.pluginVariables.has(name)
        ? run.pluginRoot
        : run.variables && Object.hasOwn(run.variables, name)
          ? run.variables[name]
          : undefined;
    const walk: Walk = {
      ...common,
      files: tracer.files,
      trace,
      run,
      environment: run.env?.length ? environmentOf([], common.environment, run.env) : common.environment,
      toolVariable: (name) => own(name) ?? usual.get(name) ?? (tracer.projectVariables.has(name) ? project : undefined),
      modules: shared?.modules ?? new Map(),
      seen: new Map(),
      oldestRepeated: Number.POSITIVE_INFINITY,
      active: new Map(),
      searched: new Map(),
      spentOn: new Map(),
      written: new Map(),
      readArguments: new Set(),
      readVariables: trace.variables,
      depth: 0,
    };
    // On Windows a command for every OS may meet Git Bash, cmd or PowerShell.
    const dialects: Dialect[] = run.dialect ? [run.dialect] : platform === "win32" ? ["windows", "posix"] : ["posix"];
    for (const dialect of dialects) follow(run, freshShell(walk, trace.command, project, dialect));
  }
  if (budget.steps < 0) trace.limit ??= TOO_COMPLEX;
  return trace;
}

function follow({ command, cwd: written, env = [] }: Run, shell: Shell): void {
  const { walk } = shell;
  const named = written === undefined ? walk.project : pathOf({ shell, cwd: walk.project }, written);
  if (named === undefined) hole({ shell, cwd: walk.project }, "folder");
  const cwd = named ?? walk.project;
  shell.cwds = [cwd];
  const text = typeof command === "string" ? command : command.join(" ");
  if (!spend(walk, text.length >> 3)) return;
  if (isPadded(text)) observe(shell, "padded", undefined);
  if (shell.dialect === "windows" && decodesAndRuns(text, "windows")) observe(shell, "decode", undefined);
  for (const [name, value] of env) setForAll({ shell, cwd }, name, [{ text: value }]);
  if (typeof command === "string") evaluateParsed(parseShell(command, shell.dialect), shell);
  else invoke({ shell, cwd, argv: command.map((word) => withEnvironment(word, shell)), input: [] });
  finish(shell);
}
