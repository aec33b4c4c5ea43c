// Follows the code that a package manager loads through its own settings (.npmrc, .yarnrc.yml, .pnpmfile.cjs).

import { dirname, join } from "../../machine/paths.ts";
import { isPlaceholder } from "../context/empty-project.ts";
import { runRecordingLookups } from "../context/lookup-steps.ts";
import type { CommandCall } from "../context/shell-state.ts";
import { markIfNew } from "../context/trace-context.ts";
import { watchMentionedFiles } from "../fallbacks/mentioned-files.ts";
import { findNearestFile, isFile, readSettingsText } from "../files/file-queries.ts";
import { followNpmrc } from "../follow/env-files.ts";
import { followFile } from "../follow/follow-file.ts";

/** These settings can name the script shell, Node options, plugins, and even the package manager's own code. */
export function followPackageManagerSettings(call: CommandCall, name: string, isInstall: boolean): void {
  const { shell, cwd } = call;
  const userNpmrc = join(shell.context.files.machine.home, ".npmrc");
  if (isPlaceholder(cwd)) followNpmrc({ shell, cwd }, userNpmrc);
  runRecordingLookups(call, `settings ${name} ${isInstall}`, (inProject) =>
    followSettingsFiles(inProject, name, isInstall),
  );
}

function followSettingsFiles(call: CommandCall, name: string, isInstall: boolean): void {
  const { shell, cwd } = call;
  const { context } = shell;
  const manifestPath = findNearestFile(context, cwd, ["package.json"]);
  for (const path of new Set([findNearestFile(context, cwd, [".npmrc"]), join(context.files.machine.home, ".npmrc")])) {
    const where = { shell, cwd: manifestPath === undefined ? cwd : dirname(manifestPath) };
    if (path !== undefined) followNpmrc(where, path);
  }
  const yarnrc = name === "yarn" ? findNearestFile(context, cwd, [".yarnrc.yml", ".yarnrc"]) : undefined;
  if (yarnrc !== undefined && markIfNew(context, yarnrc))
    watchMentionedFiles({ shell, cwd: dirname(yarnrc) }, [{ text: readSettingsText(context, yarnrc) }]);
  const pnpmfile = name === "pnpm" ? findNearestFile(context, cwd, [".pnpmfile.cjs", ".pnpmfile.mjs"]) : undefined;
  if (pnpmfile !== undefined) followFile(call, pnpmfile, "javascript", [], "mentioned");
  // Installing a package that has a binding.gyp runs node-gyp on it, and the file can contain any command.
  const gypFile = isInstall && manifestPath !== undefined ? join(dirname(manifestPath), "binding.gyp") : undefined;
  if (gypFile !== undefined && isFile(context, gypFile)) followFile(call, gypFile, "other", [], "mentioned");
}
