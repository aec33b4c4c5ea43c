// Holds the progress of reading one scope: the findings so far, and the budgets that keep a hostile file from making
// the scan endless. Exceeding a budget always leaves a gap.

import { describeInternalError, LimitReached } from "../../machine/errors.ts";
import { type Failure, isFailure, MAX_FOLLOWED_FILES, MIB, TOO_MANY_FILES } from "../../machine/machine.ts";
import { Table, type Value } from "../../parsers/common/value.ts";
import type { ParseCache } from "../../parsers/parse-cache.ts";
import { createGapFinding, type Finding } from "../../readers/api/finding.ts";
import type { ReadContext, SettingsFile } from "../../readers/api/read-context.ts";
import type { Format, Interpretation } from "../../readers/api/tool.ts";

/** The total size that one file's findings may have, and the fixed overhead that is counted for each finding. */
const MAX_CHARACTERS_PER_FILE = 64 * MIB;
const FINDING_OVERHEAD = 1024;

export interface Walk {
  /** Returns a number for one pass over a file, unique in the scan. */
  nextPass(): number;
  findings: Finding[];
  /** The name of the tool for each settings file that exists, by path. */
  opened: Map<string, string>;
  /** Caches whether each path is a file, a folder, something else or missing. */
  pathKinds: Map<string, string>;
  /** Caches parse results by content, for the whole run. */
  parseCache: ParseCache;
  /** Caches small files by path, for this scope. */
  parsedFiles: Map<string, { format: Format; bytes: Buffer; interpretations: Interpretation[] }>;
  /** The size of each file's findings so far. Text that many findings repeat could otherwise exhaust memory. */
  chargedCharacters: Map<SettingsFile["content"], number>;
}

/** Limits how many files and folders are followed. */
export interface FileBudget {
  /** The number left for one read of a location, or for one plugin. */
  remaining: number;
  /** The number left for the location as a whole, across all its plugins and all the scope's projects. */
  total: { remaining: number };
}

export function createFileBudget(total = { remaining: 10 * MAX_FOLLOWED_FILES }): FileBudget {
  return { remaining: MAX_FOLLOWED_FILES, total };
}

/** Records a gap, unless the file is a link to `/dev/null`, which counts as absent. */
export function addGap(walk: Walk, context: ReadContext, path: string, failure: Failure): void {
  if (!failure.isNull) walk.findings.push(createGapFinding(context, path, failure));
}

function fingerprintFile({ machine }: ReadContext, path: string): string {
  const content = machine.files.digest(path);
  return content && !isFailure(content) ? content.sha256 : "";
}

/** Describes an exception that was thrown while reading a file. The fingerprint changes when the file does. */
export function toFileFailure(context: ReadContext, path: string, error: unknown): Failure {
  const cause = describeInternalError(error);
  return { cause, fingerprint: context.machine.files.kind(path) === "file" ? fingerprintFile(context, path) : "" };
}

/** Runs `read`. An exception becomes a gap for `path`, or for the path that a limit names, and the scan continues. */
export function catchAsGap<T>(walk: Walk, context: ReadContext, path: string, read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    const gapPath = error instanceof LimitReached ? error.path : path;
    addGap(walk, context, gapPath, toFileFailure(context, gapPath, error));
    return undefined;
  }
}

const TOO_MANY_FILES_FAILURE: Failure = { cause: TOO_MANY_FILES, fingerprint: "" };

/** Takes one file from the budget. If none is left, records a gap for `gapPath` and returns false. */
export function tryChargeFile(walk: Walk, budget: FileBudget, context: ReadContext, gapPath: string): boolean {
  const isAllowed = budget.remaining-- > 0 && budget.total.remaining-- > 0;
  if (!isAllowed) addGap(walk, context, gapPath, TOO_MANY_FILES_FAILURE);
  return isAllowed;
}

export function isOverCharacterBudget({ chargedCharacters }: Walk, { content }: SettingsFile): boolean {
  return (chargedCharacters.get(content) ?? 0) > MAX_CHARACTERS_PER_FILE;
}

/** Charges characters to the file's budget. Returns false if they exceed it, and records a gap the first time. */
export function tryChargeCharacters(walk: Walk, file: SettingsFile, characters: number): boolean {
  const { context, path, content } = file;
  const before = walk.chargedCharacters.get(content) ?? 0;
  walk.chargedCharacters.set(content, before + characters);
  if (before + characters <= MAX_CHARACTERS_PER_FILE) return true;
  if (before > MAX_CHARACTERS_PER_FILE) return false;
  // Only a part of the file may have been loaded, but the gap's fingerprint must cover all of it.
  addGap(walk, context, path, {
    cause: "more than 64 MiB of hooks",
    fingerprint: fingerprintFile(context, path),
  });
  return false;
}

/** Estimates a value's size in characters. */
function estimateSize(value: Value): number {
  if (typeof value === "string") return value.length + 8;
  let size = 8;
  if (Array.isArray(value) || value instanceof Table) {
    value.forEach((child: Value, key: number | string) => {
      size += estimateSize(child) + (typeof key === "string" ? key.length : 0);
    });
  }
  return size;
}

/** Records the finding if its file's budget allows. */
export function addFinding(walk: Walk, finding: Finding<SettingsFile>): void {
  const { file, event, matcher, name, fields, text } = finding;
  if (isOverCharacterBudget(walk, file)) return;
  const labelsLength = event.length + (matcher?.length ?? 0) + (name?.length ?? 0) + text.length;
  if (tryChargeCharacters(walk, file, FINDING_OVERHEAD + estimateSize(fields) + labelsLength))
    walk.findings.push(finding);
}
