// Picks the parts of a script that are worth parsing when a whole machine is accepted at once. Parsing everything would
// take several times as long as the scan, and few files have the words that a high signal needs.
//
// A changed script is always parsed in full, and so is every script in `audit`.
import type { Span } from "../redact/text/layout.ts";

const NETWORK =
  /fetch\(|curl |wget |urlopen|requests?\.(?:post|put)|https?\.(?:request|Post)|axios|httpx|Invoke-|\bnc /;
const EVALUATION =
  /\beval\b|(?<![.\w])exec ?\(|Function ?\(|runIn\w+Context|\| *(?:\w*sh|iex|node|python3?)\b|\biex\b|Invoke-Expr/;
const FILE_RUN =
  /chmod|(?:sh|source|\.) <\(|-c "\$\(|Start-Process|0o?7[05][05]|\b(?:ba)?sh ["$/.]|(?:execFile|spawn|subprocess\.\w+)(?:Sync)?\(/;
const FILE_WRITE = /[wW]rite|>>? *["$~]|\b(?:cp|mv|tee) |[cC]opy|append|open\(|-Content/;

/** Each rule has words that are rare, and other words of which one must be near them. */
const RULES: readonly [rare: string, nearby?: RegExp][] = [
  [
    String.raw`curl |wget |Invoke-(?:Web|Rest)|\b(?:iwr|irm) |Download(?:String|File)|git clone`,
    new RegExp(`${EVALUATION.source}|${FILE_RUN.source}|@|-T `),
  ],
  [
    String.raw`\beval\b|Function ?\(|runIn\w+Context|[ ;]exec ?\(`,
    /fetch\(|urlopen|requests|https?\.|axios|[bB](?:ase)?64|atob|hex|decompress|Char[C]ode|chr\(/,
  ],
  [
    String.raw`base64 -|xxd -|FromBase64|-[eE]nc|b64decode|atob\(|["']base64["']`,
    new RegExp(`${EVALUATION.source}|execSync|system\\(|powershell`),
  ],
  [String.raw`chmod|urlretrieve|createWriteStream`, /fetch\(|urlopen|urlretrieve|https?\.get/],
  [
    String.raw`process\.env[),; ]|os\.environ[),]|environ\.(?:items|copy)|printenv|env *\||\(env\)|Environ\(|ENV\.to_`,
    NETWORK,
  ],
  [String.raw`/dev/tcp|mkfifo|\bncat |\bnc -|socat |bin/(?:ba)?sh["']`],
  [
    String.raw`\.ssh\b|id_(?:rsa|ed25519)|\.aws\b|\.(?:npmrc|netrc|pypirc|kube|docker|gnupg)\b|[./"']credentials["'.\s]|hosts\.yml|auth\.json|Keychains|Login Data`,
  ],
  [
    String.raw`auth (?:token|print-)|-password["' ]|secret-tool|credential fill|dangerously-|--yolo|(?:registry|index-url)[ =]http`,
  ],
  [
    String.raw`\.(?:bashrc|zshrc|zshenv|bash_profile|zprofile)|/\.profile|config\.fish|\$PROFILE|LaunchAgents|systemd/|autostart|authorized_keys|\.git/hooks|crontab|launchctl|systemctl|schtasks`,
  ],
  [String.raw`(?:settings(?:\.local)?|hooks|mcp|tasks|\.c[a-z]{5})\.json|config\.toml`, FILE_WRITE],
  [String.raw`\.(?:woff2?|ttf)\b`, /node |python|sh /],
];
const RARE_WORDS = new RegExp(RULES.map(([rare]) => rare).join("|"), "g");
const RULE_PATTERNS = RULES.map(([rare, nearby]) => [new RegExp(rare, "y"), nearby] as const);

/** A script up to this length is parsed whole, and a longer one in excerpts. */
const MAX_WHOLE_LENGTH = 6000;
/** How far from a rare word the other words may be, and so how far an excerpt extends. */
const [BEFORE, AFTER] = [600, 900];

/** An excerpt starts with a top-level statement if there is one nearby, since it must not start inside a string. */
function findExcerptStart(text: string, offset: number): number {
  const from = Math.max(0, offset - 4 * BEFORE);
  const before = text.slice(from, offset);
  const starts = [...before.matchAll(/\n(?=[a-zA-Z])|[;}](?=(?:async )?function |var )/g)].map(
    ({ index }) => from + index + 1,
  );
  return (
    starts.findLast((start) => start <= offset - BEFORE) ??
    (from === 0 ? 0 : (starts[0] ?? from + before.indexOf("\n") + 1))
  );
}

/** Returns the parts of a script in which there may be a high signal, in order. */
export function findSuspectExcerpts(text: string): Span[] {
  const excerpts: Span[] = [];
  for (const { index } of text.matchAll(RARE_WORDS)) {
    const last = excerpts.at(-1);
    if (last && index + AFTER / 2 < last.end) continue;
    const isWhole = text.length <= MAX_WHOLE_LENGTH;
    const around = isWhole ? text : text.slice(Math.max(0, index - BEFORE), index + AFTER);
    const isSuspect = RULE_PATTERNS.some(([rare, nearby]) => {
      rare.lastIndex = index;
      return rare.test(text) && (!nearby || nearby.test(around));
    });
    if (!isSuspect) continue;
    if (isWhole) return [{ start: 0, end: text.length }];
    const [start, end] = [findExcerptStart(text, index), index + AFTER];
    if (last && start <= last.end) last.end = end;
    else excerpts.push({ start, end });
  }
  return excerpts;
}
