// Parses git's configuration files. Like git, the parser stops at the first syntax error.
import { MAX_TABLES, type Parsed, type Problem, Table } from "./common/value.ts";

/** The offset at which a piece of syntax ends, and its value. It is undefined after a syntax error. */
type ParseStep<T> = [end: number, meaning: T] | undefined;

const ESCAPES = new Map(Object.entries({ n: "\n", t: "\t", b: "\b", '"': '"', "\\": "\\", "\n": "", "": "" }));

function matchAt(pattern: RegExp, text: string, at: number): string {
  pattern.lastIndex = at;
  return pattern.exec(text)?.[0] ?? "";
}

/** Parses `[section]`, `[section.subsection]` or `[section "subsection"]` into the prefix of its keys' names. */
function parseHeader(text: string, start: number): ParseStep<string> {
  const section = matchAt(/[a-z\d.-]*/iy, text, start + 1).toLowerCase();
  let at = start + 1 + section.length;
  if (text[at] === "]") return section ? [at + 1, `${section}.`] : undefined;
  const opening = matchAt(/[ \t\r]+"/y, text, at);
  if (!opening) return undefined;
  let subsection = "";
  for (at += opening.length; text[at] !== '"'; at++) {
    if (text[at] === "\\") at++;
    if (at >= text.length || text[at] === "\n") return undefined;
    subsection += text[at];
  }
  return text[at + 1] === "]" ? [at + 2, `${section}.${subsection}.`] : undefined;
}

function parseValue(text: string, start: number, blanksAsSpaces: boolean): ParseStep<string> {
  let [value, blanks, isQuoted, at] = ["", "", false, start];
  for (; at < text.length && text[at] !== "\n"; at++) {
    const char = text.charAt(at);
    if (!isQuoted && "#;".includes(char)) break;
    if (!isQuoted && " \t\r".includes(char)) {
      if (value) blanks += blanksAsSpaces ? " " : char;
      continue;
    }
    const decoded = char === "\\" ? ESCAPES.get(text.charAt(++at)) : char === '"' ? "" : char;
    if (decoded === undefined) return undefined;
    if (char === '"') isQuoted = !isQuoted;
    value += blanks + decoded;
    blanks = "";
  }
  return isQuoted ? undefined : [at, value];
}

/** Parses what follows a key. A key without `=` has the value true. */
function parseAssignment(text: string, start: number, blanksAsSpaces: boolean): ParseStep<string | true> {
  const at = start + matchAt(/[ \t]*/y, text, start).length;
  if (at === text.length || text[at] === "\n") return [at, true];
  return text[at] === "=" ? parseValue(text, at + 1, blanksAsSpaces) : undefined;
}

function truncateAtNul(text: string): string {
  return text.split("\0", 1)[0] ?? "";
}

/**
 * Maps each key, named as in `git config --list`, to all its values. A key's offset is that of its last assignment, and
 * refers to the returned text. `blanksAsSpaces` imitates git before 2.45, which read each unquoted blank as a space.
 */
export function parseGitConfig(raw: string, blanksAsSpaces = false): Parsed & { value: Table; text: string } {
  const text = raw.replace(/^\ufeff/, "").replaceAll("\r\n", "\n");
  const table = new Table();
  const nul = text.indexOf("\0");
  const problems: Problem[] = nul === -1 ? [] : [{ cause: "a zero byte", offset: nul }];
  const stop = (cause: string, offset: number) => ({
    text,
    value: table,
    problems: [...problems, { cause, offset, fatal: true }],
  });
  let [at, prefix, count, characters] = [0, "", 0, 0];
  while (at < text.length) {
    const trivia = matchAt(/[ \t\r\n]+|[#;][^\n]*/y, text, at);
    if (trivia) at += trivia.length;
    else if (text[at] === "[") {
      const header = parseHeader(text, at);
      if (!header) return stop("a section header that git refuses", at);
      [at, prefix] = header;
    } else {
      const key = matchAt(/[a-z][a-z\d-]*/iy, text, at);
      const setting = key ? parseAssignment(text, at + key.length, blanksAsSpaces) : undefined;
      if (!setting) return stop("a line that git refuses", at);
      // A header is repeated in the name of each key under it, so a long one counts towards the memory limit each time.
      characters += prefix.length;
      if (++count > MAX_TABLES || characters > 100 * MAX_TABLES) return stop("too many keys to hold in memory", at);
      const [name, [end, value]] = [truncateAtNul(prefix + key.toLowerCase()), setting];
      const existing = table.get(name);
      const values = Array.isArray(existing) ? existing : [];
      values.push(value === true ? value : truncateAtNul(value));
      table.put(name, values, at);
      at = end;
    }
  }
  return { text, value: table, problems };
}
