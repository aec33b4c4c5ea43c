// `find --branches`: the repositories of a survey, each searched once.

import type { Context } from "../../cli/invocation/command.ts";
import { progressOf, warn, warnOfEach } from "../../cli/printing/warnings.ts";
import { UserError } from "../../machine/errors.ts";
import { Objects } from "../../machine/git/objects.ts";
import { openRepository } from "../../machine/git/revisions.ts";
import { withConversations } from "../../machine/git/sync-process.ts";
import type { Hit } from "../../model/search.ts";
import { counted, listed } from "../../output/phrases.ts";
import { safePath } from "../../redact/safe.ts";
import { repositoryAt } from "../../scan/discovery.ts";
import { searchBranches } from "../../search/branches.ts";
import type { Matcher } from "../../search/matcher.ts";
import type { Survey } from "../scopes/scan-scopes.ts";
import { replacementWarnings } from "./replacement-warnings.ts";

export interface WithBranches {
  hits: Hit[];
  /** The repositories in which something could not be read. */
  failed: string[];
  /** For `--verbose`. */
  summary: string;
}

/** A hit on disk that branches of its repository share is shown once, with their names. */
export async function withBranches(
  context: Context,
  { scan, repositories }: Survey,
  onDisk: readonly Hit[],
  matcher: Matcher,
): Promise<WithBranches> {
  const { machine } = context;
  const folders = scan.scopes.flatMap(({ scope }) => (scope.kind === "folder" ? [scope.id] : []));
  const homes = new Map(
    [...folders, ...repositories].map((folder) => [safePath(folder), repositoryAt(machine, folder)]),
  );
  const roots = [...new Set(homes.values())].filter((root) => root !== undefined).sort();
  const result = { hits: onDisk.map((hit) => ({ ...hit })), failed: [] as string[] };
  const [searched, warnings] = [new Set<string>(), [] as string[]];
  let trees = 0;
  const progress = progressOf(
    context,
    () => `Searching branches: ${counted(trees, "tree")} in ${searched.size} of ${roots.length}`,
  );
  await withConversations(async (converse) => {
    for (const root of roots) {
      const objects = new Objects(converse, root);
      try {
        openRepository(root);
        // Worktrees share their branches.
        const common = machine.files.real(objects.gitFolder()) ?? root;
        if (searched.has(common)) continue;
        searched.add(common);
        const { hits, unread, failures } = await searchBranches({ objects, host: machine }, matcher, () =>
          progress.show(++trees),
        );
        const here = new Map(
          result.hits.flatMap((hit) => (homes.get(hit.entry.scope) === root ? [[hit.entry.key, hit]] : [])),
        );
        for (const hit of hits) {
          const { repository, branches, tags } = hit;
          const same = here.get(hit.entry.key);
          if (same) Object.assign(same, { repository, branches, tags });
          else result.hits.push(hit);
        }
        for (const { source, cause } of unread)
          warnings.push(`${source} on a branch of ${root} was not searched in full: ${cause}`);
        for (const [cause, names] of failures)
          warnings.unshift(`${listed(names, 5)} in ${root} could not be searched: ${cause}`);
        warnings.unshift(...replacementWarnings(objects));
        if (failures.size + unread.length > 0) result.failed.push(root);
      } catch (error) {
        if (!(error instanceof UserError)) throw error;
        warnings.unshift(`the branches of ${root} could not be searched: ${error.message}`);
        result.failed.push(root);
      } finally {
        objects.close();
      }
    }
  });
  progress.clear();
  warnOfEach(context, warnings);
  if (roots.length === 0) warn(context, "no branches were searched: there is no git repository here");
  return {
    ...result,
    summary: ` and ${counted(trees, "tree")} in ${counted(searched.size, "repository", "repositories")}`,
  };
}
