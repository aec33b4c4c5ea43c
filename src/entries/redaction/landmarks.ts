// The parts of a text that say what runs: programs and packages, scripts, and hosts. Redaction leaves them.
import { languageByExtension } from "../../analysis/languages.ts";
import { nameOf, type Span } from "./layout.ts";

const KEYWORDS = /^(?:if|then|elif|else|while|until|do|!|\{|\}|fi|done|esac)$/;

/** After these, the next word is a program or a package too. */
const STARTERS =
  /^(?:sudo|doas|env|exec|command|nohup|time|timeout|nice|setsid|xargs|source|\.|call|start|npx|bunx|pnpx|uvx|node|bun|deno|python[\d.]*|(?:ba|z|da)?sh|cmd|powershell|pwsh)$/;
const MANAGERS = /^(?:npm|pnpm|yarn|pip3?|pipx|uv|cargo|go|gem|brew|apt|apt-get)$/;
const VERBS = /^(?:install|i|add|dlx|exec|x|run|tool|pip)$/;
/** Options after which a word is not the option's own secret. */
const LEADS_ON = /^(?:-[A-Za-z]|--(?:yes|quiet|package|from|global|no-install)?|\/[ck])$|=/;

/** The words of a command that name a program or a package. */
export function programsIn(text: string, words: readonly Span[]): Span[] {
  const found: Span[] = [];
  let needsVerb = false;
  for (const word of words) {
    const written = text.slice(word.start, Math.min(word.end, word.start + 100));
    if (/^\w+\+?=/.test(written) || KEYWORDS.test(written)) continue;
    if (found.length > 0 && /^(?:-|\/[ck]$|\d+[smh]?$)/.test(written)) {
      if (!LEADS_ON.test(written) && written.startsWith("-")) break;
      continue;
    }
    if (found.length > 0 && VERBS.test(written)) {
      needsVerb = false;
      continue;
    }
    // Inline code is laid out by itself.
    if (needsVerb || (found.length > 0 && /^\\?["'][^"']*[\s(;]/.test(written))) break;
    const name = nameOf(text, word);
    found.push(word);
    needsVerb = MANAGERS.test(name);
    if (!needsVerb && !STARTERS.test(name)) break;
  }
  return found;
}

export function isScriptName(word: string): boolean {
  return /[^./]\./.test(word) && (languageByExtension(word) !== undefined || /\.exe$/i.test(word));
}

/** Each path that is named like a script, and where its last name starts. */
export function* scriptsIn(text: string): Iterable<Span & { name: number }> {
  for (const { 0: path, index: start } of text.matchAll(/[\w.+~/\\-]+/g)) {
    // A backslash at the end escapes a quote.
    const end = start + path.length - Number(path.endsWith("\\"));
    if (text[end] === "@" || !isScriptName(text.slice(start, end))) continue;
    const name = Math.max(path.lastIndexOf("/"), path.lastIndexOf("\\", end - start - 1));
    yield { start, end, name: start + name + 1 };
  }
}

export interface Url extends Span {
  scheme: string;
  /** What stands before the `@`, if anything does. */
  user?: Span;
  /** The one that a URL parser gives comes first. Another is the host to a client that reads a password loosely. */
  hosts: Span[];
  /** Where the path, the query and the fragment start. */
  rest: number;
}

/** `start` is just after the `://`. */
export function urlsIn(text: string): Url[] {
  const urls: Url[] = [];
  for (let at = text.indexOf("://"); at !== -1; ) {
    let from = at;
    while (from > at - 20 && /[a-z+]/i.test(text.charAt(from - 1))) from--;
    const [scheme, start] = [text.slice(from, at).toLowerCase(), at + 3];
    at = text.indexOf("://", start);
    const written = text.slice(start, at === -1 ? undefined : at);
    urls.push(urlOf(written.slice(0, written.search(/[\s"'`]|$/)), start, scheme));
  }
  return urls;
}

function hostAt(written: string, start: number, from: number): Span {
  return { start: start + from, end: start + from + written.slice(from).search(/[/\\?#:;|&<>()]|$/) };
}

/** A password with a slash in it ends the authority early, and its start passes for a port. */
function hasLoosePassword(authority: string, scheme: string): boolean {
  const at = authority.lastIndexOf("@");
  const [, port] = /^[\w.%+-]*:(.*)$/s.exec(authority.slice(at + 1)) ?? [];
  if (port === undefined) return at !== -1 && authority.includes(":") && !scheme.includes("http");
  return !/^[$%{]/.test(port) && !(/^\d+$/.test(port) && /http|ws|ssh|git/.test(scheme));
}

function urlOf(written: string, start: number, scheme: string): Url {
  const authority = written.slice(0, written.search(/[/\\?#]|$/));
  const [strict, last] = [authority.lastIndexOf("@"), written.lastIndexOf("@")];
  const at = last > strict && hasLoosePassword(authority, scheme) ? last : strict;
  const hosts = [hostAt(written, start, strict + 1)];
  if (at !== strict) hosts.splice(strict === -1 ? 1 : 0, 1, hostAt(written, start, at + 1));
  const rest = start + at + 1 + written.slice(at + 1).search(/[/\\?#]|$/);
  return {
    start,
    end: start + written.length,
    scheme,
    user: at === -1 ? undefined : { start, end: start + at },
    hosts,
    rest,
  };
}
