// Follows one script or command within its budget, and stands in for whatever that leaves unfollowed: the files that its
// text plainly names are followed, the code in its folder is watched, and its hook is "partly followed".

import { internalCause } from "../../machine/errors.ts";
import { dirname, relativeIfInside } from "../../machine/paths.ts";
import { memo } from "../../memo.ts";
import { type Frame, sizeOf } from "../context/budget.ts";
import { followSeparately } from "../context/replayable-calls.ts";
import { type Call, callAlone, leaveOpen } from "../context/shell-state.ts";
import { languageOf } from "../languages.ts";
import { ownFolder, watchFolder } from "../neighbourhood.ts";
import { type Skimmed, skim } from "../source/skim.ts";
import type { Walk } from "../state.ts";
import { type ScriptNode, TOO_COMPLEX, type TraceNode } from "../trace.ts";
import { watchNamed } from "./mentioned-files.ts";

const STEPS_PER_NAME = 50;
const STEPS_PER_EXCERPT = 2500;
/** A script that runs in more folders than this has its names looked for from the first ones. */
const MOST_FOLDERS = 16;

function inFrame(walk: Walk, frame: Frame, follow: () => void): void {
  const { budget, depth } = walk;
  const outer = budget.frame;
  budget.frame = frame;
  try {
    follow();
  } catch (error) {
    frame.visit.failure = internalCause(error);
    frame.isCut = true;
    walk.depth = depth;
  } finally {
    budget.frame = outer;
  }
}

function fallBack(walk: Walk, visit: TraceNode, cwd: string, path: string | undefined, text: () => Skimmed): void {
  // This waits until the run has been followed, since the cut may have come from nesting too deeply.
  walk.fallbacks.push(() => {
    const call: Call = callAlone({ ...walk, depth: 0 }, visit, cwd, path);
    // Each item has steps of its own, under a ceiling that only fallbacks draw on.
    const { pool } = walk.budget;
    const frame = { visit, account: { steps: 0 }, allowsCoarse: false, pool, ceiling: pool.forFallbacks, parts: [] };
    inFrame(call.shell.walk, frame, () => {
      const folder = ownFolder(call.shell);
      const watched = folder === undefined ? undefined : watchFolder(call, folder);
      const why = typeof watched === "string" ? `${TOO_COMPLEX}, and ${watched}` : TOO_COMPLEX;
      leaveOpen(call.shell, why, { isOverBudget: true });
      const { names, excerpts } = text();
      for (const name of names) {
        frame.account.steps = STEPS_PER_NAME;
        watchNamed(call, [{ text: name }]);
      }
      for (const { text, language } of excerpts) {
        frame.account.steps = STEPS_PER_EXCERPT;
        followSeparately(call, (own) => walk.recurse.followCode(own, { text }, language, []));
      }
    });
  });
}

/** The fallback is cached for each script, project and working folder. */
function fallbackFor(walk: Walk, { script, path }: ScriptNode, cwd: string): ScriptNode {
  const { files, scope, project, run } = walk;
  const key = JSON.stringify([path, script.npmName, project, run.pluginRoot, walk.only !== undefined]);
  const byFolder = memo(scope.fallbacks, key, () => new Map<string, ScriptNode>());
  const known = byFolder.size < MOST_FOLDERS ? byFolder.get(cwd) : (byFolder.get(cwd) ?? [...byFolder.values()][0]);
  if (known) return known;
  const visit: ScriptNode = { script, path, next: [] };
  const own = languageOf(files.start(script), path);
  const isNpmScript = script.kind === "npm script";
  const language = !isNpmScript && (own === "javascript" || own === "python") ? own : "posix";
  byFolder.set(cwd, visit);
  fallBack(walk, visit, isNpmScript ? dirname(path) : cwd, path, () =>
    files.parse(script, `skim ${language}`, (text) => skim(text, language)),
  );
  return visit;
}

export function followScript(walk: Walk, visit: ScriptNode, cwd: string, follow: () => void): void {
  const { pluginRoot } = walk.run;
  const isInPlugin =
    pluginRoot !== undefined && pluginRoot !== walk.project && relativeIfInside(pluginRoot, visit.path) !== undefined;
  const frame = walk.budget.frameFor(visit, sizeOf(visit.script), isInPlugin ? pluginRoot : "");
  if (!walk.only) walk.scope.followed.add(visit.script);
  inFrame(walk, frame, follow);
  if (frame.isCut) walk.scope.followed.delete(visit.script);
  for (const part of frame.isCut ? [visit, ...frame.parts] : []) visit.next.push(fallbackFor(walk, part, cwd));
}

/** The same for one of a hook's own commands. */
export function followCommand(walk: Walk, text: string, cwd: string, follow: () => void): void {
  const { command } = walk.trace;
  const frame = walk.budget.frameFor(command, text.length);
  inFrame(walk, frame, follow);
  if (frame.isCut) fallBack(walk, command, cwd, undefined, () => skim(text, "posix"));
  for (const part of frame.isCut ? frame.parts : []) command.next.push(fallbackFor(walk, part, cwd));
  for (const run of walk.fallbacks) run();
  walk.fallbacks.length = 0;
}
