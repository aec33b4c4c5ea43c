// `check` by a scan.

import type { Start } from "../../cli/commands/check.ts";
import { formatOf } from "../../cli/invocation/arguments.ts";
import type { Context } from "../../cli/invocation/command.ts";
import { acceptHint, approvalsHint, patchHint, warnOfGone } from "../../cli/printing/hints.ts";
import {
  makerOf,
  printChanges,
  printErrorReport,
  printFilesRead,
  printFirstRun,
  withEvidence,
} from "../../cli/printing/reports.ts";
import { safeMessage, warn } from "../../cli/printing/warnings.ts";
import { changesOf, compare } from "../../compare/compare.ts";
import type { Baseline } from "../../model/baseline.ts";
import type { ScopeDiff } from "../../model/change.ts";
import type { Entry } from "../../model/entry.ts";
import type { Snapshot, StoredSnapshot } from "../../model/snapshot.ts";
import { reportJson } from "../../output/json.ts";
import { errorReport, type Report, reportOf } from "../../output/report.ts";
import { holdsSecret } from "../../redact/redact.ts";
import { safePath } from "../../redact/safe.ts";
import { scopesById } from "../../scan/scopes.ts";
import { acceptanceBy, applyAccepted, emptyBaseline } from "../../store/apply-accepted.ts";
import { updateChecked } from "../../store/checked.ts";
import { saveLatest } from "../../store/latest.ts";
import { ensureSecret } from "../../store/secret.ts";
import { baselineIn, hasHadBaseline, unlessCorrupt } from "../../store/store.ts";
import { openAlarms, pendingScopes, recordAnswer } from "../baseline/alarms.ts";
import { comparerFor } from "../baseline/compare-to-baseline.ts";
import { requireNoLostBaseline } from "../baseline/lost-baseline.ts";
import { markBaseline, saveBaseline } from "../baseline/save-baseline.ts";
import { maskerFor } from "../reports/mask-digests.ts";
import { type Survey, scanSelectedScopes } from "../scopes/scan-scopes.ts";
import { rootsNamed } from "../scopes/select-folders.ts";
import { type Recording, recordingFor } from "./save-cache.ts";

/** Records the first baseline. If another run has just done so, that one is given back to compare with. */
function record(context: Context, { scan, passing }: Survey): Baseline | undefined {
  const accepted = acceptanceBy(context.machine.userName());
  const diffs = compare({ scopes: [] }, scan).filter(({ after }) => !passing.has(after.scope.id));
  return saveBaseline(context, (loaded, save) => {
    if (!loaded)
      save({ scopes: applyAccepted(diffs, accepted, () => accepted), repositories: [], roots: rootsNamed(context) });
    return unlessCorrupt(loaded);
  });
}

/** Picks the entries that the baseline does not have. */
function newTo({ scopes }: Snapshot): (entry: Entry) => boolean {
  const ids = new Set<string>();
  for (const { entries } of scopes) for (const { id } of entries) ids.add(id);
  return ({ id }) => !ids.has(id);
}

/** The folders that the baseline does not have, apart from quiet ones that this run only read in passing. */
function unremembered(baseline: StoredSnapshot, diffs: ScopeDiff[], passing: Set<string>): string[] {
  const known = scopesById(baseline);
  return diffs.flatMap(({ after: { scope }, changes }) => {
    const isListed = scope.kind === "folder" && !known.has(scope.id) && (changes.length > 0 || !passing.has(scope.id));
    return isListed && !holdsSecret(scope.id) ? [scope.id] : [];
  });
}

function measured(texts: Iterable<string>): { pieces: Iterable<string>; size(): number } {
  let size = 0;
  function* pieces(): Iterable<string> {
    for (const text of texts) {
      size += text.length;
      yield text;
    }
  }
  return { pieces: pieces(), size: () => size };
}

