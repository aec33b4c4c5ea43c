// Finds the files in a revision that take effect through this clone's own git settings: tracked hooks, included config
// files, hook managers' settings, and the scripts that any of these run.

import { type Clone, isFailure, MAX_FILE_BYTES, type Machine } from "../../machine/machine.ts";
import { basename, expandHome, join, relativeIfInside } from "../../machine/paths.ts";
import { Table } from "../../parsers/common/value.ts";
import { type ReadContext, type SettingsFile, toSourceName } from "../api/read-context.ts";
import { type Results, requestFiles } from "../api/results.ts";
import { ANY_CODE_FILE, createCodeFinding } from "../shared/hooks/code-files.ts";
import { createRuns } from "../shared/hooks/handler-commands.ts";
import { mapStrings } from "../shared/values/substitutions.ts";
import { getHookEvent, isActiveHook, toHookHeader } from "./common/events.ts";
import { listFolderPaths, resolveGitPath } from "./common/paths.ts";
import { findWorkTreeRepository } from "./common/work-trees.ts";
import { createIncludeGuard, listIncludes, readGitConfig } from "./config.ts";
import { GIT_CONFIG_FILE, getHooksPaths, loadGitConfig } from "./config-file.ts";
import { readConfigKeys } from "./config-keys.ts";
import { markManagerRuns, readHooksFolder, readManagers, reportConfigCommand } from "./hooks.ts";
import { CONFIG_PATHS, PREFIXED_CONFIG_PATHS } from "./locations.ts";
import { reportHook } from "./managers/hook-file.ts";
import { withLintStaged } from "./managers/lint-staged.ts";
import { createStub, type Stub, toManagerFinding } from "./managers/manager.ts";

/** Maps a revision onto the clone: `root` in the revision corresponds to `cloneRoot` on `localMachine`. */
interface Checkout {
  context: ReadContext;
  root: string;
  localMachine: Machine;
  cloneRoot: string;
}

function listUserConfigs({ machine, env }: Clone): string[] {
  return [...CONFIG_PATHS, ...PREFIXED_CONFIG_PATHS].flatMap(([root, name]) => {
    if (typeof root === "string") return [];
    const overrides = (root.relocations ?? []).map(({ variable, append = "" }) => env(variable)?.concat("/", append));
    const folders = [root[machine.platform], ...overrides].filter((folder) => folder !== undefined);
    return folders.map((folder) => resolveGitPath(machine, machine.home, join(expandHome(folder, machine.home), name)));
  });
}

function loadActiveHooks(machine: Machine, folder: string): Stub[] {
  return listFolderPaths(machine, folder).flatMap((path) => {
    const bytes = isActiveHook(path, machine) ? machine.files.read(path, MAX_FILE_BYTES) : undefined;
    return bytes && !isFailure(bytes) ? [createStub(machine, path, bytes)] : [];
  });
}

/** Maps a path in the clone to the revision. Returns undefined if no commit can change it: outside, or in `.git`. */
function toRevisionPath({ root, localMachine, cloneRoot }: Checkout, path: string): string | undefined {
  const relativePath = [path, localMachine.files.real(path) ?? path]
    .map((candidate) => relativeIfInside(cloneRoot, candidate))
    .find((candidate) => candidate !== undefined && !/^\.git(?:\/|$)/.test(candidate));
  return relativePath === undefined ? relativePath : relativePath ? join(root, relativePath) : root;
}

/**
 * Wraps a file that belongs to the clone, not the revision, and rewrites its paths to point into the revision. The file
 * is the same on both sides of a diff, so its findings are followed but not listed.
 */
function wrapCloneFile({ context, root, localMachine, cloneRoot }: Checkout, path: string, table: Table): SettingsFile {
  const remapped = mapStrings(table, (text) => text.replaceAll(`${cloneRoot}/`, `${root}/`));
  const source = relativeIfInside(cloneRoot, path) ?? toSourceName(localMachine, path);
  return {
    context,
    path,
    source,
    lineAt: () => 1,
    root: remapped,
    interpretationIndex: 0,
    pass: 0,
    content: { bytes: Buffer.alloc(0) },
  };
}

/** Follows a hook installed in the clone. Unless it links into the revision, its text is analysed as inline code. */
function followHook(checkout: Checkout, { path, text: rawText }: Stub): Results {
  const header = toHookHeader(getHookEvent(path, checkout.localMachine) ?? "");
  const target = toRevisionPath(checkout, path);
  if (target)
    return [
      requestFiles(checkout.context, target, "", ANY_CODE_FILE, (file) => reportHook(createCodeFinding(file, header))),
    ];
  if (rawText.includes("\0")) return [];
  const file = wrapCloneFile(checkout, path, Table.of({ text: rawText }));
  const text = file.root.string("text") ?? "";
  const program = /^#!.{0,100}?\b(node|python|ruby|perl)/.exec(text)?.[1] ?? "bash";
  const toCommand = (code: string): string[] => [program, /^(?:bash|python)$/.test(program) ? "-c" : "-e", code];
  // Hooks often reach the root with `../..`, but a revision has no `.git/hooks`. So also follow the hook from the root.
  const commands = [
    toCommand(text),
    [...toCommand(text.replaceAll("/../..", "")), join(checkout.root, basename(path))],
  ];
  const runs = () => commands.flatMap((words) => markManagerRuns(text, createRuns(file.context, words, "posix")));
  return withLintStaged({ ...toManagerFinding(file, header, new Table(), text, runs), isUnlisted: true });
}

export function* readRevision(baseContext: ReadContext, root: string, clone: Clone): Results {
  const { machine: localMachine } = clone;
  const cloneRoot = localMachine.files.real(clone.root) ?? clone.root;
  const repository = findWorkTreeRepository(localMachine, cloneRoot);
  if (!repository) return;
  const context = { ...baseContext, cwds: [root] };
  const checkout = { context, root, localMachine, cloneRoot };
  const repositoryConfig = join(repository.commonFolder, "config");
  const hasHooksPath = getHooksPaths(loadGitConfig(localMachine, repositoryConfig)).length > 0;
  const folders = new Set(hasHooksPath ? [] : [join(repository.commonFolder, "hooks")]);
  const paths = [...listUserConfigs(clone), repositoryConfig, join(repository.gitFolder, "config.worktree")];
  const configs = paths.map((path) => ({ path, depth: 0 }));
  const shouldRead = createIncludeGuard(localMachine);
  for (const { path, depth } of configs) {
    if (!shouldRead(path, depth)) continue;
    const trackedPath = depth > 0 ? toRevisionPath(checkout, path) : undefined;
    if (trackedPath) yield requestFiles(context, trackedPath, "", GIT_CONFIG_FILE, readGitConfig);
    if (trackedPath && context.machine.files.kind(trackedPath)) continue;
    const config = loadGitConfig(localMachine, path);
    for (const finding of readConfigKeys(wrapCloneFile(checkout, path, config)))
      yield* reportConfigCommand({ ...finding, isUnlisted: true });
    for (const included of listIncludes(localMachine, path, config)) configs.push({ path: included, depth: depth + 1 });
    for (const rawPath of getHooksPaths(config)) folders.add(resolveGitPath(localMachine, cloneRoot, rawPath));
  }
  for (const folder of folders) {
    const [trackedPath, hooks] = [toRevisionPath(checkout, folder), loadActiveHooks(localMachine, folder)];
    if (trackedPath) yield* readHooksFolder(context, trackedPath);
    else for (const hook of hooks) yield* followHook(checkout, hook);
    yield* readManagers(context, hooks);
  }
}
