// Reads the commands in lint-staged's settings, when a git hook starts lint-staged.

import type { Run } from "../../../analysis/base/trace.ts";
import { isFailure, MAX_FILE_BYTES } from "../../../machine/machine.ts";
import { ancestors, basename, dirname, foldCase, join, relativeIfInside } from "../../../machine/paths.ts";
import { findGitFolder } from "../../../machine/work-tree.ts";
import { type LocatedValue, lookUp, Table, toList } from "../../../parsers/common/value.ts";
import { createJsonPart } from "../../../parsers/jsonc/interpretations.ts";
import type { Finding } from "../../api/finding.ts";
import type { ReadContext, SettingsFile } from "../../api/read-context.ts";
import { type Result, type Results, requestFiles, requestOnce } from "../../api/results.ts";
import type { Format } from "../../api/tool.ts";
import { partialJsonFormat } from "../../shared/formats/formats.ts";
import { chooseFormatByExtension } from "../../shared/formats/yaml.ts";
import { matchTrackedPaths } from "../../shared/git-index.ts";
import { ANY_CODE_FILE, createModuleReader } from "../../shared/hooks/code-files.ts";
import { reportUnknownShape } from "../../shared/hooks/handler.ts";
import { createRuns } from "../../shared/hooks/handler-commands.ts";
import { valueToText } from "../../shared/values/render.ts";
import { listFolderPaths, listPackageFolders, readInEachWorkTree, resolveGitPath } from "../common/paths.ts";
import { type Calls, findCalls, listCallFolders, type Source } from "./lint-staged-calls.ts";
import { markTasksAsRead, toManagerFinding } from "./manager.ts";

const HEADER = { when: "event", event: "lint-staged", canBlock: true } as const;
const MANIFEST_NAME = /^package\.(?:json|ya?ml)$/;
const SETTINGS_NAME =
  /^(?:package\.(?:json|ya?ml)|\.lintstagedrc(?:\.(?:json|ya?ml|[cm]?[jt]s))?|lint-staged\.config\.[cm]?[jt]s)$/;
const PACKAGE_JSON_FORMAT = partialJsonFormat("lint-staged");
const TRACKED_SETTINGS = new RegExp(`^(?:.*/)?${SETTINGS_NAME.source.slice(1)}`);

function* readTasks(file: SettingsFile, found: LocatedValue | undefined): Results {
  const tasks = found?.value;
  if (found && !(tasks instanceof Table)) yield* reportUnknownShape(file, HEADER, found);
  if (!(tasks instanceof Table)) return;
  for (const [name, value] of tasks) {
    if (name === "$schema") continue;
    const commands = toList(value).flatMap(toList).map(valueToText);
    const fields = Table.at(tasks.getKeyOffset(name)).set("command", commands);
    const runs = () => commands.flatMap((command) => createRuns(file.context, command));
    yield toManagerFinding(file, { ...HEADER, name }, fields, commands.join("; "), runs);
  }
}

/** Whether a manifest may have a `lint-staged` key. Others are not parsed, so a broken one does not become a gap. */
function mayHaveKey({ machine }: ReadContext, path: string, { keys }: Format): boolean {
  const bytes = machine.files.read(path, MAX_FILE_BYTES, keys && createJsonPart(keys));
  return isFailure(bytes) || /lint-staged|\\[ux]/.test(bytes?.toString() ?? "");
}

/** Reads one settings file, and returns whether it has any settings for lint-staged. */
function* readSettingsFile(baseContext: ReadContext, path: string): Generator<Result, boolean> {
  const context = { ...baseContext, cwds: [...new Set([dirname(path), ...(baseContext.cwds ?? [])])] };
  const keys = MANIFEST_NAME.test(foldCase(basename(path))) ? ["lint-staged"] : [];
  const format = foldCase(basename(path)) === "package.json" ? PACKAGE_JSON_FORMAT : chooseFormatByExtension(path);
  const isModule = /\.[cm]?[jt]s$/i.test(path);
  let hasSettings = false;
  const read = (file: SettingsFile): Results => {
    const tasks = lookUp(file.root, keys);
    hasSettings ||= tasks !== undefined;
    return isModule ? createModuleReader("")(file).map((module) => ({ ...module, ...HEADER })) : readTasks(file, tasks);
  };
  if (keys.length === 0 || mayHaveKey(context, path, format))
    yield requestFiles(context, path, "", isModule ? ANY_CODE_FILE : format, read);
  return hasSettings;
}

