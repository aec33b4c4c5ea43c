// High: blank space pushes code out of sight in an editor or a review.
import { isPadded } from "../../analysis/follow/obfuscation.ts";
import { getLineAround, type RawSignal, type Subject, startsComment } from "./signal.ts";

const SENTENCE = "hides code behind a long run of blank space";
/** A script needs a longer run than a command, because of indentation and aligned columns. A tab is four wide. */
const [MIN_WIDTH, MIN_EMPTY_LINES] = [150, 100];
/** No shorter run can count, so it is enough to look at one character in every so many. */
const MIN_RUN_LENGTH = MIN_WIDTH >> 2;

function isSpace(text: string, at: number): boolean {
  const code = text.charCodeAt(at);
  return code === 0x20 || code === 0xa0 || (code >= 0x09 && code <= 0x0d);
}

export function findPadding({ text, isCommand }: Subject): RawSignal[] {
  if (isCommand)
    return isPadded(text) ? [{ kind: "padding", sentence: SENTENCE, detail: text.replace(/\s/g, "") }] : [];
  const signals: RawSignal[] = [];
  for (let at = 0; at < text.length; at += MIN_RUN_LENGTH) {
    if (!isSpace(text, at)) continue;
    let start = at;
    while (start > 0 && isSpace(text, start - 1)) start--;
    while (at < text.length && isSpace(text, at)) at++;
    if (at - start < MIN_RUN_LENGTH) continue;
    const lines = text.slice(start, at).split("\n");
    if (lines.length <= MIN_EMPTY_LINES && (lines.at(-1) ?? "").replaceAll("\t", "    ").length < MIN_WIDTH) continue;
    const [{ before }, { after }] = [getLineAround(text, start), getLineAround(text, at)];
    // A table's border or a comment is not code.
    const isCode = /^(?:[;&|]+\s*)?[\w$(!;./[{~]/.test(after) && !/^\| .*\|/.test(after) && !startsComment(after);
    if (isCode && (lines.length > 1 || !startsComment(before)))
      signals.push({ kind: "padding", sentence: SENTENCE, detail: after, place: { text, offset: at } });
  }
  return signals;
}
