// Chooses which of a folder's accepted entries `export` may share. An approval's key is a hash of the whole entry, so
// a reader who also has the redacted line could test guesses at a password. Therefore an entry is exported only if the
// reader could read its file anyway.

import { convertedIn, ignoredIn, trackedIn } from "../machine/git/checkout.ts";
import { Objects } from "../machine/git/objects.ts";
import { openRepository, resolveSides } from "../machine/git/revisions.ts";
import { withConversations } from "../machine/git/sync-process.ts";
import type { LocalMachine } from "../machine/local.ts";
import type { Machine } from "../machine/machine.ts";
import { basename, dirname, join, nearestReal, normalize, relativeIfInside } from "../machine/paths.ts";
import { workTreesOn } from "../machine/work-tree.ts";
import { memo } from "../memo.ts";
import type { Approval, Approvals, Wording } from "../model/approvals.ts";
import type { ScopeDiff } from "../model/change.ts";
import type { Acceptance, Entry } from "../model/entry.ts";
import type { Scope } from "../model/snapshot.ts";
import { asScanned } from "../scan/entries/as-scanned.ts";
import { openRevision } from "../scan/revisions/revision.ts";
import type { Scan } from "../scan/scan.ts";
import { lfForms } from "./line-endings.ts";
import { isGitsOwn, placesOn } from "./places.ts";
import { reworded, wordingOf } from "./wording.ts";

/**
 * Why an accepted entry is not exported:
 * - `outside`, `git`: its file is outside the folder, or inside `.git`.
 * - `ignored`: git ignores its file, or the file is an untracked one such as `settings.local.json`.
 * - `filled`: values from another file were substituted into its command.
 * - `uncommitted`: a scan of HEAD does not find it.
 * - `changed`: it is no longer in the file, and the baseline stores too little to describe it.
 */
export type LeftOut = "outside" | "git" | "ignored" | "filled" | "uncommitted" | "changed";

export interface Exported extends Approvals {
  /** The number of entries that were left out for each reason. */
  leftOut: Map<LeftOut, number>;
}

/**
 * Returns the real paths that git ignores, or that are named like `settings.local.json` and not tracked. A path in a
 * submodule is checked in the submodule, and the submodule's own path is checked in the repository around it.
 */
function privateAmong(machine: Machine, root: string, paths: readonly string[]): Set<string> {
  const workTreeOf = workTreesOn(machine);
  const questions = new Map<string, [inside: string, path: string][]>();
  for (const path of new Set(paths)) {
    for (let place = path; relativeIfInside(root, place); ) {
      const top = workTreeOf(dirname(place))?.root;
      if (top === undefined) break;
      memo(questions, top, () => []).push([relativeIfInside(top, place) ?? "", path]);
      place = top;
    }
  }
  const found = new Set(paths.filter((path) => basename(path).includes(".local.")));
  const ignored = [...questions].flatMap(([top, asked]) => {
    // This throws if git cannot read the repository. Otherwise a failure would look as if nothing were ignored.
    openRepository(top);
    for (const inside of asked.some(([, path]) => found.has(path)) ? trackedIn(top) : [])
      found.delete(join(top, inside));
    const answer = ignoredIn(top, [...new Set(asked.map(([inside]) => inside))]);
    return asked.flatMap(([inside, path]) => (answer.has(inside) ? [path] : []));
  });
  return new Set([...found, ...ignored]);
}

/** Lists a scope's accepted entries. For a pending change, that is the old entry and not the new one. */
function acceptedIn(
  { same, changes, unseen }: ScopeDiff,
  withLf: Map<Entry, Entry>,
): [Entry, Acceptance | undefined][] {
  const olds = [...changes.flatMap(({ old }) => old ?? []), ...unseen];
  return [...same, ...olds.map((old) => [old, old] as const)].map(([old, now]) => [
    withLf.get(now) ?? now,
    old.accepted,
  ]);
}

