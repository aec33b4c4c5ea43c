// Works on paths as text. Paths use `/` on every platform: `/srv/app`, `C:/Users/dev`, `//server/share/x`.
import type { Machine, Platform } from "./machine.ts";

/** Returns the leading part that `..` cannot climb out of (`/`, `C:/`, `//server/share/`), or "" if there is none. */
function getRoot(path: string): string {
  if (path[1] === ":" && /^[a-z]:\//i.test(path)) return path.slice(0, 3);
  if (!path.startsWith("/")) return "";
  return path[1] === "/" ? `${path.split("/", 4).join("/")}/` : "/";
}

export function isAbsolute(path: string): boolean {
  return getRoot(path) !== "";
}

export function splitRoot(path: string): [root: string, names: string[]] {
  const root = getRoot(path);
  return [root, path.slice(root.length).split("/")];
}

export function normalize(path: string): string {
  if (!/\/\.\.?(?:\/|$)|\/\/|\/$/.test(path) && isAbsolute(path)) return path;
  const [root, names] = splitRoot(path);
  const kept: string[] = [];
  for (const name of names) {
    if (name === "..") kept.pop();
    else if (name !== "" && name !== ".") kept.push(name);
  }
  return kept.length === 0 && root.startsWith("//") ? root.slice(0, -1) : root + kept.join("/");
}

export function join(folder: string, name: string): string {
  return folder.endsWith("/") ? folder + name : `${folder}/${name}`;
}

/** Makes a path from a user or a settings file absolute. Unlike `resolve`, it leaves `..` for the file system. */
export function makeAbsolute(platform: Platform, base: string, rawPath: string): string {
  if (platform !== "win32") return rawPath.startsWith("/") ? rawPath.replace(/^\/+/, "/") : join(base, rawPath);
  const path = rawPath.replaceAll("\\", "/").replace(/^\/\/\?\/(?=[A-Za-z]:)/, "");
  if (path.startsWith("//")) return path;
  if (path.startsWith("/")) return getRoot(base) + path.slice(1);
  return isAbsolute(path) ? path.charAt(0).toUpperCase() + path.slice(1) : join(base, path);
}

export function resolve(platform: Platform, base: string, rawPath: string): string {
  return normalize(makeAbsolute(platform, base, rawPath));
}

export function expandHome(path: string, home: string): string {
  if (path === "~") return home;
  return path.startsWith("~/") || path.startsWith("~\\") ? join(home, path.slice(2)) : path;
}

/** Works like `resolve`, but first expands a leading `~` to the machine's home folder. */
export function resolveWithHome({ platform, home }: Machine, base: string, rawPath: string): string {
  return resolve(platform, base, expandHome(rawPath, home));
}

export function dirname(path: string): string {
  const root = getRoot(path);
  const lastSlash = path.lastIndexOf("/");
  return lastSlash >= root.length ? path.slice(0, lastSlash) : root === "/" ? root : normalize(root);
}

export function basename(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

/** Returns the file extension in lower case, without the dot. */
export function extension(path: string): string {
  const name = basename(path);
  return name.includes(".") ? name.slice(name.lastIndexOf(".") + 1).toLowerCase() : "";
}

/** Returns the folder itself, then each parent up to the root. */
export function ancestors(folder: string): string[] {
  const chain = [folder];
  for (let parent = dirname(folder); parent !== chain.at(-1); parent = dirname(parent)) chain.push(parent);
  return chain;
}

/** Returns the real path. If the path does not exist, only its nearest existing ancestor is resolved. */
export function resolveExistingPrefix({ files }: Machine, path: string): string {
  const nearest = ancestors(path).find((ancestor) => files.real(ancestor) !== undefined) ?? path;
  return (files.real(nearest) ?? nearest) + path.slice(nearest.length);
}

/** Returns the path relative to the folder, "" for the folder itself, or undefined if the path is outside it. */
export function relativeIfInside(folder: string, path: string): string | undefined {
  if (path === folder) return "";
  const prefix = join(folder, "");
  return path.startsWith(prefix) ? path.slice(prefix.length) : undefined;
}

/** Normalizes a name so that two names are equal if macOS or Windows would treat them as the same file. */
export function foldCase(name: string): string {
  return /[^ -~]/.test(name) ? name.normalize("NFC").toUpperCase().toLowerCase() : name.toLowerCase();
}

/** Matches a name against a pattern in which `*` stands for any text. Letter case is ignored. */
export function matchesPattern(pattern: string, name: string): boolean {
  const [first = "", ...pieces] = foldCase(pattern).split("*");
  const folded = foldCase(name);
  const last = pieces.pop();
  if (last === undefined || !folded.startsWith(first)) return folded === first;
  let at = first.length;
  for (const piece of pieces) {
    at = folded.indexOf(piece, at);
    if (at === -1) return false;
    at += piece.length;
  }
  return folded.length - last.length >= at && folded.endsWith(last);
}

export function escapeRegExp(text = ""): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
}

/** Returns a filter for case-folded names. It checks only the text before the first and after the last `*`. */
export function createNameFilter(...patterns: string[]): RegExp {
  const sources = patterns.map((pattern) => {
    const [first, ...rest] = foldCase(pattern).split("*");
    return rest.length === 0 ? escapeRegExp(first) : `${escapeRegExp(first)}[^]*${escapeRegExp(rest.at(-1))}`;
  });
  return new RegExp(`^(?:${sources.join("|")})$`);
}

/** Keeps the names whose case-folded form matches `wanted`, or all names if there is no filter. */
export function filterNames(names: string[], wanted: RegExp | undefined): string[] {
  return wanted ? names.filter((name) => wanted.test(foldCase(name))) : names;
}
