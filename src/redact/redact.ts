// Hides the secrets that can be recognised. Each rule in `redaction/` marks spans, and the parts that say what runs are
// then taken out of the marks again. All of it is linear in the text: no rule starts again inside what it has read.
import { markAddresses } from "./rules/addresses.ts";
import { MAY_HOLD_CLIENT, markClients } from "./rules/clients.ts";
import { modulesIn, programsIn, scriptsIn, urlsIn } from "./rules/landmarks.ts";
import { type Layout, layoutOf, namesShell, type Span } from "./rules/layout.ts";
import { isPlain, isRandom, RANDOM_LENGTH } from "./rules/looks.ts";
import type { Marking } from "./rules/marking.ts";
import { markNamedValues } from "./rules/named.ts";
import { MAY_HOLD_NAME } from "./rules/names.ts";
import { markKnownTokens, markPrivateKeys, markRandomTokens } from "./rules/tokens.ts";

export const REDACTED = "[redacted]";

/**
 * `words` are a program and its arguments that no shell reads. In a `path`, or a message about one, a random name is
 * no secret. A file keeps its lines.
 */
export type TextKind = "command" | "words" | "path" | "shell file" | "code file";

/** Most text has nothing that any rule starts from, and one quick look spares it all of them. */
const MAY_HOLD_SECRET = new RegExp(
  `${MAY_HOLD_NAME.source}|gh[pousr]_|gl\\w{2,3}-|xox|xapp|[sr]k[-_]|pypi-|a[ks]ia|aiza|ya29|npm_|hf_|whsec|eyj|://|:\\S{1,200}@|sqlplus|slack|discord|telegram`,
  "i",
);
const MAY_HOLD_OPTION = new RegExp(MAY_HOLD_CLIENT, "i");
const MAY_HOLD_RANDOM = /\d[A-Za-z]|[a-z][A-Z]|[A-Za-z]{18}|[a-f]\d{15}/;

// What is known of each character.
const [SHOWN, HIDDEN, CERTAIN] = [0, 1, 2];

export function redact(text: string, kind: TextKind = "command"): string {
  const isPath = kind === "path";
  const mayHoldSecret = MAY_HOLD_SECRET.test(text);
  const mayHoldOption = !isPath && /\s/.test(text) && MAY_HOLD_OPTION.test(text);
  const mayHoldRandom = !isPath && text.length >= RANDOM_LENGTH && MAY_HOLD_RANDOM.test(text);
  if (!mayHoldSecret && !mayHoldOption && !mayHoldRandom) return text;
  const byLine = kind.endsWith("file");
  let layout: Layout | undefined;
  let marks: Buffer | undefined;
  const marking: Marking = {
    text,
    byLine,
    urls: urlsIn(text),
    layout() {
      layout ??= layoutOf(
        text,
        kind === "code file" ? "code" : kind === "words" && !namesShell(text) ? "words" : "shell",
        byLine,
      );
      return layout;
    },
    hide(start, end, isCertain) {
      marks ??= Buffer.alloc(text.length);
      for (let at = start; at < end; at++) if (marks[at] !== CERTAIN) marks[at] = isCertain ? CERTAIN : HIDDEN;
    },
  };
  if (mayHoldSecret)
    for (const rule of [markKnownTokens, markPrivateKeys, markAddresses, markNamedValues]) rule(marking);
  if (mayHoldOption) markClients(marking);
  if (mayHoldRandom) markRandomTokens(marking, (decoded) => redact(decoded) !== decoded);
  if (!marks) return text;
  for (const { hosts } of marking.urls) for (const { start, end } of hosts) marks.fill(SHOWN, start, end);
  for (const { start, end } of modulesIn(text)) marks.fill(SHOWN, start, end);
  for (const { name, end } of scriptsIn(text)) marks.fill(SHOWN, name, end);
  for (const words of isPath ? [] : marking.layout().commands)
    for (const word of programsIn(text, words)) showProgram(text, marks, word, word === words[0]);
  return withMarksHidden(text, marks, byLine);
}

function showProgram(text: string, marks: Buffer, { start, end }: Span, isFirst: boolean): void {
  const word = text.slice(start, end);
  const isQuoted = /["']/.test(word);
  // These are data: a line of a list or of a here-document, a string in another language, a setting or an address.
  const fillsLine = text[start - 1] === "\n" && "\r\n".includes(text[end] ?? "\n");
  if (/[=,\s]|:(?!\\)/.test(word) || (isQuoted && isFirst && !word.includes("/"))) return;
  if ((fillsLine || isQuoted) && isRandom(word) && !/^["']?[.~$/]/.test(word)) return;
  const name = /^["']?[.~$/@]/.test(word) && word.includes("/") ? start + word.lastIndexOf("/") : end;
  for (let at = start; at < end; at++) if (marks[at] === HIDDEN || at > name) marks[at] = SHOWN;
  if (text[start - 1] === "\n" && marks[start] === SHOWN) marks[start - 1] = SHOWN;
}

function withMarksHidden(text: string, marks: Buffer, byLine: boolean): string {
  let result = "";
  let done = 0;
  for (let at = 0; at < text.length; at++) {
    if (marks[at] === SHOWN || (byLine && text[at] === "\n")) continue;
    // The words of one value share a mark.
    if (done === 0 || (at > done && text.slice(done, at) !== " ")) result += text.slice(done, at) + REDACTED;
    done = at + 1;
  }
  return result + text.slice(done);
}

/** Whether a path holds a secret, and not merely a name in plain words that starts like one, as `ghp_notes` does. */
export function holdsSecret(path: string): boolean {
  const rest = path.replace(/[\w.-]+/g, (name) => (isPlain(name) && redact(name, "path") !== name ? "name" : name));
  return redact(rest, "path") !== rest;
}
