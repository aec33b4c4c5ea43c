// The rule for the options through which well-known programs take a password, such as `mysql -p…` and `curl -u …`.

import { getProgramName, type Span } from "../text/layout.ts";
import { type Marking, markLiteral, markScriptLikePassword, markValue } from "../text/marking.ts";
import { isPlainWords, looksRandom } from "../text/randomness.ts";
import { markCookies, markHeader } from "./headers.ts";
import { rateSecretName } from "./secret-names.ts";

/**
 * The kind of value that an option takes.
 * - `password`: a password, attached to the option or in the next word.
 * - `attached`: a password only if it is attached (`-pSECRET`).
 * - `pair`: `user:password`.
 * - `owner`: usually `user:group`, so it is treated as a pair only if it is not in plain words.
 * - `cookies`: `name=value; name=value`.
 */
type OptionValueKind = "password" | "attached" | "pair" | "owner" | "cookies";

interface Client {
  /** A regular expression for the names of the program or subcommand, in lower case. */
  programs: string;
  options: Readonly<Record<string, OptionValueKind>>;
  /** If this matches the text after the program's name, the command's last word is a password. */
  endsWithPassword?: RegExp;
}

const CLIENTS: readonly Client[] = [
  { programs: "mysql\\w*|mariadb[\\w-]*|7z[ar]?|(?:un)?rar", options: { "-p": "attached" } },
  { programs: "sshpass|mongo\\w*|cqlsh|cypher-shell|rabbitmqadmin|twine|login", options: { "-p": "password" } },
  { programs: "sqlcmd|bcp|[oi]sql|mosquitto_\\w+|ipmitool|(?:un)?zip", options: { "-P": "password" } },
  { programs: "redis-\\w+|valkey-cli", options: { "-a": "password" } },
  { programs: "ldap\\w+|add-(?:generic|internet)-password", options: { "-w": "password" } },
  { programs: "openssl", options: { "-k": "password", "-K": "password", "-passin": "pair", "-passout": "pair" } },
  { programs: "curl", options: { "-U": "pair", "-E": "pair", "--cert": "pair", "-b": "cookies" } },
  { programs: "docker|podman|nerdctl", options: { "-u": "owner", "--user": "owner" } },
  { programs: "https?|xh", options: { "-a": "pair" } },
  { programs: "smbclient|rpcclient", options: { "-U": "pair" } },
  { programs: "ssh-keygen", options: { "-N": "password", "-P": "password" } },
  { programs: "lftp", options: { "-u": "password" } },
  { programs: "htpasswd", options: {}, endsWithPassword: /\s-\w*b/ },
  { programs: "vault", options: {}, endsWithPassword: /^ login (?:-\S+ )*[^\s=-]+(?![^\s;|&)])/ },
  { programs: "convertto-securestring", options: { "-String": "password" } },
];

/** The options that are checked for every program. */
const COMMON_OPTIONS: Client["options"] = { "-u": "pair", "--user": "pair", "--proxy-user": "pair" };

const ANY_CLIENT = CLIENTS.map(({ programs }) => programs).join("|");
/** The source of a quick test that matches every text in which this rule could find a secret. */
export const MAY_CONTAIN_CLIENT = `\\b(?:${ANY_CLIENT})\\b|\\s-\\w{0,5}[uH]|-user|--header|-stdin|sudo -S`;

export function markClientOptions(marking: Marking): void {
  const { text } = marking;
  const clientPattern = new RegExp(`^(?:${ANY_CLIENT})$`);
  let previousCommand: readonly Span[] = [];
  const { commands, strings } = marking.getLayout();
  for (const words of [...commands, ...strings]) {
    const lastWord = words.at(-1);
    let isLastWordSecret = false;
    let options = COMMON_OPTIONS;
    for (const [index, word] of words.entries()) {
      const rawText = text.slice(word.start, Math.min(word.end, word.start + 40));
      const name = getProgramName(text, word);
      const next = words[index + 1];
      if (rawText.startsWith("-")) markOption(marking, options, word, next);
      else if (clientPattern.test(name)) {
        const client = CLIENTS.find(({ programs }) => new RegExp(`^(?:${programs})$`).test(name));
        options = { ...COMMON_OPTIONS, ...client?.options };
        isLastWordSecret ||=
          client?.endsWithPassword?.test(text.slice(word.end, Math.min(word.end + 200, lastWord?.end ?? 0))) === true;
        if (name === "convertto-securestring" && next && text[next.start] !== "-") markValue(marking, next.start);
      }
      // In `sshpass -p x ssh -p 22`, the second `-p` belongs to ssh and is not a password.
      else if (/^(?:ssh|scp|sftp|rsync)$/.test(name)) options = COMMON_OPTIONS;
      // A password can also arrive on standard input: `echo x | docker login --password-stdin`, or `sudo -S … <<< x`.
      const readsStdin =
        /^--\w+-stdin$|^--with-token$/.test(rawText) || (name === "sudo" && text.startsWith(" -S", word.end));
      const [previousProgram, previousLastWord] = [previousCommand[0], previousCommand.at(-1)];
      if (
        readsStdin &&
        previousProgram &&
        previousLastWord !== previousProgram &&
        previousLastWord &&
        /^(?:echo|printf)$/.test(getProgramName(text, previousProgram))
      )
        markValue(marking, previousLastWord.start);
      isLastWordSecret ||=
        readsStdin &&
        lastWord !== undefined &&
        /<<< ?$/.test(text.slice(Math.max(0, lastWord.start - 4), lastWord.start));
    }
    if (isLastWordSecret && lastWord) markValue(marking, lastWord.start);
    previousCommand = words;
  }
}

