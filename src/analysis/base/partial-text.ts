// The analysis runs nothing, so it often knows only part of a string. `"$(git branch --show-current)/run.sh"` becomes
// the partial text "\0/run.sh", where "\0" (`UNKNOWN_PART`) marks the unknown part. A `PartialText` also records where
// its unknown parts came from, so that the fallbacks know where to look for the code that it may name.

import type { ConfiguredVariable } from "./trace.ts";

/** The character that stands for text which is known only at run time. */
export const UNKNOWN_PART = "\0";

export const UNKNOWN_TEXT: PartialText = { text: UNKNOWN_PART };

/** A `*` that no shell expands, as in `pnpm --filter "*"`. It names no file. Compare with it by identity. */
export const QUOTED_STAR: PartialText = { text: "*" };

const MAX_SOURCE_WORDS = 64;

/** The placeholder for a path that `mktemp` creates. */
export const TEMPORARY_PATH = "/\x04temporary";

/** One possible value of a word, or of a command's output. */
export interface PartialText {
  text: string;
  /** Where the unknown text comes from: a download, a decoder or a file's contents. This matters if the text is run. */
  origin?: "download" | "decode" | { file: string };
  /** The path-like words that the unknown parts were computed from. For `$(ls ./hooks)` this is `./hooks`. */
  sourceWords?: string[];
  /** The data files that the unknown parts were picked from, as in `$(jq -r .command a.json)`. */
  dataFiles?: string[];
  /** The unknown parts cannot come from a file that the script reads, as in `$(fnm env)`. */
  isNotFromData?: boolean;
  /** The variables from settings files that contributed to the text. */
  setBy?: ConfiguredVariable[];
  /** The value stands in for other values or source words, which were dropped because there were too many. */
  isTruncated?: boolean;
}

function union<T>(existing: T[] | undefined, additions: T[]): T[] {
  if (!existing || existing === additions) return additions;
  const added = additions.filter((item) => !existing.includes(item));
  return added.length > 0 ? existing.concat(added) : existing;
}

/** Creates a value with the given text, which inherits the origin and sources of the `parts` that it was built from. */
export function deriveText(text: string, parts: readonly PartialText[]): PartialText {
  const derived: PartialText = { text };
  for (const { origin, sourceWords, dataFiles, setBy, isTruncated } of parts) {
    if (dataFiles) derived.dataFiles = union(derived.dataFiles, dataFiles).slice(-MAX_SOURCE_WORDS);
    if (origin) derived.origin ??= origin;
    if (sourceWords) derived.sourceWords = union(derived.sourceWords, sourceWords);
    if (setBy) derived.setBy = union(derived.setBy, setBy);
    if (isTruncated) derived.isTruncated = true;
    if (derived.sourceWords && derived.sourceWords.length > MAX_SOURCE_WORDS)
      [derived.sourceWords, derived.isTruncated] = [derived.sourceWords.slice(-MAX_SOURCE_WORDS), true];
  }
  if (parts.some((part) => part.isNotFromData))
    derived.isNotFromData = parts.every((part) => part.isNotFromData || !part.text.includes(UNKNOWN_PART));
  return derived;
}

/** Creates wholly unknown text that was computed from `parts`. Their path-like words become its `sourceWords`. */
export function deriveUnknownText(parts: readonly PartialText[]): PartialText {
  const texts = parts.map(({ text, origin }) => (typeof origin === "object" ? origin.file : text));
  const words = texts.flatMap((text) => (text.startsWith("/") ? text : text.split(/\s+/)));
  // Keep a word with an unknown start only if it ends in a file name, since nothing else in it can be searched for.
  const sourceWords = [...new Set(words.filter((word) => /^[\w./~*@-]*[./][^"{}|\\]*$|^\0.*\w\.\w+$/s.test(word)))];
  const derived = deriveText(UNKNOWN_PART, sourceWords.length > 0 ? [...parts, { text: "", sourceWords }] : parts);
  return typeof derived.origin === "object" ? { ...derived, origin: undefined } : derived;
}
