// Looking for scripts and loading them. A question about a path that may be in the empty project must be asked here, so
// that it becomes a probe.

import { isFailure, TOO_MANY_FILES } from "../../machine/machine.ts";
import { ancestors, join } from "../../machine/paths.ts";
import { memo } from "../../memo.ts";
import { Table } from "../../parsers/value.ts";
import { MOST_NAMES } from "../context/budget.ts";
import { isPlaceholder, isPlaceholderFolder } from "../context/empty-project.ts";
import { atPath, probe } from "../context/probes.ts";
import type { Package } from "../script-files.ts";
import type { Walk } from "../state.ts";
import type { Script, ScriptNode } from "../trace.ts";

/** What a script earns for its caller, whose work on it is in proportion to the number of scripts. */
const STEPS_PER_LOAD = 20;
const TOO_MANY_NAMES = `more than ${MOST_NAMES / 1_000_000},000,000 names in the folders that it searches`;

export function kindOf(walk: Walk, path: string): string {
  if (!isPlaceholder(path)) return walk.files.kind(path);
  if (isPlaceholderFolder(path)) return "folder";
  probe(walk, `kind ${path}`, () => atPath(path, (real, at) => kindOf(real, at) !== "missing"));
  return "missing";
}

/** Whether something other than a folder is there. */
export function isFile(walk: Walk, path: string): boolean {
  const kind = kindOf(walk, path);
  return kind === "file" || kind === "other";
}

/** The path with its links resolved; as it is, if nothing is there. */
export function realOf(walk: Walk, path: string): string {
  if (!isPlaceholder(path)) return walk.files.real(path);
  if (!isPlaceholderFolder(path))
    probe(walk, `real ${path}`, () => atPath(path, (real, at) => realOf(real, at) !== at));
  return path;
}

/** The names in a folder, those that match, or those that may be folders. */
export function namesIn(walk: Walk, folder: string, wanted?: RegExp | "folders"): string[] {
  if (isPlaceholder(folder)) {
    probe(walk, `names ${wanted} ${folder}`, () => atPath(folder, (real, at) => namesIn(real, at, wanted).length > 0));
    return [];
  }
  const { budget, files } = walk;
  const listed = budget.names > 0 ? files.list(folder, wanted) : [];
  const names = listed === undefined || isFailure(listed) ? [] : listed;
  budget.names -= 20 + names.length;
  if (budget.names <= 0) walk.trace.limit ??= TOO_MANY_NAMES;
  return names;
}

export function packageAt(walk: Walk, path: string): Package | null {
  return kindOf(walk, path) === "missing" ? null : walk.files.package(path);
}

/** The text of a file that is not code, such as a runtime's settings; empty if there is none. */
export function settingsAt(walk: Walk, path: string): string {
  const text = kindOf(walk, path) === "file" ? walk.files.settings(path) : "";
  if (walk.budget.isFirstUse(`settings ${path}`)) walk.budget.earn(text.length);
  return text;
}

export function load(walk: Walk, path: string): Script | null {
  const { scope, budget } = walk;
  if (budget.files <= 0) walk.trace.limit ??= TOO_MANY_FILES;
  const script = budget.files > 0 && isFile(walk, path) ? walk.files.load(path) : null;
  if (script && !scope.loaded.has(script)) {
    scope.loaded.add(script);
    budget.files--;
    budget.earn(STEPS_PER_LOAD);
  }
  return script;
}

/** A visit that leads nowhere. One object serves every hook. */
export function endAt({ tracer }: Walk, script: Script, path: string): ScriptNode {
  const byPath = memo(tracer.ends, script, () => new Map<string, ScriptNode>());
  return memo(byPath, path, () => ({ script, path, next: [] }));
}

/** The file or, in a repository, each one that a checkout on macOS or Windows may put in its place. */
export function withCaseTwins({ files }: Walk, path: string): string[] {
  return files.machine.twins?.(path) ?? [path];
}

/** The nearest file of one of these names, in the folder or above it. */
export function nearest(walk: Walk, folder: string, names: readonly string[]): string | undefined {
  for (const above of ancestors(folder))
    for (const name of names) if (isFile(walk, join(above, name))) return join(above, name);
  return undefined;
}

export function tableAt(walk: Walk, path: string | undefined): Table {
  return path !== undefined && kindOf(walk, path) === "file" ? walk.files.table(path) : new Table();
}
