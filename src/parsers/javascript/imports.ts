// Finds the modules that JavaScript or TypeScript source imports.
import { isName, isSymbol, type JsToken, Lexer } from "./lexer.ts";

export interface Imports {
  specifiers: string[];
  /** The code imports a module whose name is computed at run time. */
  computed: boolean;
  /** For Python: the packages named in `from package import *`. */
  starImports?: string[];
}

const KEYWORDS = new Set(["import", "export", "require", "from"]);

/** Finds the modules named by `import`, `export … from` and `require`. Type-only imports never run and are left out. */
export function findJavascriptImports(text: string): Imports {
  const imports: Imports = { specifiers: [], computed: false };
  // To save time, stop at the last keyword that is followed by a quote, parenthesis or comment. Prose seldom has one.
  let lastKeyword = -1;
  for (const { index } of text.matchAll(/(?:import|require|from)\s*["'`(/]/g)) lastKeyword = index;
  const lexer = new Lexer(text);
  let previous: JsToken | undefined;
  let token = lexer.next();
  let typesOnly = false;
  const advance = (): JsToken => {
    previous = token;
    token = lexer.next();
    return token;
  };
  while (token.kind !== "end" && token.offset <= lastKeyword) {
    if (token.kind !== "name" || !KEYWORDS.has(token.text)) {
      advance();
      continue;
    }
    const isMember = isSymbol(previous, ".", "?.") || isName(previous, "function");
    const keyword = !isMember || token.text === "require" ? token.text : "";
    const next = advance();
    if (keyword === "import" || keyword === "export") {
      typesOnly = isName(next, "type") && !isName(advance(), "from") && !isSymbol(token, ",", "=");
    }
    if (next.kind === "string" && (keyword === "import" || keyword === "from")) {
      if (!typesOnly) imports.specifiers.push(next.text);
    } else if (isSymbol(next, "(") && (keyword === "import" || keyword === "require")) {
      const argument = advance();
      if (argument.kind === "string" && isSymbol(advance(), ")", ",")) imports.specifiers.push(argument.text);
      else imports.computed = true;
    }
  }
  return imports;
}
