// This folder reads JavaScript and Python text to find the processes that it starts and the files that it loads. It
// resolves no paths: modules/ does that with the results. This file is the entry point. It parses each distinct text
// once, as thoroughly as its size and the budget allow.
//
//   tokens.ts          one token format for both languages
//   source-summary.ts  the full analysis, which uses known-functions.ts and expression-values.ts
//   skim.ts            the cheap alternative for large files, which uses only regular expressions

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

/** A file counts as a bundle if it is over 256 KiB, or minified and over 64 KiB. */
const [BUNDLE, MINIFIED_BUNDLE] = [256 * 1024, 64 * 1024];
/** A file counts as minified if its average line is longer than this. */
const MINIFIED_LINE = 500;
/** The cost of each pass: `outline` finds only the imports, and `source` is the full analysis. */
const BYTES_PER_STEP = { outline: 64, source: 16 };

export interface ParsedModule {
  imports: Imports;
  /** The file may start a process, or load code other than through its static imports. */
  mayRunMore: boolean;
  /** Runs the full analysis, which costs more than finding the imports. */
  source(): SourceSummary;
}

/** Normalises text as Python does: a lone carriage return ends a line, and identifiers are compared in NFKC form. */
function asRead(text: string, language: ModuleLanguage): string {
  return language === "python" ? text.replace(/\r(?!\n)/g, "\n").normalize("NFKC") : text;
}

function outlineOf(text: string, language: ModuleLanguage, isSkimmed: boolean): Omit<ParsedModule, "source"> {
  const imports = language === "python" ? pythonImports(text) : isSkimmed ? skimImports(text) : javascriptImports(text);
  return { imports, mayRunMore: imports.computed || mayStartOrLoad(text, language) };
}

/** The summary of a file that is too large to parse. The over-budget fallback skims such a file instead. */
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

/**
 * Charges the budget for one pass over a file, and returns false if the budget cannot afford it. A pass is charged once
 * for each plugin or project, and stays allowed after that.
 */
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

/** Parses code from a command line, as in `node -e '...'`. `source` is absent if the code only has static imports. */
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
