// Runs the analysis on every hook, and collects the scripts that the hooks of each scope reach.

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
   * Each name that the file is reached by, with its path and the context that names it so. A name is in a store when it is
   * a real path that only a linked script leads to: it changes whenever the link's target moves.
   */
  names: Map<string, { path: string; context: ReadContext; isInStore: boolean }>;
  reachers: Set<Reachers>;
  /** The scripts that load it. */
  parents: Set<Script>;
  notes: Set<string>;
  /** Why following it ended in an exception. */
  failure?: string;
}

/** A use once `assignOwners` has run. */
export interface OwnedUse extends Use {
  /** If another scope owns the script: that scope's use of it. */
  owner?: Use;
}

export interface Followed {
  scope: Scope;
  /** The hooks that were read in this scope, as opposed to the user's hooks, which also run in it. */
  ownHooks: ReadonlySet<FindingWithEntry>;
  uses: Map<Script, Use>;
  /** The hooks that could not be followed to the end. */
  limited: { hook: FindingWithEntry; cause: string }[];
  /** The holes that are left open, each with the hooks that lead to it. */
  open: { hooks: readonly FindingWithEntry[]; openings: UnresolvedLoad[] }[];
}

export interface Following {
  tracer: Tracer;
  /** Is told of every trace. With it, the hooks of shallow scopes are followed too. */
  onTrace?(hook: FindingWithEntry, trace: Trace): void;
  pause?(): Promise<void>;
}

/** One of the user's scopes, as it was followed in the empty project. */
interface UsersScope {
  tracer: ScopeTracer;
  deep: boolean;
  traces: Map<FindingWithEntry, Trace>;
}

/** The traces of the user's hooks that add something in this project. */
function* usersTracesIn(
  project: string,
  tracer: ScopeTracer,
  users: UsersScope,
  isExplaining: boolean,
): Iterable<[FindingWithEntry, Trace]> {
  const inProject = tracer.inProject(users.tracer, project);
  for (const [hook, trace] of users.traces) {
    if (!users.tracer.dependsOnProject(trace)) continue;
    // Where the user's own scope watches no scripts, a deep folder watches those that may lead into it.
    if (!users.deep) yield [hook, trace];
    // `explain` also names the scripts that the project lacks.
    if (isExplaining && trace.command.hasProbes) yield [hook, inProject.trace(runsOf(hook))];
    else if (inProject.differs(trace)) yield [hook, inProject.replay(trace) ?? inProject.trace(runsOf(hook))];
  }
}

function runsOf({ finding }: FindingWithEntry): () => Run[] {
  return () => finding.runs?.() ?? [];
}

/** By the id of each deep scope. */
export async function followHooks(
  scans: ScopeScan[],
  { tracer: forScan, onTrace, pause }: Following,
): Promise<Map<string, Followed>> {
  const followed = new Map<string, Followed>();
  const usersScopes: UsersScope[] = [];
  // The user's hooks that run in one project only.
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

function settingsOf({ finding: { sets = [], name, file, offset, isUnlisted } }: FindingWithEntry): Setting[] {
  const { path, lineAt } = file;
  return sets.map((value) => ({ name: name ?? "", value, path, line: lineAt(offset), isListed: !isUnlisted }));
}

/** The files that are reached only because they are in a neighbourhood. That is their entry. */
function onlyInNeighbourhoods(commands: Iterable<TraceNode>, uses: Map<Script, Use>): Set<Script> {
  const members = new Set([...uses.keys()].flatMap(({ files }) => (files ? [...files.values()] : [])));
  const direct = new Set(members.size > 0 ? commands : []);
  for (const { script, next } of direct) {
    if (script) members.delete(script);
    if (!script?.files) for (const visit of next) direct.add(visit);
  }
  return members;
}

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

function preferLinks(names: Use["names"]): void {
  if (names.size === 1 || [...names.values()].every(({ isInStore }) => isInStore)) return;
  for (const [name, { isInStore }] of names) if (isInStore) names.delete(name);
}

/** A file's name depends on the plugin of the hook that reaches it. */
function oneContextPerPlugin({ hooks }: Reachers): ReadContext[] {
  const contexts = hooks.map(({ finding }) => finding.file.context);
  return [...new Map(contexts.map((context) => [context.plugin?.label && context.plugin, context])).values()];
}
