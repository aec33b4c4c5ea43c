// Finds the modules that Python source imports. A small tokenizer tells code from comments and strings.
import { isWordCharacter, skipWhile } from "./common/characters.ts";
import { findLineEnd } from "./common/position.ts";
import type { Imports } from "./javascript/imports.ts";

const MODULE_LOADERS = new Set(["import_module", "__import__", "run_module"]);
const CODE_LOADERS = new Set(["run_path", "spec_from_file_location", "exec"]);
/** The functions of frameworks that import the module, or the member of a module, which a string names. */
const FRAMEWORK_LOADERS = new Set([
  "import_string",
  "from_object",
  "config_from_object",
  "load_object",
  "resolve_name",
  "locate",
]);
/** Matches a variable whose value is a Python module that a framework imports, such as DJANGO_SETTINGS_MODULE. */
const MODULE_VARIABLE = /^(?:\w+_(?:SETTINGS|CONFIG)_MODULE|(?:FLASK|QUART|CELERY|UVICORN)_APP|PYTEST_PLUGINS)$/;
const MAX_NAME_LENGTH = 1000;
const NEWLINE = "\n";
const STRING_PREFIX = '"';

/**
 * Returns the module that a framework imports for a text. That is either an application, as in `shop.web:app`, or any
 * dotted name if `key`, the word before it, is a function, a variable or an option that takes one.
 */
export function findNamedModule(text: string, key = ""): string | undefined {
  const [, name, member] =
    (text.length < MAX_NAME_LENGTH && /^([A-Za-z_][\w.]*)(?::([A-Za-z_][\w.]*)(?:\(.*\))?)?$/.exec(text)) || [];
  if (name === undefined) return undefined;
  // Without a dot, the text is more often the name of a task, such as `test:unit`.
  const isApplication = member !== undefined && (name.includes(".") || /app|api|server|main|mcp/i.test(member));
  const takesModule = FRAMEWORK_LOADERS.has(key) || MODULE_VARIABLE.test(key) || /^(?:--settings|--app)$/.test(key);
  return isApplication || takesModule ? name : undefined;
}

/** Returns dotted names, with a leading dot per relative level. `from a import b` yields both `a` and `a.b`. */
export function findPythonImports(text: string): Imports {
  const imports: Imports = { specifiers: [], computed: false };
  const next = createPythonTokenizer(text);
  let parent: string | undefined;
  let token = next();
  let lastWord = "";

  function readDottedName(): string {
    let name = "";
    let wantsName = true;
    while (token === "." || (wantsName && isNameCharacter(token.charAt(0)) && token !== "import")) {
      wantsName = token === ".";
      name += token;
      token = next();
    }
    return name.slice(0, MAX_NAME_LENGTH);
  }

  while (token !== "") {
    const keyword = token;
    token = next();
    const isString = keyword.startsWith(STRING_PREFIX);
    const namedModule = isString ? findNamedModule(keyword.slice(1), lastWord) : undefined;
    if (isString || isNameCharacter(keyword.charAt(0))) lastWord = keyword.slice(Number(isString));
    if (namedModule !== undefined) imports.specifiers.push(namedModule);
    else if (keyword === "from") {
      parent = readDottedName();
      if (token !== "import") parent = undefined;
      else imports.specifiers.push(parent);
    } else if (keyword === "import") {
      const prefix = parent === undefined || parent.endsWith(".") ? (parent ?? "") : `${parent}.`;
      while (token !== NEWLINE && token !== ";" && token !== "") {
        const isAlias = token === "as";
        if (isAlias) token = next();
        const name = readDottedName();
        if (token === "*" && parent !== undefined) imports.starImports = [...(imports.starImports ?? []), parent];
        if (name === "") token = next();
        else if (!isAlias) imports.specifiers.push(prefix + name);
      }
      parent = undefined;
    } else if (MODULE_LOADERS.has(keyword) && token === "(") {
      token = next();
      if (token.startsWith(STRING_PREFIX) && [")", ","].includes(next())) imports.specifiers.push(token.slice(1));
      else imports.computed = true;
    } else if (CODE_LOADERS.has(keyword) && token === "(") imports.computed = true;
  }
  return imports;
}

function isNameCharacter(char: string): boolean {
  return isWordCharacter(char) || char > "\x7f";
}

/**
 * Returns a function that yields the next token: a name, a symbol, a string (as `"` followed by its content), a newline
 * outside brackets, or "" at the end of the text. `position.offset` is set to where that token starts.
 */
export function createPythonTokenizer(text: string, position = { offset: 0 }): () => string {
  let at = 0;
  let brackets = 0;
  return () => {
    while (at < text.length) {
      const start = at;
      position.offset = start;
      const char = text.charAt(at++);
      if (char === "#") at = findLineEnd(text, at);
      else if (char === "\\") at = findLineEnd(text, at) + 1;
      else if (char === "\n" && brackets <= 0) return NEWLINE;
      else if (char === '"' || char === "'") {
        const quote = text.startsWith(char.repeat(3), start) ? char.repeat(3) : char;
        at = start + quote.length;
        while (at < text.length && !text.startsWith(quote, at) && (quote !== char || text[at] !== "\n")) {
          at += text[at] === "\\" ? 2 : 1;
        }
        const content = text.slice(start + quote.length, at);
        at += quote.length;
        return STRING_PREFIX + content;
      } else if (isNameCharacter(char)) {
        at = skipWhile(text, at, isNameCharacter);
        return text.slice(start, at);
      } else if (char > " ") {
        brackets += "([{".includes(char) ? 1 : ")]}".includes(char) ? -1 : 0;
        return char;
      }
    }
    return "";
  };
}
