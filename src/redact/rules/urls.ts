// The rule for secrets in URLs and connection strings: passwords, query values, webhook paths and random path segments.

import { isScriptName, type UrlSpan } from "../text/command-targets.ts";
import type { Span } from "../text/layout.ts";
import { getRegion, type Marking, markLiteral, Strength } from "../text/marking.ts";
import { isPlainWords, looksLikePassword, looksRandom } from "../text/randomness.ts";
import { rateSecretName } from "./secret-names.ts";

const WEBHOOKS =
  /(hooks\.slack\.com\/(?:services|workflows|triggers)\/|discord(?:app)?\.com\/api\/webhooks\/|api\.telegram\.org\/bot)[\w/:-]+/g;

/**
 * Matches passwords outside URLs: Go's `user:password@tcp(host)`, Oracle's `thin:user/password@host`, and a plain
 * `user:password@host`. Package specifiers such as `npm:name@v1.2` are excluded.
 */
const BARE_PASSWORDS =
  /(?<![^\s"'=])(?!(?:npm|jsr|github|gitlab|jdbc|mailto|file):)[\w.-]{1,64}:(?!\/\/)([^\s"'@]{1,200})@(?=tcp\(|unix\(|localhost|[a-z][\w-]{0,63}[.:]\w|\d{1,3}(?:\.\d{1,3}){3})|(?:oracle:\w{3,4}:|sqlplus +(?:-\w+ +)?)\w{1,64}\/([^\s"'@]{1,200})@/gi;

export function markUrls(marking: Marking): void {
  const { text, mark } = marking;
  for (const { 0: matched, 1: service = "", index } of text.matchAll(WEBHOOKS))
    mark(index + service.length, index + matched.length);
  for (const { 0: matched, 1: plainPassword, 2: password = plainPassword ?? "", index } of text.includes("@")
    ? text.matchAll(BARE_PASSWORDS)
    : []) {
    const end = index + matched.length - 1;
    markLiteral(marking, { start: end - password.length, end });
  }
  for (const url of marking.urls) {
    markUserInfo(marking, url);
    if (url.hosts.length === 0) markServiceTokens(marking, url);
    markPathAndQuery(marking, url);
  }
}

function markUserInfo(marking: Marking, { userInfo }: UrlSpan): void {
  if (!userInfo) return;
  const [name = "", password] = marking.text.slice(userInfo.start, userInfo.end).split(":", 2);
  // The user name is itself a token if it looks random, or if it is long and has no password.
  if ((password === undefined && name.length >= 20) || looksRandom(name, 16))
    markLiteral(marking, { start: userInfo.start, end: userInfo.start + name.length });
  if (password !== undefined) markLiteral(marking, { start: userInfo.start + name.length + 1, end: userInfo.end });
}

/** Marks the tokens in a URL that has no host, such as `slack://TOKEN/channel`. */
function markServiceTokens({ text, mark }: Marking, { start, end }: Span): void {
  for (const { 0: word, index } of text.slice(start, end).matchAll(/[\w+~-]+/g))
    if (looksRandom(word, 16) || looksLikePassword(word)) mark(start + index, start + index + word.length);
}

/** Matches the path before a commit on a forge: one that ends in a word such as `/blob/`. */
const FORGE_PATH = /\/(?:commits?|blob|raw|tree|src|archive|(?:tar|zip)ball|tar\.gz|zip|resolve|compare)\/$/;
/** Matches `/owner/repository/`, which a commit and a file follow on a host of raw files. */
const REPOSITORY_PATH = /^(?:\/(?!(?:api|v\d+|\w*hooks?)\/)[^/]+){2}\/$/;

/** Marks the random-looking segments of a URL's path, except for commit hashes. */
export function markRandomSegments({ text, mark }: Marking, { start, end }: Span): void {
  const path = text.slice(start, end);
  const isScriptPath = isScriptName(path);
  for (const { 0: segment, index } of path.matchAll(/[\w+=~%-]+/g)) {
    if (!looksRandom(segment, 16)) continue;
    const before = path.slice(Math.max(0, index - 200), index);
    const isOnForge = FORGE_PATH.test(before) || (REPOSITORY_PATH.test(before) && path[index + segment.length] === "/");
    const isCommitPosition = before.endsWith("@") || (segment.length === 40 && (isOnForge || isScriptPath));
    if (!isCommitPosition || !/^[\da-f]{7,64}$/.test(segment))
      mark(start + index, start + index + segment.length, Strength.guessed);
  }
}

/** Matches a place in a page, such as `issuecomment-123` or `L10C2-L12`: words, numbers and line numbers. */
const ANCHOR = /^(?:(?:[a-z]{1,30}|r?\d{1,12}|L\d{1,6}(?:C\d{1,4})?)(?:[-_]|[).,:>]{0,3}$))+$/;

/** Marks random path segments, and the values in the query and fragment that are neither plain words nor commits. */
function markPathAndQuery(marking: Marking, { pathStart, end, scheme }: UrlSpan): void {
  const rawText = marking.text.slice(pathStart, end);
  const queryOffset = rawText.search(/[?#]|$/);
  if (scheme !== "file") markRandomSegments(marking, { start: pathStart, end: pathStart + queryOffset });
  if (queryOffset === rawText.length) return;
  const parameters =
    getRegion(marking, pathStart).syntax === "shell"
      ? /[?#&]([\w.%[\]-]+=)?([^?#&;|<>()]*)/g
      : /[?#&;]([\w.%[\]-]+=)?([^?#&;]*)/g;
  for (const { 0: matched, 1: name, 2: value = "", index } of rawText.slice(queryOffset).matchAll(parameters)) {
    const valueEnd = pathStart + queryOffset + index + matched.length;
    const isCommit =
      /^[\da-f]{7,40}$/.test(value) && (name ? /^(?:ref|rev|commit|sha|at)=/.test(name) : matched.startsWith("#"));
    const isName = isPlainWords(value.replace(/[)\]}\\]{1,9}$/, "")) && !/[a-z]{4}\d/i.test(value);
    const isAnchor = !name && matched.startsWith("#") && ANCHOR.test(value.slice(0, 300)) && !looksRandom(value, 16);
    if (isCommit || isName || isAnchor) continue;
    const isNamedSecret =
      name && (rateSecretName(name.slice(0, -1)) || /^(?:code|jwt|otp|sid|session\w*)=/i.test(name));
    const strength = isNamedSecret ? Strength.likely : Strength.guessed;
    markLiteral(marking, { start: valueEnd - value.length, end: valueEnd }, false, strength);
  }
}
