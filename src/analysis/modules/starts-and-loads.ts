// Follows the processes that a JavaScript or Python file starts, and the code that it loads at run time. The input is
// the file's summary from source/, whose placeholders are filled in here for the hook that runs the file.

import { dirname, isAbsolute, normalize } from "../../machine/paths.ts";
import { type PartialText, QUOTED_STAR, UNKNOWN_PART, UNKNOWN_TEXT } from "../base/partial-text.ts";
import { followReplayableCall } from "../context/replayable-calls.ts";
import { type CommandCall, createChildShell } from "../context/shell-state.ts";
import { markIncomplete, spendSteps, withDepthLimit } from "../context/trace-context.ts";
import { isNamedLikeConfiguration, watchDataFiles } from "../fallbacks/data-files.ts";
import { watchDynamicLoad } from "../fallbacks/dynamic-loads.ts";
import { findMentionedPaths, watchMentionedFiles } from "../fallbacks/mentioned-files.ts";
import { isFile } from "../files/file-queries.ts";
import { fillEnvironmentVariables, fillToolVariables } from "../files/fill-variables.ts";
import { expandGlob } from "../files/match-globs.ts";
import { getScriptPath, isResolved, listLikelyFolders, resolvePath } from "../files/resolve-path.ts";
import { followExportedVariable } from "../shell/assignments.ts";
import { combineChoices, getCombinationLimit } from "../shell/expand-words.ts";
import { FILE_PLACEHOLDER, FOLDER_PLACEHOLDER } from "../source/expression-values.ts";
import type { FileUses } from "../source/file-uses.ts";
import type { ProcessStart } from "../source/process-starts.ts";
import { hasComputedStart, type SourceSummary } from "../source/source-summary.ts";
import type { ModuleLanguage } from "../source/tokens.ts";
import { resolveJavascriptPath } from "./javascript-imports.ts";

const STEPS_PER_START = 10;

/** The imports that the caller still has to follow: module names, and extra folders to look them up in. */
export interface ExtraImports {
  specifiers: string[];
  roots: string[];
}

/** Returns the value of `__filename`. Inline code has no file, so it gets a dummy name in the working folder. */
function getSourcePath({ shell: { context, path }, cwd }: CommandCall): string {
  return path === undefined ? `${cwd}/-` : getScriptPath(context, path);
}

/**
 * Returns a function that fills in placeholders such as `${__dirname}`. In a shell line, paths are escaped.
 */
