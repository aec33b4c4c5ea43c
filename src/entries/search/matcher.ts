// Whether an entry has a text. It is looked for in the raw form, and only safe text is said of where.

import { Table, type Value } from "../../formats/value.ts";
import { Stop } from "../../machine/errors.ts";
import { type Content, isFailure, type Machine } from "../../machine/machine.ts";
import { basename, join, within } from "../../machine/paths.ts";
import { sha256 } from "../../machine/sha256.ts";
import { memo } from "../../memo.ts";
import type { Entry } from "../../model/entry.ts";
import type { Safe } from "../../model/safe.ts";
import type { Finding } from "../../readers/kit/finding.ts";
import { withLf } from "../approvals/line-endings.ts";
import { scriptIn } from "../evidence/subjects.ts";
import { holdsOf, shownLines, textOf } from "../evidence/texts.ts";
import { excerpt, joined, safe, safePath } from "../safe.ts";
import type { Scan } from "../scan.ts";

const MARGIN = 60;
const MOST_FILES_NAMED = 10;
const DIGEST = /^[\da-f]{64}$/;

/** Gives the places that the entry's own lines do not show, or nothing if it does not have the text. */
export type Matcher = (entry: Entry, scan: Scan) => Safe[] | undefined;

/** In any letter case and spacing, with either slash. An advisory's `hxxps://example[.]invalid` finds the real thing too. */
function patternOf(text: string): RegExp {
  const armed = text
    .replace(/\bhxxp/gi, "http")
    .replace(/[[({](\.|:|:\/\/|\/|@)[\])}]/g, "$1")
    .replace(/\[dot\]/gi, ".");
  const spelled = (one: string): string =>
    one
      .trim()
      .replace(/\s+|[\\/]+|[$^.*+?()[\]{}|]/g, (part) =>
        /^\s/.test(part) ? String.raw`\s{1,200}` : /^[\\/]/.test(part) ? String.raw`[\\/]{1,8}` : `\\${part}`,
      );
  return new RegExp([...new Set([text, armed])].map(spelled).join("|"), "i");
}

function* textsIn(value: Value): Iterable<string> {
  if (value instanceof Table) for (const [key, inner] of value) yield* [key, ...textsIn(inner)];
  else if (Array.isArray(value)) {
    yield value.filter((item) => typeof item === "string" && !DIGEST.test(item)).join(" ");
    for (const item of value) if (typeof item !== "string") yield* textsIn(item);
  } else if (typeof value === "string" && !DIGEST.test(value)) yield value;
}

export function matcherFor(text: string): Matcher {
  if (text.trim() === "") throw new Stop("the text to look for is empty");
  const pattern = patternOf(text);
  // A shorter run of hex digits is in some digest by chance.
  const hash = /^(?:sha-?256[:= ]\s*)?([\da-f]{8,64})$/i.exec(text.trim())?.[1]?.toLowerCase();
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
      ? safe("the file has this SHA-256, but for its CRLF line endings")
      : undefined;
  }

  function inText(path: string, bytes: Buffer): Safe | undefined {
    const { text: all } = textOf(path, bytes);
    const at = all.search(pattern);
    if (at === -1) return undefined;
    const index = all.slice(0, at).split("\n").length - 1;
    const shown = around(shownLines(path, all, holdsOf(path, all))(index));
    return shown ? joined(`found at line ${index + 1}: `, shown.trim() as Safe) : safe(`found at line ${index + 1}`);
  }

  /** A settings file is searched by its entries, so of that only the hash counts. */
  function inFile({ files }: Machine, path: string, isSearched: boolean): Safe | undefined {
    const content = isSearched || hash !== undefined ? files.digest(path) : undefined;
    if (!content || isFailure(content)) return undefined;
    if (!isSearched) return byHash(content);
    return (
      memo(known, `${content.sha256} ${basename(path)}`, () => byHash(content) ?? inText(path, content.head) ?? null) ??
      undefined
    );
  }

  /** The name of the project's own folder is in every path, so a match must reach past it. */
  function inPath({ site: { machine, scope }, source }: Finding["file"], path: string): boolean {
    const inside = within(machine.root ?? (scope.kind === "folder" ? scope.id : machine.home), path);
    const inHome = within(machine.home, path);
    const spellings = machine.root === undefined ? [path, source, ...(inHome ? [`~/${inHome}`] : [])] : [];
    const reachesInside = (spelling: string): boolean =>
      [...spelling.matchAll(new RegExp(pattern, "gi"))].some(
        (found) => found.index + found[0].length > spelling.length - (inside ?? spelling).length,
      );
    return has(inside && `./${inside}`) || spellings.some(reachesInside);
  }

  function inNeighbourhood({ file, files }: Finding): Safe[] {
    const notes = [...(files?.keys() ?? [])].flatMap((name) => {
      const path = join(file.path, name);
      const note = inPath(file, path) ? safe("it has this name") : inFile(file.site.machine, path, true);
      return note ? [joined(`${safePath(name)}: `, note)] : [];
    });
    const more = notes.length - MOST_FILES_NAMED;
    return more > 0 ? [...notes.slice(0, MOST_FILES_NAMED), safe(`and in ${more} more of its files`)] : notes;
  }

  function inScript(entry: Entry, { file: { site, path } }: Finding): Safe | undefined {
    if (entry.name === null) return inFile(site.machine, path, true);
    const content = site.machine.files.digest(path);
    if (!content || isFailure(content)) return undefined;
    const body = scriptIn(content.head, entry).textOf(entry);
    return byHash(content) ?? (body && inText("", body));
  }

  function inHook(entry: Entry, { text: raw, fields, facts = [], file }: Finding): Safe[] | undefined {
    if (has(entry.line)) return [];
    const past = entry.whole && around(entry.whole);
    if (past) return [joined("found past the cut: ", past)];
    if (has(raw)) return [safe("found in a part of the line that is not shown")];
    const names = [...fields].flatMap(([name, value]) => ([...textsIn(value)].some(has) ? [name] : []));
    if (names.length > 0) return [safe(`found in its field ${names.join(", ")}`)];
    if (facts.some(has)) return [];
    const note = inFile(file.site.machine, file.path, false);
    return note && [note];
  }

  return (entry, { raw }) => {
    const finding = raw.findings.get(entry);
    if (!finding) throw new Error("an entry's raw form was not kept");
    const { file, event, name, matcher, files } = finding;
    const isScript = entry.type === "script";
    const isNamed = [isScript ? "" : event, name, matcher].some(has) || inPath(file, file.path);
    const own =
      isScript && !files
        ? inScript(entry, finding)
        : entry.type === "unreadable" && inFile(file.site.machine, file.path, true);
    const notes = files ? inNeighbourhood(finding) : own ? [own] : isScript ? [] : inHook(entry, finding);
    const isHit =
      isNamed ||
      (isScript ? notes?.length : notes) ||
      (isScript && hash !== undefined && entry.line.includes(` ${hash}`));
    return isHit ? (notes ?? []) : undefined;
  };
}
