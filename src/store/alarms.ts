// Reads and writes alarms.json. For each scope with an open alarm, the file records whether changes are still pending,
// and which of them the user was shown.

import { describeSystemError, UserError } from "../machine/errors.ts";
import type { Files } from "../machine/machine.ts";
import { sha256 } from "../machine/sha256.ts";
import { decodeAllWays } from "../parsers/common/decode.ts";
import { pathContainsSecret } from "../redact/redact.ts";
import { alarmsPath, baselinePath, readDataFile, removeQuietly, writeAtomically } from "./data-files.ts";
import { expectArray, expectBoolean, expectObject, MalformedDataError, throwMalformed } from "./decode.ts";
import { withLock } from "./lock.ts";

export interface Alarm {
  /** True if the last check of the scope, in any output format, found changes. */
  isPending: boolean;
  /** Digests of the changes that the last text alarm showed. Undefined if no text alarm is open. */
  shown: string[] | undefined;
  /** Like `shown`, for the changes that only `--deep` finds. A run without `--deep` leaves this list alone. */
  shownDeep: string[];
}

export interface Alarms {
  byScope: Map<string, Alarm>;
  /** The reason why the file could not be used, if any. `byScope` is then empty. */
  problem?: string;
}

/** The prefix of a path segment that is stored as a hash. No real file name can contain NUL. */
const HASHED_NAME_PREFIX = "\0";

function hashName(name: string): string {
  return HASHED_NAME_PREFIX + sha256(name).slice(0, 32);
}

/** A scope's id is usually a path. If a segment contains a secret, it and all later segments are stored as hashes. */
function encodeScopeId(id: string): string {
  if (!pathContainsSecret(id)) return id;
  const names = id.split("/");
  const firstSecret = names.findIndex((_name, index) => pathContainsSecret(names.slice(0, index + 1).join("/")));
  return names.map((name, index) => (index > 0 && index >= firstSecret ? hashName(name) : name)).join("/");
}

/** Restores each hashed segment by listing its parent folder. Returns undefined if the folder no longer exists. */
function decodeScopeId(files: Files, storedId: string): string | undefined {
  if (!storedId.includes(HASHED_NAME_PREFIX)) return storedId;
  const [start = "", ...rest] = storedId.split("/");
  let id = start;
  for (const part of rest) {
    const names = part.startsWith(HASHED_NAME_PREFIX) ? files.list(id.replace(/^[^=/]+=/, "") || "/") : undefined;
    const name = Array.isArray(names) ? names.find((candidate) => hashName(candidate) === part) : part;
    if (name === undefined || name.startsWith(HASHED_NAME_PREFIX)) return undefined;
    id += `/${name}`;
  }
  return id;
}

function readShownChanges(value: unknown): string[] {
  return expectArray(value, "shown").map((name) => (typeof name === "string" ? name : throwMalformed("shown")));
}

export function loadAlarms(directory: string, files: Files): Alarms {
  const path = alarmsPath(directory);
  const byScope = new Map<string, Alarm>();
  try {
    const bytes = readDataFile(path);
    const scopes = bytes
      ? expectObject(expectObject(JSON.parse(decodeAllWays(bytes)[0]), "the top level").scopes, "scopes")
      : {};
    for (const [storedId, value] of Object.entries(scopes)) {
      const { pending, shown, shownDeep } = expectObject(value, "a scope");
      const alarm = {
        isPending: expectBoolean(pending, "pending"),
        shown: shown === undefined ? shown : readShownChanges(shown),
        shownDeep: readShownChanges(shownDeep),
      };
      const id = decodeScopeId(files, storedId);
      if (id !== undefined) byScope.set(id, alarm);
    }
    return { byScope };
  } catch (error) {
    if (error instanceof UserError) return { byScope: new Map(), problem: error.message };
    if (!(error instanceof SyntaxError || error instanceof MalformedDataError)) throw error;
    return { byScope: new Map(), problem: `${path} is corrupt, so earlier alarms are forgotten` };
  }
}

/** Returns the file's text, or undefined if no alarm is open. */
function serializeAlarms(byScope: Alarms["byScope"]): string | undefined {
  const openAlarms = [...byScope].filter(([, alarm]) => alarm.isPending || alarm.shown || alarm.shownDeep.length > 0);
  const rows = openAlarms.map(([id, { isPending, shown, shownDeep }]) => [
    encodeScopeId(id),
    { pending: isPending, shown, shownDeep },
  ]);
  return rows.length > 0 ? `${JSON.stringify({ version: 1, scopes: Object.fromEntries(rows) })}\n` : undefined;
}

/**
 * Applies `edit` to the stored alarms, and removes the file if no alarm is left open. `edit` may run twice: once to see
 * whether it changes anything, and then again under the lock. A failure to write is only a warning, since the outcome
 * of a run does not depend on this file.
 */
export function updateAlarms(
  directory: string,
  files: Files,
  edit: (byScope: Alarms["byScope"]) => void,
): { isChanged: boolean; warning?: string } {
  const path = alarmsPath(directory);
  const loadAndEdit = (): { text: string | undefined; isChanged: boolean; problem?: string } => {
    const { byScope, problem } = loadAlarms(directory, files);
    const before = serializeAlarms(byScope);
    edit(byScope);
    const text = serializeAlarms(byScope);
    return { text, isChanged: text !== before || problem !== undefined, problem };
  };
  if (!loadAndEdit().isChanged) return { isChanged: false };
  try {
    return withLock(directory, (beforeRename) => {
      const { text, problem } = loadAndEdit();
      if (text === undefined) removeQuietly(path);
      else writeAtomically(path, [text], { accessFrom: baselinePath(directory), beforeRename });
      return { isChanged: true, warning: problem };
    });
  } catch (error) {
    const cause = error instanceof UserError ? error.message : describeSystemError(error);
    return { isChanged: true, warning: `cannot write ${path}: ${cause}; accept and --all will not know of this run` };
  }
}
