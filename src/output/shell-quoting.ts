// Shell quoting for the commands that hints suggest to the user.
import type { Platform } from "../machine/machine.ts";
import { escapeInvisible } from "../redact/safe.ts";

/** Quotes a word so that the platform's shell takes it as one argument and expands nothing in it. */
export function quoteShellWord(word: string, platform: Platform): string {
  if (/^[\w@+=:,./-]+$/.test(word)) return word;
  if (platform === "win32") {
    const visible = escapeInvisible(word, () => "?");
    // Double quotes work in both cmd and PowerShell, but only PowerShell's single quotes prevent expansion.
    // PowerShell also treats typographic quotes as plain ones.
    return /[$`%"\u201c-\u201e]/.test(visible) ? `'${visible.replace(/['\u2018-\u201b]/g, "$&$&")}'` : `"${visible}"`;
  }
  const toByteEscapes = (char: string): string =>
    [...Buffer.from(char)].map((byte) => `\\x${byte.toString(16).padStart(2, "0")}`).join("");
  const escaped = word.replace(/[\\']/g, "\\$&");
  const withByteEscapes = escapeInvisible(escaped, toByteEscapes);
  // A word with invisible characters needs `$'...'`, in which they can be written as `\xNN`.
  return withByteEscapes === escaped ? `'${word.replaceAll("'", "'\\''")}'` : `$'${withByteEscapes}'`;
}
