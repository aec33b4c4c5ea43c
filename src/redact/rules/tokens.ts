// Secrets that are known by their own look: a vendor's prefix, a private key, or sheer randomness.
import { markSegments } from "./addresses.ts";
import { isPlain, isRandom } from "./looks.ts";
import { lengthAt, type Marking } from "./marking.ts";

// `x{6}x*` is `x{6,}` spelled so that the engine needs no stack for it, which megabytes of x would overflow.
const KNOWN = new RegExp(
  [
    "(?:github_pat_|gh[pousr]_|gl(?:pat|dt|rt|ptt|cbt|oas)-|xox[a-z]-|xapp-\\d-|sk-(?:ant|proj)-(?=[\\w-]{16}))[\\w-]+",
    "(?<![A-Za-z0-9])(?:sk-ant-[\\w-]+|sk-[\\w-]{6}[\\w-]*|[sr]k_(?:live|test)_\\w+|xox[a-z]?[\\w.-]{6}[\\w.-]*|pypi-AgE[\\w-]+)",
    "(?:AKIA|ASIA)[A-Z0-9]{8}[A-Z0-9]*|AIza[\\w-]{20}[\\w-]*|ya29\\.[\\w-]{20}[\\w-]*|(?:npm|hf|whsec)_[A-Za-z0-9]{24}[A-Za-z0-9]*",
    "(?<![\\w-])eyJ[\\w-]{8}[\\w-]*\\.[\\w-]{8}[\\w-]*\\.[\\w-]*",
  ].join("|"),
  "g",
);

/** Prefixes that ordinary names have too, as in `sk-learn-demo`. */
const NAME_LIKE_A_TOKEN = /^(?:sk-(?!ant-|proj-)[a-z]+-|xox[a-z]{0,9}[_.]|xoxo-)(?!.*(?:key|secret|token))[a-z]/;

export function markKnownTokens({ text, hide }: Marking): void {
  for (const { 0: token, index } of text.matchAll(KNOWN)) {
    const plain = isPlain(token);
    if (!plain || !NAME_LIKE_A_TOKEN.test(token)) hide(index, index + token.length, !plain && token.length >= 20);
  }
}

const KEY_MARKER = /-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----/g;
/** Between the lines of a key there may be spelled-out line breaks, and the quotes of a language's strings. */
const KEY_LINE =
  /((?:\\[nr]|[\s"',]|\+(?=\s)|\\(?=\s)){0,80})(?:((?:Proc-Type|DEK-Info|Version|Comment): [\w,. -]{1,80})|([A-Za-z0-9+/=]+)(?![\w.-]|:\S)|([A-Za-z0-9+/=]+)(?=-----END))/y;

/** What follows the marker goes only while it looks like a key, so that the marker cannot hide a command. */
export function markPrivateKeys({ text, hide }: Marking): void {
  for (const { 0: marker, index } of text.matchAll(KEY_MARKER)) {
    let [hasBegun, isKey] = [false, false];
    KEY_LINE.lastIndex = index + marker.length;
    for (let match = KEY_LINE.exec(text); match; match = KEY_LINE.exec(text)) {
      const [all, gap = "", header, line = match[4] ?? ""] = match;
      const [start, end] = [match.index + gap.length, match.index + all.length];
      const isLast = isKey && lengthAt(/(?:\\[nr]|[\s"',+]){0,80}-----END/y, text, end) > 0 && !line.includes("/");
      if (!header && isPlain(line) && !isLast) break;
      // The lines of a key share one mark.
      const from = hasBegun && !/["']/.test(gap) ? match.index : start;
      isKey ||= line.length >= 60;
      hasBegun = !header;
      if (hasBegun) hide(from, end, isKey);
    }
  }
}

const CANDIDATES = /[\w+/.~-]{20}[\w+/.~-]*(?:={1,2}(?![\w"'$]))?/g;
const OF_COMMITS =
  /\bgit (?:-C \S+ )?(?:reset|fetch|switch|show|diff|merge|cherry-pick|worktree|archive)|commit|\brev|sha|\bref\b|checkout|\bpin|hash|digest|checksum|integrity/i;

/** A commit or a checksum, which says which code runs. */
function isPin(token: string, before: string, after: string): boolean {
  if (/^sha\d{1,3}-/.test(token)) return true;
  if (!/^[\da-f]{7,128}$/i.test(token.slice(0, 129))) return false;
  return (
    /(?:[@#]|sha\d{1,3}[:=]| at commit )$/i.test(before) ||
    ([40, 64].includes(token.length) && OF_COMMITS.test(before + after))
  );
}

/** Folders have random names, and base64 has slashes. A path starts like one, or has a plain word for a folder. */
function isPath(token: string, before: string, after: string): boolean {
  if (!token.includes("/")) return /^\\(?![nrt"'])/.test(after) || (before.endsWith("\\") && !/^[nrt]/.test(token));
  if (/^[.~]/.test(token) || !/[A-Z]/.test(token) || /[$}%]$/.test(before)) return true;
  return /(?:^|\/)(?:[a-z][a-z_.-]{3,20}|\.[a-z]+|tmp|var|usr|opt|bin|lib|src|Users)\//.test(token.slice(0, 300));
}

/** Base64 of a command or a script is what runs, and stays unless there is a secret inside it. */
function isEncodedCode(token: string, holdsSecret: (text: string) => boolean): boolean {
  const decoded = Buffer.from(token, "base64").toString("latin1").replaceAll("\0", "");
  return /[ (]/.test(decoded) && !/[^\s!-~]/.test(decoded) && !holdsSecret(decoded);
}

/** The one general rule. It leaves a file's path, and a URL, which has a rule of its own. */
export function markRandomTokens(marking: Marking, holdsSecret: (text: string) => boolean): void {
  const { text, hide } = marking;
  const urls = marking.urls.toReversed();
  for (const { 0: token, index } of text.matchAll(CANDIDATES)) {
    const end = index + token.length;
    while ((urls.at(-1)?.end ?? end) <= index) urls.pop();
    if ((urls.at(-1)?.start ?? end) < end) continue;
    const [before, after] = [text.slice(Math.max(0, index - 80), index), text.slice(end, end + 40)];
    const host = /[$}\\]$/.test(before)
      ? undefined
      : /^[\w-]+(?:\.[\w-]+){0,9}\.[a-z]{2,10}(?=\/)/.exec(token.slice(0, 200));
    if (host) markSegments(marking, { start: index + host[0].length, end });
    // A file, a host or a function is named, and that name says what runs.
    const isNamed = host || /\.[a-z][a-z\d]{1,9}$/.test(token.slice(-12)) || after.startsWith("(");
    if (isNamed || isPath(token, before, after) || !isRandom(token) || isPin(token, before, after)) continue;
    const lead = /^-[A-Za-z](?=\w)/.test(token) ? 2 : Number(before.endsWith("\\"));
    if (!isEncodedCode(token, holdsSecret)) hide(index + lead, end);
  }
}
