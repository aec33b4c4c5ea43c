// Searches the paths that a git work tree tracks, by reading its index file.

import { LimitReached } from "../../machine/errors.ts";
import { isFailure, MIB } from "../../machine/machine.ts";
import { pathFromBytes } from "../../machine/path-bytes.ts";
import { join } from "../../machine/paths.ts";
import { sha256 } from "../../machine/sha256.ts";
import {
  findUnnamedSubmodules,
  MAX_INDEX_PATH_BYTES,
  matchIndexPaths,
  parseGitIndex,
  UNNAMED_SUBMODULE,
} from "../../parsers/git-index.ts";
import type { ParseCache } from "../../parsers/parse-cache.ts";
import type { ReadContext } from "../api/read-context.ts";

const MAX_INDEX_BYTES = 512 * MIB;
/** Matches the path of a submodule, also if it is unnamed. */
const SUBMODULE_PATH = /^.*\/$/;
const INDEX_FILE_NAME = /^(?:index$|sharedindex\.)/;

/** Several readers search the same index, so it is parsed once and kept in the scan's parse cache. */
function parseIndexCached(cache: ParseCache, bytes: Buffer): string[] | undefined {
  const content = { sha256: sha256(bytes), size: bytes.length };
  return cache.get(parseGitIndex, content, () => ({ paths: parseGitIndex(bytes) })).paths;
}

/**
 * Returns the distinct texts that `pattern` matches in the tracked paths, ignoring case. The shared files of a split
 * index are searched too. A submodule's path ends in a slash. An index that is too large yields nothing, and git's own
 * reader reports that as a gap.
 */
export function matchTrackedPaths(
  { machine: { files }, parseCache }: Pick<ReadContext, "machine" | "parseCache">,
  gitFolder: string | undefined,
  pattern: RegExp,
  onLimit?: (limit: LimitReached) => void,
): string[] {
  if (gitFolder === undefined) return [];
  const names = files.list(gitFolder, INDEX_FILE_NAME) ?? [];
  const partName = `index:${pattern.source}`;
  const texts = new Set<string>();
  for (const path of (isFailure(names) ? ["index"] : names).map((fileName) => join(gitFolder, fileName))) {
    let cachedMatches: string | undefined;
    const extractMatches = (bytes: Buffer): string | undefined => {
      cachedMatches ??= matchIndexPaths(parseIndexCached(parseCache, bytes), pattern.source);
      return cachedMatches;
    };
    const bytes = files.read(path, MAX_INDEX_BYTES, {
      name: partName,
      extractText: extractMatches,
    });
    const matches = bytes && !isFailure(bytes) ? extractMatches(bytes) : "";
    if (matches === undefined)
      onLimit?.(new LimitReached(path, `more than ${MAX_INDEX_PATH_BYTES / MIB} MiB of paths`));
    for (const text of (matches ?? "").split("\0").filter(Boolean)) texts.add(decodePath(text));
  }
  return [...texts];
}

/** Lists the submodules in the index. `git status` enters each of them, even if `.gitmodules` does not list it. */
export function listIndexedSubmodules(
  context: ReadContext,
  gitFolder: string,
  onLimit?: (limit: LimitReached) => void,
): string[] {
  const readIndex = (name: string): Buffer | undefined => {
    const bytes = context.machine.files.read(join(gitFolder, name), MAX_INDEX_BYTES);
    return isFailure(bytes) ? undefined : bytes;
  };
  const paths = matchTrackedPaths(context, gitFolder, SUBMODULE_PATH, onLimit);
  const splitIndex = paths.includes(UNNAMED_SUBMODULE) ? readIndex("index") : undefined;
  const unnamed = splitIndex ? findUnnamedSubmodules(splitIndex, readIndex).map(decodePath) : [];
  return [...new Set([...paths, ...unnamed])].map((path) => path.slice(0, -1)).filter(Boolean);
}

function decodePath(latin1: string): string {
  return pathFromBytes(Buffer.from(latin1, "latin1"));
}
