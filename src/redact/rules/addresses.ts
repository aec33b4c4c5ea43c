// The rule for secrets in URLs and connection strings: passwords, query values, webhook paths and random path segments.
import { isScriptName, type Url } from "./landmarks.ts";
import type { Span } from "./layout.ts";
import { isPlain, isRandom } from "./looks.ts";
import { hideLiteral, type Marking, regionOf } from "./marking.ts";

const WEBHOOKS =
  /(hooks\.slack\.com\/(?:services|workflows|triggers)\/|discord(?:app)?\.com\/api\/webhooks\/|api\.telegram\.org\/bot)[\w/:-]+/g;

/**
 * Matches passwords outside URLs: Go's `user:password@tcp(host)`, Oracle's `thin:user/password@host`, and a plain
 * `user:password@host`. Package specifiers such as `npm:name@v1.2` are excluded.
 */
const BARE_PASSWORDS =
  /(?<![^\s"'=])(?!(?:npm|jsr|github|gitlab|jdbc|mailto|file):)[\w.-]{1,64}:(?!\/\/)([^\s"'@]{1,200})@(?=tcp\(|unix\(|localhost|[a-z][\w-]{0,63}[.:]\w|\d{1,3}(?:\.\d{1,3}){3})|(?:oracle:\w{3,4}:|sqlplus +(?:-\w+ +)?)\w{1,64}\/([^\s"'@]{1,200})@/gi;

export function markAddresses(marking: Marking): void {
  const { text, hide } = marking;
  for (const { 0: all, 1: service = "", index } of text.matchAll(WEBHOOKS))
    hide(index + service.length, index + all.length);
  for (const { 0: all, 1: first, 2: password = first ?? "", index } of text.includes("@")
    ? text.matchAll(BARE_PASSWORDS)
    : []) {
    const end = index + all.length - 1;
    hideLiteral(marking, { start: end - password.length, end });
  }
  for (const url of marking.urls) {
    markUser(marking, url);
    markRest(marking, url);
  }
}

function markUser(marking: Marking, { user }: Url): void {
  if (!user) return;
  const [name = "", password] = marking.text.slice(user.start, user.end).split(":", 2);
  // The user name is itself a token if it looks random, or if it is long and has no password.
  if ((password === undefined && name.length >= 20) || isRandom(name, 16))
    hideLiteral(marking, { start: user.start, end: user.start + name.length });
  if (password !== undefined) hideLiteral(marking, { start: user.start + name.length + 1, end: user.end });
}

/** Marks the random-looking segments of a URL's path, except for commit hashes. */
export function markSegments({ text, hide }: Marking, { start, end }: Span): void {
  const path = text.slice(start, end);
  const isOfScript = isScriptName(path);
  let depth = 0;
  for (const { 0: segment, index } of path.matchAll(/[\w+=~%-]+|\//g)) {
    if (segment === "/") depth++;
    if (!isRandom(segment, 16)) continue;
    // A hex segment counts as a commit after an `@`, after an owner and a repository, or in the path of a script.
    const isPlaced = text[start + index - 1] === "@" || (segment.length === 40 && (depth > 2 || isOfScript));
    if (!isPlaced || !/^[\da-f]{7,64}$/.test(segment)) hide(start + index, start + index + segment.length);
  }
}

/** Marks random path segments, and the values in the query and fragment that are neither plain words nor commits. */
function markRest(marking: Marking, { rest, end, scheme }: Url): void {
  const written = marking.text.slice(rest, end);
  const query = written.search(/[?#]|$/);
  if (scheme !== "file") markSegments(marking, { start: rest, end: rest + query });
  if (query === written.length) return;
  const parameters =
    regionOf(marking, rest).holds === "shell"
      ? /[?#&]([\w.%[\]-]+=)?([^?#&;|<>()]*)/g
      : /[?#&;]([\w.%[\]-]+=)?([^?#&;]*)/g;
  for (const { 0: all, 1: name, 2: value = "", index } of written.slice(query).matchAll(parameters)) {
    const stop = rest + query + index + all.length;
    const isCommit =
      /^[\da-f]{7,40}$/.test(value) && (name ? /^(?:ref|rev|commit|sha|at)=/.test(name) : all.startsWith("#"));
    const isName = isPlain(value.replace(/[)\]}\\]{1,9}$/, "")) && !/[a-z]{4}\d/i.test(value);
    if (!isCommit && !isName) hideLiteral(marking, { start: stop - value.length, end: stop });
  }
}
