// What `--skip` and `--no-skip` make of each scope's patterns, and when to suggest one.

import { safePath } from "../entries/safe.ts";
import { isAnchored } from "../entries/skipping.ts";
import { pathFrom } from "../entries/sources.ts";
import { Stop } from "../machine/errors.ts";
import type { Machine } from "../machine/machine.ts";
import { locate, normalize, within } from "../machine/paths.ts";
import { memo } from "../memo.ts";
import type { Change } from "../model/change.ts";
import type { Entry } from "../model/entry.ts";
import type { Scope, Snapshot } from "../model/snapshot.ts";
import { counted } from "../output/phrases.ts";
import { shellWord } from "../output/quoting.ts";
import type { Context } from "./command.ts";
import { existingFolder } from "./folders.ts";

/** A hook that reaches this many files under one of a project's folders is taken to run the project itself. */
const A_GREAT_DEAL = 25;

export function patternsGiven({ args, machine }: Context): string[] {
  return args.skips.map((written) => {
    if (written.startsWith("!"))
      throw new Stop(`--skip ${written}: a pattern cannot be negated; --no-skip clears them all`);
    const pattern = machine.platform === "win32" ? written.replaceAll("\\", "/") : written;
    return pattern.replace(/^(?:\.\/+)+(?=.)/, "").replace(/^\.\/*$/, "**");
  });
}

/** The folders that a relative pattern is meant from. */
function basesOf({ args, machine }: Context, scope: Scope): string[] {
  if (args.flags.has("--all")) return [scope.id];
  return (args.operands.length > 0 ? args.operands : ["."]).map((folder) => existingFolder(machine, folder));
}

/** A relative pattern is for the folders that hold it, and is kept as it reads from each. */
export function skipsFor(context: Context, scope: Scope, remembered: readonly string[]): string[] {
  const given = patternsGiven(context).flatMap((pattern) => {
    if (isAnchored(pattern)) return [pattern];
    if (scope.kind !== "folder") return [];
    return basesOf(context, scope).flatMap((base) => {
      const [, up = "", rest = ""] = /^((?:\.\.\/)*)(.*)$/s.exec(pattern) ?? [];
      const inside = within(scope.id, normalize(locate(context.machine.platform, base, up)));
      return inside === undefined ? [] : [inside === "" ? rest : `${inside.replace(/[*?[\\]/g, "\\$&")}/${rest}`];
    });
  });
  return [...new Set([...(context.args.flags.has("--no-skip") ? [] : remembered), ...given])];
}

/** Each scope's patterns, with how many files they leave out. */
export function skipRows({ scopes }: Snapshot): string[][] {
  return scopes.flatMap(({ scope, coverage }) =>
    (coverage.skips ?? []).map(({ pattern, files }) => [
      safePath(pattern),
      `leaves out ${counted(files, "file")}`,
      `in ${safePath(scope.id)}`,
    ]),
  );
}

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
