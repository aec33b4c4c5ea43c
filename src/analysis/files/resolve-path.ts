// From an argument to the files it names.

import { alternativesOf, isGlob, nameMatcher, roughlyLike } from "../../machine/globs.ts";
import { dirname, expandHome, foldCase, join, locate, normalize, splitRoot } from "../../machine/paths.ts";
import { someOf, type Text, UNKNOWN } from "../base/partial-text.ts";
import { atPath, isPlaceholder, probe } from "../context/empty-project.ts";
import { dependOnVariable, type Place, type Shell, spend, type Walk } from "../state.ts";
import { kindOf, namesIn, realOf } from "./file-queries.ts";

const LONGEST_PATH = 4096;

/** Tools replace their own `${variables}` as text, in arguments and inside single quotes alike. */
export function withToolVariables(text: string, { walk }: Shell): string {
  if (!text.includes("${") || text.length > LONGEST_PATH) return text;
  return text.replace(/\$\{(?:env:)?([\w/]+)(?::-([^${}]*))?\}/g, (_all, name: string, fallback?: string) => {
    dependOnVariable(walk, name);
    return walk.toolVariable(name) ?? fallback ?? UNKNOWN;
  });
}

/** Git Bash, Cygwin and WSL each spell a drive as a folder. cmd and PowerShell may be passing such a path on to them. */
function onItsDrive({ shell: { walk, dialect }, cwd }: Place, written: string): string {
  const { platform } = walk.files.machine;
  const drive = platform === "win32" ? /^\/(?:cygdrive\/|mnt\/)?([a-z])(?:\/|$)/i.exec(written) : null;
  if (!drive || (dialect === "windows" && kindOf(walk, locate(platform, cwd, written)) !== "missing")) return written;
  return `${drive[1]}:/${written.slice(drive[0].length)}`;
}

/** The absolute path that an argument names; undefined when that is not known. */
export function pathOf({ shell, cwd }: Place, argument: string): string | undefined {
  const { machine } = shell.walk.files;
  if (argument.length > LONGEST_PATH) return undefined;
  const written = expandHome(withToolVariables(argument, shell), machine.home);
  const slashed = shell.dialect === "windows" ? written.replaceAll("\\", "/") : written;
  const path = locate(machine.platform, cwd, onItsDrive({ shell, cwd }, slashed));

  if (path.includes(UNKNOWN)) return undefined;
  const tidy = normalize(path);
  if (!path.includes("/../")) return tidy;
  // After a link, `..` is the parent of the link's target.
  const { walk } = shell;
  if (isPlaceholder(path)) {
    realOf(walk, path.slice(0, path.indexOf("/../")));
    return tidy;
  }
  const physical = walk.files.real(path);
  return physical === path || physical === walk.files.real(tidy) ? tidy : physical;
}

/** What reading the file that an argument names would give. */
export function contentsOf(call: Place, argument: Text): Text {
  const file = pathOf(call, argument.text);
  return file === undefined ? someOf([argument]) : { text: UNKNOWN, origin: { file } };
}

export function isKnown(path: string | undefined): path is string {
  return path !== undefined;
}

function withFoldersBelow(walk: Walk, top: string): string[] {
  const folders = [top];
  for (const folder of folders)
    for (const name of namesIn(walk, folder, "folders")) {
      const path = join(folder, name);

      const isOwn = name !== "node_modules" && !name.startsWith(".") && kindOf(walk, path) === "folder";
      if (isOwn && realOf(walk, path) === join(realOf(walk, folder), name)) folders.push(path);
    }
  return folders;
}

/** With `onlyFolders`, names that cannot be a folder's may be left out. */
function matchesIn(walk: Walk, folder: string, name: string, onlyFolders: boolean): string[] {
  if (!isGlob(name)) return [join(folder, name)];
  if (name === "**") return withFoldersBelow(walk, folder);
  // Narrowing the listing keeps a cached scan valid while other files come and go.
  const listed = namesIn(walk, folder, onlyFolders ? "folders" : roughlyLike(name));
  if (listed.length === 0) return [];
  const [exact, caseless] = [nameMatcher(name), nameMatcher(foldCase(name))];
  const matches = (entry: string): boolean =>
    (name.startsWith(".") || !entry.startsWith(".")) && (entry === name || exact(entry) || caseless(foldCase(entry)));
  return listed.filter(matches).map((entry) => join(folder, entry));
}

/** A script's path as it was reached, unless it is a link: the runtimes give the real one. */
export function ownPathOf({ files }: Walk, path: string): string {
  const file = files.real(path);
  return files.real(dirname(path)) === dirname(file) ? path : file;
}

/** The paths that a pattern matches, or the path itself when it is none or matches none. */
export function matching(walk: Walk, path: string): string[] {
  if (!isGlob(path)) return [path];
  if (isPlaceholder(path)) {
    const isThere = (real: Walk, at: string): boolean =>
      matching(real, at).some((one) => kindOf(real, one) !== "missing");
    probe(walk, `matches ${path}`, () => atPath(path, isThere));
    return [path];
  }
  const known = kindOf(walk, path) === "missing" ? walk.scope.matches.get(path) : [path];
  if (known) return known;
  const found = alternativesOf(path).flatMap((pattern) => {
    const [root, names] = splitRoot(pattern);
    const step = (folders: string[], name: string, at: number): string[] =>
      folders
        .filter((folder) => !isGlob(name) || kindOf(walk, folder) === "folder")
        .flatMap((folder) => matchesIn(walk, folder, name, at < names.length - 1));
    return spend(walk, 1) ? names.reduce(step, [root]) : [];
  });
  const paths = found.length > 0 ? found : [path];
  if (!walk.budget.frame.isCut) walk.scope.matches.set(path, paths);
  return paths;
}

/** Where a relative path may be meant from, when it is not there in the current folder or starts with a hole. */
export function likelyFolders({ shell: { walk, path }, cwd }: Place): string[] {
  const { run, project, tracer } = walk;
  const root = isPlaceholder(project) ? undefined : tracer.workTreeOf(project);
  const own = path === undefined ? [] : [dirname(path), dirname(walk.files.real(path))];
  const folders = [cwd, ...own, run.pluginRoot, project, root?.root, root?.main];
  return [...new Set(folders.filter((folder) => folder !== undefined))];
}
