// Defines the shell state (the variables, arguments and working folder of a simulated shell) and a call made in it.

import type { Command, Dialect } from "../../parsers/shell/syntax.ts";
import type { PartialText } from "../base/partial-text.ts";
import type { Observation, Script, TraceNode } from "../base/trace.ts";
import { spendSteps, type TraceContext } from "./trace-context.ts";

const MAX_OBSERVATIONS = 50;

/** A simulated shell. The analysis takes every branch, so a variable or the folder can have several values. */
export interface ShellState {
  context: TraceContext;
  dialect: Dialect;
  /** Every folder that may be the working folder. */
  cwds: string[];
  /** The target of a `cd` that could not be resolved, as in `cd "$UNKNOWN/tools"`. */
  unknownCwd?: PartialText;
  /** The standard input of the loop, function or subshell that is being evaluated. */
  stdin?: PartialText[];
  variables: Map<string, PartialText[]>;
  /** The positional arguments. Read them through `readScriptArguments`, which records the dependency. */
  args: PartialText[];
  /** The shell's output is used as a value, as in `$(...)`. */
  isCaptured?: boolean;
  /** A `shift` may or may not have run, so `$1` may be the first argument or any later one. */
  isShifted?: boolean;
  functions: Map<string, ShellFunction>;
  /** Inside a function, the names of its local variables. */
  locals?: Set<string>;
  record: ShellRecord;
  /** The node of the script or hook command that is being evaluated. */
  node: TraceNode;
  /** The path of that script. Absent for the hook's command. */
  path?: string;
  /** In a sourced file or a function, the path of the outer script, which is the value of `$0`. */
  caller?: string;
}

export interface ShellFunction {
  body: Command[];
  /** The file that defines the function. */
  path: string | undefined;
  /** How many more of the function's commands may be evaluated, over all its calls. */
  remainingCommands: number;
  /** True if the function was called and every call was followed. Undefined until the first call. */
  isCovered?: boolean;
  isRunning?: boolean;
  isExported?: boolean;
}

/** Facts that are collected while one script or hook command is evaluated. `finishShell` acts on them at the end. */
export interface ShellRecord {
  /** Every value that each variable has had. */
  assignedValues: Map<string, Map<string, PartialText>>;
  /** Every working folder in which a variable was assigned. A relative path in a value may refer to any of them. */
  folders: Set<string>;
  /** The words that were passed to a program that only reads its arguments, like `a.js` in `cat a.js`. */
  readOnlyWords: Set<string>;
  /** The lists of values that are already in `readOnlyWords`, so that a long list is added only once. */
  recordedLists: Set<readonly PartialText[]>;
  /** A cache of the words that name no code file, each keyed with its working folder. */
  nonCodeWords: Set<string>;
  /** Repeated calls of a script that are merged, and followed once at the end. See shell/repeated-calls.ts. */
  deferredCalls: Map<string, { variables: Map<string, PartialText[]>; args: Map<string, PartialText>; run(): unknown }>;
  /** The keys of the dynamic loads that have been handled. */
  dynamicLoads: Set<string>;
  /** The script evaluates or starts text that is computed. See fallbacks/data-files.ts. */
  runsComputedText?: boolean;
  /** The words that may name a file which the script reads, by working folder. */
  readWords: Map<string, Set<string>>;
  /** The words that name a file which the script writes. */
  writtenWords: Set<string>;
  /** The code is not a shell script, so one call in it cannot set variables for the next. See `createIsolatedCall`. */
  isIsolated?: boolean;
}

export function createShellRecord(): ShellRecord {
  return {
    assignedValues: new Map(),
    folders: new Set(),
    readOnlyWords: new Set(),
    recordedLists: new Set(),
    nonCodeWords: new Set(),
    deferredCalls: new Map(),
    dynamicLoads: new Set(),
    readWords: new Map(),
    writtenWords: new Set(),
  };
}

/** The shell and working folder in which a word is expanded or a path is resolved. */
export type ShellAndCwd = Pick<CommandCall, "shell" | "cwd">;

/** One possible form of a simple command: a single working folder, and a single value for each word. */
export interface CommandCall {
  shell: ShellState;
  cwd: string;
  argv: PartialText[];
  /** The possible values of the command's standard input. */
  input: PartialText[];
  /** The program may be a package to download and not a local path, as in `npx owner/repo`. */
  mayBePackage?: boolean;
}

/** Records that these values were passed to a program that only reads its arguments. */
export function recordReadOnlyUse({ record }: ShellState, values: readonly PartialText[]): void {
  if (record.recordedLists.has(values)) return;
  if (values.length > 1) record.recordedLists.add(values);
  // Also record the word without surrounding stars, so that `[[ $file == *"$name"* ]]` counts as a read of `$name`.
  for (const { text } of values)
    record.readOnlyWords.add(text).add(text.includes("*") ? text.replace(/^\*|\*$/g, "") : text);
}

/** Returns the script's arguments, and records that its result depends on them. */
export function readScriptArguments({ context, args }: ShellState): PartialText[] {
  context.readArguments.add(args);
  return args;
}

export function addObservation({ node }: ShellState, kind: Observation["kind"], path: string | undefined): void {
  node.observations ??= [];
  const { observations } = node;
  const isNew =
    observations.length < MAX_OBSERVATIONS && !observations.some((other) => other.kind === kind && other.path === path);
  if (isNew) observations.push({ kind, path });
}

/** Creates a subshell or child process. It inherits the parent's variables, but its own changes stay local. */
export function createChildShell(shell: ShellState, changes: Partial<ShellState> = {}): ShellState {
  spendSteps(shell.context, shell.variables.size >> 3);
  return { ...shell, variables: new Map(shell.variables), ...changes };
}

/** Creates a shell that inherits nothing from a calling script. It has only the variables of `context.environment`. */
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

/**
 * Creates an empty call for code that is not a shell script, such as a JavaScript module. The call inherits no shell
 * variables and no record of earlier steps, so what it reaches is the same for every hook and can be shared.
 */
export function createIsolatedCall(context: TraceContext, node: TraceNode, cwd: string, path?: string): CommandCall {
  const isolatedContext: TraceContext = {
    ...context,
    seenSteps: new Map(),
    activeCalls: new Map(),
    stepsByScript: new Map(),
    writtenFiles: new Map(),
  };
  const shell = createFreshShell(isolatedContext, node, cwd, "posix", path);
  shell.record.isIsolated = true;
  return { shell, cwd, argv: [], input: [] };
}

/** Marks the hook as "partly followed", for the given reason. The options are documented in `UnresolvedLoad`. */
export function addUnresolvedLoad(
  { node, path }: ShellState,
  reason: string,
  { reachableScripts, isOverBudget }: { reachableScripts?: Script[]; isOverBudget?: boolean } = {},
): void {
  node.unresolvedLoads ??= [];
  if (reachableScripts || !node.unresolvedLoads.some((other) => other.path === path && other.reason === reason))
    node.unresolvedLoads.push({ path, reason, reachableScripts, isOverBudget });
}
