// Follows a shell script that is run or sourced. What a script reaches may depend on its arguments and variables, so
// hooks share its node only if they agree on every input that the script reads. For example, if a script reads only
// `$MODE`, all calls with the same `$MODE` share one node, whatever their arguments.

import { memo } from "../../memo.ts";
import { parseShell } from "../../parsers/shell/parser.ts";
import type { Dialect } from "../../parsers/shell/syntax.ts";
import type { PartialText } from "../base/partial-text.ts";
import { getScriptSize } from "../context/budget.ts";
import { toEmptyProjectKey } from "../context/empty-project.ts";
import type { CachedCall, SharedShellScript } from "../context/shared-results.ts";
import { type CommandCall, createChildShell, createShellRecord, type ShellState } from "../context/shell-state.ts";
import { withScriptBudget } from "../fallbacks/over-budget.ts";
import { getLeafNode } from "../files/file-queries.ts";
import { markIncomplete } from "../state.ts";
import type { Script, ScriptNode } from "../trace.ts";
import { evaluateParsedShell, finishShell } from "./evaluate.ts";

/** A call with more input text than this is not cached, since comparing the text would cost as much as following it. */
const LONGEST_CALL = 4096;

export interface ShellScriptCall {
  script: Script;
  path: string;
  dialect: Dialect;
  args: PartialText[];
  /** The positions of the arguments are unknown, so `$1` may be any of them. */
  isShifted?: boolean;
}

function evaluateScript({ script, dialect }: ShellScriptCall, inner: ShellState): void {
  const { files, budget } = inner.context;
  // Shells ignore NUL bytes in a script.
  const parse = (text: string) => parseShell(text.replaceAll("\0", ""), dialect);
  if (budget.tryChargeOnce(`${dialect} ${script.real}`, getScriptSize(script) >> 3))
    evaluateParsedShell(files.parse(script, dialect, parse), inner, true);
  else markIncomplete(inner.context);
}

/** Follows a sourced script, which runs in the caller's shell and can change its variables and working folder. */
export function followSourcedScript({ shell }: CommandCall, called: ShellScriptCall): void {
  const { script, path, args } = called;
  const node: ScriptNode = { script, path, next: [] };
  const inner = { ...shell, node, path, caller: shell.caller ?? shell.path };
  if (args.length > 0) Object.assign(inner, { args, isShifted: called.isShifted });
  shell.context.budget.addPart(node);
  evaluateScript(called, inner);
  shell.cwds = inner.cwds;
  shell.unknownCwd = inner.unknownCwd;
  shell.node.next.push(compact(shell, node));
}

/** Follows a script that runs in a new shell. Returns the words that it passed to read-only programs. */
export function followShellScript({ shell, cwd }: CommandCall, called: ShellScriptCall): Set<string> {
  return followOrReuseScript(shell, called, cwd, (inner) => evaluateScript(called, inner));
}

/**
 * Runs `follow` in a child of `shell`, or reuses the node of an equivalent earlier call. Returns the words that the
 * script passed to read-only programs.
 */
