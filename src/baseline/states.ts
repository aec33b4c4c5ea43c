// The accepted states of a remembered repository, one for each branch: which of them a checkout is compared with, and
// what accepting does to them. docs/baseline.md gives the rules.
import { borrowedIn, localIn, mover, withIgnored } from "../entries/checkouts.ts";
import { compare } from "../entries/compare.ts";
import { compareEntries } from "../entries/order.ts";
import { scopesById } from "../entries/scopes.ts";
import { type Checkout, checkoutAt } from "../machine/git/checkout.ts";
import type { Machine } from "../machine/machine.ts";
import { isAbsolute, within } from "../machine/paths.ts";
import { type WorkTree, workTreesOn } from "../machine/work-tree.ts";
import { memo } from "../memo.ts";
import type { Entry } from "../model/entry.ts";
import type { Remembered, State, StateFolder } from "../model/remembered.ts";
import type { ScopeSnapshot, Snapshot } from "../model/snapshot.ts";

/** The folders that a run has read in one checkout. */
interface Visit {
  tree: WorkTree;
  checkout: Checkout;
  scopes: ScopeSnapshot[];
}

export function visitsOf(machine: Machine, { scopes }: Snapshot): Visit[] {
  const workTreeOf = workTreesOn(machine);
  const byTree = new Map<WorkTree, ScopeSnapshot[]>();
  for (const one of scopes) {
    const tree = one.scope.kind === "folder" ? workTreeOf(one.scope.id) : undefined;
    if (tree) memo(byTree, tree, () => []).push(one);
  }
  return [...byTree].flatMap(([tree, inTree]) => {
    const checkout = checkoutAt(machine, tree.root);
    return checkout ? [{ tree, checkout, scopes: inTree }] : [];
  });
}

/** Those whose branch is still there: this branch's first, then the newest. Absent when the repository is not remembered. */
function statesFor({ repositories }: Remembered, checkout: Checkout): State[] | undefined {
  const states = repositories.find(({ id }) => id === checkout.repository)?.states;
  const isOwn = ({ branch }: State): number => Number(branch === checkout.branch());
  return states
    ?.filter(({ branch }) => checkout.has(branch))
    .reverse()
    .sort((a, b) => isOwn(b) - isOwn(a));
}

function folderIn({ folders }: State, root: string, id: string): StateFolder | undefined {
  return folders.find((folder) => within(folder.root, folder.scope.id) === within(root, id));
}

/** Gives the depth that a folder has from its repository, for one that is not remembered itself. */
export function depthsInStates(machine: Machine, baseline: Remembered): (id: string) => boolean | undefined {
  const workTreeOf = workTreesOn(machine);
  return (id) => {
    const root = isAbsolute(id) ? workTreeOf(id)?.root : undefined;
    const checkout = root === undefined ? undefined : checkoutAt(machine, root);
    if (!checkout) return undefined;
    const states = statesFor(baseline, checkout) ?? [];
    const folders = [id, checkout.root].flatMap((one) => states.map((state) => folderIn(state, checkout.root, one)));
    return folders.find(Boolean)?.coverage.deep;
  };
}

/** The scripts that something other than `shared` leads to: only that, or with `partly`, that as well. */
function dependingOnOthers(shared: readonly Entry[], partly: boolean): (entry: Entry) => boolean {
  const sources = new Set(shared.map(({ source }) => source));
  return ({ type, reachedBy = [], via }) => {
    const leads = [reachedBy.map(({ source }) => source), via].filter((list) => list.length > 0);
    return type === "script" && leads.some((list) => list[partly ? "some" : "every"]((source) => !sources.has(source)));
  };
}

/** One folder as a state has it, with what is this checkout's own. */
function scopeFrom(
  machine: Machine,
  { tree }: Visit,
  states: State[],
  state: State,
  after: ScopeSnapshot,
  own: ScopeSnapshot | undefined,
): ScopeSnapshot {
  const folder = folderIn(state, tree.root, after.scope.id);
  const move = mover(machine, folder?.root ?? tree.root, tree.root, after);
  // A script that only one checkout's own hooks reach is missed in no other.
  const isOptional = dependingOnOthers(folder?.entries ?? [], false);
  const shared = (folder?.entries ?? []).flatMap((old) => {
    const { entry, isThere } = move(old);
    return isThere || !isOptional(old) ? [entry] : [];
  });
  const [isLocal, isBorrowed] = [localIn(machine, tree), borrowedIn(machine, tree)];
  const remembered = own?.entries ?? [];
  const isOwnScript = dependingOnOthers(
    remembered.filter((entry) => !isLocal(entry)),
    true,
  );
  const placeOf = ({ source, name, type }: Entry): string => JSON.stringify([source, type === "script" && name]);
  const taken = new Set(shared.map(placeOf));
  let local = remembered.filter((entry) => (isLocal(entry) || isOwnScript(entry)) && !taken.has(placeOf(entry)));
  // The main checkout may be on any accepted branch too.
  const borrowed = after.entries.filter(isBorrowed);
  for (const other of tree.main === undefined ? [] : states) {
    const accepted = new Map(folderIn(other, tree.root, after.scope.id)?.entries.map((old) => [old.key, old.accepted]));
    if (!borrowed.every(({ key }) => accepted.has(key))) continue;
    local = [
      ...local.filter((entry) => !isBorrowed(entry)),
      ...borrowed.map((now) => ({ ...now, accepted: accepted.get(now.key) })),
    ];
    break;
  }
  const { coverage } = folder ?? own ?? after;
  return { scope: after.scope, entries: [...shared, ...local].sort(compareEntries), coverage };
}

