// Detects two ways of hiding what a command does: encoding its code, and padding it with whitespace.

import { isName, isSymbol, Lexer } from "../../parsers/javascript/lexer.ts";
import { createPythonTokenizer } from "../../parsers/python.ts";
import { parseShell } from "../../parsers/shell/parser.ts";
import { getLiteralText } from "../../parsers/shell/syntax.ts";
import type { Language } from "../base/trace.ts";

/**
 * Whether inline code both decodes text and evaluates text, like `eval(atob(x))`. Names inside strings do not count.
 */
export function decodesAndRuns(code: string, language: Language): boolean {
  let decodes = false;
  let runs = false;
  if (language === "javascript") {
    const lexer = new Lexer(code);
    for (let token = lexer.next(), before = token; token.kind !== "end"; before = token, token = lexer.next()) {
      decodes ||=
        isName(token, "atob", "fromCharCode") || (token.kind === "string" && ["base64", "hex"].includes(token.text));
      runs ||= isName(before, "eval", "Function", "runInThisContext", "execSync") && isSymbol(token, "(");
    }
  } else if (language === "python") {
    const next = createPythonTokenizer(code);
    for (let token = next(); token !== ""; token = next()) {
      decodes ||= ["b64decode", "urlsafe_b64decode", "b85decode", "fromhex", "unhexlify", "decompress"].includes(token);
      runs ||= token === "exec" || token === "eval";
    }
  } else if (language === "windows" && code.toLowerCase().includes("::frombase64string(")) {
    const programs = parseShell(code, "windows").commands.map(({ words }) => getLiteralText(words[0])?.toLowerCase());
    return programs.includes("iex") || programs.includes("invoke-expression");
  }
  return decodes && runs;
}

/** Whether a run of spaces or empty lines is long enough to push the rest of the command out of an editor's window. */
export function isPadded(command: string): boolean {
  let width = 0;
  for (const char of command.trimEnd()) {
    width = char.trim() !== "" ? 0 : width + (char === "\n" ? 8 : char === "\t" ? 4 : 1);
    if (width >= 80) return true;
  }
  return false;
}
