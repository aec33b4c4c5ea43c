// The files/ folder turns words into paths, and looks those paths up. resolve-path.ts resolves one argument,
// match-globs.ts expands patterns, and search-paths.ts searches PATH. The other files find packages and fill in
// variables.
//
// This file has the basic queries. Use them for any path that may be in the empty project, because they record the
// lookups (see context/project-lookups.ts). Without a lookup, a user's hook would miss that file in every real project.

import { isFailure, TOO_MANY_FILES } from "../../machine/machine.ts";
import { ancestors, join } from "../../machine/paths.ts";
import { memo } from "../../memo.ts";
import { Table } from "../../parsers/common/value.ts";
import { hasVersion } from "../base/sections.ts";
import type { Script, ScriptNode } from "../base/trace.ts";
import { MAX_LISTED_NAMES } from "../context/budget.ts";
import { isPlaceholder, isPlaceholderFolder } from "../context/empty-project.ts";
import { createPathTest, recordLookup } from "../context/project-lookups.ts";
import type { Package } from "../context/script-files.ts";
import type { TraceContext } from "../context/trace-context.ts";

/** The steps that a script earns for each file that it loads, since its work grows with the number of files. */
const STEPS_PER_LOAD = 20;
const TOO_MANY_NAMES = `more than ${MAX_LISTED_NAMES / 1_000_000},000,000 names in the folders that it searches`;

export function getFileKind(context: TraceContext, path: string): string {
  if (!isPlaceholder(path)) return context.files.getKind(path);
  if (isPlaceholderFolder(path)) return "folder";
  recordLookup(context, `kind ${path}`, () =>
    createPathTest(path, (inProject, realPath) => getFileKind(inProject, realPath) !== "missing"),
  );
  return "missing";
}

/** Whether the path exists and is not a folder. */
export function isFile(context: TraceContext, path: string): boolean {
  const kind = getFileKind(context, path);
  return kind === "file" || kind === "other";
}

/** Returns the path with its links resolved, or unchanged if it does not exist. */
export function getRealPath(context: TraceContext, path: string): string {
  if (!isPlaceholder(path)) return context.files.getRealPath(path);
  if (!isPlaceholderFolder(path))
    recordLookup(context, `real ${path}`, () =>
      createPathTest(path, (inProject, realPath) => getRealPath(inProject, realPath) !== realPath),
    );
  return path;
}

/** Lists the names in a folder. `filter` narrows them to those that match a pattern, or that may be folders. */
export function listFolder(context: TraceContext, folder: string, filter?: RegExp | "folders"): string[] {
  if (isPlaceholder(folder)) {
    recordLookup(context, `names ${filter} ${folder}`, () =>
      createPathTest(folder, (inProject, realPath) => listFolder(inProject, realPath, filter).length > 0),
    );
    return [];
  }
  const { budget, files } = context;
  const listing = budget.remainingNames > 0 ? files.list(folder, filter) : [];
  const names = listing === undefined || isFailure(listing) ? [] : listing;
  budget.remainingNames -= 20 + names.length;
  if (budget.remainingNames <= 0) context.trace.limit ??= TOO_MANY_NAMES;
  return names;
}

export function loadPackageJson(context: TraceContext, path: string): Package | null {
  return getFileKind(context, path) === "missing" ? null : context.files.readPackage(path);
}

/** Returns the text of a file that is not code, such as `.npmrc`, or "" if there is no such file. */
export function readSettingsText(context: TraceContext, path: string): string {
  const text = getFileKind(context, path) === "file" ? context.files.readText(path) : "";
  if (context.budget.isFirstUse(`settings ${path}`)) context.budget.earn(text.length);
  return text;
}

/** Loads a file as a script. Returns null if there is no such file, or if the hook has reached its file limit. */
export function loadScript(context: TraceContext, path: string): Script | null {
  const { scope, budget } = context;
  if (budget.remainingFiles <= 0) context.trace.limit ??= TOO_MANY_FILES;
  const script = budget.remainingFiles > 0 && isFile(context, path) ? context.files.load(path) : null;
  if (script && !scope.loadedScripts.has(script)) {
    scope.loadedScripts.add(script);
    budget.remainingFiles--;
    budget.earn(STEPS_PER_LOAD);
  }
  return script && hasVersion(path) ? context.files.omitVersion(script) : script;
}

/** Returns a node that reaches nothing further. All hooks share it, so it must not be modified. */
export function getLeafNode({ scan }: TraceContext, script: Script, path: string): ScriptNode {
  const byPath = memo(scan.leafNodes, script, () => new Map<string, ScriptNode>());
  return memo(byPath, path, () => ({ script, path, next: [] }));
}

/** Returns the path and, in a git revision, any that differ only in case and may replace it on macOS or Windows. */
export function listCaseVariants({ files }: TraceContext, path: string): string[] {
  return files.machine.findCaseVariants?.(path) ?? [path];
}

/** Returns the nearest file with one of these names, in the folder or above it. */
export function findNearestFile(context: TraceContext, folder: string, names: readonly string[]): string | undefined {
  for (const ancestor of ancestors(folder))
    for (const name of names) if (isFile(context, join(ancestor, name))) return join(ancestor, name);
  return undefined;
}

export function readSettingsTable(context: TraceContext, path: string | undefined): Table {
  return path !== undefined && getFileKind(context, path) === "file"
    ? context.files.readSettings(path).table
    : new Table();
}
