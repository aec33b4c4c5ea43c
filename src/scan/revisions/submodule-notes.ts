// Words the notes and warnings about submodules that changed between two revisions.

import { abbreviateCommit } from "../../machine/git/commit-ids.ts";
import { hasDotGit } from "../../machine/git/objects/submodule-folders.ts";
import type { ChangedSubmodule } from "../../machine/git/tree/changed-submodules.ts";
import { join } from "../../machine/paths.ts";

/** Returns a note for each changed submodule that contains `file`, which is a path from the repository's root. */
export function formatSubmoduleNotes(changed: readonly ChangedSubmodule[], file: string): string[] {
  return changed
    .filter(({ path }) => file.startsWith(`${path}/`))
    .flatMap(({ path, old, now }) => {
      if (old && now)
        return `in the submodule ${path}, which went from commit ${abbreviateCommit(old.commit)} to ${abbreviateCommit(now.commit)}`;
      if (now) return `in the new submodule ${path}, at commit ${abbreviateCommit(now.commit)}`;
      return old ? `in the removed submodule ${path}, which was at commit ${abbreviateCommit(old.commit)}` : [];
    });
}

/** Warns of each submodule that is checked out but could not be read, since the user expects it to be searched. */
export function formatSubmoduleWarnings(changed: readonly ChangedSubmodule[], repositoryRoot: string): string[] {
  return changed.flatMap(({ path, now }) =>
    now && !now.isRead && hasDotGit(join(repositoryRoot, path))
      ? `the submodule ${path} was not searched for settings, because git cannot read its commit ${abbreviateCommit(now.commit)} there`
      : [],
  );
}
