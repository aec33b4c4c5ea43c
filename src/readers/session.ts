// The reading of one scope: opens files, turns what cannot be read into records, and collects the rest.
import { lineCounter, positionOf } from "../formats/position.ts";
import { type Problem, Table, type Value } from "../formats/value.ts";
import {
  type Failure,
  isFailure,
  MAX_FILE_BYTES,
  MAX_FOLLOWED_FILES,
  type Machine,
  MIB,
  TOO_MANY_FILES,
} from "../machine/machine.ts";
import { sha256 } from "../machine/sha256.ts";
import type { Draft, Format, HookRecord, Reading, SettingsFile, Site } from "./reader.ts";
import { sourceOf } from "./sources.ts";

const CHARACTERS_PER_FILE = 64 * MIB;
const CHARACTERS_PER_RECORD = 1024;

export interface Session {
  machine: Machine;
  records: HookRecord[];
  /** The user's own scopes, for what a folder's settings can reach there. */
  userSessions: Session[];
  /** Every location that was looked at, and every file that was there, with its tool. */
  looked: { tool: string; base: string; pattern: string; found: boolean }[];
  opened: Map<string, string>;
  /** Folders to read as part of this scope, each with the workspace file that lists it. */
  listedFolders: { folder: string; workspace: SettingsFile }[];
  kinds: Map<string, string>;
  parsed: Map<string, { format: Format; bytes: Buffer; readings: Reading[] }>;
  /** Files and folders that were found by following others. */
  followed: number;
}

let passes = 0;

export function newSession(machine: Machine, userSessions: Session[]): Session {
  return {
    machine,
    records: [],
    userSessions,
    looked: [],
    opened: new Map(),
    listedFolders: [],
    followed: 0,
    kinds: new Map(),
    parsed: new Map(),
  };
}

export function newPass(): number {
  return ++passes;
}

/** Counts one more file against the limit. Past it, `where` is reported and the answer is false. */
export function mayFollow(site: Site, where: string): boolean {
  if (++site.session.followed <= MAX_FOLLOWED_FILES) return true;
  reportUnreadable(site, where, { cause: TOO_MANY_FILES, fingerprint: "" });
  return false;
}

export function unreadableRecord(site: Site, path: string, { cause, fingerprint }: Failure): HookRecord {
  const fields = Table.of({ contents: `${cause}: ${fingerprint}` });
  const source = sourceOf(site.session.machine, path, site.plugin);
  const heading = { when: "start", event: "unreadable", type: "unreadable" } as const;
  return {
    ...heading,
    fields,
    text: cause,
    site,
    path,
    source,
    offset: 0,
    lineAt: () => 1,
    pass: newPass(),
    blinds: true,
  };
}

export function reportUnreadable(site: Site, path: string, failure: Failure, details?: Partial<HookRecord>): void {
  site.session.records.push({ ...unreadableRecord(site, path, failure), ...details });
}

function readBytes(site: Site, path: string, limit: number = MAX_FILE_BYTES): Buffer | undefined {
  const { machine, opened } = site.session;
  const bytes = machine.files.read(path, limit);
  if (bytes !== undefined && !opened.has(path)) opened.set(path, site.tool);
  if (!isFailure(bytes)) return bytes;
  reportUnreadable(site, path, bytes);
  return undefined;
}

/** One file for each reading that gives a table. A missing or empty file gives none. */
export function open(site: Site, path: string, format: Format): SettingsFile[] {
  let parsed = site.session.parsed.get(path);
  if (parsed?.format !== format) {
    const bytes = readBytes(site, path, format.maxBytes);
    if (!bytes) return [];
    parsed = { format, bytes, readings: format.read(bytes) };
    // Small files are kept, as the deep readers open the same ones again.
    if (bytes.length < MIB && site.session.parsed.size < 200) site.session.parsed.set(path, parsed);
  }
  const { bytes, readings } = parsed;
  const budget = { left: CHARACTERS_PER_FILE };
  const source = sourceOf(site.session.machine, path, site.plugin);
  reportProblems(site, path, format, bytes, readings);
  return readings.flatMap(({ value, text }, reading) => {
    const lineAt = lineCounter(text);
    return value instanceof Table
      ? [{ path, source, root: value, site, reading, pass: newPass(), lineAt, bytes, budget }]
      : [];
  });
}

function reportProblems(site: Site, path: string, format: Format, bytes: Buffer, readings: Reading[]): void {
  // A second reading is mostly noise, but one that hit a limit may have more in it.
  const reading = readings.find(({ problems }) => problems.some(({ fatal }) => fatal)) ?? readings[0];
  if (!reading) return;
  const { problems, value, text } = reading;
  const isWrongShape = value !== undefined && !(value instanceof Table);
  const shape: Problem | undefined = isWrongShape ? { cause: "the top level is not an object", offset: 0 } : undefined;
  const problem = problems.find(({ fatal }) => fatal) ?? problems[0] ?? shape;
  if (!problem) return;
  const { line, column } = positionOf(text, problem.offset);
  const said = `${problem.cause} at line ${line}, column ${column}`;
  if (format.recovers && !problem.fatal && value instanceof Table) {
    const kinds = problems.map(({ cause }) => cause).sort();
    const failure = { cause: "syntax", fingerprint: kinds.join() };
    reportUnreadable(site, path, failure, {
      lineAt: () => line,
      text: `${said}; the editor runs what it can recover`,
      blinds: false,
    });
  } else
    reportUnreadable(
      site,
      path,
      { cause: "syntax", fingerprint: sha256(reading.fingerprint ?? bytes) },
      { lineAt: () => line, text: said },
    );
}

/** The site of a file that this one names. */
export function onwardFrom({ site, source }: SettingsFile, changes: Partial<Site> = {}): Site {
  return { ...site, via: [...site.via, source], ...changes };
}

export function isSpent(file: SettingsFile): boolean {
  return file.budget.left < 0;
}

/** False when the file's budget does not cover it, which is reported once. */
export function charge(file: SettingsFile, characters: number): boolean {
  if (isSpent(file)) return false;
  file.budget.left -= characters;
  if (!isSpent(file)) return true;
  reportUnreadable(file.site, file.path, { cause: "more than 64 MiB of hooks", fingerprint: sha256(file.bytes) });
  return false;
}

function weigh(value: Value): number {
  if (typeof value === "string") return value.length + 8;
  let weight = 8;
  if (Array.isArray(value) || value instanceof Table) {
    value.forEach((inner: Value, key: number | string) => {
      weight += weigh(inner) + (typeof key === "string" ? key.length : 0);
    });
  }
  return weight;
}

export function add(file: SettingsFile, draft: Draft): void {
  if (isSpent(file)) return;
  const { site, path, source, pass, lineAt } = file;
  const { when, event, matcher, name, type, fields, text, offset, runs, observations, within } = draft;
  const labels = event.length + (matcher?.length ?? 0) + (name?.length ?? 0) + text.length;
  if (!charge(file, CHARACTERS_PER_RECORD + weigh(fields) + labels)) return;
  // Spelled out, because spreading drafts of many shapes is several times slower.
  site.session.records.push({
    when,
    event,
    matcher,
    name,
    type,
    fields,
    text,
    runs,
    observations,
    within,
    site,
    path,
    source,
    offset,
    lineAt,
    pass,
  });
}
