// When to suggest `--skip`.

import type { Machine } from "../../machine/machine.ts";
import { memo } from "../../memo.ts";
import type { Change } from "../../model/change.ts";
import type { Entry } from "../../model/entry.ts";
import type { Snapshot } from "../../model/snapshot.ts";
import { counted } from "../../output/phrases.ts";
import { shellWord } from "../../output/quoting.ts";
import { safePath } from "../../redact/safe.ts";
import { pathFrom } from "../../scan/entries/sources.ts";
import { basesOf } from "../../workflows/scopes/skip-patterns.ts";
import type { Context } from "../invocation/command.ts";

/** A hook that reaches this many files under one of a project's folders is taken to run the project itself. */
const A_GREAT_DEAL = 25;

/** For a changed script: the top folder of its project, if one of its hooks reaches a great deal there. */
function crowdedFolder(machine: Machine, { scope, entries }: Snapshot["scopes"][number], changed: Entry[]) {
  const pathOf = scope.id === "." ? (source: string) => source : pathFrom(machine, scope.id);
  const topOf = ({ source, plugin }: Entry): string | undefined =>
    plugin ? undefined : /^(\w[\w.-]*)\//.exec(pathOf(source) ?? "")?.[1];
  const counts = new Map<string, Map<string, number>>();
  for (const top of changed.map(topOf)) if (top) memo(counts, top, () => new Map());
  let most: { top: string; count: number } | undefined;
  for (const entry of entries) {
    const top = topOf(entry) ?? "";
    const byHook = counts.get(top);
    for (const { id } of (byHook && entry.reachedBy) ?? []) {
      const count = (byHook?.get(id) ?? 0) + (entry.files?.length ?? 1);
      byHook?.set(id, count);
      if (count >= (most?.count ?? A_GREAT_DEAL)) most = { top, count };
    }
  }
  return most;
}

/** It is made only for edits: a hook that has just begun to reach so much has not been looked at yet. */
export function skipHint(context: Context, scan: Snapshot, changes: readonly Change[]): string {
  const { machine, args } = context;
  const edited = changes.flatMap(({ old, now }) => (old && now?.type === "script" ? [now] : []));
  for (const one of scan.scopes.filter(({ scope }) => scope.kind === "folder")) {
    const { id } = one.scope;
    const found = crowdedFolder(
      machine,
      one,
      edited.filter(({ scope }) => scope === safePath(id)),
    );
    if (!found) continue;
    const isHere =
      id === "." || (args.operands.length < 2 && !args.flags.has("--all") && basesOf(context, one.scope)[0] === id);
    const pattern = shellWord(`${isHere ? "" : `${safePath(id)}/`}${found.top}/**`, machine.platform);
    const how = id === "." ? `add --skip ${pattern}` : `add --skip ${pattern} to accept`;
    return `One hook reaches ${counted(found.count, "file")} in ${found.top}/. If that is the project's own source and you review it anyway, ${how}.\n`;
  }
  return "";
}