export function followOrReuseScript(
  shell: ShellState,
  called: ShellScriptCall,
  cwd: string,
  follow: (inner: ShellState) => void,
): Set<string> {
  const { context } = shell;
  const { trace } = context;
  const { script, path, dialect, args, isShifted } = called;
  if (context.followOnly?.has(script) === false) {
    shell.node.next.push(getLeafNode(context, script, path));
    return new Set();
  }
  const exported = [...shell.functions].filter(([, { isExported }]) => isExported);
  const place = exported.length > 0 || shell.unknownCwd || isShifted ? undefined : placeOf(shell, called, cwd);
  const shared = place && context.shared && memo(context.shared.shells, place, newSharedShell);
  const known = shared && (knownCall(shell, args, shared) ?? earlierCall(shell, called, place));
  if (known) {
    shell.node.next.push(known.node);
    return known.read;
  }
  const { oldestRepeated, readVariables } = context;
  const seenBefore = context.seen.size;
  context.oldestRepeated = Number.POSITIVE_INFINITY;
  context.readVariables = new Set();

  const made: ScriptNode = { script, path, next: [] };
  let isCut = true;
  const functions = new Map(exported.map(([name, one]) => [name, { ...one, isCovered: true }]));
  const own = { node: made, dialect, path, cwds: [cwd], args, functions, record: createShellRecord() };
  const inner = createChildShell(shell, { ...own, caller: undefined, isShifted, locals: undefined, stdin: undefined });
  withScriptBudget(context, made, cwd, () => {
    follow(inner);
    finishShell(inner);
    isCut = context.budget.frame.isIncomplete === true;
  });
  const read = isCut || inner.record.dynamicLoads.size > 0 ? new Set<string>() : inner.record.read;
  const node = compact(shell, made);
  shell.node.next.push(node);
  // Do not cache a node that may be incomplete: the trace hit a limit, or the script skipped a step that this hook had
  // taken before the script began.
  if (shared && !trace.limit && !trace.hasAliases && context.oldestRepeated >= seenBefore) {
    const before = shared.variables.size + Number(shared.readsArguments);
    for (const name of context.readVariables) shared.variables.add(name);
    shared.readsArguments ||= context.readArguments.has(args);
    // The cached calls are keyed by the inputs known so far, so a newly found input makes their keys invalid.
    if (shared.variables.size + Number(shared.readsArguments) > before) shared.calls.clear();
    const inputs = inputsOf(shell, args, shared);
    if (inputs) shared.calls.set(inputs, { node, read });
  }
  for (const name of context.readVariables) readVariables.add(name);
  context.readVariables = readVariables;
  context.oldestRepeated = Math.min(context.oldestRepeated, oldestRepeated);

  return read;
}

function isShort(texts: Iterable<string>): boolean {
  let length = 0;
  for (const text of texts) {
    length += text.length + 16;
    if (length > LONGEST_CALL) return false;
  }
  return true;
}

/** Returns the key of `SharedResults.shells`: the script, and the folder, project and environment that it runs in. */
function placeOf({ context }: ShellState, { script, path, dialect }: ShellScriptCall, cwd: string): string {
  const { project, run, environment } = context;
  return [path, script.npmName, dialect, cwd, project, run.pluginRoot, environment.key, run.tasksReadFor].join("\0");
}

function newSharedShell(): SharedShellScript {
  return { variables: new Set(), readsArguments: false, calls: new Map() };
}

function knownCall(
  shell: ShellState,
  args: PartialText[],
  shared: SharedShellScript,
  respell = (key: string) => key,
): CachedCall | undefined {
  const known = shared.calls.get(respell(inputsOf(shell, args, shared) ?? ""));
  for (const name of known ? shared.variables : []) shell.context.readVariables.add(name);
  return known;
}

/**
 * Finds the same call in the empty project, provided that its result also holds in this project. The user scope
 * already watches what that call reaches, so a leaf node is enough here.
 */
function earlierCall(
  shell: ShellState,
  { script, path, args }: ShellScriptCall,
  place: string,
): CachedCall | undefined {
  const { context } = shell;
  const shared = context.emptyProject?.shells.get(toEmptyProjectKey(context.project, place));
  const known = shared && knownCall(shell, args, shared, (key) => toEmptyProjectKey(context.project, key, true));
  return known && context.emptyProject?.isStillValid(known.node)
    ? { ...known, node: getLeafNode(context, script, path) }
    : undefined;
}

/** Returns this call's values for all inputs that the script is known to read, or undefined if they are too long. */
function inputsOf(
  { context, variables }: ShellState,
  args: PartialText[],
  shared: SharedShellScript,
): string | undefined {
  const inputs: [name: string, isAssigned: boolean, values: PartialText[]][] = shared.readsArguments
    ? [["", false, args]]
    : [];
  for (const name of shared.variables) {
    const [assigned, given] = [variables.get(name), context.toolVariable(name)];
    if (assigned) inputs.push([name, true, assigned]);
    if (given !== undefined) inputs.push([name, false, [{ text: given }]]);
  }
  return isShort(inputs.flatMap(([, , values]) => values.map(({ text }) => text))) ? JSON.stringify(inputs) : undefined;
}

/** Replaces a node that carries no information with the shared leaf node, to keep the graph small. */
function compact({ context }: ShellState, node: ScriptNode): ScriptNode {
  return node.next.length > 0 || node.observations || node.unresolvedLoads || node.hasProbes || node.failure
    ? node
    : getLeafNode(context, node.script, node.path);
}
