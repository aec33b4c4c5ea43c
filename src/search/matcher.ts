// src/search/ implements `find`, `log` and `--under` (see docs/reference.md). This file decides whether an entry
// contains a text. It searches the raw finding and the file, but reports where it matched only in redacted text.
// pattern.ts parses the search text, hits.ts searches one scan, branches.ts searches every branch, commits.ts compares
// commits for `log`, and under.ts selects entries by path or plugin.

import { findPrivateValues, type PrivateValues, toFileFinding } from "../evidence/private-values.ts";
import { createLineRedactor, decodeToLines, detectSyntax } from "../evidence/script-text.ts";
import { type FileContent, isFailure, type Machine } from "../machine/machine.ts";
import { basename, relativeIfInside } from "../machine/paths.ts";
import { sha256 } from "../machine/sha256.ts";
import { memo } from "../memo.ts";
import type { Entry } from "../model/entry.ts";
import type { Safe } from "../model/safe.ts";
import { Table, type Value } from "../parsers/common/value.ts";
import { convertCrlfToLf } from "../parsers/line-endings.ts";
import type { Finding } from "../readers/api/finding.ts";
import { excerptSafe, prefixSafe, toSafePath, toSafeText, trimSafe } from "../redact/safe.ts";
import { asScanned } from "../scan/entries/as-scanned.ts";
import { splitScriptLine } from "../scan/entries/script-digests.ts";
import { extractScript } from "../scan/file-versions.ts";
import type { Scan } from "../scan/scan.ts";
import { parseSearchText } from "./pattern.ts";

const MARGIN = 60;
const MAX_LISTED_FILES = 10;
const DIGEST = /^[\da-f]{64}$/;

/**
 * Returns undefined if the entry does not contain the text. Otherwise returns notes that say where it matched. The list
 * is empty if the match is visible in the entry as it is normally printed.
 */
export type EntryMatcher = (entry: Entry, scan: Scan) => Safe[] | undefined;

/** Yields the keys and strings in a value, except digests. An array's strings are joined, as in a command line. */
function* listSearchableTexts(value: Value): Iterable<string> {
  if (value instanceof Table) for (const [key, inner] of value) yield* [key, ...listSearchableTexts(inner)];
  else if (Array.isArray(value)) {
    yield value.filter((item) => typeof item === "string" && !DIGEST.test(item)).join(" ");
    for (const item of value) if (typeof item !== "string") yield* listSearchableTexts(item);
  } else if (typeof value === "string" && !DIGEST.test(value)) yield value;
}

function readContent({ files }: Machine, path: string): FileContent | undefined {
  const content = files.digest(path);
  return isFailure(content) ? undefined : content;
}

function toNoteList(note: Safe | undefined): Safe[] | undefined {
  return note && [note];
}

