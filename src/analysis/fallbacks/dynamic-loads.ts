// The fallbacks/ folder decides what to watch when the analysis cannot tell exactly what runs.
//
//   mentioned-files.ts   watches any code file that a word names, whichever program receives the word
//   dynamic-loads.ts     (this file) watches the surrounding folder when a path or code is computed at run time
//   data-files.ts        watches the other files that a script names, if it runs computed text
//   over-budget.ts       handles a script that is too long or too complex to follow
//   watched-folders.ts   collects a folder's code, and rejects folders that are too broad
//
// An example of a dynamic load is `require(name)`. If its folder is too broad to watch, the hook is "partly followed".

import { isGlob } from "../../machine/globs.ts";
import { basename, dirname, join, relativeIfInside } from "../../machine/paths.ts";
import { collectReached } from "../base/graph.ts";
import { type PartialText, UNKNOWN_PART, UNKNOWN_TEXT } from "../base/partial-text.ts";
import type { Language, Script, ScriptNode } from "../base/trace.ts";
import { getScriptSize } from "../context/budget.ts";
import { withSearchPaths } from "../context/environment.ts";
import {
  addObservation,
  addUnresolvedLoad,
  type CommandCall,
  createIsolatedCall,
  type ShellAndCwd,
} from "../context/shell-state.ts";
import { markIncomplete, spendSteps, withDepthLimit } from "../context/trace-context.ts";
import { getFileKind, getLeafNode } from "../files/file-queries.ts";
import { fillToolVariables } from "../files/fill-variables.ts";
import { expandGlob } from "../files/match-globs.ts";
import { resolvePath } from "../files/resolve-path.ts";
import { isInstalled } from "../files/tracked-packages.ts";
import { detectLanguage, detectLanguageByExtension, isNamedLikeCode } from "../tables/languages.ts";
import { watchDataFiles } from "./data-files.ts";
import { watchMentionedFiles } from "./mentioned-files.ts";
import { withScriptBudget } from "./over-budget.ts";
import { getScriptFolder, loadWatchedFolder, watchFolder } from "./watched-folders.ts";

const DYNAMIC_LOAD_DESCRIPTIONS = {
  load: "loads a file whose name is computed",
  command: "starts a program whose name is computed",
  code: "evaluates code that is computed",
  folder: "runs in a folder that is computed",
  text: "runs computed text as code",
  absent: "is in Git LFS, and not in this clone",
};

const COMPUTED_TEXT_KINDS = new Set(["command", "code", "text"]);

/** Matches a folder that probably holds only hook code: a hidden one, one named for hooks, or a child of either. */
const HOOK_FOLDER = /(?:\/\.[^/]+|hooks?)(?:\/[^/]+)?$/;

const STEPS_PER_DYNAMIC_LOAD = 10;
/** The most code that is followed merely to check whether a watched folder reaches files outside itself. */
const MAX_BYTES_TO_CHECK = 64 * 1024;

/**
 * Handles a load whose target is computed. Watches the files and folders that the known parts of `value` name, and the
 * script's own folder. Adds an unresolved load if that is not enough. `languages` are the languages that the loaded
 * code can be in, if they are known.
 */
