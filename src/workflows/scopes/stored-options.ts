// The choices that the baseline remembers for a scope: its depth, the scripts that it skips, and `--repo`.

import type { Context } from "../../cli/invocation/command.ts";
import type { ScannedCheckout } from "../../compare/branches/checkouts.ts";
import { UserError } from "../../machine/errors.ts";
import { ancestors } from "../../machine/paths.ts";
import type { Baseline } from "../../model/baseline.ts";
import type { ScannedScope } from "../../model/snapshot.ts";
import { safePath } from "../../redact/safe.ts";
import { scopesById } from "../../scan/scopes.ts";
import { rootsNamed } from "./select-folders.ts";

export interface Choices {
  deep: boolean;
  /** Nothing was chosen for this scope, so it is as deep as the user's. */
  followsUser: boolean;
  skip: readonly string[];
}

/** `depths` gives the depth of scopes where there is no baseline to give it. */
type ChoiceReader = (baseline: Baseline | undefined, depths?: Map<string, boolean>) => (id: string) => Choices;

/**
 * A scope that is not remembered takes its choices from its repository, else its depth from the root that it was found below,
 * else from the user's scope. Without `hasRepositories`, the code for repositories is not loaded.
 */
export async function choiceReader(context: Context, hasRepositories: boolean): Promise<ChoiceReader> {
  const visits = hasRepositories ? await import("../../compare/branches/checkouts.ts") : undefined;
  return (baseline, depths) => {
    const remembered = scopesById(baseline);
    const inRepository = baseline?.repositories.length
      ? visits?.choicesIn(context.machine, baseline.repositories)
      : undefined;
    const roots = new Set([...rootsNamed(context), ...(baseline?.roots ?? [])]);
    const depthOf = (id: string): boolean | undefined => remembered.get(id)?.coverage.deep ?? depths?.get(id);
    const depthOfRoot = (id: string): boolean | undefined => {
      const root = ancestors(id).find((folder) => roots.has(folder) && remembered.has(folder));
      return root === undefined ? root : depthOf(root);
    };
    return (id) => {
      const own = depthOf(id) ?? inRepository?.(id)?.deep ?? depthOfRoot(id);
      const skip = remembered.get(id)?.coverage.skip ?? inRepository?.(id)?.skip ?? [];
      return { deep: own ?? depthOf("user") ?? false, followsUser: own === undefined, skip };
    };
  };
}

/**
 * Gives a function that stops a run from saving scopes over a choice that another run has stored since `first` was loaded.
 * `remembers` is what this run's `--repo` or `--no-repo` asks for.
 */
export async function choiceGuard(
  context: Context,
  first: Baseline | undefined,
  visits: readonly ScannedCheckout[],
  remembers: boolean | undefined,
): Promise<(latest: Baseline | undefined, saved: readonly ScannedScope[]) => void> {
  const read = await choiceReader(context, true);
  const [choicesThen, scopesThen] = [read(first), scopesById(first)];
  const repositoryOf = new Map(
    visits.flatMap(({ checkout, scopes }) => scopes.map((one) => [one, checkout.repository])),
  );
  return (latest, saved) => {
    const [choicesNow, scopesNow] = [read(latest), scopesById(latest)];
    for (const one of saved) {
      const { scope, coverage } = one;
      const [then, now] = [choicesThen(scope.id), choicesNow(scope.id)];
      const hasRepository = (baseline: Baseline | undefined): boolean =>
        baseline?.repositories.some(({ id }) => id === repositoryOf.get(one)) ?? false;
      const choices: [what: string, then: unknown, now: unknown, ours: unknown][] = [
        ["forgotten", false, scopesThen.has(scope.id) && !scopesNow.has(scope.id), false],
        ["changed the depth of", then.deep, now.deep, coverage.deep],
        ["changed --skip for", then.skip.join("\0"), now.skip.join("\0"), coverage.skip?.join("\0") ?? ""],
        ["changed --repo for", hasRepository(first), hasRepository(latest), remembers ?? hasRepository(latest)],
      ];
      const [what] = choices.find(([, before, stored, ours]) => stored !== before && stored !== ours) ?? [];
      const name = scope.kind === "user" ? "your user settings" : safePath(scope.id);
      if (what)
        throw new UserError(
          `another run has ${what} ${name} meanwhile. This was not accepted, so run the command again`,
        );
    }
  };
}
