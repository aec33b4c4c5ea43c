// Processes what readers return. Findings are recorded, and read requests are carried out recursively.

import { listProjectSubfolders } from "../../machine/project-subfolders.ts";
import type { Finding } from "../../readers/api/finding.ts";
import type { ReadContext, SettingsFile } from "../../readers/api/read-context.ts";
import type {
  CodeRequest,
  EachProjectRequest,
  FlaggedFileKind,
  FlaggedLinesRequest,
  MovedFolderRequest,
  ProjectRequest,
  Result,
  Results,
  RootRequest,
} from "../../readers/api/results.ts";
import type { Format } from "../../readers/api/tool.ts";
import { expandPattern, isFolder } from "./glob.ts";
import { openSettingsFile } from "./settings-file.ts";
import {
  addFinding,
  catchAsGap,
  createFileBudget,
  type FileBudget,
  isOverCharacterBudget,
  tryChargeCharacters,
  tryChargeFile,
  type Walk,
} from "./walk.ts";

/** Fetches the source code that a reader has requested. */
export type SourceReader = (request: CodeRequest) => Parameters<CodeRequest["read"]>[0];

/** Reads a file that is watched only for signals. Returns its findings or its gap, or undefined if it is missing. */
export type FlaggedFileReader = (context: ReadContext, path: string, kind: FlaggedFileKind) => Finding[] | undefined;

/** A walk, with the data that is needed to carry out read requests. */
export interface RequestWalk extends Walk {
  /** Absent in a scan that follows no scripts. */
  readSources: SourceReader | undefined;
  /** Absent in a scan without `--deep`. */
  readFlaggedFile: FlaggedFileReader | undefined;
  /** The keys of the "once" requests that have already been carried out. */
  doneKeys: Set<string>;
  /** Further projects to read after the current one, such as the folders that a `.code-workspace` lists. */
  projectRequests: ProjectRequest[];
  /** Requests to read a tool's locations from another project root or a moved folder. These are deferred too. */
  rootRequests: (RootRequest | MovedFolderRequest)[];
  /** Requests from the user's scopes to carry out in every project. The whole scan shares this list. */
  eachProjectRequests: EachProjectRequest[];
}

export function processResults(walk: RequestWalk, budget: FileBudget, results: Results): void {
  for (const result of results) processResult(walk, budget, result);
}

function processResult(walk: RequestWalk, budget: FileBudget, result: Result): void {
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
  catchAsGap(walk, context, path, () => runRequest(walk, budget, context, result));
}

function runRequest(
  walk: RequestWalk,
  budget: FileBudget,
  context: ReadContext,
  result: Exclude<Result, Finding>,
): void {
  switch (result.kind) {
    case "once":
      if (walk.doneKeys.size < walk.doneKeys.add(result.key).size) processResults(walk, budget, result.read());
      break;
    case "part":
      for (const inner of isOverCharacterBudget(walk, result.file) ? [] : result.read()) {
        processResult(walk, budget, inner);
        if (isOverCharacterBudget(walk, result.file)) break;
      }
      break;
    case "files": {
      const { base, pattern, format, namedIn } = result;
      if (namedIn !== undefined && !tryChargeFile(walk, budget, context, namedIn)) break;
      const files = openMatchingFiles(walk, budget, context, base, pattern, format);
      for (const batch of result.isReadSeparately ? files.map((file) => [file]) : [files])
        catchAsGap(walk, context, batch[0]?.path ?? base, () => processResults(walk, budget, result.read(batch)));
      break;
    }
    case "folders":
      processResults(
        walk,
        budget,
        result.read(findMatchingFolders(walk, budget, context, result.base, result.pattern)),
      );
      break;
    case "flagged lines":
      readFlaggedLines(walk, budget, result);
      break;
    case "plugin":
      if (!isFolder(walk, context, result.root) || !tryChargeFile(walk, budget, context, result.root)) break;
      processResults(walk, createFileBudget(budget.total), result.read(context));
      break;
    case "code": {
      const mayRead = (): boolean => tryChargeFile(walk, budget, context, result.file.path);
      if (!mayRead()) break;
      const sources = walk.readSources?.(result) ?? [];
      const stopIndex = sources.findIndex((_source, index) => index > 0 && !mayRead());
      processResults(walk, budget, result.read(stopIndex === -1 ? sources : sources.slice(0, stopIndex)));
      break;
    }
    case "each project":
      if (context.project === undefined) walk.eachProjectRequests.push(result);
      else processResults(walk, budget, result.read(context, context.project));
      break;
    case "root":
    case "moved":
      walk.rootRequests.push(result);
      break;
    case "project": {
      const { file } = result;
      // The listing file is read again with each folder, so its size is charged each time.
      if (
        !tryChargeFile(walk, budget, context, file.path) ||
        !tryChargeCharacters(walk, file, file.content.bytes.length)
      )
        break;
      walk.projectRequests.push(result);
    }
  }
}

function readFlaggedLines(walk: RequestWalk, budget: FileBudget, request: FlaggedLinesRequest): void {
  const { context, base, pattern, fileKind, isRecursive } = request;
  for (const folder of [base, ...(isRecursive ? listProjectSubfolders(context.machine, base) : [])])
    for (const path of expandPattern(walk, budget, context, folder, pattern)) {
      const findings = catchAsGap(walk, context, path, () => walk.readFlaggedFile?.(context, path, fileKind));
      if (findings && !walk.opened.has(path)) walk.opened.set(path, context.tool.name);
      for (const finding of findings ?? []) walk.findings.push(finding);
    }
}

/** Opens every settings file below `base` that matches the pattern. */
export function openMatchingFiles(
  walk: Walk,
  budget: FileBudget,
  context: ReadContext,
  base: string,
  pattern: string,
  format: Format,
): SettingsFile[] {
  const paths = expandPattern(walk, budget, context, base, pattern);

  const files: SettingsFile[] = [];
  for (const path of paths) for (const file of openSettingsFile(walk, context, path, format)) files.push(file);
  return files;
}

export function findMatchingFolders(
  walk: Walk,
  budget: FileBudget,
  context: ReadContext,
  base: string,
  pattern: string,
): string[] {
  return expandPattern(walk, budget, context, base, pattern).filter((path) => isFolder(walk, context, path));
}
