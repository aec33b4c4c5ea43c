// Reads what a call such as `require(name)` or `exec(text)` loads, and finds the changes to the import path.

import { UNKNOWN_PART } from "../base/partial-text.ts";
import { wordSet } from "../tables/word-lists.ts";
import { type ExpressionValues, FILE_PLACEHOLDER } from "./expression-values.ts";
import type { ArgumentKind } from "./known-functions.ts";
import { findOptionValue } from "./process-starts.ts";
import { findInStatement, findItemStarts, type Tokens } from "./tokens.ts";

/** A call that loads code, with the possible values of its argument. */
export interface Load {
  kind: ArgumentKind;
  values: string[];
}

/** These functions take the path as their second argument, after a module name or a list index. */
const PATH_IS_SECOND_ARGUMENT = wordSet("spec_from_file_location SourceFileLoader load_source insert");
const FILE_READING_FUNCTIONS = wordSet("readFileSync readFile readTextFileSync open");
const MAX_REQUIRE_BASES = 4;

/** Returns the folders other than the file's own from which a `createRequire` function resolves names. */
function listRequireBases({ list, indexesByToken }: Tokens, evaluator: ExpressionValues): string[] {
  return (indexesByToken.get("createRequire") ?? [])
    .slice(0, MAX_REQUIRE_BASES)
    .flatMap((index) => (list[index + 1] === "(" ? evaluator.evaluate(index + 2) : []))
    .filter((base) => base !== FILE_PLACEHOLDER && base !== UNKNOWN_PART)
    .map((base) => (base.endsWith("/") ? base : `${base}/../`));
}

/** Returns the further modules that a call loads for the module `module`, because of its other arguments. */
function listImpliedModules(
  tokens: Tokens,
  evaluator: ExpressionValues,
  opener: number,
  name: string,
  module: string,
): string[] {
  const items = findItemStarts(tokens, opener);
  if (name === "run_module") return [`${module}.__main__`];
  if (name === "__import__") {
    const members = evaluator.evaluateList(findOptionValue(tokens, opener, "fromlist") ?? items[3])?.flat() ?? [];
    return members.map((member) => `${module}.${member}`);
  }
  if (!module.startsWith(".")) return [];
  if (name !== "import_module") return listRequireBases(tokens, evaluator).map((base) => base + module);
  const packages = evaluator.evaluate(findOptionValue(tokens, opener, "package") ?? items[1]);
  return packages.filter((parent) => parent !== UNKNOWN_PART).map((parent) => parent + module);
}

/** Reads a call of the function `name`. `eval(readFileSync(path))` counts as loading the file at `path`. */
export function readLoad(
  tokens: Tokens,
  evaluator: ExpressionValues,
  opener: number,
  name: string,
  usualKind: ArgumentKind,
): Load {
  const kind = name === "Worker" && findOptionValue(tokens, opener, "eval") !== undefined ? "code" : usualKind;
  const items = findItemStarts(tokens, opener);
  const start = name === "Function" ? items.at(-1) : items[Number(PATH_IS_SECOND_ARGUMENT.has(name))];
  const argumentTokens =
    kind === "code" ? tokens.list.slice(opener, Math.min(tokens.matchingBracket[opener] ?? 0, opener + 100)) : [];
  const readCallOffset = argumentTokens.findIndex(
    (token, index) => FILE_READING_FUNCTIONS.has(token) && argumentTokens[index + 1] === "(",
  );
  if (readCallOffset !== -1) return { kind: "file", values: evaluator.evaluate(opener + readCallOffset + 2) };
  const values = evaluator.evaluateList(start)?.flat() ?? evaluator.evaluate(start);
  const modules = kind === "module" ? values : [];
  return {
    kind,
    values: [...values, ...modules.flatMap((module) => listImpliedModules(tokens, evaluator, opener, name, module))],
  };
}

/**
 * Whether Python's import path is changed here: `sys.path = x`, `sys.path += x`, `sys.path[:0] = x` or `__path__ = x`.
 */
function setsSearchPath(list: string[], index: number): boolean {
  if (list[index] === "__path__") return list[index + 1] === "=" || list[index + 1] === ".";
  return (
    list[index] === "path" &&
    list[index - 2] === "sys" &&
    /^(?:=[^=]|\+=|\[0?:)/.test(list.slice(index + 1, index + 4).join(""))
  );
}

/** Returns a load for each assignment to Python's import path, and each addition to Node's `module.paths`. */
export function findSearchPathChanges(tokens: Tokens, evaluator: ExpressionValues): Load[] {
  const { list, indexesByToken } = tokens;
  const assignments = ["path", "__path__"]
    .flatMap((name) => indexesByToken.get(name) ?? [])
    .filter((index) => setsSearchPath(list, index))
    .map((index) => {
      const sign = findInStatement(tokens, index, "=");
      return [UNKNOWN_PART, ...(sign === undefined ? [] : (evaluator.evaluateList(sign + 1)?.flat() ?? []))];
    });
  const additions = (indexesByToken.get("paths") ?? [])
    .filter((index) => /^module\.paths\.(?:push|unshift)\($/.test(list.slice(index - 2, index + 4).join("")))
    .map((index) => evaluator.evaluate(index + 4));
  return [...assignments, ...additions].map((values) => ({ kind: "path", values: [...new Set(values)] }));
}
