// Computes the strings that a JavaScript or Python expression may evaluate to, if it builds a path or a command.
// A part that cannot be computed becomes UNKNOWN_PART. A part that depends on how the hook is run becomes a `${NAME}`
// placeholder: `path.join(__dirname, "a.js")` evaluates to `${__dirname}/a.js`.

import { memo } from "../../memo.ts";
import { UNKNOWN_PART } from "../base/partial-text.ts";
import { type Binding, createBindingLookup } from "./bindings.ts";
import { findItemStarts, isName, isOpener, isString, nextInStatement, type Tokens } from "./tokens.ts";

/** Placeholders for the path and the folder of the file that contains the expression. */
export const OWN_FILE = "${__filename}";
export const OWN_FOLDER = "${__dirname}";

/** The result for an expression about which nothing is known. That is most of them, so they share one array. */
const NOTHING_KNOWN = [UNKNOWN_PART];
export const MAX_LIST_ITEMS = 64;
const MOST_VALUES = 16;
const LONGEST_VALUE = 4096;
const DEEPEST = 40;

const CONSTANTS = new Map(
  Object.entries({
    __filename: OWN_FILE,
    __file__: OWN_FILE,
    "import.meta.url": OWN_FILE,
    "import.meta.filename": OWN_FILE,
    "import.meta.path": OWN_FILE,
    __dirname: OWN_FOLDER,
    "import.meta.dirname": OWN_FOLDER,
    "import.meta.dir": OWN_FOLDER,
    "process.execPath": "node",
    "sys.executable": "python",
    "path.sep": "/",
    "os.sep": "/",
  }),
);
/** The functions that join their arguments into a path. */
const JOINS = new Set(["join", "resolve", "joinpath", "Path", "PurePath", "abspath"]);
/** The functions and properties whose result names the same file as their input, like `str(path)` or `url.href`. */
const KEEPS = new Set(
  (
    "realpath realpathSync normpath normalize str String fspath fileURLToPath pathToFileURL expanduser absolute toString " +
    "as_posix trim strip href pathname quote which"
  ).split(" "),
);
/** The other functions that `evaluateCall` handles, each in its own way. */
const OTHERS = new Set(["dirname", "with_name", "URL", "cwd", "getcwd", "homedir", "home", "get", "getenv"]);
const CONSTANT_MEMBERS = new Set([...CONSTANTS.keys()].map((name) => name.split(".").at(-1)));
const ENVIRONMENT = new Set(["env", "environ"]);
const MAKES_TEXT = new Set([
  ..."+ / % format parent parents __dirname __filename __file__".split(" "),
  ...JOINS,
  ...OTHERS,
  ...CONSTANT_MEMBERS,
]);
/** Operators that are not evaluated. An expression with one is unknown, unless it is a conditional or a `%` format. */
const OPERATORS = new Set(["?", "%", "*", "-", "&", "<", ">", "=", "!", "if", "and", "for"]);

/** Whether a token may build a string that no single literal contains: an operator, a path function or a constant. */
export function makesText(token: string): boolean {
  return MAKES_TEXT.has(token);
}

export function buildsPaths(name: string): boolean {
  return JOINS.has(name) || KEEPS.has(name) || OTHERS.has(name);
}

interface Read {
  values: string[];
  /** The index of the first token after the expression. */
  end: number;
}

/** Removes duplicates, and replaces values that are too long or too many with UNKNOWN_PART. */
function bounded(values: string[]): string[] {
  const only = values[0] ?? "";
  if (values.length === 1 && only.length <= LONGEST_VALUE) return only === UNKNOWN_PART ? NOTHING_KNOWN : values;
  const kept = [...new Set(values)].map((value) => (value.length > LONGEST_VALUE ? UNKNOWN_PART : value));
  return kept.length > MOST_VALUES ? [...kept.slice(0, MOST_VALUES - 1), UNKNOWN_PART] : kept;
}

/** Joins every value on the left with every value on the right. */
function product(left: string[], right: string[], join: (a: string, b: string) => string): string[] {
  return bounded(left.flatMap((a) => right.map((b) => join(a, b))));
}

