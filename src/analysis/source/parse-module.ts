// Reads a JavaScript or Python file as closely as its size and the budget allow, and once for each distinct text.

import { MIB } from "../../machine/machine.ts";
import { type Imports, javascriptImports } from "../../parsers/javascript/imports.ts";
import { pythonImports } from "../../parsers/python.ts";
import { sizeOf } from "../context/budget.ts";
import type { Walk } from "../state.ts";
import type { Script } from "../trace.ts";
import { mayBeCapable } from "./known-functions.ts";
import { skimImports } from "./skim.ts";
import { readSource, type Source } from "./source-summary.ts";
import type { Importing } from "./tokens.ts";

/** A bundle is over 256 KiB, or minified and over 64 KiB. */
const [BUNDLE, MINIFIED_BUNDLE] = [256 * 1024, 64 * 1024];
const MINIFIED_LINE = 500;
const BYTES_PER_STEP = { outline: 64, source: 16 };

export interface Module {
  imports: Imports;
  /** It may start a process or load code in another way than by its plain imports. */
  mayRunMore: boolean;
  source(): Source;
}

/** Python also ends a line at a lone carriage return, and reads a name as its NFKC form. */
function asRead(text: string, language: Importing): string {
  return language === "python" ? text.replace(/\r(?!\n)/g, "\n").normalize("NFKC") : text;
}

function outlineOf(text: string, language: Importing, isSkimmed: boolean): Omit<Module, "source"> {
  const imports = language === "python" ? pythonImports(text) : isSkimmed ? skimImports(text) : javascriptImports(text);
  return { imports, mayRunMore: imports.computed || mayBeCapable(text, language) };
}

/** Of a file that is not parsed, nothing is known here. The fallback takes what one pass over it finds. */
const SKIMMED: Source = {
  isCapable: true,
  isObscure: true,
  isSkimmed: true,
  loads: [],
  starts: [],
  guesses: [],
  folders: [],
  literals: [],
};

function isBundle({ files }: Walk, script: Script): boolean {
  const size = sizeOf(script);
  if (size > BUNDLE || size <= MINIFIED_BUNDLE) return size > BUNDLE;
  return files.parse(
    script,
    "is minified",
    (text) => text.split("\n", size / MINIFIED_LINE + 1).length < size / MINIFIED_LINE,
  );
}

/** Whether a file may be tokenised for its imports, or for all it does. The answer stays the same for its plugin or project. */
function mayParse({ budget }: Walk, script: Script, part: "outline" | "source", asBundle: boolean): boolean {
  const size = sizeOf(script);
  const what = `${part} ${"sha256" in script.content ? script.content.sha256 : script.real}`;
  const { pool } = budget;
  if (pool.counted.has(what)) return true;
  const isTooLarge = asBundle && part === "outline" && size > Math.min(MIB, pool.bundleBytes);
  if (isTooLarge || !budget.tryChargeOnce(what, size / BYTES_PER_STEP[part])) return false;
  if (asBundle && part === "outline") pool.bundleBytes -= size;
  return true;
}

export function readModule(walk: Walk, script: Script, language: Importing): Module {
  const asBundle = isBundle(walk, script);
  const parse = <T>(kind: string, read: (text: string) => T): T =>
    walk.files.parse(script, `${kind} ${language}`, (text) => read(asRead(text, language)));
  const isSkimmed = !mayParse(walk, script, "outline", asBundle);
  return {
    ...parse(isSkimmed ? "skimmed outline" : "outline", (text) => outlineOf(text, language, isSkimmed)),
    source: () =>
      isSkimmed || !mayParse(walk, script, "source", asBundle)
        ? SKIMMED
        : parse("source", (text) => readSource(text, language, asBundle)),
  };
}

/** Code that is given in a command. Its source is absent if it can do no more than import. */
export function readInline({ files }: Walk, code: string, language: Importing): { imports: Imports; source?: Source } {
  return files.parseInline(code, `inline ${language}`, (written) => {
    const text = asRead(written, language);
    const isSkimmed = text.length > BUNDLE;
    const { imports, mayRunMore } = outlineOf(text, language, isSkimmed);
    return {
      imports,
      source: !mayRunMore ? undefined : isSkimmed ? SKIMMED : readSource(text, language, false),
    };
  });
}
