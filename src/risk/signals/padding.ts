// High: blank space pushes code out of sight in an editor or a review.
import { isPadded } from "../../analysis/follow/obfuscation.ts";
import { getLineAround, type RawSignal, type Subject, startsComment } from "./signal.ts";

const SENTENCE = "hides code behind a long run of blank space";
/** A script needs a longer run than a command, because of indentation and aligned columns. */
const RUNS = [" ".repeat(150), "\t".repeat(40), "\n".repeat(100)];

export function findPadding({ text, isCommand }: Subject): RawSignal[] {
  if (isCommand)
    return isPadded(text) ? [{ kind: "padding", sentence: SENTENCE, detail: text.replace(/\s/g, "") }] : [];
  const signals: RawSignal[] = [];
  const nextCharacter = /\S/g;
  for (const run of RUNS) {
    for (let start = text.indexOf(run); start !== -1; start = text.indexOf(run, nextCharacter.lastIndex)) {
      nextCharacter.lastIndex = start;
      const offset = nextCharacter.exec(text)?.index;
      if (offset === undefined) break;
      const [{ before }, { after }] = [getLineAround(text, start), getLineAround(text, offset)];
      const isOnSameLine = run.endsWith("\n") || !text.slice(start, offset).includes("\n");
      // A table's border or a comment is not code.
      const isCode = /^(?:[;&|]+\s*)?[\w$(!;./[{~]/.test(after) && !/^\| .*\|/.test(after) && !startsComment(after);
      if (isOnSameLine && isCode && (run.endsWith("\n") || !startsComment(before)))
        signals.push({ kind: "padding", sentence: SENTENCE, detail: after, place: { text, offset } });
    }
  }
  return signals;
}
