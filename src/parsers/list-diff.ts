// Computes the differences between two lists of strings, such as the lines of two versions of a file.
import { memo } from "../memo.ts";

/** One replacement: the items `old[oldStart..oldEnd)` became `now[start..end)`. */
export interface Edit {
  oldStart: number;
  oldEnd: number;
  start: number;
  end: number;
}

const MAX_EDITS = 1000;
const MAX_STEPS = 20_000_000;

/** Returns the edits, in order, that turn `old` into `now`. They are minimal unless that would take too long. */
export function diffLists(old: readonly string[], now: readonly string[]): Edit[] {
  const budget = { steps: MAX_STEPS };
  const range = trimCommonEnds(old, now, { oldStart: 0, oldEnd: old.length, start: 0, end: now.length });
  const edits =
    findMinimalEdits(old, now, range, budget) ??
    splitAtAnchors(old, now, range).flatMap((section) => {
      const part = trimCommonEnds(old, now, section);
      return findMinimalEdits(old, now, part, budget) ?? [part];
    });
  return edits.filter((edit) => edit.oldStart < edit.oldEnd || edit.start < edit.end);
}

/** Shrinks an edit by removing the prefix and the suffix that its two sides have in common. */
export function trimCommonEnds<T>(old: ArrayLike<T>, now: ArrayLike<T>, edit: Edit): Edit {
  let { oldStart, oldEnd, start, end } = edit;
  while (oldStart < oldEnd && start < end && old[oldStart] === now[start])
    [oldStart, start] = [oldStart + 1, start + 1];
  while (oldStart < oldEnd && start < end && old[oldEnd - 1] === now[end - 1]) [oldEnd, end] = [oldEnd - 1, end - 1];
  return { oldStart, oldEnd, start, end };
}

/**
 * Finds a minimal diff with Myers's algorithm, or returns undefined if that takes too many edits or steps.
 * `rounds[d][i]` is how far into the old list `d` edits can get when `i` of them are removals.
 */
function findMinimalEdits(
  old: readonly string[],
  now: readonly string[],
  part: Edit,
  budget: { steps: number },
): Edit[] | undefined {
  const [width, height] = [part.oldEnd - part.oldStart, part.end - part.start];
  if (width === 0 || height === 0) return [part];
  const rounds: number[][] = [];
  const chooseStep = (d: number, removals: number): { x: number; isRemoval: boolean } => {
    const [byRemoval, byAddition] = [(rounds[d - 1]?.[removals - 1] ?? -2) + 1, rounds[d - 1]?.[removals] ?? -1];
    return { x: Math.max(0, byRemoval, byAddition), isRemoval: byRemoval > byAddition };
  };
  const traceBack = (last: number, lastRemovals: number): Edit[] => {
    const edits: Edit[] = [];
    for (let [d, removals] = [last, lastRemovals]; d > 0; d--) {
      const { x, isRemoval } = chooseStep(d, removals);
      const [oldEnd, end] = [part.oldStart + x, part.start + x - (2 * removals - d)];
      const edit = { oldStart: oldEnd - Number(isRemoval), oldEnd, start: end - Number(!isRemoval), end };
      const next = edits.at(-1);
      if (next?.oldStart === oldEnd && next.start === end)
        Object.assign(next, { oldStart: edit.oldStart, start: edit.start });
      else edits.push(edit);
      removals -= Number(isRemoval);
    }
    return edits.reverse();
  };
  for (let d = 0; d <= MAX_EDITS && budget.steps > 0; d++) {
    const round: number[] = [];
    for (let removals = 0; removals <= d; removals++) {
      const from = chooseStep(d, removals).x;
      const diagonal = 2 * removals - d;
      let x = from;
      while (x < width && x - diagonal < height && old[part.oldStart + x] === now[part.start + x - diagonal]) x++;
      budget.steps -= 1 + x - from;
      round.push(x);
      if (x === width && x - diagonal === height) return traceBack(d, removals);
    }
    rounds.push(round);
  }
  return undefined;
}

/** Splits a range at anchors, as patience diff does. Anchors occur once on each side, and in the same order. */
function splitAtAnchors(old: readonly string[], now: readonly string[], range: Edit): Edit[] {
  const occurrences = new Map<string, { oldIndexes: number[]; count: number }>();
  const getOccurrences = (item = "") => memo(occurrences, item, () => ({ oldIndexes: [], count: 0 }));
  for (let at = range.oldStart; at < range.oldEnd; at++) getOccurrences(old[at]).oldIndexes.push(at);
  for (let at = range.start; at < range.end; at++) getOccurrences(now[at]).count++;
  interface Anchor {
    oldAt: number;
    at: number;
    before: Anchor | undefined;
  }
  // `chains[n]` is the last anchor of the best increasing chain of length n + 1.
  const chains: Anchor[] = [];
  for (let at = range.start; at < range.end; at++) {
    const { oldIndexes, count } = getOccurrences(now[at]);
    const [oldAt] = oldIndexes;
    if (oldAt === undefined || oldIndexes.length > 1 || count > 1) continue;
    let [low, high] = [0, chains.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((chains[middle]?.oldAt ?? 0) < oldAt) low = middle + 1;
      else high = middle;
    }
    chains[low] = { oldAt, at, before: chains[low - 1] };
  }
  const sections: Edit[] = [];
  let { oldEnd, end } = range;
  for (let anchor = chains.at(-1); anchor; anchor = anchor.before) {
    sections.push({ oldStart: anchor.oldAt + 1, oldEnd, start: anchor.at + 1, end });
    [oldEnd, end] = [anchor.oldAt, anchor.at];
  }
  return [{ ...range, oldEnd, end }, ...sections.reverse()];
}
