// Parses a Windows shortcut (.lnk), as specified in [MS-SHLLINK]. A shortcut can name its target in four places, and
// they need not agree, so all four are returned. Times, sizes, the icon and the description are left out.
import { failBinary, parseBinary, sliceBytes } from "./common/bytes.ts";
import { type Parsed, Table } from "./common/value.ts";

const HEADER_BYTES = 76;
const SIGNATURE = "4c0000000114020000000000c000000000000046";
const [HAS_ID_LIST, HAS_LINK_INFO, IS_UNICODE, HAS_VARIABLE_PATH] = [0x1, 0x2, 0x80, 0x200];
/** The strings in the order in which they are stored, each with the flag that says that it is present. */
const STRINGS = Object.entries({ description: 0x4, relativePath: 0x8, cwd: 0x10, arguments: 0x20, icon: 0x40 });
/** The signatures of the extra blocks that hold a path with variables, and the id of an installed application. */
const [ENVIRONMENT_BLOCK, INSTALLER_BLOCK] = [0xa0000001, 0xa0000006];
const LONG_NAME_BLOCK = 0xbeef0004;
/** The paths of the shell's root folders, by GUID: "This PC" and the user's folder. */
const ROOT_FOLDERS = new Map([
  ["e04fd020ea3a6910a2d808002b30309d", ""],
  ["471a0359723fa74489c55595fe6b30ee", "%USERPROFILE%"],
]);

function readInteger(bytes: Buffer, at: number, size: 1 | 2 | 4): number {
  return sliceBytes(bytes, at, size).readUIntLE(0, size);
}

/** Reads a string that ends at a zero character, or with the bytes. */
function readString(bytes: Buffer, at: number, isUnicode: boolean): string {
  return bytes.toString(isUnicode ? "utf16le" : "latin1", at).split("\0", 1)[0] ?? "";
}

/** Returns the part of a path that a shell item stands for, or undefined if it is not a drive, folder or file. */
function readItemName(item: Buffer): string | undefined {
  const type = readInteger(item, 2, 1);
  if (type === 0x1f) return ROOT_FOLDERS.get(item.toString("hex", 4, 20));
  if (type >> 4 === 2) return /^([a-z]:)\\$/i.exec(readString(item, 3, false))?.[1];
  if (type >> 4 !== 3 && item.toString("latin1", 6, 10) !== "CFSF") return undefined;
  // An item's last two bytes point to the block with its long name, if it has one.
  const block = item.subarray(readInteger(item, item.length - 2, 2));
  if (block.length > 18 && readInteger(block, 4, 4) === LONG_NAME_BLOCK)
    return readString(block, readInteger(block, 16, 2), true);
  return type >> 4 === 3 ? readString(item, 14, (type & 4) !== 0) : undefined;
}

/** Returns the path that a list of shell items spells, or undefined if it has an unknown item. */
function readIdList(list: Buffer): string | undefined {
  const names: (string | undefined)[] = [];
  for (let at = 0; at < list.length && readInteger(list, at, 2) > 0; at += readInteger(list, at, 2))
    names.push(readItemName(sliceBytes(list, at, readInteger(list, at, 2))));
  return names.includes(undefined) ? undefined : names.filter(Boolean).join("\\");
}

function readLinkInfo(info: Buffer): string {
  const [hasUnicode, flags] = [readInteger(info, 4, 4) >= 36, readInteger(info, 8, 4)];
  const readPart = (field: number, unicodeField: number): string =>
    readString(info, readInteger(info, hasUnicode ? unicodeField : field, 4), hasUnicode);
  if (flags & 1) return readPart(16, 28) + readPart(24, 32);
  if (!(flags & 2)) return "";
  const share = info.subarray(readInteger(info, 20, 4));
  return `${readString(share, readInteger(share, 8, 4), false)}\\${readPart(24, 32)}`;
}

/** Reads the blocks after the strings. Windows ignores what follows the last whole block. */
function readExtraBlocks(bytes: Buffer, shortcut: Table): void {
  for (let at = 0; at + 8 <= bytes.length; ) {
    const block = bytes.subarray(at, at + readInteger(bytes, at, 4));
    if (block.length < 8) return;
    const signature = readInteger(block, 4, 4);
    if (signature === ENVIRONMENT_BLOCK || signature === INSTALLER_BLOCK) {
      const key = signature === ENVIRONMENT_BLOCK ? "variablePath" : "application";
      const text = readString(block, 268, true) || readString(block.subarray(0, 268), 8, false);
      if (shortcut.has(key)) failBinary("a shortcut with a repeated block");
      shortcut.set(key, text);
    }
    at += block.length;
  }
}

/**
 * Returns a table of strings: the targets `variablePath`, `itemPath`, `path` and `relativePath`, and `arguments`, `cwd`
 * and `application`. If the shell items spell no path, `items` has their bytes in hex.
 */
export function parseShortcut(bytes: Buffer): Parsed {
  return parseBinary(() => {
    if (bytes.toString("hex", 0, 20) !== SIGNATURE) failBinary("not a Windows shortcut");
    const flags = readInteger(sliceBytes(bytes, 0, HEADER_BYTES), 20, 4);
    const shortcut = new Table();
    let at = HEADER_BYTES;
    const take = (length: number): Buffer => {
      at += length;
      return sliceBytes(bytes, at - length, length);
    };
    if (flags & HAS_ID_LIST) {
      const list = take(take(2).readUInt16LE());
      const path = readIdList(list);
      shortcut.set(path === undefined ? "items" : "itemPath", path ?? list.toString("hex"));
    }
    if (flags & HAS_LINK_INFO) shortcut.set("path", readLinkInfo(take(readInteger(bytes, at, 4))));
    const isUnicode = (flags & IS_UNICODE) !== 0;
    for (const [key] of STRINGS.filter(([, flag]) => flags & flag)) {
      // Windows reads at most 260 characters of the others, whatever length they claim, and the next string follows.
      const length = Math.min(take(2).readUInt16LE(), key === "arguments" ? 0xffff : 260);
      shortcut.set(key, readString(take(length * (isUnicode ? 2 : 1)), 0, isUnicode));
    }
    readExtraBlocks(bytes.subarray(at), shortcut);
    if (!(flags & HAS_VARIABLE_PATH)) shortcut.delete("variablePath");
    return shortcut.without((key) => key === "description" || key === "icon" || shortcut.get(key) === "");
  });
}
