// Stops `accept` and `review` from overwriting options that another run stored while this one was scanning.

import type { ScannedCheckout } from "../../compare/branches/checkouts.ts";
import { UserError } from "../../machine/errors.ts";
import type { LocalMachine } from "../../machine/local-machine.ts";
import type { Baseline } from "../../model/baseline.ts";
import type { ScannedScope } from "../../model/snapshot.ts";
import { toSafePath } from "../../redact/safe.ts";
import { indexScopesById } from "../../scan/scopes.ts";
import { createStoredOptionsLookup } from "../scopes/stored-options.ts";

interface ScanStart {
  /** The baseline as it was when the scan started. */
  baseline: Baseline | undefined;
  searchRoots: readonly string[];
  checkouts: readonly ScannedCheckout[];
  /** Whether this run turns branch baselines on or off. Undefined if it leaves them as they are. */
  usesBranchBaselines: boolean | undefined;
}

/** Returns a function that throws if saving these scopes would undo what another run has stored in `latest`. */
export function createConcurrentEditGuard(
  machine: LocalMachine,
  { baseline: initial, searchRoots, checkouts, usesBranchBaselines }: ScanStart,
): (latest: Baseline | undefined, scopesToSave: readonly ScannedScope[]) => void {
  const getInitialOptions = createStoredOptionsLookup(machine, initial, searchRoots);
  const initialScopes = indexScopesById(initial);
  const repositoryIds = new Map(
    checkouts.flatMap(({ checkout, scopes }) => scopes.map((scanned) => [scanned, checkout.repository])),
  );
  return (latest, scopesToSave) => {
    const getLatestOptions = createStoredOptionsLookup(machine, latest, searchRoots);
    const latestScopes = indexScopesById(latest);
    for (const scanned of scopesToSave) {
      const { scope, coverage } = scanned;
      const [old, now] = [getInitialOptions(scope.id), getLatestOptions(scope.id)];
      const hasBranches = (baseline: Baseline | undefined): boolean =>
        baseline?.repositories.some(({ id }) => id === repositoryIds.get(scanned)) ?? false;
      const edits: [action: string, initial: unknown, latest: unknown, ours: unknown][] = [
        ["forgotten", false, initialScopes.has(scope.id) && !latestScopes.has(scope.id), false],
        ["changed the depth of", old.deep, now.deep, coverage.deep],
        ["changed --skip for", old.skip.join("\0"), now.skip.join("\0"), coverage.skip?.join("\0") ?? ""],
        ["changed --repo for", hasBranches(initial), hasBranches(latest), usesBranchBaselines ?? hasBranches(latest)],
      ];
      const [action] = edits.find(([, before, theirs, ours]) => theirs !== before && theirs !== ours) ?? [];
      const name = scope.kind === "user" ? "your user settings" : toSafePath(scope.id);
      if (action)
        throw new UserError(
          `another run has ${action} ${name} in the meantime. These changes were not accepted, so run the command again`,
        );
    }
  };
}
