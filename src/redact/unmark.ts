// The second step of redaction: unmarks the parts of a text that say what runs, or what is sent.
//
// A value that is named as a password stays hidden even if it ends in `.sh`, unless it has a folder or is run.

import { isEncodedWithoutSecret } from "./rules/tokens.ts";
import { findFileArguments, findModules, findPrograms, findScripts, findTarget } from "./text/command-targets.ts";
import { findExecutedText } from "./text/executed-text.ts";
import type { Span } from "./text/layout.ts";
import { getRegion, type Marking, Strength } from "./text/marking.ts";
import { looksLikePassword, looksRandom } from "./text/randomness.ts";

/** Returns the strength of the mark on each character of a command, or undefined if nothing in it is secret. */
type FindMarks = (command: string) => Buffer | undefined;

/** Matches a URL, or a host and a path without a scheme. */
const ADDRESSES = /(?<![\w.+-])(?:[\w+]{1,20}:\/\/|[\w-]{1,63}(?:\.[\w-]{1,63}){1,9}(?::\d{1,5})?\/)[^\s"'`]*/g;
/** Matches hex or base64, unless it is the value of an option other than those of `echo`. */
const ENCODED_WORDS = /(?<![\w+/-]|\s-(?![ne] )[\w-]{1,30}[ =]["']?)[\w+/][\w+/-]{7}[\w+/-]*={0,2}/g;
const DECODER = /base(?:32|64|nc)|b64|xxd|hex|atob|openssl/i;

/** Unmarks the characters of a span whose marks are no stronger than `strength`. */
function unmark(marks: Buffer, { start, end }: Span, strength: number): void {
  for (let at = start; at < end; at++) if ((marks[at] ?? 0) <= strength) marks[at] = Strength.none;
}

/** Unmarks hosts, modules and scripts. This is all that is unmarked in a path. */
export function unmarkNames({ text, urls }: Marking, marks: Buffer, isPath: boolean): void {
  for (const { hosts } of urls) for (const host of hosts) unmark(marks, host, Strength.certain);
  for (const name of findModules(text)) unmark(marks, name, Strength.certain);
  for (const { nameStart, end } of findScripts(text))
    if (isPath || marks[end - 1] !== Strength.password) marks.fill(Strength.none, nameStart, end);
}

/** Unmarks programs, the files that they are given as `@path`, and whatever else the text runs. */
export function unmarkCommands(marking: Marking, marks: Buffer, findMarks: FindMarks): void {
  const { text } = marking;
  const layout = marking.getLayout();
  for (const file of findFileArguments(text)) unmark(marks, file, Strength.password);
  for (const words of layout.commands) {
    const programs = findPrograms(text, words);
    for (const word of programs) unmarkProgram(text, marks, word, word === words[0]);
    const target = findTarget(text, words, programs);
    if (target) unmark(marks, target, Strength.guessed);
  }
  const { values, sources } = findExecutedText(text, layout);
  for (const source of sources) unmarkSource(marking, marks, source, findMarks);
  const hasDecoder = values.length > 0 && DECODER.test(text);
  for (const { start, end } of values) {
    const value = text.slice(start, end);
    // One word that looks like a secret stays hidden, since the variable is more likely data than a program.
    const isSecret = /^[^\s.~/]\S*$/.test(value) && (looksLikePassword(value) || looksRandom(value));
    if (isSecret && !(hasDecoder && isEncodedWithoutSecret(value, findMarks))) continue;
    marks.fill(Strength.none, start, end);
    if (!isSecret) findMarks(value)?.copy(marks, start);
  }
}

/**
 * Unmarks a word that stands where a program's name is expected. Certain marks stay, except in the last segment of a
 * path. `isFirst` is true for the first word of a command.
 */
function unmarkProgram(text: string, marks: Buffer, { start, end }: Span, isFirst: boolean): void {
  const word = text.slice(start, end);
  const isQuoted = /["']/.test(word);
  // Some words in this position are really data, and stay marked: a setting (`a=b`), an address (`a:b`), a string in
  // another language, or a random word that is quoted or fills a line of a list or here-document.
  const fillsLine = text[start - 1] === "\n" && "\r\n".includes(text[end] ?? "\n");
  if (/[=,\s]|:(?!\\)/.test(word) || (isQuoted && isFirst && !word.includes("/"))) return;
  if ((fillsLine || isQuoted) && (looksRandom(word) || looksLikePassword(word)) && !/^["']?[.~$/]/.test(word)) return;
  const lastSlash = /^["']?[.~$/@]/.test(word) && word.includes("/") ? start + word.lastIndexOf("/") : end;
  unmark(marks, { start, end }, Strength.password);
  unmark(marks, { start: lastSlash + 1, end }, Strength.certain);
  if (text[start - 1] === "\n" && marks[start] === Strength.none) marks[start - 1] = Strength.none;
}

/** In a command or call that produces code, unmarks what was only guessed to be secret: ids and encoded code. */
function unmarkSource(marking: Marking, marks: Buffer, { start, end }: Span, findMarks: FindMarks): void {
  const { text } = marking;
  const source = text.slice(start, end);
  for (const { 0: address, index } of source.matchAll(ADDRESSES)) {
    // An address in the middle of a string, such as a header, is not the one that is fetched.
    const region = getRegion(marking, start + index);
    if (region.syntax !== "text" || region.start === start + index)
      unmark(marks, { start: start + index, end: start + index + address.length }, Strength.guessed);
  }
  if (!DECODER.test(text.slice(start, end + 200))) return;
  for (const { 0: word, index } of source.matchAll(ENCODED_WORDS))
    if (marks[start + index] === Strength.guessed && isEncodedWithoutSecret(word, findMarks))
      unmark(marks, { start: start + index, end: start + index + word.length }, Strength.guessed);
}
