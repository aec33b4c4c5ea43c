// The rules for secrets that are recognised by their own form: a vendor's prefix, a private key, or randomness.

import { type Marking, measureMatch, Strength } from "../text/marking.ts";
import { isPlainWords, looksRandom } from "../text/randomness.ts";
import { markRandomSegments } from "./urls.ts";

// Tokens with a vendor's prefix, and JWTs. A new prefix must also be added to MAY_CONTAIN_SECRET in ../redact.ts.
// Write `x{6}x*` and not `x{6,}`, for which the regex engine would overflow its stack on megabytes of input.
const KNOWN_TOKEN = new RegExp(
  [
    "(?:github_pat_|gh[pousr]_|gl(?:pat|dt|rt|ptt|cbt|oas)-|xox[a-z]-|xapp-\\d-|sk-(?:ant|proj)-(?=[\\w-]{16}))[\\w-]+",
    "(?<![A-Za-z0-9])(?:sk-ant-[\\w-]+|sk-[\\w-]{6}[\\w-]*|[sr]k_(?:live|test)_\\w+|xox[a-z]?[\\w.-]{6}[\\w.-]*|pypi-AgE[\\w-]+)",
    "(?:AKIA|ASIA)[A-Z0-9]{8}[A-Z0-9]*|AIza[\\w-]{20}[\\w-]*|ya29\\.[\\w-]{20}[\\w-]*|(?:npm|hf|whsec)_[A-Za-z0-9]{24}[A-Za-z0-9]*",
    "(?<![\\w.-])SG\\.[\\w-]{16,64}\\.[\\w-]{1,64}(?![\\w./-])",
    "(?<![\\w-])eyJ[\\w-]{8}[\\w-]*\\.[\\w-]{8}[\\w-]*\\.[\\w-]*",
  ].join("|"),
  "g",
);

/** Matches ordinary names that start like a token, such as `sk-learn-demo`. They stay visible if in plain words. */
const NAME_LIKE_A_TOKEN = /^(?:sk-(?!ant-|proj-)[a-z]+-|xox[a-z]{0,9}[_.]|xoxo-)(?!.*(?:key|secret|token))[a-z]/;

export function markKnownTokens({ text, mark }: Marking): void {
  for (const { 0: token, index } of text.matchAll(KNOWN_TOKEN)) {
    const isPlainName = isPlainWords(token);
    if (!isPlainName || !NAME_LIKE_A_TOKEN.test(token))
      mark(index, index + token.length, !isPlainName && token.length >= 20 ? Strength.certain : Strength.likely);
  }
}

