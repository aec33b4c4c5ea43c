// Redaction: replaces the secrets in a text with `[redacted]`. Most code calls it through safe.ts.
//
// `redact` works in three steps:
//   1. Each rule marks the spans that it takes for secrets.
//   2. The parts that say what runs (programs, packages, scripts, hosts, and text that is evaluated) are unmarked
//      again by unmark.ts, so that a command cannot hide by looking like a secret.
//   3. The spans that are still marked are replaced.
//
// The rules are in rules/:
//   tokens.ts          vendor prefixes (`ghp_…`), JWTs, private keys and random-looking words
//   named-values.ts    values with a telling name (`API_KEY=…`, `--password …`); secret-names.ts has the names
//   urls.ts            passwords, query values and random path segments in URLs and connection strings
//   client-options.ts  the password options of known programs (`mysql -p…`, `curl -u …`)
//   password-words.ts  any other word that mixes letters, digits and symbols as a password does
//   headers.ts         credentials and cookies in HTTP headers; called by the rules for names and for clients
//
// To add:
//   a vendor prefix       extend KNOWN_TOKEN in rules/tokens.ts, and MAY_CONTAIN_SECRET below
//   a secret's name       extend the patterns in rules/secret-names.ts. After `name:` with no space, a short or
//                         plain word stays visible (see `markAfterColon`).
//   a program's option    add a row to CLIENTS in rules/client-options.ts
//   a new rule            write a function in rules/ that finds where each secret starts and calls `markValue` there.
//                         Add it to the list in `findMarks`, and extend MAY_CONTAIN_SECRET to match the texts it is for.
// A rule must take linear time, so it must never start again inside text that it has already read.
//
// text/ has the rules' helpers: quoting, marking one value, telling random text from words, and finding what runs.
// shell-assignments.ts is a separate, stricter pass for files such as `.env`. abridge.ts shortens long redacted text.
// mixed-scripts.ts finds the words with look-alike letters, which safe.ts escapes.

import { MAY_CONTAIN_CLIENT, markClientOptions } from "./rules/client-options.ts";
import { markNamedValues } from "./rules/named-values.ts";
import { markPasswordWords } from "./rules/password-words.ts";
import { MAY_CONTAIN_SECRET_NAME } from "./rules/secret-names.ts";
import { markKnownTokens, markPrivateKeys, markRandomTokens } from "./rules/tokens.ts";
import { markUrls } from "./rules/urls.ts";
import { findUrls } from "./text/command-targets.ts";
import { mentionsShell, parseLayout, type TextLayout } from "./text/layout.ts";
import { type Marking, Strength } from "./text/marking.ts";
import { isPlainWords, MIN_RANDOM_LENGTH } from "./text/randomness.ts";
import { unmarkCommands, unmarkNames } from "./unmark.ts";

export const REDACTED = "[redacted]";

/**
 * The kind of text, which decides how it is parsed and which rules apply.
 * - `command`: a shell command line.
 * - `words`: a program and its arguments, which no shell interprets.
 * - `path`: a path, or a message about one. Random-looking names are not treated as secrets.
 * - `shell file`, `code file`: a whole file. Line breaks are kept, so line numbers stay valid.
 */
export type TextKind = "command" | "words" | "path" | "shell file" | "code file";

