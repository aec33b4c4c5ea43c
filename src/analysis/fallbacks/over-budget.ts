// Runs the analysis of one script or command within its budget (see context/budget.ts). If the budget runs out, a
// cheaper fallback takes over: it follows the files and commands that a quick skim of the text finds, watches the code
// in the script's folder, and marks the hook as "partly followed".

import { describeInternalError } from "../../machine/errors.ts";
import { dirname, relativeIfInside } from "../../machine/paths.ts";
import { memo } from "../../memo.ts";
import type { ScriptNode, TraceNode } from "../base/trace.ts";
import { type BudgetFrame, getScriptSize } from "../context/budget.ts";
import { followReplayableCall } from "../context/replayable-calls.ts";
import { addUnresolvedLoad, type CommandCall, createIsolatedCall } from "../context/shell-state.ts";
import type { TraceContext } from "../context/trace-context.ts";
import { type SkimResult, skim } from "../source/skim.ts";
import { detectLanguage } from "../tables/languages.ts";
import { watchMentionedFiles } from "./mentioned-files.ts";
import { getScriptFolder, watchFolder } from "./watched-folders.ts";

/** The start of the reason that is shown when the budget has run out. */
const TOO_COMPLEX = "is too long or too complex to follow in full";

const STEPS_PER_NAME = 50;
const STEPS_PER_EXCERPT = 2500;
/** The most working folders that get their own fallback for one script. Further folders reuse the first one's. */
const MAX_FALLBACK_FOLDERS = 16;

/** Runs `follow` with `frame` as the current budget frame. An exception is recorded on the node and not rethrown. */
function runInFrame(context: TraceContext, frame: BudgetFrame, follow: () => void): void {
  const { budget, depth } = context;
  const outer = budget.frame;
  budget.frame = frame;
  try {
    follow();
  } catch (error) {
    frame.node.failure = describeInternalError(error);
    frame.isIncomplete = true;
    context.depth = depth;
  } finally {
    budget.frame = outer;
  }
}

function scheduleFallback(
  context: TraceContext,
  node: TraceNode,
  cwd: string,
  path: string | undefined,
  skimSource: () => SkimResult,
): void {
  // Wait until the hook's command has been followed, because the script may have stopped at the nesting limit.
  context.pendingFallbacks.push(() => {
    const call: CommandCall = createIsolatedCall({ ...context, depth: 0 }, node, cwd, path);
    // Each name and excerpt gets its own steps, under a ceiling that is reserved for fallbacks.
    const { pool } = context.budget;
    const frame = { node, account: { steps: 0 }, allowsCoarse: false, pool, ceiling: pool.fallbackCeiling, parts: [] };
    runInFrame(call.shell.context, frame, () => {
      const folder = getScriptFolder(call.shell);
      const nodeOrReason = folder === undefined ? undefined : watchFolder(call, folder);
      const reason = typeof nodeOrReason === "string" ? `${TOO_COMPLEX}, and ${nodeOrReason}` : TOO_COMPLEX;
      addUnresolvedLoad(call.shell, reason, { isOverBudget: true });
      const { names, excerpts } = skimSource();
      for (const name of names) {
        frame.account.steps = STEPS_PER_NAME;
        watchMentionedFiles(call, [{ text: name }]);
      }
      for (const { text, language } of excerpts) {
        frame.account.steps = STEPS_PER_EXCERPT;
        followReplayableCall(call, (excerptCall) => context.recurse.followCode(excerptCall, { text }, language, []));
      }
    });
  });
}

/** Returns the node that holds a script's fallback. It is cached by script, project and working folder. */
function getFallbackNode(context: TraceContext, { script, path }: ScriptNode, cwd: string): ScriptNode {
  const { files, scope, project, run } = context;
  const key = JSON.stringify([path, script.partName, project, run.pluginRoot, context.followOnly !== undefined]);
  const byFolder = memo(scope.fallbackNodes, key, () => new Map<string, ScriptNode>());
  const cached =
    byFolder.size < MAX_FALLBACK_FOLDERS ? byFolder.get(cwd) : (byFolder.get(cwd) ?? [...byFolder.values()][0]);
  if (cached) return cached;
  const node: ScriptNode = { script, path, next: [] };
  const detected = detectLanguage(files.readStart(script), path);
  const isPart = script.partName !== null;
  const language = !isPart && (detected === "javascript" || detected === "python") ? detected : "posix";
  byFolder.set(cwd, node);
  scheduleFallback(context, node, isPart ? dirname(path) : cwd, path, () =>
    files.parse(script, `skim ${language}`, (text) => skim(text, language)),
  );
  return node;
}

/** Runs `follow` on a script's budget. If that runs out, adds fallbacks for the script and the files it sources. */
export function withScriptBudget(context: TraceContext, node: ScriptNode, cwd: string, follow: () => void): void {
  const { pluginRoot } = context.run;
  const isInPlugin =
    pluginRoot !== undefined && pluginRoot !== context.project && relativeIfInside(pluginRoot, node.path) !== undefined;
  const frame = context.budget.createFrame(node, getScriptSize(node.script), isInPlugin ? pluginRoot : "");
  if (!context.followOnly) context.scope.followedScripts.add(node.script);
  runInFrame(context, frame, follow);
  if (frame.isIncomplete) context.scope.followedScripts.delete(node.script);
  for (const part of frame.isIncomplete ? [node, ...frame.parts] : [])
    node.next.push(getFallbackNode(context, part, cwd));
}

/** Like `withScriptBudget`, for a hook's command. At the end it runs all the fallbacks that are pending. */
export function withCommandBudget(context: TraceContext, text: string, cwd: string, follow: () => void): void {
  const { command } = context.trace;
  const frame = context.budget.createFrame(command, text.length);
  runInFrame(context, frame, follow);
  if (frame.isIncomplete) scheduleFallback(context, command, cwd, undefined, () => skim(text, "posix"));
  for (const part of frame.isIncomplete ? frame.parts : []) command.next.push(getFallbackNode(context, part, cwd));
  for (const run of context.pendingFallbacks) run();
  context.pendingFallbacks.length = 0;
}
