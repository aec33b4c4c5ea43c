// Patterns as a shell and git write them. Node's `matchesGlob` is not in 20.12, and its `**` passes over dot folders.
import { foldCase, namesLike } from "./paths.ts";

const MOST_ALTERNATIVES = 1024;

export function isGlob(text: string): boolean {
  return /[*?[{]/.test(text);
}

/** `a{b,c}` is `ab` and `ac`. A range, and a list that gives too many, stands for any text. */
export function alternativesOf(pattern: string): string[] {
  let patterns = [pattern.replace(/\{-?\w+\.\.-?\w+\}/g, "*")];
  for (let isExpanding = true; isExpanding; ) {
    isExpanding = false;
    const isCrowded = patterns.length > MOST_ALTERNATIVES;
    patterns = patterns.flatMap((one) => {
      const list = /\{([^{},]*,[^{}]*)\}/.exec(one);
      if (!list?.[1]) return [one];
      isExpanding = true;
      const [before, after] = [one.slice(0, list.index), one.slice(list.index + list[0].length)];
      return (isCrowded ? ["*"] : list[1].split(",")).map((choice) => before + choice + after);
    });
  }
  return patterns;
}

/** Whether all of `items` is matched, where a step that is null takes any number of them. */
function matchesAll<T>(steps: readonly (((item: T) => boolean) | null)[], items: readonly T[]): boolean {
  let [step, at, star, resume] = [0, 0, -1, 0];
  while (at < items.length) {
    if (steps[step] === null) [star, resume] = [step++, at];
    else if (steps[step]?.(items[at] as T)) [step, at] = [step + 1, at + 1];
    else if (star === -1) return false;
    else [step, at] = [star + 1, ++resume];
  }
  return steps.slice(step).every((rest) => rest === null);
}

function inSet(set: string): (char: string) => boolean {
  // A named class is taken to match anything.
  if (set.includes("[:")) return () => true;
  const isNegated = "!^".includes(set.charAt(0));
  const ranges = [...set.slice(Number(isNegated)).matchAll(/(.)(?:-(.))?/gsu)];
  return (char) => ranges.some(([, from = "", to = from]) => from <= char && char <= to) !== isNegated;
}

/** Each wildcard, set and character of a name's pattern, with what is inside it if it is a set. */
function piecesOf(pattern: string): RegExpMatchArray[] {
  return [...pattern.matchAll(/\[([!^]?\]?(?:\[:\w+:\]|[^\]]){0,256})\]|\\?./gsu)];
}

/**
 * Matches, in small letters, at least the names that a pattern does, and the pattern's own text. It is stored, so it holds
 * only a few characters of the pattern, and its length. Undefined if it would match any name.
 */
export function roughlyLike(pattern: string): RegExp | undefined {
  const text = piecesOf(pattern)
    .map(([piece]) => (/^[ -~]$/.test(piece) && piece !== "?" ? foldCase(piece) : "\0"))
    .join("");
  const start = /^[^*\0]{0,2}/.exec(text)?.[0] ?? "";
  const end = /\.\w{1,8}$|[^*\0]{0,2}$/.exec(text.slice(start.length))?.[0];
  const inside = start || end ? "" : (/\w{1,2}/.exec(text)?.[0] ?? "");
  const least = text.replace(/[*\0]/g, "").length;
  if (least === 0 && text.includes("*")) return undefined;
  // Folding letter case can turn one character into three, and can join a letter with the accent after it.
  const most = text.includes("*") ? "" : least + 3 * (text.length - least);
  return new RegExp(`^(?=.{${least},${most}}$)(?=.*${inside})${namesLike(`${start}*${end}`).source}|[^ -~]|[[?\\\\]`);
}

/** For one name: `*`, `?`, `[a-z]`, and a backslash before a character that stands for itself. */
export function nameMatcher(pattern: string): (name: string) => boolean {
  const steps = piecesOf(pattern).map(([piece, set]) => {
    if (piece === "*") return null;
    if (set) return inSet(set);
    const own = piece.length > 1 && piece.startsWith("\\") ? piece.slice(1) : piece;
    return (char: string) => piece === "?" || char === own;
  });
  return (name) => matchesAll(steps, [...name]);
}

/** For a path, where `**` is any number of folders. */
export function pathMatcher(pattern: string): (path: string) => boolean {
  const steps = pattern.split("/").map((name) => (name === "**" ? null : nameMatcher(name)));
  return (path) => matchesAll(steps, path.split("/"));
}

/** The start that has no wildcard, and the rest with `*` for every wildcard. That may match more than the glob does. */
export function fixedAndWild(glob: string): [fixed: string, wild: string] {
  const names = glob.replace(/\[[^\]/]{1,256}\]|\?/g, "*").split("/");
  const first = names.findIndex((name) => name.includes("*"));
  if (first === -1) return [glob, ""];
  const wild = names.slice(first).filter(Boolean);
  return [[...names.slice(0, first), ""].join("/"), [...wild, ...(wild.at(-1) === "**" ? ["*"] : [])].join("/")];
}
