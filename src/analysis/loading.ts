// Looking for scripts and loading them, at the expense of the hook that is being followed.
import { TOO_MANY_FILES } from "../machine/machine.ts";
import { memo } from "../memo.ts";
import { spend, type Walk } from "./state.ts";
import type { Script, ScriptVisit } from "./trace.ts";

const STEPS_PER_LOOK = 5;

/** Once the budget is spent, everything is missing. */
export function kindOf({ tracer, files, budget }: Walk, path: string): string {
  if (budget.steps < 0) return "missing";
  if (!tracer.looked.has(path)) budget.steps -= STEPS_PER_LOOK;
  tracer.looked.add(path);
  return files.kind(path);
}

/** Whether something other than a folder is there. */
export function isFile(walk: Walk, path: string): boolean {
  const kind = kindOf(walk, path);
  return kind === "file" || kind === "other";
}

export function load(walk: Walk, path: string): Script | null {
  const { tracer, budget } = walk;
  if (budget.files <= 0) walk.trace.limit ??= TOO_MANY_FILES;
  const script = spend(walk, 1) && budget.files > 0 && isFile(walk, path) ? walk.files.load(path) : null;
  if (script && !tracer.loaded.has(script)) {
    tracer.loaded.add(script);
    budget.files--;
  }
  return script;
}

/** A visit that leads nowhere. One object serves every hook. */
export function endAt({ tracer }: Walk, script: Script, path: string): ScriptVisit {
  const byPath = memo(tracer.ends, script, () => new Map<string, ScriptVisit>());
  return memo(byPath, path, () => ({ script, path, next: [] }));
}

/** The file or, in a repository, each one that a checkout on macOS or Windows may put in its place. */
export function withCaseTwins({ files }: Walk, path: string): string[] {
  return files.machine.twins?.(path) ?? [path];
}

/** What a package manager has put there. It is hashed when a hook runs it, and nothing is guessed about it. */
export function isInstalled(path: string): boolean {
  return /\/(?:node_modules|site-packages|\.?venv)\//.test(path);
}
