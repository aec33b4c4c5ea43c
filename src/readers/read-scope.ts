// Runs the readers' tables over one scope.
import type { Machine } from "../machine/machine.ts";
import { expandHome, join } from "../machine/paths.ts";
import { claude } from "./claude.ts";
import { codex } from "./codex.ts";
import { cursor } from "./cursor.ts";
import { find, isFolder, openAll } from "./find.ts";
import type { Reader, Root, Scope, SettingsFile, Site } from "./reader.ts";
import { newPass, newSession, onwardFrom, type Session } from "./session.ts";
import { vscodeTasks } from "./vscode-tasks.ts";

export const READERS: readonly Reader[] = [claude, codex, cursor, vscodeTasks];

/** `deepReaders` is empty for a shallow read. */
export function readScope(
  machine: Machine,
  scope: Scope,
  deepReaders: readonly Reader[],
  userSessions: Session[],
): Session {
  const session = newSession(machine, userSessions);
  const readAll = (site: Site, baseOf: BaseOf, extra?: SettingsFile): void => {
    for (const reader of READERS) runReader(reader, site, baseOf, extra);
    for (const reader of deepReaders) runReader(reader, { ...site, deep: true }, baseOf);
  };
  const site: Site = { session, tool: "", deep: false, base: "", via: [] };
  const inFolder =
    (folder: string): BaseOf =>
    (root) =>
      root === "project" ? folder : undefined;
  if (scope.kind !== "folder") readAll(site, (root) => (root === "project" ? undefined : baseIn(machine, scope, root)));
  else for (const project of scope.folders) readAll({ ...site, project }, inFolder(project));
  // The workspace files of a listed folder are not opened with it, so the list is taken once.
  for (const { folder, workspace } of session.listedFolders.splice(0)) {
    const listed = onwardFrom(workspace, { project: folder });
    if (isFolder(listed, folder)) readAll(listed, inFolder(folder), workspace);
  }
  session.parsed.clear();
  session.kinds.clear();
  session.listedFolders = [];
  return session;
}

type BaseOf = (root: Root | "project") => string | undefined;

function runReader(reader: Reader, outer: Site, baseOf: BaseOf, workspace?: SettingsFile): void {
  const { tool } = reader;
  const held: SettingsFile[] = [];
  let site: Site = { ...outer, tool };
  for (const { root, path, format, read, readFolder } of reader.locations) {
    const base = baseOf(root);
    if (base === undefined) continue;
    const { opened, looked } = outer.session;
    const before = opened.size;
    if (base !== site.base) site = { ...site, base };
    const files = format ? openAll(site, base, path, format) : [];
    if (readFolder) for (const folder of find(site, base, path)) if (isFolder(site, folder)) readFolder(site, folder);
    looked.push({ tool, base, pattern: path, found: files.length > 0 || opened.size > before });
    for (const file of files) read ? read(file) : held.push(file);
  }
  if (workspace) held.push({ ...workspace, site: { ...site, base: workspace.site.base }, pass: newPass() });
  reader.combine?.(held, site);
}

function baseIn(machine: Machine, scope: Scope, root: Root): string | undefined {
  const written = root[machine.platform];
  const usual = written && expandHome(written, machine.home);
  if (scope.kind !== "moved") return usual;
  const move = root.moved?.find(
    ({ variable, only }) => variable === scope.variable && (only ?? machine.platform) === machine.platform,
  );
  const moved = move && (move.append ? join(scope.folder, move.append) : scope.folder);
  const realOf = (path: string): string => machine.files.real(path) ?? path;
  return moved && (!usual || realOf(usual) !== realOf(moved)) ? moved : undefined;
}
