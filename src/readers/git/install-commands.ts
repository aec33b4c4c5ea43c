// Finds the commands in a revision's setup files that install git hooks, such as `ln -s check.sh .git/hooks/pre-push`.
// This is the only way to find hooks that are in a symlink, in a submodule or in a file with an arbitrary name.

import type { Machine } from "../../machine/machine.ts";
import { dirname, join, normalize, relativeIfInside } from "../../machine/paths.ts";
import { GIT_EVENTS } from "./common/events.ts";
import { listFolderPaths } from "./common/paths.ts";
import { findOptionValues } from "./managers/manager.ts";
import { extractFromFile, PATH_WORD, SETUP_CODE_NAME } from "./setup-files.ts";

/** Outside the root folder, only scripts with names like `install-hooks.sh` are searched. */
const INSTALL_SCRIPT_NAME = /^(?=.*(?:set-?up|install))(?=.*hook).*\.(?:sh|bash)$/;
const HOOKS_PATH_SETTING = /hookspath[\s"'\\,=]+([\w.][\w./-]*)/gi;
const PRE_COMMIT_INSTALL = /\b(?:pre-commit|prek) install\b[^\n;&|]{0,300}/g;
/** A command's destination such as `.git/hooks/pre-push` or `$HOOKS_DIR/pre-push`. Captures the event. */
const HOOK_DESTINATION = new RegExp(
  String.raw`(?:hook|HOOK)[^\s/\\]{0,10}[/\\]{1,2}(${Object.keys(GIT_EVENTS).join("|")})(?=["'\\]{0,3}(?:$|[\s;&|,)]))`,
  "g",
);
const COPY_COMMAND = /\b(?:ln|cp|install|copy|cat) /;
const MAX_COMMAND_LENGTH = 300;

export interface InstallTarget {
  /** What the path is installed as: a hook's event, `folder` (a hooks folder) or `settings` (a pre-commit config). */
  as: string;
  path: string;
}

/**
 * Returns the possible source paths of the copy or link command whose destination is at `offset`. Leading segments may
 * be variables or `..`, so every suffix is returned: `$ROOT/ci/x.sh` gives `ROOT/ci/x.sh`, `ci/x.sh` and `x.sh`.
 */
function findCopySources(text: string, offset: number): string[] {
  const command =
    text
      .slice(Math.max(0, offset - MAX_COMMAND_LENGTH), offset)
      .split(/[\n;&|]/)
      .at(-1) ?? "";
  const beforeTarget = COPY_COMMAND.test(command) ? command.slice(0, command.lastIndexOf(" ")) : "";
  const segments = beforeTarget.match(PATH_WORD)?.at(-1)?.split(/[/\\]/) ?? [];
  return segments.map((_name, start) => segments.slice(start).join("/"));
}

function parseInstallCommands(text: string): InstallTarget[] {
  const configs = (text.match(PRE_COMMIT_INSTALL) ?? []).flatMap((command) => findOptionValues(command, "-c|--config"));
  return [
    ...[...text.matchAll(HOOKS_PATH_SETTING)].map(([, path = ""]) => ({ as: "folder", path })),
    ...[...text.matchAll(HOOK_DESTINATION)].flatMap(({ 1: as = "", index }) =>
      findCopySources(text, index).map((path) => ({ as, path })),
    ),
    ...configs.map((path) => ({ as: "settings", path })),
  ];
}

/** Finds what the setup files install, except the paths that `isAlreadyRead` reports as read anyway. */
export function findInstallTargets(
  machine: Machine,
  root: string,
  isAlreadyRead: (target: InstallTarget) => boolean,
): InstallTarget[] {
  const rootFiles = listFolderPaths(machine, root, SETUP_CODE_NAME);
  const extract = (file: string, text: string): string[] =>
    parseInstallCommands(text)
      .flatMap(({ as, path }) => [root, dirname(file)].map((folder) => ({ as, path: normalize(join(folder, path)) })))
      .filter((target) => relativeIfInside(root, target.path) !== undefined && !isAlreadyRead(target))
      .map((target) => JSON.stringify(target));
  const files = [...new Set([...rootFiles, ...(machine.findByName?.(INSTALL_SCRIPT_NAME) ?? [])])];
  const serialized = new Set(
    files.flatMap((file) => extractFromFile(machine, file, (text) => extract(file, text), true)),
  );
  return [...serialized].map((target): InstallTarget => JSON.parse(target));
}
