// Detects a file's language from its extension or its `#!` line.

import { extension } from "../../machine/paths.ts";
import { findLineEnd } from "../../parsers/common/position.ts";
import type { Language } from "../base/trace.ts";
import { INTERPRETERS, normalizeProgramName } from "./known-programs.ts";
import { wordSet } from "./word-lists.ts";

const EXTENSIONS: readonly [Language, string][] = [
  ["posix", "sh bash zsh ksh fish command"],
  ["javascript", "js mjs cjs jsx ts mts cts tsx"],
  ["python", "py pyw"],
  ["windows", "ps1 psm1 cmd bat"],
  ["other", "rb pl php lua r go java jar dll swift dart nu clj tcl jl exs scpt applescript vbs awk"],
];

const LANGUAGE_BY_EXTENSION = new Map(
  EXTENSIONS.flatMap(([language, list]) => list.split(" ").map((name) => [name, language] as const)),
);

/** Further extensions that count as code: libraries, sources that are compiled first, and less common languages. */
const OTHER_CODE_EXTENSIONS = wordSet(
  "so dylib node wasm exe pyd pyz phar pm mk rake bats csh tcsh psd1 wsf coffee rs kt kts scala groovy gradle cs csx fsx " +
    "zig nim ex erl hs ml lisp scm rkt el vim sed jq",
);

export const CODE_EXTENSIONS = [...LANGUAGE_BY_EXTENSION.keys(), ...OTHER_CODE_EXTENSIONS];

const DATA_EXTENSIONS = wordSet(
  "json jsonc json5 md mdx txt rst yml yaml toml lock log csv html css map svg png jpg jpeg gif",
);

export function detectLanguageByExtension(path: string): Language | undefined {
  return LANGUAGE_BY_EXTENSION.get(extension(path));
}

export function isNamedLikeCode(path: string): boolean {
  return LANGUAGE_BY_EXTENSION.has(extension(path)) || OTHER_CODE_EXTENSIONS.has(extension(path));
}

export function isNamedLikeData(path: string): boolean {
  return DATA_EXTENSIONS.has(extension(path));
}

export function detectLanguage(text: string, path: string): Language {
  const shebang = text.startsWith("#!")
    ? text
        .slice(2, Math.min(findLineEnd(text, 0), 256))
        .trim()
        .split(/\s+/)
    : [];
  const shebangLanguages = shebang.map((word) =>
    word === "uv" ? "python" : INTERPRETERS.get(normalizeProgramName(word))?.language,
  );
  // Without a shebang, the system hands an executable text file to the shell.
  return shebangLanguages.find(Boolean) ?? detectLanguageByExtension(path) ?? (shebang.length > 0 ? "other" : "posix");
}
