import type { Platform } from "../machine/machine.ts";
import { escapeHidden } from "../redact/safe.ts";

/** An argument as it must be typed into this platform's shell to stay one argument, and to stay text. */
export function shellWord(word: string, platform: Platform): string {
  if (/^[\w@+=:,./-]+$/.test(word)) return word;
  if (platform === "win32") {
    const shown = escapeHidden(word, () => "?");
    // Double quotes suit both cmd and PowerShell, but only PowerShell's single quotes stop an expansion.
    // It takes typographic quotes for plain ones.
    return /[$`%"\u201c-\u201e]/.test(shown) ? `'${shown.replace(/['\u2018-\u201b]/g, "$&$&")}'` : `"${shown}"`;
  }
  const bytes = (char: string): string =>
    [...Buffer.from(char)].map((byte) => `\\x${byte.toString(16).padStart(2, "0")}`).join("");
  const escaped = word.replace(/[\\']/g, "\\$&");
  const spelled = escapeHidden(escaped, bytes);
  return spelled === escaped ? `'${word.replaceAll("'", "'\\''")}'` : `$'${spelled}'`;
}
