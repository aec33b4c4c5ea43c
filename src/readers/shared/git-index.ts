// The paths that a work tree tracks, from its index.

import { LimitReached } from "../../machine/errors.ts";
import { isFailure, type Machine, MIB } from "../../machine/machine.ts";
import { pathFromBytes } from "../../machine/names.ts";
import { join } from "../../machine/paths.ts";
import { MOST_PATH_BYTES, matchesInIndex, parseGitIndex } from "../../parsers/git-index.ts";

const LARGEST_INDEX = 512 * MIB;
const INDEXES = /^(?:index$|sharedindex\.)/;

/**
 * The texts that a pattern matches in the tracked paths, in any letter case, from the index and the parts that it may be
 * split into. A submodule's path ends in a slash. An index that is past the limit gives none; git's reader reports that.
 */
export function trackedIn(
  { files }: Machine,
  gitFolder: string | undefined,
  pattern: RegExp,
  onLimit?: (limit: LimitReached) => void,
): string[] {
  if (gitFolder === undefined) return [];
  const names = files.list(gitFolder, INDEXES) ?? [];
  const name = `index:${pattern.source}`;
  const texts = new Set<string>();
  for (const path of (isFailure(names) ? ["index"] : names).map((one) => join(gitFolder, one))) {
    let part: string | undefined;
    const textOf = (bytes: Buffer): string | undefined => {
      part ??= matchesInIndex(parseGitIndex(bytes), pattern.source);
      return part;
    };
    const bytes = files.read(path, LARGEST_INDEX, { name, textOf });
    const found = bytes && !isFailure(bytes) ? textOf(bytes) : "";
    if (found === undefined) onLimit?.(new LimitReached(path, `more than ${MOST_PATH_BYTES / MIB} MiB of paths`));
    for (const text of (found ?? "").split("\0").filter(Boolean)) texts.add(pathFromBytes(Buffer.from(text, "latin1")));
  }
  return [...texts];
}
