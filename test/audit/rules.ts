// The rules that the source is held to. Each gives what one file does against it.
import { posix } from "node:path";
import { javascriptImports } from "../../src/formats/javascript/imports.ts";
import { Lexer } from "../../src/formats/javascript/lexer.ts";

const LAYERS = [
  ["main.ts"],
  ["commands"],
  ["output", "baseline"],
  ["entries"],
  ["readers"],
  ["analysis"],
  ["formats"],
  ["machine"],
  ["memo.ts"],
];
const ENTRIES_LAYER = 3;

/** Names that reach outside the process, and the only files that may use each. */
const RESTRICTED = [
  [/^(fetch|WebSocket|EventSource|XMLHttpRequest|eval|globalThis|global|binding|dlopen|getBuiltinModule)$/, /^$/],
  [/^(spawn|execFile|fork)(Sync)?$|^execSync$/, /^src\/machine\/git\/run\.ts$/],
  [
    /^(writeFile|appendFile|mkdir|rename|unlink|rm|truncate|chmod|symlink|copyFile|cp)(Sync)?$|^createWriteStream$/,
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

const layerOf = (path) => LAYERS.findIndex((names) => names.includes(path.split("/")[1]));

/** `page` is docs/what-it-reads.md. */
export function violations(path, text, page) {
  const found = [];
  const isExplained = (name) => page.includes(`| \`${name}\` |`);
  const isLauncher = path.startsWith("bin/");
  // A type import points somewhere too.
  const { specifiers, computed } = javascriptImports(text.replaceAll("import type ", "import "));
  if (computed && !isLauncher) found.push("a computed import");
  if (layerOf(path) === -1 && !isLauncher) found.push("a folder that is in no layer");
  for (const specifier of specifiers) {
    const target = posix.join(posix.dirname(path), specifier);
    if (!specifier.startsWith(".")) {
      if (!isExplained(specifier)) found.push(`unexplained module ${specifier}`);
    } else if (layerOf(target) < layerOf(path)) found.push(`an import against the layering: ${target}`);
    else if (layerOf(path) < ENTRIES_LAYER && layerOf(target) === ENTRIES_LAYER + 1 && !target.endsWith("/reader.ts")) {
      found.push(`raw text above entries: ${target}`);
    }
  }
  const tokens = tokensOf(text);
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
