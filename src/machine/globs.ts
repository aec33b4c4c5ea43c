// Matches glob patterns as shells and git write them. Node's `matchesGlob` is not used because Node 20.12 lacks it,
// and its `**` skips folders whose names start with a dot.
import { createNameFilter, foldCase } from "./paths.ts";

const MAX_ALTERNATIVES = 1024;

export function isGlob(text: string): boolean {
  return /[*?[{]/.test(text);
}

/** Expands `a{b,c}` to `ab` and `ac`. A range (`{1..9}`) becomes `*`, as does a list if there are too many results. */
export function expandBraces(pattern: string): string[] {
  let patterns = [pattern.replace(/\{-?\w+\.\.-?\w+\}/g, "*")];
  for (let isExpanding = true; isExpanding; ) {
    isExpanding = false;
    const hasTooMany = patterns.length > MAX_ALTERNATIVES;
    patterns = patterns.flatMap((current) => {
      const list = /\{([^{},]*,[^{}]*)\}/.exec(current);
      if (!list?.[1]) return [current];
      isExpanding = true;
      const [before, after] = [current.slice(0, list.index), current.slice(list.index + list[0].length)];
      return (hasTooMany ? ["*"] : list[1].split(",")).map((choice) => before + choice + after);
    });
  }
  return patterns;
}

/** Matches all of `items` against `steps`. A function matches one item, and null matches any number, like `*`. */
function matchesSequence<T>(steps: readonly (((item: T) => boolean) | null)[], items: readonly T[]): boolean {
  let [step, at, lastStar, resumeAt] = [0, 0, -1, 0];
  while (at < items.length) {
    if (steps[step] === null) [lastStar, resumeAt] = [step++, at];
    else if (steps[step]?.(items[at] as T)) [step, at] = [step + 1, at + 1];
    else if (lastStar === -1) return false;
    else [step, at] = [lastStar + 1, ++resumeAt];
  }
  return steps.slice(step).every((rest) => rest === null);
}

/** Compiles the inside of a bracket expression, such as `a-z` or `!0-9`. */
function compileSet(set: string): (char: string) => boolean {
  // A named class such as `[:alpha:]` is treated as matching any character.
  if (set.includes("[:")) return () => true;
  const isNegated = "!^".includes(set.charAt(0));
  const ranges = [...set.slice(Number(isNegated)).matchAll(/(.)(?:-(.))?/gsu)];
  return (char) => ranges.some(([, from = "", to = from]) => from <= char && char <= to) !== isNegated;
}

/** Splits a name pattern into wildcards, sets and single characters. Group 1 of a match is the inside of a set. */
function tokenizePattern(pattern: string): RegExpMatchArray[] {
  return [...pattern.matchAll(/\[([!^]?\]?(?:\[:\w+:\]|[^\]]){0,256})\]|\\?./gsu)];
}

/**
 * Returns a filter for case-folded names that accepts every name that the pattern matches, and the pattern's own text.
 * The scan cache stores the filter and the pattern may contain a secret, so the filter reveals only the pattern's
 * length and a few of its characters. Returns undefined if the filter would accept every name.
 */
export function createRoughNameFilter(pattern: string): RegExp | undefined {
  const text = tokenizePattern(pattern)
    .map(([token]) => (/^[ -~]$/.test(token) && token !== "?" ? foldCase(token) : "\0"))
    .join("");
  const start = /^[^*\0]{0,2}/.exec(text)?.[0] ?? "";
  const end = /\.\w{1,8}$|[^*\0]{0,2}$/.exec(text.slice(start.length))?.[0];
  const middle = start || end ? "" : (/\w{1,2}/.exec(text)?.[0] ?? "");
  const minLength = text.replace(/[*\0]/g, "").length;
  if (minLength === 0 && text.includes("*")) return undefined;
  // Case folding can turn one character into three, and can join a letter with the accent after it.
  const maxLength = text.includes("*") ? "" : minLength + 3 * (text.length - minLength);
  return new RegExp(
    `^(?=.{${minLength},${maxLength}}$)(?=.*${middle})${createNameFilter(`${start}*${end}`).source}|[^ -~]|[[?\\\\]`,
  );
}

/** Compiles a pattern for one file name. It supports `*`, `?`, `[a-z]` and backslash escapes. */
export function compileNameGlob(pattern: string): (name: string) => boolean {
  const steps = tokenizePattern(pattern).map(([token, set]) => {
    if (token === "*") return null;
    if (set) return compileSet(set);
    const literal = token.length > 1 && token.startsWith("\\") ? token.slice(1) : token;
    return (char: string) => token === "?" || char === literal;
  });
  return (name) => matchesSequence(steps, [...name]);
}

/** Compiles a pattern for a whole path, in which `**` matches any number of folders. */
export function compilePathGlob(pattern: string): (path: string) => boolean {
  const steps = pattern.split("/").map((name) => (name === "**" ? null : compileNameGlob(name)));
  return (path) => matchesSequence(steps, path.split("/"));
}

/**
 * Splits a glob into its literal leading folders and the rest: `src/a?.js` becomes `src/` and `a*.js`. Each `?` and
 * set is turned into `*`, so the result may match more than the glob does.
 */
export function splitGlobPrefix(glob: string): [fixed: string, wild: string] {
  const names = glob.replace(/\[[^\]/]{1,256}\]|\?/g, "*").split("/");
  const first = names.findIndex((name) => name.includes("*"));
  if (first === -1) return [glob, ""];
  const wild = names.slice(first).filter(Boolean);
  return [[...names.slice(0, first), ""].join("/"), [...wild, ...(wild.at(-1) === "**" ? ["*"] : [])].join("/")];
}
