// From an argument to the files it names.
import { alternativesOf, isGlob, nameMatcher } from "../machine/globs.ts";
import { isFailure } from "../machine/machine.ts";
import { dirname, expandHome, fold, join, locate, normalize, splitRoot } from "../machine/paths.ts";
import { kindOf } from "./loading.ts";
import { NO_PROJECT_MARK, type Place, type Shell, spend, type Walk } from "./state.ts";
import { someOf, type Text, UNKNOWN } from "./text.ts";

const LONGEST_PATH = 4096;

/** Tools replace their own `${variables}` as text, in arguments and inside single quotes alike. */
export function withToolVariables(text: string, { walk }: Shell): string {
  if (!text.includes("${") || text.length > LONGEST_PATH) return text;
  return text.replace(/\$\{(?:env:)?([\w/]+)(?::-([^${}]*))?\}/g, (_all, name: string, fallback?: string) => {
    walk.readVariables.add(name);
    return walk.toolVariable(name) ?? fallback ?? UNKNOWN;
  });
}

/** Git Bash, Cygwin and WSL each spell a drive as a folder. cmd and PowerShell may be passing such a path on to them. */
function onItsDrive({ shell: { walk, dialect }, cwd }: Place, written: string): string {
  const { platform, files } = walk.files.machine;
  const drive = platform === "win32" ? /^\/(?:cygdrive\/|mnt\/)?([a-z])(?:\/|$)/i.exec(written) : null;
  if (!drive || (dialect === "windows" && files.kind(locate(platform, cwd, written)))) return written;
  return `${drive[1]}:/${written.slice(drive[0].length)}`;
}

/** The absolute path that an argument names; undefined when that is not known. */
export function pathOf({ shell, cwd }: Place, argument: string): string | undefined {
  const { machine } = shell.walk.files;
  if (argument.length > LONGEST_PATH) return undefined;
  const written = expandHome(withToolVariables(argument, shell), machine.home);
  const slashed = shell.dialect === "windows" ? written.replaceAll("\\", "/") : written;
  const path = locate(machine.platform, cwd, onItsDrive({ shell, cwd }, slashed));
  if (path.includes(NO_PROJECT_MARK)) shell.walk.trace.needsProject = true;
  if (path.includes(UNKNOWN)) return undefined;
  const tidy = normalize(path);
  if (!path.includes("/../") || path.includes(NO_PROJECT_MARK)) return tidy;
  // After a link, `..` is the parent of the link's target.
  const physical = machine.files.real(path);
  return physical === undefined || physical === machine.files.real(tidy) ? tidy : physical;
}

/** What reading the file that an argument names would give. */
export function contentsOf(call: Place, argument: Text): Text {
  const file = pathOf(call, argument.text);
  return file === undefined ? someOf([argument]) : { text: UNKNOWN, origin: { file } };
}

/** Whether the path is a real one, and not under the stand-in for a project. */
export function isConcrete(path: string | undefined): path is string {
  return path !== undefined && !path.includes(NO_PROJECT_MARK);
}

/** The names in a folder, at the hook's expense. */
export function namesIn(walk: Walk, folder: string): string[] {
  const listed = spend(walk, 20) ? walk.files.list(folder) : undefined;
  return listed === undefined || isFailure(listed) || !spend(walk, listed.length) ? [] : listed;
}

function withFoldersBelow(walk: Walk, top: string): string[] {
  const folders = [top];
  for (const folder of folders)
    for (const name of namesIn(walk, folder)) {
      const path = join(folder, name);
      const { real } = walk.files;
      const isOwn = name !== "node_modules" && !name.startsWith(".") && kindOf(walk, path) === "folder";
      if (isOwn && real(path) === join(real(folder), name)) folders.push(path);
    }
  return folders;
}

function matchesIn(walk: Walk, folder: string, name: string): string[] {
  if (!isGlob(name)) return [join(folder, name)];
  if (name === "**") return withFoldersBelow(walk, folder);
  const [exact, caseless] = [nameMatcher(name), nameMatcher(fold(name))];
  const matches = (entry: string): boolean => entry === name || exact(entry) || caseless(fold(entry));
  const visible = namesIn(walk, folder).filter((entry) => name.startsWith(".") || !entry.startsWith("."));
  return visible.filter(matches).map((entry) => join(folder, entry));
}

/** A script's path as it was reached, unless it is a link: the runtimes give the real one. */
export function ownPathOf({ files }: Walk, path: string): string {
  const file = files.real(path);
  return files.real(dirname(path)) === dirname(file) ? path : file;
}

/** The paths that a pattern matches, or the path itself when it is none or matches none. */
export function matching(walk: Walk, path: string): string[] {
  if (!isGlob(path) || !isConcrete(path) || kindOf(walk, path) !== "missing") return [path];
  const found = alternativesOf(path).flatMap((pattern) => {
    const [root, names] = splitRoot(pattern);
    return names.reduce((folders, name) => folders.flatMap((folder) => matchesIn(walk, folder, name)), [root]);
  });
  return found.length > 0 ? found : [path];
}

/** Where a relative path may be meant from, when it is not there in the current folder or starts with a hole. */
export function likelyFolders({ shell: { walk, path }, cwd }: Place): string[] {
  const { run, project, tracer } = walk;
  const root = isConcrete(project) ? tracer.workTreeOf(project) : undefined;
  const own = path === undefined ? [] : [dirname(path), dirname(walk.files.real(path))];
  const folders = [cwd, ...own, run.pluginRoot, project, root?.root, root?.main];
  return [...new Set(folders.filter((folder) => folder !== undefined))];
}
