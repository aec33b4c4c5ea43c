// Reads the paths from git's index file, versions 2 to 4. For a damaged index, it returns the paths before the damage.

const SUBMODULE_MODE = 0o160000;
/** The size of an index entry's stat data: times, device, inode, mode, owner and size. */
const STAT_BYTES = 40;
const [MODE_OFFSET, SIZE_OFFSET] = [24, 36];
const EXTENDED_FLAG = 0x4000;
const NAME_LENGTH_MASK = 0xfff;
const MAX_PATH_LENGTH = 65_536;

/** Version 4 stores only how each path differs from the previous one, so a small file can expand to far more text. */
export const MAX_INDEX_PATH_BYTES = 64 * 1024 * 1024;

/** Receives each entry's path, and the size that its file had when git last read it. */
type EntryVisitor = (path: string, size: number) => void;

/**
 * Returns the paths decoded as Latin-1, or undefined if their total length exceeds the limit. A submodule's path ends
 * in a slash. The index does not record the length of its object ids, so both lengths are tried: with the wrong one,
 * a path soon differs from its recorded length.
 */
export function parseGitIndex(bytes: Buffer, visit?: EntryVisitor): string[] | undefined {
  const paths: string[] = [];
  if (bytes.length < 12 || bytes.toString("latin1", 0, 4) !== "DIRC") return paths;
  for (const hashBytes of [20, 32]) {
    const outcome = addEntries(bytes, hashBytes, paths, visit);
    if (outcome !== "damaged") return outcome === "whole" ? paths : undefined;
  }
  return paths;
}

/** Matches a pattern against each path, ignoring case. Returns the distinct matches, sorted, each followed by a NUL. */
export function matchIndexPaths(paths: readonly string[] | undefined, source: string): string | undefined {
  const pattern = new RegExp(source, "is");
  const texts = new Set<string>();
  for (const path of paths ?? []) texts.add(pattern.exec(path)?.[0] ?? "");
  return (
    paths &&
    [...texts]
      .map((text) => text && `${text}\0`)
      .sort()
      .join("")
  );
}

function addEntries(
  bytes: Buffer,
  hashBytes: number,
  paths: string[],
  visit: EntryVisitor | undefined,
): "whole" | "damaged" | "too long" {
  const isPrefixCompressed = bytes.readUInt32BE(4) === 4;
  let path = "";
  let total = 0;
  for (let [start, remaining] = [12, bytes.readUInt32BE(8)]; remaining > 0; remaining--) {
    let at = start + STAT_BYTES + hashBytes;
    if (at + 2 > bytes.length) return "damaged";
    const flags = bytes.readUInt16BE(at);
    at += flags & EXTENDED_FLAG ? 4 : 2;
    // Version 4 stores, as a variable-length integer, how many bytes to drop from the end of the previous path.
    let dropped = -1;
    for (let byte = 0x80; isPrefixCompressed && byte & 0x80; dropped = (dropped + 1) * 128 + (byte & 0x7f))
      byte = bytes[at++] ?? 0;
    const end = bytes.indexOf(0, at);
    if (end === -1) return "damaged";
    const suffix = bytes.toString("latin1", at, end);
    path = isPrefixCompressed ? path.slice(0, Math.max(0, path.length - dropped)) + suffix : suffix;
    if (Math.min(path.length, NAME_LENGTH_MASK) !== (flags & NAME_LENGTH_MASK) || path.length > MAX_PATH_LENGTH)
      return "damaged";
    total += path.length;
    if (total > MAX_INDEX_PATH_BYTES) return "too long";
    paths.push((bytes.readUInt32BE(start + MODE_OFFSET) & 0o170000) === SUBMODULE_MODE ? `${path}/` : path);
    visit?.(path, bytes.readUInt32BE(start + SIZE_OFFSET));
    start = isPrefixCompressed ? end + 1 : start + ((end - start + 8) & ~7);
  }
  return "whole";
}
