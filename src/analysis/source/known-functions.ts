// The functions of JavaScript and Python that start a process or load code, under whatever name a file gives them.

import { wordSet } from "../tables/word-lists.ts";
import { findItemStarts, findTokenIndexes, isName, isString, type ModuleLanguage, type Tokens } from "./tokens.ts";

/**
 * What a function takes: a `line` for a shell or a program's `words`; a `module` as an import names it, a `file`, the `code`
 * itself or a `path` to import from; or `any` of those, in a way that is not followed. One takes the `folder` to go on in.
 */
export type ArgumentKind = "line" | "words" | "module" | "file" | "code" | "path" | "any" | "folder";

interface Language {
  /** A file without a match can do neither, and is not read further. */
  hint: RegExp;
  /** The modules and objects that start processes, and their functions. */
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
/** These are mostly imported for something else. */
const HAVE_OTHER_USES = wordSet("os asyncio bun");

export function mayStartOrLoad(text: string, language: ModuleLanguage): boolean {
  return LANGUAGES[language].hint.test(text);
}

/** The names of the functions that start a process, less those that are too common to be known without an import. */
export function listProcessFunctionNames(language: ModuleLanguage): string[] {
  return [...LANGUAGES[language].starting.keys()].filter((name) => /^[a-zP]\w\w/.test(name));
}

function bare(token = ""): string {
  return isString(token) ? token.slice(token.startsWith('"node:') ? 6 : 1) : token;
}

/** The other names that a function or a module goes by: `spawn as run`, `spawn: run`, `run = promisify(spawn)`. */
function aliasesIn(tokens: Tokens, isKnown: (name: string) => boolean): Map<string, string> {
  const { all, partner } = tokens;
  const aliases = new Map<string, string>();
  for (const at of findTokenIndexes(tokens, (token) => token === "createRequire" || isKnown(bare(token)))) {
    const token = all[at] ?? "";
    const name = token === "createRequire" ? "require" : bare(token);
    if (all[at + 1] === "(" && token !== "createRequire") continue;
    if ((all[at + 1] === "as" || all[at + 1] === ":") && isName(all[at + 2])) aliases.set(all[at + 2] ?? "", name);
    if (all[at - 1] === "from" && isString(token)) aliases.set(all[at - 2] ?? "", name);
    let start = at - 1;
    while (start > at - 12 && (/^[.()]$/.test(all[start] ?? "") || (isName(all[start]) && all[start] !== "typeof")))
      start = all[start] === ")" ? Math.min(partner[start] ?? 0, start) - 1 : start - 1;
    const isOwner = all[at + 1] === "." || (all[at + 1] === ")" && all[at + 2] === ".");
    if (all[start] === "=" && isName(all[start - 1]) && !isOwner) aliases.set(all[start - 1] ?? "", name);
  }
  return aliases;
}

/**
 * A host hands its plugins a way to start programs, which no import shows. It is known by its shape: a template after `$`, or
 * an `exec` that is given a program and then its arguments.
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
  /** The places that are worth asking about. */
  places: number[];
  /** The function that the name at this place stands for, if it starts or loads anything. */
  at(place: number): { name: string; takes: ArgumentKind } | undefined;
  /** The file imports a module whose whole use is to start processes. */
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
    if (!isString(token)) return /^[BD]/.test(token) && starting.has(all[at + 2] ?? "");
    return (
      /^(?:from|import)$/.test(all[at - 1] ?? "") ||
      (all[at - 1] === "(" && !/^(?:log|includes|has)$/.test(all[at - 2] ?? "") && token !== '"bun')
    );
  };
  const ofStarters = findTokenIndexes(tokens, (token) => starters.has(bare(token)));
  const imported = [...new Set(ofStarters.filter(isImport).map((at) => bare(all[at])))];
  const takesNames = !isPython || ofStarters.some((at) => all[at - 1] === "from" && !isString(all[at]));
  const importsModule = ['"module', '"node:module']
    .flatMap((name) => tokens.places.get(name) ?? [])
    .some((at) => all[at - 1] === "from" || all[at - 2] === "require");
  const at: Callees["at"] = (place) => {
    const written = all[place] ?? "";
    const isMember = all[place - 1] === ".";
    const alias = isMember ? undefined : aliases.get(written);
    const name = alias === undefined ? written : starters.has(alias) ? "spawn" : alias;
    const owner = isMember ? bare(all[place - 2] === ")" ? all[place - 3] : all[place - 2]) : undefined;
    if (all[place - 1] === "function" || all[place - 1] === "def") return undefined;
    const isSearchPath = owner === "path" && (all[place - 3] !== "." || /sys$/.test(all[place - 4] ?? ""));
    if (isPython && isSearchPath && GROWS_PATH.has(name)) return { name, takes: "path" };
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
