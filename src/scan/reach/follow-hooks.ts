// src/scan/reach/ connects the scan to the analysis. This file traces every hook, and collects the scripts that each
// scope's hooks reach. hook-sets.ts tracks which hooks reach a script, and reached-findings.ts makes the findings.

import { addNotes, type PropagatedValue, propagateValues } from "../../analysis/base/graph.ts";
import type {
  ConfiguredVariable,
  Run,
  Script,
  ScriptNode,
  Trace,
  TraceNode,
  UnresolvedLoad,
} from "../../analysis/base/trace.ts";
import type { PerScanData } from "../../analysis/context/trace-context.ts";
import { ScopeTracer } from "../../analysis/tracer.ts";
import { memo } from "../../memo.ts";
import type { Scope } from "../../model/snapshot.ts";
import { type ReadContext, toSourceName } from "../../readers/api/read-context.ts";
import type { ScopeScan } from "../entries/scope-scan.ts";
import type { FindingWithEntry } from "../entries/to-entry.ts";
import { createHookSetMerger, type HookSet } from "./hook-sets.ts";

/** How one scope's hooks use a script. */
export interface ScriptUse {
  /**
   * The sources by which the script is reached, each with its path and the context of a hook that uses it.
   * `isInPackageStore` marks a real path that is reached only from a symlinked script, such as
   * `/nix/store/<hash>/lib.sh`. Such a path changes whenever the symlink's target does.
   */
  names: Map<string, { path: string; context: ReadContext; isInPackageStore: boolean }>;
  /** The hooks that reach the script. */
  hookSets: Set<HookSet>;
  /** The scripts that load this one. */
  parents: Set<Script>;
  /** What could not be followed from the script. */
  notes: Set<string>;
  /** The cause, if following the script threw an exception. */
  failure?: string;
}

/** A script's use after `assignOwners` has run. */
export interface OwnedScriptUse extends ScriptUse {
  /** If another scope owns the script: that scope's use of it. */
  owner?: ScriptUse;
}

/** The result of following one scope's hooks. */
export interface FollowedScope {
  scope: Scope;
  /** The hooks that were read in this scope, as opposed to the user's hooks, which also run in it. */
  scopeHooks: ReadonlySet<FindingWithEntry>;
  uses: Map<Script, ScriptUse>;
  /** The hooks whose analysis stopped at a limit or an error. */
  limitedHooks: { hook: FindingWithEntry; cause: string }[];
  /** The unresolved loads, grouped by where they occur, with the hooks that reach them. */
  unresolved: { hooks: readonly FindingWithEntry[]; loads: UnresolvedLoad[] }[];
}

export interface FollowOptions {
  scanData: PerScanData;
  /** Called with every trace. If this is set, the hooks of folders that are not deep are traced too. */
  onTrace?(hook: FindingWithEntry, trace: Trace): void;
  pause?(): Promise<void>;
}

/** The user scope or a moved settings folder, with its hooks traced in an empty placeholder project. */
interface TracedUserScope {
  tracer: ScopeTracer;
  deep: boolean;
  traces: Map<FindingWithEntry, Trace>;
}

/**
 * Yields traces for the user's hooks that reach something further in this project.
 *
 * Take a user's hook `sh "$CLAUDE_PROJECT_DIR/check.sh"`. It runs in every project, but tracing every hook in every
 * project would be slow. So it is traced once in an empty project, which records that it looked for `check.sh`. It is
 * traced again only in the projects where that lookup has another result. A hook such as `sh ~/notify.sh`, which never
 * looks at the project, is not traced again.
 */
function* traceUserHooksInProject(
  project: string,
  tracer: ScopeTracer,
  userScope: TracedUserScope,
  isExplaining: boolean,
): Iterable<[FindingWithEntry, Trace]> {
  const inProject = tracer.lookUpInProject(userScope.tracer, project);
  for (const [hook, trace] of userScope.traces) {
    if (!userScope.tracer.dependsOnProject(trace)) continue;
    // If the user scope is not deep, it watches no scripts. A deep folder then watches those that may lead into it.
    if (!userScope.deep) yield [hook, trace];
    // `explain` also lists the scripts that this project lacks, so it needs a full trace.
    if (isExplaining && trace.command.hasLookups) yield [hook, inProject.trace(deferRuns(hook))];
    else if (inProject.differs(trace)) yield [hook, inProject.replay(trace) ?? inProject.trace(deferRuns(hook))];
  }
}

