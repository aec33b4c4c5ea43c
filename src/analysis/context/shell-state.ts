// The state of a simulated shell (its variables, arguments and possible folders), and one command that is called in it.

import type { Command, Dialect } from "../../parsers/shell/syntax.ts";
import type { PartialText } from "../base/partial-text.ts";
import { spendSteps, type TraceContext } from "../state.ts";
import type { Observation, Script, TraceNode } from "../trace.ts";

const MAX_OBSERVATIONS = 50;

export interface ShellState {
  context: TraceContext;
  dialect: Dialect;
  /** Every folder that may be the current one. */
  cwds: string[];
  /** A `cd` went here, where it could not be followed. */
  unknownCwd?: PartialText;
  /** What the loop or the function that is being followed was given to read. */
  stdin?: PartialText[];
  variables: Map<string, PartialText[]>;
  /** To be read through `readScriptArguments`. */
  args: PartialText[];
  /** What it prints is a value in another command. */
  isCaptured?: boolean;
  /** A `shift` may or may not have been run, so any later argument may be in each place. */
  isShifted?: boolean;
  functions: Map<string, ShellFunction>;
  /** In a function, its own variables. */
  locals?: Set<string>;
  record: ShellRecord;
  /** What is being read. The hook's own command has no path. */
  node: TraceNode;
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
  assigned: Map<string, Map<string, PartialText>>;
  folders: Set<string>;
  /** The words that went to a program which only reads them. */
  read: Set<string>;
  /** The lists of values that they came in, so that a long one is gone through once. */
  readLists: Set<readonly PartialText[]>;
  /** The words that were found to name no code, each with its folder. */
  plain: Set<string>;
  /** The calls that are to be followed as one, at its end. */
  deferred: Map<string, { variables: Map<string, PartialText[]>; args: Map<string, PartialText>; run(): unknown }>;
  /** The holes that have been dealt with. */
  dynamicLoads: Set<string>;
  /** The script is no shell's, so it has no variables but the run's, and one call in it sets none for the next. */
  isIsolated?: boolean;
}

export function createShellRecord(): ShellRecord {
  return {
    assigned: new Map(),
    folders: new Set(),
    read: new Set(),
    readLists: new Set(),
    plain: new Set(),
    deferred: new Map(),
    dynamicLoads: new Set(),
  };
}

/** Where a word is understood. */
export type ShellAndCwd = Pick<CommandCall, "shell" | "cwd">;

/** One way that a simple command may turn out. */
export interface CommandCall {
  shell: ShellState;
  cwd: string;
  argv: PartialText[];
  input: PartialText[];
  /** Its program may be a package's name, which is fetched. */
  mayBePackage?: boolean;
}

/** Notes that these went to a program which only reads them. */
export function recordReadOnlyUse({ record }: ShellState, values: readonly PartialText[]): void {
  if (record.readLists.has(values)) return;
  if (values.length > 1) record.readLists.add(values);
  // A word may be looked for inside another, as in `[[ $file == *"$name"* ]]`.
  for (const { text } of values) record.read.add(text).add(text.includes("*") ? text.replace(/^\*|\*$/g, "") : text);
}

export function readScriptArguments({ context, args }: ShellState): PartialText[] {
  context.readArguments.add(args);
  return args;
}

export function addObservation({ node }: ShellState, kind: Observation["kind"], path: string | undefined): void {
  node.observations ??= [];
  const { observations } = node;
  const isNew = observations.length < MAX_OBSERVATIONS && !observations.some((o) => o.kind === kind && o.path === path);
  if (isNew) observations.push({ kind, path });
}

/** A subshell or child process: it sees the parent's variables, and its own changes stay with it. */
export function createChildShell(shell: ShellState, changes: Partial<ShellState> = {}): ShellState {
  spendSteps(shell.context, shell.variables.size >> 3);
  return { ...shell, variables: new Map(shell.variables), ...changes };
}

/** The shell of a process that knows nothing of its caller but the run's own environment. */
export function createFreshShell(
  context: TraceContext,
  node: TraceNode,
  cwd: string,
  dialect: Dialect = "posix",
  path?: string,
): ShellState {
  const variables = new Map(context.environment.variables);
  return {
    context,
    node,
    path,
    dialect,
    cwds: [cwd],
    variables,
    args: [],
    functions: new Map(),
    record: createShellRecord(),
  };
}

/** For code that is no shell's, and knows nothing of what started it. So what it leads to is the same for the next hook. */
export function createIsolatedCall(context: TraceContext, node: TraceNode, cwd: string, path?: string): CommandCall {
  const alone: TraceContext = {
    ...context,
    seen: new Map(),
    active: new Map(),
    spentOn: new Map(),
    written: new Map(),
  };
  const shell = createFreshShell(alone, node, cwd, "posix", path);
  shell.record.isIsolated = true;
  return { shell, cwd, argv: [], input: [] };
}

export function addUnresolvedLoad(
  { node, path }: ShellState,
  why: string,
  { reachableScripts, isOverBudget }: { reachableScripts?: Script[]; isOverBudget?: boolean } = {},
): void {
  node.unresolvedLoads ??= [];
  if (reachableScripts || !node.unresolvedLoads.some((known) => known.path === path && known.why === why))
    node.unresolvedLoads.push({ path, why, beyond: reachableScripts, isOverBudget });
}
