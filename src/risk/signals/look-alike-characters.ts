// High: a name looks like a Latin one, but has a letter from another alphabet in it.
import { FOREIGN_LETTER, findMixedScriptWords } from "../../redact/mixed-scripts.ts";
import { getLineAround, type RawSignal, type Subject, startsComment } from "./signal.ts";

/** A word with a letter that resembles no Latin one, as in Russian text that quotes a name, deceives nobody. */
const PLAINLY_FOREIGN = /[бвгджзиклмнптфцчшщъыьэюяёβγδεζηθλξπσςφψω]/;

export function findLookAlikeCharacters({ text, isCommand }: Subject): RawSignal[] {
  const signals: RawSignal[] = [];
  const nextLetter = new RegExp(FOREIGN_LETTER, "gu");
  // Only the text around each foreign letter is searched for words, since a bundle has a few in megabytes of code.
  for (let found = nextLetter.exec(text); found; found = nextLetter.exec(text)) {
    const { before, after } = getLineAround(text, found.index);
    const line = before + after;
    nextLetter.lastIndex = found.index + after.length;
    for (const { start, end } of findMixedScriptWords(line)) {
      const word = line.slice(start, end);
      if (PLAINLY_FOREIGN.test(word) || word.length < 3 || (!isCommand && startsComment(line.slice(0, start))))
        continue;
      const sentence = "has a name with a look-alike letter from another alphabet";
      const place = { text, offset: found.index - before.length + start };
      signals.push({ kind: "look-alike-characters", sentence, detail: word, place });
    }
  }
  return signals;
}
