// The packages of a workspace, and what a package manager reads before it runs any script.

import { ancestors, basename, dirname, join, normalize } from "../../machine/paths.ts";
import { stringsOf, Table } from "../../parsers/value.ts";
import { atPath, isPlaceholder, probe } from "../context/empty-project.ts";
import { stepInProject } from "../context/project-probes.ts";
import { watchNamed } from "../fallbacks/mentioned-files.ts";
import { runFile } from "../follow/follow-file.ts";
import { loadNpmrc } from "../follow/follow-variable.ts";
import { nearest, tableAt } from "../programs/implicit-loads.ts";
import { type Call, isFirstVisit, type Walk } from "../state.ts";
import { isFile, packageAt, settingsAt } from "./file-queries.ts";
import { matching, pathOf } from "./resolve-path.ts";
import { isAmongPackages } from "./tracked-packages.ts";

function patternsIn(walk: Walk, folder: string): string[] {
  const listed = packageAt(walk, join(folder, "package.json"))?.manifest.get("workspaces");
  const own = tableAt(walk, join(folder, "pnpm-workspace.yaml"));
  return [listed, own].flatMap((one) => stringsOf(one instanceof Table ? one.get("packages") : one));
}

/** The packages of the nearest workspace: each one's name, by its folder. */
export function packagesAround(walk: Walk, start: string): ReadonlyMap<string, string> {
  const { workspaces } = walk.scope;
  if (isPlaceholder(start)) {
    probe(walk, `workspace ${start}`, () => atPath(start, (real, at) => packagesAround(real, at).size > 0));
    return new Map();
  }
  const folders = ancestors(start);
  const root = folders.find((folder) => workspaces.has(folder) || patternsIn(walk, folder).length > 0);
  const packages =
    workspaces.get(root ?? "") ??
    new Map(
      (root === undefined ? [] : patternsIn(walk, root))
        .filter((pattern) => !pattern.startsWith("!"))
        .flatMap((pattern) => matching(walk, normalize(join(root ?? "", `${pattern}/package.json`))))
        .filter((path) => isFile(walk, path) && !isAmongPackages(path))
        .map((path) => [dirname(path), packageAt(walk, path)?.manifest.string("name") ?? ""]),
    );
  // An incomplete result is not cached.
  if (!walk.budget.frame.isCut)
    for (const folder of root === undefined ? folders : folders.slice(0, folders.indexOf(root) + 1))
      workspaces.set(folder, packages);
  return packages;
}

/** The folders of the packages that the selectors name or, if one cannot be read so, of all. */
export function workspacesOf(call: Call, selectors: readonly string[]): string[] {
  const all = packagesAround(call.shell.walk, call.cwd);
  const picked = selectors.map((selector) =>
    [...all].flatMap(([folder, name]) =>
      name === selector || basename(name) === selector || folder === pathOf(call, selector) ? folder : [],
    ),
  );
  return picked.length > 0 && picked.every((folders) => folders.length > 0) ? picked.flat() : [...all.keys()];
}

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
  if (pnpmfile !== undefined) runFile(call, pnpmfile, "javascript", [], "named");
  // Installing builds a package that has this file, and it can hold any command.
  const build = installs && beside !== undefined ? join(dirname(beside), "binding.gyp") : undefined;
  if (build !== undefined && isFile(walk, build)) runFile(call, build, "other", [], "named");
}
