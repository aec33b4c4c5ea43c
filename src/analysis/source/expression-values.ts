// Computes the strings that a JavaScript or Python expression may evaluate to, if it builds a path or a command.
// A part that cannot be computed becomes UNKNOWN_PART. A part that depends on how the hook is run becomes a `${NAME}`
// placeholder: `path.join(__dirname, "a.js")` evaluates to `${__dirname}/a.js`.

import { memo } from "../../memo.ts";
import { UNKNOWN_PART } from "../base/partial-text.ts";
import { type Binding, createBindingLookup } from "./bindings.ts";
import { findInStatement, findItemStarts, isName, isOpeningBracket, isString, type Tokens } from "./tokens.ts";

/** Placeholders for the path and the folder of the file that contains the expression. */
export const FILE_PLACEHOLDER = "${__filename}";
export const FOLDER_PLACEHOLDER = "${__dirname}";

/** The result for an expression about which nothing is known. That is most of them, so they share one array. */
const UNKNOWN_VALUES = [UNKNOWN_PART];
export const MAX_LIST_ITEMS = 64;
const MAX_VALUES = 16;
const MAX_VALUE_LENGTH = 4096;
const MAX_DEPTH = 40;

const CONSTANTS = new Map(
  Object.entries({
    __filename: FILE_PLACEHOLDER,
    __file__: FILE_PLACEHOLDER,
    "import.meta.url": FILE_PLACEHOLDER,
    "import.meta.filename": FILE_PLACEHOLDER,
    "import.meta.path": FILE_PLACEHOLDER,
    __dirname: FOLDER_PLACEHOLDER,
    "import.meta.dirname": FOLDER_PLACEHOLDER,
    "import.meta.dir": FOLDER_PLACEHOLDER,
    "process.execPath": "node",
    "sys.executable": "python",
    "path.sep": "/",
    "os.sep": "/",
    "path.delimiter": ":",
    "os.pathsep": ":",
  }),
);
/** The functions that join their arguments into a path. */
const PATH_JOINERS = new Set(["join", "resolve", "joinpath", "Path", "PurePath", "abspath"]);
/** The functions and properties whose result names the same file as their input, like `str(path)` or `url.href`. */
const PASS_THROUGH_NAMES = new Set(
  (
    "realpath realpathSync normpath normalize str String fspath fileURLToPath pathToFileURL expanduser absolute toString " +
    "as_posix trim strip href pathname quote which"
  ).split(" "),
);
/** The other functions that `evaluateCall` handles, each in its own way. */
const OTHER_PATH_FUNCTIONS = new Set([
  "dirname",
  "with_name",
  "URL",
  "cwd",
  "getcwd",
  "homedir",
  "home",
  "get",
  "getenv",
]);
const CONSTANT_MEMBERS = new Set([...CONSTANTS.keys()].map((name) => name.split(".").at(-1)));
const ENVIRONMENT_OBJECTS = new Set(["env", "environ"]);
const STRING_BUILDING_TOKENS = new Set([
  ..."+ / % format parent parents __dirname __filename __file__".split(" "),
  ...PATH_JOINERS,
  ...OTHER_PATH_FUNCTIONS,
  ...CONSTANT_MEMBERS,
]);
/** Operators that are not evaluated. An expression with one is unknown, unless it is a conditional or a `%` format. */
const UNSUPPORTED_OPERATORS = new Set(["?", "%", "*", "-", "&", "<", ">", "=", "!", "if", "and", "for"]);

/** Whether a token may build a string that no single literal contains: an operator, a path function or a constant. */
export function mayBuildString(token: string): boolean {
  return STRING_BUILDING_TOKENS.has(token);
}

export function isPathFunction(name: string): boolean {
  return PATH_JOINERS.has(name) || PASS_THROUGH_NAMES.has(name) || OTHER_PATH_FUNCTIONS.has(name);
}

interface Evaluation {
  values: string[];
  /** The index of the first token after the expression. */
  end: number;
}

