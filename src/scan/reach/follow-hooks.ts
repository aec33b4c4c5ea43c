// src/scan/reach/ connects the scan to the analysis. This file traces every hook, and collects the scripts that each
// scope's hooks reach. hook-sets.ts tracks which hooks reach a script, and reached-findings.ts turns scripts into
// findings.

import type { Tracer } from "../../analysis/state.ts";
import type { Run, Script, ScriptNode, Setting, Trace, TraceNode, UnresolvedLoad } from "../../analysis/trace.ts";
import { ScopeTracer } from "../../analysis/tracer.ts";
import { addNotes, carry, type Inflow } from "../../analysis/visits.ts";
import { memo } from "../../memo.ts";
import type { Scope } from "../../model/snapshot.ts";
import { type ReadContext, sourceOf } from "../../readers/api/read-context.ts";
import type { ScopeScan } from "../entries/scope-scan.ts";
import type { FindingWithEntry } from "../entries/to-entry.ts";
import { merger, type Reachers } from "./hook-sets.ts";

/** How one scope's hooks use a script. */
export interface Use {
  /**
   * The sources by which the script is reached, each with its path and the context of a hook that uses it.
   * `isInPackageStore` marks a real path that is reached only from a symlinked script, such as
   * `/nix/store/<hash>/lib.sh`. Such a path changes whenever the symlink's target does.
   */
  names: Map<string, { path: string; context: ReadContext; isInStore: boolean }>;
  /** The hooks that reach the script. */
  reachers: Set<Reachers>;
  /** The scripts that load this one. */
  parents: Set<Script>;
  /** What could not be followed from the script. */
  notes: Set<string>;
  /** The cause, if following the script threw an exception. */
  failure?: string;
}

/** A script's use after `assignOwners` has run. */
export interface OwnedUse extends Use {
  /** If another scope owns the script: that scope's use of it. */
  owner?: Use;
}

/** The result of following one scope's hooks. */
export interface Followed {
  scope: Scope;
  /** The hooks that were read in this scope, as opposed to the user's hooks, which also run in it. */
  ownHooks: ReadonlySet<FindingWithEntry>;
  uses: Map<Script, Use>;
  /** The hooks whose analysis stopped at a limit or an error. */
  limited: { hook: FindingWithEntry; cause: string }[];
  /** The unresolved loads, grouped by where they occur, with the hooks that reach them. */
  open: { hooks: readonly FindingWithEntry[]; openings: UnresolvedLoad[] }[];
}

export interface Following {
  tracer: Tracer;
  /** Called with every trace. If this is set, the hooks of folders that are not deep are traced too. */
  onTrace?(hook: FindingWithEntry, trace: Trace): void;
  pause?(): Promise<void>;
}

