// The second net: where what is loaded is computed, the code around it is watched. Where that is not safe, the hook is
// only partly followed.

import { isGlob } from "../../machine/globs.ts";
import { basename, dirname, join, relativeIfInside } from "../../machine/paths.ts";
import { SOME_TEXT, type Text, UNKNOWN } from "../base/partial-text.ts";
import { sizeOf } from "../context/budget.ts";
import { withSearchPaths } from "../context/environment.ts";
import { type Call, callAlone, leaveOpen, observe, type Place } from "../context/shell-state.ts";
import { endAt, kindOf } from "../files/file-queries.ts";
import { withToolVariables } from "../files/fill-variables.ts";
import { matching } from "../files/match-globs.ts";
import { pathOf } from "../files/resolve-path.ts";
import { isInstalled } from "../files/tracked-packages.ts";
import { isNamedLikeCode, languageByExtension, languageOf } from "../languages.ts";
import { neighbourhoodOf, ownFolder, watchFolder } from "../neighbourhood.ts";
import { cutShort, nested, spend } from "../state.ts";
import type { Language, Script, ScriptNode } from "../trace.ts";
import { reachedFrom } from "../visits.ts";
import { watchNamed } from "./mentioned-files.ts";
import { followScript } from "./over-budget.ts";

const HOLES = {
  load: "loads a file whose name is computed",
  command: "starts a program whose name is computed",
  code: "evaluates code that is computed",
  folder: "runs in a folder that is computed",
  text: "runs text that is made as it runs",
  absent: "is in Git LFS, and not in this clone",
};

/** A hidden folder, one that is named for hooks, or one directly in either. It is not for all of a project's scripts. */
const FOR_HOOKS = /(?:\/\.[^/]+|hooks?)(?:\/[^/]+)?$/;

const STEPS_PER_HOLE = 10;
/** The most code that is read only to learn whether a folder leads to anything outside it. */
const MOST_BYTES_BESIDE = 64 * 1024;

/** `languages` are those that the load can take, if it is known to take code. */
export function hole(place: Place, kind: keyof typeof HOLES, value = SOME_TEXT, languages: Language[] = []): void {
  const { shell } = place;
  const { walk, visit, path } = shell;
  if (!spend(walk, STEPS_PER_HOLE)) return;
  if (visit.script) visit.dynamicLoads = (visit.dynamicLoads ?? new Set<string>()).add(`it ${HOLES[kind]}`);
  else if (kind !== "text" && kind !== "code") observe(shell, "computed", undefined);
  if (value.isCut) cutShort(walk);
  if (path !== undefined && isInstalled(walk, path)) return;
  const key = JSON.stringify([kind, path, place.cwd, value.text, value.from, languages]);
  if (shell.record.holes.has(key)) return;
  shell.record.holes.add(key);
  const isFound = watchNamed(place, [value]);
  const name = basename(value.text);
  const isLost = !isFound && value.text.startsWith(UNKNOWN) && !name.includes(UNKNOWN) && isNamedLikeCode(name);

  const cover = (folder: string, isLikely: boolean): string | undefined => {
    const found = watchFolder(place, folder);
    if (typeof found === "object") followMembers(place, found, folder, isLikely ? languages : [], HOLES[kind]);
    return typeof found === "string" ? found : undefined;
  };
  const named = foldersNamed(place, value).map((folder) => cover(folder, true));
  // Text may come from anywhere, so the script's neighbours are no likelier than any others.
  const own = kind === "text" ? undefined : ownFolder(shell);
  const refusal =
    own === undefined ? "there is no folder to watch for it" : cover(own, named.length === 0 && FOR_HOOKS.test(own));
  const why = named.length > 0 ? named.find(Boolean) : (refusal ?? (isLost && "no file of that name was found"));
  if (why) leaveOpen(shell, `${HOLES[kind]}, and ${why}`);
}

