// From an argument to the files it names.

import { dirname, expandHome, locate, normalize } from "../../machine/paths.ts";
import { deriveUnknownText, type PartialText, UNKNOWN_PART } from "../base/partial-text.ts";
import { isPlaceholder } from "../context/empty-project.ts";
import type { ShellAndCwd } from "../context/shell-state.ts";
import type { TraceContext } from "../state.ts";
import { getFileKind, getRealPath } from "./file-queries.ts";
import { fillToolVariables, MAX_PATH_LENGTH } from "./fill-variables.ts";

/** Git Bash, Cygwin and WSL each spell a drive as a folder. cmd and PowerShell may be passing such a path on to them. */
function onItsDrive({ shell: { context, dialect }, cwd }: ShellAndCwd, written: string): string {
  const { platform } = context.files.machine;
  const drive = platform === "win32" ? /^\/(?:cygdrive\/|mnt\/)?([a-z])(?:\/|$)/i.exec(written) : null;
  if (!drive || (dialect === "windows" && getFileKind(context, locate(platform, cwd, written)) !== "missing"))
    return written;
  return `${drive[1]}:/${written.slice(drive[0].length)}`;
}

/** The absolute path that an argument names; undefined when that is not known. */
export function resolvePath({ shell, cwd }: ShellAndCwd, argument: string): string | undefined {
  const { machine } = shell.context.files;
  if (argument.length > MAX_PATH_LENGTH) return undefined;
  const written = expandHome(fillToolVariables(argument, shell), machine.home);
  const slashed = shell.dialect === "windows" ? written.replaceAll("\\", "/") : written;
  const path = locate(machine.platform, cwd, onItsDrive({ shell, cwd }, slashed));

  if (path.includes(UNKNOWN_PART)) return undefined;
  const tidy = normalize(path);
  if (!path.includes("/../")) return tidy;
  // After a link, `..` is the parent of the link's target.
  const { context } = shell;
  if (isPlaceholder(path)) {
    getRealPath(context, path.slice(0, path.indexOf("/../")));
    return tidy;
  }
  const physical = context.files.real(path);
  return physical === path || physical === context.files.real(tidy) ? tidy : physical;
}

/** What reading the file that an argument names would give. */
export function toFileContentsValue(call: ShellAndCwd, argument: PartialText): PartialText {
  const file = resolvePath(call, argument.text);
  return file === undefined ? deriveUnknownText([argument]) : { text: UNKNOWN_PART, origin: { file } };
}

export function isResolved(path: string | undefined): path is string {
  return path !== undefined;
}

/** A script's path as it was reached, unless it is a link: the runtimes give the real one. */
export function getOwnPath({ files }: TraceContext, path: string): string {
  const file = files.real(path);
  return files.real(dirname(path)) === dirname(file) ? path : file;
}

/** Where a relative path may be meant from, when it is not there in the current folder or starts with a hole. */
export function listLikelyFolders({ shell: { context, path }, cwd }: ShellAndCwd): string[] {
  const { run, project, scan } = context;
  const root = isPlaceholder(project) ? undefined : scan.workTreeOf(project);
  const own = path === undefined ? [] : [dirname(path), dirname(context.files.real(path))];
  const folders = [cwd, ...own, run.pluginRoot, project, root?.root, root?.main];
  return [...new Set(folders.filter((folder) => folder !== undefined))];
}
