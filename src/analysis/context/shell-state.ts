// The state of a simulated shell (its variables, arguments and possible folders), and one command that is called in it.

import type { Command, Dialect } from "../../parsers/shell/syntax.ts";
import type { Text } from "../base/partial-text.ts";
import { spend, type Walk } from "../state.ts";
import type { Observation, TraceNode, UnresolvedLoad } from "../trace.ts";

const MAX_OBSERVATIONS = 50;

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

export function observe({ visit }: Shell, kind: Observation["kind"], path: string | undefined): void {
  visit.observations ??= [];
  const { observations } = visit;
  const isNew = observations.length < MAX_OBSERVATIONS && !observations.some((o) => o.kind === kind && o.path === path);
  if (isNew) observations.push({ kind, path });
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

export function leaveOpen(
  { visit, path }: Shell,
  why: string,
  details: Omit<UnresolvedLoad, "path" | "why"> = {},
): void {
  visit.unresolvedLoads ??= [];
  if (details.beyond || !visit.unresolvedLoads.some((known) => known.path === path && known.why === why))
    visit.unresolvedLoads.push({ path, why, ...details });
}
