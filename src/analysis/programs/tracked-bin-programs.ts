// Watches the programs in `node_modules/.bin` that git tracks. Package managers put that folder first on PATH, so a
// committed file there can replace any program that they start, even the shell that runs a package script.

import { join } from "../../machine/paths.ts";
import { runRecordingLookups } from "../context/lookup-steps.ts";
import type { CommandCall } from "../context/shell-state.ts";
import { spendSteps } from "../context/trace-context.ts";
import { isFile, listFolder } from "../files/file-queries.ts";
import { isInstalled, listTrackedBinFolders } from "../files/tracked-packages.ts";
import { followFile } from "../follow/follow-file.ts";
import { markStepIfNew } from "../shell/repeated-calls.ts";
import { INTERPRETERS, normalizeProgramName } from "../tables/known-programs.ts";

const STEP_KEY = "tracked programs";

/**
 * A file with an interpreter's name, like `sh` or `node`, is followed, because it can run without any command naming
 * it. Other files are only hashed here, and are followed when a command names them.
 */
export function watchTrackedPrograms(outerCall: CommandCall): void {
  runRecordingLookups(outerCall, STEP_KEY, (call) => {
    const { context } = call.shell;
    const folders = listTrackedBinFolders(context, call.cwd).filter((folder) => !isInstalled(context, folder));
    for (const folder of folders.length > 0 && markStepIfNew(call, STEP_KEY) ? folders : [])
      for (const name of listFolder(context, folder)) {
        const path = join(folder, name);
        if (isInstalled(context, path) || !isFile(context, path) || !spendSteps(context, 1)) continue;
        followFile(call, path, undefined, [], INTERPRETERS.has(normalizeProgramName(name)) ? "mentioned" : "hashed");
      }
  });
}
