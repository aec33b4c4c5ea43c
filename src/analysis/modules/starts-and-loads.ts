// Follows what a JavaScript or Python file starts and loads, in the hook that runs it.

import { dirname, isAbsolute, normalize } from "../../machine/paths.ts";
import { QUOTED_STAR, SOME_TEXT, type Text, UNKNOWN } from "../base/partial-text.ts";
import { followSeparately } from "../context/replayable-calls.ts";
import { type Call, childOf } from "../context/shell-state.ts";
import { hole } from "../fallbacks/dynamic-loads.ts";
import { pathsNamed, watchNamed } from "../fallbacks/mentioned-files.ts";
import { isFile } from "../files/file-queries.ts";
import { withEnvironment, withToolVariables } from "../files/fill-variables.ts";
import { matching } from "../files/match-globs.ts";
import { isKnown, likelyFolders, ownPathOf, pathOf } from "../files/resolve-path.ts";
import { combine, mostCombinations } from "../shell/expand-words.ts";
import { OWN_FILE, OWN_FOLDER } from "../source/expression-values.ts";
import type { Start } from "../source/process-starts.ts";
import { hasComputedStart, type Source } from "../source/source-summary.ts";
import type { Importing } from "../source/tokens.ts";
import { cutShort, nested, spend } from "../state.ts";
import { resolveJavascript } from "./javascript-imports.ts";

const STEPS_PER_START = 10;

/** What is left for the caller to import: names, and the further folders to find them in. */
export interface Further {
  specifiers: string[];
  roots: string[];
}

function ownPath({ shell: { walk, path }, cwd }: Call): string {
  return path === undefined ? `${cwd}/-` : ownPathOf(walk, path);
}

function filler(call: Call): (value: string, isLine?: boolean) => Text {
  const { shell, cwd } = call;
  const own = ownPath(call);
  return (value, isLine) => {
    if (!value.includes("${")) return value === "*" && !isLine ? QUOTED_STAR : { text: value };
    const path = (text: string) => () => (isLine ? text.replace(/[ '"()&;$]/g, "\\$&") : text);
    const placed = value
      .replaceAll(OWN_FILE, path(own))
      .replaceAll(OWN_FOLDER, path(dirname(own)))
      .replaceAll("${PWD}", path(cwd));
    const set = withEnvironment(placed, shell);
    const text = withToolVariables(set.text, shell);
    return { ...set, text };
  };
}

/** Where these folders are. One that cannot be told is taken for the current one. */
function placed(call: Call, folders: readonly string[]): string[] {
  const fill = filler(call);
  return folders.map((folder) => pathOf(call, fill(folder).text) ?? call.cwd);
}

/** The call where it is, and in each folder that the file may change to. */
function* everywhere(call: Call, { folders }: Source): Iterable<Call> {
  for (const cwd of new Set([call.cwd, ...placed(call, folders)]))
    if (call.shell.walk.budget.nextItem()) yield { ...call, cwd };
}

function start(call: Call, { isLine, words, folders }: Start): void {
  const { shell } = call;
  const { walk } = shell;
  if (!walk.budget.nextItem() || !spend(walk, words.length + STEPS_PER_START)) return;
  const fill = filler(call);
  let argvs: Text[][] = [[]];
  for (const values of words)
    argvs = combine(
      shell,
      argvs,
      values,
      (argv, value) => [...argv, fill(value, isLine)],
      mostCombinations(argvs[0]?.[0]?.text ?? ""),
    );
  for (const cwd of new Set(placed(call, folders)))
    for (const argv of argvs) {
      const [line = SOME_TEXT] = argv;
      const isOpaque = isLine && line.text === UNKNOWN;
      nested(walk, () =>
        isLine && !isOpaque
          ? walk.recurse.followCode({ ...call, cwd }, line, "posix", [])
          : walk.recurse.followCommand({ ...call, cwd, argv }),
      );
    }
}

/** The strings of a file that can run code, and those of its guesses that may be run. */
export function watchStrings(outer: Call, source: Source, guesses: readonly Start[]): void {
  if (source.isSkimmed) cutShort(outer.shell.walk);
  for (const call of everywhere(outer, source)) {
    const fill = filler(call);
    for (const literal of source.literals) if (call.shell.walk.budget.nextItem()) watchNamed(call, [fill(literal)]);
    for (const guess of guesses) followSeparately(call, (own) => start(own, guess));
  }
}

function loadFile(call: Call, value: Text, language: Importing): void {
  const { walk } = call.shell;
  const resolved = (path: string): string[] =>
    language === "javascript" ? resolveJavascript(walk, path, false) : isFile(walk, path) ? [path] : [];
  for (const path of pathsNamed(call, value.text, (one) => matching(walk, one).flatMap(resolved)))
    walk.recurse.followFile(call, path, language, [], "mentioned");
}

/** A Python module's name as the path that it has under a root. */
function asPath(name: string): string {
  return name.replace(/^\.+/, "").replaceAll(".", "/");
}

export function followEffects(call: Call, source: Source, language: Importing, roots: readonly string[]): Further {
  const { shell } = call;
  const { walk } = shell;
  const further: Further = { specifiers: [], roots: [] };
  const fill = filler(call);
  const folder = dirname(ownPath(call));
  // A module that is loaded imports from where its loader does.
  const loader = (): Call => {
    if (language !== "python") return call;
    const inner = childOf(shell);
    inner.variables.set(
      "PYTHONPATH",
      [...roots, ...further.roots].map((text) => ({ text })),
    );
    return { ...call, shell: inner };
  };
  if (source.isObscure) hole(call, "command");
  for (const { kind, values } of source.loads)
    for (const value of walk.budget.nextItem() && spend(walk, values.length) ? values.map((one) => fill(one)) : []) {
      const { text } = value;
      const isWhole = !text.includes(UNKNOWN);
      if (kind === "code" && isWhole) nested(walk, () => walk.recurse.followCode(call, value, language, []));
      else if (kind === "code") hole(call, "code", SOME_TEXT, [language]);
      else if (kind === "path") {
        const named = text.startsWith(UNKNOWN)
          ? likelyFolders(call).map((top) => top + text.replace(/^\0+/, ""))
          : [text];
        further.roots.push(...named.map((one) => pathOf(call, one)).filter(isKnown));
        hole(call, "load", { text: isWhole ? `${text}/${UNKNOWN}` : text });
      } else if (isWhole && kind === "file") loadFile(call, value, language);
      else if (isWhole) further.specifiers.push(isAbsolute(text) ? normalize(text) : text);
      else if (language === "python" && kind === "module")
        for (const root of text.startsWith(".") ? [folder] : [...roots, ...further.roots]) {
          const isNamed = /^\w+\./.test(asPath(text).replace("/", "."));
          hole(loader(), "load", isNamed ? { text: `${root}/${asPath(text)}.py` } : SOME_TEXT, [language]);
        }
      else if (!text.endsWith(".json")) {
        const isRelative = kind === "module" && text.startsWith(".");
        hole(loader(), "load", { ...value, text: isRelative ? `${folder}/${text}` : text }, [language]);
        if (text.startsWith(UNKNOWN) && language === "javascript") loadFile(call, value, language);
      }
    }
  for (const place of everywhere(call, source))
    for (const one of source.starts) followSeparately(place, (own) => start(own, one));
  if (source.isCapable) watchStrings(call, source, hasComputedStart(source) || source.isObscure ? source.guesses : []);
  return further;
}
