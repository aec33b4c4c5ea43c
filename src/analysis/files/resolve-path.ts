// Resolves a command's argument to an absolute path.

import { dirname, expandHome, makeAbsolute, normalize } from "../../machine/paths.ts";
import { deriveUnknownText, type PartialText, UNKNOWN_PART } from "../base/partial-text.ts";
import { isPlaceholder } from "../context/empty-project.ts";
import type { ShellAndCwd } from "../context/shell-state.ts";
import type { TraceContext } from "../context/trace-context.ts";
import { getFileKind, getRealPath } from "./file-queries.ts";
import { fillToolVariables, MAX_PATH_LENGTH } from "./fill-variables.ts";

/**
 * On Windows, converts `/c/x` (Git Bash), `/cygdrive/c/x` and `/mnt/c/x` (WSL) to `c:/x`. cmd and PowerShell may pass
 * such a path on to one of those, so it is converted for them too, unless it exists as written.
 */
function convertDrivePath({ shell: { context, dialect }, cwd }: ShellAndCwd, path: string): string {
  const { platform } = context.files.machine;
  const drive = platform === "win32" ? /^\/(?:cygdrive\/|mnt\/)?([a-z])(?:\/|$)/i.exec(path) : null;
  if (!drive || (dialect === "windows" && getFileKind(context, makeAbsolute(platform, cwd, path)) !== "missing"))
    return path;
  return `${drive[1]}:/${path.slice(drive[0].length)}`;
}

/** Returns the absolute path that an argument names, or undefined if part of it is unknown. */
export function resolvePath({ shell, cwd }: ShellAndCwd, argument: string): string | undefined {
  const { machine } = shell.context.files;
  if (argument.length > MAX_PATH_LENGTH) return undefined;
  const expanded = expandHome(fillToolVariables(argument, shell), machine.home);
  const slashed = shell.dialect === "windows" ? expanded.replaceAll("\\", "/") : expanded;
  const path = makeAbsolute(machine.platform, cwd, convertDrivePath({ shell, cwd }, slashed));

  if (path.includes(UNKNOWN_PART)) return undefined;
  const normalized = normalize(path);
  if (!path.includes("/../")) return normalized;
  // After a link, `..` is the parent of the link's target, so the normalised path may be the wrong file.
  const { context } = shell;
  if (isPlaceholder(path)) {
    // This call only records a lookup, which differs in a project where that folder is a link.
    getRealPath(context, path.slice(0, path.indexOf("/../")));
    return normalized;
  }
  const physical = context.files.getRealPath(path);
  return physical === path || physical === context.files.getRealPath(normalized) ? normalized : physical;
}

/** Returns the value of a file's contents, as in `< file`: unknown text that remembers which file it comes from. */
export function toFileContentsValue(call: ShellAndCwd, argument: PartialText): PartialText {
  const file = resolvePath(call, argument.text);
  return file === undefined ? deriveUnknownText([argument]) : { text: UNKNOWN_PART, origin: { file } };
}

export function isResolved(path: string | undefined): path is string {
  return path !== undefined;
}

/** Returns the path that a script was reached by or, if the file itself is a link, its target, as runtimes do. */
export function getScriptPath({ files }: TraceContext, path: string): string {
  const file = files.getRealPath(path);
  return files.getRealPath(dirname(path)) === dirname(file) ? path : file;
}

/** Returns the folders to try for a relative path that is not in the working folder, or whose start is unknown. */
export function listLikelyFolders({ shell: { context, path }, cwd }: ShellAndCwd): string[] {
  const { run, project, scan } = context;
  const root = isPlaceholder(project) ? undefined : scan.findWorkTree(project);
  const scriptFolders = path === undefined ? [] : [dirname(path), dirname(context.files.getRealPath(path))];
  const folders = [cwd, ...scriptFolders, run.pluginRoot, project, root?.root, root?.main];
  return [...new Set(folders.filter((folder) => folder !== undefined))];
}
