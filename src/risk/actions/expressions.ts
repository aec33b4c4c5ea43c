// Evaluates the calls in source code that may be actions. Only those calls, and the expressions that flow into them,
// are evaluated. A value ends at a known token, so each is read from its end: `a.b(c)` is a call to what ends at `b`.
import { findItemStarts, findTokenIndexes, isName, isOpeningBracket, isString } from "../../analysis/source/tokens.ts";
import type { CodeSyntax, Place, Recorder } from "./action.ts";
import {
  type CodeFunction,
  continuesValue,
  endsValue,
  findArgumentStarts,
  findExpressionEnd,
  findFirstAtLeast,
  findFunction,
  findFunctionExpression,
  isValueName,
  tokenizeCode,
} from "./code-tokens.ts";
import { callKnownFunction, isActionName } from "./known-calls.ts";
import { concatenate, hasPlaceholder } from "./texts.ts";
import { type CallArguments, createNamedValue, getMember, mergeValues, type Value } from "./values.ts";
import { createVariableFinder, type Source, type Variable } from "./variables.ts";

/** One call to a function of the script. Inside it, the parameters have the values of that call alone. */
interface Frame {
  definition?: CodeFunction;
  args?: CallArguments;
  outer?: Frame;
  /** The values so far, by variable or by last token. A function's result has a negative key, made from its start. */
  values: Map<number | Variable, Value>;
}

const MAX_DEPTH = 120;
/** Using a shorter value is not charged to the budget. */
const FREE_TEXT_LENGTH = 300;
const [MAX_CALLS, MAX_RETURNS, MAX_ITEMS] = [40, 12, 200];
/** A function of more tokens than this is evaluated once, for all its calls together. */
const MAX_TOKENS_PER_CALL = 400;
/** In longer code, a name of one letter is probably minified and stands for many things, so it is not followed. */
const MAX_TOKENS_FOR_SHORT_ALIASES = 5000;

/** Whether a token can start the first argument of a call that has no brackets, as in Ruby and Perl. */
function startsArgument(token: string | undefined): boolean {
  return isString(token) || token === "$" || token === "my" || (isValueName(token) && token !== "end");
}

