// Reads the paths from git's index file, versions 2 to 4. For a damaged index, it returns the paths before the damage.

const SUBMODULE = 0o160000;
/** The size of an index entry's stat data: times, device, inode, mode, owner and size. */
const STATUS_BYTES = 40;
const MODE_AT = 24;
const HAS_MORE_FLAGS = 0x4000;
const STATED_SIZE = 0xfff;
const LONGEST_PATH = 65_536;

/** Version 4 stores only how each path differs from the previous one, so a small file can expand to far more text. */
export const MOST_PATH_BYTES = 64 * 1024 * 1024;

/**
 * Returns the paths decoded as Latin-1, or undefined if their total length exceeds the limit. A submodule's path ends
 * in a slash. The index does not record the length of its object ids, so both lengths are tried: with the wrong one,
 * a path soon differs from its recorded length.
 */
export function parseGitIndex(bytes: Buffer): string[] | undefined {
  const paths: string[] = [];
  if (bytes.length < 12 || bytes.toString("latin1", 0, 4) !== "DIRC") return paths;
  for (const hashBytes of [20, 32]) {
    const end = addEntries(bytes, hashBytes, paths);
    if (end !== "damaged") return end === "whole" ? paths : undefined;
  }
  return paths;
}

/** Matches a pattern against each path, ignoring case. Returns the distinct matches, sorted, each followed by a NUL. */
export function matchesInIndex(paths: readonly string[] | undefined, source: string): string | undefined {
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

function addEntries(bytes: Buffer, hashBytes: number, paths: string[]): "whole" | "damaged" | "too long" {
  const sharesStarts = bytes.readUInt32BE(4) === 4;
  let path = "";
  let total = 0;
  for (let [start, left] = [12, bytes.readUInt32BE(8)]; left > 0; left--) {
    let at = start + STATUS_BYTES + hashBytes;
    if (at + 2 > bytes.length) return "damaged";
    const flags = bytes.readUInt16BE(at);
    at += flags & HAS_MORE_FLAGS ? 4 : 2;
    // Version 4 stores, as a variable-length integer, how many bytes to drop from the end of the previous path.
    let dropped = -1;
    for (let byte = 0x80; sharesStarts && byte & 0x80; dropped = (dropped + 1) * 128 + (byte & 0x7f))
      byte = bytes[at++] ?? 0;
    const end = bytes.indexOf(0, at);
    if (end === -1) return "damaged";
    const own = bytes.toString("latin1", at, end);
    path = sharesStarts ? path.slice(0, Math.max(0, path.length - dropped)) + own : own;
    if (Math.min(path.length, STATED_SIZE) !== (flags & STATED_SIZE) || path.length > LONGEST_PATH) return "damaged";
    total += path.length;
    if (total > MOST_PATH_BYTES) return "too long";
    paths.push((bytes.readUInt32BE(start + MODE_AT) & 0o170000) === SUBMODULE ? `${path}/` : path);
    start = sharesStarts ? end + 1 : start + ((end - start + 8) & ~7);
  }
  return "whole";
}
