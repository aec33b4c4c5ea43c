// The constraints on each source file: which layers it may import, and which capabilities it may use.
import { Lexer } from "../../src/parsers/javascript/lexer.ts";
import { listImports } from "./imports.ts";

/**
 * A file may import its own layer and those below it. A file's layer is the longest of these that its path starts with.
 */
const LAYERS = [
  "cli/",
  "workflows/",
  "output/",
  "search/",
  "rank/",
  "evidence/",
  "approvals/",
  "cache/",
  "store/",
  "compare/",
  "scan/",
  "risk/",
  "redact/",
  "readers/",
  "readers/shared/",
  "readers/api/",
  "analysis/",
  "parsers/",
  "machine/",
  "memo.ts",
  "model/",
];

/**
 * These layers print or store text, so they must not import the readers or the analysis, whose text is not redacted.
 */
const REDACTED_LAYERS = ["cli/", "workflows/", "output/", "cache/", "store/"];

/** Only cli/ may use the terminal. */
const TERMINAL_FILES = ["src/machine/terminal.ts", "src/machine/prompt.ts"];

/** Format 1 did not store one fact about a tool, so its reader has to name the tool. So does `init`'s help. */
const MAY_NAME_TOOLS = ["src/store/format-1.ts", "src/cli/commands/init.ts"];

/** Identifiers that reach outside the process, each with the only files that may use them. */
const RESTRICTED_NAMES = [
  [/^(fetch|WebSocket|EventSource|XMLHttpRequest|globalThis|global|binding|dlopen)$/, /^$/],
  [/^getBuiltinModule$/, /^bin\/snare\.mjs$/],
  [/^console$/, /^bin\//],
  [/^(eval|Worker)$/, /^src\/machine\/git\/process\/sync-process\.ts$/],
  [/^(spawn|execFile|fork)(Sync)?$|^execSync$/, /^src\/machine\/git\/process\/(run-git|sync-process)\.ts$/],
  [
    /^(writeFile|appendFile|mkdir|rename|unlink|rm|truncate|f?chmod|f?chown|symlink|copyFile|cp)(Sync)?$|^createWriteStream$/,
    /^src\/store\/(data-files|lock)\.ts$/,
  ],
];
const MAY_READ_ENVIRONMENT = ["src/machine/local-machine.ts", "src/machine/git/process/run-git.ts"];

/** How to recognise a tool whose name is also an ordinary word. Shared code may name git, which is a program too. */
const TOOL_MENTIONS = {
  cursor: /\.cursor\b|^cursor$|CURSOR_/,
  continue: /\.continue\b|CONTINUE_/,
  pi: /\.pi\b|^pi$|\bPI_/,
  zed: /\bzed\b|\bZED_/i,
  cline: /\bcline/i,
  superset: /\.superset\b|SUPERSET_/,
  git: /(?!)/,
  // A risk signal recognises the commands that install a service.
  systemd: /(?!)/,
};

function tokenize(text) {
  const lexer = new Lexer(text);
  const tokens = [];
  for (let token = lexer.next(); token.kind !== "end"; token = lexer.next()) tokens.push(token);
  return tokens;
}

function findLayer(path) {
  return LAYERS.filter((layer) => path.startsWith(`src/${layer}`)).sort((a, b) => b.length - a.length)[0];
}

function mentionsTool({ kind, text }, tool) {
  const mention = TOOL_MENTIONS[tool] ?? new RegExp(tool, "i");
  return (kind === "string" || (kind === "name" && text !== "cursor")) && mention.test(text);
}

function* checkImports(path, text, isDocumented) {
  const layer = findLayer(path);
  const { files, modules, hasComputedImport } = listImports(path, text);
  if (path.startsWith("src/")) {
    if (hasComputedImport) yield "a computed import";
    if (!layer) yield "a folder that is in no layer";
  }
  for (const name of modules) if (!isDocumented(name)) yield `undocumented module ${name}`;
  for (const target of files) {
    if (LAYERS.indexOf(findLayer(target)) < LAYERS.indexOf(layer)) yield `an import from a higher layer: ${target}`;
    else if (REDACTED_LAYERS.includes(layer) && /^src\/(readers|analysis)\//.test(target))
      yield `an import of unredacted text: ${target}`;
    else if (TERMINAL_FILES.includes(target) && layer !== "cli/" && layer !== "machine/")
      yield "the terminal is used outside cli/";
  }
}

/** A type assertion that contains `Safe`, as in `as Safe[]`, or a type guard that claims it, would bypass redaction. */
function assertsSafe(tokens) {
  const continuesType = ({ kind, text }) => kind === "name" || ["|", "<", "[", "(", ","].includes(text);
  return tokens.some(({ kind, text }, index) => {
    if (kind !== "name" || (text !== "as" && text !== "is")) return false;
    const rest = tokens.slice(index + 1, index + 12);
    const end = rest.findIndex((token) => !continuesType(token));
    return rest.slice(0, end === -1 ? undefined : end).some((token) => token.text === "Safe");
  });
}

function* checkNames(path, tokens, isDocumented) {
  for (const [index, { kind, text: name }] of tokens.entries()) {
    if (kind !== "name") continue;
    const [previous, next, second, fourth] = [-1, 1, 2, 4].map((offset) => tokens[index + offset]?.text);
    if (RESTRICTED_NAMES.some(([names, files]) => names.test(name) && !files.test(path))) yield `${name} is used`;
    // `machine.env("NAME")`
    if (name === "env" && next === "(" && tokens[index + 2].kind === "string" && !isDocumented(second))
      yield `undocumented variable ${second}`;
    if (name !== "process" || previous === "." || next === ":") continue;
    // `process.env.NAME` or `process.env["NAME"]`
    const readsOneVariable =
      next === "." && second === "env" && (tokens[index + 3].text === "." || tokens[index + 4].kind === "string");
    if (readsOneVariable && !isDocumented(fourth)) yield `undocumented variable ${fourth}`;
    else if ((second === "env" && !MAY_READ_ENVIRONMENT.includes(path)) || (next !== "." && next !== "["))
      yield "the environment is read outside the machine";
  }
}

/**
 * Lists the constraints that a file breaks. `page` is the text of docs/what-it-reads.md, and `tools` are tool names.
 */
export function findViolations(path, text, { page, tools }) {
  const isDocumented = (name) => page.includes(`| \`${name}\` |`);
  const layer = findLayer(path);
  const tokens = tokenize(text);
  const violations = [...checkImports(path, text, isDocumented), ...checkNames(path, tokens, isDocumented)];
  // The formatter indents everything below the top level. A constant table is filled where it is declared, so an empty
  // collection is a cache.
  if (/^(export )?(let |const .* = (new (Weak)?(Map|Set)(<.*>)?\(\)|\[\]|\{\});)/m.test(text))
    violations.push("state at module level");
  if (layer === "model/" && tokens.some((token) => ["function", "=>", "class"].includes(token.text)))
    violations.push("logic in the model");
  if (layer !== "redact/" && assertsSafe(tokens)) violations.push("Safe text is made outside redact/");
  if (layer !== "readers/" && !MAY_NAME_TOOLS.includes(path)) {
    const mentioned = tools.find((tool) => tokens.some((token) => mentionsTool(token, tool)));
    if (mentioned) violations.push(`a shared file names ${mentioned}`);
  }
  return violations;
}