/** Marks the value of the option in `word`, if it is one of `options` or a header (`-H`). */
function markOption(marking: Marking, options: Client["options"], word: Span, next: Span | undefined): void {
  const { text } = marking;
  const rawText = text.slice(word.start, Math.min(word.end, word.start + 40));
  const [longOption = ""] = rawText.split("=", 1);
  const isKnown = (option: string): boolean =>
    Object.hasOwn(options, option) || option === "-H" || option === "--header";
  // Short options can be bundled, as in `-fsSu`. Only the last one takes a value.
  const lastBundledOption = /^-[A-Za-z]{2,6}$/.test(rawText) ? `-${rawText.at(-1)}` : "";
  const shortOption = rawText.slice(0, 2);
  const option = [
    longOption,
    ...(options[shortOption] === "attached" || options[shortOption] === "password"
      ? [shortOption]
      : [lastBundledOption, shortOption]),
  ].find(isKnown);
  if (option === undefined) return;
  const length = option === longOption ? longOption.length + 1 : option === lastBundledOption ? rawText.length : 2;
  const isAttached = word.start + length < word.end;
  const value = isAttached ? { start: word.start + length, end: word.end } : next;
  const valueKind = options[option];
  if (!value || (valueKind === "attached" && !isAttached) || (!isAttached && text[value.start] === "-")) return;
  if (valueKind === "password" || valueKind === "attached") {
    markValue(marking, value.start);
    markScriptLikePassword(marking, value.start);
    return;
  }
  const quoteLength = /^\\?["']/.exec(text.slice(value.start, value.start + 2))?.[0].length ?? 0;
  const [start, end] = [value.start + quoteLength, Math.max(value.start + quoteLength, value.end - quoteLength)];
  const unquoted = text.slice(start, end);
  if (valueKind === "pair" || (valueKind === "owner" && !isPlainWords(unquoted.replace(":", "."))))
    markUserAndPassword(marking, unquoted, start, quoteLength > 0);
  else if (valueKind === "cookies" && unquoted.includes("=")) markCookies(marking, start, end);
  else if (valueKind === undefined) markHeaderOption(marking, unquoted, start);
}

/** Marks the password in `user:password` or `user%password`. Skips `1000:1000` and references such as `env:NAME`. */
function markUserAndPassword(marking: Marking, pair: string, start: number, isQuoted: boolean): void {
  const [, user, password = ""] = /^(?!\+)([\w.@+\\${}-]*)[:%](?!\/\/)(.*)$/s.exec(pair) ?? [];
  if (user === undefined || /^\d{1,6}:\d{1,6}$/.test(pair) || /^(?:env|file|fd)$/.test(user)) return;
  // An API key is often passed as the user name, with an empty password.
  if (password === "" || looksRandom(user, 16)) markLiteral(marking, { start, end: start + user.length });
  markScriptLikePassword(marking, start + user.length + 1);
  if (isQuoted) markLiteral(marking, { start: start + user.length + 1, end: start + pair.length });
  else if (password !== "") markValue(marking, start + user.length + 1);
}

/** Matches the names of headers that never carry a credential. */
const HARMLESS_HEADER = /^(?:accept|content-|user-agent|host|origin|referer|cache-|if-|range)|version$/i;

/** Marks the value in `-H "Name: value"`. Any header may carry a credential, so only plain words stay visible. */
function markHeaderOption(marking: Marking, header: string, start: number): void {
  const [prefix, name = ""] = /^([\w-]+)[ \t]*:[ \t]*/.exec(header) ?? [];
  if (!prefix || HARMLESS_HEADER.test(name)) return;
  const value = header.slice(prefix.length);
  if (rateSecretName(name) || !isPlainWords(value.replaceAll(" ", ".")))
    markHeader(marking, name, { start: start + prefix.length, end: start + header.length });
}
