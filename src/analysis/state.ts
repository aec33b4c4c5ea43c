// What is known while a command is followed.
import type { Command, Dialect } from "../formats/shell/syntax.ts";
import type { WorkTrees } from "../machine/work-tree.ts";
import type { Budget } from "./budget.ts";
import type { ScriptFiles } from "./script-files.ts";
import { SOME_TEXT, type Text } from "./text.ts";
import type { Observation, Run, Script, ScriptVisit, Trace, Visit } from "./trace.ts";

/** Stands for the project when a user-level hook is followed without one. Deep, so that `..` stays inside it. */
export const NO_PROJECT_MARK = "\x01";
export const NO_PROJECT = `/${NO_PROJECT_MARK}`.repeat(8);

/** What lasts for a whole scan. */
export interface Tracer {
  files: ScriptFiles;
  workTreeOf: WorkTrees;
  projectVariables: ReadonlySet<string>;
  pluginVariables: ReadonlySet<string>;
  /** The folders in which the tools keep their settings and their state. */
  toolFolders: readonly string[];

  /** The paths and scripts that some hook has already paid for. */
  looked: Set<string>;
  loaded: Set<Script>;
  /** The paths that each module imports. */
  imports: Map<string, Imported>;
  ends: Map<Script, Map<string, ScriptVisit>>;
  neighbourhoods: Map<string, Script>;
  /** The packages of the workspace that each folder is in. */
  workspaces: Map<string, ReadonlyMap<string, string>>;
}

export interface Imported {
  paths: string[];
  /** One of its names is an alias that leads nowhere known. */
  hasAlias?: boolean;
}

export interface ModuleVisit extends ScriptVisit {
  /** It has a hole, or imports a module that has. */
  isOpen?: boolean;
  needsProject?: boolean;
}

/** The visits that the hooks of one scope share.  */
export interface Shared {
  modules: Map<string, ModuleVisit>;
  /** By the script and where it is called. */
  shells: Map<string, SharedShell>;
}

export interface SharedShell {
  /** What any call of it has been seen to depend on. */
  variables: Set<string>;
  readsArguments: boolean;
  /** By the values of those, each with what it leaves behind for its caller. */
  calls: Map<string, { visit: ScriptVisit; needsProject: boolean; read: Set<string> }>;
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
  /** The variables that the run starts with, and a text that tells them from any others. */
  environment: { variables: ReadonlyMap<string, Text[]>; key: string };
  modules: Map<string, ModuleVisit>;
  /** Calls already followed, numbered from 0, and the lowest of those that were met again. */
  seen: Map<string, number>;
  oldestRepeated: number;
  /** Of those, the ones that have not yet ended, by all but their variables. */
  active: Map<string, string>;
  /** The neighbourhoods whose files have been followed. */
  searched: Map<string, ScriptVisit>;
  /** The steps that each script's calls have taken. */
  spentOn: Map<string, number>;
  /** What commands have printed into each file. */
  written: Map<string, Text[]>;
  /** The argument lists that some script has looked at. */
  readArguments: Set<Text[]>;
  /** The variables that the script now being followed has looked at, itself or through those that it runs. */
  readVariables: Set<string>;
  depth: number;
}

export interface Shell {
  walk: Walk;
  dialect: Dialect;
  /** Every folder that may be the current one. */
  cwds: string[];
  /** A `cd` went here, where it could not be followed. */
  lostIn?: Text;
  /** What the loop or the function that is being followed was given to read. */
  stdin?: Text[];
  variables: Map<string, Text[]>;
  /** To be read through `argumentsOf`. */
  args: Text[];
  /** A `shift` may or may not have been run, so any later argument may be in each place. */
  isShifted?: boolean;
  functions: Map<string, ShellFunction>;
  /** In a function, its own variables. */
  locals?: Set<string>;
  record: ShellRecord;
  /** What is being read. The hook's own command has no path. */
  visit: Visit;
  path?: string;
  /** In a sourced file, the script that `$0` still names. */
  caller?: string;
}

export interface ShellFunction {
  body: Command[];
  path: string | undefined;
  /** How many more of its commands may be followed. */
  allowance: number;
  /** Every call of it was followed, and there was one. */
  isCovered?: boolean;
  isRunning?: boolean;
  isExported?: boolean;
}

/** What one script, or a hook's command, did with its words. */
export interface ShellRecord {
  /** Every value that each variable has had, and every folder that has been the current one. */
  assigned: Map<string, Map<string, Text>>;
  folders: Set<string>;
  /** The words that went to a program which only reads them. */
  read: Set<string>;
  /** The words that were found to name no code, each with its folder. */
  plain: Set<string>;
  /** The calls that are to be followed as one, at its end. */
  deferred: Map<string, { variables: Map<string, Text[]>; args: Map<string, Text>; run(): unknown }>;
  /** The holes that have been dealt with. */
  holes: Set<string>;
}

export function newRecord(): ShellRecord {
  return {
    assigned: new Map(),
    folders: new Set(),
    read: new Set(),
    plain: new Set(),
    deferred: new Map(),
    holes: new Set(),
  };
}

/** Where a word is understood. */
export type Place = Pick<Call, "shell" | "cwd">;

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

/** The shell of a process that knows nothing of its caller but the run's own environment. */
export function freshShell(walk: Walk, visit: Visit, cwd: string, dialect: Dialect = "posix", path?: string): Shell {
  const variables = new Map(walk.environment.variables);
  return { walk, visit, path, dialect, cwds: [cwd], variables, args: [], functions: new Map(), record: newRecord() };
}

/** For code that is no shell's, and knows nothing of what started it. So what it leads to is the same for the next hook. */
export function callAlone(walk: Walk, visit: Visit, cwd: string, path?: string): Call {
  const alone: Walk = { ...walk, seen: new Map(), active: new Map(), spentOn: new Map(), written: new Map() };
  return { shell: freshShell(alone, visit, cwd, "posix", path), cwd, argv: [], input: [] };
}
