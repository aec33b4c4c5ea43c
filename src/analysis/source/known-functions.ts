// Lists the JavaScript and Python functions that start a process or load code, and finds where a file uses them, even
// under another name (`import { spawn as run }`).

import { wordSet } from "../tables/word-lists.ts";
import { findItemStarts, findTokenIndexes, isName, isString, type ModuleLanguage, type Tokens } from "./tokens.ts";

/**
 * What a function's argument means.
 * - `line`: a command line for a shell, as in `exec("npm test")`.
 * - `words`: a program and its arguments, as in `spawn("npm", ["test"])`.
 * - `module`: a module name, as in `require(name)`.
 * - `file`: the path of a file to run, as in `fork(path)`.
 * - `code`: source text, as in `eval(text)`.
 * - `path`: a folder to import from, as in `sys.path.append(folder)`.
 * - `any`: code to run or load, in a form that is not analysed.
 * - `folder`: the new working folder, as in `chdir(folder)`.
 */
export type ArgumentKind = "line" | "words" | "module" | "file" | "code" | "path" | "any" | "folder";

interface Language {
  /** A quick filter. A file with no match cannot start a process or load code, so only its imports are read. */
  hint: RegExp;
  /** The modules and global objects whose functions start processes. */
  starters: ReadonlySet<string>;
  starting: ReadonlyMap<string, ArgumentKind>;
  loading: ReadonlyMap<string, ArgumentKind>;
}

function byName(rows: Partial<Record<ArgumentKind, string>>): Map<string, ArgumentKind> {
  return new Map(
    Object.entries(rows).flatMap(([takes, names]) => names.split(" ").map((name) => [name, takes as ArgumentKind])),
  );
}