/** Quick tests that let most text skip the rules. Each must match every text in which its rules could find a secret. */
const MAY_CONTAIN_SECRET = new RegExp(
  `${MAY_CONTAIN_SECRET_NAME.source}|gh[pousr]_|gl\\w{2,3}-|xox|xapp|[sr]k[-_]|pypi-|a[ks]ia|aiza|ya29|npm_|hf_|whsec|sg\\.|eyj|://|:\\S{1,200}@|sqlplus|slack|discord|telegram`,
  "i",
);
const MAY_CONTAIN_OPTION = new RegExp(MAY_CONTAIN_CLIENT, "i");
const MAY_CONTAIN_RANDOM = /\d[A-Za-z]|[a-z][A-Z]|[A-Za-z]{18}|[a-f]\d{15}/;
const MAY_CONTAIN_PASSWORD = /[A-Z]|\d[!#$]|\d[a-f]*[g-z]|[g-z][a-f]*\d+[a-z]/;

/** How deeply a command that is kept in a variable, or encoded, is examined for further such commands. */
const MAX_DEPTH = 8;

/** Returns the text with each secret that a rule recognises replaced with `[redacted]`. */
export function redact(text: string, kind: TextKind = "command"): string {
  const marks = findMarks(text, kind, 0);
  return marks ? replaceMarkedSpans(text, marks, kind.endsWith("file")) : text;
}

/** Returns the strength of the mark on each character, or undefined if nothing is to be hidden. */
function findMarks(text: string, kind: TextKind, depth: number): Buffer | undefined {
  const isPath = kind === "path";
  const mayContainSecret = MAY_CONTAIN_SECRET.test(text);
  const mayContainOption = !isPath && /\s/.test(text) && MAY_CONTAIN_OPTION.test(text);
  const mayContainRandom = !isPath && text.length >= MIN_RANDOM_LENGTH && MAY_CONTAIN_RANDOM.test(text);
  const mayContainPassword = !isPath && /\d/.test(text) && MAY_CONTAIN_PASSWORD.test(text);
  if (!mayContainSecret && !mayContainOption && !mayContainRandom && !mayContainPassword) return undefined;
  if (depth > MAX_DEPTH) return Buffer.alloc(text.length, Strength.likely);
  const isFile = kind.endsWith("file");
  let layout: TextLayout | undefined;
  let marks: Buffer | undefined;
  const marking: Marking = {
    text,
    isFile,
    urls: findUrls(text),
    getLayout() {
      layout ??= parseLayout(
        text,
        kind === "code file" ? "code" : kind === "words" && !mentionsShell(text) ? "words" : "shell",
        isFile,
      );
      return layout;
    },
    mark(start, end, strength = Strength.likely) {
      marks ??= Buffer.alloc(text.length);
      for (let at = start; at < end; at++) marks[at] = Math.max(marks[at] ?? 0, strength);
    },
  };
  const findInnerMarks = (command: string): Buffer | undefined => findMarks(command, "command", depth + 1);
  // Step 1: the rules mark secrets.
  if (mayContainSecret) for (const rule of [markKnownTokens, markPrivateKeys, markUrls, markNamedValues]) rule(marking);
  if (mayContainOption) markClientOptions(marking);
  if (mayContainRandom) markRandomTokens(marking, findInnerMarks);
  if (mayContainPassword) markPasswordWords(marking);
  if (!marks) return undefined;
  // Step 2: the parts that say what runs are unmarked.
  unmarkNames(marking, marks, isPath);
  if (!isPath) unmarkCommands(marking, marks, findInnerMarks);
  return marks.some(Boolean) ? marks : undefined;
}

function replaceMarkedSpans(text: string, marks: Buffer, isFile: boolean): string {
  let result = "";
  let copiedUpTo = 0;
  for (let at = 0; at < text.length; at++) {
    if (marks[at] === Strength.none || (isFile && text[at] === "\n")) continue;
    // Marked words with a single space between them become one `[redacted]`.
    if (copiedUpTo === 0 || (at > copiedUpTo && text.slice(copiedUpTo, at) !== " "))
      result += text.slice(copiedUpTo, at) + REDACTED;
    copiedUpTo = at + 1;
  }
  return result + text.slice(copiedUpTo);
}

/** Whether a path contains a secret. Plain words that merely start like a token, such as `ghp_notes`, do not count. */
export function pathContainsSecret(path: string): boolean {
  const withoutPlainNames = path.replace(/[\w.-]+/g, (name) =>
    isPlainWords(name) && redact(name, "path") !== name ? "name" : name,
  );
  return redact(withoutPlainNames, "path") !== withoutPlainNames;
}
