// The rules that the source is held to. Each gives what one file does against it.
import { posix } from "node:path";
import { findJavascriptImports } from "../../src/parsers/javascript/imports.ts";
import { Lexer } from "../../src/parsers/javascript/lexer.ts";

/** Top first. A path is in the longest of these that it starts with. */
const LAYERS = [
  "main.ts",
  "commands/",
  "output/",
  "footprint/",
  "baseline/",
  "entries/",
  "readers/walker/",
  "readers/",
  "readers/kit/",
  "analysis/",
  "formats/",
  "machine/",
  "memo.ts",
  "model/",
];
const ENTRIES_LAYER = LAYERS.indexOf("entries/");
const TOOLS_LAYER = LAYERS.indexOf("readers/");

/** Format 1 left one fact about a tool unsaid, and its reader supplies it. */
const MAY_NAME_TOOLS = ["src/baseline/format-1.ts"];

/** Names that reach outside the process, and the only files that may use each. */
const RESTRICTED = [
  [/^(fetch|WebSocket|EventSource|XMLHttpRequest|globalThis|global|binding|dlopen)$/, /^$/],
  [/^getBuiltinModule$/, /^bin\/snare\.mjs$/],
  [/^(eval|Worker)$/, /^src\/machine\/git\/conversation\.ts$/],
  [/^(spawn|execFile|fork)(Sync)?$|^execSync$/, /^src\/machine\/git\/(run|conversation)\.ts$/],
  [
    /^(writeFile|appendFile|mkdir|rename|unlink|rm|truncate|f?chmod|f?chown|symlink|copyFile|cp)(Sync)?$|^createWriteStream$/,
    /^src\/baseline\/(data-files|lock)\.ts$/,
  ],
];
const READS_ENVIRONMENT = ["src/machine/local.ts", "src/machine/git/run.ts"];

function tokensOf(text) {
  const lexer = new Lexer(text);
  const tokens = [];
  for (let token = lexer.next(); token.kind !== "end"; token = lexer.next()) tokens.push(token);
  return tokens;
}

function layerOf(path) {
  const matches = LAYERS.filter((layer) => path.startsWith(`src/${layer}`));
  return LAYERS.indexOf(matches.sort((a, b) => b.length - a.length)[0]);
}

/** Names that are also words, or parts of words. `diff` and the analysis know git as a program, and not as a tool. */
const MENTIONS = {
  cursor: /\.cursor\b|^cursor$|CURSOR_/,
  continue: /\.continue\b|CONTINUE_/,
  pi: /\.pi\b|^pi$|\bPI_/,
  zed: /\bzed\b|\bZED_/i,
  cline: /\bcline/i,
  git: /(?!)/,
};

function namesTool({ kind, text }, tool) {
  const mention = MENTIONS[tool] ?? new RegExp(tool, "i");
  return (kind === "string" || (kind === "name" && text !== "cursor")) && mention.test(text);
}

/** `page` is docs/what-it-reads.md, and `tools` are the tools' names. */
export function violations(path, text, { page, tools }) {
  const found = [];
  const isExplained = (name) => page.includes(`| \`${name}\` |`);
  const isLauncher = path.startsWith("bin/");
  // A type import points somewhere too.
  const { specifiers, computed } = findJavascriptImports(text.replaceAll("import type ", "import "));
  if (computed && !isLauncher) found.push("a computed import");
  if (layerOf(path) === -1 && !isLauncher) found.push("a folder that is in no layer");
  for (const specifier of specifiers) {
    const target = posix.join(posix.dirname(path), specifier);
    if (!specifier.startsWith(".")) {
      if (!isExplained(specifier)) found.push(`unexplained module ${specifier}`);
    } else if (layerOf(target) < layerOf(path)) found.push(`an import against the layering: ${target}`);
    else if (layerOf(path) < ENTRIES_LAYER && /^src\/(readers|analysis)\//.test(target)) {
      found.push(`raw text above entries: ${target}`);
    }
  }
  // The formatter indents all that is not at the top level. A table has its rows from the start; a cache has none.
  if (/^(export )?(let |const .* = (new (Weak)?(Map|Set)(<.*>)?\(\)|\[\]|\{\});)/m.test(text))
    found.push("state at module level");
  const tokens = tokensOf(text);
  if (path.startsWith("src/model/") && tokens.some(({ text }) => ["function", "=>", "class"].includes(text)))
    found.push("logic in the model");
  if (layerOf(path) !== TOOLS_LAYER && !MAY_NAME_TOOLS.includes(path)) {
    const named = tools.find((tool) => tokens.some((token) => namesTool(token, tool)));
    if (named) found.push(`a shared file names ${named}`);
  }
  for (const [index, { kind, text: name }] of tokens.entries()) {
    const [before, next, after, last] = [-1, 1, 2, 4].map((offset) => tokens[index + offset]?.text);
    if (kind !== "name") continue;
    if (RESTRICTED.some(([names, files]) => names.test(name) && !files.test(path))) found.push(`${name} is used`);
    if (name === "env" && next === "(" && tokens[index + 2].kind === "string" && !isExplained(after))
      found.push(`unexplained variable ${after}`);
    if (name !== "process" || before === "." || next === ":") continue;
    const isNamed =
      next === "." && after === "env" && (tokens[index + 3].text === "." || tokens[index + 4].kind === "string");
    if (isNamed && !isExplained(last)) found.push(`unexplained variable ${last}`);
    else if ((after === "env" && !READS_ENVIRONMENT.includes(path)) || (next !== "." && next !== "["))
      found.push("the environment is read outside the machine");
  }
  return found;
}
