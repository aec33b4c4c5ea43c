// Watches the files that a script names, whatever their extension, if the script evaluates or starts computed text. Any
// of them may be where that text comes from, as config.json is in `eval "$(jq -r .command config.json)"`.
//
// Some files change in ordinary work, such as state, logs, prose and manifests. They are watched only if their contents
// are seen to be run. Any file may hold a secret, so one that is not seen to be run is marked as `mayBeSecret`.
//
// A file that is named like configuration also counts if it is named by a module that the script imports, or by one
// that imports the script. These are not computed text: a fixed program with computed arguments, a helper whose every
// call passes a fixed program, and a tool's own setup, as in `eval "$(fnm env)"`. A file that is only written is never
// watched. Neither is a manifest with a version, which changes with each release: if its text is run, the hook is
// "partly followed".

import { basename, dirname } from "../../machine/paths.ts";
import { UNKNOWN_PART } from "../base/partial-text.ts";
import { VERSIONED_MANIFEST } from "../base/sections.ts";
import type { Language } from "../base/trace.ts";
import { addUnresolvedLoad, type CommandCall, type ShellAndCwd } from "../context/shell-state.ts";
import { markIfNew, type TraceContext, withDepthLimit } from "../context/trace-context.ts";
import { getFileKind, readSettingsText } from "../files/file-queries.ts";
import { expandGlob } from "../files/match-globs.ts";
import { isSystemProgram } from "../files/search-paths.ts";
import { isInstalled } from "../files/tracked-packages.ts";
import type { FileUses } from "../source/file-uses.ts";
import { skim } from "../source/skim.ts";
import { isNamedLikeCode, isNamedLikeData } from "../tables/languages.ts";
import { findMentionedPaths, watchMentionedFiles } from "./mentioned-files.ts";
import { isToolData } from "./watched-folders.ts";

/** Matches the files that are named like credentials. They change whenever a token is renewed. */
const CREDENTIALS =
  /(?:credential|secret|token|passw|api[_-]?key)[^/]*$|\/\.?(?:o?auth|keys?)(?:\.\w+)?$|\.(?:pem|key|p12|pfx)$|\/\.(?:netrc|npmrc|pypirc|pgpass|my\.cnf)$|\/\.(?:ssh|aws|gnupg|kube|docker|secrets?)\//i;
const DOTENV = /\.env(?:\.[^/]*)?$/;
/** Each pattern matches the paths of one kind of file that changes in ordinary work. */
const OFTEN_CHANGED = [
  // Logs, locks and databases.
  /[./-](?:log|lock|lockb|pid|tmp|bak|jsonl|ndjson|db|sqlite3?|sum)$|-lock\.\w+$/,
  // State and caches, by the file's name or that of its folder.
  /(?:^|[./_-])(?:state|status|stats|cache|history|sessions?|logs|stamp|timestamp|last|version|metrics)(?:[._-][^/]*|\/[^/]*)?$/i,
  // Variables, most of which are an application's.
  DOTENV,
  CREDENTIALS,
  // Prose.
  /\.(?:mdx?|rst|html)$|\/(?:README|LICENSE|NOTICE|CHANGELOG)[^/]*$/,
  // Manifests.
  /\/(?:Cargo\.toml|go\.mod|Gemfile|pom\.xml|pnpm-workspace\.yaml|requirements[^/]*\.txt|[jt]sconfig[^/]*\.json|\.git\w+)$/,
  // The settings of tools. Their readers already watch the parts that run.
  /\/\.[^/]+\/(?:(?:settings(?:\.local)?|mcp|hooks)\.json|config\.toml)$|\/(?:\.mcp|hooks\/hooks)\.json$/,
  // The files of git and of the system.
  /\/\.git\/|^\/etc\/[^/]+$/,
];
const SYSTEM_FOLDER = /^\/(?:dev|proc|sys)\//;

/** Whether a file's name suggests that a person edits it, even if a script writes its first version. */
export function isNamedLikeConfiguration(path: string): boolean {
  return /conf|cfg|command|cmd|checks|steps|rc(?:\.\w+)?$/i.test(basename(path));
}

/**
 * A name with an unknown part usually stands for files that are made at run time, such as one for each session. For a
 * plugin, which works in many folders, a plain name in an unknown folder says too little as well.
 */
