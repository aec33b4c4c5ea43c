// Parses a binary property list (`bplist00`): a list of objects that refer to each other by index, a table of their
// offsets, and a trailer. The values are the same as xml.ts gives for the same list.
import { failBinary, parseBinary, sliceBytes } from "../common/bytes.ts";
import type { Value } from "../common/value.ts";
import { MAX_DEPTH, MAX_VALUES, type Parsed, TABLE_COST, Table, TOO_DEEP, TOO_MANY_VALUES } from "../common/value.ts";

const TRAILER_BYTES = 32;
const [SIMPLE, INTEGER, REAL, DATE, DATA, ASCII, UTF16, ARRAY, DICTIONARY] = [0, 1, 2, 3, 4, 5, 6, 10, 13];
const [FALSE, TRUE] = [0x08, 0x09];
/** Dates count the seconds since 2001. */
const EPOCH = Date.UTC(2001, 0, 1);
const UNKNOWN_VALUE = "an unknown kind of value in a binary property list";

interface Plist {
  bytes: Buffer;
  offsets: Buffer;
  offsetSize: number;
  referenceSize: number;
  /** Objects can be shared, so a small file may stand for a huge value. Each use of an object is charged to this. */
  budget: number;
}

function readUnsigned(bytes: Buffer, at: number, size: number): number {
  return sliceBytes(bytes, at, size).reduce((sum, byte) => sum * 256 + byte, 0);
}

function charge(plist: Plist, cost: number): void {
  plist.budget -= cost;
  if (plist.budget < 0) failBinary(TOO_MANY_VALUES);
}

function readNumber(bytes: Buffer, at: number, type: number, size: number): number {
  if (size > 16 || (type !== INTEGER && size !== 4 && size !== 8)) failBinary(UNKNOWN_VALUE);
  const number = sliceBytes(bytes, at, size);
  if (type !== INTEGER) return size === 4 ? number.readFloatBE() : number.readDoubleBE();
  return size === 8 ? Number(number.readBigInt64BE()) : readUnsigned(number, 0, size);
}

/** Returns the bytes of an object's items. A count above 14 does not fit the marker, and follows it as an integer. */
function readItems(plist: Plist, at: number, itemSize: number): Buffer {
  const { bytes } = plist;
  const shortCount = readUnsigned(bytes, at, 1) & 15;
  const countSize = shortCount === 15 ? 2 ** (readUnsigned(bytes, at + 1, 1) & 15) : 0;
  const [start, count] = countSize
    ? [at + 2 + countSize, readNumber(bytes, at + 2, INTEGER, countSize)]
    : [at + 1, shortCount];
  const items = sliceBytes(bytes, start, count * itemSize);
  charge(plist, items.length);
  return items;
}

function readReferences(plist: Plist, references: Buffer, depth: number): Value[] {
  const size = plist.referenceSize;
  return Array.from({ length: references.length / size }, (_, index) =>
    readObject(plist, readUnsigned(references, index * size, size), depth + 1),
  );
}

/** A dictionary lists all its keys, and then all its values. */
function toTable(items: Value[]): Table {
  const table = new Table();
  const count = items.length / 2;
  for (const [index, key] of items.slice(0, count).entries()) {
    if (typeof key !== "string") failBinary("a key that is not a string");
    if (table.has(key)) failBinary("a key that is set twice");
    table.set(key, items[count + index] ?? null);
  }
  return table;
}

function readObject(plist: Plist, index: number, depth: number): Value {
  if (depth > MAX_DEPTH) failBinary(TOO_DEEP);
  charge(plist, TABLE_COST);
  const { bytes, offsets, offsetSize, referenceSize } = plist;
  const at = readUnsigned(offsets, index * offsetSize, offsetSize);
  const marker = readUnsigned(bytes, at, 1);
  const type = marker >> 4;
  switch (type) {
    case SIMPLE:
      return marker === TRUE || marker === FALSE ? marker === TRUE : null;
    case INTEGER:
    case REAL:
      return readNumber(bytes, at + 1, type, 2 ** (marker & 15));
    case DATE:
      return new Date(EPOCH + 1000 * readNumber(bytes, at + 1, type, 8)).toJSON()?.replace(".000", "") ?? null;
    case DATA:
      return readItems(plist, at, 1).toString("base64");
    case ASCII:
      return readItems(plist, at, 1).toString("utf8");
    case UTF16:
      return Buffer.from(readItems(plist, at, 2))
        .swap16()
        .toString("utf16le");
    case ARRAY:
      return readReferences(plist, readItems(plist, at, referenceSize), depth);
    case DICTIONARY:
      return toTable(readReferences(plist, readItems(plist, at, 2 * referenceSize), depth));
    default:
      return failBinary(UNKNOWN_VALUE);
  }
}

export function isBinaryPlist(bytes: Buffer): boolean {
  return bytes.toString("latin1", 0, 6) === "bplist";
}

export function parseBinaryPlist(bytes: Buffer): Parsed {
  return parseBinary(() => {
    const trailer = sliceBytes(bytes, bytes.length - TRAILER_BYTES, TRAILER_BYTES);
    const [offsetSize = 0, referenceSize = 0] = trailer.subarray(6);
    if ([offsetSize, referenceSize].some((size) => size < 1 || size > 8))
      failBinary("a binary property list that is cut short or damaged");
    const offsets = sliceBytes(bytes, readUnsigned(trailer, 24, 8), readUnsigned(trailer, 8, 8) * offsetSize);
    const plist = { bytes, offsets, offsetSize, referenceSize, budget: MAX_VALUES };
    return readObject(plist, readUnsigned(trailer, 16, 8), 0);
  });
}
