// Finds the hooks that anyone would get by checking out a revision and running its setup steps.
// The hooks that this particular clone has installed are handled in clone-settings.ts.
import type { Machine } from "../../machine/machine.ts";
import { createNameFilter, dirname, foldCase, join, relativeIfInside } from "../../machine/paths.ts";
import type { ReadContext } from "../api/read-context.ts";
import type { Results } from "../api/results.ts";
import { GIT_EVENTS, getHookEvent } from "./common/events.ts";
import { readFileAsHook, readHooksOfAnyMode, readManagersAsInstalled } from "./hooks.ts";
import { findInstallTargets, type InstallTarget } from "./install-commands.ts";
import { readHuskyFolder } from "./managers/husky.ts";
import { PRE_COMMIT, PRE_COMMIT_FILES } from "./managers/pre-commit.ts";
import { findFoldersNamedInSetup } from "./setup-files.ts";

/** The file names of hooks. `update` is left out, because many unrelated scripts have that name. */
const HOOK_NAME = createNameFilter(...Object.keys(GIT_EVENTS).filter((event) => event !== "update"));
const HUSKY_NAME = /^\.husky$/;
const GIT_HOOKS_NAME = /^\.?git[-_]?hooks$/;
/** Folders with other uses too, relative to the root. One counts as a hooks folder only if it contains a hook. */
const GENERIC_FOLDERS = /^(?:(?:scripts?|tools|bin|dev|ci|git|\.github|\.config)(?:\/git)?(?:\/hooks)?|\.?hooks)$/;
/** Folders of tests, examples and vendored code. Hooks in them are meant for other repositories. */
const SAMPLE_FOLDERS =
  /(?:^|\/)_*(?:tests?|specs?|e2e|fixtures?|testdata|docs?|examples?|samples?|templates?|vendor|third.party|node_modules)_*\//;

function toFoldedRelativePath(root: string, path: string): string {
  return foldCase(relativeIfInside(root, path) ?? "");
}

/** Finds the files and folders whose name matches, except those inside sample folders. */
function findOutsideSamples(machine: Machine, root: string, name: RegExp): string[] {
  return (machine.findByName?.(name) ?? []).filter((path) => !SAMPLE_FOLDERS.test(toFoldedRelativePath(root, path)));
}

/** Reads the hooks folders that have a conventional name, and the hooks that a setup file mentions or installs. */
function* readTrackedHooks(context: ReadContext, root: string): Results {
  const { machine } = context;
  const huskyFolders = new Set(findOutsideSamples(machine, root, HUSKY_NAME));
  const hooks = (machine.findByName?.(HOOK_NAME) ?? []).filter(
    (path) => !huskyFolders.has(dirname(path)) && machine.files.kind(path) !== "folder",
  );
  const conventionalFolders = new Set([
    ...findOutsideSamples(machine, root, GIT_HOOKS_NAME),
    ...hooks.map(dirname).filter((folder) => GENERIC_FOLDERS.test(toFoldedRelativePath(root, folder))),
  ]);
  const candidateFolders = hooks.map(dirname).filter((folder) => !conventionalFolders.has(folder));
  const isHooksFolder = (folder: string): boolean =>
    conventionalFolders.has(folder) || huskyFolders.has(folder) || huskyFolders.has(folder.replace(/\/_$/, ""));
  const isAlreadyRead = ({ as, path }: InstallTarget): boolean =>
    as === "folder" ? isHooksFolder(path) : isHooksFolder(dirname(path)) && getHookEvent(path, machine) === as;
  const installed = findInstallTargets(machine, root, isAlreadyRead);
  for (const folder of huskyFolders) yield* readHuskyFolder(context, join(folder, "_"));
  for (const folder of [...findFoldersNamedInSetup(machine, root, candidateFolders), ...conventionalFolders])
    yield* readHooksOfAnyMode(context, folder);
  for (const target of installed) yield* readInstallTarget(context, root, target);
}

function readInstallTarget(context: ReadContext, root: string, { as, path }: InstallTarget): Results {
  if (as === "folder") return readHooksOfAnyMode(context, path);
  if (as !== "settings") return readFileAsHook(context, path, as);
  // The pre-commit reader takes the config path from the installed stub, so pass it a stub that names this file.
  return PRE_COMMIT.read(context, root, [{ machine: context.machine, path, text: ` --config="${path}"` }]);
}

export function* readForAnyCheckout(baseContext: ReadContext, root: string): Results {
  const context = { ...baseContext, cwds: [root] };
  yield* readManagersAsInstalled(context, root);
  yield* readTrackedHooks(context, root);
  // prek also runs the hooks of projects in subfolders.
  for (const folder of new Set(
    findOutsideSamples(context.machine, root, createNameFilter(...PRE_COMMIT_FILES)).map(dirname),
  ))
    if (folder !== root) yield* PRE_COMMIT.read(context, folder, []);
}
