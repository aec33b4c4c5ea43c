// Converts between a baseline and the text of baseline.json. Every format that a release has written can be read, and
// only the newest is written. docs/internals.md describes the formats.
import type { Baseline } from "../model/baseline.ts";
import { expectObject, MalformedDataError, throwMalformed } from "./decode.ts";
import { readFormat1 } from "./format-1.ts";
import { readFormat2 } from "./format-2.ts";

export { FORMAT, serializeFormat2 as serializeBaseline } from "./format-2.ts";

/** The reader for format N is at index N - 1. */
const FORMAT_READERS = [readFormat1, readFormat2];

/** The baseline's format is newer than this release can read. The message is the format's number. */
export class NewerFormatError extends Error {}

export function deserializeBaseline(json: string): Baseline & { format: number } {
  let value: unknown;
  try {
    value = JSON.parse(json);
  } catch {
    throw new MalformedDataError("it is not valid JSON");
  }
  const stored = expectObject(value, "the top level");
  const { version } = stored;
  const format = typeof version === "number" ? version : throwMalformed("the version");
  if (format > FORMAT_READERS.length) throw new NewerFormatError(String(format));
  const baseline = (FORMAT_READERS[format - 1] ?? throwMalformed("the version"))(stored);
  return baseline.scopes.some(({ scope }) => scope.kind === "user")
    ? { format, ...baseline }
    : throwMalformed("the user scope");
}

/** Recovers from the text of a corrupt baseline whether each scope was accepted with `--deep`, where it can. */
export function recoverScopeDepths(text: string): Map<string, boolean> {
  const scopeHeaders = text.matchAll(/"id":\s*"([^"\\]{1,4096})",\s*"deep":\s*(true|false)/g);
  return new Map([...scopeHeaders].map(([, id = "", deep]) => [id, deep === "true"]));
}
