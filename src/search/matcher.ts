// src/search/ implements `find`, `log` and `--under` (see docs/searching.md). This file decides whether an entry
// contains a text. It searches the raw finding and the file, but reports where it matched only in redacted text.
// pattern.ts parses the search text, hits.ts searches one scan, branches.ts searches every branch, commits.ts compares
// commits for `log`, and under.ts selects entries by path or plugin.

import { memberOf, type PrivateValues, privateValuesOf } from "../evidence/private-values.ts";
import { holdsOf, shownLines, textOf } from "../evidence/texts.ts";
import { type Content, isFailure, type Machine } from "../machine/machine.ts";
import { basename, relativeIfInside } from "../machine/paths.ts";
import { sha256 } from "../machine/sha256.ts";
import { memo } from "../memo.ts";
import type { Entry } from "../model/entry.ts";
import type { Safe } from "../model/safe.ts";
import { withLf } from "../parsers/line-endings.ts";
import { Table, type Value } from "../parsers/value.ts";
import type { Finding } from "../readers/api/finding.ts";
import { excerpt, joined, safe, safePath, trimSafe } from "../redact/safe.ts";
import { asScanned } from "../scan/entries/as-scanned.ts";
import { scriptIn } from "../scan/reread.ts";
import type { Scan } from "../scan/scan.ts";
import { soughtAs } from "./pattern.ts";

const MARGIN = 60;
const MOST_FILES_NAMED = 10;
const DIGEST = /^[\da-f]{64}$/;

/**
 * Returns undefined if the entry does not contain the text. Otherwise returns notes that say where it matched. The list
 * is empty if the match is visible in the entry as it is normally printed.
 */
export type Matcher = (entry: Entry, scan: Scan) => Safe[] | undefined;

/** Yields the keys and strings in a value, except digests. An array's strings are joined, as in a command line. */
function* textsIn(value: Value): Iterable<string> {
  if (value instanceof Table) for (const [key, inner] of value) yield* [key, ...textsIn(inner)];
  else if (Array.isArray(value)) {
    yield value.filter((item) => typeof item === "string" && !DIGEST.test(item)).join(" ");
    for (const item of value) if (typeof item !== "string") yield* textsIn(item);
  } else if (typeof value === "string" && !DIGEST.test(value)) yield value;
}

function contentAt({ files }: Machine, path: string): Content | undefined {
  const content = files.digest(path);
  return isFailure(content) ? undefined : content;
}

function alone(note: Safe | undefined): Safe[] | undefined {
  return note && [note];
}

