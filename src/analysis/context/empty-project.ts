// A user's hook runs in every project. It is followed once, in an empty project with a placeholder path, and each question
// that it asks about that project is noted as a probe. It is followed again in a real project only if a probe has another
// answer there, and then only the scripts that lead to that probe are, or only one call in them
// (see replay-in-project.ts).

import { ancestors, basename, join, normalize } from "../../machine/paths.ts";

export const PLACEHOLDER_MARK = "\x01";
const DEPTH = 8;
/** The placeholders for the project's folder and its parents, outermost first. No file can have such a name. */
const NAMES = Array.from({ length: DEPTH }, (_, level) => PLACEHOLDER_MARK + String.fromCharCode(0x10 + level));
/** It is deep, so that `..` stays inside it. */
export const EMPTY_PROJECT = `/${NAMES.join("/")}`;
/** The path of the empty project or of one of its parents. */
const FOLDER = NAMES.reduceRight((inner, name) => `/${name}${inner && `(?:${inner})?`}`, "");
const AT_START = new RegExp(`^${FOLDER}(?=/|$)`);
const ANYWHERE = new RegExp(`${FOLDER}|${PLACEHOLDER_MARK}.`, "g");

/** Whether a path is in or above the empty project, or is made from its name. */
export function isPlaceholder(path: string): boolean {
  return path.includes(PLACEHOLDER_MARK);
}

/** Whether a placeholder path is the empty project or one of its parents. */
export function isPlaceholderFolder(path: string): boolean {
  return AT_START.exec(path)?.[0] === path.replace(/\/\.?$/, "");
}

/** How many levels above the project the last name of this placeholder path is. */
function levelsAbove(placeholder: string): number {
  return DEPTH - 1 - NAMES.indexOf(placeholder.slice(-2));
}

/** Puts a project's path and names, and those of its parents, in the place of their placeholders. */
export function fillInProject(project: string, text: string): string {
  return text.replace(ANYWHERE, (placeholder) => {
    const folder = ancestors(project)[levelsAbove(placeholder)] ?? "/";
    return placeholder.startsWith("/") ? folder : basename(folder);
  });
}

/** The paths that a placeholder path stands for in a project. The outermost placeholder matches every remaining parent. */
export function resolvePlaceholderPath(project: string, path: string): string[] {
  const [start] = AT_START.exec(path) ?? [];
  if (start === undefined) return [normalize(fillInProject(project, path))];
  const above = levelsAbove(start);
  const folders = ancestors(project).slice(above, above === DEPTH - 1 ? undefined : above + 1);
  return folders.map((folder) => normalize(join(folder, fillInProject(project, path.slice(start.length + 1)))));
}

/** A key, or a text of JSON, as it would be in the empty project. */
export function toEmptyProjectKey(project: string, key: string, isJson = false): string {
  const spell = (path: string): string => (isJson ? JSON.stringify(path).slice(1, -1) : path);
  return key.replaceAll(spell(project), spell(EMPTY_PROJECT));
}
