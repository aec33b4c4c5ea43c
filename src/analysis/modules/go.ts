// Go packages, and those of the same module that they import.

import { dirname, join, relativeIfInside } from "../../machine/paths.ts";
import { isPlaceholder } from "../context/empty-project.ts";
import { type Call, callAlone } from "../context/shell-state.ts";
import { kindOf, namesIn, nearest, settingsAt } from "../files/file-queries.ts";
import { isFirstVisit, type Walk } from "../state.ts";
import type { Script, TraceNode } from "../trace.ts";

const INSIDE = "inside a Go program";

/** A program's sources do not depend on who builds it, so they are followed once for all the hooks of a scope. */
function followProgram(call: Call, key: string, follow: (call: Call) => void): void {
  const { walk, visit } = call.shell;
  const programs = walk.only || walk.seen.has(INSIDE) || isPlaceholder(key) ? undefined : walk.shared?.programs;
  if (!programs) {
    follow(call);
    return;
  }
  const program: TraceNode = programs.get(key) ?? { next: [] };
  if (!programs.has(key)) {
    const alone = callAlone(walk, program, call.cwd, call.shell.path);
    isFirstVisit(alone.shell.walk, INSIDE);
    follow(alone);
    // An incomplete result is not cached.
    if (!walk.trace.limit && !walk.budget.frame.isCut) programs.set(key, program);
  }
  visit.next = visit.next.concat(program.next);
}

function followPackage(call: Call, folder: string): void {
  const { walk } = call.shell;
  if (!isFirstVisit(walk, "go package", folder) || kindOf(walk, folder) !== "folder") return;
  for (const name of namesIn(walk, folder, /\.go$/))
    if (name.endsWith(".go") && !name.endsWith("_test.go"))
      walk.recurse.followFile(call, join(folder, name), "other", [], "mentioned");
}

export function runGoPackage(call: Call, folder: string): void {
  followProgram(call, folder, (inner) => followPackage(inner, folder));
}

/** The folders of the packages that a file imports from its own module. */
function importedFolders(walk: Walk, script: Script, path: string): string[] {
  const manifest = nearest(walk, dirname(path), ["go.mod"]);
  const module = manifest && /^module\s+"?([^\s"]+)/m.exec(settingsAt(walk, manifest))?.[1];
  if (!manifest || !module) return [];
  // Any string that starts with the module's name counts, so that no layout of an import is missed.
  const named = (text: string): string[] =>
    text.split(/["`\n]/).filter((piece) => piece.length < 300 && relativeIfInside(module, piece) !== undefined);
  const own = walk.files.parse(script, `go imports ${module}`, named);
  return own.map((name) => dirname(manifest) + name.slice(module.length));
}

export function followGo(call: Call, script: Script, path: string): void {
  followProgram(call, path, (inner) => {
    for (const folder of importedFolders(inner.shell.walk, script, path)) followPackage(inner, folder);
  });
}
