// Shell scripts. What one reaches may depend on how it is called, so hooks share a visit to it only when all that it
// looked at is the same.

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

/** A call that inherits more text is followed by itself, since telling it from others would cost as much. */
const LONGEST_CALL = 4096;

export interface ShellScriptCall {
  script: Script;
  path: string;
  dialect: Dialect;
  args: PartialText[];
  /** Any of the arguments may be in any place. */
  isShifted?: boolean;
}

function evaluateScript({ script, dialect }: ShellScriptCall, inner: ShellState): void {
  const { files, budget } = inner.context;
  // A shell drops zero bytes.
  const parse = (text: string) => parseShell(text.replaceAll("\0", ""), dialect);
  if (budget.tryChargeOnce(`${dialect} ${script.real}`, getScriptSize(script) >> 3))
    evaluateParsedShell(files.parse(script, dialect, parse), inner, true);
  else markIncomplete(inner.context);
}

/** The script runs in the caller's own shell. */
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

/** The script runs in a shell of its own. Gives the words that it only read. */
export function followShellScript({ shell, cwd }: CommandCall, called: ShellScriptCall): Set<string> {
  return followOrReuseScript(shell, called, cwd, (inner) => evaluateScript(called, inner));
}

/**
 * Follows a script in a child of `shell`, unless a call that it cannot tell from this one has been followed. Gives the
 * words that it only read.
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
  // A visit is not whole if it hit a limit, or passed over a call because this hook had made it before.
  if (shared && !trace.limit && !trace.hasAliases && context.oldestRepeated >= seenBefore) {
    const before = shared.variables.size + Number(shared.readsArguments);
    for (const name of context.readVariables) shared.variables.add(name);
    shared.readsArguments ||= context.readArguments.has(args);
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

/** Which script it is, and where it runs. */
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

/** The same call in the empty project, if it leads to nothing else in this one. The user's scope watches what it leads to. */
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

/** What this call gives for all that the script is known to depend on. Undefined when that is too much. */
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

function compact({ context }: ShellState, node: ScriptNode): ScriptNode {
  return node.next.length > 0 || node.observations || node.unresolvedLoads || node.hasProbes || node.failure
    ? node
    : getLeafNode(context, node.script, node.path);
}
