// Follows the code that a package manager loads through its own settings (.npmrc, .yarnrc.yml, .pnpmfile.cjs).

import { dirname, join } from "../../machine/paths.ts";
import { isPlaceholder } from "../context/empty-project.ts";
import { stepInProject } from "../context/probed-steps.ts";
import type { Call } from "../context/shell-state.ts";
import { watchNamed } from "../fallbacks/mentioned-files.ts";
import { isFile, nearest, settingsAt } from "../files/file-queries.ts";
import { loadNpmrc } from "../follow/env-files.ts";
import { runFile } from "../follow/follow-file.ts";
import { isFirstVisit } from "../state.ts";

/** Its settings may name the shell, options for Node, plugins and even the manager's own code. */
export function loadManagerSettings(call: Call, name: string, installs: boolean): void {
  const { shell, cwd } = call;
  const usersFile = join(shell.walk.files.machine.home, ".npmrc");
  if (isPlaceholder(cwd)) loadNpmrc({ shell, cwd }, usersFile);
  stepInProject(call, `settings ${name} ${installs}`, (inProject) => loadSettingsIn(inProject, name, installs));
}

function loadSettingsIn(call: Call, name: string, installs: boolean): void {
  const { shell, cwd } = call;
  const { walk } = shell;
  const beside = nearest(walk, cwd, ["package.json"]);
  for (const path of new Set([nearest(walk, cwd, [".npmrc"]), join(walk.files.machine.home, ".npmrc")])) {
    const place = { shell, cwd: beside === undefined ? cwd : dirname(beside) };
    if (path !== undefined) loadNpmrc(place, path);
  }
  const yarnrc = name === "yarn" ? nearest(walk, cwd, [".yarnrc.yml", ".yarnrc"]) : undefined;
  if (yarnrc !== undefined && isFirstVisit(walk, yarnrc))
    watchNamed({ shell, cwd: dirname(yarnrc) }, [{ text: settingsAt(walk, yarnrc) }]);
  const pnpmfile = name === "pnpm" ? nearest(walk, cwd, [".pnpmfile.cjs", ".pnpmfile.mjs"]) : undefined;
  if (pnpmfile !== undefined) runFile(call, pnpmfile, "javascript", [], "mentioned");
  // Installing builds a package that has this file, and it can hold any command.
  const build = installs && beside !== undefined ? join(dirname(beside), "binding.gyp") : undefined;
  if (build !== undefined && isFile(walk, build)) runFile(call, build, "other", [], "mentioned");
}