export function watchDynamicLoad(
  where: ShellAndCwd,
  kind: keyof typeof DYNAMIC_LOAD_DESCRIPTIONS,
  value = UNKNOWN_TEXT,
  languages: Language[] = [],
): void {
  const { shell } = where;
  const { context, node, path } = shell;
  if (!spendSteps(context, STEPS_PER_DYNAMIC_LOAD)) return;
  const isText = COMPUTED_TEXT_KINDS.has(kind);
  if (isText) node.runsComputedText = true;
  if (node.script)
    node.dynamicLoads = (node.dynamicLoads ?? new Set<string>()).add(`it ${DYNAMIC_LOAD_DESCRIPTIONS[kind]}`);
  else if (kind !== "text" && kind !== "code") addObservation(shell, "computed", undefined);
  if (value.isTruncated) markIncomplete(context);
  if (path !== undefined && isInstalled(context, path)) return;
  shell.record.runsComputedText ||= isText && !value.isNotFromData;
  const key = JSON.stringify([kind, path, where.cwd, value.text, value.sourceWords, value.dataFiles, languages]);
  if (shell.record.dynamicLoads.has(key)) return;
  shell.record.dynamicLoads.add(key);
  if (isText && value.dataFiles)
    watchDataFiles(where, { named: [], written: [], run: value.dataFiles, isQueried: true });
  // In `$(head -n 1 commands.txt)`, the file decides what runs.
  if (value.text === UNKNOWN_PART && value.sourceWords && kind !== "text")
    watchDataFiles(where, { named: [], written: [], run: value.sourceWords });
  const isFound = watchMentionedFiles(where, [value]);
  const name = basename(value.text);
  // What a shell is given to run or to source is code, whatever its name.
  const isScript = isNamedLikeCode(name) || languages.join() === "posix";
  const isNamedFileMissing =
    !isFound && value.text.startsWith(UNKNOWN_PART) && !name.includes(UNKNOWN_PART) && isScript;

  const watchAndFollow = (folder: string, isLikelyTarget: boolean): string | undefined => {
    const nodeOrReason = watchFolder(where, folder);
    if (typeof nodeOrReason === "object")
      followWatchedFiles(where, nodeOrReason, folder, isLikelyTarget ? languages : [], DYNAMIC_LOAD_DESCRIPTIONS[kind]);
    return typeof nodeOrReason === "string" ? nodeOrReason : undefined;
  };
  const namedFolderReasons = findNamedFolders(where, value).map((folder) => watchAndFollow(folder, true));
  // Generated text may come from anywhere, so there is no reason to expect it in the script's own folder.
  const scriptFolder = kind === "text" ? undefined : getScriptFolder(shell);
  const scriptFolderReason =
    scriptFolder === undefined
      ? "that code cannot be watched"
      : watchAndFollow(scriptFolder, namedFolderReasons.length === 0 && HOOK_FOLDER.test(scriptFolder));
  const reason =
    namedFolderReasons.length > 0
      ? namedFolderReasons.find(Boolean)
      : (scriptFolderReason ?? (isNamedFileMissing && "no file of that name was found"));
  if (reason) addUnresolvedLoad(shell, `${DYNAMIC_LOAD_DESCRIPTIONS[kind]}, and ${reason}`);
}

/** Returns the folders that a partly known path points to: `steps/` for `steps/$name`, and any in its source words. */
function findNamedFolders(where: ShellAndCwd, { text, sourceWords = [] }: PartialText): string[] {
  const { shell } = where;
  const resolveWord = (word: string): string[] => {
    const path = word === "" ? undefined : resolvePath(where, word);
    return path === undefined ? [] : expandGlob(shell.context, path);
  };
  const resolveKnownPrefix = (word: string): string[] => {
    const [prefix = "", rest] = fillToolVariables(word, shell).replaceAll("\\", "/").split(UNKNOWN_PART, 2);
    return rest === undefined ? [] : resolveWord(prefix.slice(0, prefix.lastIndexOf("/") + 1));
  };
  const sources = sourceWords.flatMap((word) =>
    word.includes(UNKNOWN_PART) ? resolveKnownPrefix(word) : resolveWord(word),
  );
  const folders = sources.filter((path) => getFileKind(shell.context, path) === "folder");
  // If the whole path is unknown but was computed from a glob, as in `$(ls steps/*.sh)`, use the glob's folder. The
  // matching files are also watched one by one.
  const globFolders =
    text === UNKNOWN_PART ? sourceWords.filter((word) => isGlob(word) && word.includes("/")).map(dirname) : [];
  return [...new Set([...resolveKnownPrefix(text), ...folders, ...globFolders.flatMap(resolveWord)])];
}

