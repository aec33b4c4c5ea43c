// Nothing is run, so a value is text with holes in it, and what is known of where those came from.

import type { Setting } from "../trace.ts";

/** Stands for text that only running the command would give. */
export const UNKNOWN_PART = "\0";

export const UNKNOWN_TEXT: PartialText = { text: UNKNOWN_PART };

/** A `*` that no shell expands. It selects packages or the like, and names no file. */
export const QUOTED_STAR: PartialText = { text: "*" };

const MOST_SOURCES = 64;

/** Stands for what `mktemp` makes. */
export const TEMPORARY_PATH = "/\x04temporary";

/** One possible value of a word, or of what a command prints. */
export interface PartialText {
  text: string;
  /** Where unknown text comes from, which matters once it is run. */
  origin?: "download" | "decode" | { file: string };
  /** The words that its unknown parts were made from, as `$(ls dir)` is from `dir`. */
  sourceWords?: string[];
  /** The variables of a settings file that are in it. */
  setBy?: Setting[];
  /** It stands for values that were too many to keep. */
  isTruncated?: boolean;
}

function union<T>(some: T[] | undefined, more: T[]): T[] {
  if (!some || some === more) return more;
  const added = more.filter((one) => !some.includes(one));
  return added.length > 0 ? some.concat(added) : some;
}

/** Text that is made of these. */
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

/** Unknown text that may hold any part of these, or of the files that they name. */
export function deriveUnknownText(parts: readonly PartialText[]): PartialText {
  const texts = parts.map(({ text, origin }) => (typeof origin === "object" ? origin.file : text));
  const words = texts.flatMap((text) => (text.startsWith("/") ? text : text.split(/\s+/)));
  // Of a word that starts with a hole, only its last name could be looked for.
  const from = [...new Set(words.filter((word) => /^[\w./~*@-]*[./][^"{}|\\]*$|^\0.*\w\.\w+$/s.test(word)))];
  const made = deriveText(UNKNOWN_PART, from.length > 0 ? [...parts, { text: "", sourceWords: from }] : parts);
  return typeof made.origin === "object" ? { ...made, origin: undefined } : made;
}