function deferRuns({ finding }: FindingWithEntry): () => Run[] {
  return () => finding.runs?.() ?? [];
}

/** Traces the hooks of the scans, which must list the user's scopes first. Returns the result for each deep scope. */
export async function followHooks(
  scans: ScopeScan[],
  { scanData, onTrace, pause }: FollowOptions,
): Promise<Map<string, FollowedScope>> {
  const followed = new Map<string, FollowedScope>();
  const userScopes: TracedUserScope[] = [];
  // The user's hooks that run in only one project, by that project's path.
  const userHooksByProject = new Map<string, FindingWithEntry[]>();
  let userVariables: ConfiguredVariable[] = [];
  for (const { scope, deep, found } of scans) {
    const isFolder = scope.kind === "folder";
    if (isFolder && !deep && !onTrace) continue;
    const scopeHooks = new Set<FindingWithEntry>();
    for (const hook of found) {
      const { runs, file, isStartedByHand } = hook.finding;
      if (!runs || isStartedByHand) continue;
      if (file.context.onlyInProject === undefined) scopeHooks.add(hook);
      else memo(userHooksByProject, file.context.onlyInProject, () => []).push(hook);
    }
    const variables = [...scopeHooks].flatMap(listConfiguredVariables);
    const projectOnlyHooks = userHooksByProject.get(scope.id) ?? [];
    const hookCount =
      scopeHooks.size +
      projectOnlyHooks.length +
      (isFolder ? userScopes.reduce((sum, { traces }) => sum + traces.size, 0) : 0);
    const tracer = new ScopeTracer(scanData, {
      hookCount,
      settings: variables,
      userSettings: isFolder ? userVariables : [],
    });
    const scopeTraces = new Map<FindingWithEntry, Trace>();
    for (const hook of scopeHooks) {
      await pause?.();
      scopeTraces.set(hook, tracer.trace(deferRuns(hook), hook.finding.file.context.project));
    }
    await pause?.();
    const traces = [
      ...scopeTraces,
      ...(isFolder ? userScopes : []).flatMap((userScope) => [
        ...traceUserHooksInProject(scope.id, tracer, userScope, onTrace !== undefined),
      ]),
      ...projectOnlyHooks.map((hook) => [hook, tracer.trace(deferRuns(hook), scope.id)] as const),
    ];
    if (!isFolder) {
      userVariables = userVariables.concat(variables);
      userScopes.push({ tracer, deep, traces: scopeTraces });
    }
    const commands = new Map<TraceNode, HookSet>();
    const limitedHooks: FollowedScope["limitedHooks"] = [];
    for (const [hook, trace] of traces) {
      const { command, limit = command.failure } = trace;
      onTrace?.(hook, trace);
      if (limit) limitedHooks.push({ hook, cause: limit });
      if (command.next.length > 0 || command.unresolvedLoads) commands.set(command, { hooks: [hook] });
    }
    if (!deep) continue;
    const hooksByNode = propagateValues(commands, createHookSetMerger());
    const uses = collectUses(hooksByNode);
    for (const script of findFolderOnlyFiles(commands.keys(), uses)) uses.delete(script);
    for (const { names } of uses.values()) dropPackageStoreNames(names);
    const unresolved = collectUnresolvedLoads([
      ...commands,
      ...[...hooksByNode].map(([node, { value }]) => [node, value] as const),
    ]);
    followed.set(scope.id, { scope, scopeHooks, uses, limitedHooks, unresolved });
  }
  return followed;
}

