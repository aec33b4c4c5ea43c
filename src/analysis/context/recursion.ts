// The analysis is recursive: a command runs a file, which holds commands, which run more files. Imports between the
// folders only point one way (see tracer.ts), so code that has to call back up does so through `context.recurse`.

import type { Command } from "../../parsers/shell/syntax.ts";
import type { PartialText } from "../base/partial-text.ts";
import type { Language } from "../base/trace.ts";
import type { CommandCall, ShellAndCwd, ShellState } from "./shell-state.ts";

/**
 * How a reached file is used.
 * - `run`: as a program of its own.
 * - `sourced`: in the caller's own shell.
 * - `mentioned`: the file may be run in a way that is not understood. The caller has already handled its arguments.
 * - `hashed`: the file is watched, but its contents are not followed.
 */
export type FileUse = "run" | "sourced" | "mentioned" | "hashed";

/** `own text` is the script's source, as opposed to text that it builds. `second round` is a loop's second pass. */
export type EvaluationPass = "own text" | "second round";

/** The recursive steps. Each is implemented by the function of the same name, which documents it. */
export interface Recursion {
  followCommand(call: CommandCall): PartialText[];
  followFile(call: CommandCall, path: string, language: Language | undefined, args: PartialText[], use?: FileUse): void;
  followCode(call: CommandCall, code: PartialText, language: Language, args: PartialText[]): PartialText[];
  followVariable(where: ShellAndCwd, name: string, values: readonly PartialText[]): boolean;
  evaluateCommands(commands: Command[], shell: ShellState, pass?: EvaluationPass): PartialText[];
  finishShell(shell: ShellState): void;
}
