// What a package manager runs when it installs a project: the lifecycle scripts of the project and of its workspaces,
// and their native builds. workspaces.ts finds the packages, and gyp.ts reads binding.gyp.
//
// If a hook runs the install too, an edit to such a script is two changes: the command that is read here, and the npm
// script with the hooks that reach it.
import { isFailure, MAX_FILE_BYTES, type Machine } from "../../machine/machine.ts";
import { ancestors, join, relativeIfInside, resolveWithHome } from "../../machine/paths.ts";
import { createWorkTreeFinder, findValidWorkTreeRoot } from "../../machine/work-tree.ts";
import { lookUp, Table, toStringList } from "../../parsers/common/value.ts";
import { anyPathLocations, rootedPaths } from "../api/locations.ts";
import { mapFindings, withExtraRuns } from "../api/map-findings.ts";
import { type ReadContext, type SettingsFile, withContext } from "../api/read-context.ts";
import { type Results, requestFiles, requestOnce, requestReferencedFiles } from "../api/results.ts";
import type { Format, Tool } from "../api/tool.ts";
import { JSON_FILE, partialJsonFormat } from "../shared/formats/formats.ts";
import { YAML_FILE } from "../shared/formats/yaml.ts";
import { ANY_CODE_FILE, createCodeFinding } from "../shared/hooks/code-files.ts";
import { readCommand } from "../shared/hooks/handler.ts";
import { createRuns } from "../shared/hooks/handler-commands.ts";
import { GYP_FILE, readBindingGyp } from "./gyp.ts";
import { findWorkspaceFolders, listPatterns } from "./workspaces.ts";

const ON_INSTALL = "each time you install the project's packages, as with `npm install`";
const ON_CHANGE = "each time npm changes the project's `node_modules`";
/** The scripts that run without being named, each with when it runs. */
const LIFECYCLE_SCRIPTS = {
  "pnpm:devPreinstall": "each time you run `pnpm install` in the project",
  preinstall: ON_INSTALL,
  install: ON_INSTALL,
  postinstall: ON_INSTALL,
  prepublish: ON_INSTALL,
  preprepare: `${ON_INSTALL}, or pack or publish it`,
  prepare: `${ON_INSTALL}, or pack or publish it`,
  postprepare: `${ON_INSTALL}, or pack or publish it`,
  predependencies: ON_CHANGE,
  dependencies: ON_CHANGE,
  postdependencies: ON_CHANGE,
};
const SCRIPT_NAMES = Object.keys(LIFECYCLE_SCRIPTS);

const PACKAGE_JSON = partialJsonFormat("workspaces", "gypfile", ...SCRIPT_NAMES.map((name) => `scripts.${name}`));
const PNPM_WORKSPACE = "pnpm-workspace.yaml";
/** pnpm reads one of these where there is no package.json. */
const OTHER_MANIFESTS = Object.entries({ "package.yaml": YAML_FILE, "package.json5": JSON_FILE });
/** Each of these makes its folder a package. */
const PACKAGE_FILES = ["package.json", ...OTHER_MANIFESTS.map(([name]) => name), PNPM_WORKSPACE];
const LOCKFILES = ["package-lock.json", "yarn.lock", "pnpm-lock.yaml", "bun.lock"];

function readScript(file: SettingsFile, event: string, command = lookUp(file.root, ["scripts", event])): Results {
  // The bare `npm run` stands for the settings with which npm starts any script, such as `script-shell` in .npmrc.
  return mapFindings(readCommand(file, { when: "event", event }, command), (finding) =>
    withExtraRuns(finding, () => createRuns(file.context, ["npm", "run"])),
  );
}

/** npm builds a package that has a binding.gyp, unless the package has an install script of its own or opts out. */
function* readImpliedBuild(file: SettingsFile): Results {
  const scripts = file.root.table("scripts");
  if (scripts?.get("install") || scripts?.get("preinstall") || file.root.get("gypfile") === false) return;
  const facts = ["npm runs this because the package has a binding.gyp and no install script"];
  const results = readScript(file, "install", { value: "node-gyp rebuild", offset: 0 });
  yield* mapFindings(results, (finding) => ({ ...finding, facts }));
}

function* readManifest(manifest: SettingsFile, folder: string, root: string): Results {
  const file = withContext(manifest, { cwds: [folder], variables: { INIT_CWD: root, PROJECT_CWD: root } });
  for (const name of SCRIPT_NAMES) yield* readScript(file, name);
  const { context } = file;
  if (context.machine.files.kind(join(folder, "binding.gyp")) === undefined) return;
  yield* readImpliedBuild(file);
  yield { kind: "files", context, base: folder, pattern: "binding.gyp", format: GYP_FILE, read: readBindingGyp };
}

