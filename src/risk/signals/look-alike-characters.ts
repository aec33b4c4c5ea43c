// High: a name looks like a Latin one, but has a Cyrillic or Greek letter in it. Words of those languages are no signal.
import { getLineAround, type RawSignal, type Subject, startsComment } from "./signal.ts";

/** The Cyrillic and Greek letters that cannot be told from Latin ones. */
const LOOK_ALIKES =
  "\u0430\u0435\u043e\u0440\u0441\u0443\u0445\u0455\u0456\u0458\u04bb\u04cf\u0501\u051b\u051d\u0405\u0406\u0408\u0410\u0412" +
  "\u0415\u041a\u041c\u041d\u041e\u0420\u0421\u0422\u0425\u03bf\u03bd\u03f2\u0391\u0392\u0395\u0396\u0397\u0399\u039a\u039c" +
  "\u039d\u039f\u03a1\u03a4\u03a5\u03a7";
const LOOK_ALIKE = new RegExp(`[${LOOK_ALIKES}]`, "g");
const DISGUISED_WORD = new RegExp(`^[a-zA-Z${LOOK_ALIKES}]+$`);
const LETTERS = "a-zA-Z\u0370-\u052f";
const [WORD_START, WORD_END] = [new RegExp(`(?<![${LETTERS}])[${LETTERS}]*$`), new RegExp(`^[${LETTERS}]*`)];

export function findLookAlikeCharacters({ text, isCommand }: Subject): RawSignal[] {
  const signals: RawSignal[] = [];
  for (const { index: offset } of text.matchAll(LOOK_ALIKE)) {
    if (!/[a-z]/i.test(text.charAt(offset - 1) + text.charAt(offset + 1))) continue;
    const { before, after } = getLineAround(text, offset);
    // The letter of an escape such as `\n` is not part of the word after it, and a range such as `a-z` is no word.
    const word = `${WORD_START.exec(before.replace(/\\[a-z]/g, " "))?.[0]}${WORD_END.exec(after)?.[0]}`;
    if (!DISGUISED_WORD.test(word) || !/[a-z].*[a-z]/i.test(word) || (!isCommand && startsComment(before))) continue;
    const sentence = `has a look-alike letter from another alphabet in ${word}`;
    signals.push({ kind: "look-alike-characters", sentence, detail: word, place: { text, offset } });
  }
  return signals;
}
