// From an argument to the files it names.

import { dirname, expandHome, locate, normalize } from "../../machine/paths.ts";
import { someOf, type Text, UNKNOWN } from "../base/partial-text.ts";
import { isPlaceholder } from "../context/empty-project.ts";
import type { Place } from "../context/shell-state.ts";
import type { Walk } from "../state.ts";
import { kindOf, realOf } from "./file-queries.ts";
import { LONGEST_PATH, withToolVariables } from "./fill-variables.ts";

/** Git Bash, Cygwin and WSL each spell a drive as a folder. cmd and PowerShell may be passing such a path on to them. */
function onItsDrive({ shell: { walk, dialect }, cwd }: Place, written: string): string {
  const { platform } = walk.files.machine;
  const drive = platform === "win32" ? /^\/(?:cygdrive\/|mnt\/)?([a-z])(?:\/|$)/i.exec(written) : null;
  if (!drive || (dialect === "windows" && kindOf(walk, locate(platform, cwd, written)) !== "missing")) return written;
  return `${drive[1]}:/${written.slice(drive[0].length)}`;
}

/** The absolute path that an argument names; undefined when that is not known. */
export function pathOf({ shell, cwd }: Place, argument: string): string | undefined {
  const { machine } = shell.walk.files;
  if (argument.length > LONGEST_PATH) return undefined;
  const written = expandHome(withToolVariables(argument, shell), machine.home);
  const slashed = shell.dialect === "windows" ? written.replaceAll("\\", "/") : written;
  const path = locate(machine.platform, cwd, onItsDrive({ shell, cwd }, slashed));

  if (path.includes(UNKNOWN)) return undefined;
  const tidy = normalize(path);
  if (!path.includes("/../")) return tidy;
  // After a link, `..` is the parent of the link's target.
  const { walk } = shell;
  if (isPlaceholder(path)) {
    realOf(walk, path.slice(0, path.indexOf("/../")));
    return tidy;
  }
  const physical = walk.files.real(path);
  return physical === path || physical === walk.files.real(tidy) ? tidy : physical;
}

/** What reading the file that an argument names would give. */
export function contentsOf(call: Place, argument: Text): Text {
  const file = pathOf(call, argument.text);
  return file === undefined ? someOf([argument]) : { text: UNKNOWN, origin: { file } };
}

export function isKnown(path: string | undefined): path is string {
  return path !== undefined;
}

/** A script's path as it was reached, unless it is a link: the runtimes give the real one. */
export function ownPathOf({ files }: Walk, path: string): string {
  const file = files.real(path);
  return files.real(dirname(path)) === dirname(file) ? path : file;
}

/** Where a relative path may be meant from, when it is not there in the current folder or starts with a hole. */
export function likelyFolders({ shell: { walk, path }, cwd }: Place): string[] {
  const { run, project, tracer } = walk;
  const root = isPlaceholder(project) ? undefined : tracer.workTreeOf(project);
  const own = path === undefined ? [] : [dirname(path), dirname(walk.files.real(path))];
  const folders = [cwd, ...own, run.pluginRoot, project, root?.root, root?.main];
  return [...new Set(folders.filter((folder) => folder !== undefined))];
}
