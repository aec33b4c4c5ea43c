// Finds the parts of a text that say what runs: programs, packages, modules, scripts and the hosts of URLs. Redaction
// leaves these parts visible.
import { languageByExtension } from "../../analysis/languages.ts";
import { INTERPRETERS, WRAPPERS } from "../../analysis/programs.ts";
import { nameOf, type Span } from "./layout.ts";

const KEYWORDS = /^(?:if|then|elif|else|while|until|do|!|\{|\}|fi|done|esac)$/;

/** Package managers, which take a subcommand and then a program or packages, as in `npm install a b`. */
const MANAGERS = /^(?:npm|pnpm|yarn|pip3?|cargo|go|gem|brew|apt|apt-get)$/;
const VERBS = /^(?:install|i|add|dlx|exec|x|run|tool|pip)$/;
/** Options that may come before a program or package. After any other option, the next word could be a secret. */
const LEADS_ON = /^(?:-[yqpmugDrxlcei]|--(?:yes|quiet|package|from|with|global|no-install|require|import)?|\/[ck])$|=/;

/** Returns the words of a command that name a program or a package: `sudo`, `npx` and `pkg` in `sudo npx -y pkg x`. */
export function programsIn(text: string, words: readonly Span[]): Span[] {
  const found: Span[] = [];
  let [needsVerb, takesMany] = [false, false];
  for (const word of words) {
    const written = text.slice(word.start, Math.min(word.end, word.start + 100));
    if (/^\w+\+?=/.test(written) || KEYWORDS.test(written)) continue;
    if (found.length > 0 && /^(?:-|\/[ck]$|\d+[smh]?$)/.test(written)) {
      if (!LEADS_ON.test(written) && written.startsWith("-")) break;
      continue;
    }
    if (found.length > 0 && VERBS.test(written)) {
      [needsVerb, takesMany] = [false, ["install", "i", "add"].includes(written)];
      continue;
    }
    // Stop at inline code (`sh -c "a b"`), which is parsed separately.
    if (needsVerb || (found.length > 0 && /^\\?["'][^"']*[\s(;]/.test(written))) break;
    const name = nameOf(text, word);
    found.push(word);
    needsVerb = !takesMany && (MANAGERS.test(name) || Boolean(WRAPPERS.get(name)?.verbs.size));
    const startsAnother = INTERPRETERS.has(name) || WRAPPERS.has(name) || ["uvx", "source", "."].includes(name);
    if (!needsVerb && !startsAnother && !takesMany) break;
  }
  return found;
}

/** Finds the module names in `require("x")`, `import("x")` and `from "x"`. */
export function modulesIn(text: string): Span[] {
  return [...text.matchAll(/\b(?:require\( ?|import\(? ?|from )\\?["']([\w@./-]{1,200})/g)].map(
    ({ 0: all, 1: name = "", index }) => {
      return { start: index + all.length - name.length, end: index + all.length };
    },
  );
}

export function isScriptName(word: string): boolean {
  return /[^./]\./.test(word) && (languageByExtension(word) !== undefined || /\.exe$/i.test(word));
}

/** Finds each path that is named like a script. `nameStart` is the offset of its last segment. */
export function* scriptsIn(text: string): Iterable<Span & { name: number }> {
  for (const { 0: path, index: start } of text.includes(".") ? text.matchAll(/[\w.+~/\\-]+/g) : []) {
    // A trailing backslash escapes a quote, and is not part of the path.
    const end = start + path.length - Number(path.endsWith("\\"));
    if (text[end] === "@" || !isScriptName(text.slice(start, end))) continue;
    const name = Math.max(path.lastIndexOf("/"), path.lastIndexOf("\\", end - start - 1));
    yield { start, end, name: start + name + 1 };
  }
}

/** A URL in a text. Its span starts just after the `://`. */
export interface Url extends Span {
  scheme: string;
  /** The user name and password before the `@`, if there are any. */
  user?: Span;
  /** Usually one host. In `db://a:b/c@d`, a strict URL parser finds `a` and a lenient client finds `d`, so both count. */
  hosts: Span[];
  /** The offset at which the path, query or fragment starts. */
  rest: number;
}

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

/** Whether the authority seems to end at a slash inside a password: in `db://user:pa/ss@host`, `pa` is not a port. */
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