/** Reads the package in `root` and its workspaces. Yarn lets a workspace list further ones. */
function* readPackages(context: ReadContext, root: string): Results {
  const folders = new Set([root]);
  const addFolders = ({ path }: SettingsFile, folder: string, patterns: string[]): Results => {
    for (const found of findWorkspaceFolders(context.machine, path, folder, patterns)) folders.add(found);
    return [];
  };
  const readPnpmfile = (file: SettingsFile): Results => [
    createCodeFinding(withContext(file, { cwds: [root] }), { when: "event", event: "pnpmfile" }, "node"),
  ];
  yield requestFiles(context, root, PNPM_WORKSPACE, YAML_FILE, (file) => [
    ...addFolders(file, root, listPatterns(file.root)),
    ...toStringList(file.root.get("pnpmfile")).map((path) =>
      requestReferencedFiles(file, resolveWithHome(context.machine, root, path), "", ANY_CODE_FILE, readPnpmfile),
    ),
  ]);
  for (const folder of folders) {
    let hasManifest = false;
    const read = function* (file: SettingsFile): Results {
      hasManifest = true;
      yield* readManifest(file, folder, root);
      yield* addFolders(file, folder, listPatterns(file.root.get("workspaces")));
    };
    yield requestFiles(context, folder, "package.json", PACKAGE_JSON, read);
    for (const [name, format] of hasManifest ? [] : OTHER_MANIFESTS)
      yield requestFiles(context, folder, name, format, read);
    if (hasManifest && folder === root) yield requestFiles(context, root, ".pnpmfile.*js", ANY_CODE_FILE, readPnpmfile);
  }
}

/** Whether `parent` lists the folder as a workspace. A file that cannot be read is reported when `parent` itself is. */
function listsWorkspace(machine: Machine, parent: string, folder: string): boolean {
  const isListedIn = (name: string, format: Format, key: string): boolean => {
    const path = join(parent, name);
    const bytes = machine.files.read(path, MAX_FILE_BYTES);
    const root = bytes && !isFailure(bytes) ? format.read(bytes)[0]?.value : undefined;
    const patterns = root instanceof Table ? listPatterns(root.get(key)) : [];
    return findWorkspaceFolders(machine, path, parent, patterns).includes(folder);
  };
  return isListedIn("package.json", PACKAGE_JSON, "workspaces") || isListedIn(PNPM_WORKSPACE, YAML_FILE, "packages");
}

/** Lists the folders above `folder`, up to and including `top`. */
function listParents(folder: string, top: string): string[] {
  return ancestors(folder).filter((parent) => parent !== folder && relativeIfInside(top, parent) !== undefined);
}

/**
 * Whether a subfolder lies within another package of the project, and so is that one's workspace or only a sample. One
 * with its own lockfile is installed by itself.
 */
function isInsidePackage({ machine, scope, base, project = base }: ReadContext): boolean {
  if (scope.kind === "folder" && scope.folders.includes(base)) return false;
  const parents = listParents(base, project);
  const hasAny = (folder: string, names: string[]): boolean =>
    names.some((name) => machine.files.kind(join(folder, name)) === "file");
  return parents.some((folder) => hasAny(folder, PACKAGE_FILES)) && !hasAny(base, LOCKFILES);
}

/**
 * Reads a project, or a folder above or below it. The folders above it in its work tree are always read, so a workspace
 * is left to the folder that lists it, and is reported once. A revision is one scope, which merges such duplicates.
 */
function readFolder(context: ReadContext): Results {
  const { machine, base, project = base } = context;
  if (isInsidePackage(context)) return [];
  if (machine.root !== undefined) return readPackages(context, base);
  const top = findValidWorkTreeRoot(machine, createWorkTreeFinder(machine), project);
  if (top === undefined) return relativeIfInside(project, base) === undefined ? [] : readPackages(context, base);
  const parents = listParents(base, top);
  const hasManifest = parents.length > 0 && machine.files.kind(join(base, "package.json")) === "file";
  return hasManifest && parents.some((parent) => listsWorkspace(machine, parent, base))
    ? []
    : readPackages(context, base);
}

export const tool: Tool = {
  name: "install-scripts",
  title: "A project's install scripts (npm, pnpm, Yarn, Bun)",
  docs: "https://docs.npmjs.com/cli/using-npm/scripts",
  ignores:
    "Versions, dependencies and their scripts, and scripts that run only by name or on publishing; a package inside " +
    "another, unless it is a workspace or has a lockfile; and the sources and ordinary flags of `binding.gyp`.",
  locations: anyPathLocations(
    [...rootedPaths("tree", ...PACKAGE_FILES), ["parents", "package.json"]],
    `the scripts that run on install (${SCRIPT_NAMES.map((name) => `\`${name}\``).join(", ")}), here and in each ` +
      "workspace that this file or `pnpm-workspace.yaml` lists; the commands in their `binding.gyp` and its included " +
      "files; and `.pnpmfile.cjs`",
    (context) => requestOnce(context, [context.base], () => readFolder(context)),
  ),
  eventDescriptions: {
    ...LIFECYCLE_SCRIPTS,
    gyp: "when node-gyp builds the package, which an install does by itself",
    pnpmfile: "each time pnpm installs the project's packages",
  },
};
