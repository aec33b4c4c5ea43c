// Turns the search text into a pattern that also matches other ways of writing it.
import { UserError } from "../machine/errors.ts";

export interface SearchPattern {
  pattern: RegExp;
  /** The text as lower-case hex digits, if it could be a SHA-256 or the start of one. */
  hash?: string;
}

const OPTIONAL_QUOTES = `["']{0,2}`;

/** Escapes text for a regular expression, allowing any spacing, optional quotes and either kind of slash. */
function toLoosePattern(text: string): string {
  return text.trim().replace(/\s+|[\\/]+|["']+|[$^.*+?()[\]{}|]/g, (part) => {
    if (/^\s/.test(part)) return String.raw`${OPTIONAL_QUOTES}\s{1,200}${OPTIONAL_QUOTES}`;
    if (/^[\\/]/.test(part)) return String.raw`${OPTIONAL_QUOTES}[\\/]{1,8}`;
    return /^["']/.test(part) ? (/[^"'\s]/.test(text) ? OPTIONAL_QUOTES : part) : `\\${part}`;
  });
}

/**
 * Parses the search text. Letter case, spacing, quotes and the kind of slash are ignored. A defanged address from a
 * security advisory, such as `hxxps://example[.]invalid`, also matches the real address.
 */
export function parseSearchText(text: string): SearchPattern {
  if (text.trim() === "") throw new UserError("the text to look for is empty");
  const refanged = text
    .replace(/\bhxxp/gi, "http")
    .replace(/[[({](\.|:|:\/\/|\/|@)[\])}]/g, "$1")
    .replace(/\[dot\]/gi, ".");
  return {
    pattern: new RegExp([...new Set([text, refanged])].map(toLoosePattern).join("|"), "i"),
    // Fewer than 8 hex digits would match some digest by chance.
    hash: /^(?:sha-?256[:= ]\s*)?([\da-f]{8,64})$/i.exec(text.trim())?.[1]?.toLowerCase(),
  };
}