/** Records the actions of source code. For nested code, returns a placeholder for what it prints. */
export function readSourceCode(recorder: Recorder, start: Place, syntax: CodeSyntax): string {
  const code = tokenizeCode(start.text, syntax, recorder.countStep);
  const { list, matchingBracket, enclosingBracket, indexesByToken, offsets } = code;
  const findVariable = createVariableFinder(code);
  const root: Frame = { values: new Map() };
  const unknown: Value = { texts: [recorder.createUnknown()] };
  const visitedAliases = new Set<string>();
  let [frame, depth] = [root, 0];

  const getPlace = (index: number): Place => ({ ...start, offset: offsets[index] ?? 0 });

  /** Computes a value once for each frame. A value that depends on itself, or is nested too deeply, is unknown. */
  function computeOnce(key: number | Variable, index: number, compute: () => Value): Value {
    const caller = frame;
    while (frame.definition && (index < frame.definition.start || index > frame.definition.end))
      frame = frame.outer ?? root;
    const { values } = frame;
    let value = values.get(key);
    if (!value && depth < MAX_DEPTH) {
      values.set(key, unknown);
      depth++;
      value = compute();
      depth--;
      values.set(key, value);
    }
    frame = caller;
    return value ?? unknown;
  }

  /** Charges for one use of a long value, since using it again and again would make the work quadratic. */
  function charge(value: Value): Value {
    const length = value.texts.reduce((sum, text) => sum + text.length, 10 * (value.items?.length ?? 0));
    return length < FREE_TEXT_LENGTH || recorder.spend(length) ? value : unknown;
  }

  function join(parts: Value[]): Value {
    if (parts.length === 1) return parts[0] ?? unknown;
    const texts = concatenate(parts.map((part) => part.texts));
    const items = parts.every((part) => part.items) ? parts.flatMap((part) => part.items ?? []) : undefined;
    return { texts, items: items?.slice(0, MAX_ITEMS) };
  }

  /** Evaluates the expression that starts at `first`. Conditions and comparisons add nothing to its value. */
  function evaluate(first: number): Value {
    const definition = findFunctionExpression(code, first);
    if (definition) return { ...unknown, definition };
    const end = findExpressionEnd(code, first);
    const alternatives: Value[] = [];
    /** The last token of each operand in the current alternative, or a separator. */
    let operands: (number | "/")[] = [];
    let isCondition = false;
    const finishAlternative = (): void => {
      const parts = isCondition ? [] : operands.map((last) => (last === "/" ? { texts: [last] } : evaluateUpTo(last)));
      if (parts.length > 0) alternatives.push(join(parts));
      [operands, isCondition] = [[], false];
    };
    for (let index = first; index < end; index++) {
      recorder.countStep();
      if (isOpeningBracket(list[index])) index = matchingBracket[index] ?? end;
      const [token = "", next = ""] = [list[index], list[index + 1]];
      if (endsValue(code, index)) {
        const isMember = next === "." && isName(list[index + 2]);
        if (!isMember && (token === "}" || (next !== "(" && next !== "[")) && token !== "$") operands.push(index);
      } else if (token === "/") operands.push("/");
      else if (
        /^(?:[=<>!&]|and|not|is|instanceof|typeof)$/.test(token) &&
        next !== "&" &&
        list[index - 1] !== "&" &&
        operands.length > 0
      )
        isCondition = true;
      else if (token === "&" && next === "&") [operands, isCondition] = [[], false];
      else if (token === "?" && next !== "?" && list[index - 1] !== "?") [operands, isCondition] = [[], false];
      else if (/^(?:[|?:]|or|else|if|for|as|do)$/.test(token)) {
        finishAlternative();
        isCondition = /^(?:if|for|as|do)$/.test(token);
      }
    }
    finishAlternative();
    return alternatives.length > 0 ? mergeValues(alternatives) : unknown;
  }

  /** Evaluates items, of which some may have names: `[a, b]`, `{ key: a }`, `(a, key=b)`. */
  function evaluateItems(starts: readonly number[], hasShorthand = false): CallArguments {
    const items: Value[] = [];
    const fields = new Map<string, Value>();
    for (const first of starts.slice(0, MAX_ITEMS)) {
      const [token = "", next] = [list[first], list[first + 1]];
      const isNamed = next === ":" || (next === "=" && code.language === "python" && list[first + 2] !== "=");
      const value = evaluate(isNamed ? first + (list[first + 2] === ">" ? 3 : 2) : first);
      if (isNamed || (hasShorthand && isName(token))) fields.set(isString(token) ? token.slice(1) : token, value);
      else items.push(...((token === "..." || token === "*") && value.items ? value.items : [value]));
    }
    return { items, fields };
  }

  function evaluateBrackets(opener: number): Value {
    const starts = findItemStarts(code, opener);
    // JavaScript's `(a, b)` is `b`, and Python's is a tuple.
    if (list[opener] === "(" && (starts.length === 1 || syntax === "javascript"))
      return evaluate(starts.at(-1) ?? opener + 1);
    const { items, fields } = evaluateItems(starts, list[opener] === "{" && syntax === "javascript");
    const { texts } = mergeValues([...items, ...fields.values()]);
    const isObject = list[opener] === "{" && (fields.size > 0 || syntax !== "c-like");
    if (isObject) return { texts: [recorder.deriveUnknown(texts)], fields };
    return { texts: texts.length > 0 ? texts : unknown.texts, items };
  }

  /** In Ruby, Perl and PHP, a string may name variables. One that starts with a backtick is a command. */
  function evaluateString(index: number): Value {
    const text = list[index]?.slice(1) ?? "";
    if (syntax !== "ruby-like") return { texts: [text] };
    const parts = text.split(/(?:#\{|\$\{?)(\w+(?:\.home|[[{]["']?\w+["']?[\]}])?)\}?/).map((part, position): Value => {
      const variable = position % 2 === 1 ? findVariable(index, part) : undefined;
      if (variable) return evaluateVariable(variable, part);
      return { texts: [position % 2 === 0 ? part : /home/i.test(part) ? "~" : `\${${part}}`] };
    });
    const { texts } = join(parts);
    if (!text.startsWith("`")) return { texts };
    return { texts: texts.map((command) => recorder.readCode(command.slice(1), "posix", getPlace(index))) };
  }

  /** Evaluates the value that ends with the token at `last`, such as `a.b`, `a[b]`, `a(b)` or `"a"`. */
  function evaluateUpTo(last: number): Value {
    return computeOnce(last, last, (): Value => {
      const token = list[last] ?? "";
      if (isString(token)) return evaluateString(last);
      if (isName(token)) {
        const value = evaluateName(last);
        // In Ruby, `a.b` is already a call.
        return syntax === "ruby-like" && list[last + 1] !== "(" && isBareCall(last)
          ? evaluateCall(value, last + 1)
          : value;
      }
      const opener = token === ")" || token === "]" || token === "}" ? (matchingBracket[last] ?? last) : last;
      if (opener >= last) return { texts: [token] };
      const isIndex = token === "}" ? syntax === "ruby-like" && list[opener - 2] === "$" : continuesValue(code, opener);
      if (!isIndex) return evaluateBrackets(opener);
      if (token === ")") return findFunction(code, opener) ? unknown : evaluateCall(evaluateUpTo(opener - 1), opener);
      const [receiver, [key = ""]] = [evaluateUpTo(opener - 1), evaluate(opener + 1).texts];
      return getMember(recorder, receiver, key);
    });
  }

  function isBareCall(index: number): boolean {
    return startsArgument(list[index + 1]) || list[index - 1] === ".";
  }

  function evaluateName(index: number): Value {
    const name = list[index] ?? "";
    if (list[index - 1] === "." && endsValue(code, index - 2))
      return getMember(recorder, evaluateUpTo(index - 2), name);
    if (hasPlaceholder(name) || /^\d/.test(name)) return { texts: [name] };
    const variable = findVariable(index);
    return variable ? charge(evaluateVariable(variable, name)) : unknown;
  }

  function evaluateVariable(variable: Variable, name: string): Value {
    return computeOnce(variable, variable.start, () => {
      const { sources } = variable;
      const isAssigned = sources.some(({ kind }) => kind !== "addition");
      if (!isAssigned) return createNamedValue(recorder, name);
      const value = mergeValues(sources.map(evaluateSource));
      // A variable of unknown value may still say what it is, as `homeDir` and `session` do.
      const isUnknown = value.texts.length === 1 && value.texts[0] === unknown.texts[0];
      const named = isUnknown ? createNamedValue(recorder, `?.${name}`) : { reference: `?.${name}` };
      return { ...value, ...named, reference: value.reference ?? named.reference };
    });
  }

  function evaluateSource(source: Source): Value {
    const value = evaluateWholeSource(source);
    return source.key === undefined ? value : getMember(recorder, value, source.key);
  }

  function evaluateWholeSource(source: Source): Value {
    if (source.kind === "import") return createNamedValue(recorder, source.module);
    if (source.kind === "function") return { ...unknown, definition: source.definition };
    if (source.kind === "preceding") return evaluateUpTo(source.end);
    if (source.kind === "parameter") return evaluateParameter(source);
    const isCall = source.kind === "addition" && list[source.start - 2] === ".";
    const value = isCall ? evaluateBrackets(source.start) : evaluate(source.start);
    if (source.kind === "item") return mergeValues(value.items?.length ? value.items : [{ texts: value.texts }]);
    return source.kind === "addition" ? { texts: value.texts } : value;
  }

  /** Returns the variable that holds a function: `f` in `function f()` and in `f = () => …`. */
  function findFunctionVariable({ start: first }: CodeFunction): Variable | undefined {
    let index = first - 1;
    while (list[index] === "async" || list[index] === "function" || list[index] === "=") index--;
    return isValueName(list[index]) && list[index - 1] !== "." ? findVariable(index) : undefined;
  }

  function evaluateParameter({ definition, position, name, defaultStart }: Source & { kind: "parameter" }): Value {
    const pick = ({ items, fields }: CallArguments): Value[] => {
      const value = (code.language === "python" ? fields.get(name) : undefined) ?? items[position];
      return value ? [value] : defaultStart === undefined ? [] : [evaluate(defaultStart)];
    };
    if (frame.definition === definition && frame.args) return mergeValues(pick(frame.args), unknown);
    const calls = findFunctionVariable(definition)?.calls.slice(0, MAX_CALLS) ?? [];
    if (calls.length > 0)
      return mergeValues(
        calls.flatMap((opener) => pick(evaluateItems(findItemStarts(code, opener)))),
        unknown,
      );
    // A callback gets the items of the value that it is given to, or the result of the call that it is given to.
    const opener = enclosingBracket[definition.start] ?? -1;
    if (list[opener] !== "(" || !continuesValue(code, opener))
      return mergeValues(pick({ items: [], fields: new Map() }), unknown);
    const isAction = isActionName(list[opener - 1] ?? "") || list[opener - 2] !== ".";
    const { texts, items } = evaluateUpTo(isAction ? (matchingBracket[opener] ?? opener) : opener - 3);
    return items?.length ? mergeValues(items) : { texts };
  }

  function evaluateResult(definition: CodeFunction): Value {
    if (definition.isExpression) return evaluate(definition.bodyStart);
    const returns = indexesByToken.get("return") ?? [];
    const [first, end] = [findFirstAtLeast(returns, definition.bodyStart), findFirstAtLeast(returns, definition.end)];
    return mergeValues(
      returns.slice(Math.max(first, end - MAX_RETURNS), end).map((index) => evaluate(index + 1)),
      unknown,
    );
  }

  /** Returns the result of one of the script's own functions. Without `args`, its parameters have all their values. */
  function callFunction(definition: CodeFunction, args?: CallArguments): Value {
    const size = definition.end - definition.start;
    let isRecursive = false;
    for (let outer: Frame | undefined = frame; outer; outer = outer.outer)
      isRecursive ||= outer.definition === definition;
    if (!args || isRecursive || size > MAX_TOKENS_PER_CALL || !recorder.spend(20 * size))
      return computeOnce(-1 - definition.start, definition.start, () => evaluateResult(definition));
    const caller = frame;
    frame = { definition, args, outer: caller, values: new Map() };
    const result = evaluateResult(definition);
    frame = caller;
    return result;
  }

  /** Returns what a promise's function passes to its first parameter, as in `new Promise((resolve) => resolve(x))`. */
  function evaluatePromise({ start: first }: CodeFunction): Value {
    const calls = findVariable(list[first] === "(" ? first + 1 : first)?.calls.slice(0, MAX_CALLS) ?? [];
    return mergeValues(
      calls.map((opener) => evaluate(opener + 1)),
      unknown,
    );
  }

  function evaluateCall(callee: Value, afterName: number): Value {
    const hasArguments = list[afterName] === "(" || startsArgument(list[afterName]);
    const args = evaluateItems(hasArguments ? findArgumentStarts(code, afterName) : []);
    if (callee.definition) return charge(callFunction(callee.definition, args));
    const [callback] = args.items;
    const place = getPlace(afterName - 1);
    if (callee.reference === "Promise" && callback?.definition) return evaluatePromise(callback.definition);
    if (/\.(?:then|map|flatMap)$/.test(callee.reference ?? "") && callback) {
      if (callback.definition) return { texts: callFunction(callback.definition).texts };
      // The argument may be a known function, as in `.then(eval)`.
      return callKnownFunction({
        recorder,
        place,
        syntax,
        callee: callback,
        items: [callee.receiver ?? unknown],
        fields: new Map(),
      });
    }
    return callKnownFunction({ recorder, place, syntax, callee, ...args });
  }

  /** Evaluates the call in which the name at `index` is the function. If it is no call, follows it to an alias. */
  function visit(index: number): void {
    // A bundler writes `(0, a.b)(…)`, and a name may be quoted, as in `a["b"](…)`.
    const last = /^[)\]]$/.test(list[index + 1] ?? "") && list[index + 2] === "(" ? index + 1 : index;
    if (list[last + 1] === "(") evaluateUpTo(matchingBracket[last + 1] ?? last);
    else if (syntax === "ruby-like" || isString(list[index])) evaluateUpTo(index);
    else if (list[index - 2] === "then") evaluateUpTo(index + 1);
    else {
      // The aliases are `b as alias`, `{ b: alias }` and `alias = promisify(a.b)`.
      const assigned = list
        .slice(Math.max(0, index - 9), index)
        .join(" ")
        .match(/([\w$]+) = (?:[\w$]+ |[.()] |"\S+ )*$/)?.[1];
      const alias = list[index + 1] === "as" || list[index + 1] === ":" ? list[index + 2] : assigned;
      if (!alias || !isValueName(alias) || visitedAliases.has(alias)) return;
      if (alias.length < 2 && list.length > MAX_TOKENS_FOR_SHORT_ALIASES) return;
      visitedAliases.add(alias);
      for (const use of indexesByToken.get(alias) ?? []) if (list[use + 1] === "(" && list[use - 1] !== ".") visit(use);
    }
  }

  const isWanted = (token: string): boolean =>
    isActionName(isString(token) ? token.slice(1) : token) || (syntax === "ruby-like" && token.startsWith('"`'));
  for (const index of findTokenIndexes(code, isWanted)) visit(index);
  // Code that is itself unknown, as in `node -e "$code"`, is run wherever it stands outside a string.
  for (const index of findTokenIndexes(code, (token) => isName(token) && hasPlaceholder(token)))
    recorder.add({ kind: "run", origins: recorder.findOrigins([list[index]]), place: getPlace(index) });
  if (!start.outer) return "";
  const printed = findTokenIndexes(code, (token) => /^(?:log|print|puts)$/.test(token));
  return recorder.deriveUnknown(printed.flatMap((index) => evaluate(index + 1).texts));
}
