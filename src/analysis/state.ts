// What is known while a command is followed.

import type { WorkTrees } from "../machine/work-tree.ts";
import type { Command, Dialect } from "../parsers/shell/syntax.ts";
import { SOME_TEXT, type Text } from "./base/partial-text.ts";
import type { Budget, Pool } from "./context/budget.ts";
import { type Probes, probe } from "./context/empty-project.ts";
import type { ScriptFiles } from "./script-files.ts";
import type { Observation, Run, Script, ScriptNode, Trace, TraceNode } from "./trace.ts";

/** What lasts for a whole scan. */
export interface Tracer {
  files: ScriptFiles;
  workTreeOf: WorkTrees;
  projectVariables: ReadonlySet<string>;
  pluginVariables: ReadonlySet<string>;
  /** The folders in which the tools keep their settings and their state. */
  toolFolders: readonly string[];
  /** What a work tree tracks in `node_modules`: files and their folders, in small letters. */
  trackedPackagesIn(root: string): ReadonlySet<string>;
  ends: Map<Script, Map<string, ScriptNode>>;
  neighbourhoods: Map<string, Script>;
}

/** What lasts for one scope. No budget is shared between scopes, so a scope's result does not depend on the others. */
export interface ScopeState {
  /** The variables that the scope's own settings set. */
  ownVariables: ReadonlySet<string>;

  pools: Map<string, Pool>;
  loaded: Set<Script>;
  /** The scripts that are being followed, or were followed to their end. */
  followed: Set<Script>;
  /** The paths that each module imports, and those that each pattern matches. */
  imports: Map<string, Imported>;
  matches: Map<string, string[]>;
  /** The `node_modules` folders with tracked files, at and above each folder. */
  trackedPackageFolders: Map<string, string[]>;
  /** Why each folder is not watched whole, or null if it may be. */
  refusals: Map<string, string | null>;
  /** The packages of the workspace that each folder is in. */
  workspaces: Map<string, ReadonlyMap<string, string>>;
  /** The fallback of each script that was cut, by its working folder. */
  fallbacks: Map<string, Map<string, ScriptNode>>;
  /** In the user's scopes. */
  probes?: Probes;
}

export interface Imported {
  paths: string[];
  /** One of its names is an alias that leads nowhere known. */
  hasAlias?: boolean;
}

export interface ModuleVisit extends ScriptNode {
  /** It has a hole, or imports a module that has. */
  isOpen?: boolean;
}

/** The visits that the hooks of one scope share. */
export interface Shared {
  modules: Map<string, ModuleVisit>;
  /** By the script and where it is called. */
  shells: Map<string, SharedShell>;
  /** What each Go package or file leads to. */
  programs: Map<string, TraceNode>;
}

/** For a user's hook in a project: what was followed in the empty project, and which of that holds in this one too. */
export interface EmptyProjectResults extends Shared {
  isStillValid(visit: TraceNode): boolean;
}

/** One program that a script of the user's starts in the empty project, with all that it takes to start it in a real one. */
export interface SeparateCall {
  visit: TraceNode;
  call: Call;
  follow(call: Call): void;
  usesRoot?: boolean;
}

export interface SharedShell {
  /** What any call of it has been seen to depend on. */
  variables: Set<string>;
  readsArguments: boolean;
  /** By the values of those. */
  calls: Map<string, KnownCall>;
}

export interface KnownCall {
  visit: ScriptNode;
  /** The words that it only read. */
  read: Set<string>;
}

