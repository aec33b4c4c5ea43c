// Watches every code file that a word names, even if the program that receives the word is unknown. For example,
// `some-tool --plugin=./check.js` reaches check.js.
//
// The words come from commands, scripts and `env` values, and from the strings of JavaScript or Python that can start a
// process or load code. A code file has a language's extension, starts with `#!`, or is a compiled program. A file that
// is given to an interpreter counts whatever its name. tables/read-only-programs.ts lists the programs that are exempt.

import { isGlob } from "../../machine/globs.ts";
import { basename, extension, isAbsolute } from "../../machine/paths.ts";
import { findNamedModule } from "../../parsers/python.ts";
import { type PartialText, QUOTED_STAR, UNKNOWN_PART } from "../base/partial-text.ts";
import { isPlaceholder, isPlaceholderFolder } from "../context/empty-project.ts";
import { createPathTest, recordLookup } from "../context/project-lookups.ts";
import type { CommandCall, ShellAndCwd } from "../context/shell-state.ts";
import { spendSteps, type TraceContext, withDepthLimit } from "../context/trace-context.ts";
import { getFileKind, isFile } from "../files/file-queries.ts";
import { fillToolVariables } from "../files/fill-variables.ts";
import { expandGlob } from "../files/match-globs.ts";
import { listLikelyFolders, resolvePath } from "../files/resolve-path.ts";
import { isSystemProgram } from "../files/search-paths.ts";
import { isNamedLikeCode } from "../tables/languages.ts";

const MAX_WORD_LENGTH = 1024;