function isVague({ run }: TraceContext, word: string): boolean {
  if (/[*?\0]/.test(basename(word))) return true;
  return run.pluginRoot !== undefined && dirname(word) === UNKNOWN_PART && !isNamedLikeConfiguration(word);
}

/** Turns `rules/<unknown>` into a pattern for every file in that folder. */
function toPattern(word: string): string {
  return /^[^\0]*\w\/\0[^/]*$/.test(word) ? word.replaceAll(UNKNOWN_PART, "*") : word;
}

function findFiles({ shell, cwd }: ShellAndCwd, word: string, isWanted: (path: string) => boolean): string[] {
  const { context } = shell;
  if (word.includes("\n") || isNamedLikeCode(word) || !context.budget.startNextItem()) return [];
  return findMentionedPaths({ shell, cwd }, word, (pattern) =>
    SYSTEM_FOLDER.test(pattern) || isSystemProgram(pattern) || !isWanted(pattern)
      ? []
      : expandGlob(context, pattern).filter(
          (path) => isWanted(path) && getFileKind(context, path) === "file" && !isInstalled(context, path),
        ),
  );
}

/**
 * Follows the commands that are written in a data file, such as `"sh check.sh"` or `"./check.sh"`. Other paths count
 * only if all of the file `isRun`, since a list of files to ignore is far more common than one of files to run.
 */
function followCommandsInFile(call: CommandCall, path: string, isRun: boolean): void {
  const { context } = call.shell;
  const { names, excerpts } = context.files.parseInline(readSettingsText(context, path), "skim posix", (text) =>
    skim(text, "posix"),
  );
  watchMentionedFiles(
    call,
    names.flatMap((text) => (isRun || /^\.\/|\.sh$/.test(text) ? { text } : [])),
  );
  for (const { text, language } of excerpts)
    withDepthLimit(context, () => context.recurse.followCode(call, { text }, language, []));
}

/** A file whose text is seen to be run is shown like any script, unless its name says that it holds secrets. */
export function markRunFile({ files }: TraceContext, path: string): void {
  const script = files.getIfLoaded(path);
  // In a `.env`, only the values of plain assignments can be hidden one by one.
  if (script && !isNamedLikeCode(path))
    script.mayBeSecret = CREDENTIALS.test(path) || (DOTENV.test(path) && !script.holdsOnlyValues);
}

/** `language` is given if the script evaluates text in its own language, as opposed to starting commands. */
export function watchDataFiles(
  where: ShellAndCwd,
  { named, written, run, isQueried }: FileUses,
  language?: Language,
): void {
  const { shell, cwd } = where;
  const { context } = shell;
  const call: CommandCall = { shell, cwd, argv: [], input: [] };
  const isUnwatchable = (path: string): boolean =>
    VERSIONED_MANIFEST.test(path) || basename(path) === "pyproject.toml" || isToolData(context, path);
  const watch = (path: string, isRun: boolean): void => {
    context.recurse.followFile(call, path, undefined, [], "hashed");
    const mayListCommands = isRun || isNamedLikeConfiguration(path);
    if (mayListCommands && markIfNew(context, "data", path, cwd)) followCommandsInFile(call, path, isRun && !isQueried);
  };
  for (const path of run.flatMap((word) => findFiles(where, toPattern(word), () => true))) {
    if (isUnwatchable(path)) addUnresolvedLoad(shell, `may run text from ${basename(path)}, which is not watched`);
    else if (language && !isNamedLikeData(path)) context.recurse.followFile(call, path, language, [], "mentioned");
    else watch(path, true);
    markRunFile(context, path);
  }
  // The written files are compared by name, since a script often spells one path in two ways.
  const rewritten = new Set(written.map((word) => basename(word)).filter((name) => !isNamedLikeConfiguration(name)));
  const isStable = (path: string): boolean =>
    !rewritten.has(basename(path)) && !isUnwatchable(path) && !OFTEN_CHANGED.some((pattern) => pattern.test(path));
  for (const path of named.flatMap((word) => (isVague(context, word) ? [] : findFiles(where, word, isStable)))) {
    watch(path, false);
    const script = context.files.getIfLoaded(path);
    if (script) script.mayBeSecret ??= true;
  }
}
