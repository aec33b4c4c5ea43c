// Follows a hook's own command, in each shell dialect that may run it.

import { parseShell } from "../parsers/shell/parser.ts";
import type { Dialect } from "../parsers/shell/syntax.ts";
import { freshShell, observe, type Shell } from "./context/shell-state.ts";
import { hole } from "./fallbacks/dynamic-loads.ts";
import { followCommand } from "./fallbacks/over-budget.ts";
import { withEnvironment } from "./files/fill-variables.ts";
import { pathOf } from "./files/resolve-path.ts";
import { decodesAndRuns, isPadded } from "./follow/obfuscation.ts";
import { invoke } from "./programs/follow-command.ts";
import { setForAll } from "./shell/assignments.ts";
import { evaluateParsed, finish } from "./shell/evaluate.ts";
import type { Walk } from "./state.ts";
import type { Run } from "./trace.ts";

export function followRun(walk: Walk): void {
  const { run, trace, project, files } = walk;
  const text = typeof run.command === "string" ? run.command : run.command.join(" ");
  // On Windows a command for every OS may meet Git Bash, cmd or PowerShell.
  const dialects: Dialect[] = run.dialect
    ? [run.dialect]
    : files.machine.platform === "win32"
      ? ["windows", "posix"]
      : ["posix"];
  for (const dialect of dialects) {
    const shell = freshShell(walk, trace.command, project, dialect);
    const named = run.cwd === undefined ? project : pathOf({ shell, cwd: project }, run.cwd);
    followCommand(walk, text, named ?? project, () => {
      if (named === undefined) hole({ shell, cwd: project }, "folder");
      evaluateRun(run, text, shell, named ?? project);
    });
  }
}

function evaluateRun({ command, env = [] }: Run, text: string, shell: Shell, cwd: string): void {
  const { walk } = shell;
  shell.cwds = [cwd];
  if (isPadded(text)) observe(shell, "padded", undefined);
  if (!walk.budget.spend(text.length >> 3)) return;
  if (shell.dialect === "windows" && decodesAndRuns(text, "windows")) observe(shell, "decode", undefined);
  // What a variable holds is input too.
  for (const [, value] of env) walk.budget.earn(value.length);
  for (const [name, value] of env) setForAll({ shell, cwd }, name, [{ text: value }]);
  if (typeof command === "string") evaluateParsed(parseShell(command, shell.dialect), shell, true);
  else invoke({ shell, cwd, argv: command.map((word) => withEnvironment(word, shell)), input: [] });
  finish(shell);
}