/**
 * Follows the files of a watched folder, since any of them may be the one that is loaded and may reach further code.
 * Only files inside `targetFolder` are followed.
 *
 * If `likelyLanguages` is not empty, the files in those languages are followed and what they reach is watched.
 * Otherwise that could pull in a whole project. The files are then only checked for whether they reach anything outside
 * the folder, and if that is not watched anyway, the hook is "partly followed".
 */
function followWatchedFiles(
  { shell, cwd }: ShellAndCwd,
  { script, path: folder }: ScriptNode,
  targetFolder: string,
  likelyLanguages: Language[],
  description: string,
): void {
  const context = withSearchPaths(shell);
  const subfolder = relativeIfInside(folder, targetFolder) ?? "";
  // All of a plugin's code is watched already, and following all of a large plugin would take most of a minute.
  if (context.followOnly || (folder === context.run.pluginRoot && (subfolder === "" || likelyLanguages.length === 0)))
    return;
  const key = [folder, subfolder, cwd, ...likelyLanguages].join("\0");
  const cached = context.followedFolders.get(key);
  const node: ScriptNode = cached ?? { script, path: folder, next: [] };
  context.followedFolders.set(key, node);
  const members = new Set([script, ...(script.files?.values() ?? [])]);

  // The check can skip a file that has already been followed, because everything that it reaches is watched.
  const needsFollowing = (file: Script): boolean =>
    likelyLanguages.length > 0 || !context.scope.followedScripts.has(file);
  const filesToFollow = [...(script.files ?? [])].filter(([, file]) => needsFollowing(file));
  if (
    likelyLanguages.length === 0 &&
    filesToFollow.reduce((sum, [, file]) => sum + getScriptSize(file), 0) > MAX_BYTES_TO_CHECK
  ) {
    addUnresolvedLoad(shell, `${description}, and the code that it may load could reach files that are not watched`);
    return;
  }
  // To find out whether the files reach anything outside the folder, it is enough to go one step outside.
  const oneStepOnly = { followOnly: members, shared: undefined, emptyProject: undefined, modules: new Map() };
  const call = createIsolatedCall(likelyLanguages.length > 0 ? context : { ...context, ...oneStepOnly }, node, cwd);
  withScriptBudget(context, node, cwd, () => {
    for (const [name, file] of cached ? [] : filesToFollow) {
      const isInTarget = subfolder === "" || name.startsWith(`${subfolder}/`);
      if (
        isInTarget &&
        (likelyLanguages.length === 0 || likelyLanguages.includes(detectLanguage(context.files.readStart(file), name)))
      )
        withDepthLimit(call.shell.context, () => {
          context.recurse.followFile(call, join(folder, name), undefined, [], "mentioned");
          return [];
        });
    }
    context.recurse.finishShell(call.shell);
  });
  if (likelyLanguages.length > 0) shell.node.next.push(node);
  else if (spendSteps(context, (members.size + node.next.length) >> 3)) {
    const outsideScripts = [...collectReached(node).scripts.keys()].filter((reached) => !members.has(reached));
    if (outsideScripts.length > 0)
      addUnresolvedLoad(shell, `${description}, and the code that it may load reaches files that are not watched`, {
        reachableScripts: outsideScripts,
      });
  }
}

export function isMissingLfsFile({ content }: Script): boolean {
  return "isAbsent" in content && content.isAbsent === true;
}

/**
 * Handles a script in a git revision whose contents are in Git LFS and not in this clone. Its folder is watched. If it
 * is a shell, JavaScript or Python script, it could load any file, so all the code in the repository is watched too.
 */
export function watchMissingLfsFile(call: CommandCall, script: Script): void {
  const { context, node } = call.shell;
  const { root } = context.files.machine;
  if (!isMissingLfsFile(script) || root === undefined) return;
  watchDynamicLoad(call, "absent");
  if ((detectLanguageByExtension(script.real) ?? "other") !== "other")
    node.next.push(getLeafNode(context, loadWatchedFolder(context, root), root));
}
