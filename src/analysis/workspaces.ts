// The packages of a workspace, and what a package manager reads before it runs any script.
import { stringsOf, Table } from "../formats/value.ts";
import { parseYaml } from "../formats/yaml/parser.ts";
import { ancestors, basename, dirname, join, normalize } from "../machine/paths.ts";
import { runFile } from "./follow.ts";
import { isFile, isInstalled } from "./loading.ts";
import { watchNamed } from "./named.ts";
import { isConcrete, matching, pathOf } from "./paths.ts";
import { type Call, isFirstVisit } from "./state.ts";
import { nearest } from "./unasked.ts";
import { loadVariablesFile } from "./variables.ts";

function patternsIn({ shell: { walk } }: Call, folder: string): string[] {
  const listed = walk.files.package(join(folder, "package.json"))?.manifest.get("workspaces");
  const { value } = parseYaml(walk.files.settings(join(folder, "pnpm-workspace.yaml")), ["packages"]);
  return [listed, value].flatMap((one) => stringsOf(one instanceof Table ? one.get("packages") : one));
}

/** The folders of the nearest workspace's packages: those that the selectors name or, if one cannot be read so, all. */
export function workspacesOf(call: Call, selectors: readonly string[]): string[] {
  const { shell, cwd } = call;
  const { walk } = shell;
  const root = isConcrete(cwd) ? ancestors(cwd).find((folder) => patternsIn(call, folder).length > 0) : undefined;
  const all = (root === undefined ? [] : patternsIn(call, root))
    .filter((pattern) => !pattern.startsWith("!"))
    .flatMap((pattern) => matching(shell, normalize(`${root}/${pattern}/package.json`)))
    .filter((path) => isFile(walk, path) && !isInstalled(path))
    .map(dirname);
  const picked = selectors.map((selector) =>
    all.filter((folder) => {
      const name = walk.files.package(join(folder, "package.json"))?.manifest.string("name") ?? "";
      return name === selector || basename(name) === selector || folder === pathOf(call, selector);
    }),
  );
  return picked.length > 0 && picked.every((folders) => folders.length > 0) ? picked.flat() : all;
}

/** Its settings may name the shell, options for Node, plugins and even the manager's own code. */
export function loadManagerSettings(call: Call, name: string, installs: boolean): void {
  const { shell, cwd } = call;
  const { walk } = shell;
  const beside = nearest(walk, cwd, ["package.json"]);
  for (const path of new Set([nearest(walk, cwd, [".npmrc"]), join(walk.files.machine.home, ".npmrc")])) {
    const place = { shell, cwd: beside === undefined ? cwd : dirname(beside) };
    if (path !== undefined) loadVariablesFile(place, path, (key) => `npm_config_${key}`);
  }
  const yarnrc = name === "yarn" ? nearest(walk, cwd, [".yarnrc.yml", ".yarnrc"]) : undefined;
  if (yarnrc !== undefined && isFirstVisit(walk, yarnrc))
    watchNamed({ shell, cwd: dirname(yarnrc) }, [{ text: walk.files.settings(yarnrc) }]);
  const pnpmfile = name === "pnpm" ? nearest(walk, cwd, [".pnpmfile.cjs", ".pnpmfile.mjs"]) : undefined;
  if (pnpmfile !== undefined) runFile(call, pnpmfile, "javascript", [], "named");
  // Installing builds a package that has this file, and it can hold any command.
  const build = installs && beside !== undefined ? join(dirname(beside), "binding.gyp") : undefined;
  if (build !== undefined && isFile(walk, build)) runFile(call, build, "other", [], "named");
}