/** Finds all tracked settings files under `root`. On disk, also finds untracked ones in likely package folders. */
function findSettingsFiles(context: ReadContext, root: string): string[] {
  const { machine } = context;
  if (machine.findByName) return machine.findByName(SETTINGS_NAME).filter((path) => relativeIfInside(root, path));
  const folders = listPackageFolders(machine, root);
  const tracked = matchTrackedPaths(context, findGitFolder(machine, root), TRACKED_SETTINGS);
  return [
    ...tracked.map((path) => join(root, path)),
    ...folders.flatMap((folder) => listFolderPaths(machine, folder, SETTINGS_NAME)),
  ];
}

/** Finds the files that `--config` names. Unless the hook names the folder that has one, it may be in any package. */
function findNamedSettings({ machine }: ReadContext, root: string, folders: string[], calls: Calls): string[] {
  return calls.configPaths.flatMap((rawPath) => {
    const findIn = (bases: string[]): string[] =>
      bases.map((base) => resolveGitPath(machine, base, rawPath)).filter((path) => machine.files.kind(path));
    const paths = findIn(folders);
    return paths.length > 0 && !calls.hasComputedFolder
      ? paths
      : [...paths, ...findIn(listPackageFolders(machine, root))];
  });
}

/**
 * Reads every settings file, because lint-staged uses the nearest one for each staged file. If the root has none, it
 * climbs to the nearest folder that does, also outside the work tree. Tasks may run in any of `folders`.
 */
function* readSettings(baseContext: ReadContext, root: string, folders: string[], calls: Calls): Results {
  const context = { ...baseContext, cwds: folders };
  const { machine } = context;
  const settingsIn = (folder: string): string[] => listFolderPaths(machine, folder, SETTINGS_NAME);
  const paths = [
    ...findNamedSettings(context, root, folders, calls),
    ...findSettingsFiles(context, root),
    ...folders.flatMap(settingsIn),
  ];
  let isFound = false;
  for (const path of new Set(paths))
    if ((yield* readSettingsFile(context, path)) && dirname(path) === root) isFound = true;
  for (const folder of machine.root === undefined ? ancestors(root).slice(1) : []) {
    if (isFound) return;
    for (const path of settingsIn(folder)) if (yield* readSettingsFile(context, path)) isFound = true;
  }
}

/** Yields the hook, and also lint-staged's commands if the hook or a script that it reaches starts lint-staged. */
export function* withLintStaged(hook: Finding<SettingsFile>): Results {
  const { file } = hook;
  const getRuns = (isRead: boolean): Run[] => markTasksAsRead(hook.runs?.() ?? [], isRead ? ["lint-staged"] : []);
  // Runs are followed after all files are read. The analysis has to cover any call that is not understood here.
  let isFullyRead = false;
  const read = (sources: Source[]): Results => {
    const calls = findCalls(hook.text, sources);
    if (!calls) return [];
    isFullyRead = !calls.hasComputedValue;
    return readInEachWorkTree(file.context, (context, root) => {
      const folders = listCallFolders(context.machine, root, getRuns(true), calls);
      return requestOnce(context, ["lint-staged", folders, calls.configPaths, calls.hasComputedFolder], () =>
        readSettings(context, root, folders, calls),
      );
    });
  };
  yield { ...hook, runs: hook.runs && (() => getRuns(isFullyRead)) };
  yield { kind: "code", file, runs: getRuns(true), read };
}
