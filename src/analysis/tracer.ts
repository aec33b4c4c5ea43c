// The way into the analysis: from what a tool starts to every local file that this executes.
import { parseShell } from "../formats/shell/parser.ts";
import type { Dialect } from "../formats/shell/syntax.ts";
import { basename } from "../machine/paths.ts";
import { evaluateParsed } from "./evaluate.ts";
import { invoke } from "./invoke.ts";
import { decodesAndRuns, isPadded } from "./observations.ts";
import { pathOf } from "./paths.ts";
import type { ScriptFiles } from "./script-files.ts";
import { NO_PROJECT, noteComputed, observe, type Shell, spend, TOO_COMPLEX, type Walk } from "./state.ts";
import type { Run, Trace } from "./trace.ts";

const PROJECT_VARIABLES = [
  ...["CLAUDE", "CURSOR", "GEMINI", "QWEN", "FACTORY", "DEVIN", "COPILOT"].map((machine) => `${machine}_PROJECT_DIR`),
  ...[
    "workspaceFolder",
    "workspaceRoot",
    "workspacePath",
    "localWorkspaceFolder",
    "cwd",
    "GEMINI_CWD",
    "ROOT_WORKTREE_PATH",
  ],
];

function toolVariables(home: string, project: string, run: Run): Map<string, string> {
  const own = { HOME: home, USERPROFILE: home, userHome: home, pathSeparator: "/", "/": "/" };
  return new Map([
    ...PROJECT_VARIABLES.map((name): [string, string] => [name, project]),
    ...Object.entries({ ...own, workspaceFolderBasename: basename(project), ...run.variables }),
  ]);
}

/** Without a project, whatever is named through one is left out, and the trace says that it needs one. */
export function traceRuns(files: ScriptFiles, runs: readonly Run[], project: string | undefined): Trace {
  const trace: Trace = { scripts: new Map(), observations: [], needsProject: false };
  const { machine } = files;
  for (const run of runs) {
    if (run.onlyIn !== undefined && run.onlyIn !== project) {
      trace.needsProject = true;
      continue;
    }
    const folder = project ?? NO_PROJECT;
    const variables = toolVariables(machine.home, folder, run);
    const walk: Walk = {
      files,
      trace,
      project: folder,
      toolVariables: variables,
      seen: new Set(),
      dataArguments: new Set(),
      depth: 0,
    };
    // On Windows a command for every OS may meet Git Bash, cmd or PowerShell.
    const dialects: Dialect[] = run.dialect
      ? [run.dialect]
      : machine.platform === "win32"
        ? ["windows", "posix"]
        : ["posix"];
    for (const dialect of dialects) {
      follow(run, { walk, dialect, cwds: [folder], variables: new Map(), args: [], functions: new Set() });
    }
  }
  if (files.steps < 0) trace.limit ??= TOO_COMPLEX;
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
