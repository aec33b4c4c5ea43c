// Follows the processes that a JavaScript or Python file starts, and the code that it loads at run time. The input is
// the file's summary from source/, whose placeholders are filled in here for the hook that runs the file.

import { dirname, isAbsolute, normalize } from "../../machine/paths.ts";
import { type PartialText, QUOTED_STAR, UNKNOWN_PART, UNKNOWN_TEXT } from "../base/partial-text.ts";
import { followReplayableCall } from "../context/replayable-calls.ts";
import { type CommandCall, createChildShell } from "../context/shell-state.ts";
import { watchDynamicLoad } from "../fallbacks/dynamic-loads.ts";
import { findMentionedPaths, watchMentionedFiles } from "../fallbacks/mentioned-files.ts";
import { isFile } from "../files/file-queries.ts";
import { fillEnvironmentVariables, fillToolVariables } from "../files/fill-variables.ts";
import { expandGlob } from "../files/match-globs.ts";
import { getOwnPath, isResolved, listLikelyFolders, resolvePath } from "../files/resolve-path.ts";
import { combineChoices, getCombinationLimit } from "../shell/expand-words.ts";
import { OWN_FILE, OWN_FOLDER } from "../source/expression-values.ts";
import type { ProcessStart } from "../source/process-starts.ts";
import { hasComputedStart, type SourceSummary } from "../source/source-summary.ts";
import type { ModuleLanguage } from "../source/tokens.ts";
import { markIncomplete, spendSteps, withDepthLimit } from "../state.ts";
import { resolveJavascriptPath } from "./javascript-imports.ts";

const STEPS_PER_START = 10;

/** The imports that the caller still has to follow: module names, and extra folders to look them up in. */
export interface ExtraImports {
  specifiers: string[];
  roots: string[];
}

/** Returns the value of `__filename`. Inline code has no file, so it gets a dummy name in the working folder. */
function ownPath({ shell: { context, path }, cwd }: CommandCall): string {
  return path === undefined ? `${cwd}/-` : getOwnPath(context, path);
}

/**
 * Returns a function that fills in placeholders such as `${__dirname}`. With `isLine`, paths are escaped for a shell.
 */