/** The following of one run. */
export interface Walk {
  tracer: Tracer;
  files: ScriptFiles;
  scope: ScopeState;
  budget: Budget;
  shared: Shared | undefined;
  earlier?: EmptyProjectResults;
  /** What is left to do for the scripts that were cut. */
  fallbacks: (() => void)[];
  /** Only these scripts are followed. Any other is merely reached. */
  only?: ReadonlySet<Script>;
  trace: Trace;
  run: Run;
  project: string;
  toolVariable(name: string): string | undefined;
  /** The variables that the run starts with, and a text that tells them from any others in its scope. */
  environment: { variables: ReadonlyMap<string, Text[]>; key: string };
  modules: Map<string, ModuleVisit>;
  /** Calls already followed, numbered from 0, and the lowest of those that were met again. */
  seen: Map<string, number>;
  oldestRepeated: number;
  /** Of those, the ones that have not yet ended, by all but their variables. */
  active: Map<string, string>;
  /** The neighbourhoods whose files have been followed. */
  searched: Map<string, ScriptNode>;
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
  /** What it prints is a value in another command. */
  isCaptured?: boolean;
  /** A `shift` may or may not have been run, so any later argument may be in each place. */
  isShifted?: boolean;
  functions: Map<string, ShellFunction>;
  /** In a function, its own variables. */
  locals?: Set<string>;
  record: ShellRecord;
  /** What is being read. The hook's own command has no path. */
  visit: TraceNode;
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
  /** The lists of values that they came in, so that a long one is gone through once. */
  readLists: Set<readonly Text[]>;
  /** The words that were found to name no code, each with its folder. */
  plain: Set<string>;
  /** The calls that are to be followed as one, at its end. */
  deferred: Map<string, { variables: Map<string, Text[]>; args: Map<string, Text>; run(): unknown }>;
  /** The holes that have been dealt with. */
  holes: Set<string>;
  /** The script is no shell's, so it has no variables but the run's, and one call in it sets none for the next. */
  isAlone?: boolean;
}

export function newRecord(): ShellRecord {
  return {
    assigned: new Map(),
    folders: new Set(),
    read: new Set(),
    readLists: new Set(),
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

const MAX_NESTING = 64;
const MAX_OBSERVATIONS = 50;

/** Notes that these went to a program which only reads them. */
export function noteRead({ record }: Shell, values: readonly Text[]): void {
  if (record.readLists.has(values)) return;
  if (values.length > 1) record.readLists.add(values);
  // A word may be looked for inside another, as in `[[ $file == *"$name"* ]]`.
  for (const { text } of values) record.read.add(text).add(text.includes("*") ? text.replace(/^\*|\*$/g, "") : text);
}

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

/** Charges work to the script that is being followed. False once it has to stop. */
export function spend(walk: Walk, steps: number): boolean {
  return walk.budget.spend(steps);
}

/** Notes that some of the script that is being followed is passed over. */
export function cutShort({ budget }: Walk): void {
  budget.frame.isCut = true;
}

/** Notes that the result depends on a variable, which a caller or a project's settings may set. */
export function dependOnVariable(walk: Walk, name: string): void {
  if (walk.scope.probes)
    probe(
      walk,
      `variable ${name}`,
      () =>
        ({ scope }) =>
          scope.ownVariables.has(name) || (name === "!" && scope.ownVariables.size > 0),
    );
  walk.readVariables.add(name);
}

export function nested(walk: Walk, action: () => Text[]): Text[] {
  if (walk.depth >= MAX_NESTING) {
    cutShort(walk);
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
export function freshShell(
  walk: Walk,
  visit: TraceNode,
  cwd: string,
  dialect: Dialect = "posix",
  path?: string,
): Shell {
  const variables = new Map(walk.environment.variables);
  return { walk, visit, path, dialect, cwds: [cwd], variables, args: [], functions: new Map(), record: newRecord() };
}

/** For code that is no shell's, and knows nothing of what started it. So what it leads to is the same for the next hook. */
export function callAlone(walk: Walk, visit: TraceNode, cwd: string, path?: string): Call {
  const alone: Walk = { ...walk, seen: new Map(), active: new Map(), spentOn: new Map(), written: new Map() };
  const shell = freshShell(alone, visit, cwd, "posix", path);
  shell.record.isAlone = true;
  return { shell, cwd, argv: [], input: [] };
}
