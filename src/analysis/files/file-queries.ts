// Looking for scripts and loading them. A question about a path that may be in the empty project must be asked here, so
// that it becomes a probe.

import { isFailure, TOO_MANY_FILES } from "../../machine/machine.ts";
import { ancestors, join } from "../../machine/paths.ts";
import { memo } from "../../memo.ts";
import { Table } from "../../parsers/value.ts";
import { MAX_LISTED_NAMES } from "../context/budget.ts";
import { isPlaceholder, isPlaceholderFolder } from "../context/empty-project.ts";
import { createPathTest, recordProbe } from "../context/probes.ts";
import type { Package } from "../script-files.ts";
import type { TraceContext } from "../state.ts";
import type { Script, ScriptNode } from "../trace.ts";

/** What a script earns for its caller, whose work on it is in proportion to the number of scripts. */
const STEPS_PER_LOAD = 20;
const TOO_MANY_NAMES = `more than ${MAX_LISTED_NAMES / 1_000_000},000,000 names in the folders that it searches`;

export function getFileKind(context: TraceContext, path: string): string {
  if (!isPlaceholder(path)) return context.files.kind(path);
  if (isPlaceholderFolder(path)) return "folder";
  recordProbe(context, `kind ${path}`, () => createPathTest(path, (real, at) => getFileKind(real, at) !== "missing"));
  return "missing";
}

/** Whether something other than a folder is there. */
export function isFile(context: TraceContext, path: string): boolean {
  const kind = getFileKind(context, path);
  return kind === "file" || kind === "other";
}

/** The path with its links resolved; as it is, if nothing is there. */
export function getRealPath(context: TraceContext, path: string): string {
  if (!isPlaceholder(path)) return context.files.real(path);
  if (!isPlaceholderFolder(path))
    recordProbe(context, `real ${path}`, () => createPathTest(path, (real, at) => getRealPath(real, at) !== at));
  return path;
}

/** The names in a folder, those that match, or those that may be folders. */
export function listFolder(context: TraceContext, folder: string, wanted?: RegExp | "folders"): string[] {
  if (isPlaceholder(folder)) {
    recordProbe(context, `names ${wanted} ${folder}`, () =>
      createPathTest(folder, (real, at) => listFolder(real, at, wanted).length > 0),
    );
    return [];
  }
  const { budget, files } = context;
  const listed = budget.names > 0 ? files.list(folder, wanted) : [];
  const names = listed === undefined || isFailure(listed) ? [] : listed;
  budget.names -= 20 + names.length;
  if (budget.names <= 0) context.trace.limit ??= TOO_MANY_NAMES;
  return names;
}

export function readPackage(context: TraceContext, path: string): Package | null {
  return getFileKind(context, path) === "missing" ? null : context.files.package(path);
}

/** The text of a file that is not code, such as a runtime's settings; empty if there is none. */
export function readSettingsText(context: TraceContext, path: string): string {
  const text = getFileKind(context, path) === "file" ? context.files.settings(path) : "";
  if (context.budget.isFirstUse(`settings ${path}`)) context.budget.earn(text.length);
  return text;
}

export function loadScript(context: TraceContext, path: string): Script | null {
  const { scope, budget } = context;
  if (budget.files <= 0) context.trace.limit ??= TOO_MANY_FILES;
  const script = budget.files > 0 && isFile(context, path) ? context.files.load(path) : null;
  if (script && !scope.loaded.has(script)) {
    scope.loaded.add(script);
    budget.files--;
    budget.earn(STEPS_PER_LOAD);
  }
  return script;
}

/** A visit that leads nowhere. One object serves every hook. */
export function getLeafNode({ scan }: TraceContext, script: Script, path: string): ScriptNode {
  const byPath = memo(scan.ends, script, () => new Map<string, ScriptNode>());
  return memo(byPath, path, () => ({ script, path, next: [] }));
}

/** The file or, in a repository, each one that a checkout on macOS or Windows may put in its place. */
export function listCaseVariants({ files }: TraceContext, path: string): string[] {
  return files.machine.twins?.(path) ?? [path];
}

/** The nearest file of one of these names, in the folder or above it. */
export function findNearestFile(context: TraceContext, folder: string, names: readonly string[]): string | undefined {
  for (const above of ancestors(folder))
    for (const name of names) if (isFile(context, join(above, name))) return join(above, name);
  return undefined;
}

export function readSettingsTable(context: TraceContext, path: string | undefined): Table {
  return path !== undefined && getFileKind(context, path) === "file" ? context.files.table(path) : new Table();
}
