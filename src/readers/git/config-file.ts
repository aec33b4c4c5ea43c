// The keys of one of git's config files.
import { isUtf8 } from "node:buffer";
import { isFailure, MAX_FILE_BYTES, type Machine } from "../../machine/machine.ts";
import { pathFromBytes } from "../../machine/names.ts";
import { parseGitConfig } from "../../parsers/git-config.ts";
import { stringsOf, Table } from "../../parsers/value.ts";
import type { Format } from "../api/tool.ts";

/** A byte that is not UTF-8 may be in a script's name, so it is kept as in a path. */
function textOf(bytes: Buffer): string {
  if (isUtf8(bytes)) return bytes.toString();
  const lines = bytes.toString("latin1").split(/(?<=\n|^\xef\xbb\xbf)/);
  return lines.map((line) => pathFromBytes(Buffer.from(line, "latin1"))).join("");
}

export const CONFIG_FILE: Format = {
  read(bytes) {
    const text = textOf(bytes);
    // To an older git, a lone CR parts two words.
    return [parseGitConfig(text), ...(/\r(?!\n)/.test(text) ? [parseGitConfig(text, true)] : [])];
  },
};

/** The keys of a file that is only consulted, and gives no entry. */
export function configAt({ files }: Machine, path: string): Table {
  const bytes = files.read(path, MAX_FILE_BYTES);
  return bytes && !isFailure(bytes) ? parseGitConfig(textOf(bytes)).value : new Table();
}

/** The paths under the keys that match. */
export function pathsUnder(config: Table, keys: RegExp): string[] {
  return [...new Set([...config].flatMap(([key, values]) => (keys.test(key) ? stringsOf(values) : [])))].filter(
    Boolean,
  );
}

export function hooksPathsIn(config: Table): string[] {
  return pathsUnder(config, /^core\.hookspath$/);
}
