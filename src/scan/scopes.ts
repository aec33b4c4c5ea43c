// Converts a scope's id to a scope, and looks scopes up by id.

import { isAbsolute } from "../machine/paths.ts";
import type { Entry } from "../model/entry.ts";
import type { Scope, ScopeSnapshot, Snapshot } from "../model/snapshot.ts";

/**
 * Parses `user`, an absolute path or `VARIABLE=path`. Returns undefined for anything else. Any variable name is valid:
 * if no tool uses it, the scope is simply never read.
 */
export function parseScopeId(id: string): Scope | undefined {
  if (id === "user") return { kind: "user", id };
  if (isAbsolute(id)) return { kind: "folder", id, folders: [id] };
  const [, variable, folder = ""] = /^([^=/]+)=(.*)$/s.exec(id) ?? [];
  return variable && isAbsolute(folder) ? { kind: "moved", id, variable, folder } : undefined;
}

export function indexScopesById<E extends Entry>(snapshot: Snapshot<E> | undefined): Map<string, ScopeSnapshot<E>> {
  return new Map(snapshot?.scopes.map((scopeSnapshot) => [scopeSnapshot.scope.id, scopeSnapshot]));
}

/** Lists the paths of a snapshot's folder scopes. */
export function listFolderIds(snapshot: Snapshot | undefined): string[] {
  return snapshot?.scopes.flatMap(({ scope }) => (scope.kind === "folder" ? [scope.id] : [])) ?? [];
}