export function createEntryMatcher(text: string): EntryMatcher {
  const { pattern, hash } = parseSearchText(text);
  const containsText = (candidate: string | null | undefined): boolean =>
    Boolean(candidate) && pattern.test(candidate ?? "");
  const notesByContent = new Map<string, Safe | null>();

  function excerptMatch(line: Safe): Safe | undefined {
    const match = pattern.exec(line);
    return match
      ? excerptSafe(line, Math.max(0, match.index - MARGIN), match.index + match[0].length + MARGIN)
      : undefined;
  }

  function matchHash({ sha256: digest, head, size }: FileContent): Safe | undefined {
    if (hash === undefined) return undefined;
    if (digest.startsWith(hash)) return toSafeText("the file has this SHA-256");
    const lfBytes = head.length === size ? convertCrlfToLf(head) : undefined;
    return lfBytes && sha256(lfBytes).startsWith(hash)
      ? toSafeText("the file has this SHA-256 if its CRLF line endings are read as LF")
      : undefined;
  }

  /** Finds the first matching line of a file. The note has its number and, with `showExcerpt`, a redacted excerpt. */
  function searchText(
    path: string,
    bytes: Buffer,
    showExcerpt = true,
    privateValues?: PrivateValues,
  ): Safe | undefined {
    const { text: fileText } = decodeToLines(path, bytes);
    const offset = fileText.search(pattern);
    if (offset === -1) return undefined;
    const lineIndex = fileText.slice(0, offset).split("\n").length - 1;
    const matchExcerpt =
      showExcerpt && excerptMatch(createLineRedactor(fileText, detectSyntax(path, fileText), privateValues)(lineIndex));
    return matchExcerpt
      ? prefixSafe(`found at line ${lineIndex + 1}: `, trimSafe(matchExcerpt))
      : toSafeText(`found at line ${lineIndex + 1}`);
  }

  function searchCodeFile(finding: Finding): Safe | undefined {
    const { path, context } = finding.file;
    const content = readContent(context.machine, path);
    if (!content) return undefined;
    const searchContent = (privateValues?: PrivateValues): Safe | undefined =>
      matchHash(content) ?? searchText(path, content.head, true, privateValues);
    const note = memo(notesByContent, `${content.sha256} ${basename(path)}`, () => searchContent() ?? null);
    if (note === null) return undefined;
    // Whether values are hidden depends on how the file is used, so it cannot be cached by the file's contents.
    const privateValues = findPrivateValues(finding);
    return privateValues ? searchContent(privateValues) : note;
  }

  /** Every path in a project contains the project's folder, so a match counts only if it extends beyond that part. */
  function matchesPath({ context: { machine, scope }, source }: Finding["file"], path: string): boolean {
    const relativePath = relativeIfInside(machine.root ?? (scope.kind === "folder" ? scope.id : machine.home), path);
    const pathInHome = relativeIfInside(machine.home, path);
    const spellings = machine.root === undefined ? [path, source, ...(pathInHome ? [`~/${pathInHome}`] : [])] : [];
    const matchesRelativePart = (spelling: string): boolean =>
      [...spelling.matchAll(new RegExp(pattern, "gi"))].some(
        (match) => match.index + match[0].length > spelling.length - (relativePath ?? spelling).length,
      );
    return containsText(relativePath && `./${relativePath}`) || spellings.some(matchesRelativePart);
  }

  function searchWatchedFolder(finding: Finding): Safe[] | undefined {
    const { file, fileDigests } = finding;
    const notes = [...(fileDigests?.keys() ?? [])].flatMap((name) => {
      const fileFinding = toFileFinding(finding, name);
      const note = matchesPath(file, fileFinding.file.path)
        ? toSafeText("found in the file's path")
        : searchCodeFile(fileFinding);
      return note ? [prefixSafe(`${toSafePath(name)}: `, note)] : [];
    });
    if (notes.length === 0) return undefined;
    const omittedCount = notes.length - MAX_LISTED_FILES;
    return omittedCount > 0
      ? [...notes.slice(0, MAX_LISTED_FILES), toSafeText(`and in ${omittedCount} more of its files`)]
      : notes;
  }

  /** Searches a script file or, if the entry has a name, just that npm script. */
  function searchScript(entry: Entry, finding: Finding): Safe | undefined {
    if (entry.name === null) return searchCodeFile(finding);
    const { file } = finding;
    const content = readContent(file.context.machine, file.path);
    const body = content && extractScript(content.head, entry).findText(entry);
    return (content && matchHash(content)) ?? (body && searchText("", body));
  }

  /** Searches a settings file that does not parse. No excerpt is shown, as secret values cannot be recognized in it. */
  function searchUnreadableFile({ file: { context, path } }: Finding): Safe | undefined {
    const content = readContent(context.machine, path);
    return content && (matchHash(content) ?? searchText(path, content.head, false));
  }

  function searchHook(entry: Entry, { text: rawText, fields, facts = [], file }: Finding): Safe[] | undefined {
    if (containsText(entry.line)) return [];
    const fullLine = asScanned(entry)?.fullLine;
    const truncatedMatch = fullLine && excerptMatch(fullLine);
    if (truncatedMatch) return [prefixSafe("found in the truncated part: ", truncatedMatch)];
    if (containsText(rawText)) return [toSafeText("found in a part of the line that is not shown")];
    const names = [...fields].flatMap(([name, value]) =>
      [...listSearchableTexts(value)].some(containsText) ? [name] : [],
    );
    if (names.length > 0) return [toSafeText(`found in its field ${names.join(", ")}`)];
    if (facts.some(containsText)) return [];
    const content = hash === undefined ? hash : readContent(file.context.machine, file.path);
    return toNoteList(content && matchHash(content));
  }

  function searchContents(entry: Entry, finding: Finding): Safe[] | undefined {
    if (entry.type === "unreadable") return toNoteList(searchUnreadableFile(finding)) ?? searchHook(entry, finding);
    if (entry.type !== "script") return searchHook(entry, finding);
    // The hash of an npm script or a watched folder is not that of any file, but users may copy it from an alarm.
    const isHashInLine = hash !== undefined && splitScriptLine(entry.line).digest?.startsWith(hash);
    return (
      (finding.fileDigests ? searchWatchedFolder(finding) : toNoteList(searchScript(entry, finding))) ??
      (isHashInLine ? [] : undefined)
    );
  }

  return (entry, scan) => {
    const finding = scan.raw.findings.get(entry);
    if (!finding) throw new Error("the scan did not keep an entry's finding");
    const { file, event, name, matcher } = finding;
    const labels = entry.type === "script" ? [name] : [event, name, matcher];
    return (
      searchContents(entry, finding) ?? (labels.some(containsText) || matchesPath(file, file.path) ? [] : undefined)
    );
  };
}