/** Removes duplicates, and replaces values that are too long or too many with UNKNOWN_PART. */
export function limitValues(values: string[]): string[] {
  const firstValue = values[0] ?? "";
  if (values.length === 1 && firstValue.length <= MAX_VALUE_LENGTH)
    return firstValue === UNKNOWN_PART ? UNKNOWN_VALUES : values;
  const kept = [...new Set(values)].map((value) => (value.length > MAX_VALUE_LENGTH ? UNKNOWN_PART : value));
  return kept.length > MAX_VALUES ? [...kept.slice(0, MAX_VALUES - 1), UNKNOWN_PART] : kept;
}

/** Joins every value on the left with every value on the right. */
function combineValues(left: string[], right: string[], join: (a: string, b: string) => string): string[] {
  return limitValues(left.flatMap((a) => right.map((b) => join(a, b))));
}

/** Joins like Python's `os.path.join`: a name that is absolute, or starts with a placeholder, replaces the folder. */
function joinPath(folder: string, name: string): string {
  return /^(?:\/|\$\{)/.test(name) ? name : `${folder}/${name}`;
}

function getParentPath(path: string): string {
  return path === FILE_PLACEHOLDER ? FOLDER_PLACEHOLDER : `${path}/..`;
}

/** Evaluates the expressions of one file. Each expression is identified by the index of its first token. */
export class ExpressionValues {
  readonly getBinding: (name: string) => Binding;
  private readonly tokens: Tokens;
  private readonly expressionCache = new Map<number, Evaluation>();
  private readonly variableCache = new Map<string, string[]>();
  private readonly maxAssignments: number;
  private depth = 0;

  /** A variable with more than `maxAssignments` assignments is treated as unknown. */
  constructor(tokens: Tokens, maxAssignments: number) {
    this.maxAssignments = maxAssignments;
    this.tokens = tokens;
    this.getBinding = createBindingLookup(tokens);
  }

  /** Returns the possible values of the expression that starts at this token. */
  evaluate(start: number | undefined): string[] {
    return start === undefined ? UNKNOWN_VALUES : this.evaluateExpression(start).values;
  }

  /** Returns the possible values of the object whose method is at `method`: `path` in `path.read_text()`. */
  evaluateReceiver(start: number, method: number): string[] {
    const { values, end } = this.evaluateOperand(start, method - 1);
    return end === method - 1 ? values : UNKNOWN_VALUES;
  }

  /**
   * Returns the possible values of each item of a list, which is either a literal or a variable that holds one. If the
   * list may have more items, an unknown item is appended. Returns undefined if the expression is not a list.
   */
  evaluateList(start: number | undefined): string[][] | undefined {
    const { list, matchingBracket } = this.tokens;
    if (start === undefined) return undefined;
    const name = list[start] ?? "";
    const { assignments, isUncertain } = this.getBinding(name);
    const opener = assignments[0] ?? start;
    const isTuple =
      this.tokens.language === "python" && list[opener] === "(" && findItemStarts(this.tokens, opener).length > 1;
    if ((list[opener] !== "[" && !isTuple) || assignments.length > this.maxAssignments) return undefined;
    const starts = findItemStarts(this.tokens, opener);
    const items = starts.slice(0, MAX_LIST_ITEMS).map((item) => this.evaluate(item));
    const followingTokens = [list[(matchingBracket[opener] ?? 0) + 1], opener === start ? "" : list[start + 1]];
    const mayGrow =
      assignments.length > 1 ||
      starts.length > MAX_LIST_ITEMS ||
      isUncertain ||
      followingTokens.some((next) => next === "+" || next === ".");
    return mayGrow ? [...items, UNKNOWN_VALUES] : items;
  }

  /**
   * Evaluates operands joined by `+`, by pathlib's `/`, or by `||`, `??` or `or`, whose two sides are both possible.
   */
  private evaluateExpression(start: number): Evaluation {
    const { list, language } = this.tokens;
    if (this.depth >= MAX_DEPTH) return { values: UNKNOWN_VALUES, end: start + 1 };
    return memo(this.expressionCache, start, () => {
      this.depth++;
      let { values, end } = this.evaluateOperand(start);
      let alternatives: string[] = [];
      for (;;) {
        const token = list[end] ?? "";
        const isAlternative = token === "or" || ((token === "|" || token === "?") && list[end + 1] === token);
        // Python concatenates adjacent string literals: `"a" "b"`.
        const isAdjacent = language === "python" && isString(token);
        if (!isAlternative && !isAdjacent && token !== "+" && token !== "/") break;
        const right = this.evaluateOperand(isAdjacent ? end : end + (isAlternative && token !== "or" ? 2 : 1));
        if (isAlternative) alternatives = limitValues([...alternatives, ...values]);
        values = isAlternative
          ? right.values
          : combineValues(values, right.values, token === "/" ? joinPath : (a, b) => a + b);
        end = right.end;
      }
      if (list[end] === "%")
        values = this.fillFormat(
          values,
          /%(\(\w+\))?[srd]/g,
          list[end + 1] === "(" ? findItemStarts(this.tokens, end + 1) : [end + 1],
        );
      else if (UNSUPPORTED_OPERATORS.has(list[end] ?? "") || list[start] === "!")
        values = this.evaluateConditional(values, end) ?? UNKNOWN_VALUES;
      this.depth--;
      return { values: limitValues(alternatives.length > 0 ? [...alternatives, ...values] : values), end };
    });
  }

  /**
   * If the expression continues at `from` as `x ? a : b` or `a if x else b`, returns the values of both `a` and `b`.
   */
  private evaluateConditional(leadingValues: string[], from: number): string[] | undefined {
    const { list, language } = this.tokens;
    if (language === "python") {
      const elseIndex = list[from] === "if" ? findInStatement(this.tokens, from, "else") : undefined;
      return elseIndex === undefined ? elseIndex : [...leadingValues, ...this.evaluate(elseIndex + 1)];
    }
    const questionMark = findInStatement(this.tokens, from, "?");
    const colon = questionMark === undefined ? questionMark : findInStatement(this.tokens, questionMark, ":");
    return questionMark === undefined || colon === undefined
      ? undefined
      : [...this.evaluate(questionMark + 1), ...this.evaluate(colon + 1)];
  }

  /**
   * Fills the fields of Python's `"%s/a.py" % folder` or `"{}/a.py".format(folder)`. A field is unknown if it has a
   * name, which `field` captures, or if its argument has several values.
   */
  private fillFormat(formats: string[], field: RegExp, argumentStarts: readonly number[]): string[] {
    return formats.map((format) => {
      let position = 0;
      return format.replace(field, (_, name: string | undefined) => {
        const values = name ? UNKNOWN_VALUES : this.evaluate(argumentStarts[position++]);
        return (values.length === 1 ? values[0] : undefined) ?? UNKNOWN_PART;
      });
    });
  }

  private evaluateVariable(name: string): string[] {
    const { assignments: starts, loopSources: lists, isUncertain } = this.getBinding(name);
    if (starts.length + lists.length === 0 || starts.length > this.maxAssignments) return UNKNOWN_VALUES;
    return memo(this.variableCache, name, () => {
      // Store a provisional result, so that `a = a + "x"` does not recurse forever.
      this.variableCache.set(name, UNKNOWN_VALUES);
      return limitValues([
        ...starts.flatMap((start) => this.evaluate(start)),
        ...lists.flatMap((start) => this.evaluateList(start)?.flat() ?? UNKNOWN_VALUES),
        ...(isUncertain ? UNKNOWN_VALUES : []),
      ]);
    });
  }

  /** Evaluates a literal, a name or a bracketed expression, with any `.member`, `(call)` and `[index]` after it. */
  private evaluateOperand(first: number, stop = -1): Evaluation {
    const { list, matchingBracket } = this.tokens;
    const start = list[first] === "new" || list[first] === "await" ? first + 1 : first;
    const token = list[start] ?? "";
    const skipBrackets = (opener: number): number => (matchingBracket[opener] ?? opener) + 1;
    let dottedName = isName(token) ? token : "";
    let values = isString(token) ? [token.slice(1)] : token === "(" ? this.evaluate(start + 1) : UNKNOWN_VALUES;
    if (dottedName)
      values = CONSTANTS.has(dottedName) ? [CONSTANTS.get(dottedName) ?? ""] : this.evaluateVariable(dottedName);
    let receiver = UNKNOWN_VALUES;
    let end = isOpeningBracket(token) ? skipBrackets(start) : start + 1;
    for (;;) {
      if (end !== stop && list[end] === "." && isName(list[end + 1])) {
        const member = list[end + 1] ?? "";
        const isEnvironmentVariable = ENVIRONMENT_OBJECTS.has(list[end - 1] ?? "");
        receiver = values;
        dottedName = `${dottedName.slice(-40)}.${member}`;
        end += 2;
        const constant = isEnvironmentVariable
          ? `\${${member}}`
          : CONSTANT_MEMBERS.has(member) && CONSTANTS.get(dottedName);
        values = constant
          ? [constant]
          : member === "parent"
            ? values.map(getParentPath)
            : PASS_THROUGH_NAMES.has(member)
              ? values
              : UNKNOWN_VALUES;
      } else if (list[end] === "(") {
        values = this.evaluateCall(dottedName, receiver, end);
        dottedName = "";
        end = skipBrackets(end);
      } else if (list[end] === "[") {
        // In pathlib, `path.parents[2]` is three folders up.
        const levels = dottedName.endsWith(".parents") ? Number(list[end + 1]) : Number.NaN;
        if (ENVIRONMENT_OBJECTS.has(list[end - 1] ?? "")) values = this.evaluateEnvironmentVariable(end + 1);
        else values = levels < 9 ? receiver.map((path) => getParentPath(path) + "/..".repeat(levels)) : UNKNOWN_VALUES;
        dottedName = "";
        end = skipBrackets(end);
      } else return { values, end };
    }
  }

  /** Turns the name of an environment variable, like `"HOME"` in `os.environ["HOME"]`, into a `${HOME}` placeholder. */
  private evaluateEnvironmentVariable(start: number | undefined): string[] {
    return this.evaluate(start).map((name) => (/^\w+$/.test(name) ? `\${${name}}` : UNKNOWN_PART));
  }

  /** Evaluates a call such as `os.path.join(a, b)`. `receiver` holds the values of the object before the last dot. */
  private evaluateCall(dottedName: string, receiver: string[], opener: number): string[] {
    const name = dottedName.slice(dottedName.lastIndexOf(".") + 1);
    if (name === "format") return this.fillFormat(receiver, /\{([^{}]+)?\}/g, findItemStarts(this.tokens, opener));
    if (!isPathFunction(name)) return UNKNOWN_VALUES;
    const starts = findItemStarts(this.tokens, opener);
    const [first, second] = starts;
    if (PASS_THROUGH_NAMES.has(name) || (first === undefined && name === "resolve"))
      return first === undefined ? receiver : this.evaluate(first);
    if (name === "getenv" || (name === "get" && ENVIRONMENT_OBJECTS.has(this.tokens.list[opener - 3] ?? "")))
      return [...this.evaluateEnvironmentVariable(first), ...(second === undefined ? [] : this.evaluate(second))];
    if (name === "cwd" || name === "getcwd") return ["${PWD}"];
    if (name === "homedir" || name === "home") return ["${HOME}"];
    if (name === "dirname") return this.evaluate(first).map(getParentPath);
    if (name === "with_name") return combineValues(receiver.map(getParentPath), this.evaluate(first), joinPath);
    if (name === "URL")
      return second === undefined
        ? this.evaluate(first)
        : combineValues(this.evaluate(second).map(getParentPath), this.evaluate(first), joinPath);
    // With one argument, this is the `join` of an array or a string, which builds no path.
    if (!PATH_JOINERS.has(name) || (name === "join" && second === undefined)) return UNKNOWN_VALUES;
    if (dottedName.endsWith("require.resolve") || dottedName.endsWith("meta.resolve")) return this.evaluate(first);
    const joinParts =
      name === "join" && this.tokens.language === "javascript" ? (a: string, b: string) => `${a}/${b}` : joinPath;
    const leadingParts =
      name === "joinpath" ? [receiver] : name === "resolve" || name === "abspath" ? [["${PWD}"]] : [];
    const [head = ["."], ...rest] = [...leadingParts, ...starts.map((item) => this.evaluate(item))];
    // An unknown part may be an absolute path, so the working folder is not put in front of it.
    return rest.reduce(
      (left, right) =>
        combineValues(left, right, (a, b) => (a === "${PWD}" && b.startsWith(UNKNOWN_PART) ? b : joinParts(a, b))),
      head,
    );
  }
}
