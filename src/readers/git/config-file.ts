// Parses a git config file and looks up the paths in it.
import { isUtf8 } from "node:buffer";
import { isFailure, MAX_FILE_BYTES, type Machine } from "../../machine/machine.ts";
import { pathFromBytes } from "../../machine/path-bytes.ts";
import { Table, toStringList } from "../../parsers/common/value.ts";
import { parseGitConfig } from "../../parsers/git-config.ts";
import type { Format } from "../api/tool.ts";

/** Decodes a config file. Invalid UTF-8 may be part of a script's name, so such bytes are preserved as in paths. */
function decodeConfig(bytes: Buffer): string {
  if (isUtf8(bytes)) return bytes.toString();
  const lines = bytes.toString("latin1").split(/(?<=\n|^\xef\xbb\xbf)/);
  return lines.map((line) => pathFromBytes(Buffer.from(line, "latin1"))).join("");
}

export const GIT_CONFIG_FILE: Format = {
  read(bytes) {
    const text = decodeConfig(bytes);
    // Older versions of git treat a lone CR as a word separator, so such a file has a second interpretation.
    return [parseGitConfig(text), ...(/\r(?!\n)/.test(text) ? [parseGitConfig(text, true)] : [])];
  },
};

/** Loads a config file for lookups only, without producing findings. An unreadable file gives an empty table. */
export function loadGitConfig({ files }: Machine, path: string): Table {
  const bytes = files.read(path, MAX_FILE_BYTES);
  return bytes && !isFailure(bytes) ? parseGitConfig(decodeConfig(bytes)).value : new Table();
}

/** Returns the distinct, non-empty values of all keys that match `keys`. */
export function getConfigPaths(config: Table, keys: RegExp): string[] {
  return [...new Set([...config].flatMap(([key, values]) => (keys.test(key) ? toStringList(values) : [])))].filter(
    Boolean,
  );
}

export function getHooksPaths(config: Table): string[] {
  return getConfigPaths(config, /^core\.hookspath$/);
}
