// Finds the calls of lint-staged in a hook and its scripts: the settings that they name, and the folders they run in.

import type { Run } from "../../../analysis/base/trace.ts";
import type { Machine } from "../../../machine/machine.ts";
import { basename, dirname, relativeIfInside } from "../../../machine/paths.ts";
import { resolveGitPath } from "../common/paths.ts";
import { findOptionValues } from "./manager.ts";

const CALL = /^(?![ \t]*#).*?\blint-staged\b(.*)/gm;
/** `-c` may follow other short options, and its value may follow it without a space. */
const SHORT_CONFIG_OPTION = /\s-[dqrv]*c[ =]?/g;
const FOLDER_OPTIONS = "cd|pushd|--cwd|--prefix|--dir|-C";
/** Words with which package managers run a command in other packages, as in `pnpm --recursive exec`. */
const WORKSPACE_WORD = /\s(?:-[rwF]|--(?:recursive|filter|ws)|(?:--)?workspaces?|lerna)\b/;
const MAX_FOLDERS = 16;

/** A script that a hook reaches. */
export interface Source {
  path: string;
  text: string;
}

export interface Calls {
  /** The settings files that the calls name, as they are written. */
  configPaths: string[];
  /** The folders that are entered on the way to a call, in order and as they are written. */
  enteredFolders: string[];
  /** The folders of the packages whose scripts make a call. */
  packageFolders: string[];
  /** True if a call may run in a folder that no word names. */
  hasComputedFolder: boolean;
  /** True if a call takes its settings from a variable, a command or its input. */
  hasComputedValue: boolean;
}

function listCalls(text: string): RegExpMatchArray[] {
  return text.includes("lint-staged") ? [...text.replace(/\\\r?\n/g, " ").matchAll(CALL)] : [];
}

/** Returns the files that a call names. `--config -` reads JSON from its input, so any JSON file on the line counts. */
function listConfigPaths([line, args = ""]: RegExpMatchArray): string[] {
  const values = findOptionValues(args.replace(SHORT_CONFIG_OPTION, " --config "), "--config");
  const inputs = values.includes("-") ? line.split(/[\s"'<|;&()]/).filter((word) => word.endsWith(".json")) : [];
  return [...values, ...inputs];
}

/** Returns the folders that a script enters, up to the line of its last call if it has one. */
function listEnteredFolders(text: string): string[] {
  const lastCall = text.lastIndexOf("lint-staged");
  const laterCommands = lastCall === -1 ? "" : (/(?:[;&|]|(?<!\\\r?)\n).*/s.exec(text.slice(lastCall))?.[0] ?? "");
  const start = text.slice(0, text.length - laterCommands.length);
  return findOptionValues(` ${start.replace(/[(;&]/g, " ")}`, FOLDER_OPTIONS);
}

/** Returns undefined if neither the hook's command nor any of its scripts calls lint-staged. */
export function findCalls(command: string, sources: Source[]): Calls | undefined {
  const scripts = [{ path: "", text: command }, ...sources].map((source) => ({
    ...source,
    calls: listCalls(source.text),
  }));
  const callers = scripts.filter(({ calls }) => calls.length > 0);
  if (callers.length === 0) return undefined;
  const configPaths = [...new Set(callers.flatMap(({ calls }) => calls.flatMap(listConfigPaths)))];
  // The first two are the hook's command and the script that it names, which may enter a folder for a later script.
  const texts = [...new Set([...scripts.slice(0, 2), ...callers])].map(({ text }) => text);
  const enteredFolders = texts.flatMap(listEnteredFolders);
  return {
    configPaths,
    enteredFolders,
    hasComputedFolder:
      enteredFolders.some((path) => /[$`*]/.test(path)) ||
      callers.some(({ calls }) => calls.some(([line]) => WORKSPACE_WORD.test(` ${line.split("lint-staged")[0]}`))),
    packageFolders: callers.filter(({ path }) => basename(path) === "package.json").map(({ path }) => dirname(path)),
    hasComputedValue: configPaths.some((path) => /^-$|[$`]/.test(path)),
  };
}

/** Lists the folders of the work tree in which the calls may run, starting with the root. */
export function listCallFolders(machine: Machine, root: string, runs: readonly Run[], calls: Calls): string[] {
  const starts = [...runs.flatMap(({ cwd }) => cwd ?? []), ...calls.packageFolders];
  const folders = new Set([root, ...starts.map((folder) => resolveGitPath(machine, root, folder))]);
  for (const rawPath of calls.enteredFolders.slice(0, MAX_FOLDERS))
    for (const path of [...folders].map((base) => resolveGitPath(machine, base, rawPath)))
      if (folders.size < MAX_FOLDERS && relativeIfInside(root, path) && machine.files.kind(path) === "folder")
        folders.add(path);
  return [...folders];
}
