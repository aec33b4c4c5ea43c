// The `export` workflow, which turns a folder's accepted entries into approvals for a team.

import { buildApprovals, type ExclusionReason } from "../../approvals/export.ts";
import { listWordingDetails } from "../../approvals/wording.ts";
import { groupByCheckout } from "../../compare/branches/checkouts.ts";
import { UserError } from "../../machine/errors.ts";
import type { LocalMachine } from "../../machine/local-machine.ts";
import { relativeIfInside } from "../../machine/paths.ts";
import { createWorkTreeFinder } from "../../machine/work-tree.ts";
import type { Approvals } from "../../model/approvals.ts";
import type { Baseline } from "../../model/baseline.ts";
import { indexScopesById, listFolderIds } from "../../scan/scopes.ts";
import { compareToBaseline } from "../baseline/compare-to-baseline.ts";
import { loadBaselineUnlessLost } from "../baseline/lost-baseline.ts";
import type { Host } from "../host.ts";
import { type ScanObserver, scanSelectedScopes } from "../scopes/scan-scopes.ts";
import { resolveExistingFolder } from "../user-paths.ts";

export interface ExportResult {
  approvals: Approvals;
  folder: string;
  isInWorkTree: boolean;
  /** How many approvals contain the absolute path of this checkout or home, and so match on no other machine. */
  nonPortableCount: number;
  /** How many entries were left out, for each reason. */
  leftOut: Map<ExclusionReason, number>;
  /** How many changes in the folder are not accepted yet. */
  pendingCount: number;
}

/** Lists `folder` and the baseline's folders around it. A parent in the same work tree may own some of its entries. */
function listRelatedFolders(machine: LocalMachine, baseline: Baseline, folder: string): string[] {
  const findWorkTree = createWorkTreeFinder(machine);
  const root = findWorkTree(folder)?.root;
  const onBranches = baseline.repositories.flatMap(({ branchBaselines }) =>
    branchBaselines.flatMap(({ folders }) => folders),
  );
  const stored = [
    ...listFolderIds(baseline),
    ...(root === undefined ? [] : onBranches.map((stored) => root + stored.scope.id.slice(stored.root.length))),
  ];
  const isRelated = (id: string): boolean =>
    (relativeIfInside(folder, id) ?? (root && relativeIfInside(id, folder))) !== undefined &&
    findWorkTree(id)?.root === root;
  return [...new Set([folder, ...stored.filter((id) => isRelated(id) && machine.files.kind(id) === "folder")])].sort();
}

/** With no `userPath`, this exports the current work tree. */
export async function exportApprovals(
  host: Host,
  userPath: string | undefined,
  observer: ScanObserver,
): Promise<ExportResult> {
  const { machine } = host;
  const named = resolveExistingFolder(machine, userPath ?? ".");
  const root = createWorkTreeFinder(machine)(named)?.root;
  const folder = userPath === undefined ? (root ?? named) : named;
  const baseline = loadBaselineUnlessLost(host);
  if (!baseline) throw new UserError("there is no baseline yet, so nothing is accepted; run review or accept first");

  const scopes = { folders: listRelatedFolders(machine, baseline, folder) };
  const { scan } = await scanSelectedScopes(host, { scopes, baseline, keepsFinding: () => true }, observer);
  const { before, diffs } = compareToBaseline(host, scan, baseline, groupByCheckout(machine, scan));
  const accepted = indexScopesById(before);
  const folderDiffs = diffs.filter(({ after: { scope } }) => scope.kind === "folder");
  if (!folderDiffs.some(({ after: { scope } }) => accepted.has(scope.id)))
    throw new UserError(`nothing in ${folder} has been accepted; run review or accept there first`);

  const { leftOut, ...approvals } = await buildApprovals(machine, scan, folderDiffs, folder);
  const nonPortable = approvals.entries.filter((approval) =>
    [approval.line, ...listWordingDetails(approval)].some((text) => /<(?:project|home)>/.test(text)),
  );
  const pending = folderDiffs.flatMap(({ after: { scope }, changes }) =>
    relativeIfInside(folder, scope.id) === undefined ? [] : changes,
  );
  return {
    approvals,
    folder,
    isInWorkTree: root !== undefined,
    nonPortableCount: nonPortable.length,
    leftOut,
    pendingCount: pending.length,
  };
}