const LANGUAGES: Record<ModuleLanguage, Language> = {
  javascript: {
    // Matches the names below and their modules, except for the harmless uses of `require`: `require("x")`,
    // `require.main ===` and prose. It also matches `\u` and `\x`, because an escape could hide any name.
    hint: /child_process|\$\s*[`:]|\bexec\s*\([^()]{1,200},|cluster|execa|\bzx\b|shelljs|spawn|tinyexec|\b[Bb]un\b|Deno|Worker|[rR]equire(?!\(["'][^"'\\]*["']\)|\.main [!=]=| [a-z]{2,20} [a-z])\b|\beval\b|\bFunction\s*\(|\bvm\b|dlopen|Jiti|_load|_compile|["':]module["']|\\[ux]/,
    starters: wordSet("child_process cluster execa zx zx/globals shelljs cross-spawn nano-spawn tinyexec bun Bun Deno"),
    starting: byName({
      line: "exec execSync execaCommand execaCommandSync $",
      words: "spawn spawnSync execFile execFileSync execa execaSync Command x",
      file: "fork execaNode",
    }),
    loading: byName({
      module: "require __require import _load register",
      file: "Worker",
      code: "eval Function runInThisContext runInNewContext runInContext compileFunction Script _compile",
      any: "dlopen createJiti",
      folder: "chdir cd",
    }),
  },
  python: {
    hint: /subprocess|system|popen|exec|eval|spawn|startfile|import_|__import__|runpy|importlib|\bimp\b|sys\b|site|__path__|DLL|cdll|plumbum|\bsh\b/,
    starters: wordSet("subprocess os asyncio pexpect pty plumbum sh"),
    starting: byName({
      line: "system popen getoutput getstatusoutput create_subprocess_shell startfile",
      words:
        "run call check_call check_output Popen create_subprocess_exec spawn execl execlp execv execve execvp execvpe " +
        "posix_spawn posix_spawnp",
      any: "spawnl spawnlp spawnv spawnvp",
    }),
    loading: byName({
      module: "import_module __import__ run_module",
      file: "run_path spec_from_file_location SourceFileLoader load_source CDLL LoadLibrary",
      code: "exec eval",
      path: "addsitedir",
      folder: "chdir",
    }),
  },
};

const GROWS_PATH = wordSet("insert append extend");
/** These modules can start processes, but importing them is no sign that a file does. */
const HAVE_OTHER_USES = wordSet("os asyncio bun");

export function mayStartOrLoad(text: string, language: ModuleLanguage): boolean {
  return LANGUAGES[language].hint.test(text);
}

/**
 * Lists the functions that start a process, except `$`, `x` and `Command`, which are too ambiguous without an import.
 */
export function listProcessFunctionNames(language: ModuleLanguage): string[] {
  return [...LANGUAGES[language].starting.keys()].filter((name) => /^[a-zP]\w\w/.test(name));
}

/** Returns a token's text without the quote that marks a string, and without a `node:` prefix. */
function bare(token = ""): string {
  return isString(token) ? token.slice(token.startsWith('"node:') ? 6 : 1) : token;
}

/**
 * Maps each alias of a known function or module to its real name: `spawn as run`, `spawn: run`,
 * `run = promisify(spawn)`.
 */
function aliasesIn(tokens: Tokens, isKnown: (name: string) => boolean): Map<string, string> {
  const { all, partner } = tokens;
  const aliases = new Map<string, string>();
  for (const at of findTokenIndexes(tokens, (token) => token === "createRequire" || isKnown(bare(token)))) {
    const token = all[at] ?? "";
    const name = token === "createRequire" ? "require" : bare(token);
    if (all[at + 1] === "(" && token !== "createRequire") continue;
    if ((all[at + 1] === "as" || all[at + 1] === ":") && isName(all[at + 2])) aliases.set(all[at + 2] ?? "", name);
    if (all[at - 1] === "from" && isString(token)) aliases.set(all[at - 2] ?? "", name);
    // Go back over names, dots and brackets to the `=` of an assignment such as `run = util.promisify(cp.exec)`.
    let start = at - 1;
    while (start > at - 12 && (/^[.()]$/.test(all[start] ?? "") || (isName(all[start]) && all[start] !== "typeof")))
      start = all[start] === ")" ? Math.min(partner[start] ?? 0, start) - 1 : start - 1;
    const isOwner = all[at + 1] === "." || (all[at + 1] === ")" && all[at + 2] === ".");
    if (all[start] === "=" && isName(all[start - 1]) && !isOwner) aliases.set(all[start - 1] ?? "", name);
  }
  return aliases;
}

/**
 * Recognises a function that a host passes to its plugins for starting programs. No import reveals such a function, so
 * it is matched by the shape of the call: $`npm test`, or `api.exec("git", ["status"])`.
 */
function handedStarterAt(tokens: Tokens, place: number, name: string): ArgumentKind | undefined {
  const { all, templates, language } = tokens;
  if (name === "$" && templates.has(place + 1)) return "line";
  if (name !== "exec" || language !== "javascript" || all[place + 1] !== "(") return undefined;
  const [first = -1, second = -1] = findItemStarts(tokens, place + 1);
  const isProgram = /^"\S+$/.test(all[first] ?? "");
  return (all[second] === "[" && (isProgram || !isString(all[first]))) || (isProgram && isName(all[second]))
    ? "words"
    : undefined;
}

export interface Callees {
  /** The indexes of the tokens that may name a known function. */
  places: number[];
  /** Returns the real name of the function at this token, if it starts a process or loads code. */
  at(place: number): { name: string; takes: ArgumentKind } | undefined;
  /** The file imports a module whose only purpose is to start processes, such as `child_process`. */
  hasStarter: boolean;
}

export function findCallees(tokens: Tokens): Callees {
  const { all, language } = tokens;
  const { starters, starting, loading } = LANGUAGES[language];
  const isPython = language === "python";
  const aliases = aliasesIn(tokens, (name) => starters.has(name) || starting.has(name) || loading.has(name));
  const isImport = (at: number): boolean => {
    const token = all[at] ?? "";
    if (isPython) return !isString(token) && /^(?:import|from|,)$/.test(all[at - 1] ?? "");
    // `Bun` and `Deno` are globals, so a use such as `Bun.spawn` counts as the import.
    if (!isString(token)) return /^[BD]/.test(token) && starting.has(all[at + 2] ?? "");
    return (
      /^(?:from|import)$/.test(all[at - 1] ?? "") ||
      (all[at - 1] === "(" && !/^(?:log|includes|has)$/.test(all[at - 2] ?? "") && token !== '"bun')
    );
  };
  const ofStarters = findTokenIndexes(tokens, (token) => starters.has(bare(token)));
  const imported = [...new Set(ofStarters.filter(isImport).map((at) => bare(all[at])))];
  // In Python, a bare `run(...)` can only be a module's function after `from subprocess import ...`.
  const takesNames = !isPython || ofStarters.some((at) => all[at - 1] === "from" && !isString(all[at]));
  const importsModule = ['"module', '"node:module']
    .flatMap((name) => tokens.places.get(name) ?? [])
    .some((at) => all[at - 1] === "from" || all[at - 2] === "require");
  const at: Callees["at"] = (place) => {
    const written = all[place] ?? "";
    const isMember = all[place - 1] === ".";
    const alias = isMember ? undefined : aliases.get(written);
    // Calling the module itself, as with `cross-spawn`, works like `spawn`.
    const name = alias === undefined ? written : starters.has(alias) ? "spawn" : alias;
    const owner = isMember ? bare(all[place - 2] === ")" ? all[place - 3] : all[place - 2]) : undefined;
    if (all[place - 1] === "function" || all[place - 1] === "def") return undefined;
    const isSearchPath = owner === "path" && (all[place - 3] !== "." || /sys$/.test(all[place - 4] ?? ""));
    if (isPython && isSearchPath && GROWS_PATH.has(name)) return { name, takes: "path" };
    // These names are common: `app.register(...)` and `model.eval()` load no code.
    const isOthers =
      name === "register"
        ? !importsModule || (owner ?? "module") !== "module"
        : owner !== undefined && /^(?:eval|exec|import)$/.test(name) && !/^(?:global|builtins)/.test(owner);
    const loads = isOthers ? undefined : loading.get(name);
    if (loads) return { name, takes: loads };
    const takes = imported.length > 0 ? starting.get(name) : undefined;
    const isEventLoop =
      name === "run" && (owner === undefined ? !imported.includes("subprocess") : owner === "asyncio");
    const isOwn = owner === undefined ? takesNames : starters.has(aliases.get(owner) ?? owner);
    const starts = takes && isOwn && !isEventLoop ? takes : handedStarterAt(tokens, place, name);
    return starts && { name, takes: starts };
  };
  const mayBe = (name: string): boolean =>
    aliases.has(name) || starting.has(name) || loading.has(name) || (isPython && GROWS_PATH.has(name));
  return {
    places: findTokenIndexes(tokens, mayBe),
    at,
    hasStarter: imported.some((name) => !HAVE_OTHER_USES.has(name)),
  };
}
