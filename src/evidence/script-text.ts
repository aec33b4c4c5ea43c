// Decodes a script's bytes into lines, redacts those lines, and finds where two versions differ.
import { randomInt } from "node:crypto";
import { ALL_BUT_VERSION } from "../analysis/base/sections.ts";
import { detectLanguageByExtension } from "../analysis/tables/languages.ts";
import type { Entry } from "../model/entry.ts";
import type { Safe } from "../model/safe.ts";
import { decodeAllWays } from "../parsers/common/decode.ts";
import { diffLists, type Edit } from "../parsers/list-diff.ts";
import { NOT_SHOWN } from "../readers/shared/values/render.ts";
import { createSafeLineGetter, replaceInSafe, toSafeText } from "../redact/safe.ts";
import { hideAssignedValues } from "../redact/shell-assignments.ts";
import type { TextSyntax } from "../redact/text/layout.ts";
import { listComparableDigests } from "../scan/entries/line-digests.ts";
import type { PrivateValues } from "./private-values.ts";

export interface ScriptVersions {
  path: string;
  /** Undefined if the script is new or its old text was not found. */
  old: Buffer | undefined;
  /** The stored digests of the old text's lines. They are used if `old` is undefined. */
  oldLineDigests?: string;
  now: Buffer;
  /** Present if the values that the script assigns to variables must be hidden. */
  privateValues?: PrivateValues;
}

/** Whether an entry covers its whole file, or all but its version. Any other part of a file is shell text. */
export function isWholeFile({ name }: Entry): boolean {
  return name === null || name === ALL_BUT_VERSION;
}

/**
 * Decodes a script. A shell runs ASCII text even after a UTF-16 byte-order mark, and decoding that as UTF-16 would hide
 * the commands. So the UTF-8 interpretation wins if it has readable text, unless the file is a Windows script.
 */
export function decodeScript(path: string, bytes: Buffer): string {
  const [preferred, utf8 = preferred] = decodeAllWays(bytes);
  return detectLanguageByExtension(path) !== "windows" && /[ -~]{6}/.test(utf8) ? utf8 : preferred;
}

/**
 * A file is binary only if its first line has a zero byte and neither its name nor a `#!` marks it as source code.
 * Otherwise one zero byte added to a script would be enough to hide its patch.
 */
export function isBinary(path: string, bytes: Buffer): boolean {
  const text = decodeScript(path, bytes.subarray(0, 8000));
  const isSource =
    text.startsWith("#!") || (detectLanguageByExtension(path) !== undefined && !/\.(?:jar|dll|scpt)$/i.test(path));
  return !isSource && text.slice(0, text.search(/\n|$/)).includes("\0");
}

/** Decodes a script and splits it into lines. Carriage returns are removed only if every line ends with CRLF. */
export function decodeToLines(
  path: string,
  bytes: Buffer | undefined,
): { text: string; lines: string[]; ending: string } {
  const decodedText = bytes ? decodeScript(path, bytes) : "";
  const isCrlf = decodedText.includes("\r\n") && !/(?<!\r)\n/.test(decodedText);
  const text = isCrlf ? decodedText.replaceAll("\r\n", "\n") : decodedText;
  return { text, lines: text === "" ? [] : text.replace(/\n$/, "").split("\n"), ending: isCrlf ? "CRLF" : "LF" };
}

/** Decides from the `#!` line or the extension whether a script is shell or another language, for redaction. */
export function detectSyntax(path: string, text: string): TextSyntax {
  const language = detectLanguageByExtension(path);
  if (/^#!.{0,100}\b(?:node|bun|deno|tsx|python|uv|ruby|perl|php)/.test(text)) return "code";
  return language === undefined || language === "posix" || language === "windows" ? "shell" : "code";
}

/** Returns a function that maps a line's index to its redacted text. */
export function createLineRedactor(
  text: string,
  syntax: TextSyntax,
  privateValues?: PrivateValues,
): (index: number) => Safe {
  if (privateValues?.hidesText) return () => toSafeText(NOT_SHOWN);
  const kind = syntax === "code" ? "code file" : "shell file";
  if (!privateValues) return createSafeLineGetter(text, kind);
  // Redaction would treat part of `PASSWORD=[not shown]` as a password, but it leaves variable references alone. So a
  // variable stands in for each hidden value until afterwards. Its name is random, so the script cannot contain it.
  const mask = `$HIDDEN_${randomInt(2 ** 40)}`.replace(/\d/g, "$&_");
  const getRedactedLine = createSafeLineGetter(hideAssignedValues(text, privateValues.isShown, mask), kind);
  return (index) => replaceInSafe(getRedactedLine(index), mask, NOT_SHOWN);
}

/**
 * Finds the edits since the old text from the stored digests of its lines. Returns undefined if there are none, or if
 * they show no difference: the file is known to differ, so a changed line may have the same digest as the old one.
 */
export function diffByLineDigests({ old, oldLineDigests, now }: ScriptVersions): Edit[] | undefined {
  const digests = old || oldLineDigests === undefined ? undefined : listComparableDigests(oldLineDigests, now);
  const edits = digests && diffLists(digests.old, digests.now);
  return edits?.length ? edits : undefined;
}

/** Formats the line that stands for removed lines of which only the digests are known. */
export function formatUnknownRemoval(count: number): Safe {
  return toSafeText(`~ ${count} ${count === 1 ? "line" : "lines"} removed`);
}

/** Returns a function that finds the first changed line of `now` at or after a given line. Lines count from 1. */
export function createChangedLineFinder(versions: ScriptVersions): (from: number) => number | undefined {
  const { path, old, now } = versions;
  const { lines } = decodeToLines(path, now);
  const edits = diffByLineDigests(versions) ?? diffLists(decodeToLines(path, old).lines, lines);
  const nextChangedLine = new Int32Array(lines.length + 2);
  let line = 1;
  for (const { start, end } of edits)
    for (; line <= Math.max(start + 1, end); line++)
      nextChangedLine[line] = Math.max(line, Math.min(start + 1, lines.length));
  return (from) => nextChangedLine[from] || undefined;
}
