// Handles the scripts that an older scanner watched and the current one does not reach. Such a script is read directly:
// if its bytes are as accepted, it is dropped without an alarm, and if it was edited, it is CHANGED.

import { isFailure } from "../../machine/machine.ts";
import { join } from "../../machine/paths.ts";
import { sha256 } from "../../machine/sha256.ts";
import type { Change } from "../../model/change.ts";
import { type Entry, ID_LENGTH, type StoredEntry } from "../../model/entry.ts";
import { pathOfSource } from "../../readers/api/read-context.ts";
import { safe, safePath } from "../../redact/safe.ts";
import { isOlder } from "../../scan/entries/scanner-version.ts";
import { folderLine, npmScriptIn, scriptHash, scriptLine } from "../../scan/entries/script-digests.ts";
import type { Scan } from "../../scan/scan.ts";

/** An accepted script, or one file of an accepted watched folder. */
export interface AcceptedFile {
  entry: StoredEntry;
  source: string;
  /** For a folder's file: the start of its SHA-256. For a script: the entry's hash. */
  digest: string;
  /** Whether the file was accepted with contents that have this SHA-256. */
  has(contents: string): boolean;
}

export interface Unwatched {
  /** Drops the file and returns true if it is unedited, or if an earlier run dropped it. */
  drop(file: AcceptedFile): boolean;
  /** Replaces a script's REMOVED with nothing if it can be dropped, or a CHANGED if it was edited. Keeps any other. */
  review(change: Change): Change[];
  /**
   * Older scanners did not record which hooks exceeded their budget. This marks an old entry as over budget if its hook
   * was when the scope first matched, so that it is not reported as newly over budget.
   */
  markCut(old: StoredEntry): Entry;
  /** The notes for matched.json: the earlier ones, a digest of each dropped file, and each over-budget hook's id. */
  notes: Set<string>;
}

const NOT_REACHED = "no hook is seen to run it now, so it is not watched once this is accepted";

/** Returns the source of the file `name` in a watched folder. */
export function pathIn({ source }: Entry, name: string): string {
  return source === "./" ? name : source + name;
}

export function filesOf(entry: Entry): AcceptedFile[] {
  const { source, hash, line, fields, files } = entry;
  if (files)
    return files.map(({ name, digest }) => ({
      entry,
      source: pathIn(entry, name),
      digest,
      has: (contents) => contents.startsWith(digest),
    }));
  // The hash of a script with symlinks also covers their names, so only its line identifies its contents.
  const has = (contents: string): boolean =>
    fields.names.length > 1 ? line.endsWith(` ${contents.slice(0, 16)}`) : scriptHash(contents) === hash;
  return [{ entry, source, digest: hash, has }];
}

/** Converts a source to a path. A source in a plugin needs a finding from that plugin, which has its folder. */
function locate({ raw }: Scan, source: string): string | undefined {
  const path = pathOfSource(raw.machine, source);
  if (path !== undefined) return path;
  for (const { file } of raw.findings.values()) {
    const { label, root } = file.context.plugin ?? {};
    if (label && root && source.startsWith(`${label}/`)) return join(root, source.slice(label.length + 1));
  }
  return undefined;
}

function contentsOf(scan: Scan, { entry, source }: AcceptedFile): { sha256: string; size: number } | undefined {
  const path = locate(scan, source);
  const content = path === undefined ? undefined : scan.raw.machine.files.digest(path);
  if (!content || isFailure(content)) return undefined;
  if (entry.name === null) return content;
  const body = npmScriptIn(content.head, entry.name);
  return body && { sha256: sha256(body), size: body.length };
}

/** `earlierNotes` is present if the scope has matched before. The files that were dropped then are not read again. */
export function unwatchedIn(scan: Scan, earlierNotes: ReadonlySet<string> | undefined): Unwatched {
  const notes = new Set(earlierNotes);
  const cutHooks = new Set(scan.scopes.flatMap(({ entries }) => entries.flatMap(({ id, isCut }) => (isCut ? id : []))));
  const drop = (file: AcceptedFile): boolean => {
    const key = sha256(JSON.stringify([file.source, file.entry.name, file.digest])).slice(0, ID_LENGTH);
    // Nothing more is dropped once the scope has matched, because the upgrade can then no longer be the cause.
    // Nor is a script dropped if its hook is over budget, because that hook may still run it.
    const mayStillRun = file.entry.reachedBy?.some(({ id }) => cutHooks.has(id));
    if (!earlierNotes && !mayStillRun && file.has(contentsOf(scan, file)?.sha256 ?? "")) notes.add(key);
    return notes.has(key);
  };
  const review = (change: Change): Change[] => {
    const { old, now } = change;
    if (!old || now || old.type !== "script" || !isOlder(old)) return [change];
    const left = filesOf(old).filter((file) => !drop(file));
    if (left.length === 0) return [];
    const found = left.map((file) => {
      const contents = contentsOf(scan, file);
      return { file, edit: contents && !file.has(contents.sha256) ? contents : undefined };
    });
    const [edited] = found.flatMap(({ edit }) => edit ?? []);
    if (!edited || earlierNotes) return [change];
    const hash = sha256(JSON.stringify([old.id, found.map(({ edit }) => edit?.sha256)]));
    const line = safe(old.files ? folderLine(old.files.length, hash) : scriptLine(edited));
    const entry = {
      ...old,
      id: hash.slice(0, ID_LENGTH),
      hash,
      key: undefined,
      uri: undefined,
      line,
      notes: [safe(NOT_REACHED)],
    };
    const names = (areEdited: boolean) =>
      found.flatMap(({ file, edit }) =>
        Boolean(edit) === areEdited ? [safePath(file.source.slice(pathIn(old, "").length))] : [],
      );
    const files = old.files && { added: [], changed: names(true), removed: names(false) };
    return [{ change: "CHANGED", entry, now: entry, old, differs: [safe("contents")], files }];
  };
  const markCut = (old: StoredEntry): Entry => {
    if (!isOlder(old) || !cutHooks.has(old.id)) return old;
    if (!earlierNotes) notes.add(old.id);
    return notes.has(old.id) ? { ...old, isCut: true } : old;
  };

  return { drop, review, markCut, notes };
}