/** Collects the unresolved loads. A load is dropped if all the scripts that it could reach are watched anyway. */
function collectUnresolvedLoads(nodes: (readonly [TraceNode, HookSet])[]): FollowedScope["unresolved"] {
  let watched: Set<Script | undefined> | undefined;
  const isWatched = (script: Script): boolean => {
    watched ??= new Set(
      nodes.flatMap(([{ script: nodeScript }]) => [nodeScript, ...(nodeScript?.files?.values() ?? [])]),
    );
    return watched.has(script) || (script.files !== undefined && [...script.files.values()].every(isWatched));
  };
  return nodes.flatMap(([node, { hooks }]) => {
    const loads = node.unresolvedLoads?.filter(({ reachableScripts }) => !reachableScripts?.every(isWatched));
    return loads?.length ? [{ hooks, loads }] : [];
  });
}

/** Returns the environment variables that a finding sets for the commands which its tool starts. */
function listConfiguredVariables({
  finding: { envValues = [], name, file, offset, isUnlisted },
}: FindingWithEntry): ConfiguredVariable[] {
  const { path, lineAt } = file;
  return envValues.map((value) => ({ name: name ?? "", value, path, line: lineAt(offset), isListed: !isUnlisted }));
}

/** Returns the files that are reached only as part of a watched folder. They get no entry of their own. */
function findFolderOnlyFiles(commands: Iterable<TraceNode>, uses: Map<Script, ScriptUse>): Set<Script> {
  const folderFiles = new Set([...uses.keys()].flatMap(({ files }) => (files ? [...files.values()] : [])));
  const directlyReached = new Set(folderFiles.size > 0 ? commands : []);
  for (const { script, next } of directlyReached) {
    if (script) folderFiles.delete(script);
    if (!script?.files) for (const node of next) directlyReached.add(node);
  }
  return folderFiles;
}

/** Merges the trace nodes of each script into one use. A script has a node for each way in which it is run. */
function collectUses(hooksByNode: Map<ScriptNode, PropagatedValue<HookSet>>): Map<Script, ScriptUse> {
  const uses = new Map<Script, ScriptUse>();
  const contextsByHookSet = new Map<HookSet, ReadContext[]>();
  const reachedThroughSymlink = new Set(
    [...hooksByNode.keys()].filter(({ script, path }) => script.partName === null && path !== script.real),
  );
  for (const { next } of reachedThroughSymlink) for (const node of next) reachedThroughSymlink.add(node);
  for (const [node, { value: hookSet, parents }] of hooksByNode) {
    const { script, path } = node;
    const isInPackageStore =
      path === script.real && reachedThroughSymlink.has(node) && parents.every((parent) => parent.script);
    const use = memo(
      uses,
      script,
      (): ScriptUse => ({ names: new Map(), hookSets: new Set(), parents: new Set(), notes: new Set() }),
    );
    addNotes(use.notes, node);
    use.failure ??= node.failure;
    use.hookSets.add(hookSet);
    for (const context of memo(contextsByHookSet, hookSet, () => pickContextPerPlugin(hookSet))) {
      const name = toSourceName(context.machine, path, context.plugin);
      use.names.set(name, {
        path,
        context,
        isInPackageStore: isInPackageStore && use.names.get(name)?.isInPackageStore !== false,
      });
    }
    for (const parent of parents) if (parent.script && parent.script !== script) use.parents.add(parent.script);
  }
  return uses;
}

/** Drops a script's package store paths if it also has a stable name. */
function dropPackageStoreNames(names: ScriptUse["names"]): void {
  if (names.size === 1 || [...names.values()].every(({ isInPackageStore }) => isInPackageStore)) return;
  for (const [name, { isInPackageStore }] of names) if (isInPackageStore) names.delete(name);
}

/** A file's source depends on the plugin of the hook that reaches it, so one context for each plugin is enough. */
function pickContextPerPlugin({ hooks }: HookSet): ReadContext[] {
  const contexts = hooks.map(({ finding }) => finding.file.context);
  return [...new Map(contexts.map((context) => [context.plugin?.label && context.plugin, context])).values()];
}
