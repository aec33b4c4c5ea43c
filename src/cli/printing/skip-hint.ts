// Suggests `--skip` when a hook reaches so much of a project's own source that ordinary edits raise alarms.

import type { Machine } from "../../machine/machine.ts";
import { memo } from "../../memo.ts";
import type { Change } from "../../model/change.ts";
import type { Entry } from "../../model/entry.ts";
import type { ScopeSnapshot, Snapshot } from "../../model/snapshot.ts";
import { formatCount } from "../../output/phrases.ts";
import { quoteShellWord } from "../../output/shell-quoting.ts";
import { isHighRisk } from "../../output/signals.ts";
import { toSafePath } from "../../redact/safe.ts";
import { createSourceRelativizer } from "../../scan/entries/sources.ts";
import { listPatternBases } from "../../workflows/scopes/skip-patterns.ts";
import type { Context } from "../invocation/command.ts";
import { toScopeOptions } from "../invocation/options.ts";

/** A hook that reaches this many files in one top-level folder is assumed to run the project itself. */
const MIN_REACHED_FILES = 25;

interface ReachedFolder {
  name: string;
  fileCount: number;
}

/** Among the top-level folders with an edited script, finds the one in which a single hook reaches most files. */
function findMostReachedFolder(
  machine: Machine,
  { scope, entries }: ScopeSnapshot,
  edited: Entry[],
): ReachedFolder | undefined {
  const toRelativePath = scope.id === "." ? (source: string) => source : createSourceRelativizer(machine, scope.id);
  const getTopFolder = ({ source, plugin }: Entry): string | undefined =>
    plugin ? undefined : /^(\w[\w.-]*)\//.exec(toRelativePath(source) ?? "")?.[1];
  const countsByFolder = new Map<string, Map<string, number>>();
  for (const name of edited.map(getTopFolder)) if (name) memo(countsByFolder, name, () => new Map());
  let best: ReachedFolder | undefined;
  for (const entry of entries) {
    const name = getTopFolder(entry) ?? "";
    const countsByHook = countsByFolder.get(name);
    if (!countsByHook) continue;
    for (const { id } of entry.reachedBy ?? []) {
      const fileCount = (countsByHook.get(id) ?? 0) + (entry.files?.length ?? 1);
      countsByHook.set(id, fileCount);
      if (fileCount >= (best?.fileCount ?? MIN_REACHED_FILES)) best = { name, fileCount };
    }
  }
  return best;
}

/**
 * Only edited scripts count. If a hook has just begun to reach many files, the user should review them first. There is
 * no hint beside a change of high risk, because the pattern could hide that change for good.
 */
export function formatSkipHint(
  { host: { machine }, args }: Context,
  scan: Snapshot,
  changes: readonly Change[],
): string {
  const edited = changes.flatMap(({ old, now }) => (old && now?.type === "script" ? [now] : []));
  if (edited.length === 0 || changes.some(isHighRisk)) return "";
  const options = toScopeOptions(args);
  for (const snapshot of scan.scopes.filter(({ scope }) => scope.kind === "folder")) {
    const { id } = snapshot.scope;
    const editedInScope = edited.filter(({ scope }) => scope === toSafePath(id));
    const folder = findMostReachedFolder(machine, snapshot, editedInScope);
    if (!folder) continue;
    // `diff` has the single scope ".", and takes `--skip` itself.
    const isDiff = id === ".";
    const canBeRelative =
      isDiff ||
      (options.folders.length < 2 && !options.all && listPatternBases(machine, options, snapshot.scope)[0] === id);
    const pattern = quoteShellWord(`${canBeRelative ? "" : `${toSafePath(id)}/`}${folder.name}/**`, machine.platform);
    const advice = isDiff ? `add --skip ${pattern}` : `add --skip ${pattern} to accept`;
    return `One hook reaches ${formatCount(folder.fileCount, "file")} in ${folder.name}/. If that is the project's own source and you review it anyway, ${advice}.\n`;
  }
  return "";
}