function isCode(context: TraceContext, path: string): boolean {
  if (/^\/(?:dev|proc|sys)\//.test(path) || (isSystemProgram(path) && !path.startsWith(`${context.project}/`)))
    return false;
  if (isNamedLikeCode(path)) return isFile(context, path);
  return getFileKind(context, path) === "file" && context.files.startsLikeCode(path, true);
}

/** Returns the code files that a path or a glob pattern names. */
function findCodeFiles(context: TraceContext, path: string): string[] {
  if (isPlaceholder(path)) {
    // Few words name a code file, so this lookup differs in fewer projects than one for the path's existence would.
    if (!isPlaceholderFolder(path))
      recordLookup(context, `code ${path}`, () =>
        createPathTest(path, (inProject, realPath) => findCodeFiles(inProject, realPath).length > 0),
      );
    return [];
  }
  // A wildcard just below the root is part of a regular expression, or is left over from an empty variable.
  return /^(?:[A-Za-z]:)?\/[^/\w]*[*?[{]/.test(path)
    ? []
    : expandGlob(context, path).filter((match) => isCode(context, match));
}

/** Rejects options, and text with spaces that does not look like a path. */
function mayBeOnePath(text: string): boolean {
  if (text.includes("\n") || (text.startsWith("-") && !isNamedLikeCode(text))) return false;
  return (
    !text.includes(" ") ||
    isNamedLikeCode(text) ||
    /^\w[\w ,.]{0,40}\/[\w./-]{1,40}$/.test(text) ||
    (/[/\\]/.test(text) && !/^ |[,;:.] |[`"|]| {2}|(?: \S+){4}[^/\\]*$/.test(text))
  );
}

/** Returns the text and the possible paths inside it, as in `--require=./a.js`, `a.so:b.so` or a command line. */
function extractPathCandidates(text: string): string[] {
  if (/^[\w./@+][\w./@+-]*$/.test(text)) return [text];
  const withoutUrls = text
    .replace(/\bfile:\/\/(?:\/(?=[A-Za-z]:))?/g, " ")
    .replace(/\b[a-z][a-z\d+]{1,20}:\/\/\S*/g, " ");
  const pieces = withoutUrls
    .split(/[\s=,;|&<>()'"`!]+|(?<!\b[A-Za-z]):|:(?![\\/])/)
    .map((piece) => piece.replace(/^(?:-[a-zA-Z]|@)/, "").replace(/^\$\{?\w+\}?/, UNKNOWN_PART))
    .filter((piece) => /[/\\]/.test(piece) || isNamedLikeCode(piece));
  // A Python server is given its application as `package.module:name`.
  const module = /^([\w.]+):\w+$/.exec(text)?.[1]?.replaceAll(".", "/");
  const whole = withoutUrls === text && mayBeOnePath(text) ? [text] : [];
  return [...new Set([...whole, ...pieces, ...(module ? [`${module}.py`] : [])])];
}

/**
 * Turns a word with unknown parts into glob patterns. An unknown start is replaced by each likely folder, and any other
 * unknown part by a star. So `$DIR/check-$name.sh` becomes `<folder>/check-*.sh`.
 */
function guessPatterns(where: ShellAndCwd, word: string, sourceWords: readonly string[]): string[] {
  const name = basename(word).replaceAll(UNKNOWN_PART, "");
  // Give up on `$name.sh` or `a$b`, which would match almost any script, and on PowerShell's `[type]$name`.
  const isVague =
    basename(word).includes(UNKNOWN_PART) && (name === `.${extension(name)}` || !/\w\w\w|\w\.\w/.test(name));
  if (!/\w/.test(name) || isVague || word.startsWith("[") || basename(word).includes("[")) return [];
  const pattern = word.replace(/^\0+\/?/, "").replace(/\0+/g, "*");
  if (!word.startsWith(UNKNOWN_PART)) return [pattern];
  const folders = [...listLikelyFolders(where), ...sourceWords.filter((source) => !source.includes(UNKNOWN_PART))];
  return folders.map((folder) => `${folder}/${pattern}`);
}

/**
 * Resolves a word and returns what `findFiles` finds at that path. If a relative path gives nothing in the working
 * folder, the other likely folders are tried (see `listLikelyFolders`).
 */
export function findMentionedPaths(
  where: ShellAndCwd,
  word: string,
  findFiles: (path: string) => string[],
  sourceWords: readonly string[] = [],
): string[] {
  const { shell } = where;
  if (word === "" || word.length > MAX_WORD_LENGTH || !spendSteps(shell.context, 1)) return [];
  const expanded = fillToolVariables(word, shell);
  const findInFolder = (cwd: string, name: string): string[] => {
    const path = resolvePath({ shell, cwd }, name);
    return path === undefined ? [] : findFiles(path);
  };
  if (expanded.includes(UNKNOWN_PART))
    return guessPatterns(where, expanded, sourceWords).flatMap((guess) => findInFolder(where.cwd, guess));
  const found = findInFolder(where.cwd, expanded);
  const isPath = expanded.includes("/") || isNamedLikeCode(expanded);
  if (found.length > 0 || !isPath || isAbsolute(expanded) || isGlob(expanded)) return found;
  return listLikelyFolders(where).flatMap((folder) => (folder === where.cwd ? [] : findInFolder(folder, expanded)));
}

/** Follows the Python module that a word names for a framework. `key` is the option or variable that has the word. */
export function followNamedModule({ shell, cwd }: ShellAndCwd, word: string, key?: string): void {
  const name = findNamedModule(word, key);
  if (name !== undefined)
    withDepthLimit(shell.context, () =>
      shell.context.recurse.followCode({ shell, cwd, argv: [], input: [] }, { text: `import ${name}` }, "python", []),
    );
}

/** Watches and follows the code files that these values name or were computed from. Returns true if there were any. */
export function watchMentionedFiles(where: ShellAndCwd, values: readonly PartialText[]): boolean {
  const { context, record } = where.shell;
  const { nonCodeWords } = record;
  const call: CommandCall = { shell: where.shell, cwd: where.cwd, argv: [], input: [] };
  const watched = new Set<string>();
  for (const [index, value] of values.entries()) {
    const { text, origin, sourceWords = [] } = value;
    if (value === QUOTED_STAR) continue;
    if (!spendSteps(context, (text.length >> 5) + sourceWords.length)) break;
    const [, option = values[index - 1]?.text, operand = text] = /^(--\w+)=(.*)/.exec(text) ?? [];
    followNamedModule(call, operand, option);
    const sources = [...sourceWords, ...(typeof origin === "object" ? [origin.file] : [])];
    const paths = [text, ...sources].flatMap((source) => {
      const isValueText = source === text;
      const key = `${where.cwd}\0${source}\0${isValueText && source.startsWith(UNKNOWN_PART) ? sourceWords : ""}`;
      if (source === UNKNOWN_PART || nonCodeWords.has(key)) return [];
      const found = extractPathCandidates(source).flatMap((word) =>
        findMentionedPaths(where, word, (path) => findCodeFiles(context, path), isValueText ? sourceWords : []),
      );
      if (found.length === 0) nonCodeWords.add(key);
      return found;
    });
    for (const path of paths) {
      if (watched.has(path) || !spendSteps(context, 1)) continue;
      watched.add(path);
      // The values after the file may be its arguments. Those past the first 16 are still checked by this loop.
      const args = values.slice(index + 1, index + 17);
      withDepthLimit(context, () => {
        context.recurse.followFile(call, path, undefined, args, "mentioned");
        return [];
      });
    }
  }
  return watched.size > 0;
}

/** Watches the code files named in the arguments or input of a program that may do anything with them. */
export function watchArguments(call: CommandCall, args: PartialText[]): boolean {
  return watchMentionedFiles(call, [...args, ...call.input]);
}
