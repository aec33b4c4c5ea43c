// The rule for the options through which well-known programs take a password, such as `mysql -p…` and `curl -u …`.

import { markCookies, markHeader } from "./credentials.ts";
import { nameOf, type Span } from "./layout.ts";
import { isPlain, isRandom } from "./looks.ts";
import { hideLiteral, hideValue, type Marking } from "./marking.ts";
import { strengthOf } from "./names.ts";

/**
 * The kind of value that an option takes.
 * - `password`: a password, attached to the option or in the next word.
 * - `attached`: a password only if it is attached (`-pSECRET`).
 * - `pair`: `user:password`.
 * - `owner`: usually `user:group`, so it is treated as a pair only if it is not in plain words.
 * - `cookies`: `name=value; name=value`.
 */
type Takes = "password" | "attached" | "pair" | "owner" | "cookies";

interface Client {
  /** A regular expression for the names of the program or subcommand, in lower case. */
  programs: string;
  options: Readonly<Record<string, Takes>>;
  /** If this matches the text after the program's name, the command's last word is a password. */
  isLast?: RegExp;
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
  { programs: "htpasswd", options: {}, isLast: /\s-\w*b/ },
  { programs: "vault", options: {}, isLast: /^ login (?:-\S+ )*[^\s=-]+(?![^\s;|&)])/ },
  { programs: "convertto-securestring", options: { "-String": "password" } },
];

/** The options that are checked for every program. */
const EVERYWHERE: Client["options"] = { "-u": "pair", "--user": "pair", "--proxy-user": "pair" };

const ANY_CLIENT = CLIENTS.map(({ programs }) => programs).join("|");
/** The source of a quick test that matches every text in which this rule could find a secret. */
export const MAY_HOLD_CLIENT = `\\b(?:${ANY_CLIENT})\\b|\\s-\\w{0,5}[uH]|-user|--header|-stdin|sudo -S`;

export function markClients(marking: Marking): void {
  const { text } = marking;
  const isClient = new RegExp(`^(?:${ANY_CLIENT})$`);
  let previous: readonly Span[] = [];
  const { commands, strings } = marking.layout();
  for (const words of [...commands, ...strings]) {
    const last = words.at(-1);
    let hidesLast = false;
    let options = EVERYWHERE;
    for (const [index, word] of words.entries()) {
      const written = text.slice(word.start, Math.min(word.end, word.start + 40));
      const name = nameOf(text, word);
      const next = words[index + 1];
      if (written.startsWith("-")) markOption(marking, options, word, next);
      else if (isClient.test(name)) {
        const client = CLIENTS.find(({ programs }) => new RegExp(`^(?:${programs})$`).test(name));
        options = { ...EVERYWHERE, ...client?.options };
        hidesLast ||= client?.isLast?.test(text.slice(word.end, Math.min(word.end + 200, last?.end ?? 0))) === true;
        if (name === "convertto-securestring" && next && text[next.start] !== "-") hideValue(marking, next.start);
      }
      // In `sshpass -p x ssh -p 22`, the second `-p` belongs to ssh and is not a password.
      else if (/^(?:ssh|scp|sftp|rsync)$/.test(name)) options = EVERYWHERE;
      // A password can also arrive on standard input: `echo x | docker login --password-stdin`, or `sudo -S … <<< x`.
      const readsInput =
        /^--\w+-stdin$|^--with-token$/.test(written) || (name === "sudo" && text.startsWith(" -S", word.end));
      const [printer, printed] = [previous[0], previous.at(-1)];
      if (readsInput && printer && printed !== printer && printed && /^(?:echo|printf)$/.test(nameOf(text, printer)))
        hideValue(marking, printed.start);
      hidesLast ||=
        readsInput && last !== undefined && /<<< ?$/.test(text.slice(Math.max(0, last.start - 4), last.start));
    }
    if (hidesLast && last) hideValue(marking, last.start);
    previous = words;
  }
}

/** Marks the value of the option in `word`, if it is one of `options` or a header (`-H`). */
function markOption(marking: Marking, options: Client["options"], word: Span, next: Span | undefined): void {
  const { text } = marking;
  const written = text.slice(word.start, Math.min(word.end, word.start + 40));
  const [long = ""] = written.split("=", 1);
  const isKnown = (option: string): boolean =>
    Object.hasOwn(options, option) || option === "-H" || option === "--header";
  // Short options can be bundled, as in `-fsSu`. Only the last one takes a value.
  const bundled = /^-[A-Za-z]{2,6}$/.test(written) ? `-${written.at(-1)}` : "";
  const short = written.slice(0, 2);
  const option = [
    long,
    ...(options[short] === "attached" || options[short] === "password" ? [short] : [bundled, short]),
  ].find(isKnown);
  if (option === undefined) return;
  const length = option === long ? long.length + 1 : option === bundled ? written.length : 2;
  const isAttached = word.start + length < word.end;
  const value = isAttached ? { start: word.start + length, end: word.end } : next;
  const takes = options[option];
  if (!value || (takes === "attached" && !isAttached) || (!isAttached && text[value.start] === "-")) return;
  if (takes === "password" || takes === "attached") return void hideValue(marking, value.start);
  const quote = /^\\?["']/.exec(text.slice(value.start, value.start + 2))?.[0].length ?? 0;
  const [start, end] = [value.start + quote, Math.max(value.start + quote, value.end - quote)];
  const inside = text.slice(start, end);
  if (takes === "pair" || (takes === "owner" && !isPlain(inside.replace(":", "."))))
    markPair(marking, inside, start, quote > 0);
  else if (takes === "cookies" && inside.includes("=")) markCookies(marking, start, end);
  else if (takes === undefined) markAnyHeader(marking, inside, start);
}

/** Marks the password in `user:password` or `user%password`. Skips `1000:1000` and references such as `env:NAME`. */
function markPair(marking: Marking, pair: string, start: number, isQuoted: boolean): void {
  const [, user, password = ""] = /^(?!\+)([\w.@+\\${}-]*)[:%](?!\/\/)(.*)$/s.exec(pair) ?? [];
  if (user === undefined || /^\d{1,6}:\d{1,6}$/.test(pair) || /^(?:env|file|fd)$/.test(user)) return;
  // An API key is often passed as the user name, with an empty password.
  if (password === "" || isRandom(user, 16)) hideLiteral(marking, { start, end: start + user.length });
  if (isQuoted) hideLiteral(marking, { start: start + user.length + 1, end: start + pair.length });
  else if (password !== "") hideValue(marking, start + user.length + 1);
}

/** Matches the names of headers that never carry a credential. */
const OPEN_HEADER = /^(?:accept|content-|user-agent|host|origin|referer|cache-|if-|range)|version$/i;

/** Marks the value in `-H "Name: value"`. Any header may carry a credential, so only plain words stay visible. */
function markAnyHeader(marking: Marking, header: string, start: number): void {
  const [lead, name = ""] = /^([\w-]+)[ \t]*:[ \t]*/.exec(header) ?? [];
  if (!lead || OPEN_HEADER.test(name)) return;
  const value = header.slice(lead.length);
  if (strengthOf(name) || !isPlain(value.replaceAll(" ", ".")))
    markHeader(marking, name, { start: start + lead.length, end: start + header.length });
}
