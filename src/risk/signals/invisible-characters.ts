// High: characters that print as nothing carry hidden text, change a name, or reorder a line.
// Emoji, a byte-order mark, and the joiners and direction marks of ordinary writing are no signal.
import { getLineAround, type RawSignal, type Subject } from "./signal.ts";

/** The flags of England, Scotland and Wales are a black flag followed by the region's code in invisible letters. */
const FLAG_REGIONS = ["gbeng", "gbsct", "gbwls"].map((code) =>
  String.fromCodePoint(...[...`${code}\x7f`].map((letter) => 0xe0000 + letter.charCodeAt(0))),
);
const REORDERS = /[\u202a-\u202e\u2066-\u2069]/;
/** Of those, only these reorder left-to-right text by themselves. Windows puts another before a path that is copied. */
const REVERSES = /[\u202b\u202e\u2067]/;
const RIGHT_TO_LEFT = /[\u0590-\u08ff]/;
/** JavaScript takes these for letters, so they can be a variable's whole name. */
const FILLER = /[\u115f\u1160\u3164\uffa0]/;
/** A model reads each tag character as an ASCII one, so even a few at a time can spell a text. */
const TAG = /[\u{e0000}-\u{e007f}]/u;
/** These selectors choose the form of the ideograph before them. Anywhere else, each one can carry a byte. */
const [IDEOGRAPH_SELECTOR, ENDS_WITH_IDEOGRAPH] = [/[\u{e0100}-\u{e01ef}]/u, /\p{Ideographic}$/u];
const MIN_HIDDEN_LENGTH = 4;
/** This many characters, of more than one kind, can carry text even if they are spread over a file. */
const MIN_SPREAD_LENGTH = 16;

/** A guard lists the characters that it forbids in a pattern, or one in each string. */
function isListedByGuard(characters: string[], before: string, after: string): boolean {
  const isListed = /\[[^\]\s]{0,60}$/.test(before) && /^[^[\s]{0,60}\]/.test(after);
  const isQuoted = /["']$/.test(before) && after.startsWith(before.slice(-1));
  const areDistinct = characters.length < 30 && new Set(characters).size === characters.length;
  return areDistinct && (isListed || (isQuoted && characters.length === 1));
}

function isHiding({ run, before, after }: InvisibleRun): boolean {
  const characters = [...run];
  // A range has one tag character at each end.
  const spellsText = characters.length > 1 && TAG.test(run);
  if (!spellsText && isListedByGuard(characters, before, after)) return false;
  if (characters.length >= MIN_HIDDEN_LENGTH || TAG.test(run))
    return !(before.endsWith("🏴") && FLAG_REGIONS.includes(run.replace(/\ufe0f$/, "")));
  if (IDEOGRAPH_SELECTOR.test(run)) return characters.length > 1 || !ENDS_WITH_IDEOGRAPH.test(before);
  if (REORDERS.test(run)) return !RIGHT_TO_LEFT.test(before + after);
  return FILLER.test(run) || (run !== "\u00ad" && /[\w./-]$/.test(before) && /^[\w./(-]/.test(after));
}

/** A run of invisible characters, with the text of its line on each side. */
interface InvisibleRun {
  run: string;
  offset: number;
  before: string;
  after: string;
}

function listRuns(text: string): InvisibleRun[] {
  return [...text.matchAll(/\p{Default_Ignorable_Code_Point}{1,5000}/gu)].map(({ 0: run, index: offset }) => ({
    run,
    offset,
    before: getLineAround(text, offset).before,
    after: getLineAround(text, offset + run.length).after,
  }));
}

function toSignals(runs: readonly InvisibleRun[], text: string): RawSignal[] {
  const sentence = "contains invisible characters";
  return runs.map(({ run, offset }) => ({
    kind: "invisible-characters",
    sentence,
    detail: run,
    place: { text, offset },
  }));
}

export function findInvisibleCharacters({ text }: Subject): RawSignal[] {
  return toSignals(listRuns(text).filter(isHiding), text);
}

/**
 * Finds the invisible characters of prose. One zero-width character changes a name in code, but here it carries no text
 * and is usually left by pasting. Many short runs do, unless emoji or another script explain them.
 */
export function findHiddenText({ text }: Subject): RawSignal[] {
  const runs = listRuns(text);
  const isUnexplained = ({ before, after }: InvisibleRun): boolean =>
    !/[^\0-\x7f]/.test(before.slice(-1) + after.charAt(0));
  const spread = runs.flatMap((found) => (isUnexplained(found) ? [...found.run] : []));
  const isSpread = spread.length >= MIN_SPREAD_LENGTH && new Set(spread).size > 1;
  const hiding = runs.filter((found) => isHiding(found) || (isSpread && isUnexplained(found)));
  const allHidden = hiding.map(({ run }) => run).join("");
  return allHidden.length === 1 && !REVERSES.test(allHidden) ? [] : toSignals(hiding, text);
}