function filler(call: CommandCall): (value: string, isLine?: boolean) => PartialText {
  const { shell, cwd } = call;
  const own = ownPath(call);
  return (value, isLine) => {
    if (!value.includes("${")) return value === "*" && !isLine ? QUOTED_STAR : { text: value };
    const path = (text: string) => () => (isLine ? text.replace(/[ '"()&;$]/g, "\\$&") : text);
    const placed = value
      .replaceAll(OWN_FILE, path(own))
      .replaceAll(OWN_FOLDER, path(dirname(own)))
      .replaceAll("${PWD}", path(cwd));
    const set = fillEnvironmentVariables(placed, shell);
    const text = fillToolVariables(set.text, shell);
    return { ...set, text };
  };
}

/** Resolves folders to absolute paths. A folder that cannot be resolved is assumed to be the working folder. */
function placed(call: CommandCall, folders: readonly string[]): string[] {
  const fill = filler(call);
  return folders.map((folder) => resolvePath(call, fill(folder).text) ?? call.cwd);
}

/** Yields the call in its own working folder, and in each folder that the file may `chdir` to. */
function* everywhere(call: CommandCall, { folders }: SourceSummary): Iterable<CommandCall> {
  for (const cwd of new Set([call.cwd, ...placed(call, folders)]))
    if (call.shell.context.budget.nextItem()) yield { ...call, cwd };
}

/** Follows a started command, for each combination of its words' possible values and in each possible folder. */
function start(call: CommandCall, { isLine, words, folders }: ProcessStart): void {
  const { shell } = call;
  const { context } = shell;
  if (!context.budget.nextItem() || !spendSteps(context, words.length + STEPS_PER_START)) return;
  const fill = filler(call);
  let argvs: PartialText[][] = [[]];
  for (const values of words)
    argvs = combineChoices(
      shell,
      argvs,
      values,
      (argv, value) => [...argv, fill(value, isLine)],
      getCombinationLimit(argvs[0]?.[0]?.text ?? ""),
    );
  for (const cwd of new Set(placed(call, folders)))
    for (const argv of argvs) {
      const [line = UNKNOWN_TEXT] = argv;
      const isOpaque = isLine && line.text === UNKNOWN_PART;
      withDepthLimit(context, () =>
        isLine && !isOpaque
          ? context.recurse.followCode({ ...call, cwd }, line, "posix", [])
          : context.recurse.followCommand({ ...call, cwd, argv }),
      );
    }
}

/** Watches the files that a module's strings name, and follows `guesses`, the strings that it may run as commands. */
export function watchStringLiterals(outer: CommandCall, source: SourceSummary, guesses: readonly ProcessStart[]): void {
  if (source.isSkimmed) markIncomplete(outer.shell.context);
  for (const call of everywhere(outer, source)) {
    const fill = filler(call);
    for (const literal of source.literals)
      if (call.shell.context.budget.nextItem()) watchMentionedFiles(call, [fill(literal)]);
    for (const guess of guesses) followReplayableCall(call, (own) => start(own, guess));
  }
}

function loadFile(call: CommandCall, value: PartialText, language: ModuleLanguage): void {
  const { context } = call.shell;
  const resolved = (path: string): string[] =>
    language === "javascript" ? resolveJavascriptPath(context, path, false) : isFile(context, path) ? [path] : [];
  for (const path of findMentionedPaths(call, value.text, (one) => expandGlob(context, one).flatMap(resolved)))
    context.recurse.followFile(call, path, language, [], "mentioned");
}

/** Converts a Python module name to a relative path without an extension: `.a.b` becomes `a/b`. */
function asPath(name: string): string {
  return name.replace(/^\.+/, "").replaceAll(".", "/");
}

export function followStartsAndLoads(
  call: CommandCall,
  source: SourceSummary,
  language: ModuleLanguage,
  roots: readonly string[],
): ExtraImports {
  const { shell } = call;
  const { context } = shell;
  const further: ExtraImports = { specifiers: [], roots: [] };
  const fill = filler(call);
  const folder = dirname(ownPath(call));
  // A dynamically loaded Python module uses the same import path as the module that loads it.
  const loader = (): CommandCall => {
    if (language !== "python") return call;
    const inner = createChildShell(shell);
    inner.variables.set(
      "PYTHONPATH",
      [...roots, ...further.roots].map((text) => ({ text })),
    );
    return { ...call, shell: inner };
  };
  if (source.isObscure) watchDynamicLoad(call, "command");
  for (const { kind, values } of source.loads)
    for (const value of context.budget.nextItem() && spendSteps(context, values.length)
      ? values.map((one) => fill(one))
      : []) {
      const { text } = value;
      const isWhole = !text.includes(UNKNOWN_PART);
      if (kind === "code" && isWhole)
        withDepthLimit(context, () => context.recurse.followCode(call, value, language, []));
      else if (kind === "code") watchDynamicLoad(call, "code", UNKNOWN_TEXT, [language]);
      else if (kind === "path") {
        const named = text.startsWith(UNKNOWN_PART)
          ? listLikelyFolders(call).map((top) => top + text.replace(/^\0+/, ""))
          : [text];
        further.roots.push(...named.map((one) => resolvePath(call, one)).filter(isResolved));
        watchDynamicLoad(call, "load", { text: isWhole ? `${text}/${UNKNOWN_PART}` : text });
      } else if (isWhole && kind === "file") loadFile(call, value, language);
      else if (isWhole) further.specifiers.push(isAbsolute(text) ? normalize(text) : text);
      else if (language === "python" && kind === "module")
        for (const root of text.startsWith(".") ? [folder] : [...roots, ...further.roots]) {
          // If the package is known, as in `import_module("plugins." + name)`, the load is limited to its folder.
          const isNamed = /^\w+\./.test(asPath(text).replace("/", "."));
          watchDynamicLoad(loader(), "load", isNamed ? { text: `${root}/${asPath(text)}.py` } : UNKNOWN_TEXT, [
            language,
          ]);
        }
      else if (!text.endsWith(".json")) {
        const isRelative = kind === "module" && text.startsWith(".");
        watchDynamicLoad(loader(), "load", { ...value, text: isRelative ? `${folder}/${text}` : text }, [language]);
        if (text.startsWith(UNKNOWN_PART) && language === "javascript") loadFile(call, value, language);
      }
    }
  for (const where of everywhere(call, source))
    for (const one of source.starts) followReplayableCall(where, (own) => start(own, one));
  if (source.isCapable)
    watchStringLiterals(call, source, hasComputedStart(source) || source.isObscure ? source.guesses : []);
  return further;
}
