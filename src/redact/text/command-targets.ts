// Finds the parts of a text that say what runs: programs, packages, modules, scripts and the hosts of URLs. Redaction
// leaves these parts visible.

import { INTERPRETERS, isRunner, WRAPPERS } from "../../analysis/tables/known-programs.ts";
import { detectLanguageByExtension } from "../../analysis/tables/languages.ts";
import { getProgramName, type Span } from "./layout.ts";

const SHELL_KEYWORDS = /^(?:if|then|elif|else|while|until|do|!|\{|\}|fi|done|esac)$/;

/** Package managers, which take a subcommand and then a program or packages, as in `npm install a b`. */
const PACKAGE_MANAGERS = /^(?:npm|pnpm|yarn|pip3?|cargo|go|gem|brew|apt|apt-get)$/;
const SUBCOMMANDS = /^(?:install|i|add|dlx|exec|x|run|tool|pip)$/;
/** Options that may come before a program or package. After any other option, the next word could be a secret. */
const SKIPPABLE_OPTION =
  /^(?:-[yqpmugDrxlcei]|--(?:yes|quiet|package|from|with|global|no-install|require|import)?|\/[ck])$|=/;

/** Returns the words of a command that name a program or a package: `sudo`, `npx` and `pkg` in `sudo npx -y pkg x`. */
export function findPrograms(text: string, words: readonly Span[]): Span[] {
  const programs: Span[] = [];
  let [needsSubcommand, takesPackages] = [false, false];
  for (const word of words) {
    const rawText = text.slice(word.start, Math.min(word.end, word.start + 100));
    if (/^\w+\+?=/.test(rawText) || SHELL_KEYWORDS.test(rawText)) continue;
    if (programs.length > 0 && /^(?:-|\/[ck]$|\d+[smh]?$)/.test(rawText)) {
      if (!SKIPPABLE_OPTION.test(rawText) && rawText.startsWith("-")) break;
      continue;
    }
    if (programs.length > 0 && SUBCOMMANDS.test(rawText)) {
      [needsSubcommand, takesPackages] = [false, ["install", "i", "add"].includes(rawText)];
      continue;
    }
    // Stop at inline code (`sh -c "a b"`), which is parsed separately.
    if (needsSubcommand || (programs.length > 0 && /^\\?["'][^"']*[\s(;]/.test(rawText))) break;
    const name = getProgramName(text, word);
    programs.push(word);
    needsSubcommand = !takesPackages && (PACKAGE_MANAGERS.test(name) || Boolean(WRAPPERS.get(name)?.verbs.size));
    const startsAnother = INTERPRETERS.has(name) || WRAPPERS.has(name) || ["uvx", "source", "."].includes(name);
    if (!needsSubcommand && !startsAnother && !takesPackages) break;
  }
  return programs;
}

/**
 * Returns the word that probably names what a command acts on, where `findPrograms` stops short of it: a package after
 * an unknown option, a build's target, a folder to enter or a host to log in to. A longer word is more likely a token.
 */
export function findTarget(text: string, words: readonly Span[], programs: readonly Span[]): Span | undefined {
  const last = programs.at(-1);
  const name = last ? getProgramName(text, last) : "";
  if (!last || !(isRunner(name) || /^(?:cd|pushd|ssh|nc|ncat)$/.test(name))) return undefined;
  const operand = words.find(({ start }) => start > last.start && text[start] !== "-");
  return operand && /^\w[\w-]{0,18}$/.test(text.slice(operand.start, operand.end)) ? operand : undefined;
}

/** Matches `@path`, and curl's `name=<path`. After a form's field, any name is a file's, even without a folder. */
const FILE_ARGUMENTS =
  /(?:(?<![^\s="'])@|=<)(?=[~.]{0,2}\/|[A-Z]:[\\/]|\.?[a-z][a-z_-]{0,40}(?:\/|\.[a-z]{2,5}\b)|\.[a-z]{3})([^\s"'`;|&<>()]+)|\s(?:-[A-Za-z]{0,6}F|--form|--field)[ =]?["']?[\w.[\]-]{1,100}=[@<]([^\s"'`;|&<>()]+)/g;

/** Finds the arguments that name a file to send, as in `curl -F token=@id_rsa`. */
export function findFileArguments(text: string): Span[] {
  return [...text.matchAll(FILE_ARGUMENTS)].map(({ 0: matched, 1: path, 2: name = path ?? "", index }) => {
    return { start: index + matched.length - name.length - 1, end: index + matched.length };
  });
}

/** Finds the module names in `require("x")`, `import("x")` and `from "x"`. */
export function findModules(text: string): Span[] {
  return [...text.matchAll(/\b(?:require\( ?|import\(? ?|from )\\?["']([\w@./-]{1,200})/g)].map(
    ({ 0: matched, 1: name = "", index }) => {
      return { start: index + matched.length - name.length, end: index + matched.length };
    },
  );
}

export function isScriptName(word: string): boolean {
  return /[^./]\./.test(word) && (detectLanguageByExtension(word) !== undefined || /\.exe$/i.test(word));
}

/** Finds each path that is named like a script. `nameStart` is the offset of its last segment. */
export function* findScripts(text: string): Iterable<Span & { nameStart: number }> {
  for (const { 0: path, index: start } of text.includes(".") ? text.matchAll(/[\w.+~/\\-]+/g) : []) {
    // A trailing backslash escapes a quote, and is not part of the path.
    const end = start + path.length - Number(path.endsWith("\\"));
    if (text[end] === "@" || !isScriptName(text.slice(start, end))) continue;
    const lastSeparator = Math.max(path.lastIndexOf("/"), path.lastIndexOf("\\", end - start - 1));
    yield { start, end, nameStart: start + lastSeparator + 1 };
  }
}

/** A URL in a text. Its span starts just after the `://`. */
export interface UrlSpan extends Span {
  scheme: string;
  /** The user name and password before the `@`, if there are any. */
  userInfo?: Span;
  /**
   * Usually one host. In `db://a:b/c@d`, a strict parser finds `a` and a lenient client finds `d`. Both count. There is
   * none in a service's own kind of URL, such as `slack://TOKEN/channel`.
   */
  hosts: Span[];
  /** The offset at which the path, query or fragment starts. */
  pathStart: number;
}

export function findUrls(text: string): UrlSpan[] {
  const urls: UrlSpan[] = [];
  for (let at = text.indexOf("://"); at !== -1; ) {
    let schemeStart = at;
    while (schemeStart > at - 20 && /[a-z+]/i.test(text.charAt(schemeStart - 1))) schemeStart--;
    const [scheme, start] = [text.slice(schemeStart, at).toLowerCase(), at + 3];
    at = text.indexOf("://", start);
    const rawText = text.slice(start, at === -1 ? undefined : at);
    urls.push(parseUrl(rawText.slice(0, rawText.search(/[\s"'`]|$/)), start, scheme));
  }
  return urls;
}

/** Matches the schemes in which a host follows the `://`. A scheme that is computed or ends in a digit is empty. */
const NETWORK_SCHEME =
  /^$|http|ftp|ssh|git|sql|postgres|mongo|redis|amqp|mqtt|ldap|smtp|imap|socks|^(?:wss?|tcp|udp|tls|grpcs?|scp|rsync|smb|nfs|svn|telnet|nats|docker|oci|gs|file)$/;

function findHostSpan(rawText: string, start: number, from: number): Span {
  return { start: start + from, end: start + from + rawText.slice(from).search(/[/\\?#:;|&<>()]|$/) };
}

/** Whether the authority seems to end at a slash inside a password: in `db://user:pa/ss@host`, `pa` is not a port. */
function hasSlashInPassword(authority: string, scheme: string): boolean {
  const atSign = authority.lastIndexOf("@");
  const [, port] = /^[\w.%+-]*:(.*)$/s.exec(authority.slice(atSign + 1)) ?? [];
  if (port === undefined) return atSign !== -1 && authority.includes(":") && !scheme.includes("http");
  return !/^[$%{]/.test(port) && !(/^\d+$/.test(port) && /http|ws|ssh|git/.test(scheme));
}

function parseUrl(rawText: string, start: number, scheme: string): UrlSpan {
  const authority = rawText.slice(0, rawText.search(/[/\\?#]|$/));
  const [strictAtSign, lastAtSign] = [authority.lastIndexOf("@"), rawText.lastIndexOf("@")];
  const atSign = lastAtSign > strictAtSign && hasSlashInPassword(authority, scheme) ? lastAtSign : strictAtSign;
  const hosts = [findHostSpan(rawText, start, strictAtSign + 1)];
  if (atSign !== strictAtSign) hosts.splice(strictAtSign === -1 ? 1 : 0, 1, findHostSpan(rawText, start, atSign + 1));
  const pathStart = start + atSign + 1 + rawText.slice(atSign + 1).search(/[/\\?#]|$/);
  const isDomainName = (host: Span): boolean =>
    /\.(?:[a-z]{2,12}|\d{1,3})$/.test(rawText.slice(host.start - start, host.end - start).slice(-13));
  return {
    start,
    end: start + rawText.length,
    scheme,
    userInfo: atSign === -1 ? undefined : { start, end: start + atSign },
    hosts: NETWORK_SCHEME.test(scheme) ? hosts : hosts.filter(isDomainName),
    pathStart,
  };
}
