// Reads the commands in lint-staged's settings, when a git hook starts lint-staged.

import { isFailure, MAX_FILE_BYTES } from "../../../machine/machine.ts";
import { basename, dirname, foldCase, join, relativeIfInside } from "../../../machine/paths.ts";
import { findGitFolder } from "../../../machine/work-tree.ts";
import { type LocatedValue, lookUp, Table, toList } from "../../../parsers/common/value.ts";
import { createJsonPart } from "../../../parsers/jsonc/interpretations.ts";
import type { Finding } from "../../api/finding.ts";
import type { ReadContext, SettingsFile } from "../../api/read-context.ts";
import { type Results, requestFiles, requestOnce } from "../../api/results.ts";
import type { Format } from "../../api/tool.ts";
import { partialJsonFormat } from "../../shared/formats/formats.ts";
import { chooseFormatByExtension } from "../../shared/formats/yaml.ts";
import { matchTrackedPaths } from "../../shared/git-index.ts";
import { ANY_CODE_FILE, createModuleReader } from "../../shared/hooks/code-files.ts";
import { reportUnknownShape } from "../../shared/hooks/handler.ts";
import { createRuns } from "../../shared/hooks/handler-commands.ts";
import { valueToText } from "../../shared/values/render.ts";
import { listFolderPaths, listPackageFolders, readInEachWorkTree, resolveGitPath } from "../common/paths.ts";
import { findOptionValues, toManagerFinding } from "./manager.ts";

const HEADER = { when: "event", event: "lint-staged", canBlock: true } as const;
const INVOCATION = /^(?![ \t]*#).*?\blint-staged\b(.*)/gm;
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

function* readSettingsFile(baseContext: ReadContext, path: string): Results {
  const context = { ...baseContext, cwds: [...new Set([dirname(path), ...(baseContext.cwds ?? [])])] };
  const readModule = (file: SettingsFile): Results =>
    createModuleReader("")(file).map((module) => ({ ...module, ...HEADER }));
  const keys = MANIFEST_NAME.test(foldCase(basename(path))) ? ["lint-staged"] : [];
  const format = foldCase(basename(path)) === "package.json" ? PACKAGE_JSON_FORMAT : chooseFormatByExtension(path);
  if (/\.[cm]?[jt]s$/i.test(path)) yield requestFiles(context, path, "", ANY_CODE_FILE, readModule);
  else if (keys.length === 0 || mayHaveKey(context, path, format))
    yield requestFiles(context, path, "", format, (file) => readTasks(file, lookUp(file.root, keys)));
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

/** Reads every settings file, because lint-staged uses the nearest one for each staged file. */
function* readSettings(context: ReadContext, root: string, configPaths: readonly string[]): Results {
  const { machine } = context;
  const paths = [
    ...configPaths.map((rawPath) => resolveGitPath(machine, root, rawPath)),
    ...findSettingsFiles(context, root),
  ];
  for (const path of new Set(paths)) yield* readSettingsFile(context, path);
}

/** Yields the hook, and also lint-staged's commands if the hook or a script that it reaches starts lint-staged. */
export function* withLintStaged(hook: Finding<SettingsFile>): Results {
  const { file } = hook;
  const read = (sources: { text: string }[]): Results => {
    const texts = [hook.text, ...sources.map(({ text }) => text)].filter((text) => text.includes("lint-staged"));
    const calls = texts.flatMap((text) => [...text.matchAll(INVOCATION)].map(([, args = ""]) => args));
    const configPaths = [...new Set(calls.flatMap((args) => findOptionValues(args, "-c|--config")))];
    return calls.length > 0
      ? readInEachWorkTree(file.context, (context, root) =>
          requestOnce(context, ["lint-staged", root, configPaths], () => readSettings(context, root, configPaths)),
        )
      : [];
  };
  yield hook;
  yield { kind: "code", file, runs: hook.runs?.() ?? [], read };
}
