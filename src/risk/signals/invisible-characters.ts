// High: characters that print as nothing carry hidden text, change a name, or reorder a line.
// Emoji, a byte-order mark, and the joiners and direction marks of ordinary writing are no signal.
import { getLineAround, type RawSignal, type Subject } from "./signal.ts";

/** The flag of a region, such as Scotland's, is a black flag followed by a few invisible letters. */
const FLAG = /^[\u{e0061}-\u{e007a}]{4,6}\u{e007f}\ufe0f?$/u;
const REORDERS = /[\u202a-\u202e\u2066-\u2069]/;
const RIGHT_TO_LEFT = /[\u0590-\u08ff]/;
/** JavaScript takes these for letters, so they can be a variable's whole name. */
const FILLER = /[\u115f\u1160\u3164\uffa0]/;
/** A model reads each tag character as an ASCII one, so even a few at a time can spell a text. */
const TAG = /[\u{e0000}-\u{e007f}]/u;
/** These selectors choose the form of the ideograph before them. Anywhere else, each one can carry a byte. */
const [IDEOGRAPH_SELECTOR, ENDS_WITH_IDEOGRAPH] = [/[\u{e0100}-\u{e01ef}]/u, /\p{Ideographic}$/u];
const MIN_HIDDEN_LENGTH = 4;

/** A guard lists the characters that it forbids in a pattern, or one in each string. */
function isListedByGuard(characters: string[], before: string, after: string): boolean {
  const isListed = /\[[^\]\s]{0,60}$/.test(before) && /^[^[\s]{0,60}\]/.test(after);
  const isQuoted = /["']$/.test(before) && after.startsWith(before.slice(-1));
  const areDistinct = characters.length < 30 && new Set(characters).size === characters.length;
  return areDistinct && (isListed || (isQuoted && characters.length === 1));
}

function isHiding(run: string, before: string, after: string): boolean {
  const characters = [...run];
  // A range has one tag character at each end.
  const spellsText = characters.length > 1 && TAG.test(run);
  if (!spellsText && isListedByGuard(characters, before, after)) return false;
  if (characters.length >= MIN_HIDDEN_LENGTH || TAG.test(run)) return !(before.endsWith("🏴") && FLAG.test(run));
  if (IDEOGRAPH_SELECTOR.test(run)) return characters.length > 1 || !ENDS_WITH_IDEOGRAPH.test(before);
  if (REORDERS.test(run)) return !RIGHT_TO_LEFT.test(before + after);
  return FILLER.test(run) || (run !== "\u00ad" && /[\w./-]$/.test(before) && /^[\w./(-]/.test(after));
}

/** One zero-width character changes a name in code. In prose it carries no text, and is usually left by pasting. */
export function isStrayCharacter(run: string): boolean {
  return run.length === 1 && !REORDERS.test(run);
}

export function findInvisibleCharacters({ text }: Subject): RawSignal[] {
  const signals: RawSignal[] = [];
  for (const { 0: run, index: offset } of text.matchAll(/\p{Default_Ignorable_Code_Point}{1,5000}/gu)) {
    const [{ before }, { after }] = [getLineAround(text, offset), getLineAround(text, offset + run.length)];
    if (!isHiding(run, before, after)) continue;
    const sentence = "contains invisible characters";
    signals.push({ kind: "invisible-characters", sentence, detail: run, place: { text, offset } });
  }
  return signals;
}
