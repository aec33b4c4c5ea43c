// A credential as a header has it: after a scheme such as `Bearer`, which stays, or as cookies.
import type { Span } from "./layout.ts";
import { hideLiteral, hideValue, lengthAt, type Marking } from "./marking.ts";

const SCHEME = /(?:bearer|basic|token|bot|api-?key|key|digest|oauth|negotiate|ntlm)(?:[ \t]+|%20)(?=\S)/iy;

/** The length of the scheme, such as `Basic `, that a credential starts with. `Authorization` may have any. */
export function schemeAt(text: string, start: number, header = ""): number {
  const any = /auth/i.test(header)
    ? lengthAt(/(?:[A-Z][A-Za-z-]{1,15}|AWS4-[A-Z\d-]{1,20})[ \t]+(?=[^\s-])/y, text, start)
    : 0;
  return lengthAt(SCHEME, text, start) || any;
}

/** The whole value of a header, apart from its scheme. */
export function markHeader(marking: Marking, name: string, { start, end }: Span): number {
  const from = Math.min(end, start + schemeAt(marking.text, start, name));
  return /cookie/i.test(name) ? markCookies(marking, from, end) : hideLiteral(marking, { start: from, end });
}

export function markCookies(marking: Marking, start: number, end: number): number {
  const cookies = marking.text.slice(start, end).matchAll(/(?:[\w.-]{1,100}=)?([^;\s]+)/g);
  for (const { 0: all, 1: value = "", index } of cookies) {
    const stop = start + index + all.length;
    hideLiteral(marking, { start: stop - value.length, end: stop });
    // From a substitution on, it is a command.
    if (/\$\(|`/.test(value)) return start + index;
  }
  return end;
}

export function markCredential(marking: Marking, start: number, header = ""): number {
  const { text } = marking;
  const quote = lengthAt(/\\{0,3}["']/y, text, start);
  const scheme = schemeAt(text, start + quote, header);
  return hideValue(marking, scheme ? start + quote + scheme : start);
}
