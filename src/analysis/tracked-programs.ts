// A package manager puts `node_modules/.bin` first on PATH. A file that is tracked there can stand in for any program that
// is started from then on, even for the shell that runs a script.
import { join } from "../machine/paths.ts";
import { runFile } from "./follow.ts";
import { isFile, namesIn } from "./loading.ts";
import { INTERPRETERS, programName } from "./programs.ts";
import { stepInProject } from "./project-steps.ts";
import { isFirstTime } from "./repeats.ts";
import { type Call, spend } from "./state.ts";
import { isInstalled, trackedBinFolders } from "./tracked-packages.ts";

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
        runFile(call, path, undefined, [], INTERPRETERS.has(programName(name)) ? "named" : "hashed");
      }
  });
}
