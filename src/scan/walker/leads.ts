// Processes what readers return. Findings are recorded, and read requests are carried out, which yields further
// results.

import type { Finding } from "../../readers/api/finding.ts";
import type { ReadContext, SettingsFile } from "../../readers/api/read-context.ts";
import type {
  CodeRequest,
  EachProjectRequest,
  MovedFolderRequest,
  ProjectRequest,
  Result,
  Results,
  RootRequest,
} from "../../readers/api/results.ts";
import type { Format } from "../../readers/api/tool.ts";
import { find, isFolder } from "./find.ts";
import { open } from "./open.ts";
import { type Allowance, addFinding, charge, guarded, isSpent, mayFollow, newAllowance, type Walk } from "./walk.ts";

/** Fetches the source code that a reader has requested. */
export type SourcesOf = (lead: CodeRequest) => Parameters<CodeRequest["read"]>[0];

/** A walk, with the data that is needed to carry out read requests. */
export interface Follower extends Walk {
  /** Absent in a scan that follows no scripts. */
  sourcesOf: SourcesOf | undefined;
  /** The keys of the "once" requests that have already been carried out. */
  done: Set<string>;
  /** Further projects to read after the current one, such as the folders that a `.code-workspace` lists. */
  projects: ProjectRequest[];
  /** Requests to read a tool's locations from another project root or a moved folder. These are deferred too. */
  roots: (RootRequest | MovedFolderRequest)[];
  /** Requests from the user's scopes to carry out in every project. The whole scan shares this list. */
  forProjects: EachProjectRequest[];
}

export function take(walk: Follower, allowance: Allowance, results: Results): void {
  for (const result of results) takeOne(walk, allowance, result);
}

function takeOne(walk: Follower, allowance: Allowance, result: Result): void {
  if (result.kind === "finding") {
    addFinding(walk, result);
    return;
  }
  const context = "context" in result ? result.context : result.file.context;
  const path =
    "file" in result
      ? result.file.path
      : "base" in result
        ? result.base
        : "root" in result
          ? result.root
          : context.base;
  guarded(walk, context, path, () => follow(walk, allowance, context, result));
}

function follow(walk: Follower, allowance: Allowance, context: ReadContext, result: Exclude<Result, Finding>): void {
  switch (result.kind) {
    case "once":
      if (walk.done.size < walk.done.add(result.key).size) take(walk, allowance, result.read());
      break;
    case "part":
      for (const inner of isSpent(walk, result.file) ? [] : result.read()) {
        takeOne(walk, allowance, inner);
        if (isSpent(walk, result.file)) break;
      }
      break;
    case "files": {
      const { base, pattern, format, namedIn } = result;
      if (namedIn !== undefined && !mayFollow(walk, allowance, context, namedIn)) break;
      const files = openAll(walk, allowance, context, base, pattern, format);
      for (const some of result.isSeparate ? files.map((file) => [file]) : [files])
        guarded(walk, context, some[0]?.path ?? base, () => take(walk, allowance, result.read(some)));
      break;
    }
    case "folders":
      take(walk, allowance, result.read(foldersIn(walk, allowance, context, result.base, result.pattern)));
      break;
    case "plugin":
      if (!isFolder(walk, context, result.root) || !mayFollow(walk, allowance, context, result.root)) break;
      take(walk, newAllowance(allowance.inAll), result.read(context));
      break;
    case "code": {
      const mayRead = (): boolean => mayFollow(walk, allowance, context, result.file.path);
      if (!mayRead()) break;
      const sources = walk.sourcesOf?.(result) ?? [];
      const stop = sources.findIndex((_source, index) => index > 0 && !mayRead());
      take(walk, allowance, result.read(stop === -1 ? sources : sources.slice(0, stop)));
      break;
    }
    case "each project":
      if (context.project === undefined) walk.forProjects.push(result);
      else take(walk, allowance, result.read(context, context.project));
      break;
    case "root":
    case "moved":
      walk.roots.push(result);
      break;
    case "project": {
      const { file } = result;
      // The listing file is read again with each folder, so its size is charged each time.
      if (!mayFollow(walk, allowance, context, file.path) || !charge(walk, file, file.opened.bytes.length)) break;
      walk.projects.push(result);
    }
  }
}

/** Opens every settings file below `base` that matches the pattern. */
export function openAll(
  walk: Walk,
  allowance: Allowance,
  context: ReadContext,
  base: string,
  pattern: string,
  format: Format,
): SettingsFile[] {
  const paths = find(walk, allowance, context, base, pattern);

  const files: SettingsFile[] = [];
  for (const path of paths) for (const file of open(walk, context, path, format)) files.push(file);
  return files;
}

export function foldersIn(
  walk: Walk,
  allowance: Allowance,
  context: ReadContext,
  base: string,
  pattern: string,
): string[] {
  return find(walk, allowance, context, base, pattern).filter((path) => isFolder(walk, context, path));
}
