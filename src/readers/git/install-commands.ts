// Finds the commands in a revision's setup files that install git hooks, such as `ln -s check.sh .git/hooks/pre-push`.
// This is the only way to find hooks that are in a symlink, in a submodule or in a file with an arbitrary name.
import { isFailure, type Machine } from "../../machine/machine.ts";
import { dirname, join, normalize, relativeIfInside } from "../../machine/paths.ts";
import { EVENTS } from "./events.ts";
import { optionIn } from "./managers/manager.ts";
import { foundIn, PATH_WORD, SET_UP_CODE } from "./set-up.ts";

/** Outside the root folder, only scripts with names like `install-hooks.sh` are searched. */
const HOOKS_SCRIPT = /^(?=.*(?:set-?up|install))(?=.*hook).*\.(?:sh|bash)$/;
const HOOKS_PATH = /hookspath[\s"'\\,=]+([\w.][\w./-]*)/gi;
const PRE_COMMIT_INSTALL = /\b(?:pre-commit|prek) install\b[^\n;&|]{0,300}/g;
/** A command's destination such as `.git/hooks/pre-push` or `$HOOKS_DIR/pre-push`. Captures the event. */
const HOOK_PATH = new RegExp(
  String.raw`(?:hook|HOOK)[^\s/\\]{0,10}[/\\]{1,2}(${Object.keys(EVENTS).join("|")})(?=["'\\]{0,3}(?:$|[\s;&|,)]))`,
  "g",
);
const COPIES = /\b(?:ln|cp|install|copy|cat) /;
const LONGEST_COMMAND = 300;

export interface Installed {
  /** What the path is installed as: a hook's event, `folder` for a hooks folder, or `settings` for a pre-commit config. */
  as: string;
  path: string;
}

/**
 * Returns the possible source paths of the copy or link command whose destination is at `offset`. Leading segments may
 * be variables or `..`, so every suffix is returned: `$ROOT/ci/x.sh` gives `ROOT/ci/x.sh`, `ci/x.sh` and `x.sh`.
 */
function copiedTo(text: string, offset: number): string[] {
  const command =
    text
      .slice(Math.max(0, offset - LONGEST_COMMAND), offset)
      .split(/[\n;&|]/)
      .at(-1) ?? "";
  const beforeTarget = COPIES.test(command) ? command.slice(0, command.lastIndexOf(" ")) : "";
  const names = beforeTarget.match(PATH_WORD)?.at(-1)?.split(/[/\\]/) ?? [];
  return names.map((_name, start) => names.slice(start).join("/"));
}

function installedIn(text: string): Installed[] {
  const configs = (text.match(PRE_COMMIT_INSTALL) ?? []).flatMap((command) => optionIn(command, "-c|--config"));
  return [
    ...[...text.matchAll(HOOKS_PATH)].map(([, path = ""]) => ({ as: "folder", path })),
    ...[...text.matchAll(HOOK_PATH)].flatMap(({ 1: as = "", index }) =>
      copiedTo(text, index).map((path) => ({ as, path })),
    ),
    ...configs.map((path) => ({ as: "settings", path })),
  ];
}

/** Finds what the setup files install, except the paths that `isAlreadyRead` reports as read anyway. */
export function installedBySetUp(machine: Machine, root: string, isRead: (one: Installed) => boolean): Installed[] {
  const names = machine.files.list(root, SET_UP_CODE) ?? [];
  const atRoot = (isFailure(names) ? [] : names).map((name) => join(root, name));
  const take = (file: string, text: string): string[] =>
    installedIn(text)
      .flatMap(({ as, path }) => [root, dirname(file)].map((folder) => ({ as, path: normalize(join(folder, path)) })))
      .filter((one) => relativeIfInside(root, one.path) !== undefined && !isRead(one))
      .map((one) => JSON.stringify(one));
  const files = [...new Set([...atRoot, ...(machine.findByName?.(HOOKS_SCRIPT) ?? [])])];
  const found = new Set(files.flatMap((file) => foundIn(machine, file, (text) => take(file, text), true)));
  return [...found].map((one): Installed => JSON.parse(one));
}
