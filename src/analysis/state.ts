// What is known while a command is followed. Nothing is run: values are text with holes in it.
import type { Dialect } from "../formats/shell/syntax.ts";
import type { WorkTrees } from "../machine/work-tree.ts";
import type { Rules } from "../model/rules.ts";
import type { Budget } from "./budget.ts";
import type { ScriptFiles } from "./script-files.ts";
import type { Observation, Run, Script, ScriptVisit, Trace, Visit } from "./trace.ts";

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

/** What lasts for a whole scan. */
export interface Tracer {
  files: ScriptFiles;
  workTreeOf: WorkTrees;
  projectVariables: ReadonlySet<string>;
  rules: Rules;
  /** The paths and scripts that some hook has already paid for. */
  looked: Set<string>;
  loaded: Set<Script>;
  /** The paths that each module imports. */
  imports: Map<string, string[]>;
  ends: Map<Script, Map<string, ScriptVisit>>;
}

/** The visits that the hooks of one scope share. Under the first rules they share none. */
export interface Shared {
  modules: Map<string, ScriptVisit>;
  /** By the script and where it is called. */
  shells: Map<string, SharedShell>;
}

export interface SharedShell {
  /** What any call of it has been seen to depend on. */
  variables: Set<string>;
  readsArguments: boolean;
  /** By the values of those, each with what it leaves behind for its caller. */
  calls: Map<string, { visit: ScriptVisit; needsProject: boolean; functions: string[]; dataArguments: string[] }>;
}

/** The following of one run. */
export interface Walk {
  tracer: Tracer;
  files: ScriptFiles;
  budget: Budget;
  shared: Shared | undefined;
  trace: Trace;
  run: Run;
  project: string;
  toolVariable(name: string): string | undefined;
  modules: Map<string, ScriptVisit>;
  /** Calls already followed, numbered from 0, and the lowest of those that were met again. */
  seen: Map<string, number>;
  oldestRepeated: number;
  /** The argument lists that some script has looked at. */
  readArguments: Set<Text[]>;
  /** The variables that the script now being followed has looked at, itself or through those that it runs. */
  readVariables: Set<string>;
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
  /** To be read through `argumentsOf`. */
  args: Text[];
  functions: Set<string>;
  /** What is being read. The hook's own command has no path. */
  visit: Visit;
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
  /** Its program may be a package's name, which is fetched. */
  mayBePackage?: boolean;
}

export const TOO_COMPLEX = "commands too long or too deeply nested to follow";
const MAX_NESTING = 64;
const MAX_OBSERVATIONS = 50;

export function argumentsOf({ walk, args }: Shell): Text[] {
  walk.readArguments.add(args);
  return args;
}

export function isFirstVisit(walk: Walk, ...parts: string[]): boolean {
  const key = parts.join("\0");
  const earlier = walk.seen.get(key);
  if (earlier === undefined) walk.seen.set(key, walk.seen.size);
  else walk.oldestRepeated = Math.min(walk.oldestRepeated, earlier);
  return earlier === undefined;
}

export function observe({ visit }: Shell, kind: Observation["kind"], path: string | undefined): void {
  visit.observations ??= [];
  const { observations } = visit;
  const isNew = observations.length < MAX_OBSERVATIONS && !observations.some((o) => o.kind === kind && o.path === path);
  if (isNew) observations.push({ kind, path });
}

export function noteComputed(shell: Shell): void {
  if (shell.visit.script) shell.visit.script.notes.add("a computed path is not followed");
  else observe(shell, "computed", undefined);
}

/** Charges work to the hook's budget. False once that is spent. */
export function spend(walk: Walk, steps: number): boolean {
  walk.budget.steps -= steps;
  if (walk.budget.steps < 0) walk.trace.limit ??= TOO_COMPLEX;
  return walk.budget.steps >= 0;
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
