// From an argument to the files it names.
import { isFailure } from "../machine/machine.ts";
import { expandHome, join, locate, matchesPattern, normalize, splitRoot } from "../machine/paths.ts";
import { type Call, NO_PROJECT_MARK, type Shell, spend, type Text, UNKNOWN } from "./state.ts";

const LONGEST_PATH = 4096;

/** Tools replace their own `${variables}` as text, in arguments and inside single quotes alike. */
export function withToolVariables(text: string, { walk }: Shell): string {
  if (!text.includes("${") || text.length > LONGEST_PATH) return text;
  return text.replace(/\$\{(?:env:)?([\w/]+)(?::-([^${}]*))?\}/g, (_all, name: string, fallback?: string) => {
    walk.readVariables.add(name);
    return walk.toolVariable(name) ?? fallback ?? UNKNOWN;
  });
}

/** The absolute path that an argument names; undefined when that is not known. */
export function pathOf({ shell, cwd }: Pick<Call, "shell" | "cwd">, argument: string): string | undefined {
  const { machine } = shell.walk.files;
  if (argument.length > LONGEST_PATH) return undefined;
  const written = expandHome(withToolVariables(argument, shell), machine.home);
  const path = locate(machine.platform, cwd, shell.dialect === "windows" ? written.replaceAll("\\", "/") : written);
  if (path.includes(NO_PROJECT_MARK)) shell.walk.trace.needsProject = true;
  if (path.includes(UNKNOWN)) return undefined;
  const tidy = normalize(path);
  if (!path.includes("/../") || path.includes(NO_PROJECT_MARK)) return tidy;
  // After a link, `..` is the parent of the link's target.
  const physical = machine.files.real(path);
  return physical === undefined || physical === machine.files.real(tidy) ? tidy : physical;
}

/** What reading the file that an argument names would give. */
export function contentsOf(call: Pick<Call, "shell" | "cwd">, argument: Text): Text {
  const file = pathOf(call, argument.text);
  return file === undefined ? argument : { text: UNKNOWN, origin: { file } };
}

/** Whether the path is a real one, and not under the stand-in for a project. */
export function isConcrete(path: string | undefined): path is string {
  return path !== undefined && !path.includes(NO_PROJECT_MARK);
}

/** The paths that a `*` pattern matches, or the path itself when it has no `*`. */
export function matching(shell: Shell, path: string): string[] {
  if (!path.includes("*") || !isConcrete(path)) return [path];
  const { files } = shell.walk;
  const [root, names] = splitRoot(path);
  const found = names.reduce(
    (folders, name) =>
      folders.flatMap((folder) => {
        if (!name.includes("*")) return [join(folder, name)];
        const listed = spend(shell.walk, 20) ? files.machine.files.list(folder) : undefined;
        if (listed === undefined || isFailure(listed) || !spend(shell.walk, listed.length)) return [];
        const visible = listed.filter((entry) => name.startsWith(".") || !entry.startsWith("."));
        return visible.filter((entry) => matchesPattern(name, entry)).map((entry) => join(folder, entry));
      }),
    [root],
  );
  return found.length > 0 ? found : [path];
}
