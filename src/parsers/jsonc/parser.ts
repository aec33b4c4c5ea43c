// Parses JSON with comments and trailing commas. After an error it recovers exactly as VS Code does, because VS Code
// runs the tasks that it recovers.
import {
  MAX_DEPTH,
  MAX_VALUES,
  type Parsed,
  TABLE_COST,
  Table,
  TOO_DEEP,
  TOO_MANY_VALUES,
  type Value,
} from "../common/value.ts";
import { Scanner, type Token } from "./scanner.ts";

/** Selects the keys to build values for, level by level. `*` stands for any key. Everything else is skipped. */
export type Selection = "all" | ReadonlyMap<string, Selection>;

export interface JsoncOptions {
  select?: Selection;
  /** Ends `//` comments only at LF, as most tools other than VS Code do. */
  onlyLf?: boolean;
}

export interface ParsedJsonc extends Parsed {
  /** A `//` comment ended at an unusual line break, so parsing with `onlyLf` could have a different result. */
  sawOddBreak: boolean;
}

export function parseJsonc(text: string, { select = "all", onlyLf = false }: JsoncOptions = {}): ParsedJsonc {
  const scanner = new Scanner(text, onlyLf);
  let cost = 0;

  function skipTo(closer: Token, cause: string): void {
    scanner.report(cause);
    while (scanner.token !== closer && scanner.token !== "," && scanner.token !== "end") scanner.next();
  }

  /** Consumes the comma before a member, or the closing bracket. Returns false when the container has ended. */
  function hasMember(closer: Token, first: boolean): boolean {
    if (scanner.token === ",") {
      if (first) scanner.report("missing value");
      if (scanner.next() !== closer) return true;
    }
    if (scanner.token === closer) {
      scanner.next();
      return false;
    }
    if (scanner.token === "end") {
      scanner.report(`missing ${closer}`);
      return false;
    }
    if (!first) scanner.report("missing comma");
    return true;
  }

  function readTable(depth: number, selection: Selection | undefined): Value {
    const table = selection && Table.at(scanner.start);
    scanner.next();
    for (let first = true; hasMember("}", first); first = false) {
      if (scanner.token !== "string") {
        skipTo("}", "missing key");
        continue;
      }
      const offset = scanner.start;
      const key = table ? scanner.string() : "";
      if (scanner.next() !== ":") {
        skipTo("}", "missing colon");
        continue;
      }
      scanner.next();
      const childSelection = selection === "all" ? selection : (selection?.get(key) ?? selection?.get("*"));
      const value = readValue(depth, childSelection);
      if (value === undefined) skipTo("}", "missing value");
      else if (childSelection) table?.put(key, value, offset);
    }
    return table ?? null;
  }

  function readList(depth: number, selection: Selection | undefined): Value {
    const items: Value[] = [];
    scanner.next();
    for (let first = true; hasMember("]", first); first = false) {
      const value = readValue(depth, selection);
      if (value === undefined) skipTo("]", "missing value");
      else if (selection) items.push(value);
    }
    return items;
  }

  function readValue(depth: number, selection: Selection | undefined): Value | undefined {
    if (selection) cost += scanner.token === "{" ? TABLE_COST : scanner.token === "[" ? 3 : 1;
    if (cost > MAX_VALUES) scanner.giveUp(TOO_MANY_VALUES);
    const { token } = scanner;
    if (token === "string" || token === "literal") {
      const value = selection && token === "string" ? scanner.string() : scanner.literal;
      scanner.next();
      return value;
    }
    if (token !== "{" && token !== "[") return undefined;
    if (!selection && scanner.skipContainer(MAX_DEPTH - depth)) {
      scanner.next();
      return null;
    }
    if (depth < MAX_DEPTH) return token === "{" ? readTable(depth + 1, selection) : readList(depth + 1, selection);
    scanner.giveUp(TOO_DEEP);
    return undefined;
  }

  scanner.next();
  const value = readValue(0, select);
  if (scanner.token !== "end") scanner.report(value === undefined ? "missing value" : "text after the end");
  return { value, problems: scanner.problems, sawOddBreak: scanner.sawOddBreak };
}
