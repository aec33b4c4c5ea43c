// Shell scripts. What one reaches may depend on how it is called, so hooks share a visit to it only when all that it
// could have depended on is the same.
import { parseShell } from "../formats/shell/parser.ts";
import type { Dialect } from "../formats/shell/syntax.ts";
import { memo } from "../memo.ts";
import { evaluateParsed } from "./evaluate.ts";
import { endAt } from "./loading.ts";
import { type Call, childOf, type Shell, type Text } from "./state.ts";
import type { Script, ScriptVisit } from "./trace.ts";

/** A call that inherits more is followed by itself, since telling it from others would cost as much. */
const MOST_VARIABLES = 32;
const LONGEST_CALL = 4096;

export interface ShellScript {
  script: Script;
  path: string;
  dialect: Dialect;
  args: Text[];
}

function evaluateScript({ script, dialect }: ShellScript, inner: Shell): void {
  const { files } = inner.walk;
  const parse = () => parseShell(files.text(script), dialect);
  evaluateParsed(memo(files.parsedShell, dialect + script.real, parse), inner);
}

/** The script runs in the caller's own shell. */
export function sourceScript({ shell }: Call, called: ShellScript): void {
  const { script, path, args } = called;
  const visit: ScriptVisit = { script, path, next: [] };
  const inner = { ...shell, visit, path, caller: shell.caller ?? shell.path };
  if (args.length > 0) inner.args = args;
  evaluateScript(called, inner);
  shell.cwds = inner.cwds;
  shell.visit.next.push(compact(shell, visit));
}

/** The script runs in a shell of its own. */
export function runScript(call: Call, called: ShellScript): void {
  const { shell, cwd } = call;
  const { walk } = shell;
  const { trace, dataArguments } = walk;
  const { script, path, dialect, args } = called;
  const anyArguments = walk.shared && keyOf(call, called);
  const theseArguments = anyArguments && anyArguments + JSON.stringify(args);
  const known = theseArguments && (walk.shared?.shells.get(anyArguments) ?? walk.shared?.shells.get(theseArguments));
  if (known) {
    shell.visit.next.push(known.visit);
    trace.needsProject ||= known.needsProject;
    for (const name of known.functions) shell.functions.add(name);
    for (const text of known.dataArguments) dataArguments.add(text);
    return;
  }
  const outer = { seen: walk.seen.size, oldestRepeated: walk.oldestRepeated, needsProject: trace.needsProject };
  walk.oldestRepeated = Number.POSITIVE_INFINITY;
  trace.needsProject = false;
  const made: ScriptVisit = { script, path, next: [] };
  evaluateScript(called, childOf(shell, { visit: made, dialect, path, caller: undefined, cwds: [cwd], args }));
  const visit = compact(shell, made);
  shell.visit.next.push(visit);
  // A visit is not whole if it was cut short, or passed over a call because this hook had made it before.
  if (theseArguments && !trace.limit && walk.budget.steps >= 0 && walk.oldestRepeated >= outer.seen) {
    walk.shared?.shells.set(walk.readArguments.has(args) ? theseArguments : anyArguments, {
      visit,
      needsProject: trace.needsProject,
      functions: [...shell.functions],
      dataArguments: [...dataArguments],
    });
  }
  walk.oldestRepeated = Math.min(walk.oldestRepeated, outer.oldestRepeated);
  trace.needsProject ||= outer.needsProject;
}

/** All that a script inherits, but for its arguments. Undefined when that is too much. */
function keyOf({ shell, cwd }: Call, { path, dialect, args }: ShellScript): string | undefined {
  const { walk, variables, functions } = shell;
  if (variables.size + functions.size + walk.dataArguments.size > MOST_VARIABLES) return undefined;
  const texts = [...variables.values(), args].flat().map(({ text }) => text);
  const length = [...texts, ...functions, ...walk.dataArguments].reduce((sum, text) => sum + text.length + 1, 0);
  if (length > LONGEST_CALL) return undefined;
  const { project, run, dataArguments } = walk;
  const inherited = [[...variables], [...functions], [...dataArguments]];
  return JSON.stringify([path, dialect, cwd, project, run.variables, run.pluginRoot, inherited]);
}

function compact({ walk }: Shell, visit: ScriptVisit): ScriptVisit {
  return visit.next.length > 0 || visit.observations ? visit : endAt(walk, visit.script, visit.path);
}
