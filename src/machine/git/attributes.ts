// Reads a tree's own .gitattributes files, which can make a checked-out file differ from the committed one.
import { memo } from "../../memo.ts";
import { pathMatcher } from "../globs.ts";
import { pathFromBytes } from "../names.ts";
import { foldCase } from "../paths.ts";

export const ATTRIBUTES_FILE = ".gitattributes";

/** Maps attribute names to values. An attribute that is set without a value is "", and an unset one is absent. */
export type Attributes = Map<string, string>;

interface Line {
  pattern: string;
  settings: string[];
}

const MOST_MACROS = 64;
const ESCAPES = new Map(Object.entries({ a: "\x07", b: "\b", f: "\f", n: "\n", r: "\r", t: "\t", v: "\v" }));

function unquoted(quoted: string): string {
  return quoted.replace(/\\([0-3][0-7]{2}|.)/gs, (_all, code: string) =>
    code.length === 3 ? String.fromCharCode(Number.parseInt(code, 8)) : (ESCAPES.get(code) ?? code),
  );
}

function linesOf(bytes: Buffer): Line[] {
  const lines = bytes
    .toString("latin1")
    .replace(/^\xef\xbb\xbf/, "")
    .split("\n");
  // Git ignores lines of 2048 bytes or more.
  return lines.flatMap((line) => {
    const parts = line.length < 2048 && /^[ \t\r]*(?:"((?:\\.|[^"\\])*)"|([^ \t\r#!][^ \t\r]*))(.*)/s.exec(line);
    if (!parts) return [];
    const [, quoted, bare = "", rest = ""] = parts;
    const pattern = pathFromBytes(Buffer.from(quoted === undefined ? bare : unquoted(quoted), "latin1"));
    return [{ pattern, settings: rest.split(/[ \t\r]+/).filter(Boolean) }];
  });
}

function apply(settings: string[], macros: Map<string, string[]>, attributes: Attributes): void {
  const waiting = settings.toReversed();
  let expansions = 0;
  for (let setting = waiting.pop(); setting !== undefined; setting = waiting.pop()) {
    const [name = "", value = ""] = setting.split(/=(.*)/s);
    if (/^[-!]/.test(name)) attributes.delete(name.slice(1));
    else attributes.set(name, value);
    if (macros.has(setting) && expansions++ < MOST_MACROS)
      for (const one of (macros.get(setting) ?? []).toReversed()) waiting.push(one);
  }
}

/**
 * Returns a function that looks up a path's attributes twice: with case-sensitive and with case-insensitive matching.
 * `read` must return the attributes file of a folder. The folder is "" for the root, and otherwise ends in a slash.
 */
export function attributesFrom(
  read: (folder: string) => Buffer | undefined,
): (path: string) => [Attributes, Attributes] {
  const files = new Map<string, Line[]>();
  const matchers = new Map<string, (path: string) => boolean>();
  const linesIn = (folder: string): Line[] => memo(files, folder, () => linesOf(read(folder) ?? Buffer.alloc(0)));
  const matches = (pattern: string, path: string): boolean =>
    memo(matchers, pattern, () => pathMatcher(pattern.includes("/") ? pattern.replace(/^\//, "") : `**/${pattern}`))(
      path,
    );
  let macros: Map<string, string[]> | undefined;
  return (path) => {
    macros ??= new Map(
      linesIn("").flatMap(({ pattern, settings }) =>
        pattern.startsWith("[attr]") ? [[pattern.slice(6), settings]] : [],
      ),
    );
    const [exact, caseless]: [Attributes, Attributes] = [new Map(), new Map()];
    for (let end = 0; end !== -1; end = path.includes("/", end) ? path.indexOf("/", end) + 1 : -1) {
      const inside = path.slice(end);
      for (const { pattern, settings } of linesIn(path.slice(0, end))) {
        if (matches(pattern, inside)) apply(settings, macros, exact);
        if (matches(foldCase(pattern), foldCase(inside))) apply(settings, macros, caseless);
      }
    }
    return [exact, caseless];
  };
}
