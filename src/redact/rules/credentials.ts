// Marks credentials in the forms that HTTP headers use: after a scheme (`Bearer …`), which stays visible, or as cookies.
import type { Span } from "./layout.ts";
import { hideLiteral, hideValue, lengthAt, type Marking } from "./marking.ts";

const SCHEME = /(?:bearer|basic|token|bot|api-?key|key|digest|oauth|negotiate|ntlm)(?:[ \t]+|%20)(?=\S)/iy;

/**
 * Returns the length of the scheme at `start`, such as `Basic `, or 0 if there is none. In a header such as
 * `Authorization`, any capitalised word counts as a scheme.
 */
export function schemeAt(text: string, start: number, header = ""): number {
  const any = /auth/i.test(header)
    ? lengthAt(/(?:[A-Z][A-Za-z-]{1,15}|AWS4-[A-Z\d-]{1,20})[ \t]+(?=[^\s-])/y, text, start)
    : 0;
  return lengthAt(SCHEME, text, start) || any;
}

/** Marks the whole value of the header `name`, except for its scheme. Returns the offset at which marking stopped. */
export function markHeader(marking: Marking, name: string, { start, end }: Span): number {
  const from = Math.min(end, start + schemeAt(marking.text, start, name));
  return /cookie/i.test(name) ? markCookies(marking, from, end) : hideLiteral(marking, { start: from, end });
}

/** Marks the values in `a=1; b=2`. Returns the offset at which marking stopped. */
export function markCookies(marking: Marking, start: number, end: number): number {
  const cookies = marking.text.slice(start, end).matchAll(/(?:[\w.-]{1,100}=)?([^;\s]+)/g);
  for (const { 0: all, 1: value = "", index } of cookies) {
    const stop = start + index + all.length;
    hideLiteral(marking, { start: stop - value.length, end: stop });
    // A command substitution runs something, so the text from there on stays visible.
    if (/\$\(|`/.test(value)) return start + index;
  }
  return end;
}

/** Marks the value at `start`, whose end is not yet known, except for its scheme. Returns where marking stopped. */
export function markCredential(marking: Marking, start: number, header = ""): number {
  const { text } = marking;
  const quote = lengthAt(/\\{0,3}["']/y, text, start);
  const scheme = schemeAt(text, start + quote, header);
  return hideValue(marking, scheme ? start + quote + scheme : start);
}
