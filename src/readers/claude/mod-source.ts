// Scans the tokens of a mod (a plugin's JavaScript module) for the events that it handles and the APIs that it calls.
// A mod looks like this, where `on` registers a handler and `$` is the API object:
//
//   export function register(on) {
//     on("tool.call", { tool: "Bash" }, ($) => $.http.fetch(url));
//   }
import { isName, isSymbol, type JsToken, Lexer } from "../../parsers/javascript/lexer.ts";

const MAX_TOKENS = 500_000;
const CLOSERS = new Map(Object.entries({ "(": ")", "[": "]", "{": "}" }));

export interface ModUse {
  kind: "registration" | "call" | "unresolved";
  /** The event's name, the API (`$.http.fetch`), or a description of what could not be resolved. */
  name: string;
  /** A registration's filter argument, normalised so that formatting and key order make no difference. */
  filter?: string;
  /** For a call: the event whose handler contains it. */
  within?: string;
  offset: number;
}

interface Tokens {
  list: JsToken[];
  /** By token index: the matching closing bracket of an opening bracket. Any other token maps to itself. */
  closerIndexes: number[];
  /** By token index: the opening bracket that encloses the token, or -1 at the top level. */
  openerIndexes: number[];
}

interface Handler {
  event: string;
  /** The name of the handler's first parameter, which receives the API object. */
  apiName: string;
  /** The index of the token that closes the `on(...)` call. */
  end: number;
}

/** Scans one module. `isEntry` is true for the module that exports `register`, and false for those that it imports. */
export function readMod(text: string, isEntry: boolean): ModUse[] {
  const tokens = tokenize(text);
  const { list } = tokens;
  const uses: ModUse[] = [];
  const addUnresolved = (name: string, offset: number): number => uses.push({ kind: "unresolved", name, offset });
  if (list.length >= MAX_TOKENS) addUnresolved("the module is too long to read to its end", 0);
  const onName = (isEntry && findRegisterParameter(tokens)) || "on";
  const handlers: Handler[] = [];
  for (const [index, token] of list.entries()) {
    while ((handlers.at(-1)?.end ?? index) < index) handlers.pop();
    const handler = handlers.at(-1);
    if (!isName(token, onName, "$", handler?.apiName ?? "$") || !isVariableUse(tokens, index)) continue;
    const { offset } = token;
    if (token.text !== onName) {
      const name = parseApiName(tokens, index);
      if (name) uses.push({ kind: "call", name, within: handler?.event, offset });
      else addUnresolved("$ is aliased or passed on", offset);
    } else if (isSymbol(list[index + 1], "(")) handlers.push(parseRegistration(tokens, index + 1, uses));
    else if (isEntry) addUnresolved("on is aliased or passed on", offset);
  }
  if (isEntry && !uses.some(({ kind }) => kind !== "call")) addUnresolved("no registration was found in the module", 0);
  return uses;
}

function tokenize(text: string): Tokens {
  const tokens: Tokens = { list: [], closerIndexes: [], openerIndexes: [] };
  const openBrackets: number[] = [];
  const lexer = new Lexer(text);
  for (let token = lexer.next(); token.kind !== "end" && tokens.list.length < MAX_TOKENS; token = lexer.next()) {
    const index = tokens.list.push(token) - 1;
    const enclosing = openBrackets.at(-1) ?? -1;
    tokens.openerIndexes.push(enclosing);
    tokens.closerIndexes.push(index);
    if (isSymbol(token, "(", "[", "{")) openBrackets.push(index);
    else if (isSymbol(token, CLOSERS.get(tokens.list[enclosing]?.text ?? "") ?? ""))
      tokens.closerIndexes[openBrackets.pop() ?? 0] = index;
  }
  return tokens;
}

/** Splits the tokens inside a bracket at its top-level commas, and returns the index range of each part. */
function splitAtCommas({ list, closerIndexes }: Tokens, open: number): [start: number, end: number][] {
  const end = closerIndexes[open] ?? open;
  const ranges: [number, number][] = [];
  let start = open + 1;
  for (let position = start; position < end; position = (closerIndexes[position] ?? position) + 1) {
    if (!isSymbol(list[position], ",")) continue;
    ranges.push([start, position]);
    start = position + 1;
  }
  return start < end ? [...ranges, [start, end]] : ranges;
}

/**
 * Returns the name of the first parameter of the function that starts at `start`, or undefined if none starts there.
 * The result is "" for a destructured parameter, and `$` for a function without parameters.
 */
function findFirstParameter(tokens: Tokens, start: number): string | undefined {
  const { list } = tokens;
  let position = start;
  while (isName(list[position], "async", "function") || isSymbol(list[position], "*")) position++;
  if (list[position]?.kind === "name" && isSymbol(list[position + 1], "=>")) return list[position]?.text;
  if (position > start && list[position]?.kind === "name") position++;
  if (!isSymbol(list[position], "(") || !isParameterList(tokens, position)) return undefined;
  return list[position + 1]?.kind === "name" ? list[position + 1]?.text : isSymbol(list[position + 1], ")") ? "$" : "";
}

