// Finds the files in a revision that take effect through this clone's own git settings: tracked hooks, included config
// files, hook managers' settings, and the scripts that any of these run.

import { type Clone, isFailure, MAX_FILE_BYTES, type Machine } from "../../machine/machine.ts";
import { basename, expandHome, join, relativeIfInside } from "../../machine/paths.ts";
import { Table } from "../../parsers/value.ts";
import { type ReadContext, type SettingsFile, sourceOf } from "../api/read-context.ts";
import { eachFile, type Results } from "../api/results.ts";
import { ANY_CODE, codeFinding } from "../shared/hooks/code.ts";
import { runsAt } from "../shared/hooks/launch.ts";
import { withTexts } from "../shared/values/options.ts";
import { includeGuard, includesOf, readConfig } from "./config.ts";
import { CONFIG_FILE, configAt, hooksPathsIn } from "./config-file.ts";
import { eventOf, headingOf, isActiveHook } from "./events.ts";
import { listHook } from "./hook-file.ts";
import { asHookRuns, readHooksFolder, readManagers } from "./hooks.ts";
import { readKeys } from "./keys.ts";
import { repositoryOf } from "./layout.ts";
import { withLintStaged } from "./managers/lint-staged.ts";
import { commandFinding, type Stub, stubFrom } from "./managers/manager.ts";
import { pathFrom } from "./paths.ts";
import { CONFIGS, OTHER_PREFIXES } from "./places.ts";

/** Maps a revision onto the clone: `root` in the revision corresponds to `cloneRoot` on the `host` machine. */
interface Checkout {
  context: ReadContext;
  root: string;
  host: Machine;
  top: string;
}

function usersConfigs({ machine, env }: Clone): string[] {
  return [...CONFIGS, ...OTHER_PREFIXES].flatMap(([root, name]) => {
    if (typeof root === "string") return [];
    const moved = (root.moved ?? []).map(({ variable, append = "" }) => env(variable)?.concat("/", append));
    const folders = [root[machine.platform], ...moved].filter((folder) => folder !== undefined);
    return folders.map((folder) => pathFrom(machine, machine.home, join(expandHome(folder, machine.home), name)));
  });
}

function hooksAt(machine: Machine, folder: string): Stub[] {
  const names = machine.files.list(folder) ?? [];
  return (isFailure(names) ? [] : names).flatMap((name) => {
    const path = join(folder, name);
    const bytes = isActiveHook(path, machine) ? machine.files.read(path, MAX_FILE_BYTES) : undefined;
    return bytes && !isFailure(bytes) ? [stubFrom(machine, path, bytes)] : [];
  });
}

/** Maps a path in the clone to the revision. Returns undefined if no commit can change it: outside, or in `.git`. */
function inTree({ root, host, top }: Checkout, path: string): string | undefined {
  const inside = [path, host.files.real(path) ?? path]
    .map((one) => relativeIfInside(top, one))
    .find((one) => one !== undefined && !/^\.git(?:\/|$)/.test(one));
  return inside === undefined ? inside : inside ? join(root, inside) : root;
}

/**
 * Wraps a file that belongs to the clone, not the revision, and rewrites its paths to point into the revision. The file
 * is the same on both sides of a diff, so its findings are followed but not listed.
 */
function ownFile({ context, root, host, top }: Checkout, path: string, table: Table): SettingsFile {
  const moved = withTexts(table, (text) => text.replaceAll(`${top}/`, `${root}/`));
  const source = relativeIfInside(top, path) ?? sourceOf(host, path);
  return {
    context,
    path,
    source,
    lineAt: () => 1,
    root: moved,
    reading: 0,
    pass: 0,
    opened: { bytes: Buffer.alloc(0) },
  };
}

/** Follows a hook installed in the clone. Unless it links into the revision, its text is analysed as inline code. */
function followHook(checkout: Checkout, { path, text: written }: Stub): Results {
  const heading = headingOf(eventOf(path, checkout.host) ?? "");
  const target = inTree(checkout, path);
  if (target) return [eachFile(checkout.context, target, "", ANY_CODE, (file) => listHook(codeFinding(file, heading)))];
  if (written.includes("\0")) return [];
  const file = ownFile(checkout, path, Table.of({ text: written }));
  const text = file.root.string("text") ?? "";
  const program = /^#!.{0,100}?\b(node|python|ruby|perl)/.exec(text)?.[1] ?? "bash";
  const start = (code: string): string[] => [program, /^(?:bash|python)$/.test(program) ? "-c" : "-e", code];
  // Hooks often reach the root with `../..`, but a revision has no `.git/hooks`. So also follow the hook from the root.
  const commands = [start(text), [...start(text.replaceAll("/../..", "")), join(checkout.root, basename(path))]];
  const runs = () => commands.flatMap((words) => asHookRuns(text, runsAt(file.context, words, "posix")));
  return withLintStaged({ ...commandFinding(file, heading, new Table(), text, runs), isUnlisted: true });
}

export function* readRevision(outer: ReadContext, root: string, clone: Clone): Results {
  const { machine: host } = clone;
  const top = host.files.real(clone.root) ?? clone.root;
  const repository = repositoryOf(host, top);
  if (!repository) return;
  const context = { ...outer, cwds: [root] };
  const checkout = { context, root, host, top };
  const ownConfig = join(repository.common, "config");
  const isMoved = hooksPathsIn(configAt(host, ownConfig)).length > 0;
  const folders = new Set(isMoved ? [] : [join(repository.common, "hooks")]);
  const paths = [...usersConfigs(clone), ownConfig, join(repository.own, "config.worktree")];
  const configs = paths.map((path) => ({ path, depth: 0 }));
  const isNew = includeGuard(host);
  for (const { path, depth } of configs) {
    if (!isNew(path, depth)) continue;
    const tracked = depth > 0 ? inTree(checkout, path) : undefined;
    if (tracked) yield eachFile(context, tracked, "", CONFIG_FILE, readConfig);
    if (tracked && context.machine.files.kind(tracked)) continue;
    const config = configAt(host, path);
    for (const finding of readKeys(ownFile(checkout, path, config))) yield { ...finding, isUnlisted: true };
    for (const included of includesOf(host, path, config)) configs.push({ path: included, depth: depth + 1 });
    for (const written of hooksPathsIn(config)) folders.add(pathFrom(host, top, written));
  }
  for (const folder of folders) {
    const [tracked, hooks] = [inTree(checkout, folder), hooksAt(host, folder)];
    if (tracked) yield* readHooksFolder(context, tracked);
    else for (const hook of hooks) yield* followHook(checkout, hook);
    yield* readManagers(context, hooks);
  }
}
