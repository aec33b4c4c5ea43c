// Finds the packages of an npm, pnpm, yarn or bun workspace.

import { ancestors, basename, dirname, join, normalize } from "../../machine/paths.ts";
import { stringsOf, Table } from "../../parsers/value.ts";
import { isPlaceholder } from "../context/empty-project.ts";
import { atPath, probe } from "../context/probes.ts";
import type { Call } from "../context/shell-state.ts";
import type { Walk } from "../state.ts";
import { isFile, packageAt, tableAt } from "./file-queries.ts";
import { matching } from "./match-globs.ts";
import { pathOf } from "./resolve-path.ts";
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
