// Finds and follows the local files that a command's first word may refer to, as a path or through PATH.

import type { Language } from "../base/trace.ts";
import type { CommandCall } from "../context/shell-state.ts";
import { watchDynamicLoad } from "../fallbacks/dynamic-loads.ts";
import { watchArguments } from "../fallbacks/mentioned-files.ts";
import { getRealPath, isFile } from "../files/file-queries.ts";
import { expandGlob } from "../files/match-globs.ts";
import { isResolved, resolvePath } from "../files/resolve-path.ts";
import { findOnPath, isSystemProgram } from "../files/search-paths.ts";
import { followFile } from "../follow/follow-file.ts";
import { detectLanguageByExtension } from "../tables/languages.ts";

export const ANY_SCRIPT_LANGUAGE: Language[] = ["posix", "javascript", "python", "other"];

/** Records a dynamic load for a relative path that comes after a `cd` to an unknown folder, as in `cd "$X"; ./a.sh`. */
export function watchIfCwdUnknown(call: CommandCall, path: string): void {
  const { unknownCwd } = call.shell;
  // A path that starts with `/`, `~`, a variable, an unknown part or a drive letter is not treated as relative.
  if (unknownCwd && !/^(?:[/~$\0]|[A-Za-z]:)/.test(path))
    watchDynamicLoad(
      call,
      "folder",
      { ...unknownCwd, text: `${unknownCwd.text}/${path.replace(/^\.\//, "")}` },
      ANY_SCRIPT_LANGUAGE,
    );
}

/**
 * Follows the program itself if it is a local file, and returns whether it is. With `isKnownProgram`, the arguments and
 * the input are left to the caller, which knows what they mean.
 */
export function followLocalProgram(
  call: CommandCall,
  programText: string,
  isPath: boolean,
  isKnownProgram: boolean,
): boolean {
  const { shell } = call;
  const { context } = shell;
  const onWindows = shell.dialect === "windows";
  const args = isKnownProgram ? [] : call.argv.slice(1);
  if (isPath) watchIfCwdUnknown(call, programText);
  else for (const path of findOnPath(call, programText)) followFile(call, path, undefined, args);
  // cmd searches the working folder before PATH. In other shells, assume the same for a script's name like `setup.sh`.
  if (!isPath && !onWindows && !detectLanguageByExtension(programText)) return false;
  const base = resolvePath(call, programText);
  if (!isResolved(base)) {
    if (isPath) watchArguments(call, args);
    return isPath;
  }
  const suffixed = onWindows ? [".exe", ".bat", ".cmd", ".ps1"].map((suffix) => base + suffix) : [];
  const exists = (candidate: string): boolean => expandGlob(context, candidate).some((match) => isFile(context, match));
  const path = [...(isPath || detectLanguageByExtension(base) ? [base] : []), ...suffixed].find(exists);
  if (path === undefined && (!isPath || isKnownProgram)) return false;
  const isInProject = base.startsWith(`${context.project}/`);
  const real = isKnownProgram ? getRealPath(context, path ?? base) : undefined;
  if ((isSystemProgram(base) && !isInProject) || (real && real !== base && isSystemProgram(real))) return false;
  // A script may share a known program's name, as `bin/go` does, and use its arguments in a way of its own.
  if (isKnownProgram) followFile({ ...call, input: [] }, path ?? base, undefined, call.argv.slice(1), "mentioned");
  else followFile(call, path ?? base, undefined, args);
  return true;
}
