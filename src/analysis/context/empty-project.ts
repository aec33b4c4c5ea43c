// A hook in the user's settings runs in every project, and following it again for each project would be slow. So it is
// followed once, in the "empty project": an imaginary folder with no files, whose path is a placeholder.
//
// Take the hook `sh "$CLAUDE_PROJECT_DIR/lint.sh"`. In the empty project it reaches nothing, but the lookup of lint.sh
// is recorded (project-lookups.ts). For each real project, only the lookups are repeated. A project without lint.sh
// gives the same result, and needs no more work. In a project that has one, the hook is followed again, though only
// through the scripts that lead to that lookup. Often it is enough to repeat a single call (../replay-in-project.ts).
//
// This file defines the placeholder paths, and converts between them and real paths.

import { ancestors, basename, join, normalize } from "../../machine/paths.ts";

export const PLACEHOLDER_MARK = "\x01";
const DEPTH = 8;
/** The placeholder names of the project's parents and of the project, outermost first. They use control characters. */
const PLACEHOLDER_NAMES = Array.from(
  { length: DEPTH },
  (_, level) => PLACEHOLDER_MARK + String.fromCharCode(0x10 + level),
);
/** The path of the empty project. It is several levels deep, so that `$PROJECT/../..` is still a placeholder. */
export const EMPTY_PROJECT = `/${PLACEHOLDER_NAMES.join("/")}`;
/** A pattern for the path of the empty project or of one of its parents. */
const FOLDER_PATTERN = PLACEHOLDER_NAMES.reduceRight((inner, name) => `/${name}${inner && `(?:${inner})?`}`, "");
const LEADING_PLACEHOLDER = new RegExp(`^${FOLDER_PATTERN}(?=/|$)`);
const ANY_PLACEHOLDER = new RegExp(`${FOLDER_PATTERN}|${PLACEHOLDER_MARK}.`, "g");

/** Whether a path or other text contains a placeholder, and so depends on the project. */
export function isPlaceholder(path: string): boolean {
  return path.includes(PLACEHOLDER_MARK);
}

/** Whether a placeholder path is the empty project or one of its parents. */
export function isPlaceholderFolder(path: string): boolean {
  return LEADING_PLACEHOLDER.exec(path)?.[0] === path.replace(/\/\.?$/, "");
}

/** Returns 0 if the path ends in the project's placeholder name, 1 if it ends in its parent's, and so on. */
function countLevelsAbove(placeholder: string): number {
  return DEPTH - 1 - PLACEHOLDER_NAMES.indexOf(placeholder.slice(-2));
}

/** Replaces each placeholder in `text` with the matching path or folder name of a real project or its parents. */
export function fillInProject(project: string, text: string): string {
  return text.replace(ANY_PLACEHOLDER, (placeholder) => {
    const folder = ancestors(project)[countLevelsAbove(placeholder)] ?? "/";
    return placeholder.startsWith("/") ? folder : basename(folder);
  });
}

/**
 * Returns the real paths that a placeholder path stands for in a project. There can be several, because the outermost
 * placeholder stands for all the remaining parents of a deeply nested project.
 */
export function resolvePlaceholderPath(project: string, path: string): string[] {
  const [start] = LEADING_PLACEHOLDER.exec(path) ?? [];
  if (start === undefined) return [normalize(fillInProject(project, path))];
  const levels = countLevelsAbove(start);
  const folders = ancestors(project).slice(levels, levels === DEPTH - 1 ? undefined : levels + 1);
  return folders.map((folder) => normalize(join(folder, fillInProject(project, path.slice(start.length + 1)))));
}

/** Converts a cache key from a real project to the empty project. Set `isJson` if paths in the key are JSON-escaped. */
export function toEmptyProjectKey(project: string, key: string, isJson = false): string {
  const escapePath = (path: string): string => (isJson ? JSON.stringify(path).slice(1, -1) : path);
  return key.replaceAll(escapePath(project), escapePath(EMPTY_PROJECT));
}
