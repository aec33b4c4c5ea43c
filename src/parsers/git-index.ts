// The paths in git's index, versions 2 to 4. Of one that is damaged, those before the damage.

const SUBMODULE = 0o160000;
/** An entry's times, inode, mode, owner and size. */
const STATUS_BYTES = 40;
const MODE_AT = 24;
const HAS_MORE_FLAGS = 0x4000;
const STATED_SIZE = 0xfff;
const LONGEST_PATH = 65_536;

/** Version 4 stores only how each path differs from the one before, so a small file can stand for far more text. */
export const MOST_PATH_BYTES = 64 * 1024 * 1024;

/**
 * Gives the paths in Latin-1, a submodule's with a slash at its end, or undefined if they are too long in all. The file does
 * not say how long its object ids are. With the wrong length, a path soon differs from its stated size.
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

/** For each path that a pattern matches, in any letter case, the text that it matches. Each is given once, and ends in a zero. */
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
    // Version 4 says how many bytes to drop from the path before.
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
