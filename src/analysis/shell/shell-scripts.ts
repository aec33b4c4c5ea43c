// Follows a shell script that is run or sourced. What a script reaches may depend on its arguments and variables, so
// hooks share its node only if they agree on every input that the script reads. For example, if a script reads only
// `$MODE`, all calls with the same `$MODE` share one node, whatever their arguments.

import { memo } from "../../memo.ts";
import { parseShell } from "../../parsers/shell/parser.ts";
import type { Dialect } from "../../parsers/shell/syntax.ts";
import type { PartialText } from "../base/partial-text.ts";
import type { Script, ScriptNode } from "../base/trace.ts";
import { getScriptSize } from "../context/budget.ts";
import { toEmptyProjectKey } from "../context/empty-project.ts";
import type { CachedCall, SharedShellScript } from "../context/shared-results.ts";
import { type CommandCall, createChildShell, createShellRecord, type ShellState } from "../context/shell-state.ts";
import { markIncomplete } from "../context/trace-context.ts";
import { withScriptBudget } from "../fallbacks/over-budget.ts";
import { getLeafNode } from "../files/file-queries.ts";
import { evaluateParsedShell, finishShell } from "./evaluate.ts";

/** A call with more input text than this is not cached, since comparing the text would cost as much as following it. */
const MAX_CACHE_KEY_LENGTH = 4096;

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
export function followSourcedScript({ shell }: CommandCall, scriptCall: ShellScriptCall): void {
  const { script, path, args } = scriptCall;
  const node: ScriptNode = { script, path, next: [] };
  const inner = { ...shell, node, path, caller: shell.caller ?? shell.path };
  if (args.length > 0) Object.assign(inner, { args, isShifted: scriptCall.isShifted });
  shell.context.budget.addPart(node);
  evaluateScript(scriptCall, inner);
  shell.cwds = inner.cwds;
  shell.unknownCwd = inner.unknownCwd;
  shell.node.next.push(compactNode(shell, node));
}

/** Follows a script that runs in a new shell. Returns the words that it passed to read-only programs. */
export function followShellScript({ shell, cwd }: CommandCall, scriptCall: ShellScriptCall): Set<string> {
  return followOrReuseScript(shell, scriptCall, cwd, (inner) => evaluateScript(scriptCall, inner));
}

/**
 * Runs `follow` in a child of `shell`, or reuses the node of an equivalent earlier call. Returns the words that the
 * script passed to read-only programs.
 */
export function followOrReuseScript(
  shell: ShellState,
  scriptCall: ShellScriptCall,
  cwd: string,
  follow: (inner: ShellState) => void,
): Set<string> {
  const { context } = shell;
  const { trace } = context;
  const { script, path, dialect, args, isShifted } = scriptCall;
  if (context.followOnly?.has(script) === false) {
    shell.node.next.push(getLeafNode(context, script, path));
    return new Set();
  }
  const exported = [...shell.functions].filter(([, { isExported }]) => isExported);
  const scriptKey =
    exported.length > 0 || shell.unknownCwd || isShifted ? undefined : buildScriptKey(shell, scriptCall, cwd);
  const shared = scriptKey && context.shared && memo(context.shared.shells, scriptKey, createSharedShellScript);
  const cached = shared && (findCachedCall(shell, args, shared) ?? findEmptyProjectCall(shell, scriptCall, scriptKey));
  if (cached) {
    shell.node.next.push(cached.node);
    return cached.readOnlyWords;
  }
  const { oldestRepeatedStep, readVariables } = context;
  const seenBefore = context.seenSteps.size;
  context.oldestRepeatedStep = Number.POSITIVE_INFINITY;
  context.readVariables = new Set();

  const newNode: ScriptNode = { script, path, next: [] };
  let isIncomplete = true;
  const functions = new Map(exported.map(([name, shellFunction]) => [name, { ...shellFunction, isCovered: true }]));
  const childFields = { node: newNode, dialect, path, cwds: [cwd], args, functions, record: createShellRecord() };
  const inner = createChildShell(shell, {
    ...childFields,
    caller: undefined,
    isShifted,
    locals: undefined,
    stdin: undefined,
  });
  withScriptBudget(context, newNode, cwd, () => {
    follow(inner);
    finishShell(inner);
    isIncomplete = context.budget.frame.isIncomplete === true;
  });
  const readOnlyWords =
    isIncomplete || inner.record.dynamicLoads.size > 0 ? new Set<string>() : inner.record.readOnlyWords;
  const node = compactNode(shell, newNode);
  shell.node.next.push(node);
  // Do not cache a node that may be incomplete: the trace hit a limit, or the script skipped a step that this hook had
  // taken before the script began.
  if (shared && !trace.limit && !trace.hasAliases && context.oldestRepeatedStep >= seenBefore) {
    const inputCountBefore = shared.variables.size + Number(shared.readsArguments);
    for (const name of context.readVariables) shared.variables.add(name);
    shared.readsArguments ||= context.readArguments.has(args);
    // The cached calls are keyed by the inputs known so far, so a newly found input makes their keys invalid.
    if (shared.variables.size + Number(shared.readsArguments) > inputCountBefore) shared.calls.clear();
    const inputs = buildInputKey(shell, args, shared);
    if (inputs) shared.calls.set(inputs, { node, readOnlyWords });
  }
  for (const name of context.readVariables) readVariables.add(name);
  context.readVariables = readVariables;
  context.oldestRepeatedStep = Math.min(context.oldestRepeatedStep, oldestRepeatedStep);

  return readOnlyWords;
}

