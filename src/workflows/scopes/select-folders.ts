// The folders that a run reads: those that are named, those that `-r` finds, and with `--all` those that were seen before.

import type { Context } from "../../cli/invocation/command.ts";
import { progressOf, warn, warnOfEach } from "../../cli/printing/warnings.ts";
import { currentFolder } from "../../machine/local.ts";
import { relativeIfInside } from "../../machine/paths.ts";
import type { Baseline } from "../../model/baseline.ts";
import type { Scope } from "../../model/snapshot.ts";
import type { Discovered } from "../../scan/discovery.ts";
import { scopeFromId } from "../../scan/scopes.ts";
import { loadChecked } from "../../store/checked.ts";
import { openAlarms, pendingScopes } from "../baseline/alarms.ts";
import { foldersDownTo, namedFolder } from "../user-paths.ts";

export interface Selection {
  /** Those that were asked for, as against swept by `--all`. */
  asked: string[];
  swept: string[];
  /** The remembered folders that are no longer there. */
  gone: string[];
  /** Those that are not remembered, and are read only because they were once checked, or because a search found them. */
  checked: string[];
  found: string[];
  /** With `--all`: the scopes of variables' folders that have an open alarm. */
  moved: string[];
  /** Those that a search could not look into. Absent when there was no search. */
  unopened?: string[];
  /** The work trees and bare repositories that a search came upon. */
  repositories: string[];
}

/** The folders that `-r` searches below. */
export function rootsNamed(context: Context): string[] {
  const { operands, flags } = context.args;
  if (!flags.has("--recursive")) return [];
  return (operands.length > 0 ? operands : ["."]).map((folder) => namedFolder(context, folder));
}

/** Those that are still there. Nothing was accepted in them, so one that is gone is no news. */
function checkedBefore(context: Context): string[] {
  const { folders, problem } = loadChecked(context.dataDirectory());
  if (problem) warn(context, problem);
  for (const folder of folders) context.machine.trust(folder);
  return folders.filter((folder) => context.machine.files.kind(folder) === "folder");
}

async function search(context: Context, roots: string[], isDeep: (id: string) => boolean): Promise<Discovered> {
  const { discover } = await import("../../scan/discovery.ts");
  const progress = progressOf(context, (done) => `Searching: ${done} folders`);
  const results: Discovered[] = [];
  let done = 0;
  for (const root of new Set(roots)) {
    context.machine.trust(root);
    results.push(await discover(context.machine, root, isDeep(root), () => progress.show(++done)));
  }
  progress.clear();
  const unopened = [...new Map(results.flatMap((one) => one.unopened).map((one) => [one.folder, one])).values()];
  warnOfEach(
    context,
    unopened.map(({ folder, cause }) => `${folder} was not searched: ${cause}`),
  );
  return {
    found: results.flatMap((one) => one.found),
    repositories: results.flatMap((one) => one.repositories),
    unopened,
  };
}

export async function select(
  context: Context,
  baseline: Baseline | undefined,
  isDeep: (id: string) => boolean,
): Promise<Selection> {
  const { machine, args } = context;
  const { operands, flags } = args;
  const sweeps = flags.has("--all") && baseline !== undefined;
  const ownRoots = rootsNamed(context);
  // A sweep has an answer even when the folder that it was started in has been deleted.
  const starts = operands.length > 0 || (sweeps && currentFolder(machine) === undefined) ? operands : ["."];
  const wanted = [...new Set(starts.flatMap((folder) => foldersDownTo(machine, namedFolder(context, folder))))];
  const named = wanted.filter((folder) => !context.isWatching || machine.files.kind(folder) === "folder");
  const under = flags.has("--under") ? (await import("./under-filter.ts")).foldersUnder(context, baseline) : [];
  const isBelow = (folder: string): boolean => ownRoots.some((root) => relativeIfInside(root, folder) !== undefined);
  // One whose settings have been deleted is found by no search, and must still say so.
  const remembered = new Set(baseline?.scopes.flatMap(({ scope }) => (scope.kind === "folder" ? [scope.id] : [])));
  const known = [...remembered].filter((folder) => sweeps || isBelow(folder));
  for (const folder of known) machine.trust(folder);
  const gone = new Set(known.filter((folder) => [undefined, "file"].includes(machine.files.kind(folder))));
  const roots = [...ownRoots, ...(sweeps ? baseline.roots.filter((root) => !gone.has(root)) : [])];
  const searched = roots.length > 0 ? await search(context, roots, isDeep) : undefined;
  const isOther = (folder: string): boolean => !remembered.has(folder) && !named.includes(folder);
  const found = new Set(searched?.found.filter(isOther));
  const alarmed = sweeps ? pendingScopes(context, openAlarms(context)).flatMap((id) => scopeFromId(id) ?? []) : [];
  const idsOf = (kind: Scope["kind"]): string[] => alarmed.flatMap((scope) => (scope.kind === kind ? [scope.id] : []));
  const checked = [...new Set(sweeps ? [...checkedBefore(context), ...idsOf("folder")] : [])].filter(
    (folder) => isOther(folder) && !found.has(folder),
  );
  // A sweep that names no folder reads the current one in passing, so a timer's working folder is not remembered.
  const current = sweeps && operands.length + ownRoots.length === 0 ? named.filter((one) => !remembered.has(one)) : [];
  const others = [...known.filter((folder) => !gone.has(folder)), ...checked, ...found].sort();
  return {
    asked: [...named, ...under, ...others.filter(isBelow)],
    swept: others.filter((folder) => !isBelow(folder)),
    gone: [...new Set([...gone, ...wanted.filter((folder) => !named.includes(folder))])],
    checked: [...checked, ...current],
    moved: idsOf("moved"),
    found: [...found],
    repositories: searched?.repositories ?? [],
    unopened: searched?.unopened.map(({ folder }) => folder),
  };
}
