// Identifies the entries that belong to one checkout and not to its branch. Branch baselines leave them out.
import { findIgnoredPaths } from "../../machine/git/checkout.ts";
import { ancestors, basename, join, relativeIfInside } from "../../machine/paths.ts";
import type { Entry, StoredEntry } from "../../model/entry.ts";
import { createSourceRelativizer } from "../../scan/entries/sources.ts";
import type { ScannedCheckout } from "./checkouts.ts";

/** Returns a function that tests whether a linked worktree reads an entry from the main checkout's settings. */
export function createMainCheckoutFilter({
  machine,
  tree: { root, main },
}: ScannedCheckout): (entry: Entry) => boolean {
  const [relativeToRoot, relativeToMain] = [
    createSourceRelativizer(machine, root),
    createSourceRelativizer(machine, main ?? root),
  ];
  return ({ type, source }) =>
    type !== "script" && relativeToRoot(source) === undefined && relativeToMain(source) !== undefined;
}

/**
 * Returns the entries whose file is ignored by git, named like `settings.local.json`, inside `.git` or read from the
 * main checkout. The scripts that only those entries reach are local too.
 */
export function findLocalEntries(scanned: ScannedCheckout, entries: readonly StoredEntry[]): Set<StoredEntry> {
  const isFromMain = createMainCheckoutFilter(scanned);
  const hasLocalPath = ({ type, source }: Entry): boolean =>
    type !== "script" && (basename(source).includes(".local.") || source.includes("/.git/"));
  const local = new Set(entries.filter((entry) => entry.isGitIgnored || hasLocalPath(entry) || isFromMain(entry)));
  const sources = new Set([...local].map(({ source }) => source));
  const areLocal = (origins: Entry["via"]): boolean =>
    origins.length > 0 && origins.every((source) => sources.has(source));
  for (const entry of entries)
    if (entry.reachedBy && (areLocal(entry.reachedBy.map(({ source }) => source)) || areLocal(entry.via)))
      local.add(entry);
  return local;
}

/** Returns copies of the entries, with `isGitIgnored` set on those whose file git ignores. */
export function markGitIgnored(
  { machine, tree: { root } }: ScannedCheckout,
  entries: readonly StoredEntry[],
): StoredEntry[] {
  const relativeToRoot = createSourceRelativizer(machine, root);
  // git refuses a path that goes through a symlink or into a submodule, so the symlink or submodule is checked instead.
  const toCheckablePath = (source: string): string => {
    const path = relativeToRoot(source) ?? "";
    const pathsFromRoot = ancestors(join(root, path))
      .filter((ancestor) => relativeIfInside(root, ancestor))
      .reverse();
    const boundary = pathsFromRoot.find(
      (ancestor) => machine.files.real(ancestor) !== ancestor || machine.files.kind(join(ancestor, ".git")),
    );
    return relativeIfInside(root, boundary ?? join(root, path)) ?? "";
  };
  const paths = new Map(
    [...new Set(entries.map(({ source }) => source))].map((source) => [source, toCheckablePath(source)]),
  );
  const ignored = findIgnoredPaths(root, [...new Set(paths.values())].filter(Boolean));
  return entries.map(
    (entry): StoredEntry => ({ ...entry, isGitIgnored: ignored.has(paths.get(entry.source) ?? "") || undefined }),
  );
}
