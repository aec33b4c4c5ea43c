// The commands by which a revision's set-up installs git's hooks. A link, a submodule or a file of any name is found only
// in this way.
import { isFailure, type Machine } from "../../machine/machine.ts";
import { dirname, join, normalize, within } from "../../machine/paths.ts";
import { EVENTS } from "./events.ts";
import { optionIn } from "./managers/manager.ts";
import { foundIn, PATH_WORD, SET_UP_CODE } from "./set-up.ts";

/** Below the root, only scripts that are named for the job are read. */
const HOOKS_SCRIPT = /^(?=.*(?:set-?up|install))(?=.*hook).*\.(?:sh|bash)$/;
const HOOKS_PATH = /hookspath[\s"'\\,=]+([\w.][\w./-]*)/gi;
const PRE_COMMIT_INSTALL = /\b(?:pre-commit|prek) install\b[^\n;&|]{0,300}/g;
/** `ln -s FILE .git/hooks/EVENT`, or the like with a variable for the folder. */
const COPY = new RegExp(
  `\\b(?:ln|cp|install|copy|cat) ([^\\n;&|]{1,300}?)[ >][^ \\n]{0,100}?(?:hook|HOOK)[^ \\n/\\\\]{0,10}[/\\\\]+(${Object.keys(EVENTS).join("|")})(?=["'\\\\]{0,3}(?:$|[\\s;&|,)]))`,
  "g",
);

export interface Installed {
  /** A hook's event, `folder` for a folder of hooks, or `settings` for those of pre-commit. */
  as: string;
  path: string;
}

/** The last path in a command's arguments, with any of its first names left out: they may be variables, or lead out of `.git`. */
function lastPathIn(args: string): string[] {
  const names = args.match(PATH_WORD)?.at(-1)?.split(/[/\\]/) ?? [];
  return names.map((_name, start) => names.slice(start).join("/"));
}

function installedIn(text: string): Installed[] {
  const configs = (text.match(PRE_COMMIT_INSTALL) ?? []).flatMap((command) => optionIn(command, "-c|--config"));
  return [
    ...[...text.matchAll(HOOKS_PATH)].map(([, path = ""]) => ({ as: "folder", path })),
    ...[...text.matchAll(COPY)].flatMap(([, args = "", as = ""]) => lastPathIn(args).map((path) => ({ as, path }))),
    ...configs.map((path) => ({ as: "settings", path })),
  ];
}

/** `isRead` says what is read in any case, so that it makes no difference whether a file installs it. */
export function installedBySetUp(machine: Machine, root: string, isRead: (one: Installed) => boolean): Installed[] {
  const names = machine.files.list(root, SET_UP_CODE) ?? [];
  const atRoot = (isFailure(names) ? [] : names).map((name) => join(root, name));
  const take = (file: string, text: string): string[] =>
    installedIn(text)
      .flatMap(({ as, path }) => [root, dirname(file)].map((folder) => ({ as, path: normalize(join(folder, path)) })))
      .filter((one) => within(root, one.path) !== undefined && !isRead(one))
      .map((one) => JSON.stringify(one));
  const files = [...new Set([...atRoot, ...(machine.findByName?.(HOOKS_SCRIPT) ?? [])])];
  const found = new Set(files.flatMap((file) => foundIn(machine, file, (text) => take(file, text), true)));
  return [...found].map((one): Installed => JSON.parse(one));
}
