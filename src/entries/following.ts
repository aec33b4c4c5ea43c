// Follows every hook, and decides which scope each script belongs to.
//
// A file that one of the user's hooks names belongs to the user's scope, whoever else names it. One that is named
// through a project belongs to that folder or, where a folder above it leads to the same file, to that one.
import type { Script, Trace, Visit } from "../analysis/trace.ts";
import type { TraceHook } from "../analysis/tracer.ts";
import { carry } from "../analysis/visits.ts";
import { ancestors } from "../machine/paths.ts";
import { memo } from "../memo.ts";
import { FIRST_RULES, type Rules } from "../model/rules.ts";
import { isReportedUnder, type Site, sourceOf } from "../readers/kit/site.ts";
import { merger, type Reachers } from "./reachers.ts";
import type { Sealed } from "./seal.ts";
import type { ScopeScan } from "./snapshot.ts";

/** How one scope's hooks use a script. */
export interface Use {
  /**
   * Each name that the file is reached by, with its path and the site that names it so. A name is in a store when it is
   * a real path that only a linked script leads to: it changes whenever the link's target moves.
   */
  names: Map<string, { path: string; site: Site; isInStore: boolean }>;
  reachers: Set<Reachers>;
  /** The scripts that load it. */
  parents: Set<Script>;
  /** Another scope's use, which has the first claim. */
  owner?: Use;
}

export interface Followed {
  uses: Map<Script, Use>;
  /** The hooks that could not be followed to the end. */
  limited: { hook: Sealed; cause: string }[];
}

export interface Following {
  rules: Rules;
  beginScope(hooks: number): TraceHook;
  /** Is told of every trace. With it, the hooks of shallow scopes are followed too. */
  onTrace?(hook: Sealed, trace: Trace): void;
}

/** By the id of each deep scope. */
export function followHooks(scans: ScopeScan[], { rules, beginScope, onTrace }: Following): Map<string, Followed> {
  const followed = new Map<string, Followed>();
  // The user's hooks that name something through a project: whichever it is, and by the one that they run in.
  const inAnyProject: Sealed[] = [];
  const inOneProject = new Map<string, Sealed[]>();
  for (const { scope, deep, sealed } of scans) {
    const isFolder = scope.kind === "folder";
    if (isFolder && !deep && !onTrace) continue;
    const own = new Set<Sealed>();
    for (const hook of sealed) {
      const { runs, file } = hook.finding;
      if (!runs || !isReportedUnder(file.site, rules)) continue;
      if (file.site.onlyIn === undefined) own.add(hook);
      else memo(inOneProject, file.site.onlyIn, () => []).push(hook);
    }
    const hooks = isFolder ? [...own, ...inAnyProject, ...(inOneProject.get(scope.id) ?? [])] : [...own];
    const traceHook = beginScope(hooks.length);
    const commands = new Map<Visit, Reachers>();
    const limited: Followed["limited"] = [];
    for (const hook of hooks) {
      const { runs, file } = hook.finding;
      const trace = traceHook(runs?.() ?? [], own.has(hook) ? file.site.project : scope.id);
      onTrace?.(hook, trace);
      if (trace.needsProject && !isFolder) inAnyProject.push(hook);
      if (trace.limit) limited.push({ hook, cause: trace.limit });
      if (trace.command.next.length > 0) commands.set(trace.command, { hooks: [hook] });
    }
    if (!deep) continue;
    const uses = usesOf(commands);
    if (rules > FIRST_RULES) for (const { names } of uses.values()) preferLinks(names);
    if (isFolder && uses.size > 0) {
      const above = hooks.length > own.size ? ancestors(scope.id).slice(1) : [];
      cede(
        uses,
        own,
        followed.get("user"),
        above.flatMap((id) => followed.get(id) ?? []),
      );
    }
    followed.set(scope.id, { uses, limited });
  }
  return followed;
}

function usesOf(commands: Map<Visit, Reachers>): Map<Script, Use> {
  const uses = new Map<Script, Use>();
  const namers = new Map<Reachers, Site[]>();
  const inflows = carry(commands, merger());
  const behindLinks = new Set(
    [...inflows.keys()].filter(({ script, path }) => script.npmName === null && path !== script.real),
  );
  for (const { next } of behindLinks) for (const visit of next) behindLinks.add(visit);
  for (const [visit, { value: reachers, parents }] of inflows) {
    const { script, path } = visit;
    const isInStore = path === script.real && behindLinks.has(visit) && parents.every((parent) => parent.script);
    const use = memo(uses, script, () => ({ names: new Map(), reachers: new Set(), parents: new Set() }));
    use.reachers.add(reachers);
    for (const site of memo(namers, reachers, () => oneSiteForEachPlugin(reachers))) {
      const name = sourceOf(site.machine, path, site.plugin);
      use.names.set(name, { path, site, isInStore: isInStore && use.names.get(name)?.isInStore !== false });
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
function oneSiteForEachPlugin({ hooks }: Reachers): Site[] {
  const sites = hooks.map(({ finding }) => finding.file.site);
  return [...new Map(sites.map((site) => [site.plugin?.label && site.plugin, site])).values()];
}

function cede(uses: Map<Script, Use>, own: Set<Sealed>, user: Followed | undefined, above: Followed[]): void {
  const verdicts = new Map<Reachers, boolean>();
  const hasOwn = (set: Reachers): boolean => memo(verdicts, set, () => set.hooks.some((hook) => own.has(hook)));
  for (const [script, use] of uses) {
    const claims = [user, ...(above.length === 0 || [...use.reachers].some(hasOwn) ? [] : above)];
    use.owner = claims.map((claim) => claim?.uses.get(script)).find((other) => other && !other.owner);
    // Only the hooks go over. A folder must not change how another scope's entry is named.
    for (const set of use.reachers) use.owner?.reachers.add(set);
  }
}
