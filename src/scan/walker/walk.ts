// The reading of one scope: what has been found, and what that has cost.

import { internalCause, LimitReached } from "../../machine/errors.ts";
import { type Failure, isFailure, MAX_FOLLOWED_FILES, MIB, TOO_MANY_FILES } from "../../machine/machine.ts";
import type { ParseCache } from "../../parsers/parse-cache.ts";
import { Table, type Value } from "../../parsers/value.ts";
import { type Finding, gap } from "../../readers/api/finding.ts";
import type { ReadContext, SettingsFile } from "../../readers/api/read-context.ts";
import type { Format, Reading } from "../../readers/api/tool.ts";

const CHARACTERS_PER_FILE = 64 * MIB;
const CHARACTERS_PER_FINDING = 1024;

export interface Walk {
  /** Numbers each pass over a file, throughout the scan. */
  nextPass(): number;
  findings: Finding[];
  /** Every file that was there, with the name of its tool. */
  opened: Map<string, string>;
  kinds: Map<string, string>;
  /** For the whole run, by content. */
  readings: ParseCache;
  /** For this scope, by path. */
  parsed: Map<string, { format: Format; bytes: Buffer; readings: Reading[] }>;
  /** The characters of findings that each file has given. Shared text could otherwise multiply without end. */
  given: Map<SettingsFile["opened"], number>;
}

/** How many more files may be followed: from one location or in one plugin, and through that location in all. */
export interface Allowance {
  left: number;
  inAll: { left: number };
}

export function newAllowance(inAll = { left: 10 * MAX_FOLLOWED_FILES }): Allowance {
  return { left: MAX_FOLLOWED_FILES, inAll };
}

/** A file that is masked with `/dev/null` is absent. */
export function addGap(walk: Walk, context: ReadContext, path: string, failure: Failure): void {
  if (!failure.isNull) walk.findings.push(gap(context, path, failure));
}

/** The gap for a file whose reading ended in an exception. It changes when the file does. */
export function failureAt({ machine }: ReadContext, path: string, error: unknown): Failure {
  const cause = internalCause(error);
  const content = machine.files.kind(path) === "file" ? machine.files.digest(path) : undefined;
  return { cause, fingerprint: content && !isFailure(content) ? content.sha256 : "" };
}

/** An exception becomes a gap for the file that is being read, or for the one that it names, and the scan goes on. */
export function guarded<T>(walk: Walk, context: ReadContext, path: string, read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    const where = error instanceof LimitReached ? error.path : path;
    addGap(walk, context, where, failureAt(context, where, error));
    return undefined;
  }
}

const TOO_MANY: Failure = { cause: TOO_MANY_FILES, fingerprint: "" };

/** Counts one more file. Past the allowance, `where` is reported and the answer is false. */
export function mayFollow(walk: Walk, allowance: Allowance, context: ReadContext, where: string): boolean {
  const isAllowed = allowance.left-- > 0 && allowance.inAll.left-- > 0;
  if (!isAllowed) addGap(walk, context, where, TOO_MANY);
  return isAllowed;
}

export function isSpent({ given }: Walk, { opened }: SettingsFile): boolean {
  return (given.get(opened) ?? 0) > CHARACTERS_PER_FILE;
}

/** False when the file's budget does not cover it, which is reported once. */
export function charge(walk: Walk, file: SettingsFile, characters: number): boolean {
  const { context, path, opened } = file;
  const before = walk.given.get(opened) ?? 0;
  walk.given.set(opened, before + characters);
  if (before + characters <= CHARACTERS_PER_FILE) return true;
  if (before > CHARACTERS_PER_FILE) return false;
  // The file is read again because only a part of it may have been taken, and this gap is known by all of it.
  const content = context.machine.files.digest(path);
  addGap(walk, context, path, {
    cause: "more than 64 MiB of hooks",
    fingerprint: content && !isFailure(content) ? content.sha256 : "",
  });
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

export function addFinding(walk: Walk, finding: Finding<SettingsFile>): void {
  const { file, event, matcher, name, fields, text } = finding;
  if (isSpent(walk, file)) return;
  const labels = event.length + (matcher?.length ?? 0) + (name?.length ?? 0) + text.length;
  if (charge(walk, file, CHARACTERS_PER_FINDING + weigh(fields) + labels)) walk.findings.push(finding);
}