function scanHead(host: LocalMachine, root: string, deep: boolean): Promise<Scan> {
  const { before: tree } = resolveSides(root, ["HEAD"]);
  return withConversations((converse) =>
    openRevision(tree, new Objects(converse, root), host).scan({ deep, keeps: () => true }),
  );
}

function order({ source, event, matcher, name, line, key }: Approval): string {
  return [source, event, matcher, name, line, key].join("\0");
}

/**
 * Builds the approvals for a folder. `diffs` compare the baseline with every scope that may have entries in the folder.
 * The scan must have kept the finding of every entry.
 */
export async function exported(
  machine: LocalMachine,
  scan: Scan,
  diffs: readonly ScopeDiff[],
  folder: string,
): Promise<Exported> {
  const { rootOf, pathOf, placeholdersFor } = placesOn(machine);
  const root = workTreesOn(machine)(folder)?.root;
  const deep = diffs.some(({ after }) => after.coverage.deep);
  const head = root === undefined ? undefined : await scanHead(machine, root, deep);
  const committed = new Map(head?.scopes.flatMap(({ entries }) => entries.map((entry) => [entry.key, entry])));
  const describe = (entry: Entry): Wording | undefined => {
    const inHead = committed.get(entry.key);
    // If the entry has since been edited on disk, only HEAD still has its full text.
    return head && inHead && !scan.raw.findings.has(entry) ? wordingOf(inHead, head) : wordingOf(entry, scan);
  };
  let converted: Set<string> | undefined;
  const withLf = await lfForms(scan, (path) => {
    converted ??= new Set(root === undefined ? [] : convertedIn(root).map((inside) => join(root, inside)));
    return converted.has(machine.files.real(path) ?? path);
  });
  const rows = diffs.flatMap((diff) => {
    const { scope } = diff.after;
    const isAbove = relativeIfInside(folder, scope.id) === undefined;
    return acceptedIn(diff, withLf).flatMap(([entry, accepted]) => {
      const source = pathOf(scope, entry);
      const path = source && normalize(join(rootOf(scope), source));
      if (isAbove && relativeIfInside(folder, path ?? "") === undefined) return [];
      const all = path ? [path, ...(entry.files ?? []).map(({ name }) => join(path, name))] : [];
      return [{ scope, entry, accepted, source, written: all, reals: all.map((one) => nearestReal(machine, one)) }];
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
    if (paths.some((path) => isGitsOwn(relativeIfInside(root ?? folder, path) ?? ""))) return "git";
    if (paths.length === 0 || paths.some((path) => relativeIfInside(folder, path) === undefined)) return "outside";
    if (reals.some((path) => hidden.has(path))) return "ignored";
    if (asScanned(entry)?.isFilledIn) return "filled";
    if (!entry.key) return "changed";
    return root !== undefined && !committed.has(entry.key) ? "uncommitted" : undefined;
  };
  // Several scopes may read the same file. Export a hook as many times as it appears in any one scope, not the sum.
  const byKey = new Map<string, Map<Scope, Approval[]>>();
  for (const row of rows) {
    const { scope, entry, accepted, source } = row;
    const { key, tool, when } = entry;
    const why = whyNot(row);
    const wording = why ? undefined : describe(entry);
    if (!wording) {
      const reason = why ?? "changed";
      leftOut.set(reason, (leftOut.get(reason) ?? 0) + 1);
    }
    if (!wording || !source || !key) continue;
    const mask = placeholdersFor(scope);
    const who = accepted && { by: accepted.by, at: accepted.at, note: accepted.note && mask(accepted.note) };
    const byScope = memo(byKey, key, () => new Map<Scope, Approval[]>());
    memo(byScope, scope, () => []).push({ key, source, tool, when, ...reworded(wording, mask), accepted: who });
  }
  const entries = [...byKey.values()].flatMap(
    (byScope) => [...byScope.values()].sort((a, b) => b.length - a.length)[0] ?? [],
  );
  entries.sort((a, b) => Number(order(a) > order(b)) - Number(order(a) < order(b)));
  return { deep, entries, leftOut };
}
