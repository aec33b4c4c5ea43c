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

interface LanguageFunctions {
  /** A quick filter. A file with no match cannot start a process or load code, so only its imports are read. */
  quickFilter: RegExp;
  /** The modules and global objects whose functions start processes. */
  processModules: ReadonlySet<string>;
  processFunctions: ReadonlyMap<string, ArgumentKind>;
  loadFunctions: ReadonlyMap<string, ArgumentKind>;
}

function indexByName(rows: Partial<Record<ArgumentKind, string>>): Map<string, ArgumentKind> {
  return new Map(
    Object.entries(rows).flatMap(([argumentKind, names]) =>
      names.split(" ").map((name) => [name, argumentKind as ArgumentKind]),
    ),
  );
}

const LANGUAGES: Record<ModuleLanguage, LanguageFunctions> = {
  javascript: {
    // Matches the names below and their modules, except for the harmless uses of `require`: `require("x")`,
    // `require.main ===` and prose. It also matches `\u` and `\x`, because an escape could hide any name.
    quickFilter:
      /child_process|\$\s*[`:]|\bexec\s*\([^()]{1,200},|cluster|execa|\bzx\b|shelljs|spawn|tinyexec|\b[Bb]un\b|Deno|Worker|[rR]equire(?!\(["'][^"'\\]*["']\)|\.main [!=]=| [a-z]{2,20} [a-z])\b|\beval\b|\bFunction\s*\(|\bvm\b|dlopen|Jiti|_load|_compile|module\.paths|["':]module["']|\\[ux]/,
    processModules: wordSet(
      "child_process cluster execa zx zx/globals shelljs cross-spawn nano-spawn tinyexec bun Bun Deno",
    ),
    processFunctions: indexByName({
      line: "exec execSync execaCommand execaCommandSync $",
      words: "spawn spawnSync execFile execFileSync execa execaSync Command x",
      file: "fork execaNode",
    }),
    loadFunctions: indexByName({
      module: "require __require createRequire import _load register",
      file: "Worker",
      code: "eval Function runInThisContext runInNewContext runInContext compileFunction Script _compile",
      any: "dlopen createJiti",
      folder: "chdir cd",
    }),
  },
  python: {
    quickFilter:
      /subprocess|system|popen|exec|eval|spawn|startfile|import_|__import__|runpy|runsource|importlib|\bimp\b|sys\b|site|__path__|DLL|cdll|plumbum|\bsh\b/,
    processModules: wordSet("subprocess os asyncio pexpect pty plumbum sh"),
    processFunctions: indexByName({
      line: "system popen getoutput getstatusoutput create_subprocess_shell startfile",
      words:
        "run call check_call check_output Popen create_subprocess_exec spawn execl execle execlp execlpe execv execve execvp execvpe " +
        "posix_spawn posix_spawnp",
      any: "spawnl spawnlp spawnv spawnvp",
    }),
    loadFunctions: indexByName({
      // Django's entry point imports every application that the settings list.
      module: "import_module __import__ run_module execute_from_command_line",
      file: "run_path spec_from_file_location SourceFileLoader load_source CDLL LoadLibrary",
      code: "exec eval runsource",
      path: "addsitedir",
      folder: "chdir",
    }),
  },
};

const PATH_GROWING_METHODS = wordSet("insert append extend");
/** These modules can start processes, but importing them is no sign that a file does. */
const GENERAL_PURPOSE_MODULES = wordSet("os asyncio bun");

/** Whether the text mentions anything that could start a process or load code. If not, it needs no full analysis. */
export function passesQuickFilter(text: string, language: ModuleLanguage): boolean {
  return LANGUAGES[language].quickFilter.test(text);
}

/**
 * Lists the functions that start a process, except `$`, `x` and `Command`, which are too ambiguous without an import.
 */
export function listProcessFunctionNames(language: ModuleLanguage): string[] {
  return [...LANGUAGES[language].processFunctions.keys()].filter((name) => /^[a-zP]\w\w/.test(name));
}

/** Returns a token's text without the quote that marks a string, and without a `node:` prefix. */
function toBareName(token = ""): string {
  return isString(token) ? token.slice(token.startsWith('"node:') ? 6 : 1) : token;
}

/**
 * Maps each alias of a known function or module to its real name: `spawn as run`, `spawn: run`,
 * `run = promisify(spawn)`.
 */
function findAliases(tokens: Tokens, isKnown: (name: string) => boolean): Map<string, string> {
  const { list, matchingBracket } = tokens;
  const aliases = new Map<string, string>();
  const requireMakers = new Set(["createRequire"]);
  for (const index of tokens.indexesByToken.get("createRequire") ?? [])
    if (list[index + 1] === "as" || list[index + 1] === ":") requireMakers.add(list[index + 2] ?? "");
  for (const index of findTokenIndexes(tokens, (token) => requireMakers.has(token) || isKnown(toBareName(token)))) {
    const token = list[index] ?? "";
    const isCalled = list[index + 1] === "(";
    if (isCalled && !requireMakers.has(token)) continue;
    const name = isCalled ? "require" : toBareName(token);
    if ((list[index + 1] === "as" || list[index + 1] === ":") && isName(list[index + 2]))
      aliases.set(list[index + 2] ?? "", name);
    if (list[index - 1] === "from" && isString(token)) aliases.set(list[index - 2] ?? "", name);
    // Go back over names, dots and brackets to the `=` of an assignment such as `run = util.promisify(cp.exec)`.
    let start = index - 1;
    while (
      start > index - 12 &&
      (/^[.()]$/.test(list[start] ?? "") || (isName(list[start]) && list[start] !== "typeof"))
    )
      start = list[start] === ")" ? Math.min(matchingBracket[start] ?? 0, start) - 1 : start - 1;
    const isMemberAccess = list[index + 1] === "." || (list[index + 1] === ")" && list[index + 2] === ".");
    if (list[start] === "=" && isName(list[start - 1]) && !isMemberAccess) aliases.set(list[start - 1] ?? "", name);
  }
  return aliases;
}

/**
 * Recognises a function that a host passes to its plugins for starting programs. No import reveals such a function, so
 * it is matched by the shape of the call: $`npm test`, or `api.exec("git", ["status"])`.
 */
function matchHostProcessFunction(tokens: Tokens, index: number, name: string): ArgumentKind | undefined {
  const { list, templateStarts, language } = tokens;
  if (name === "$" && templateStarts.has(index + 1)) return "line";
  if (name !== "exec" || language !== "javascript" || list[index + 1] !== "(") return undefined;
  const [first = -1, second = -1] = findItemStarts(tokens, index + 1);
  const isProgram = /^"\S+$/.test(list[first] ?? "");
  return (list[second] === "[" && (isProgram || !isString(list[first]))) || (isProgram && isName(list[second]))
    ? "words"
    : undefined;
}

export interface Callees {
  /** The indexes of the tokens that may name a known function. */
  candidateIndexes: number[];
  /** Returns the real name of the function at this token, if it starts a process or loads code. */
  identify(index: number): { name: string; argumentKind: ArgumentKind } | undefined;
  /** The file imports a module whose only purpose is to start processes, such as `child_process`. */
  importsProcessModule: boolean;
}

export function findCallees(tokens: Tokens): Callees {
  const { list, language } = tokens;
  const { processModules, processFunctions, loadFunctions } = LANGUAGES[language];
  const isPython = language === "python";
  const aliases = findAliases(
    tokens,
    (name) => processModules.has(name) || processFunctions.has(name) || loadFunctions.has(name),
  );
  const isImport = (index: number): boolean => {
    const token = list[index] ?? "";
    if (isPython && isString(token)) return /^(?:__import__|import_module)$/.test(list[index - 2] ?? "");
    if (isPython) return /^(?:import|from|,)$/.test(list[index - 1] ?? "");
    // `Bun` and `Deno` are globals, so a use such as `Bun.spawn` counts as the import.
    if (!isString(token)) return /^[BD]/.test(token) && processFunctions.has(list[index + 2] ?? "");
    return (
      /^(?:from|import)$/.test(list[index - 1] ?? "") ||
      (list[index - 1] === "(" && !/^(?:log|includes|has)$/.test(list[index - 2] ?? "") && token !== '"bun')
    );
  };
  const moduleIndexes = findTokenIndexes(tokens, (token) => processModules.has(toBareName(token)));
  const importedModules = [...new Set(moduleIndexes.filter(isImport).map((index) => toBareName(list[index])))];
  // In Python, a bare `run(...)` can only be a module's function after `from subprocess import ...`.
  const mayImportBareNames =
    !isPython || moduleIndexes.some((index) => list[index - 1] === "from" && !isString(list[index]));
  const importsNodeModule = ['"module', '"node:module']
    .flatMap((name) => tokens.indexesByToken.get(name) ?? [])
    .some((index) => list[index - 1] === "from" || list[index - 2] === "require");
  const identify: Callees["identify"] = (index) => {
    const token = list[index] ?? "";
    const isMember = list[index - 1] === ".";
    const alias = isMember ? undefined : aliases.get(token);
    // Calling the module itself, as with `cross-spawn`, works like `spawn`.
    const name = alias === undefined ? token : processModules.has(alias) ? "spawn" : alias;
    const receiver = isMember ? toBareName(list[index - 2] === ")" ? list[index - 3] : list[index - 2]) : undefined;
    if (list[index - 1] === "function" || list[index - 1] === "def") return undefined;
    const isSearchPath = receiver === "path" && (list[index - 3] !== "." || /sys$/.test(list[index - 4] ?? ""));
    if (isPython && isSearchPath && PATH_GROWING_METHODS.has(name)) return { name, argumentKind: "path" };
    // These names are common: `app.register(...)` and `model.eval()` load no code.
    const isUnrelated =
      name === "register"
        ? !importsNodeModule || (receiver ?? "module") !== "module"
        : receiver !== undefined && /^(?:eval|exec|import)$/.test(name) && !/^(?:global|builtins)/.test(receiver);
    const loadKind = isUnrelated ? undefined : loadFunctions.get(name);
    if (loadKind) return { name, argumentKind: loadKind };
    const argumentKind = importedModules.length > 0 ? processFunctions.get(name) : undefined;
    const isEventLoop =
      name === "run" && (receiver === undefined ? !importedModules.includes("subprocess") : receiver === "asyncio");
    const isFromProcessModule =
      receiver === undefined ? mayImportBareNames : processModules.has(aliases.get(receiver) ?? receiver);
    const startKind =
      argumentKind && isFromProcessModule && !isEventLoop
        ? argumentKind
        : matchHostProcessFunction(tokens, index, name);
    return startKind && { name, argumentKind: startKind };
  };
  const mayBeKnownFunction = (name: string): boolean =>
    aliases.has(name) ||
    processFunctions.has(name) ||
    loadFunctions.has(name) ||
    (isPython && PATH_GROWING_METHODS.has(name));
  return {
    candidateIndexes: findTokenIndexes(tokens, mayBeKnownFunction),
    identify,
    importsProcessModule: importedModules.some((name) => !GENERAL_PURPOSE_MODULES.has(name)),
  };
}