function createPlaceholderFiller(call: CommandCall): (value: string, isShellLine?: boolean) => PartialText {
  const { shell, cwd } = call;
  const sourcePath = getSourcePath(call);
  return (value, isShellLine) => {
    if (!value.includes("${")) return value === "*" && !isShellLine ? QUOTED_STAR : { text: value };
    const toReplacer = (text: string) => () => (isShellLine ? text.replace(/[ '"()&;$]/g, "\\$&") : text);
    const withPaths = value
      .replaceAll(FILE_PLACEHOLDER, toReplacer(sourcePath))
      .replaceAll(FOLDER_PLACEHOLDER, toReplacer(dirname(sourcePath)))
      .replaceAll("${PWD}", toReplacer(cwd));
    const withEnvironment = fillEnvironmentVariables(withPaths, shell);
    const text = fillToolVariables(withEnvironment.text, shell);
    return { ...withEnvironment, text };
  };
}

/** Resolves folders to absolute paths. A folder that cannot be resolved is assumed to be the working folder. */
function resolveFolders(call: CommandCall, folders: readonly string[]): string[] {
  const fill = createPlaceholderFiller(call);
  return folders.map((folder) => resolvePath(call, fill(folder).text) ?? call.cwd);
}

/** Yields the call in its own working folder, and in each folder that the file may `chdir` to. */
function* listCallsPerFolder(call: CommandCall, { folders }: SourceSummary): Iterable<CommandCall> {
  for (const cwd of new Set([call.cwd, ...resolveFolders(call, folders)]))
    if (call.shell.context.budget.startNextItem()) yield { ...call, cwd };
}

/** Follows a started command, for each combination of its words' possible values and in each possible folder. */
function followProcessStart(
  call: CommandCall,
  { isShellLine, words, folders, input = [], variables = [], isFixedByCallers }: ProcessStart,
): void {
  const { shell } = call;
  const { context } = shell;
  if (!context.budget.startNextItem() || !spendSteps(context, words.length + STEPS_PER_START)) return;
  const fill = createPlaceholderFiller(call);
  const childShell = variables.length > 0 ? createChildShell(shell) : shell;
  for (const [name, texts] of variables) {
    const values = texts.map((text) => fill(text));
    childShell.variables.set(name, [...(childShell.variables.get(name) ?? []), ...values]);
    followExportedVariable({ ...call, shell: childShell }, name, values);
  }
  let argvs: PartialText[][] = [[]];
  for (const values of words)
    argvs = combineChoices(
      shell,
      argvs,
      values,
      (argv, value) => [...argv, fill(value, isShellLine)],
      getCombinationLimit(argvs[0]?.[0]?.text ?? ""),
    );
  for (const cwd of new Set(resolveFolders(call, folders)))
    for (const argv of argvs) {
      if (isFixedByCallers && argv[0]) argv[0] = { ...argv[0], isNotFromData: true };
      const [line = UNKNOWN_TEXT] = argv;
      const isUnknownLine = isShellLine && line.text === UNKNOWN_PART;
      const started = { ...call, shell: childShell, cwd, input: input.map((text) => fill(text)) };
      withDepthLimit(context, () =>
        isShellLine && !isUnknownLine
          ? context.recurse.followCode(started, line, "posix", [])
          : context.recurse.followCommand({ ...started, argv }),
      );
    }
}

/** Watches the files that a module's strings name, and follows `guesses`, the strings that it may run as commands. */
export function watchStringLiterals(
  outerCall: CommandCall,
  source: SourceSummary,
  guesses: readonly ProcessStart[],
): void {
  if (source.isSkimmed) markIncomplete(outerCall.shell.context);
  for (const call of listCallsPerFolder(outerCall, source)) {
    const fill = createPlaceholderFiller(call);
    for (const literal of source.literals)
      if (call.shell.context.budget.startNextItem()) watchMentionedFiles(call, [fill(literal)]);
    for (const guess of guesses) followReplayableCall(call, (replayedCall) => followProcessStart(replayedCall, guess));
  }
}

/** Watches the configuration that a module names, which it may pass to a neighbour that runs computed text. */
export function watchConfigurationFiles(call: CommandCall, source: SourceSummary): void {
  watchFiles(call, source, { named: source.files.named.filter(isNamedLikeConfiguration), written: [], run: [] });
}

function watchFiles(
  outerCall: CommandCall,
  source: SourceSummary,
  { named, written, run }: FileUses,
  evaluatedLanguage?: ModuleLanguage,
): void {
  for (const call of listCallsPerFolder(outerCall, source)) {
    const fill = createPlaceholderFiller(call);
    const fillAll = (paths: string[]): string[] => paths.map((path) => fill(path).text);
    watchDataFiles(call, { named: fillAll(named), written, run: fillAll(run) }, evaluatedLanguage);
  }
}

function followLoadedFile(call: CommandCall, value: PartialText, language: ModuleLanguage): void {
  const { context } = call.shell;
  const resolveFiles = (path: string): string[] =>
    language === "javascript"
      ? resolveJavascriptPath(context, path, false)
      : [path, `${path}/__main__.py`].filter((file) => isFile(context, file));
  for (const path of findMentionedPaths(call, value.text, (pattern) =>
    expandGlob(context, pattern).flatMap(resolveFiles),
  ))
    context.recurse.followFile(call, path, language, [], "mentioned");
}

/** Converts a Python module name to a relative path without an extension: `.a.b` becomes `a/b`. */
function moduleNameToPath(name: string): string {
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
  const extraImports: ExtraImports = { specifiers: [], roots: [] };
  const fill = createPlaceholderFiller(call);
  const folder = dirname(getSourcePath(call));
  // A dynamically loaded Python module uses the same import path as the module that loads it.
  const createLoaderCall = (): CommandCall => {
    if (language !== "python") return call;
    const childShell = createChildShell(shell);
    childShell.variables.set(
      "PYTHONPATH",
      [...roots, ...extraImports.roots].map((text) => ({ text })),
    );
    return { ...call, shell: childShell };
  };
  if (source.hasUnrecognizedUse) watchDynamicLoad(call, "command");
  for (const { kind, values } of source.loads)
    for (const value of context.budget.startNextItem() && spendSteps(context, values.length)
      ? values.map((rawValue) => fill(rawValue))
      : []) {
      const { text } = value;
      const isFullyKnown = !text.includes(UNKNOWN_PART);
      if (kind === "code" && isFullyKnown)
        withDepthLimit(context, () => context.recurse.followCode(call, value, language, []));
      else if (kind === "code") watchDynamicLoad(call, "code", UNKNOWN_TEXT, [language]);
      else if (kind === "path") {
        const folders = text.startsWith(UNKNOWN_PART)
          ? listLikelyFolders(call).map((likelyFolder) => likelyFolder + text.replace(/^\0+/, ""))
          : [text];
        extraImports.roots.push(...folders.map((path) => resolvePath(call, path)).filter(isResolved));
        watchDynamicLoad(call, "load", { text: isFullyKnown ? `${text}/${UNKNOWN_PART}` : text });
      } else if (isFullyKnown && kind === "file") followLoadedFile(call, value, language);
      else if (isFullyKnown) extraImports.specifiers.push(isAbsolute(text) ? normalize(text) : text);
      else if (language === "python" && kind === "module")
        for (const root of text.startsWith(".") ? [folder] : [...roots, ...extraImports.roots]) {
          // If the package is known, as in `import_module("plugins." + name)`, the load is limited to its folder.
          const hasKnownPackage = /^\w+\./.test(moduleNameToPath(text).replace("/", "."));
          watchDynamicLoad(
            createLoaderCall(),
            "load",
            hasKnownPackage ? { text: `${root}/${moduleNameToPath(text)}.py` } : UNKNOWN_TEXT,
            [language],
          );
        }
      else if (!text.endsWith(".json")) {
        const isRelative = kind === "module" && text.startsWith(".");
        watchDynamicLoad(createLoaderCall(), "load", { ...value, text: isRelative ? `${folder}/${text}` : text }, [
          language,
        ]);
        if (text.startsWith(UNKNOWN_PART) && language === "javascript") followLoadedFile(call, value, language);
      }
    }
  for (const where of listCallsPerFolder(call, source))
    for (const processStart of source.starts)
      followReplayableCall(where, (replayedCall) => followProcessStart(replayedCall, processStart));
  if (source.canRunCode)
    watchStringLiterals(
      call,
      source,
      hasComputedStart(source) || source.hasUnrecognizedUse ? source.guessedStarts : [],
    );
  // A name that is loaded in a way that was not understood may lack its extension, as in `require.call(null, "./a")`.
  if (language === "javascript" && source.hasUnrecognizedUse)
    extraImports.specifiers.push(
      ...source.literals.filter((text) => /^\.\.?\/[\w./-]*$/.test(text) && /\/[\w-]+$/.test(text)),
    );
  shell.record.runsComputedText ||= source.runsWrittenFile;
  const { named, written, run } = source.files;
  if (shell.record.dynamicLoads.size > 0 || shell.record.runsComputedText)
    watchFiles(
      call,
      source,
      { named: shell.record.runsComputedText ? named : [], written, run },
      source.loads.some(({ kind }) => kind === "code") ? language : undefined,
    );
  return extraImports;
}
