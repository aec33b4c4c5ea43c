// Reads the paths from git's index file, versions 2 to 4. For a damaged index, it returns the paths before the damage.

const SUBMODULE_MODE = 0o160000;
/** The size of an index entry's stat data: times, device, inode, mode, owner and size. */
const STAT_BYTES = 40;
const [MODE_OFFSET, SIZE_OFFSET] = [24, 36];
const EXTENDED_FLAG = 0x4000;
const NAME_LENGTH_MASK = 0xfff;
const MAX_PATH_LENGTH = 65_536;
const HASH_LENGTHS = [20, 32];

/** How a submodule is listed if its entry replaces one of the shared index, and so has no path of its own. */
export const UNNAMED_SUBMODULE = "/";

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
  for (const hashBytes of HASH_LENGTHS) {
    const outcome = addEntries(bytes, hashBytes, paths, visit);
    if (outcome !== "damaged") return outcome === "too long" ? undefined : paths;
  }
  return paths;
}

/**
 * Returns the paths of a split index's unnamed submodules. Its first entries replace entries of a shared index, and
 * its `link` extension says which. `readSharedIndex` receives the name of that file.
 */
export function findUnnamedSubmodules(bytes: Buffer, readSharedIndex: (name: string) => Buffer | undefined): string[] {
  for (const hashBytes of HASH_LENGTHS) {
    const [paths, sharedPaths]: [string[], string[]] = [[], []];
    const end = addEntries(bytes, hashBytes, paths);
    const link = typeof end === "number" && findExtension(bytes.subarray(end, -hashBytes), "link");
    const shared = link && readSharedIndex(`sharedindex.${link.toString("hex", 0, hashBytes)}`);
    if (!shared) continue;
    addEntries(shared, hashBytes, sharedPaths);
    // The first bitmap has the deleted entries, and the second the replaced ones.
    const [, afterDeleted] = splitBitmap(link.subarray(hashBytes));
    const [replaced] = splitBitmap(afterDeleted);
    return listSetBits(replaced, sharedPaths.length)
      .filter((_position, index) => paths[index] === UNNAMED_SUBMODULE)
      .map((position) => sharedPaths[position]?.replace(/\/?$/, "/") ?? "");
  }
  return [];
}

/** Returns the data of the last extension with this signature. Each has a signature and a size of four bytes each. */
function findExtension(bytes: Buffer, signature: string): Buffer | undefined {
  let data: Buffer | undefined;
  for (let at = 0; at + 8 <= bytes.length; at += 8 + bytes.readUInt32BE(at + 4))
    if (bytes.toString("latin1", at, at + 4) === signature)
      data = bytes.subarray(at + 8, at + 8 + bytes.readUInt32BE(at + 4));
  return data;
}

/** Splits off an EWAH bitmap, which is a count of bits, a count of 64-bit words, the words, and four further bytes. */
function splitBitmap(bytes: Buffer): [words: Buffer, rest: Buffer] {
  const end = 8 + (bytes.length < 8 ? 0 : 8 * bytes.readUInt32BE(4));
  return [bytes.subarray(8, end), bytes.subarray(end + 4)];
}

/**
 * Lists the positions below `limit` that a bitmap sets. A marker word has a bit, then 32 bits that count the words
 * which are filled with that bit, and then 31 that count the literal words which follow the marker.
 */
function listSetBits(words: Buffer, limit: number): number[] {
  const positions: number[] = [];
  for (let [at, start, literals] = [0, 0, 0]; at + 8 <= words.length && start < limit; at += 8) {
    const word = words.readBigUInt64BE(at);
    const isLiteral = literals > 0;
    const end = Math.min(limit, start + 64 * (isLiteral ? 1 : Number((word >> 1n) & 0xffffffffn)));
    for (let position = start; position < end; position++)
      if ((isLiteral ? word >> BigInt(position - start) : word) & 1n) positions.push(position);
    [start, literals] = [end, isLiteral ? literals - 1 : Number(word >> 33n)];
  }
  return positions;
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

/** Adds the path of each entry to `paths`, and returns the offset at which the entries end. */
function addEntries(
  bytes: Buffer,
  hashBytes: number,
  paths: string[],
  visit?: EntryVisitor,
): number | "damaged" | "too long" {
  if (bytes.length < 12 || bytes.toString("latin1", 0, 4) !== "DIRC") return "damaged";
  const isPrefixCompressed = bytes.readUInt32BE(4) === 4;
  let path = "";
  let total = 0;
  let start = 12;
  for (let remaining = bytes.readUInt32BE(8); remaining > 0; remaining--) {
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
  return start;
}