export function scanAndCompare(context: Context, { baseline, place }: Start): Promise<0 | 1> {
  const recording = place && recordingFor(context, place);
  return check(recording?.context ?? context, baselineIn(context.dataDirectory(), baseline), recording);
}

async function check(context: Context, loaded: Baseline | undefined, recording?: Recording): Promise<0 | 1> {
  const { args } = context;
  const data = context.dataDirectory();
  if (loaded) markBaseline(context, loaded);
  else requireNoLostBaseline(context);
  const file = args.flags.get("--approved");
  const approver =
    file === undefined
      ? file
      : (await import("../approvals/local-approvals.ts")).approverForCheck(context, file, loaded);
  // A checkout may be compared with another branch's state, in which any entry may be new.
  const keeps = loaded?.repositories.length === 0 && !approver ? newTo(loaded) : () => Boolean(loaded ?? approver);
  const surveyed = await scanSelectedScopes(context, loaded, { keeps, deepensFolders: approver?.isDeep });
  const { scan, gone, unopened, passing } = surveyed;
  // With approvals, a first run trusts nothing else.
  const stored = loaded ?? (approver ? undefined : record(context, surveyed));
  const baseline = stored ?? (approver && emptyBaseline());
  const comparer = await comparerFor(context, scan, Boolean(baseline?.repositories.length));
  const standing = baseline && comparer.against(baseline);
  const { before, diffs } = standing ?? { before: scan, diffs: [] };
  const { changes: own, approved } = approver ? await approver.silence(scan, diffs) : { changes: changesOf(diffs) };
  const changes = approver?.edit ? [...own, approver.edit] : own;
  const isNoted = standing?.noteMatches(own);

  const read = scopesById(scan);
  const elsewhere = pendingScopes(context, openAlarms(context)).filter((id) => !read.has(id));
  const report: Report = {
    ...reportOf(!baseline ? "recorded" : changes.length > 0 ? "changed" : "match", scan, changes),
    pending: elsewhere.length > 0 ? elsewhere.map(safePath) : undefined,
    gone: args.flags.has("--all") ? gone.map(safePath) : undefined,
    unsearched: unopened?.map(safePath),
    approved,
    hadBaseline: approver && !stored ? hasHadBaseline(data) : undefined,
  };
  const listed = stored ? unremembered(stored, diffs, passing) : [];
  ensureSecret(data);
  const mask = maskerFor(context, [scan, before]);
  const published = mask.report(report);
  const latest = measured(reportJson(published, makerOf(context), true));
  // Where the report cannot be written, nor can the rest, and one warning is enough.
  const warning = saveLatest(data, latest.pieces) ?? updateChecked(data, listed);
  if (warning) warn(context, warning);
  warnOfGone(context, gone);
  if (!baseline) printFirstRun(context, published);
  const shown = await withEvidence(context, changes, scan, { snapshot: before });
  await printChanges(context, shown === changes ? published : mask.report({ ...report, changes: shown }));
  printFilesRead(context, scan.filesRead, report);
  const isText = formatOf(args) === "text";
  const hasChangedAlarms = recordAnswer(context, { diffs, pending: changes, shown: isText ? changes : undefined });
  if (isNoted && !warning && !hasChangedAlarms) await recording?.finish(published, latest.size(), listed);
  if (changes.length === 0) return 0;
  const hasScripts = changes.some(({ now }) => now?.type === "script");
  const skipHint = hasScripts ? (await import("../../cli/printing/skip-hint.ts")).skipHint(context, scan, changes) : "";
  const trustHint = approver?.edit ? approvalsHint(context) : acceptHint(context, approver?.isDeep);
  context.err.write(patchHint(context, changes) + skipHint + trustHint);
  return 1;
}

export function reportFailure(context: Context, message: string): void {
  printErrorReport(context, message);
  const data = context.dataDirectory();
  saveLatest(data, reportJson(errorReport(safeMessage(message), hasHadBaseline(data)), makerOf(context)));
}
