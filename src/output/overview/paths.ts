// Shortens lists of paths by naming what they have in common only once.

/** Returns how many items all the lists have in common at their start, and then at their end. */
export function countSharedEnds(lists: readonly (readonly string[])[]): { start: number; end: number } {
  const [first = []] = lists;
  const shortest = lists.reduce((least, { length }) => Math.min(least, length), first.length);
  const isShared = (index: number): boolean => lists.every((list) => list.at(index) === first.at(index));
  let [start, end] = [0, 0];
  while (start < shortest && isShared(start)) start++;
  while (start + end < shortest && isShared(-1 - end)) end++;
  return { start, end };
}

/** Returns the folder that contains all the paths, with a slash at its end, or "" if there is none. */
export function findSharedFolder(paths: readonly string[]): string {
  const folders = paths.map((path) => path.split("/").slice(0, -1));
  const shared = folders[0]?.slice(0, countSharedEnds(folders).start) ?? [];
  return shared.map((name) => `${name}/`).join("");
}

/** Joins distinct paths as a shell would, as in `skills/{de,es}/SKILL.md`. */
export function joinPaths(paths: readonly string[]): string {
  const lists = paths.map((path) => path.split("/"));
  const [first = []] = lists;
  if (lists.length === 1) return first.join("/");
  const { start, end } = countSharedEnds(lists);
  const middles = lists.map((list) => list.slice(start, list.length - end).join("/"));
  return [...first.slice(0, start), `{${middles.join(",")}}`, ...first.slice(first.length - end)].join("/");
}
