// Which entries are one checkout's own, and so are in no state.
import { ignoredIn } from "../../machine/git/checkout.ts";
import { ancestors, basename, join, relativeIfInside } from "../../machine/paths.ts";
import type { Entry, StoredEntry } from "../../model/entry.ts";
import { pathFrom } from "../../scan/entries/sources.ts";
import type { ScannedCheckout } from "./checkouts.ts";

/** Whether an entry is one that a linked worktree takes from the main checkout. */
export function borrowedIn({ machine, tree: { root, main } }: ScannedCheckout): (entry: StoredEntry) => boolean {
  const [inRoot, inMain] = [pathFrom(machine, root), pathFrom(machine, main ?? root)];
  return ({ type, source }) => type !== "script" && inRoot(source) === undefined && inMain(source) !== undefined;
}

/** Those of a folder's entries whose file is ignored, borrowed, git's own or named like `settings.local.json`, and the scripts that only they lead to. */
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

/** With each entry marked whose file git ignores. */
export function withIgnored(
  { machine, tree: { root } }: ScannedCheckout,
  entries: readonly StoredEntry[],
): StoredEntry[] {
  const inRoot = pathFrom(machine, root);
  // git refuses a path that goes through a link or into a submodule, so there the link or the submodule answers.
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
