// Finds the environment variables that a JavaScript or Python file sets and that decide which code its children load.

import { wordSet } from "../tables/word-lists.ts";
import { type ExpressionValues, limitValues } from "./expression-values.ts";
import { findTokenIndexes, isString, type Tokens } from "./tokens.ts";

const LOADER_VARIABLES = wordSet("PATH NODE_PATH NODE_OPTIONS PYTHONPATH BASH_ENV RUBYLIB RUBYOPT PERL5LIB PERL5OPT");

/**
 * Returns each variable with its possible values, from `env.NAME = value`, `env["NAME"] = value`, `{ NAME: value }` or
 * `dict(NAME=value)`. Any process that the file starts is taken to get them.
 */
export function findChildVariables(tokens: Tokens, evaluator: ExpressionValues): [name: string, values: string[]][] {
  const { list } = tokens;
  const toName = (token = ""): string => (isString(token) ? token.slice(1) : token);
  const variables = new Map<string, string[]>();
  for (const index of findTokenIndexes(tokens, (token) => LOADER_VARIABLES.has(toName(token)))) {
    const name = toName(list[index]);
    const sign = index + (list[index + 1] === "]" ? 2 : 1);
    const isSet = /^[.[{(,]$/.test(list[index - 1] ?? "") && /^[=:]$/.test(list[sign] ?? "") && list[sign + 1] !== "=";
    if (isSet) variables.set(name, limitValues([...(variables.get(name) ?? []), ...evaluator.evaluate(sign + 1)]));
  }
  return [...variables];
}
