// The text that is searched for, as it may be written in a file.
import { UserError } from "../machine/errors.ts";

export interface Sought {
  pattern: RegExp;
  /** In lower case, if the text can be a SHA-256 or its start. */
  hash?: string;
}

const QUOTES = `["']{0,2}`;

function spelled(text: string): string {
  return text.trim().replace(/\s+|[\\/]+|["']+|[$^.*+?()[\]{}|]/g, (part) => {
    if (/^\s/.test(part)) return String.raw`${QUOTES}\s{1,200}${QUOTES}`;
    if (/^[\\/]/.test(part)) return String.raw`${QUOTES}[\\/]{1,8}`;
    return /^["']/.test(part) ? (/[^"'\s]/.test(text) ? QUOTES : part) : `\\${part}`;
  });
}

/** In any letter case, spacing and quoting, with either slash. An advisory's `hxxps://example[.]invalid` finds the real thing too. */
export function soughtAs(text: string): Sought {
  if (text.trim() === "") throw new UserError("the text to look for is empty");
  const armed = text
    .replace(/\bhxxp/gi, "http")
    .replace(/[[({](\.|:|:\/\/|\/|@)[\])}]/g, "$1")
    .replace(/\[dot\]/gi, ".");
  return {
    pattern: new RegExp([...new Set([text, armed])].map(spelled).join("|"), "i"),
    // A shorter run of hex digits is in some digest by chance.
    hash: /^(?:sha-?256[:= ]\s*)?([\da-f]{8,64})$/i.exec(text.trim())?.[1]?.toLowerCase(),
  };
}