/** Joins like Python's `os.path.join`: a name that is absolute, or starts with a placeholder, replaces the folder. */
function under(folder: string, name: string): string {
  return /^(?:\/|\$\{)/.test(name) ? name : `${folder}/${name}`;
}

function parentOf(path: string): string {
  return path === OWN_FILE ? OWN_FOLDER : `${path}/..`;
}

/** Evaluates the expressions of one file. Each expression is identified by the index of its first token. */
export class ExpressionValues {
  readonly bindingOf: (name: string) => Binding;
  private readonly tokens: Tokens;
  private readonly known = new Map<number, Read>();
  private readonly names = new Map<string, string[]>();
  private readonly mostBindings: number;
  private depth = 0;

  /** A variable with more than `maxAssignments` assignments is treated as unknown. */
  constructor(tokens: Tokens, mostBindings: number) {
    this.mostBindings = mostBindings;
    this.tokens = tokens;
    this.bindingOf = createBindingLookup(tokens);
  }

  /** Returns the possible values of the expression that starts at this token. */
  at(start: number | undefined): string[] {
    return start === undefined ? NOTHING_KNOWN : this.expression(start).values;
  }

  /**
   * Returns the possible values of each item of a list, which is either a literal or a variable that holds one. If the
   * list may have more items, an unknown item is appended. Returns undefined if the expression is not a list.
   */
  listAt(start: number | undefined): string[][] | undefined {
    const { all, partner } = this.tokens;
    if (start === undefined) return undefined;
    const name = all[start] ?? "";
    const { assigned: bound, isUncertain } = this.bindingOf(name);
    const opener = bound[0] ?? start;
    if (all[opener] !== "[" || bound.length > this.mostBindings) return undefined;
    const starts = findItemStarts(this.tokens, opener);
    const items = starts.slice(0, MAX_LIST_ITEMS).map((item) => this.at(item));
    const after = [all[(partner[opener] ?? 0) + 1], opener === start ? "" : all[start + 1]];
    const mayGrow =
      bound.length > 1 ||
      starts.length > MAX_LIST_ITEMS ||
      isUncertain ||
      after.some((next) => next === "+" || next === ".");
    return mayGrow ? [...items, NOTHING_KNOWN] : items;
  }

  /**
   * Evaluates operands joined by `+`, by pathlib's `/`, or by `||`, `??` or `or`, whose two sides are both possible.
   */
  private expression(start: number): Read {
    const { all, language } = this.tokens;
    if (this.depth >= DEEPEST) return { values: NOTHING_KNOWN, end: start + 1 };
    return memo(this.known, start, () => {
      this.depth++;
      let { values, end } = this.operand(start);
      let alternatives: string[] = [];
      for (;;) {
        const token = all[end] ?? "";
        const isEither = token === "or" || ((token === "|" || token === "?") && all[end + 1] === token);
        // Python concatenates adjacent string literals: `"a" "b"`.
        const isAdjacent = language === "python" && isString(token);
        if (!isEither && !isAdjacent && token !== "+" && token !== "/") break;
        const right = this.operand(isAdjacent ? end : end + (isEither && token !== "or" ? 2 : 1));
        if (isEither) alternatives = bounded([...alternatives, ...values]);
        values = isEither ? right.values : product(values, right.values, token === "/" ? under : (a, b) => a + b);
        end = right.end;
      }
      // In Python's `"%s/a.py" % folder`, each `%s` or `%(name)s` becomes an unknown part.
      if (all[end] === "%") values = values.map((value) => value.replace(/%(?:\(\w+\))?[srd]/g, UNKNOWN_PART));
      else if (OPERATORS.has(all[end] ?? "") || all[start] === "!") values = this.choice(values, end) ?? NOTHING_KNOWN;
      this.depth--;
      return { values: bounded(alternatives.length > 0 ? [...alternatives, ...values] : values), end };
    });
  }

  /**
   * If the expression continues at `from` as `x ? a : b` or `a if x else b`, returns the values of both `a` and `b`.
   */
  private choice(before: string[], from: number): string[] | undefined {
    const { all, language } = this.tokens;
    if (language === "python") {
      const other = all[from] === "if" ? nextInStatement(this.tokens, from, "else") : undefined;
      return other === undefined ? other : [...before, ...this.at(other + 1)];
    }
    const first = nextInStatement(this.tokens, from, "?");
    const second = first === undefined ? first : nextInStatement(this.tokens, first, ":");
    return first === undefined || second === undefined ? undefined : [...this.at(first + 1), ...this.at(second + 1)];
  }

  private named(name: string): string[] {
    const { assigned: starts, looped: lists, isUncertain } = this.bindingOf(name);
    if (starts.length + lists.length === 0 || starts.length > this.mostBindings) return NOTHING_KNOWN;
    return memo(this.names, name, () => {
      // Store a provisional result, so that `a = a + "x"` does not recurse forever.
      this.names.set(name, NOTHING_KNOWN);
      return bounded([
        ...starts.flatMap((start) => this.at(start)),
        ...lists.flatMap((start) => this.listAt(start)?.flat() ?? NOTHING_KNOWN),
        ...(isUncertain ? NOTHING_KNOWN : []),
      ]);
    });
  }

  /** Evaluates a literal, a name or a bracketed expression, with any `.member`, `(call)` and `[index]` after it. */
  private operand(first: number): Read {
    const { all, partner } = this.tokens;
    const start = all[first] === "new" || all[first] === "await" ? first + 1 : first;
    const token = all[start] ?? "";
    const after = (opener: number): number => (partner[opener] ?? opener) + 1;
    let dotted = isName(token) ? token : "";
    let values = isString(token) ? [token.slice(1)] : token === "(" ? this.at(start + 1) : NOTHING_KNOWN;
    if (dotted) values = CONSTANTS.has(dotted) ? [CONSTANTS.get(dotted) ?? ""] : this.named(dotted);
    let owner = NOTHING_KNOWN;
    let end = isOpener(token) ? after(start) : start + 1;
    for (;;) {
      if (all[end] === "." && isName(all[end + 1])) {
        const member = all[end + 1] ?? "";
        const isVariable = ENVIRONMENT.has(all[end - 1] ?? "");
        owner = values;
        dotted = `${dotted.slice(-40)}.${member}`;
        end += 2;
        const constant = isVariable ? `\${${member}}` : CONSTANT_MEMBERS.has(member) && CONSTANTS.get(dotted);
        values = constant
          ? [constant]
          : member === "parent"
            ? values.map(parentOf)
            : KEEPS.has(member)
              ? values
              : NOTHING_KNOWN;
      } else if (all[end] === "(") {
        values = this.called(dotted, owner, end);
        dotted = "";
        end = after(end);
      } else if (all[end] === "[") {
        // In pathlib, `path.parents[2]` is three folders up.
        const levels = dotted.endsWith(".parents") ? Number(all[end + 1]) : Number.NaN;
        if (ENVIRONMENT.has(all[end - 1] ?? "")) values = this.variable(end + 1);
        else values = levels < 9 ? owner.map((path) => parentOf(path) + "/..".repeat(levels)) : NOTHING_KNOWN;
        dotted = "";
        end = after(end);
      } else return { values, end };
    }
  }

  /** Turns the name of an environment variable, like `"HOME"` in `os.environ["HOME"]`, into a `${HOME}` placeholder. */
  private variable(start: number | undefined): string[] {
    return this.at(start).map((name) => (/^\w+$/.test(name) ? `\${${name}}` : UNKNOWN_PART));
  }

  /** Evaluates a call such as `os.path.join(a, b)`. `receiver` holds the values of the object before the last dot. */
  private called(dotted: string, owner: string[], opener: number): string[] {
    const name = dotted.slice(dotted.lastIndexOf(".") + 1);
    if (name === "format") return owner.map((value) => value.replace(/\{[^{}]*\}/g, UNKNOWN_PART));
    if (!buildsPaths(name)) return NOTHING_KNOWN;
    const starts = findItemStarts(this.tokens, opener);
    const [first, second] = starts;
    if (KEEPS.has(name) || (first === undefined && name === "resolve"))
      return first === undefined ? owner : this.at(first);
    if (name === "getenv" || (name === "get" && ENVIRONMENT.has(this.tokens.all[opener - 3] ?? "")))
      return [...this.variable(first), ...(second === undefined ? [] : this.at(second))];
    if (name === "cwd" || name === "getcwd") return ["${PWD}"];
    if (name === "homedir" || name === "home") return ["${HOME}"];
    if (name === "dirname") return this.at(first).map(parentOf);
    if (name === "with_name") return product(owner.map(parentOf), this.at(first), under);
    if (name === "URL")
      return second === undefined ? this.at(first) : product(this.at(second).map(parentOf), this.at(first), under);
    // With one argument, this is the `join` of an array or a string, which builds no path.
    if (!JOINS.has(name) || (name === "join" && second === undefined)) return NOTHING_KNOWN;
    if (dotted.endsWith("require.resolve") || dotted.endsWith("meta.resolve")) return this.at(first);
    const glue =
      name === "join" && this.tokens.language === "javascript" ? (a: string, b: string) => `${a}/${b}` : under;
    const start = name === "joinpath" ? [owner] : name === "resolve" || name === "abspath" ? [["${PWD}"]] : [];
    const [head = ["."], ...rest] = [...start, ...starts.map((item) => this.at(item))];
    // An unknown part may be an absolute path, so the working folder is not put in front of it.
    return rest.reduce(
      (left, right) => product(left, right, (a, b) => (a === "${PWD}" && b.startsWith(UNKNOWN_PART) ? b : glue(a, b))),
      head,
    );
  }
}
