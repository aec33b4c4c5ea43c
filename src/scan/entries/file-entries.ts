// Helpers for the entries that stand for a script file or a watched folder.
import type { Entry } from "../../model/entry.ts";

/** An npm script has the same type as a file or a folder, but has a name. */
export function isFileOrFolder({ type, name }: Entry): boolean {
  return type === "script" && name === null;
}

/** Returns the source of the file `name` in a watched folder. */
export function toFileSource({ source }: Entry, name: string): string {
  return source === "./" ? name : source + name;
}