/** Finds what `register` names its `on` parameter, in a declaration or in `register: Register = (on) => …`. */
function findRegisterParameter(tokens: Tokens): string | undefined {
  const { list } = tokens;
  for (const [index, token] of list.entries()) {
    if (!isName(token, "register") || isSymbol(list[index - 1], ".")) continue;
    const equals = list.slice(index + 1, index + 12).findIndex((later) => isSymbol(later, "=", "(", ";"));
    const start = isName(list[index - 1], "function") ? index - 1 : index + equals + 2;
    const name = findFirstParameter(tokens, start);
    if (name !== undefined) return name === "$" ? undefined : name;
  }
  return undefined;
}

function isParameterList({ list, closerIndexes }: Tokens, open: number): boolean {
  if (!isSymbol(list[open], "(") || isName(list[open - 1], "if", "while", "for", "switch", "with")) return false;
  const after = list[(closerIndexes[open] ?? open) + 1];
  const isDeclared = isName(list[open - 1], "function") || isName(list[open - 2], "function");
  const followsName = list[open - 1]?.kind === "name" && !isName(list[open - 1], "async");
  return isDeclared || isSymbol(after, "=>", "{") || (isSymbol(after, ":") && !followsName);
}

/** Tests whether a name refers to a variable, as opposed to being a property, an object key or a parameter. */
function isVariableUse(tokens: Tokens, index: number): boolean {
  const { list, openerIndexes } = tokens;
  const before = list[index - 1];
  if (isSymbol(before, ".", "?.") || isName(before, "typeof") || isSymbol(list[index + 1], "=>")) return false;
  if (!isSymbol(before, "(", ",", "{", ";")) return true;
  return !isSymbol(list[index + 1], ":") && !isParameterList(tokens, openerIndexes[index] ?? -1);
}

/**
 * Returns the API that is used at `index`, such as `$.http.fetch`, or `$.env.get('HOME')` with the variable's name.
 * Returns undefined if the expression stops before a method, as in `const http = $.http`.
 */
function parseApiName({ list }: Tokens, index: number): string | undefined {
  const names: string[] = [];
  let position = index + 1;
  while (names.length < 2) {
    const isIndexed =
      isSymbol(list[position], "[") && list[position + 1]?.kind === "string" && isSymbol(list[position + 2], "]");
    if (!isIndexed && !(isSymbol(list[position], ".", "?.") && list[position + 1]?.kind === "name")) break;
    names.push(list[position + 1]?.text ?? "");
    position += isIndexed ? 3 : 2;
  }
  if (names.length < 2 && !(names.length === 1 && isSymbol(list[position], "("))) return undefined;
  const api = `$.${names.join(".")}`;
  const argument = list[position + 1];
  const isLiteral =
    isSymbol(list[position], "(") && argument?.kind === "string" && isSymbol(list[position + 2], ")", ",");
  return names[0] === "env" && isLiteral ? `${api}('${argument.text}')` : api;
}

/** Parses the arguments of `on(event, [filter,] handler)`, and appends the registration to `uses`. */
function parseRegistration(tokens: Tokens, open: number, uses: ModUse[]): Handler {
  const { list, closerIndexes } = tokens;
  const args = splitAtCommas(tokens, open);
  const [start = 0, end = 0] = args[0] ?? [];
  const offset = list[open]?.offset ?? 0;
  const event = end - start === 1 && list[start]?.kind === "string" ? list[start].text : undefined;
  const second = args.length > 2 ? args[1] : undefined;
  const hasFilter = second !== undefined && findFirstParameter(tokens, second[0]) === undefined;
  const filter = hasFilter ? formatTokens(tokens, second[0], second[1], 0) : undefined;
  const apiName = findFirstParameter(tokens, args[hasFilter ? 2 : 1]?.[0] ?? open);
  if (event === undefined) uses.push({ kind: "unresolved", name: "a registration's event is computed", offset });
  else uses.push({ kind: "registration", name: event, filter, offset });
  if (apiName === "") uses.push({ kind: "unresolved", name: "$ is aliased or passed on", offset });
  if (apiName === undefined) uses.push({ kind: "unresolved", name: "a handler is defined elsewhere", offset });
  return { event: event ?? "", apiName: apiName || "$", end: closerIndexes[open] ?? open };
}

/** Formats tokens as canonical text: single quotes, no trailing commas, and object keys in sorted order. */
function formatTokens(tokens: Tokens, start: number, end: number, depth: number): string {
  const { list, closerIndexes } = tokens;
  const first = list[start];
  if (isSymbol(first, "{", "[") && closerIndexes[start] === end - 1 && depth < 10) {
    const inner = splitAtCommas(tokens, start).map(([from, to]) => formatTokens(tokens, from, to, depth + 1));
    return first?.text === "[" ? `[${inner.join(", ")}]` : `{${inner.sort().join(", ")}}`;
  }
  if (depth > 0 && depth < 10 && isSymbol(list[start + 1], ":"))
    return `${first?.text}: ${formatTokens(tokens, start + 2, end, depth + 1)}`;
  const words = list.slice(start, Math.min(end, start + 50));
  return words.map(({ kind, text }) => (kind === "string" ? `'${text}'` : text || "…")).join("");
}
