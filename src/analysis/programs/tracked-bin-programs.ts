// A package manager puts `node_modules/.bin` first on PATH. A file that is tracked there can stand in for any program that
// is started from then on, even for the shell that runs a script.

import { join } from "../../machine/paths.ts";
import { stepInProject } from "../context/probed-steps.ts";
import type { Call } from "../context/shell-state.ts";
import { isFile, namesIn } from "../files/file-queries.ts";
import { isInstalled, trackedBinFolders } from "../files/tracked-packages.ts";
import { runFile } from "../follow/follow-file.ts";
import { INTERPRETERS, programName } from "../programs.ts";
import { isFirstTime } from "../shell/repeated-calls.ts";
import { spend } from "../state.ts";

const STEP = "tracked programs";

/** Interpreters are started unasked, so they are followed. The others are followed only where a command names them. */
export function watchTrackedPrograms(outer: Call): void {
  stepInProject(outer, STEP, (call) => {
    const { walk } = call.shell;
    const folders = trackedBinFolders(walk, call.cwd).filter((folder) => !isInstalled(walk, folder));
    for (const folder of folders.length > 0 && isFirstTime(call, STEP) ? folders : [])
      for (const name of namesIn(walk, folder)) {
        const path = join(folder, name);
        if (isInstalled(walk, path) || !isFile(walk, path) || !spend(walk, 1)) continue;
        runFile(call, path, undefined, [], INTERPRETERS.has(programName(name)) ? "mentioned" : "hashed");
      }
  });
}
