// Reads a tree's own .gitattributes files, which can make a checked-out file differ from the committed one.
import { memo } from "../../../memo.ts";
import { compilePathGlob } from "../../globs.ts";
import { pathFromBytes } from "../../path-bytes.ts";
import { foldCase } from "../../paths.ts";

export const ATTRIBUTES_FILE = ".gitattributes";

/** Maps attribute names to values. An attribute that is set without a value is "", and an unset one is absent. */
export type Attributes = Map<string, string>;

interface AttributeLine {
  pattern: string;
  settings: string[];
}

const MAX_MACRO_EXPANSIONS = 64;
const ESCAPES = new Map(Object.entries({ a: "\x07", b: "\b", f: "\f", n: "\n", r: "\r", t: "\t", v: "\v" }));

function unescapePattern(quoted: string): string {
  return quoted.replace(/\\([0-3][0-7]{2}|.)/gs, (_all, code: string) =>
    code.length === 3 ? String.fromCharCode(Number.parseInt(code, 8)) : (ESCAPES.get(code) ?? code),
  );
}

function parseAttributesFile(bytes: Buffer): AttributeLine[] {
  const lines = bytes
    .toString("latin1")
    .replace(/^\xef\xbb\xbf/, "")
    .split("\n");
  // Git ignores lines of 2048 bytes or more.
  return lines.flatMap((line) => {
    const parts = line.length < 2048 && /^[ \t\r]*(?:"((?:\\.|[^"\\])*)"|([^ \t\r#!][^ \t\r]*))(.*)/s.exec(line);
    if (!parts) return [];
    const [, quoted, bare = "", rest = ""] = parts;
    const pattern = pathFromBytes(Buffer.from(quoted === undefined ? bare : unescapePattern(quoted), "latin1"));
    return [{ pattern, settings: rest.split(/[ \t\r]+/).filter(Boolean) }];
  });
}

function applySettings(settings: string[], macros: Map<string, string[]>, attributes: Attributes): void {
  const stack = settings.toReversed();
  let expansions = 0;
  for (let setting = stack.pop(); setting !== undefined; setting = stack.pop()) {
    const [name = "", value = ""] = setting.split(/=(.*)/s);
    if (/^[-!]/.test(name)) attributes.delete(name.slice(1));
    else attributes.set(name, value);
    if (macros.has(setting) && expansions++ < MAX_MACRO_EXPANSIONS)
      for (const macroSetting of (macros.get(setting) ?? []).toReversed()) stack.push(macroSetting);
  }
}

/**
 * Returns a function that looks up a path's attributes twice: with case-sensitive and with case-insensitive matching.
 * `read` must return the attributes file of a folder. The folder is "" for the root, and otherwise ends in a slash.
 */
export function createAttributeLookup(
  read: (folder: string) => Buffer | undefined,
): (path: string) => [Attributes, Attributes] {
  const linesByFolder = new Map<string, AttributeLine[]>();
  const matchers = new Map<string, (path: string) => boolean>();
  const getLines = (folder: string): AttributeLine[] =>
    memo(linesByFolder, folder, () => parseAttributesFile(read(folder) ?? Buffer.alloc(0)));
  const matches = (pattern: string, path: string): boolean =>
    memo(matchers, pattern, () =>
      compilePathGlob(pattern.includes("/") ? pattern.replace(/^\//, "") : `**/${pattern}`),
    )(path);
  let macros: Map<string, string[]> | undefined;
  return (path) => {
    macros ??= new Map(
      getLines("").flatMap(({ pattern, settings }) =>
        pattern.startsWith("[attr]") ? [[pattern.slice(6), settings]] : [],
      ),
    );
    const [exact, caseless]: [Attributes, Attributes] = [new Map(), new Map()];
    for (let end = 0; end !== -1; end = path.includes("/", end) ? path.indexOf("/", end) + 1 : -1) {
      const relativePath = path.slice(end);
      for (const { pattern, settings } of getLines(path.slice(0, end))) {
        if (matches(pattern, relativePath)) applySettings(settings, macros, exact);
        if (matches(foldCase(pattern), foldCase(relativePath))) applySettings(settings, macros, caseless);
      }
    }
    return [exact, caseless];
  };
}
