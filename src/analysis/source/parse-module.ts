// Reads a JavaScript or Python file as closely as its size and the budget allow, and once for each distinct text.

import { MIB } from "../../machine/machine.ts";
import { type Imports, javascriptImports } from "../../parsers/javascript/imports.ts";
import { pythonImports } from "../../parsers/python.ts";
import { getScriptSize } from "../context/budget.ts";
import type { TraceContext } from "../state.ts";
import type { Script } from "../trace.ts";
import { mayStartOrLoad } from "./known-functions.ts";
import { skimImports } from "./skim.ts";
import { type SourceSummary, summarizeSource } from "./source-summary.ts";
import type { ModuleLanguage } from "./tokens.ts";

/** A bundle is over 256 KiB, or minified and over 64 KiB. */
const [BUNDLE, MINIFIED_BUNDLE] = [256 * 1024, 64 * 1024];
const MINIFIED_LINE = 500;
const BYTES_PER_STEP = { outline: 64, source: 16 };

export interface ParsedModule {
  imports: Imports;
  /** It may start a process or load code in another way than by its plain imports. */
  mayRunMore: boolean;
  source(): SourceSummary;
}

/** Python also ends a line at a lone carriage return, and reads a name as its NFKC form. */
function asRead(text: string, language: ModuleLanguage): string {
  return language === "python" ? text.replace(/\r(?!\n)/g, "\n").normalize("NFKC") : text;
}

function outlineOf(text: string, language: ModuleLanguage, isSkimmed: boolean): Omit<ParsedModule, "source"> {
  const imports = language === "python" ? pythonImports(text) : isSkimmed ? skimImports(text) : javascriptImports(text);
  return { imports, mayRunMore: imports.computed || mayStartOrLoad(text, language) };
}

/** Of a file that is not parsed, nothing is known here. The fallback takes what one pass over it finds. */
const SKIMMED: SourceSummary = {
  isCapable: true,
  isObscure: true,
  isSkimmed: true,
  loads: [],
  starts: [],
  guesses: [],
  folders: [],
  literals: [],
};

function isBundle({ files }: TraceContext, script: Script): boolean {
  const size = getScriptSize(script);
  if (size > BUNDLE || size <= MINIFIED_BUNDLE) return size > BUNDLE;
  return files.parse(
    script,
    "is minified",
    (text) => text.split("\n", size / MINIFIED_LINE + 1).length < size / MINIFIED_LINE,
  );
}

/** Whether a file may be tokenised for its imports, or for all it does. The answer stays the same for its plugin or project. */
function mayParse({ budget }: TraceContext, script: Script, part: "outline" | "source", asBundle: boolean): boolean {
  const size = getScriptSize(script);
  const what = `${part} ${"sha256" in script.content ? script.content.sha256 : script.real}`;
  const { pool } = budget;
  if (pool.counted.has(what)) return true;
  const isTooLarge = asBundle && part === "outline" && size > Math.min(MIB, pool.bundleBytes);
  if (isTooLarge || !budget.tryChargeOnce(what, size / BYTES_PER_STEP[part])) return false;
  if (asBundle && part === "outline") pool.bundleBytes -= size;
  return true;
}

export function parseModule(context: TraceContext, script: Script, language: ModuleLanguage): ParsedModule {
  const asBundle = isBundle(context, script);
  const parse = <T>(kind: string, read: (text: string) => T): T =>
    context.files.parse(script, `${kind} ${language}`, (text) => read(asRead(text, language)));
  const isSkimmed = !mayParse(context, script, "outline", asBundle);
  return {
    ...parse(isSkimmed ? "skimmed outline" : "outline", (text) => outlineOf(text, language, isSkimmed)),
    source: () =>
      isSkimmed || !mayParse(context, script, "source", asBundle)
        ? SKIMMED
        : parse("source", (text) => summarizeSource(text, language, asBundle)),
  };
}

/** Code that is given in a command. Its source is absent if it can do no more than import. */
export function parseInlineModule(
  { files }: TraceContext,
  code: string,
  language: ModuleLanguage,
): { imports: Imports; source?: SourceSummary } {
  return files.parseInline(code, `inline ${language}`, (written) => {
    const text = asRead(written, language);
    const isSkimmed = text.length > BUNDLE;
    const { imports, mayRunMore } = outlineOf(text, language, isSkimmed);
    return {
      imports,
      source: !mayRunMore ? undefined : isSkimmed ? SKIMMED : summarizeSource(text, language, false),
    };
  });
}