const KEY_HEADER = /-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----/g;
/** Matches one line of a key and the separator before it, which may include `\n` escapes and the quotes of strings. */
const KEY_LINE =
  /((?:\\[nr]|[\s"',]|\+(?=\s)|\\(?=\s)){0,80})(?:((?:Proc-Type|DEK-Info|Version|Comment): [\w,. -]{1,80})|([A-Za-z0-9+/=]+)(?![\w.-]|:\S)|([A-Za-z0-9+/=]+)(?=-----END))/y;

/** Marks the lines after a private key's header while they look like a key, so the header cannot hide a command. */
export function markPrivateKeys({ text, mark }: Marking): void {
  for (const { 0: keyHeader, index } of text.matchAll(KEY_HEADER)) {
    let [hasBegun, isKey] = [false, false];
    KEY_LINE.lastIndex = index + keyHeader.length;
    for (let match = KEY_LINE.exec(text); match; match = KEY_LINE.exec(text)) {
      const [matched, separator = "", metadata, line = match[4] ?? ""] = match;
      const [start, end] = [match.index + separator.length, match.index + matched.length];
      const isLastLine =
        isKey && measureMatch(/(?:\\[nr]|[\s"',+]){0,80}-----END/y, text, end) > 0 && !line.includes("/");
      if (!metadata && isPlainWords(line) && !isLastLine) break;
      // Mark the separator too, so that the lines of a key become one `[redacted]`.
      const markStart = hasBegun && !/["']/.test(separator) ? match.index : start;
      isKey ||= line.length >= 60;
      hasBegun = !metadata;
      if (hasBegun) mark(markStart, end, isKey ? Strength.certain : Strength.likely);
    }
  }
}

const LONG_WORDS = /[\w+/.~-]{20}[\w+/.~-]*(?:={1,2}(?![\w"'$]))?/g;
const COMMIT_CONTEXT =
  /\bgit (?:-C \S+ )?(?:reset|fetch|switch|show|diff|merge|cherry-pick|worktree|archive)|commit|\brev|sha|\bref\b|checkout|\bpin|hash|digest|checksum|integrity/i;

/** Whether a token is a commit hash or a checksum. These stay visible, because they say which code runs. */
function isCommitOrChecksum(token: string, before: string, after: string): boolean {
  if (/^sha\d{1,3}-/.test(token)) return true;
  if (!/^[\da-f]{7,128}$/i.test(token.slice(0, 129))) return false;
  return (
    /(?:[@#]|sha\d{1,3}[:=]| at commit )$/i.test(before) ||
    ([40, 64].includes(token.length) && COMMIT_CONTEXT.test(before + after))
  );
}

/**
 * Whether a token is a path or part of one. A slash is not enough, since base64 has slashes too, so a mixed-case token
 * must also start like a path or contain a plainly named folder. A Windows path is recognised by an adjacent backslash.
 */
function isPath(token: string, before: string, after: string): boolean {
  if (!token.includes("/")) return /^\\(?![nrt"'])/.test(after) || (before.endsWith("\\") && !/^[nrt]/.test(token));
  if (/^[.~]/.test(token) || !/[A-Z]/.test(token) || /[$}%]$/.test(before)) return true;
  return /(?:^|\/)(?:[a-z][a-z_.-]{3,20}|\.[a-z]+|tmp|var|usr|opt|bin|lib|src|Users)\//.test(token.slice(0, 300));
}

/** Returns a true value if a command contains a secret. */
type FindSecrets = (command: string) => unknown;

function decode(token: string): string {
  return Buffer.from(token, /[^\da-f]/i.test(token) ? "base64" : "hex")
    .toString("latin1")
    .replaceAll("\0", "");
}

/** Whether a token is hex or base64 of something with no secret in it. */
export function isEncodedWithoutSecret(token: string, findSecrets: FindSecrets): boolean {
  if (!/^[\w+/-]+={0,2}$/.test(token)) return false;
  const decoded = decode(token);
  return /[^\s!-~]/.test(decoded) || !findSecrets(decoded);
}

/** Whether a token is hex or base64 of a command or script with no secret in it. That stays visible, as it may run. */
function isEncodedCode(token: string, findSecrets: FindSecrets): boolean {
  const decoded = decode(token);
  return /[ (]/.test(decoded) && !/[^\s!-~]/.test(decoded) && !findSecrets(decoded);
}

/** The catch-all rule, which marks long random-looking words. It skips file paths, and URLs, which urls.ts handles. */
export function markRandomTokens(marking: Marking, findSecrets: FindSecrets): void {
  const { text, mark } = marking;
  const urls = marking.urls.toReversed();
  for (const { 0: token, index } of text.matchAll(LONG_WORDS)) {
    const end = index + token.length;
    while ((urls.at(-1)?.end ?? end) <= index) urls.pop();
    if ((urls.at(-1)?.start ?? end) < end) continue;
    const [before, after] = [text.slice(Math.max(0, index - 80), index), text.slice(end, end + 40)];
    const host = /[$}\\]$/.test(before)
      ? undefined
      : /^[\w-]+(?:\.[\w-]+){0,9}\.[a-z]{2,10}(?=\/)/.exec(token.slice(0, 200));
    if (host) markRandomSegments(marking, { start: index + host[0].length, end });
    // The name of a file, a host or a called function says what runs, so it stays visible.
    const isNamed = host || /\.[a-z][a-z\d]{1,9}$/.test(token.slice(-12)) || after.startsWith("(");
    if (isNamed || isPath(token, before, after) || !looksRandom(token) || isCommitOrChecksum(token, before, after))
      continue;
    const prefixLength = /^-[A-Za-z](?=\w)/.test(token) ? 2 : Number(before.endsWith("\\"));
    if (!isEncodedCode(token, findSecrets)) mark(index + prefixLength, end, Strength.guessed);
  }
}
