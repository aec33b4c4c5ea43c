// The `diff` workflow, which compares two git revisions, or a revision and the working tree.

import { compare } from "../../compare/compare.ts";
import { pairMoves } from "../../compare/moves.ts";
import type { EvidenceOptions } from "../../evidence/evidence.ts";
import { UserError } from "../../machine/errors.ts";
import { isMissingBlobError, ObjectStore } from "../../machine/git/objects/object-store.ts";
import { type StartGitProcess, withGitProcesses } from "../../machine/git/process/sync-process.ts";
import { resolveDiffSides } from "../../machine/git/revisions.ts";
import type { ScannedSnapshot } from "../../model/snapshot.ts";
import { createReport, type Report } from "../../output/report.ts";
import { ParseCache } from "../../parsers/parse-cache.ts";
import { listEntries } from "../../scan/entries/order.ts";
import { type OpenRevision, openRevision, type RevisionScanOptions } from "../../scan/revisions/revision.ts";
import { scanRevisionPair } from "../../scan/revisions/revision-pair.ts";
import { type ApprovalsSummary, dropApprovedChanges, impliesDeepScan } from "../approvals/apply-approvals.ts";
import { loadCommittedApprovals } from "../approvals/committed-approvals.ts";
import type { Host } from "../host.ts";
import { addEvidence } from "../reports/add-evidence.ts";
import { createDigestMasker } from "../reports/mask-digests.ts";
import { rankChanges } from "../reports/rank.ts";
import { toRepositoryPatterns } from "../scopes/skip-patterns.ts";
import { resolveExistingFolder } from "../user-paths.ts";
import { type DepthObserver, isStoredAsDeep, suggestShallowScan } from "./depth.ts";
import { decideVerdict, type FailOn, type Verdict } from "./fail-on.ts";
import type { RevisionOptions } from "./options.ts";
import { listReplacementWarnings } from "./replacement-warnings.ts";

export interface DiffOptions extends RevisionOptions {
  approvalsFile?: string;
  evidence: EvidenceOptions;
  failOn: FailOn;
}

/** In a partial clone, any step can fail on a missing file. These events report what is known before the next step. */
export interface DiffObserver extends DepthObserver {
  onApprovalsApplied?(summary: ApprovalsSummary): void;
  onCompared?(caveats: string[]): void;
}

export interface DiffResult {
  report: Report;
  verdict: Verdict;
  /** What could hide a change, such as a file that a partial clone lacks. */
  caveats: string[];
  /** The submodules whose commit is new, and is not in the clone. */
  unreadSubmodules: string[];
  /** The scan of the newer side. */
  scan: ScannedSnapshot;
  filesRead: number;
}

/**
 * Masks the digests of entries that no commit has, since the working tree may contain a secret that is not public.
 * HEAD is scanned only if comparing with the base leaves something masked.
 */
async function maskUncommitted(
  host: Host,
  report: Report,
  [old, now]: [ScannedSnapshot, ScannedSnapshot],
  scanHead: () => Promise<ScannedSnapshot>,
): Promise<Report> {
  const committed = new Set(listEntries(old).map(({ id }) => id));
  const mask = (): Report => createDigestMasker(host, [now, old], ({ id }) => committed.has(id)).maskReport(report);
  const masked = mask();
  if (masked.entries.every(({ id }, index) => id === report.entries[index]?.id)) return masked;
  for (const { id } of listEntries(await scanHead())) committed.add(id);
  return mask();
}

async function compareSides(
  host: Host,
  options: DiffOptions,
  observer: DiffObserver,
  startGit: StartGitProcess,
): Promise<DiffResult> {
  const { machine } = host;
  const folder = resolveExistingFolder(machine, options.folder);
  const range = resolveDiffSides(folder, options.revisions);
  const objects = new ObjectStore(startGit, range.top);
  const openSide = (tree: string | undefined, name: string): OpenRevision => {
    try {
      return openRevision(tree, objects, machine);
    } catch (error) {
      throw error instanceof UserError ? new UserError(`cannot read ${name}: ${error.message}`) : error;
    }
  };
  const [base, tip] = [openSide(range.before, range.names[0]), openSide(range.after, range.names[1])];

  const trusted =
    options.approvalsFile === undefined
      ? undefined
      : loadCommittedApprovals(machine, options.approvalsFile, range.top, [base.machine, tip.machine]);
  const isDeepByApprovals = impliesDeepScan(trusted?.approvals, options.deep);
  const scanOptions: RevisionScanOptions = {
    deep: isDeepByApprovals || (options.deep ?? isStoredAsDeep(host, folder, observer)),
    skip: toRepositoryPatterns(machine, options.skip, range.top),
    parseCache: new ParseCache(),
  };
  const pair = await scanRevisionPair([base, tip], scanOptions).catch((error) => {
    throw scanOptions.deep && !isDeepByApprovals && isMissingBlobError(error)
      ? new UserError(error.message + suggestShallowScan(options.deep))
      : error;
  });
  const { old, now } = pair;

  const { unapproved, summary } = await dropApprovedChanges(trusted?.approvals, now, pairMoves(compare(old, now)));
  if (summary) observer.onApprovalsApplied?.(summary);
  const caveats = [...listReplacementWarnings(objects), ...pair.verify(unapproved)];
  observer.onCompared?.(caveats);
  const changes = [
    ...(await addEvidence(await rankChanges(unapproved, old, now), { snapshot: old, range }, now, options.evidence)),
    ...(await rankChanges(trusted?.fileChange ? [trusted.fileChange] : [], old, now)),
  ];

  const status = changes.length > 0 ? "changed" : "match";
  const unmasked: Report = {
    ...createReport(status, now, changes),
    isRevision: true,
    approved: summary?.approvedCount,
  };
  const scanHead = (): Promise<ScannedSnapshot> =>
    openSide(resolveDiffSides(range.top, ["HEAD"]).before, "HEAD").scan(scanOptions);
  const isWorkingTree = range.after === undefined;
  const report = isWorkingTree ? await maskUncommitted(host, unmasked, [old, now], scanHead) : unmasked;
  return {
    report: { ...report, changes: report.changes.map(pair.annotate) },
    verdict: decideVerdict(options.failOn, changes, now),
    caveats,
    unreadSubmodules: pair.unreadSubmodules,
    scan: now,
    filesRead: old.filesRead + now.filesRead,
  };
}

export function diffRevisions(host: Host, options: DiffOptions, observer: DiffObserver): Promise<DiffResult> {
  return withGitProcesses((startGit) => compareSides(host, options, observer, startGit));
}