export function matcherFor(text: string): Matcher {
  const { pattern, hash } = soughtAs(text);
  const has = (inside: string | null | undefined): boolean => Boolean(inside) && pattern.test(inside ?? "");
  const known = new Map<string, Safe | null>();

  function around(line: Safe): Safe | undefined {
    const found = pattern.exec(line);
    return found ? excerpt(line, Math.max(0, found.index - MARGIN), found.index + found[0].length + MARGIN) : undefined;
  }

  function byHash({ sha256: own, head, size }: Content): Safe | undefined {
    if (hash === undefined) return undefined;
    if (own.startsWith(hash)) return safe("the file has this SHA-256");
    const plain = head.length === size ? withLf(head) : undefined;
    return plain && sha256(plain).startsWith(hash)
      ? safe("the file has this SHA-256 if its CRLF line endings are read as LF")
      : undefined;
  }

  /** Finds the first matching line of a file. The note has its number and, with `showExcerpt`, a redacted excerpt. */
  function inText(path: string, bytes: Buffer, isQuoted = true, privateValues?: PrivateValues): Safe | undefined {
    const { text: all } = textOf(path, bytes);
    const at = all.search(pattern);
    if (at === -1) return undefined;
    const index = all.slice(0, at).split("\n").length - 1;
    const shown = isQuoted && around(shownLines(all, holdsOf(path, all), privateValues)(index));
    return shown ? joined(`found at line ${index + 1}: `, trimSafe(shown)) : safe(`found at line ${index + 1}`);
  }

  function inCode(finding: Finding): Safe | undefined {
    const { path, context } = finding.file;
    const content = contentAt(context.machine, path);
    if (!content) return undefined;
    const look = (privateValues?: PrivateValues): Safe | undefined =>
      byHash(content) ?? inText(path, content.head, true, privateValues);
    const note = memo(known, `${content.sha256} ${basename(path)}`, () => look() ?? null);
    if (note === null) return undefined;
    // Whether values are hidden depends on how the file is used, so it cannot be cached by the file's contents.
    const privateValues = privateValuesOf(finding);
    return privateValues ? look(privateValues) : note;
  }

  /** Every path in a project contains the project's folder, so a match counts only if it extends beyond that part. */
  function inPath({ context: { machine, scope }, source }: Finding["file"], path: string): boolean {
    const inside = relativeIfInside(machine.root ?? (scope.kind === "folder" ? scope.id : machine.home), path);
    const inHome = relativeIfInside(machine.home, path);
    const spellings = machine.root === undefined ? [path, source, ...(inHome ? [`~/${inHome}`] : [])] : [];
    const reachesInside = (spelling: string): boolean =>
      [...spelling.matchAll(new RegExp(pattern, "gi"))].some(
        (found) => found.index + found[0].length > spelling.length - (inside ?? spelling).length,
      );
    return has(inside && `./${inside}`) || spellings.some(reachesInside);
  }

  function inNeighbourhood(finding: Finding): Safe[] | undefined {
    const { file, files } = finding;
    const notes = [...(files?.keys() ?? [])].flatMap((name) => {
      const member = memberOf(finding, name);
      const note = inPath(file, member.file.path) ? safe("found in the file's path") : inCode(member);
      return note ? [joined(`${safePath(name)}: `, note)] : [];
    });
    if (notes.length === 0) return undefined;
    const more = notes.length - MOST_FILES_NAMED;
    return more > 0 ? [...notes.slice(0, MOST_FILES_NAMED), safe(`and in ${more} more of its files`)] : notes;
  }

  /** Searches a script file or, if the entry has a name, just that npm script. */
  function inScript(entry: Entry, finding: Finding): Safe | undefined {
    if (entry.name === null) return inCode(finding);
    const { file } = finding;
    const content = contentAt(file.context.machine, file.path);
    const body = content && scriptIn(content.head, entry).textOf(entry);
    return (content && byHash(content)) ?? (body && inText("", body));
  }

  /** Searches a settings file that does not parse. No excerpt is shown, as secret values cannot be recognized in it. */
  function inUnreadable({ file: { context, path } }: Finding): Safe | undefined {
    const content = contentAt(context.machine, path);
    return content && (byHash(content) ?? inText(path, content.head, false));
  }

  function inHook(entry: Entry, { text: raw, fields, facts = [], file }: Finding): Safe[] | undefined {
    if (has(entry.line)) return [];
    const whole = asScanned(entry)?.whole;
    const past = whole && around(whole);
    if (past) return [joined("found in the truncated part: ", past)];
    if (has(raw)) return [safe("found in a part of the line that is not shown")];
    const names = [...fields].flatMap(([name, value]) => ([...textsIn(value)].some(has) ? [name] : []));
    if (names.length > 0) return [safe(`found in its field ${names.join(", ")}`)];
    if (facts.some(has)) return [];
    const content = hash === undefined ? hash : contentAt(file.context.machine, file.path);
    return alone(content && byHash(content));
  }

  function inContents(entry: Entry, finding: Finding): Safe[] | undefined {
    if (entry.type === "unreadable") return alone(inUnreadable(finding)) ?? inHook(entry, finding);
    if (entry.type !== "script") return inHook(entry, finding);
    // The hash of an npm script or a watched folder is not that of any file, but users may copy it from an alarm.
    const isShown = hash !== undefined && entry.line.includes(` ${hash}`);
    return (finding.files ? inNeighbourhood(finding) : alone(inScript(entry, finding))) ?? (isShown ? [] : undefined);
  }

  return (entry, scan) => {
    const finding = scan.raw.findings.get(entry);
    if (!finding) throw new Error("the scan did not keep an entry's finding");
    const { file, event, name, matcher } = finding;
    const labels = entry.type === "script" ? [name] : [event, name, matcher];
    return inContents(entry, finding) ?? (labels.some(has) || inPath(file, file.path) ? [] : undefined);
  };
}