/** The folder that the known start of a path names, and those that its holes were filled from. */
function foldersNamed(place: Place, { text, from = [] }: Text): string[] {
  const { shell } = place;
  const pathsOf = (word: string): string[] => {
    const path = word === "" ? undefined : pathOf(place, word);
    return path === undefined ? [] : matching(shell.walk, path);
  };
  const startOf = (word: string): string[] => {
    const [known = "", hole] = withToolVariables(word, shell).replaceAll("\\", "/").split(UNKNOWN, 2);
    return hole === undefined ? [] : pathsOf(known.slice(0, known.lastIndexOf("/") + 1));
  };
  const sources = from.flatMap((word) => (word.includes(UNKNOWN) ? startOf(word) : pathsOf(word)));
  const folders = sources.filter((path) => kindOf(shell.walk, path) === "folder");
  // The files that a pattern matches are watched one by one, so nothing is left open.
  const patterns = text === UNKNOWN ? from.filter((word) => isGlob(word) && word.includes("/")).map(dirname) : [];
  return [...new Set([...startOf(text), ...folders, ...patterns.flatMap(pathsOf)])];
}

/**
 * Any file of a neighbourhood may be the one that is loaded, and may lead out of it. Those in the `likely` languages and
 * the folder `meant` are followed. With no such languages, following them all could take in a whole
 * project, so the hook is left partly followed if they lead to anything that is not watched.
 */
function followMembers(
  { shell, cwd }: Place,
  { script, path: folder }: ScriptNode,
  meant: string,
  likely: Language[],
  what: string,
): void {
  const walk = withSearchPaths(shell);
  const part = relativeIfInside(folder, meant) ?? "";
  // All of a plugin is watched, and following all of a large one would take most of a minute.
  if (walk.only || (folder === walk.run.pluginRoot && (part === "" || likely.length === 0))) return;
  const key = [folder, part, cwd, ...likely].join("\0");
  const known = walk.searched.get(key);
  const visit: ScriptNode = known ?? { script, path: folder, next: [] };
  walk.searched.set(key, visit);
  const members = new Set([script, ...(script.files?.values() ?? [])]);

  // What a file that has been followed leads to is watched already.
  const isLeft = (file: Script): boolean => likely.length > 0 || !walk.scope.followed.has(file);
  const left = [...(script.files ?? [])].filter(([, file]) => isLeft(file));
  if (likely.length === 0 && left.reduce((sum, [, file]) => sum + sizeOf(file), 0) > MOST_BYTES_BESIDE) {
    leaveOpen(shell, `${what}, and the code beside it may lead to more that is not watched`);
    return;
  }
  // To learn whether they lead out of the folder, one step out of it is enough.
  const oneStep = { only: members, shared: undefined, earlier: undefined, modules: new Map() };
  const call = callAlone(likely.length > 0 ? walk : { ...walk, ...oneStep }, visit, cwd);
  followScript(walk, visit, cwd, () => {
    for (const [name, file] of known ? [] : left) {
      const isMeant = part === "" || name.startsWith(`${part}/`);
      if (isMeant && (likely.length === 0 || likely.includes(languageOf(walk.files.start(file), name))))
        nested(call.shell.walk, () => {
          walk.recurse.followFile(call, join(folder, name), undefined, [], "mentioned");
          return [];
        });
    }
    walk.recurse.finishShell(call.shell);
  });
  if (likely.length > 0) shell.visit.next.push(visit);
  else if (spend(walk, (members.size + visit.next.length) >> 3)) {
    const beyond = [...reachedFrom(visit).scripts.keys()].filter((one) => !members.has(one));
    if (beyond.length > 0)
      leaveOpen(shell, `${what}, and the code beside it leads to more that is not watched`, { beyond });
  }
}

export function isAbsent({ content }: Script): boolean {
  return "isAbsent" in content && content.isAbsent === true;
}

/** Source code that cannot be read may load any other in the repository. A compiled program is taken to load its neighbours. */
export function watchAbsent(call: Call, script: Script): void {
  const { walk, visit } = call.shell;
  const { root } = walk.files.machine;
  if (!isAbsent(script) || root === undefined) return;
  hole(call, "absent");
  if ((languageByExtension(script.real) ?? "other") !== "other")
    visit.next.push(endAt(walk, neighbourhoodOf(walk, root), root));
}
