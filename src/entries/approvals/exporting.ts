// Those of a folder's accepted entries that may be shared. A key is a hash of the whole entry, and beside the redacted
// line it would let a reader try guesses at a password. So only what the reader could read anyway is given.
import { convertedIn, ignoredIn, trackedIn } from "../../machine/git/checkout.ts";
import { openRepository } from "../../machine/git/revisions.ts";
import type { Machine } from "../../machine/machine.ts";
import { basename, dirname, join, nearestReal, normalize, within } from "../../machine/paths.ts";
import { workTreesOn } from "../../machine/work-tree.ts";
import { memo } from "../../memo.ts";
import type { Approval, Approvals } from "../../model/approvals.ts";
import type { ScopeDiff } from "../../model/change.ts";
import type { Entry } from "../../model/entry.ts";
import type { Safe } from "../../model/safe.ts";
import type { Scope } from "../../model/snapshot.ts";
import type { Scan } from "../scan.ts";
import { lfForms } from "./line-endings.ts";
import { isGitsOwn, masked, placesOn } from "./places.ts";

/** `keyless` is for what format 1 stored and is no longer there. */
export type LeftOut = "outside" | "git" | "ignored" | "filled" | "keyless";

export interface Exported extends Approvals {
  leftOut: Map<LeftOut, number>;
}

/** Those of some real paths that are ignored, or named like `settings.local.json` and not tracked. A submodule answers for its own. */
function privateAmong(machine: Machine, root: string, paths: readonly string[]): Set<string> {
  const workTreeOf = workTreesOn(machine);
  const questions = new Map<string, [inside: string, path: string][]>();
  for (const path of new Set(paths)) {
    for (let place = path; within(root, place); ) {
      const top = workTreeOf(dirname(place))?.root;
      if (top === undefined) break;
      memo(questions, top, () => []).push([within(top, place) ?? "", path]);
      place = top;
    }
  }
  const found = new Set(paths.filter((path) => basename(path).includes(".local.")));
  const ignored = [...questions].flatMap(([top, asked]) => {
    // It stops where git cannot answer, since no answer would read as nothing being ignored.
    openRepository(top);
    for (const inside of asked.some(([, path]) => found.has(path)) ? trackedIn(top) : [])
      found.delete(join(top, inside));
    const answer = ignoredIn(top, [...new Set(asked.map(([inside]) => inside))]);
    return asked.flatMap(([inside, path]) => (answer.has(inside) ? [path] : []));
  });
  return new Set([...found, ...ignored]);
}

/** What is pending is not among them, and what it would replace still is. */
function acceptedIn({ same, changes, unseen }: ScopeDiff, withLf: Map<Entry, Entry>): Entry[] {
  const current = same.map(([{ accepted }, now]) => ({ ...(withLf.get(now) ?? now), accepted }));
  return [...current, ...changes.flatMap(({ old }) => old ?? []), ...unseen];
}

function order({ source, event, matcher, name, line, key }: Approval): string {
  return [source, event, matcher, name, line, key].join("\0");
}

/** `diffs` are those of the scopes that may have entries in the folder. */
export async function exported(scan: Scan, diffs: readonly ScopeDiff[], folder: string): Promise<Exported> {
  const { machine } = scan.raw;
  const { rootOf, pathOf } = placesOn(machine);
  const root = workTreesOn(machine)(folder)?.root;
  let converted: Set<string> | undefined;
  const withLf = await lfForms(scan, (path) => {
    converted ??= new Set(root === undefined ? [] : convertedIn(root).map((inside) => join(root, inside)));
    return converted.has(machine.files.real(path) ?? path);
  });
  const rows = diffs.flatMap((diff) => {
    const { scope } = diff.after;
    const isAbove = within(folder, scope.id) === undefined;
    return acceptedIn(diff, withLf).flatMap((entry) => {
      const source = pathOf(scope, entry);
      const path = source && normalize(join(rootOf(scope), source));
      if (isAbove && within(folder, path ?? "") === undefined) return [];
      const all = path ? [path, ...(entry.files ?? []).map(({ name }) => join(path, name))] : [];
      return [{ scope, entry, source, written: all, reals: all.map((one) => nearestReal(machine, one)) }];
    });
  });
  const hidden = privateAmong(
    machine,
    root ?? folder,
    rows.flatMap(({ reals }) => reals),
  );
  const leftOut = new Map<LeftOut, number>();
  const whyNot = ({ entry, written, reals }: (typeof rows)[number]): LeftOut | undefined => {
    const paths = [...written, ...reals];
    if (paths.some((path) => isGitsOwn(within(root ?? folder, path) ?? ""))) return "git";
    if (paths.length === 0 || paths.some((path) => within(folder, path) === undefined)) return "outside";
    if (reals.some((path) => hidden.has(path))) return "ignored";
    return entry.isFilledIn ? "filled" : entry.key ? undefined : "keyless";
  };
  // Several scopes may have one file. A hook counts as often as the scope that has it most.
  const byKey = new Map<string, Map<Scope, Approval[]>>();
  for (const row of rows) {
    const { scope, entry, source } = row;
    const why = whyNot(row);
    if (why) leftOut.set(why, (leftOut.get(why) ?? 0) + 1);
    if (why || !source || !entry.key) continue;
    const { key, tool, when, event, matcher, name, type, line, whole, accepted } = entry;
    const mask = (text: Safe): Safe => masked(text, rootOf(scope), machine.home);
    const words = { event: mask(event), matcher: matcher && mask(matcher), name: name && mask(name), type };
    const who = accepted && { by: accepted.by, at: accepted.at, note: accepted.note && mask(accepted.note) };
    const byScope = memo(byKey, key, () => new Map<Scope, Approval[]>());
    memo(byScope, scope, () => []).push({
      key,
      source,
      tool,
      when,
      ...words,
      line: mask(whole ?? line),
      accepted: who,
    });
  }
  const entries = [...byKey.values()].flatMap(
    (byScope) => [...byScope.values()].sort((a, b) => b.length - a.length)[0] ?? [],
  );
  entries.sort((a, b) => Number(order(a) > order(b)) - Number(order(a) < order(b)));
  return { deep: diffs.some(({ after }) => after.coverage.deep), entries, leftOut };
}
