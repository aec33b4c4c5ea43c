// Marks credentials as HTTP headers carry them: after a scheme (`Bearer …`), which stays visible, or as cookies.

import type { Span } from "../text/layout.ts";
import { type Marking, markLiteral, markValue, measureMatch } from "../text/marking.ts";

const SCHEME = /(?:bearer|basic|token|bot|api-?key|key|digest|oauth|negotiate|ntlm)(?:[ \t]+|%20)(?=\S)/iy;

/**
 * Returns the length of the scheme at `start`, such as `Basic `, or 0 if there is none. In a header such as
 * `Authorization`, any capitalised word counts as a scheme.
 */
export function measureScheme(text: string, start: number, header = ""): number {
  const otherSchemeLength = /auth/i.test(header)
    ? measureMatch(/(?:[A-Z][A-Za-z-]{1,15}|AWS4-[A-Z\d-]{1,20})[ \t]+(?=[^\s-])/y, text, start)
    : 0;
  return measureMatch(SCHEME, text, start) || otherSchemeLength;
}

/** Marks the whole value of the header `name`, except for its scheme. Returns the offset at which marking stopped. */
export function markHeader(marking: Marking, name: string, { start, end }: Span): number {
  const valueStart = Math.min(end, start + measureScheme(marking.text, start, name));
  return /cookie/i.test(name)
    ? markCookies(marking, valueStart, end)
    : markLiteral(marking, { start: valueStart, end });
}

/** Marks the values in `a=1; b=2`. Returns the offset at which marking stopped. */
export function markCookies(marking: Marking, start: number, end: number): number {
  const cookies = marking.text.slice(start, end).matchAll(/(?:[\w.-]{1,100}=)?([^;\s]+)/g);
  for (const { 0: cookie, 1: value = "", index } of cookies) {
    const cookieEnd = start + index + cookie.length;
    markLiteral(marking, { start: cookieEnd - value.length, end: cookieEnd });
    // A command substitution runs something, so the text from there on stays visible.
    if (/\$\(|`/.test(value)) return start + index;
  }
  return end;
}

/** Marks the value at `start`, whose end is not yet known, except for its scheme. Returns where marking stopped. */
export function markCredential(marking: Marking, start: number, header = ""): number {
  const { text } = marking;
  const quoteLength = measureMatch(/\\{0,3}["'`]/y, text, start);
  const schemeLength = measureScheme(text, start + quoteLength, header);
  return markValue(marking, schemeLength ? start + quoteLength + schemeLength : start);
}