interface Choice {
  state?: State;
  scopes: ScopeSnapshot[];
}

/** A state that the checkout matches as a whole, or else its branch's, or else the nearest. */
function choose(machine: Machine, baseline: Remembered, visit: Visit, states: State[], scan: Snapshot): Choice {
  const { tree, checkout, scopes } = visit;
  const known = scopesById(baseline);
  const owns = scopes.flatMap(({ scope }) => known.get(scope.id) ?? []);
  const fromState = (state: State): Choice => ({
    state,
    scopes: scopes.flatMap((after) => {
      const own = known.get(after.scope.id);
      const isInSome = states.some((other) => folderIn(other, tree.root, after.scope.id));
      return isInSome ? scopeFrom(machine, visit, states, state, after, own) : (own ?? []);
    }),
  });
  // The user's scopes take part for their gaps alone.
  const users = scan.scopes.filter(({ scope }) => scope.kind !== "folder").map((one) => ({ ...one, entries: [] }));
  const isLocal = localIn(machine, tree);
  const distanceOf = (choice: Choice): number =>
    compare(choice, { scopes: [...users, ...scopes] })
      .flatMap(({ changes }) => changes)
      .filter(({ entry, old }) => !isLocal(old ?? entry)).length;
  // What was accepted here before the repository was remembered holds until the next accept here.
  const hasOwn = states.length === 0 || (owns.length > 0 && owns.every(({ coverage }) => !coverage.isInStates));
  const weighed: [Choice, number][] = [];
  for (const state of [...states, ...(hasOwn ? [undefined] : [])]) {
    const choice = state ? fromState(state) : { scopes: owns };
    const distance = distanceOf(choice);
    if (distance === 0) return choice;
    weighed.push([choice, state?.branch === checkout.branch() ? 0 : distance]);
  }
  return weighed.sort(([, a], [, b]) => a - b)[0]?.[0] ?? { scopes: owns };
}

/** The baseline as it holds for the checkouts that were read. */
export function inForce(machine: Machine, baseline: Remembered, scan: Snapshot): Snapshot {
  const scopes = scopesById(baseline);
  for (const visit of baseline.repositories.length > 0 ? visitsOf(machine, scan) : []) {
    const states = statesFor(baseline, visit.checkout);
    for (const one of states ? choose(machine, baseline, visit, states, scan).scopes : [])
      scopes.set(one.scope.id, one);
  }
  return { scopes: [...scopes.values()] };
}

/**
 * The baseline with the scopes that an accept has made, each of which also replaces its part of its branch's state.
 * `remembers` says whether to start or to stop remembering their repositories.
 */
export function withAccepted(
  machine: Machine,
  baseline: Remembered,
  accepted: ScopeSnapshot[],
  remembers: boolean | undefined,
): Remembered {
  const scopes = scopesById({ scopes: [...baseline.scopes, ...accepted] });
  const repositories = new Map(baseline.repositories.map((one) => [one.id, one]));
  for (const { tree, checkout, scopes: inTree } of remembers || repositories.size > 0
    ? visitsOf(machine, { scopes: accepted })
    : []) {
    const { repository: id, root } = checkout;
    if (remembers === false) repositories.delete(id);
    const states =
      statesFor({ scopes: [], repositories: [...repositories.values()] }, checkout) ?? (remembers ? [] : undefined);
    if (!states) continue;
    const isLocal = localIn(machine, tree);
    const fresh = inTree.map((one): StateFolder => {
      const entries = withIgnored(machine, root, one.entries);
      scopes.set(one.scope.id, { ...one, entries, coverage: { ...one.coverage, isInStates: true } });
      return { ...one, root, entries: entries.filter((entry) => !isLocal(entry)) };
    });
    const branch = checkout.branch();
    // The folders that were not read stay as this branch had them or, on a new one, as they were last accepted.
    const unread = states[0]?.folders.filter(
      (folder) => !folderIn({ branch, folders: fresh }, folder.root, folder.scope.id),
    );
    const others = states.filter((state) => state.branch !== branch).reverse();
    repositories.set(id, { id, states: [...others, { branch, folders: [...fresh, ...(unread ?? [])] }] });
  }
  return { scopes: [...scopes.values()], repositories: [...repositories.values()] };
}
