// The second net: where what is loaded is computed, the code around it is watched. Where that is not safe, the hook is
// only partly followed.
import { isGlob } from "../machine/globs.ts";
import { dirname, join, within } from "../machine/paths.ts";
import { languageOf, runFile } from "./follow.ts";
import { endAt, isInstalled, kindOf } from "./loading.ts";
import { watchNamed } from "./named.ts";
import { neighbourhoodOf, refusalOf } from "./neighbourhood.ts";
import { isConcrete, matching, pathOf, withToolVariables } from "./paths.ts";
import {
  freshShell,
  isFirstVisit,
  nested,
  observe,
  type Place,
  type Shell,
  SOME_TEXT,
  type Text,
  UNKNOWN,
} from "./state.ts";
import type { Language, ScriptVisit } from "./trace.ts";

const HOLES = {
  load: "loads a file whose name is computed",
  command: "starts a program whose name is computed",
  folder: "runs in a folder that is computed",
  text: "runs text that is made as it runs",
  absent: "is in Git LFS, and not in this clone",
};

export const TOO_MANY_CHOICES = "a word with too many possible values to follow";

/** `languages` are those that the load can take, if it is known to take code. */
export function hole(place: Place, kind: keyof typeof HOLES, value = SOME_TEXT, languages: Language[] = []): void {
  const { shell } = place;
  const { walk, visit, path } = shell;
  if (!walk.isWide) return;
  if (visit.script) visit.script.notes.add(`it ${HOLES[kind]}`);
  else observe(shell, "computed", undefined);
  if (value.isCut) walk.trace.limit ??= TOO_MANY_CHOICES;
  if (path !== undefined && isInstalled(path)) return;
  shell.record.hasHole = true;
  watchNamed(place, [value]);

  const named = foldersNamed(place, value).map((folder) => watchFolder(place, folder, languages));
  // Text may come from anywhere, so the script's neighbours are no likelier than any others.
  const own = kind === "text" ? undefined : ownFolder(shell);
  const refusal = own === undefined ? "there is no folder to watch for it" : watchFolder(place, own, languages);
  const why = named.length > 0 ? named.find(Boolean) : refusal;
  if (why) leaveOpen(shell, `${HOLES[kind]}, and ${why}`);
}

export function leaveOpen({ visit, path }: Shell, why: string): void {
  visit.openings ??= [];
  if (!visit.openings.some((known) => known.path === path && known.why === why)) visit.openings.push({ path, why });
}

/** In a plugin, all of it. Otherwise the script's folder: by the name that it was reached by, unless it is itself a link. */
function ownFolder({ walk, path }: Shell): string | undefined {
  const { pluginRoot } = walk.run;
  if (path === undefined || (pluginRoot !== undefined && within(pluginRoot, path) !== undefined)) return pluginRoot;
  const { real } = walk.files.machine.files;
  const folder = dirname(real(path) ?? path);
  return real(dirname(path)) === folder ? dirname(path) : folder;
}

/** The folder that the known start of a path names, and those that its holes were filled from. */
function foldersNamed(place: Place, { text, from = [] }: Text): string[] {
  const { shell } = place;
  const pathsOf = (word: string): string[] => {
    const path = word === "" ? undefined : pathOf(place, word);
    return path === undefined ? [] : matching(shell, path);
  };
  const startOf = (word: string): string[] => {
    const [known = "", hole] = withToolVariables(word, shell).replaceAll("\\", "/").split(UNKNOWN, 2);
    return hole === undefined ? [] : pathsOf(known.slice(0, known.lastIndexOf("/") + 1));
  };
  const sources = from.flatMap((word) => (word.includes(UNKNOWN) ? startOf(word) : pathsOf(word)));
  const folders = sources.filter((path) => isConcrete(path) && kindOf(shell.walk, path) === "folder");
  // The files that a pattern matches are watched one by one, so nothing is left open.
  const patterns = text === UNKNOWN ? from.filter((word) => isGlob(word) && word.includes("/")).map(dirname) : [];
  return [...new Set([...startOf(text), ...folders, ...patterns.flatMap(pathsOf)])];
}

/** Watches the code in a folder and below as one entry, or says why it does not. */
export function watchFolder(place: Place, folder: string, languages: Language[], isGiven = false): string | undefined {
  const { shell, cwd } = place;
  const { walk } = shell;
  if (!isConcrete(folder)) return undefined;
  const refusal = refusalOf(walk, folder, isGiven);
  if (refusal || kindOf(walk, folder) !== "folder") return refusal;
  const { pluginRoot = "\0" } = walk.run;
  if (within(pluginRoot, folder) && !refusalOf(walk, pluginRoot, true)) return watchFolder(place, pluginRoot, []);
  const script = neighbourhoodOf(walk, folder);
  // All that a plugin's files can lead to is in the plugin.
  if (languages.length === 0 || folder === pluginRoot || !isFirstVisit(walk, folder, cwd, ...languages)) {
    shell.visit.next.push(endAt(walk, script, folder));
    return undefined;
  }
  // Any of them may be the one that is loaded, and lead out of the folder.
  const visit: ScriptVisit = { script, path: folder, next: [] };
  shell.visit.next.push(visit);
  const call = { shell: freshShell(walk, visit, cwd), cwd, argv: [], input: [] };
  return void nested(walk, () => {
    for (const [name, file] of script.files ?? [])
      if (languages.includes(languageOf(walk.files.text(file), name)))
        runFile(call, join(folder, name), undefined, [], "named");
    return [];
  });
}
