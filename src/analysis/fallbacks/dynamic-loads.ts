// The fallbacks/ folder decides what to watch when the analysis cannot tell exactly what runs.
//
//   mentioned-files.ts   watches any code file that a word names, whichever program receives the word
//   dynamic-loads.ts     (this file) watches the surrounding folder when a path or code is computed at run time
//   over-budget.ts       handles a script that is too long or too complex to follow
//   watched-folders.ts   collects a folder's code, and rejects folders that are too broad
//
// An example of a dynamic load is `require(name)`. If its folder is too broad to watch, the hook is "partly followed".

import { isGlob } from "../../machine/globs.ts";
import { basename, dirname, join, relativeIfInside } from "../../machine/paths.ts";
import { type PartialText, UNKNOWN_PART, UNKNOWN_TEXT } from "../base/partial-text.ts";
import { getScriptSize } from "../context/budget.ts";
import { withSearchPaths } from "../context/environment.ts";
import {
  addObservation,
  addUnresolvedLoad,
  type CommandCall,
  createIsolatedCall,
  type ShellAndCwd,
} from "../context/shell-state.ts";
import { getFileKind, getLeafNode } from "../files/file-queries.ts";
import { fillToolVariables } from "../files/fill-variables.ts";
import { expandGlob } from "../files/match-globs.ts";
import { resolvePath } from "../files/resolve-path.ts";
import { isInstalled } from "../files/tracked-packages.ts";
import { detectLanguage, isNamedLikeCode, languageByExtension } from "../languages.ts";
import { getOwnFolder, loadWatchedFolder, watchFolder } from "../neighbourhood.ts";
import { markIncomplete, spendSteps, withDepthLimit } from "../state.ts";
import type { Language, Script, ScriptNode } from "../trace.ts";
import { reachedFrom } from "../visits.ts";
import { watchMentionedFiles } from "./mentioned-files.ts";
import { withScriptBudget } from "./over-budget.ts";

const DYNAMIC_LOAD_DESCRIPTIONS = {
  load: "loads a file whose name is computed",
  command: "starts a program whose name is computed",
  code: "evaluates code that is computed",
  folder: "runs in a folder that is computed",
  text: "runs text that is generated at run time",
  absent: "is in Git LFS, and not in this clone",
};

/** Matches a folder that probably holds only hook code: a hidden one, one named for hooks, or a child of either. */
const FOR_HOOKS = /(?:\/\.[^/]+|hooks?)(?:\/[^/]+)?$/;

const STEPS_PER_DYNAMIC_LOAD = 10;
/** The most code that is followed merely to check whether a watched folder reaches files outside itself. */
const MOST_BYTES_BESIDE = 64 * 1024;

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
  if (node.script)
    node.dynamicLoads = (node.dynamicLoads ?? new Set<string>()).add(`it ${DYNAMIC_LOAD_DESCRIPTIONS[kind]}`);
  else if (kind !== "text" && kind !== "code") addObservation(shell, "computed", undefined);
  if (value.isTruncated) markIncomplete(context);
  if (path !== undefined && isInstalled(context, path)) return;
  const key = JSON.stringify([kind, path, where.cwd, value.text, value.sourceWords, languages]);
  if (shell.record.dynamicLoads.has(key)) return;
  shell.record.dynamicLoads.add(key);
  const isFound = watchMentionedFiles(where, [value]);
  const name = basename(value.text);
  const isLost =
    !isFound && value.text.startsWith(UNKNOWN_PART) && !name.includes(UNKNOWN_PART) && isNamedLikeCode(name);

  const cover = (folder: string, isLikely: boolean): string | undefined => {
    const found = watchFolder(where, folder);
    if (typeof found === "object")
      followMembers(where, found, folder, isLikely ? languages : [], DYNAMIC_LOAD_DESCRIPTIONS[kind]);
    return typeof found === "string" ? found : undefined;
  };
  const named = foldersNamed(where, value).map((folder) => cover(folder, true));
  // Generated text may come from anywhere, so there is no reason to expect it in the script's own folder.
  const own = kind === "text" ? undefined : getOwnFolder(shell);
  const refusal =
    own === undefined ? "there is no folder to watch for it" : cover(own, named.length === 0 && FOR_HOOKS.test(own));
  const why = named.length > 0 ? named.find(Boolean) : (refusal ?? (isLost && "no file of that name was found"));
  if (why) addUnresolvedLoad(shell, `${DYNAMIC_LOAD_DESCRIPTIONS[kind]}, and ${why}`);
}