function isShort(texts: Iterable<string>): boolean {
  let length = 0;
  for (const text of texts) {
    length += text.length + 16;
    if (length > MAX_CACHE_KEY_LENGTH) return false;
  }
  return true;
}

/** Returns the key of `SharedResults.shells`: the script, and the folder, project and environment that it runs in. */
function buildScriptKey({ context }: ShellState, { script, path, dialect }: ShellScriptCall, cwd: string): string {
  const { project, run, environment } = context;
  return [path, script.partName, dialect, cwd, project, run.pluginRoot, environment.key, run.tasksReadFor].join("\0");
}

function createSharedShellScript(): SharedShellScript {
  return { variables: new Set(), readsArguments: false, calls: new Map() };
}

function findCachedCall(
  shell: ShellState,
  args: PartialText[],
  shared: SharedShellScript,
  convertKey = (key: string) => key,
): CachedCall | undefined {
  const cached = shared.calls.get(convertKey(buildInputKey(shell, args, shared) ?? ""));
  for (const name of cached ? shared.variables : []) shell.context.readVariables.add(name);
  return cached;
}

/**
 * Finds the same call in the empty project, provided that its result also holds in this project. The user scope
 * already watches what that call reaches, so a leaf node is enough here.
 */
function findEmptyProjectCall(
  shell: ShellState,
  { script, path, args }: ShellScriptCall,
  scriptKey: string,
): CachedCall | undefined {
  const { context } = shell;
  const shared = context.emptyProject?.shells.get(toEmptyProjectKey(context.project, scriptKey));
  const cached = shared && findCachedCall(shell, args, shared, (key) => toEmptyProjectKey(context.project, key, true));
  return cached && context.emptyProject?.isStillValid(cached.node)
    ? { ...cached, node: getLeafNode(context, script, path) }
    : undefined;
}

/** Returns this call's values for all inputs that the script is known to read, or undefined if they are too long. */
function buildInputKey(
  { context, variables }: ShellState,
  args: PartialText[],
  shared: SharedShellScript,
): string | undefined {
  const inputs: [name: string, isAssigned: boolean, values: PartialText[]][] = shared.readsArguments
    ? [["", false, args]]
    : [];
  for (const name of shared.variables) {
    const [assigned, toolValue] = [variables.get(name), context.getToolVariable(name)];
    if (assigned) inputs.push([name, true, assigned]);
    if (toolValue !== undefined) inputs.push([name, false, [{ text: toolValue }]]);
  }
  return isShort(inputs.flatMap(([, , values]) => values.map(({ text }) => text))) ? JSON.stringify(inputs) : undefined;
}

/** Replaces a node that carries no information with the shared leaf node, to keep the graph small. */
function compactNode({ context }: ShellState, node: ScriptNode): ScriptNode {
  return node.next.length > 0 || node.observations || node.unresolvedLoads || node.hasLookups || node.failure
    ? node
    : getLeafNode(context, node.script, node.path);
}
