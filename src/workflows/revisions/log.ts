// The `log` workflow, which compares each commit in a range with its first parent.

import type { EvidenceOptions } from "../../evidence/evidence.ts";
import { listCommits } from "../../machine/git/commits.ts";
import { ObjectStore } from "../../machine/git/objects/object-store.ts";
import { type StartGitProcess, withGitProcesses } from "../../machine/git/process/sync-process.ts";
import { openRepository } from "../../machine/git/revisions.ts";
import type { LoggedCommit } from "../../model/search.ts";
import { compareCommits, type UnreadableCommit } from "../../search/commits.ts";
import { createEntryMatcher } from "../../search/matcher.ts";
import type { Host } from "../host.ts";
import type { Progress } from "../progress.ts";
import { addEvidence } from "../reports/add-evidence.ts";
import { rankChanges } from "../reports/rank.ts";
import { toRepositoryPatterns } from "../scopes/skip-patterns.ts";
import { resolveExistingFolder } from "../user-paths.ts";
import { type DepthObserver, isStoredAsDeep, suggestShallowScan } from "./depth.ts";
import type { RevisionOptions } from "./options.ts";
import { listReplacementWarnings } from "./replacement-warnings.ts";

export interface LogOptions extends RevisionOptions {
  /** Include every local branch, remote-tracking branch and tag. */
  allRefs: boolean;
  /** Keep only the changes whose old or new text contains this. The scan is then deep by default. */
  match?: string;
  evidence: EvidenceOptions;
}

export interface LogObserver extends DepthObserver {
  /** Returns a counter of the commits that have been read. */
  startProgress(commitCount: number): Progress;
  /** Called for each commit that has changes, newest first. A long history takes a while, so they are not collected. */
  onCommit(commit: LoggedCommit): void;
}

export interface LogSummary {
  deep: boolean;
  readCount: number;
  /** The commits at which a shallow clone's history ends. Their changes are everything that existed by then. */
  shallowEnds: LoggedCommit[];
  /** The commits that could not be compared. */
  unread: UnreadableCommit[];
  /** Advice to append to the message about `unread`. It is empty if there is none. */
  unreadAdvice: string;
  warnings: string[];
}

async function readCommits(
  host: Host,
  options: LogOptions,
  observer: LogObserver,
  startGit: StartGitProcess,
): Promise<LogSummary> {
  const { machine } = host;
  const matcher = options.match === undefined ? undefined : createEntryMatcher(options.match);
  const folder = resolveExistingFolder(machine, options.folder);
  const { top } = openRepository(folder);
  const deep = options.deep ?? (matcher !== undefined || isStoredAsDeep(host, folder, observer));
  const objects = new ObjectStore(startGit, top);
  const skip = toRepositoryPatterns(machine, options.skip, top);
  const commits = listCommits(top, options.revisions, options.allRefs);

  const progress = observer.startProgress(commits.length);
  const shallowEnds: LoggedCommit[] = [];
  const unread: UnreadableCommit[] = [];
  const warnings = new Set<string>();
  let readCount = 0;
  try {
    for await (const step of compareCommits(commits, { objects, localMachine: machine, deep, skip }, matcher)) {
      if ("failure" in step) {
        unread.push(step);
        continue;
      }
      const { commit, old, now, treeIds, isShallowBoundary } = step;
      progress.show(++readCount);
      for (const warning of step.warnings) warnings.add(warning);
      if (isShallowBoundary) shallowEnds.push(commit);
      if (isShallowBoundary || commit.changes.length === 0) continue;
      const detailed = await addEvidence(
        await rankChanges(commit.changes, old, now),
        { snapshot: old, range: { top, ...treeIds, commits: () => undefined } },
        now,
        options.evidence,
      );
      progress.clear();
      observer.onCommit({ ...commit, changes: detailed.map(step.annotate) });
    }
  } finally {
    progress.clear();
  }
  return {
    deep,
    readCount,
    shallowEnds,
    unread,
    unreadAdvice: deep && unread.some(({ isBlobMissing }) => isBlobMissing) ? suggestShallowScan(options.deep) : "",
    warnings: [...listReplacementWarnings(objects), ...warnings],
  };
}

export function logCommits(host: Host, options: LogOptions, observer: LogObserver): Promise<LogSummary> {
  return withGitProcesses((startGit) => readCommits(host, options, observer, startGit));
}
