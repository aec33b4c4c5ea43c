// Shell scripts. What one reaches may depend on how it is called, so hooks share a visit to it only when all that it
// looked at is the same.

import { memo } from "../../memo.ts";
import { parseShell } from "../../parsers/shell/parser.ts";
import type { Dialect } from "../../parsers/shell/syntax.ts";
import type { Text } from "../base/partial-text.ts";
import { sizeOf } from "../context/budget.ts";
import { inEmptyProject } from "../context/empty-project.ts";
import type { KnownCall, SharedShell } from "../context/shared-results.ts";
import { type Call, childOf, newRecord, type Shell } from "../context/shell-state.ts";
import { followScript } from "../fallbacks/over-budget.ts";
import { endAt } from "../files/file-queries.ts";
import { cutShort } from "../state.ts";
import type { Script, ScriptNode } from "../trace.ts";
import { evaluateParsed, finish } from "./evaluate.ts";

/** A call that inherits more text is followed by itself, since telling it from others would cost as much. */
const LONGEST_CALL = 4096;

export interface ShellScript {
  script: Script;
  path: string;
  dialect: Dialect;
  args: Text[];
  /** Any of the arguments may be in any place. */
  isShifted?: boolean;
}

function evaluateScript({ script, dialect }: ShellScript, inner: Shell): void {
  const { files, budget } = inner.walk;
  // A shell drops zero bytes.
  const parse = (text: string) => parseShell(text.replaceAll("\0", ""), dialect);
  if (budget.tryChargeOnce(`${dialect} ${script.real}`, sizeOf(script) >> 3))
    evaluateParsed(files.parse(script, dialect, parse), inner, true);
  else cutShort(inner.walk);
}

/** The script runs in the caller's own shell. */
export function sourceScript({ shell }: Call, called: ShellScript): void {
  const { script, path, args } = called;
  const visit: ScriptNode = { script, path, next: [] };
  const inner = { ...shell, visit, path, caller: shell.caller ?? shell.path };
  if (args.length > 0) Object.assign(inner, { args, isShifted: called.isShifted });
  shell.walk.budget.addPart(visit);
  evaluateScript(called, inner);
  shell.cwds = inner.cwds;
  shell.lostIn = inner.lostIn;
  shell.visit.next.push(compact(shell, visit));
}

/** The script runs in a shell of its own. Gives the words that it only read. */
export function runScript({ shell, cwd }: Call, called: ShellScript): Set<string> {
  return visitOnce(shell, called, cwd, (inner) => evaluateScript(called, inner));
}

/**
 * Follows a script in a child of `shell`, unless a call that it cannot tell from this one has been followed. Gives the
 * words that it only read.
 */
export function visitOnce(shell: Shell, called: ShellScript, cwd: string, follow: (inner: Shell) => void): Set<string> {
  const { walk } = shell;
  const { trace } = walk;
  const { script, path, dialect, args, isShifted } = called;
  if (walk.only?.has(script) === false) {
    shell.visit.next.push(endAt(walk, script, path));
    return new Set();
  }
  const exported = [...shell.functions].filter(([, { isExported }]) => isExported);
  const place = exported.length > 0 || shell.lostIn || isShifted ? undefined : placeOf(shell, called, cwd);
  const shared = place && walk.shared && memo(walk.shared.shells, place, newSharedShell);
  const known = shared && (knownCall(shell, args, shared) ?? earlierCall(shell, called, place));
  if (known) {
    shell.visit.next.push(known.visit);
    return known.read;
  }
  const { oldestRepeated, readVariables } = walk;
  const seenBefore = walk.seen.size;
  walk.oldestRepeated = Number.POSITIVE_INFINITY;
  walk.readVariables = new Set();

  const made: ScriptNode = { script, path, next: [] };
  let isCut = true;
  const functions = new Map(exported.map(([name, one]) => [name, { ...one, isCovered: true }]));
  const own = { visit: made, dialect, path, cwds: [cwd], args, functions, record: newRecord() };
  const inner = childOf(shell, { ...own, caller: undefined, isShifted, locals: undefined, stdin: undefined });
  followScript(walk, made, cwd, () => {
    follow(inner);
    finish(inner);
    isCut = walk.budget.frame.isCut === true;
  });
  const read = isCut || inner.record.holes.size > 0 ? new Set<string>() : inner.record.read;
  const visit = compact(shell, made);
  shell.visit.next.push(visit);
  // A visit is not whole if it hit a limit, or passed over a call because this hook had made it before.
  if (shared && !trace.limit && !trace.hasAliases && walk.oldestRepeated >= seenBefore) {
    const before = shared.variables.size + Number(shared.readsArguments);
    for (const name of walk.readVariables) shared.variables.add(name);
    shared.readsArguments ||= walk.readArguments.has(args);
    if (shared.variables.size + Number(shared.readsArguments) > before) shared.calls.clear();
    const inputs = inputsOf(shell, args, shared);
    if (inputs) shared.calls.set(inputs, { visit, read });
  }
  for (const name of walk.readVariables) readVariables.add(name);
  walk.readVariables = readVariables;
  walk.oldestRepeated = Math.min(walk.oldestRepeated, oldestRepeated);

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
function placeOf({ walk }: Shell, { script, path, dialect }: ShellScript, cwd: string): string {
  const { project, run, environment } = walk;
  return [path, script.npmName, dialect, cwd, project, run.pluginRoot, environment.key, run.tasksReadFor].join("\0");
}

function newSharedShell(): SharedShell {
  return { variables: new Set(), readsArguments: false, calls: new Map() };
}

function knownCall(
  shell: Shell,
  args: Text[],
  shared: SharedShell,
  respell = (key: string) => key,
): KnownCall | undefined {
  const known = shared.calls.get(respell(inputsOf(shell, args, shared) ?? ""));
  for (const name of known ? shared.variables : []) shell.walk.readVariables.add(name);
  return known;
}

/** The same call in the empty project, if it leads to nothing else in this one. The user's scope watches what it leads to. */
function earlierCall(shell: Shell, { script, path, args }: ShellScript, place: string): KnownCall | undefined {
  const { walk } = shell;
  const shared = walk.earlier?.shells.get(inEmptyProject(walk.project, place));
  const known = shared && knownCall(shell, args, shared, (key) => inEmptyProject(walk.project, key, true));
  return known && walk.earlier?.isStillValid(known.visit) ? { ...known, visit: endAt(walk, script, path) } : undefined;
}

/** What this call gives for all that the script is known to depend on. Undefined when that is too much. */
function inputsOf({ walk, variables }: Shell, args: Text[], shared: SharedShell): string | undefined {
  const inputs: [name: string, isAssigned: boolean, values: Text[]][] = shared.readsArguments
    ? [["", false, args]]
    : [];
  for (const name of shared.variables) {
    const [assigned, given] = [variables.get(name), walk.toolVariable(name)];
    if (assigned) inputs.push([name, true, assigned]);
    if (given !== undefined) inputs.push([name, false, [{ text: given }]]);
  }
  return isShort(inputs.flatMap(([, , values]) => values.map(({ text }) => text))) ? JSON.stringify(inputs) : undefined;
}

function compact({ walk }: Shell, visit: ScriptNode): ScriptNode {
  return visit.next.length > 0 || visit.observations || visit.unresolvedLoads || visit.hasProbes || visit.failure
    ? visit
    : endAt(walk, visit.script, visit.path);
}
