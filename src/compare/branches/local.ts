// Identifies the entries that belong to one checkout and not to its branch. Branch baselines leave them out.
import { ignoredIn } from "../../machine/git/checkout.ts";
import { ancestors, basename, join, relativeIfInside } from "../../machine/paths.ts";
import type { Entry, StoredEntry } from "../../model/entry.ts";
import { pathFrom } from "../../scan/entries/sources.ts";
import type { ScannedCheckout } from "./checkouts.ts";

/** Returns a function that tests whether a linked worktree reads an entry from the main checkout's settings. */
export function borrowedIn({ machine, tree: { root, main } }: ScannedCheckout): (entry: StoredEntry) => boolean {
  const [inRoot, inMain] = [pathFrom(machine, root), pathFrom(machine, main ?? root)];
  return ({ type, source }) => type !== "script" && inRoot(source) === undefined && inMain(source) !== undefined;
}

/**
 * Returns the entries whose file is ignored by git, named like `settings.local.json`, inside `.git` or read from the
 * main checkout. The scripts that only those entries reach are local too.
 */
export function localAmong(visit: ScannedCheckout, entries: readonly StoredEntry[]): Set<StoredEntry> {
  const isBorrowed = borrowedIn(visit);
  const isNamedSo = ({ type, source }: StoredEntry): boolean =>
    type !== "script" && (basename(source).includes(".local.") || source.includes("/.git/"));
  const local = new Set(entries.filter((entry) => entry.ignored || isNamedSo(entry) || isBorrowed(entry)));
  const sources = new Set([...local].map(({ source }) => source));
  const areLocal = (from: Entry["via"]): boolean => from.length > 0 && from.every((source) => sources.has(source));
  for (const entry of entries)
    if (entry.reachedBy && (areLocal(entry.reachedBy.map(({ source }) => source)) || areLocal(entry.via)))
      local.add(entry);
  return local;
}

/** Returns copies of the entries, with `isGitIgnored` set on those whose file git ignores. */
export function withIgnored(
  { machine, tree: { root } }: ScannedCheckout,
  entries: readonly StoredEntry[],
): StoredEntry[] {
  const inRoot = pathFrom(machine, root);
  // git refuses a path that goes through a symlink or into a submodule, so the symlink or submodule is checked instead.
  const toAsk = (source: string): string => {
    const path = inRoot(source) ?? "";
    const downward = ancestors(join(root, path))
      .filter((place) => relativeIfInside(root, place))
      .reverse();
    const last = downward.find(
      (place) => machine.files.real(place) !== place || machine.files.kind(join(place, ".git")),
    );
    return relativeIfInside(root, last ?? join(root, path)) ?? "";
  };
  const paths = new Map([...new Set(entries.map(({ source }) => source))].map((source) => [source, toAsk(source)]));
  const ignored = ignoredIn(root, [...new Set(paths.values())].filter(Boolean));
  return entries.map((entry) => ({ ...entry, ignored: ignored.has(paths.get(entry.source) ?? "") || undefined }));
}
