// From the name of a program to the local files that it may be.

import type { CommandCall } from "../context/shell-state.ts";
import { watchDynamicLoad } from "../fallbacks/dynamic-loads.ts";
import { watchMentionedFiles } from "../fallbacks/mentioned-files.ts";
import { getRealPath, isFile } from "../files/file-queries.ts";
import { expandGlob } from "../files/match-globs.ts";
import { isResolved, resolvePath } from "../files/resolve-path.ts";
import { findOnPath, isSystemProgram } from "../files/search-paths.ts";
import { followFile } from "../follow/follow-file.ts";
import { languageByExtension } from "../languages.ts";
import type { Language } from "../trace.ts";

export const ANY_SCRIPT_LANGUAGE: Language[] = ["posix", "javascript", "python", "other"];

/** After a `cd` that could not be followed, a relative path may be in any folder. */
export function watchIfCwdUnknown(call: CommandCall, written: string): void {
  const { unknownCwd } = call.shell;
  if (unknownCwd && !/^(?:[/~$\0]|[A-Za-z]:)/.test(written))
    watchDynamicLoad(
      call,
      "folder",
      { ...unknownCwd, text: `${unknownCwd.text}/${written.replace(/^\.\//, "")}` },
      ANY_SCRIPT_LANGUAGE,
    );
}

/** Follows the program itself when it is a local file, and says whether it was. */
export function followLocalProgram(call: CommandCall, written: string, isPath: boolean, hasRules: boolean): boolean {
  const { shell } = call;
  const { context } = shell;
  const onWindows = shell.dialect === "windows";
  const args = hasRules ? [] : call.argv.slice(1);
  if (isPath) watchIfCwdUnknown(call, written);
  else for (const path of findOnPath(call, written)) followFile(call, path, undefined, args);
  // cmd looks in the current folder before PATH. A bare `setup.sh` is taken to be meant the same way.
  if (!isPath && !onWindows && !languageByExtension(written)) return false;
  const base = resolvePath(call, written);
  if (!isResolved(base)) {
    if (isPath) watchMentionedFiles(call, [...args, ...call.input]);
    return isPath;
  }
  const suffixed = onWindows ? [".exe", ".bat", ".cmd", ".ps1"].map((suffix) => base + suffix) : [];
  const exists = (candidate: string): boolean => expandGlob(context, candidate).some((one) => isFile(context, one));
  const path = [...(isPath || languageByExtension(base) ? [base] : []), ...suffixed].find(exists);
  if (path === undefined && (!isPath || hasRules)) return false;
  const isInProject = base.startsWith(`${context.project}/`);
  const real = hasRules ? getRealPath(context, path ?? base) : undefined;
  if ((isSystemProgram(base) && !isInProject) || (real && real !== base && isSystemProgram(real))) return false;
  followFile(hasRules ? { ...call, input: [] } : call, path ?? base, undefined, args);
  return true;
}
