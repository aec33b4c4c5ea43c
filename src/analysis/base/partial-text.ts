// The analysis runs nothing, so it often knows only part of a string. `"$(git branch --show-current)/run.sh"` becomes
// the partial text "\0/run.sh", where "\0" (`UNKNOWN_PART`) marks the unknown part. A `PartialText` also records where
// its unknown parts came from, so that the fallbacks know where to look for the code that it may name.

import type { Setting } from "../trace.ts";

/** The character that stands for text which is known only at run time. */
export const UNKNOWN_PART = "\0";

export const UNKNOWN_TEXT: PartialText = { text: UNKNOWN_PART };

/** A `*` that no shell expands, as in `pnpm --filter "*"`. It names no file. Compare with it by identity. */
export const QUOTED_STAR: PartialText = { text: "*" };

const MOST_SOURCES = 64;

/** The placeholder for a path that `mktemp` creates. */
export const TEMPORARY_PATH = "/\x04temporary";

/** One possible value of a word, or of a command's output. */
export interface PartialText {
  text: string;
  /** Where the unknown text comes from: a download, a decoder or a file's contents. This matters if the text is run. */
  origin?: "download" | "decode" | { file: string };
  /** The path-like words that the unknown parts were computed from. For `$(ls ./hooks)` this is `./hooks`. */
  sourceWords?: string[];
  /** The variables from settings files that contributed to the text. */
  setBy?: Setting[];
  /** The value stands in for other values or source words, which were dropped because there were too many. */
  isTruncated?: boolean;
}

function union<T>(some: T[] | undefined, more: T[]): T[] {
  if (!some || some === more) return more;
  const added = more.filter((one) => !some.includes(one));
  return added.length > 0 ? some.concat(added) : some;
}

/** Creates a value with the given text, which inherits the origin and sources of the `parts` that it was built from. */
export function deriveText(text: string, parts: readonly PartialText[]): PartialText {
  const made: PartialText = { text };
  for (const { origin, sourceWords: from, setBy, isTruncated: isCut } of parts) {
    if (origin) made.origin ??= origin;
    if (from) made.sourceWords = union(made.sourceWords, from);
    if (setBy) made.setBy = union(made.setBy, setBy);
    if (isCut) made.isTruncated = true;
    if (made.sourceWords && made.sourceWords.length > MOST_SOURCES)
      [made.sourceWords, made.isTruncated] = [made.sourceWords.slice(-MOST_SOURCES), true];
  }
  return made;
}

/** Creates wholly unknown text that was computed from `parts`. Their path-like words become its `sourceWords`. */
export function deriveUnknownText(parts: readonly PartialText[]): PartialText {
  const texts = parts.map(({ text, origin }) => (typeof origin === "object" ? origin.file : text));
  const words = texts.flatMap((text) => (text.startsWith("/") ? text : text.split(/\s+/)));
  // Keep a word with an unknown start only if it ends in a file name, since nothing else in it can be searched for.
  const from = [...new Set(words.filter((word) => /^[\w./~*@-]*[./][^"{}|\\]*$|^\0.*\w\.\w+$/s.test(word)))];
  const made = deriveText(UNKNOWN_PART, from.length > 0 ? [...parts, { text: "", sourceWords: from }] : parts);
  return typeof made.origin === "object" ? { ...made, origin: undefined } : made;
}
