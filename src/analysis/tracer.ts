// The way into the analysis: from what a tool starts to every local file that this executes.
import { parseShell } from "../formats/shell/parser.ts";
import type { Dialect } from "../formats/shell/syntax.ts";
import { basename } from "../machine/paths.ts";
import type { WorkTrees } from "../machine/work-tree.ts";
import { FIRST_RULES, type Rules } from "../model/rules.ts";
import { type Budget, budgetsFor } from "./budget.ts";
import { evaluateParsed } from "./evaluate.ts";
import { invoke } from "./invoke.ts";
import { decodesAndRuns, isPadded } from "./observations.ts";
import { pathOf } from "./paths.ts";
import type { ScriptFiles } from "./script-files.ts";
import {
  NO_PROJECT,
  noteComputed,
  observe,
  type Shared,
  type Shell,
  spend,
  TOO_COMPLEX,
  type Tracer,
  type Walk,
} from "./state.ts";
import type { Run, Trace } from "./trace.ts";

/** Without a project, whatever is named through one is left out, and the trace says that it needs one. */
export type TraceHook = (runs: readonly Run[], project: string | undefined) => Trace;

export interface Surroundings {
  files: ScriptFiles;
  workTreeOf: WorkTrees;
  /** The variables in which the tools pass the project's folder. */
  projectVariables: readonly string[];
}

/** Gives a function that begins a scope of so many hooks, and gives the function that traces each. */
export function tracerFor(
  { files, workTreeOf, projectVariables }: Surroundings,
  rules: Rules,
): (hooks: number) => TraceHook {
  const tracer: Tracer = {
    files,
    workTreeOf,
    projectVariables: new Set(projectVariables),
    rules,
    looked: new Set(),
    loaded: new Set(),
    imports: new Map(),
    ends: new Map(),
  };
  return (hooks) => {
    const budgeted = budgetsFor(hooks, rules);
    const shared = rules === FIRST_RULES ? undefined : { modules: new Map(), shells: new Map() };
    return (runs, project = NO_PROJECT) =>
      budgeted((budget) => {
        const { steps } = budget;
        const trace = traceRuns(tracer, { budget, shared }, runs, project);
        if (!shared || !trace.hasAliases) return trace;
        // Which of a module's names is followed must not depend on the hooks before, so this one goes alone.
        budget.steps = steps;
        return traceRuns(tracer, { budget, shared: undefined }, runs, project);
      });
  };
}

function traceRuns(
  tracer: Tracer,
  { budget, shared }: { budget: Budget; shared: Shared | undefined },
  runs: readonly Run[],
  project: string,
): Trace {
  const trace: Trace = { command: { next: [] }, needsProject: false };
  const { home, platform } = tracer.files.machine;
  const usual = new Map(
    Object.entries({ HOME: home, USERPROFILE: home, userHome: home, pathSeparator: "/", "/": "/" }),
  ).set("workspaceFolderBasename", basename(project));
  for (const run of runs) {
    const own = (name: string): string | undefined =>
      run.variables && Object.hasOwn(run.variables, name) ? run.variables[name] : undefined;
    const walk: Walk = {
      tracer,
      files: tracer.files,
      budget,
      shared,
      trace,
      run,
      project,
      toolVariable: (name) => own(name) ?? usual.get(name) ?? (tracer.projectVariables.has(name) ? project : undefined),
      modules: shared?.modules ?? new Map(),
      seen: new Map(),
      oldestRepeated: Number.POSITIVE_INFINITY,
      readArguments: new Set(),
      readVariables: new Set(),
      dataArguments: new Set(),
      depth: 0,
    };
    // On Windows a command for every OS may meet Git Bash, cmd or PowerShell.
    const dialects: Dialect[] = run.dialect ? [run.dialect] : platform === "win32" ? ["windows", "posix"] : ["posix"];
    for (const dialect of dialects) {
      const visit = trace.command;
      follow(run, { walk, visit, dialect, cwds: [project], variables: new Map(), args: [], functions: new Set() });
    }
  }
  if (budget.steps < 0) trace.limit ??= TOO_COMPLEX;
  return trace;
}

function follow({ command, cwd: written }: Run, shell: Shell): void {
  const { walk } = shell;
  const named = written === undefined ? walk.project : pathOf({ shell, cwd: walk.project }, written);
  if (named === undefined) noteComputed(shell);
  const cwd = named ?? walk.project;
  shell.cwds = [cwd];
  const text = typeof command === "string" ? command : command.join(" ");
  if (!spend(walk, text.length >> 3)) return;
  if (isPadded(text)) observe(shell, "padded", undefined);
  if (shell.dialect === "windows" && decodesAndRuns(text, "windows")) observe(shell, "decode", undefined);
  if (typeof command === "string") evaluateParsed(parseShell(command, shell.dialect), shell);
  else invoke({ shell, cwd, argv: command.map((word) => ({ text: word })), input: [] });
}
