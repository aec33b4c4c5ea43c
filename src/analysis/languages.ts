// What a file's name says of the language that it is in.
import { extension } from "../machine/paths.ts";
import type { Language } from "./trace.ts";

const EXTENSIONS: readonly [Language, string][] = [
  ["posix", "sh bash zsh ksh fish command"],
  ["javascript", "js mjs cjs jsx ts mts cts tsx"],
  ["python", "py pyw"],
  ["windows", "ps1 psm1 cmd bat"],
  ["other", "rb pl php lua r go java jar dll swift dart nu clj tcl jl exs scpt applescript vbs awk"],
];

const BY_EXTENSION = new Map(
  EXTENSIONS.flatMap(([language, list]) => list.split(" ").map((name) => [name, language] as const)),
);

export function languageByExtension(path: string): Language | undefined {
  return BY_EXTENSION.get(extension(path));
}
