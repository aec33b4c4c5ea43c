// Follows a Go package, as in `go run ./cmd/tool`, and the packages of the same Go module that it imports.

import { dirname, join, relativeIfInside } from "../../machine/paths.ts";
import type { Script, TraceNode } from "../base/trace.ts";
import { isPlaceholder } from "../context/empty-project.ts";
import { type CommandCall, createIsolatedCall } from "../context/shell-state.ts";
import { markIfNew, type TraceContext } from "../context/trace-context.ts";
import { findNearestFile, getFileKind, listFolder, readSettingsText } from "../files/file-queries.ts";

const INSIDE_GO_PROGRAM = "inside a Go program";

/** Runs `follow` once per scope for each `key`, because a Go program's sources are the same for every hook. */
function followOncePerScope(call: CommandCall, key: string, follow: (call: CommandCall) => void): void {
  const { context, node } = call.shell;
  const cache =
    context.followOnly || context.seenSteps.has(INSIDE_GO_PROGRAM) || isPlaceholder(key)
      ? undefined
      : context.shared?.programs;
  if (!cache) {
    follow(call);
    return;
  }
  const program: TraceNode = cache.get(key) ?? { next: [] };
  if (!cache.has(key)) {
    const isolatedCall = createIsolatedCall(context, program, call.cwd, call.shell.path);
    markIfNew(isolatedCall.shell.context, INSIDE_GO_PROGRAM);
    follow(isolatedCall);
    // An incomplete result is not cached.
    if (!context.trace.limit && !context.budget.frame.isIncomplete) cache.set(key, program);
  }
  node.next = node.next.concat(program.next);
}

function followPackage(call: CommandCall, folder: string): void {
  const { context } = call.shell;
  if (!markIfNew(context, "go package", folder) || getFileKind(context, folder) !== "folder") return;
  for (const name of listFolder(context, folder, /\.go$/))
    if (name.endsWith(".go") && !name.endsWith("_test.go"))
      context.recurse.followFile(call, join(folder, name), "other", [], "mentioned");
}

export function followGoPackage(call: CommandCall, folder: string): void {
  followOncePerScope(call, folder, (innerCall) => followPackage(innerCall, folder));
}

/** Returns the folders of the packages that a Go file imports from its own module, whose name is in go.mod. */
function listImportedFolders(context: TraceContext, script: Script, path: string): string[] {
  const manifest = findNearestFile(context, dirname(path), ["go.mod"]);
  const moduleName = manifest && /^module\s+"?([^\s"]+)/m.exec(readSettingsText(context, manifest))?.[1];
  if (!manifest || !moduleName) return [];
  // Take every string that starts with the module's name, so that imports are found however they are formatted.
  const findImportPaths = (text: string): string[] =>
    text.split(/["`\n]/).filter((piece) => piece.length < 300 && relativeIfInside(moduleName, piece) !== undefined);
  const importPaths = context.files.parse(script, `go imports ${moduleName}`, findImportPaths);
  return importPaths.map((name) => dirname(manifest) + name.slice(moduleName.length));
}

export function followGoFile(call: CommandCall, script: Script, path: string): void {
  followOncePerScope(call, path, (innerCall) => {
    for (const folder of listImportedFolders(innerCall.shell.context, script, path)) followPackage(innerCall, folder);
  });
}
