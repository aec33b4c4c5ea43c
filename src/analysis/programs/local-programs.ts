// From the name of a program to the local files that it may be.

import type { Call } from "../context/shell-state.ts";
import { hole } from "../fallbacks/dynamic-loads.ts";
import { watchNamed } from "../fallbacks/mentioned-files.ts";
import { isFile, realOf } from "../files/file-queries.ts";
import { matching } from "../files/match-globs.ts";
import { isKnown, pathOf } from "../files/resolve-path.ts";
import { isSystemProgram, onPath } from "../files/search-paths.ts";
import { runFile } from "../follow/follow-file.ts";
import { languageByExtension } from "../languages.ts";
import type { Language } from "../trace.ts";

export const ANY_SCRIPT: Language[] = ["posix", "javascript", "python", "other"];

/** After a `cd` that could not be followed, a relative path may be in any folder. */
export function watchIfLost(call: Call, written: string): void {
  const { lostIn } = call.shell;
  if (lostIn && !/^(?:[/~$\0]|[A-Za-z]:)/.test(written))
    hole(call, "folder", { ...lostIn, text: `${lostIn.text}/${written.replace(/^\.\//, "")}` }, ANY_SCRIPT);
}

/** Follows the program itself when it is a local file, and says whether it was. */
export function runProgramFile(call: Call, written: string, isPath: boolean, hasRules: boolean): boolean {
  const { shell } = call;
  const { walk } = shell;
  const onWindows = shell.dialect === "windows";
  const args = hasRules ? [] : call.argv.slice(1);
  if (isPath) watchIfLost(call, written);
  else for (const path of onPath(call, written)) runFile(call, path, undefined, args);
  // cmd looks in the current folder before PATH. A bare `setup.sh` is taken to be meant the same way.
  if (!isPath && !onWindows && !languageByExtension(written)) return false;
  const base = pathOf(call, written);
  if (!isKnown(base)) {
    if (isPath) watchNamed(call, [...args, ...call.input]);
    return isPath;
  }
  const suffixed = onWindows ? [".exe", ".bat", ".cmd", ".ps1"].map((suffix) => base + suffix) : [];
  const exists = (candidate: string): boolean => matching(walk, candidate).some((one) => isFile(walk, one));
  const path = [...(isPath || languageByExtension(base) ? [base] : []), ...suffixed].find(exists);
  if (path === undefined && (!isPath || hasRules)) return false;
  const isInProject = base.startsWith(`${walk.project}/`);
  const real = hasRules ? realOf(walk, path ?? base) : undefined;
  if ((isSystemProgram(base) && !isInProject) || (real && real !== base && isSystemProgram(real))) return false;
  runFile(hasRules ? { ...call, input: [] } : call, path ?? base, undefined, args);
  return true;
}
