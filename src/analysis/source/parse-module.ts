// This folder reads JavaScript and Python text to find the processes that it starts and the files that it loads. It
// resolves no paths: modules/ does that with the results. This file is the entry point. It parses each distinct text
// once, as thoroughly as its size and the budget allow.
//
//   tokens.ts          one token format for both languages
//   source-summary.ts  the full analysis, which uses known-functions.ts and expression-values.ts
//   file-uses.ts       the files that are read and written, and through data-flow.ts those whose text is run
//   skim.ts            the cheap alternative for large files, which uses only regular expressions

import { MIB } from "../../machine/machine.ts";
import { findJavascriptImports, type Imports } from "../../parsers/javascript/imports.ts";
import { findPythonImports } from "../../parsers/python.ts";
import type { Script } from "../base/trace.ts";
import { getScriptSize } from "../context/budget.ts";
import type { TraceContext } from "../context/trace-context.ts";
import { passesQuickFilter } from "./known-functions.ts";
import { skimImports } from "./skim.ts";
import { type SourceSummary, summarizeSource } from "./source-summary.ts";
import type { ModuleLanguage } from "./tokens.ts";

/**
 * A file counts as a bundle if it is over 256 KiB, or minified and over 64 KiB. Its strings are not each tried as a
 * command or a path. It is parsed only if it is at most 1 MiB and its pool has room, and is otherwise skimmed.
 */
const [BUNDLE_BYTES, MINIFIED_BUNDLE_BYTES] = [256 * 1024, 64 * 1024];
/** A file counts as minified if its average line is longer than this. */
const MINIFIED_LINE_LENGTH = 500;
/** The cost of each pass: `outline` finds only the imports, and `source` is the full analysis. */
const BYTES_PER_STEP = { outline: 64, source: 16 };

export interface ParsedModule {
  imports: Imports;
  /** The file may start a process, or load code other than through its static imports. */
  mayStartOrLoad: boolean;
  /** Runs the full analysis, which costs more than finding the imports. */
  summarize(): SourceSummary;
}

/** Normalises text as Python does: a lone carriage return ends a line, and identifiers are compared in NFKC form. */
function normalizeSource(text: string, language: ModuleLanguage): string {
  return language === "python" ? text.replace(/\r(?!\n)/g, "\n").normalize("NFKC") : text;
}

function scanImports(text: string, language: ModuleLanguage, isSkimmed: boolean): Omit<ParsedModule, "summarize"> {
  const imports =
    language === "python" ? findPythonImports(text) : isSkimmed ? skimImports(text) : findJavascriptImports(text);
  return { imports, mayStartOrLoad: imports.computed || passesQuickFilter(text, language) };
}

/** The summary of a file that is too large to parse. The over-budget fallback skims such a file instead. */
const SKIMMED_SUMMARY: SourceSummary = {
  canRunCode: true,
  hasUnrecognizedUse: true,
  isSkimmed: true,
  loads: [],
  starts: [],
  guessedStarts: [],
  folders: [],
  literals: [],
  files: { named: [], written: [], run: [] },
};

function isBundle({ files }: TraceContext, script: Script): boolean {
  const size = getScriptSize(script);
  if (size > BUNDLE_BYTES || size <= MINIFIED_BUNDLE_BYTES) return size > BUNDLE_BYTES;
  return files.parse(
    script,
    "is minified",
    (text) => text.split("\n", size / MINIFIED_LINE_LENGTH + 1).length < size / MINIFIED_LINE_LENGTH,
  );
}

/**
 * Charges the budget for one pass over a file, and returns false if the budget cannot afford it. A pass is charged once
 * for each plugin or project, and stays allowed after that.
 */
function tryChargeForPass(
  { budget }: TraceContext,
  script: Script,
  pass: "outline" | "source",
  isBundled: boolean,
): boolean {
  const size = getScriptSize(script);
  const chargeKey = `${pass} ${"sha256" in script.content ? script.content.sha256 : script.real}`;
  const { pool } = budget;
  if (pool.counted.has(chargeKey)) return true;
  const isTooLarge = isBundled && pass === "outline" && size > Math.min(MIB, pool.bundleBytes);
  if (isTooLarge || !budget.tryChargeOnce(chargeKey, size / BYTES_PER_STEP[pass])) return false;
  if (isBundled && pass === "outline") pool.bundleBytes -= size;
  return true;
}

export function parseModule(context: TraceContext, script: Script, language: ModuleLanguage): ParsedModule {
  const isBundled = isBundle(context, script);
  const parse = <T>(kind: string, read: (text: string) => T): T =>
    context.files.parse(script, `${kind} ${language}`, (text) => read(normalizeSource(text, language)));
  const isSkimmed = !tryChargeForPass(context, script, "outline", isBundled);
  return {
    ...parse(isSkimmed ? "skimmed outline" : "outline", (text) => scanImports(text, language, isSkimmed)),
    summarize: () =>
      isSkimmed || !tryChargeForPass(context, script, "source", isBundled)
        ? SKIMMED_SUMMARY
        : parse("source", (text) => summarizeSource(text, language, isBundled)),
  };
}

/** Parses code from a command line, as in `node -e '...'`. `source` is absent if the code only has static imports. */
export function parseInlineModule(
  { files }: TraceContext,
  code: string,
  language: ModuleLanguage,
): { imports: Imports; source?: SourceSummary } {
  return files.parseInline(code, `inline ${language}`, (rawText) => {
    const text = normalizeSource(rawText, language);
    const isSkimmed = text.length > BUNDLE_BYTES;
    const { imports, mayStartOrLoad } = scanImports(text, language, isSkimmed);
    return {
      imports,
      source: !mayStartOrLoad ? undefined : isSkimmed ? SKIMMED_SUMMARY : summarizeSource(text, language, false),
    };
  });
}
