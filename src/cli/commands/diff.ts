import { changesOf, compare } from "../../compare/compare.ts";
import { UserError } from "../../machine/errors.ts";
import { lacksBlob, Objects } from "../../machine/git/objects.ts";
import { resolveSides } from "../../machine/git/revisions.ts";
import { type Converse, withConversations } from "../../machine/git/sync-process.ts";
import type { ScannedSnapshot } from "../../model/snapshot.ts";
import { type Report, reportOf } from "../../output/report.ts";
import { ParseCache } from "../../parsers/parse-cache.ts";
import { entriesOf } from "../../scan/entries/order.ts";
import { type OpenRevision, openRevision } from "../../scan/revisions/revision.ts";
import { scanPair } from "../../scan/revisions/revision-pair.ts";
import { maskerFor } from "../../workflows/reports/mask-digests.ts";
import { depthHint, readsDeeply } from "../../workflows/revisions/depth.ts";
import { replacementWarnings } from "../../workflows/revisions/replacement-warnings.ts";
import { patternsFrom } from "../../workflows/scopes/skip-patterns.ts";
import { existingFolder } from "../../workflows/user-paths.ts";
import { formatOf } from "../invocation/arguments.ts";
import type { Command, Context } from "../invocation/command.ts";
import { patchHint } from "../printing/hints.ts";
import { printChanges, printErrorReport, printFilesRead, withEvidence } from "../printing/reports.ts";
import { skipHint } from "../printing/skip-hint.ts";
import { warnOfEach } from "../printing/warnings.ts";

/** The working tree may hold a value that no commit does. HEAD is scanned only if a digest might tell one. */
async function maskUncommitted(
  context: Context,
  report: Report,
  [old, now]: [ScannedSnapshot, ScannedSnapshot],
  scanHead: () => Promise<ScannedSnapshot>,
): Promise<Report> {
  const committed = new Set(entriesOf(old).map(({ id }) => id));
  const mask = (): Report => maskerFor(context, [now, old], ({ id }) => committed.has(id)).report(report);
  const masked = mask();
  if (masked.entries.every(({ id }, index) => id === report.entries[index]?.id)) return masked;
  for (const { id } of entriesOf(await scanHead())) committed.add(id);
  return mask();
}

async function run(context: Context, converse: Converse): Promise<0 | 1> {
  const { machine, args } = context;
  const folder = existingFolder(machine, args.flags.get("-C") ?? ".");
  const range = resolveSides(folder, args.operands);
  const { top, before, after, names } = range;
  const objects = new Objects(converse, top);
  const open = (tree: string | undefined, name: string): OpenRevision => {
    try {
      return openRevision(tree, objects, machine);
    } catch (error) {
      throw error instanceof UserError ? new UserError(`cannot read ${name}: ${error.message}`) : error;
    }
  };
  const [base, tip] = [open(before, names[0]), open(after, names[1])];
  const file = args.flags.get("--approved");
  const approver =
    file === undefined
      ? file
      : (await import("../../workflows/approvals/committed-approvals.ts")).approverInRange(context, file, top, [
          base.machine,
          tip.machine,
        ]);
  const options = {
    deep: approver?.isDeep === true || (await readsDeeply(context, folder)),
    skip: patternsFrom(context, top),
    parsed: new ParseCache(),
  };
  const { old, now, verify, annotate } = await scanPair([base, tip], options).catch((error) => {
    throw options.deep && !approver?.isDeep && lacksBlob(error)
      ? new UserError(error.message + depthHint(context))
      : error;
  });
  const diffs = compare(old, now);
  const { changes: own, approved } = approver ? await approver.silence(now, diffs) : { changes: changesOf(diffs) };
  warnOfEach(context, [...replacementWarnings(objects), ...verify(own)]);
  const changes = [
    ...(await withEvidence(context, own, now, { snapshot: old, range })),
    ...(approver?.edit ? [approver.edit] : []),
  ];
  const report = { ...reportOf(changes.length > 0 ? "changed" : "match", now, changes), isRevision: true, approved };
  const scanHead = (): Promise<ScannedSnapshot> => open(resolveSides(top, ["HEAD"]).before, "HEAD").scan(options);
  const masked = after === undefined ? await maskUncommitted(context, report, [old, now], scanHead) : report;
  await printChanges(context, { ...masked, changes: masked.changes.map(annotate) });
  printFilesRead(context, old.filesRead + now.filesRead, report);
  if (formatOf(args) === "text") context.err.write(patchHint(context, changes) + skipHint(context, now, changes));
  return changes.length > 0 ? 1 : 0;
}

export const command: Command = {
  name: "diff",
  operands: "[A [B] | A...B]",
  summary: "Show what a pull or a pull request would make you run",
  details:
    "Compares the tracked files of two git revisions, or of one and the working tree, as git diff would choose them.\n" +
    "With none it is HEAD...@{upstream}. It needs no baseline and writes nothing. Exits 1 on a difference.",
  flags: ["--deep", "--no-deep", "--approved", "--skip", "-C", "--patch", "--verbose", "--format", "--json"],
  formats: ["text", "json", "sarif", "markdown"],
  run: (context) => withConversations((converse) => run(context, converse)),
  failed: printErrorReport,
};
