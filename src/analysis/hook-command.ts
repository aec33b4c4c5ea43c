// The first step of a trace: follows the hook's command itself, in each shell dialect that may run it.

import { parseShell } from "../parsers/shell/parser.ts";
import type { Dialect } from "../parsers/shell/syntax.ts";
import type { Run } from "./base/trace.ts";
import { addObservation, createFreshShell, type ShellState } from "./context/shell-state.ts";
import type { TraceContext } from "./context/trace-context.ts";
import { watchDynamicLoad } from "./fallbacks/dynamic-loads.ts";
import { withCommandBudget } from "./fallbacks/over-budget.ts";
import { fillEnvironmentVariables } from "./files/fill-variables.ts";
import { resolvePath } from "./files/resolve-path.ts";
import { decodesAndRuns, isPadded } from "./follow/obfuscation.ts";
import { followCommand } from "./programs/follow-command.ts";
import { followExportedVariable } from "./shell/assignments.ts";
import { evaluateParsedShell, finishShell } from "./shell/evaluate.ts";

/** Follows `context.run`, and adds everything that it reaches to `context.trace`. */
export function followHookCommand(context: TraceContext): void {
  const { run, trace, project, files } = context;
  const text = typeof run.command === "string" ? run.command : run.command.join(" ");
  // On Windows, a command that is not specific to one OS may be run by Git Bash, cmd or PowerShell.
  const dialects: Dialect[] = run.dialect
    ? [run.dialect]
    : files.machine.platform === "win32"
      ? ["windows", "posix"]
      : ["posix"];
  for (const dialect of dialects) {
    const shell = createFreshShell(context, trace.command, project, dialect);
    const startFolder = run.cwd === undefined ? project : resolvePath({ shell, cwd: project }, run.cwd);
    withCommandBudget(context, text, startFolder ?? project, () => {
      if (startFolder === undefined) watchDynamicLoad({ shell, cwd: project }, "folder");
      evaluateRun(run, text, shell, startFolder ?? project);
    });
  }
}

function evaluateRun({ command, env = [] }: Run, text: string, shell: ShellState, cwd: string): void {
  const { context } = shell;
  shell.cwds = [cwd];
  if (isPadded(text)) addObservation(shell, "padded", undefined);
  if (!context.budget.spend(text.length >> 3)) return;
  if (shell.dialect === "windows" && decodesAndRuns(text, "windows")) addObservation(shell, "decode", undefined);
  // The budget grows with the size of the input, and the values of the hook's variables are input too.
  for (const [, value] of env) context.budget.earn(value.length);
  for (const [name, value] of env) followExportedVariable({ shell, cwd }, name, [{ text: value }]);
  if (typeof command === "string") evaluateParsedShell(parseShell(command, shell.dialect), shell, true);
  else followCommand({ shell, cwd, argv: command.map((word) => fillEnvironmentVariables(word, shell)), input: [] });
  finishShell(shell);
}