/** The user scope or a moved settings folder, with its hooks traced in an empty placeholder project. */
interface UsersScope {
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
function* usersTracesIn(
  project: string,
  tracer: ScopeTracer,
  users: UsersScope,
  isExplaining: boolean,
): Iterable<[FindingWithEntry, Trace]> {
  const inProject = tracer.inProject(users.tracer, project);
  for (const [hook, trace] of users.traces) {
    if (!users.tracer.dependsOnProject(trace)) continue;
    // If the user scope is not deep, it watches no scripts. A deep folder then watches those that may lead into it.
    if (!users.deep) yield [hook, trace];
    // `explain` also lists the scripts that this project lacks, so it needs a full trace.
    if (isExplaining && trace.command.hasProbes) yield [hook, inProject.trace(runsOf(hook))];
    else if (inProject.differs(trace)) yield [hook, inProject.replay(trace) ?? inProject.trace(runsOf(hook))];
  }
}

function runsOf({ finding }: FindingWithEntry): () => Run[] {
  return () => finding.runs?.() ?? [];
}

/** Traces the hooks of the scans, which must list the user's scopes first. Returns the result for each deep scope. */
export async function followHooks(
  scans: ScopeScan[],
  { tracer: forScan, onTrace, pause }: Following,
): Promise<Map<string, Followed>> {
  const followed = new Map<string, Followed>();
  const usersScopes: UsersScope[] = [];
  // The user's hooks that run in only one project, by that project's path.
  const inOneProject = new Map<string, FindingWithEntry[]>();
  let usersSettings: Setting[] = [];
  for (const { scope, deep, found: sealed } of scans) {
    const isFolder = scope.kind === "folder";
    if (isFolder && !deep && !onTrace) continue;
    const own = new Set<FindingWithEntry>();
    for (const hook of sealed) {
      const { runs, file } = hook.finding;
      if (!runs) continue;
      if (file.context.onlyIn === undefined) own.add(hook);
      else memo(inOneProject, file.context.onlyIn, () => []).push(hook);
    }
    const settings = [...own].flatMap(settingsOf);
    const forThis = inOneProject.get(scope.id) ?? [];
    const hooks =
      own.size + forThis.length + (isFolder ? usersScopes.reduce((sum, { traces }) => sum + traces.size, 0) : 0);
    const tracer = new ScopeTracer(forScan, { hooks, settings, usersSettings: isFolder ? usersSettings : [] });
    const ownTraces = new Map<FindingWithEntry, Trace>();
    for (const hook of own) {
      await pause?.();
      ownTraces.set(hook, tracer.trace(runsOf(hook), hook.finding.file.context.project));
    }
    await pause?.();
    const traces = [
      ...ownTraces,
      ...(isFolder ? usersScopes : []).flatMap((users) => [
        ...usersTracesIn(scope.id, tracer, users, onTrace !== undefined),
      ]),
      ...forThis.map((hook) => [hook, tracer.trace(runsOf(hook), scope.id)] as const),
    ];
    if (!isFolder) {
      usersSettings = usersSettings.concat(settings);
      usersScopes.push({ tracer, deep, traces: ownTraces });
    }
    const commands = new Map<TraceNode, Reachers>();
    const limited: Followed["limited"] = [];
    for (const [hook, trace] of traces) {
      const { command, limit = command.failure } = trace;
      onTrace?.(hook, trace);
      if (limit) limited.push({ hook, cause: limit });
      if (command.next.length > 0 || command.unresolvedLoads) commands.set(command, { hooks: [hook] });
    }
    if (!deep) continue;
    const inflows = carry(commands, merger());
    const uses = usesOf(inflows);
    for (const script of onlyInNeighbourhoods(commands.keys(), uses)) uses.delete(script);
    for (const { names } of uses.values()) preferLinks(names);
    const open = leftOpen([...commands, ...[...inflows].map(([visit, { value }]) => [visit, value] as const)]);
    followed.set(scope.id, { scope, ownHooks: own, uses, limited, open });
  }
  return followed;
}

/** Collects the unresolved loads. A load is dropped if all the scripts that it could reach are watched anyway. */
function leftOpen(visits: (readonly [TraceNode, Reachers])[]): Followed["open"] {
  let watched: Set<Script | undefined> | undefined;
  const isWatched = (script: Script): boolean => {
    watched ??= new Set(visits.flatMap(([{ script: own }]) => [own, ...(own?.files?.values() ?? [])]));
    return watched.has(script) || (script.files !== undefined && [...script.files.values()].every(isWatched));
  };
  return visits.flatMap(([visit, { hooks }]) => {
    const openings = visit.unresolvedLoads?.filter(({ beyond }) => !beyond?.every(isWatched));
    return openings?.length ? [{ hooks, openings }] : [];
  });
}

/** Returns the environment variables that a finding sets for the commands which its tool starts. */
function settingsOf({ finding: { sets = [], name, file, offset, isUnlisted } }: FindingWithEntry): Setting[] {
  const { path, lineAt } = file;
  return sets.map((value) => ({ name: name ?? "", value, path, line: lineAt(offset), isListed: !isUnlisted }));
}

/** Returns the files that are reached only as part of a watched folder. They get no entry of their own. */
function onlyInNeighbourhoods(commands: Iterable<TraceNode>, uses: Map<Script, Use>): Set<Script> {
  const members = new Set([...uses.keys()].flatMap(({ files }) => (files ? [...files.values()] : [])));
  const direct = new Set(members.size > 0 ? commands : []);
  for (const { script, next } of direct) {
    if (script) members.delete(script);
    if (!script?.files) for (const visit of next) direct.add(visit);
  }
  return members;
}

/** Merges the trace nodes of each script into one use. A script has a node for each way in which it is run. */
function usesOf(inflows: Map<ScriptNode, Inflow<Reachers>>): Map<Script, Use> {
  const uses = new Map<Script, Use>();
  const namers = new Map<Reachers, ReadContext[]>();
  const behindLinks = new Set(
    [...inflows.keys()].filter(({ script, path }) => script.npmName === null && path !== script.real),
  );
  for (const { next } of behindLinks) for (const visit of next) behindLinks.add(visit);
  for (const [visit, { value: reachers, parents }] of inflows) {
    const { script, path } = visit;
    const isInStore = path === script.real && behindLinks.has(visit) && parents.every((parent) => parent.script);
    const use = memo(
      uses,
      script,
      (): Use => ({ names: new Map(), reachers: new Set(), parents: new Set(), notes: new Set() }),
    );
    addNotes(use.notes, visit);
    use.failure ??= visit.failure;
    use.reachers.add(reachers);
    for (const context of memo(namers, reachers, () => oneContextPerPlugin(reachers))) {
      const name = sourceOf(context.machine, path, context.plugin);
      use.names.set(name, { path, context, isInStore: isInStore && use.names.get(name)?.isInStore !== false });
    }
    for (const parent of parents) if (parent.script && parent.script !== script) use.parents.add(parent.script);
  }
  return uses;
}

/** Drops a script's package store paths if it also has a stable name. */
function preferLinks(names: Use["names"]): void {
  if (names.size === 1 || [...names.values()].every(({ isInStore }) => isInStore)) return;
  for (const [name, { isInStore }] of names) if (isInStore) names.delete(name);
}

/** A file's source depends on the plugin of the hook that reaches it, so one context for each plugin is enough. */
function oneContextPerPlugin({ hooks }: Reachers): ReadContext[] {
  const contexts = hooks.map(({ finding }) => finding.file.context);
  return [...new Map(contexts.map((context) => [context.plugin?.label && context.plugin, context])).values()];
}
