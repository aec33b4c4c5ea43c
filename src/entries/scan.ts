// Runs the readers over the scopes and gives entries. Raw text stops here.

import type { Machine } from "../machine/machine.ts";
import { join } from "../machine/paths.ts";
import { readScope } from "../readers/read-scope.ts";
import type { Scope } from "../readers/reader.ts";
import type { Session } from "../readers/session.ts";
import { sourceOf } from "../readers/sources.ts";
import { compareEntries, type Seen } from "./entry.ts";
import { type Safe, safePath } from "./safe.ts";
import { idOf, type Sealed, sealer, withoutRepeats } from "./seal.ts";

export interface Target {
  scope: Scope;
  deep: boolean;
}

export interface ScannedScope extends Target {
  seen: Seen[];
  /** Scripts that it reaches and another scope owns. If it remembers one from before, that is not called removed. */
  ceded: Set<string>;
}

export interface Scan {
  scopes: ScannedScope[];
  /** Sources that could not be read in full. What is remembered from them, or through them, is not called removed. */
  blind: Set<string>;
  filesRead(): number;
  /** Every settings file that is there, and every location where there is none. */
  places(): { tool: string; source: Safe; found: boolean }[];
}

export interface ScanOptions {
  /** Follow every hook's scripts and keep what they reach, deep or not. */
  explain?: boolean;
  onProgress?(done: number, all: number): void;
}

export interface ScopeReading extends Target {
  session: Session;
  sealed: Sealed[];
  ceded: Set<string>;
}

/** The user's scopes must come before the folders, which can reach into them. */
export async function scan(
  machine: Machine,
  targets: Target[],
  { explain = false, onProgress }: ScanOptions = {},
): Promise<Scan> {
  const anyDeep = targets.some(({ deep }) => deep);
  const deepReaders = anyDeep ? (await import("../readers/deep/index.ts")).DEEP_READERS : [];
  const anyDeepFolder = targets.some(({ scope, deep }) => deep && scope.kind === "folder");
  const seal = sealer(machine);
  const userSessions: Session[] = [];
  const readings: ScopeReading[] = [];
  for (const [index, { scope, deep }] of targets.entries()) {
    const isFolder = scope.kind === "folder";
    // A deep folder owns the scripts that the user's plugins name in it, whether or not the user's scope is deep.
    const session = readScope(
      machine,
      scope,
      deep || (!isFolder && anyDeepFolder) ? deepReaders : [],
      isFolder ? userSessions : [],
    );
    onProgress?.(index + 1, targets.length);
    // A variable that names the usual folder, or none that is read, makes no scope.
    if (scope.kind === "moved" && session.looked.length === 0) continue;
    if (!isFolder) userSessions.push(session);
    readings.push({
      scope,
      deep,
      session,
      ceded: new Set(),
      sealed: session.records.map((record) => seal(scope, record)),
    });
  }
  const scriptsRead =
    anyDeep || explain ? (await import("./scripts.ts")).addScripts(machine, readings, seal, explain) : 0;

  const blind = new Set<string>();
  const userIds = new Set<string>();
  const scopes = readings.map(({ scope, deep, sealed, ceded }): ScannedScope => {
    const own = sealed.filter(({ record, seen: { entry } }) => {
      const isUsers = scope.id === machine.home && userIds.has(idOf("user", record.source, record, entry.hash));
      return (deep || !entry.deep) && !isUsers;
    });
    for (const {
      record,
      seen: { entry },
    } of own) {
      if (record.blinds) blind.add(entry.source);
      if (scope.kind === "user") userIds.add(entry.id);
    }
    return { scope, deep, ceded, seen: withoutRepeats(own).sort((a, b) => compareEntries(a.entry, b.entry)) };
  });
  const sessions = readings.map(({ session }) => session);
  return {
    scopes,
    blind,
    filesRead: () => new Set(sessions.flatMap(({ opened }) => [...opened.keys()])).size + scriptsRead,
    places: () => placesOf(machine, sessions),
  };
}

function placesOf(machine: Machine, sessions: Session[]): ReturnType<Scan["places"]> {
  const looked = sessions
    .flatMap((session) => session.looked)
    .map((place) => ({ ...place, pattern: place.pattern ? join(place.base, place.pattern) : place.base }));
  const matched = new Set(looked.filter(({ found }) => found).map(({ pattern }) => pattern));
  const opened = new Map(sessions.flatMap((session) => [...session.opened]));
  const absent = new Map(
    looked
      .filter(({ pattern }) => !matched.has(pattern) && !opened.has(pattern))
      .map(({ pattern, tool }) => [pattern, tool]),
  );
  return [...opened, ...absent].map(([path, tool]) => ({
    tool,
    source: safePath(sourceOf(machine, path)),
    found: opened.has(path),
  }));
}

export function allSeen({ scopes }: Scan): Seen[] {
  return scopes.flatMap(({ seen }) => seen).sort((a, b) => compareEntries(a.entry, b.entry));
}
