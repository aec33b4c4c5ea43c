// Picks the parts of a script that are worth parsing when a whole machine is accepted at once. Parsing everything would
// take several times as long as the scan, and few files have the words that a high signal needs.
//
// A changed script is parsed in full, and so is a script in `audit`, up to the limit in rank/entry-signals.ts.
//
// The baseline may therefore lack a signal that a script had when it was accepted. If the script is edited later and
// its old text cannot be found, that signal is reported once as new. A host that the script already mentioned is not.
import { memo } from "../memo.ts";
import type { Span } from "../redact/text/layout.ts";

const NETWORK =
  /fetch\(|curl |wget |urlopen|urlretrieve|requests\.|https?["'.:]|HTTP|axios|httpx|Invoke-|\bnc |[sS]ocket/;
const DECODING = /[bB](?:ase)?(?:64|85)|atob|hex|decompress|CharCode|chr\(|\\x[\da-f]{2}\\x/;
const EVALUATION =
  /\beval\b|(?<![.\w])exec ?\(|Function ?\(|runIn\w+Context|\| *(?:sudo|\w*sh|iex|node|python3?)\b|\biex\b|IEX|Invoke-Expr|powershell/;
const FILE_RUN =
  /chmod|<\(|-c "\$\(|Start-Process|\bstart |nohup|\b(?:sh|bash|node|python3?) ["$/.]|spawn|execFile|subprocess\./;
const FILE_WRITE = /[wW]rite|>>? *["$~]|\b(?:cp|mv|tee) |[cC]opy|append|open[( ]|-Content/;

function anyOf(...patterns: RegExp[]): RegExp {
  return new RegExp(patterns.map(({ source }) => source).join("|"));
}

/**
 * Each rule has words that are rare in ordinary code, separated by commas. It may also have a pattern that must match
 * near the word. A word has at least four characters.
 */
const RULES: readonly [words: string, nearby?: RegExp][] = [
  [
    "curl ,wget ,Invoke-Web,Invoke-Rest,irm ,iwr ,DownloadString,DownloadFile,urlcache,git clone",
    anyOf(EVALUATION, FILE_RUN, /@|-T |env/),
  ],
  ["eval ,eval(,eval),Function(,runInThis,runInNew,exec(", anyOf(NETWORK, DECODING)],
  [
    `base64 -,xxd -,FromBase64,-enc ,-EncodedC,b64decode,atob(,base64",base64'`,
    anyOf(EVALUATION, FILE_RUN, /execSync|system\(/),
  ],
  ["chmod,urlretrieve,createWriteStream,0755,0o755", /fetch\(|urlopen|urlretrieve|https?\.[gG]et/],
  [
    "process.env),process.env ,process.env;,environ),environ.items,environ.copy,printenv,env |,(env),Environ(,ENV.to_",
    NETWORK,
  ],
  [`bin/sh,bin/bash,("sh",('sh',("bash",('bash'`, /[sS]ocket|connect\(|Dial\(/],
  ["/dev/tcp,mkfifo,ncat ,nc -,socat ,import(\"http,import('http,install http,-A http"],
  [
    ".ssh,id_rsa,id_ed25519,.aws,.npmrc,.netrc,.pypirc,.kube,.docker/,.gnupg,.credentials.,git-credentials,hosts.yml,auth.json",
  ],
  ["Keychains,Login Data,auth token,auth print-,generic-password,internet-password,secret-tool,credential fill"],
  [`"auth",'auth'`, /\bgh\b/],
  ["dangerously-,--yolo,registry http,registry=http,index-url,INDEX_URL=,C_BASE_URL=,I_BASE_URL=,hooksPath,mcp add"],
  [".bashrc,.zshrc,.zshenv,.bash_profile,.zprofile,/.profile,config.fish,$PROFILE,authorized_keys,.git/hooks"],
  ["LaunchAgents,systemd/,/autostart,crontab,launchctl,systemctl,schtasks"],
  ["settings.json,settings.local,hooks.json,mcp.json,tasks.json,config.toml", FILE_WRITE],
  [
    ".woff,.ttf,.otf,.eot,.png,.jpg,.gif,.ico,.svg",
    /(?:node|python3?|sh) \S*\.(?:woff|[ot]tf|eot|png|jpg|gif|ico|svg)/,
  ],
];

/** Hashes the last four characters that were read, which `window` holds in its four bytes, to 16 bits. */
function hashWindow(window: number): number {
  return Math.imul(window, 0x9e3779b1) >>> 16;
}

function indexWords(): { isStart: Uint8Array; wordsByStart: Map<number, { word: string; nearby?: RegExp }[]> } {
  const [isStart, wordsByStart] = [new Uint8Array(1 << 16), new Map()];
  for (const [words, nearby] of RULES) {
    for (const word of words.split(",")) {
      const start = Buffer.from(word).readInt32BE();
      isStart[hashWindow(start)] = 1;
      memo(wordsByStart, start, () => []).push({ word, nearby });
    }
  }
  return { isStart, wordsByStart };
}
const WORDS = indexWords();

/** Finds the rare words in a text. A regular expression of so many alternatives takes ten times as long. */
function findRareWords(text: string): { index: number; nearby?: RegExp }[] {
  const { isStart, wordsByStart } = WORDS;
  const found = [];
  let window = 0;
  for (let at = 0; at < text.length; at++) {
    window = (window << 8) | (text.charCodeAt(at) & 0xff);
    if (isStart[hashWindow(window)] === 0) continue;
    for (const { word, nearby } of wordsByStart.get(window) ?? [])
      if (text.startsWith(word, at - 3)) found.push({ index: at - 3, nearby });
  }
  return found;
}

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
  for (const { index, nearby } of findRareWords(text)) {
    const last = excerpts.at(-1);
    if (last && index + AFTER / 2 < last.end) continue;
    const isWhole = text.length <= MAX_WHOLE_LENGTH;
    if (nearby && !nearby.test(isWhole ? text : text.slice(Math.max(0, index - BEFORE), index + AFTER))) continue;
    if (isWhole) return [{ start: 0, end: text.length }];
    const [start, end] = [findExcerptStart(text, index), index + AFTER];
    if (last && start <= last.end) last.end = end;
    else excerpts.push({ start, end });
  }
  return excerpts;
}
