// Finds the hooks that anyone would get by checking out a revision and running its setup steps.
// The hooks that this particular clone has installed are handled in revision.ts.
import type { Machine } from "../../machine/machine.ts";
import { dirname, foldCase, join, namesLike, relativeIfInside } from "../../machine/paths.ts";
import type { ReadContext } from "../api/read-context.ts";
import type { Results } from "../api/results.ts";
import { EVENTS, eventOf } from "./events.ts";
import { readAsInstalled, readFileAsHook, readHooksOfAnyMode } from "./hooks.ts";
import { type Installed, installedBySetUp } from "./install-commands.ts";
import { readHuskyFolder } from "./managers/husky.ts";
import { PRE_COMMIT, PRE_COMMIT_FILES } from "./managers/pre-commit.ts";
import { namedBySetUp } from "./set-up.ts";

/** The file names of hooks. `update` is left out, because many unrelated scripts have that name. */
const HOOK_NAME = namesLike(...Object.keys(EVENTS).filter((event) => event !== "update"));
const HUSKY_NAME = /^\.husky$/;
const GIT_HOOKS_NAME = /^\.?git[-_]?hooks$/;
/** Folders with other uses too, relative to the root. One counts as a hooks folder only if it contains a hook. */
const SHARED_FOLDERS = /^(?:(?:scripts?|tools|bin|dev|ci|git|\.github|\.config)(?:\/git)?(?:\/hooks)?|\.?hooks)$/;
/** Folders of tests, examples and vendored code. Hooks in them are meant for other repositories. */
const SAMPLES =
  /(?:^|\/)_*(?:tests?|specs?|e2e|fixtures?|testdata|docs?|examples?|samples?|templates?|vendor|third.party|node_modules)_*\//;

function fromRoot(root: string, path: string): string {
  return foldCase(relativeIfInside(root, path) ?? "");
}

/** Finds the files and folders whose name matches, except those inside sample folders. */
function ownPathsNamed(machine: Machine, root: string, name: RegExp): string[] {
  return (machine.findByName?.(name) ?? []).filter((path) => !SAMPLES.test(fromRoot(root, path)));
}

/** Reads the hooks folders that have a conventional name, and the hooks that a setup file mentions or installs. */
function* readTrackedHooks(context: ReadContext, root: string): Results {
  const { machine } = context;
  const huskys = new Set(ownPathsNamed(machine, root, HUSKY_NAME));
  const hooks = (machine.findByName?.(HOOK_NAME) ?? []).filter(
    (path) => !huskys.has(dirname(path)) && machine.files.kind(path) !== "folder",
  );
  const conventional = new Set([
    ...ownPathsNamed(machine, root, GIT_HOOKS_NAME),
    ...hooks.map(dirname).filter((folder) => SHARED_FOLDERS.test(fromRoot(root, folder))),
  ]);
  const doubtful = hooks.map(dirname).filter((folder) => !conventional.has(folder));
  const isKnown = (folder: string): boolean =>
    conventional.has(folder) || huskys.has(folder) || huskys.has(folder.replace(/\/_$/, ""));
  const isRead = ({ as, path }: Installed): boolean =>
    as === "folder" ? isKnown(path) : isKnown(dirname(path)) && eventOf(path, machine) === as;
  const installed = installedBySetUp(machine, root, isRead);
  for (const folder of huskys) yield* readHuskyFolder(context, join(folder, "_"));
  for (const folder of [...namedBySetUp(machine, root, doubtful), ...conventional])
    yield* readHooksOfAnyMode(context, folder);
  for (const one of installed) yield* readInstalled(context, root, one);
}

function readInstalled(context: ReadContext, root: string, { as, path }: Installed): Results {
  if (as === "folder") return readHooksOfAnyMode(context, path);
  if (as !== "settings") return readFileAsHook(context, path, as);
  // The pre-commit reader takes the config path from the installed stub, so pass it a stub that names this file.
  return PRE_COMMIT.read(context, root, [{ machine: context.machine, path, text: ` --config="${path}"` }]);
}

export function* readForAnyCheckout(outer: ReadContext, root: string): Results {
  const context = { ...outer, cwds: [root] };
  yield* readAsInstalled(context, root);
  yield* readTrackedHooks(context, root);
  // prek also runs the hooks of projects in subfolders.
  for (const folder of new Set(ownPathsNamed(context.machine, root, namesLike(...PRE_COMMIT_FILES)).map(dirname)))
    if (folder !== root) yield* PRE_COMMIT.read(context, folder, []);
}
