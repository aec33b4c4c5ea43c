// What is known while a command is followed. Nothing is run: values are text with holes in it.
import type { Dialect } from "../formats/shell/syntax.ts";
import type { ScriptFiles } from "./script-files.ts";
import type { Observation, Script, Trace } from "./trace.ts";

/** Stands for text that only running the command would give. */
export const UNKNOWN = "\0";

/** Stands for the project when a user-level hook is followed without one. Deep, so that `..` stays inside it. */
export const NO_PROJECT_MARK = "\x01";
export const NO_PROJECT = `/${NO_PROJECT_MARK}`.repeat(8);

/** One possible value of a word, or of what a command prints. */
export interface Text {
  text: string;
  /** Where unknown text comes from, which matters once it is run. */
  origin?: "download" | "decode" | { file: string };
}

export const SOME_TEXT: Text = { text: UNKNOWN };

export interface Walk {
  files: ScriptFiles;
  trace: Trace;
  project: string;
  toolVariables: ReadonlyMap<string, string>;
  /** Files and calls already followed, by key. */
  seen: Set<string>;
  /** Arguments that went to a program which only reads them. */
  dataArguments: Set<string>;
  depth: number;
}

export interface Shell {
  walk: Walk;
  dialect: Dialect;
  /** Every folder that may be the current one. */
  cwds: string[];
  variables: Map<string, Text[]>;
  args: Text[];
  functions: Set<string>;
  /** The script being read and its path; absent for the hook's own command. */
  script?: Script;
  path?: string;
  /** In a sourced file, the script that `$0` still names. */
  caller?: string;
}

/** One way that a simple command may turn out. */
export interface Call {
  shell: Shell;
  cwd: string;
  argv: Text[];
  input: Text[];
}

export const TOO_COMPLEX = "commands too long or too deeply nested to follow";
const MAX_NESTING = 64;
const MAX_OBSERVATIONS = 50;

export function observe({ walk }: Shell, kind: Observation["kind"], path: string | undefined): void {
  const { observations } = walk.trace;
  const isNew = observations.length < MAX_OBSERVATIONS && !observations.some((o) => o.kind === kind && o.path === path);
  if (isNew) observations.push({ kind, path });
}

export function noteComputed(shell: Shell): void {
  if (shell.script) shell.script.notes.add("a computed path is not followed");
  else observe(shell, "computed", undefined);
}

/** Charges work to the scope's budget. False once that is spent. */
export function spend(walk: Walk, steps: number): boolean {
  walk.files.steps -= steps;
  if (walk.files.steps < 0) walk.trace.limit ??= TOO_COMPLEX;
  return walk.files.steps >= 0;
}

export function nested(walk: Walk, action: () => Text[]): Text[] {
  if (walk.depth >= MAX_NESTING) {
    walk.trace.limit ??= TOO_COMPLEX;
    return [SOME_TEXT];
  }
  walk.depth++;
  const output = action();
  walk.depth--;
  return output;
}

/** A subshell or child process: it sees the parent's variables, and its own changes stay with it. */
export function childOf(shell: Shell, changes: Partial<Shell> = {}): Shell {
  spend(shell.walk, shell.variables.size >> 3);
  return { ...shell, variables: new Map(shell.variables), ...changes };
}