/** Returns the folders that a partly known path points to: `steps/` for `steps/$name`, and any in its source words. */
function foldersNamed(where: ShellAndCwd, { text, sourceWords: from = [] }: PartialText): string[] {
  const { shell } = where;
  const pathsOf = (word: string): string[] => {
    const path = word === "" ? undefined : resolvePath(where, word);
    return path === undefined ? [] : expandGlob(shell.context, path);
  };
  const startOf = (word: string): string[] => {
    const [known = "", rest] = fillToolVariables(word, shell).replaceAll("\\", "/").split(UNKNOWN_PART, 2);
    return rest === undefined ? [] : pathsOf(known.slice(0, known.lastIndexOf("/") + 1));
  };
  const sources = from.flatMap((word) => (word.includes(UNKNOWN_PART) ? startOf(word) : pathsOf(word)));
  const folders = sources.filter((path) => getFileKind(shell.context, path) === "folder");
  // For a value computed from a glob, use the glob's folder. The matching files are also watched one by one.
  const patterns = text === UNKNOWN_PART ? from.filter((word) => isGlob(word) && word.includes("/")).map(dirname) : [];
  return [...new Set([...startOf(text), ...folders, ...patterns.flatMap(pathsOf)])];
}

/**
 * Follows the files of a watched folder, since any of them may be the one that is loaded and may reach further code.
 * Only files inside `targetFolder` are followed.
 *
 * If `likelyLanguages` is not empty, the files in those languages are followed and what they reach is watched.
 * Otherwise that could pull in a whole project. The files are then only checked for whether they reach anything outside
 * the folder, and if that is not watched anyway, the hook is "partly followed".
 */
function followMembers(
  { shell, cwd }: ShellAndCwd,
  { script, path: folder }: ScriptNode,
  meant: string,
  likely: Language[],
  what: string,
): void {
  const context = withSearchPaths(shell);
  const part = relativeIfInside(folder, meant) ?? "";
  // All of a plugin's code is watched already, and following all of a large plugin would take most of a minute.
  if (context.followOnly || (folder === context.run.pluginRoot && (part === "" || likely.length === 0))) return;
  const key = [folder, part, cwd, ...likely].join("\0");
  const known = context.searched.get(key);
  const node: ScriptNode = known ?? { script, path: folder, next: [] };
  context.searched.set(key, node);
  const members = new Set([script, ...(script.files?.values() ?? [])]);

  // The check can skip a file that has already been followed, because everything that it reaches is watched.
  const isLeft = (file: Script): boolean => likely.length > 0 || !context.scope.followed.has(file);
  const left = [...(script.files ?? [])].filter(([, file]) => isLeft(file));
  if (likely.length === 0 && left.reduce((sum, [, file]) => sum + getScriptSize(file), 0) > MOST_BYTES_BESIDE) {
    addUnresolvedLoad(shell, `${what}, and the code that it may load could reach files that are not watched`);
    return;
  }
  // To find out whether the files reach anything outside the folder, it is enough to go one step outside.
  const oneStep = { followOnly: members, shared: undefined, emptyProject: undefined, modules: new Map() };
  const call = createIsolatedCall(likely.length > 0 ? context : { ...context, ...oneStep }, node, cwd);
  withScriptBudget(context, node, cwd, () => {
    for (const [name, file] of known ? [] : left) {
      const isMeant = part === "" || name.startsWith(`${part}/`);
      if (isMeant && (likely.length === 0 || likely.includes(detectLanguage(context.files.start(file), name))))
        withDepthLimit(call.shell.context, () => {
          context.recurse.followFile(call, join(folder, name), undefined, [], "mentioned");
          return [];
        });
    }
    context.recurse.finishShell(call.shell);
  });
  if (likely.length > 0) shell.node.next.push(node);
  else if (spendSteps(context, (members.size + node.next.length) >> 3)) {
    const beyond = [...reachedFrom(node).scripts.keys()].filter((one) => !members.has(one));
    if (beyond.length > 0)
      addUnresolvedLoad(shell, `${what}, and the code that it may load reaches files that are not watched`, {
        reachableScripts: beyond,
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
  if ((languageByExtension(script.real) ?? "other") !== "other")
    node.next.push(getLeafNode(context, loadWatchedFolder(context, root), root));
}
