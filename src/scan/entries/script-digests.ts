// Builds the lines and hashes of script entries and watched folders.

import { sha256 } from "../../machine/sha256.ts";
import { toCanonicalText } from "../../parsers/common/canonical.ts";
import { decodeAllWays } from "../../parsers/common/decode.ts";
import { Table } from "../../parsers/common/value.ts";
import { parseJsonc } from "../../parsers/jsonc/parser.ts";

export function formatScriptLine({ size, sha256 }: { size: number; sha256: string }): string {
  return `${size} bytes, sha256 ${sha256.slice(0, 16)}`;
}

export function formatFolderLine(fileCount: number, digest: string): string {
  return `${fileCount} ${fileCount === 1 ? "file" : "files"} of code that may be loaded, sha256 ${digest.slice(0, 16)}`;
}

/** Splits a line from the two functions above before its "sha256". The baseline has this digest only in the line. */
export function splitScriptLine(line: string): { start: string; digest?: string } {
  const match = /sha256 ([\da-f]+)$/.exec(line);
  return { start: line.slice(0, match?.index), digest: match?.[1] };
}

/** Returns the entry hash of a script, given the SHA-256 of its contents. Holds only for a script with one name. */
export function computeScriptHash(contents: string): string {
  return sha256(toCanonicalText(Table.of({ contents })));
}

/** Returns the text of the npm script `name` from the bytes of a package.json. */
export function readNpmScript(bytes: Buffer, name: string): Buffer | undefined {
  const { value } = parseJsonc(decodeAllWays(bytes)[0]);
  const body = value instanceof Table ? value.table("scripts")?.string(name) : undefined;
  return body === undefined ? undefined : Buffer.from(body);
}
