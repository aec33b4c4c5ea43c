// Prints reports and changes in the requested format, with colours and folding on a terminal.

import type { EvidenceOptions } from "../../evidence/evidence.ts";
import { isAbsolute } from "../../machine/paths.ts";
import { createWorkTreeFinder } from "../../machine/work-tree.ts";
import type { Change } from "../../model/change.ts";
import type { Entry, ScannedEntry } from "../../model/entry.ts";
import type { Safe } from "../../model/safe.ts";
import { type ChangeGroup, groupChangesByPluginOrFolder } from "../../output/groups.ts";
import { formatJsonReport } from "../../output/json.ts";
import { formatMarkdownReport } from "../../output/markdown.ts";
import { formatOverview } from "../../output/overview/overview.ts";
import { formatCount } from "../../output/phrases.ts";
import { createErrorReport, type Report, type ReportProducer } from "../../output/report.ts";
import { formatSarifReport } from "../../output/sarif.ts";
import { formatLookFirst } from "../../output/signals.ts";
import { formatChanges, formatEntries, formatFirstRun, joinLines, type TextStyle } from "../../output/text.ts";
import { toSafePath } from "../../redact/safe.ts";
import { getPluginName } from "../../scan/entries/sources.ts";
import { baselinePath } from "../../store/data-files.ts";
import { redactMessage } from "../../workflows/reports/messages.ts";
import { resolveUserPath } from "../../workflows/user-paths.ts";
import type { Context } from "../invocation/command.ts";
import { getFormat, toEvidenceOptions } from "../invocation/options.ts";
import { printVerbose } from "./warnings.ts";

export function getTextStyle({ host: { machine }, args, out }: Context): TextStyle {
  const colour = !machine.env("NO_COLOR") && machine.env("TERM") !== "dumb" && out.isTerminal();
  const verbose = args.flags.has("--verbose");
  return { colour, verbose, showsAll: verbose || args.flags.has("--patch") };
}

/** Whether changes are printed as the short overview. Piped output always has every change in full. */
export function printsOverview(context: Context): boolean {
  return getFormat(context.args) === "text" && context.out.isTerminal() && !getTextStyle(context).showsAll;
}

/** Returns the evidence that an alarm needs, which is more if it is printed as the overview. */
export function getAlarmEvidenceOptions(context: Context): EvidenceOptions {
  return { ...toEvidenceOptions(context.args), overview: printsOverview(context) };
}

export function getReportProducer({ version, host: { machine } }: Context): ReportProducer {
  return { version, hostname: toSafePath(machine.hostName()), platform: machine.platform };
}

export function printJson(context: Context, report: Report): void {
  for (const piece of formatJsonReport(report, getReportProducer(context))) context.out.write(piece);
}

/** Groups changes by the plugin or repository that they are in. */
export function groupChanges({ host }: Context, changes: readonly Change[]): ChangeGroup[] {
  const findWorkTree = createWorkTreeFinder(host.machine);
  const getGroupName = (entry: Entry): Safe => {
    const { scope } = entry;
    const fixedName = { user: "your user settings", ".": "the repository" }[scope as string];
    return (
      getPluginName(entry) ??
      toSafePath(fixedName ?? (isAbsolute(scope) ? findWorkTree(scope)?.root : undefined) ?? scope)
    );
  };
  return groupChangesByPluginOrFolder(changes, getGroupName);
}

/** Formats changes as the overview or in full, without the "Look first" block. */
export function formatChangesForOutput(
  context: Context,
  changes: readonly Change[],
  { isRevision, mayFold }: { isRevision?: boolean; mayFold?: boolean } = {},
): string {
  const style = { ...getTextStyle(context), isRevision };
  if (!printsOverview(context)) return formatChanges(changes, style);
  return formatOverview(groupChanges(context, changes), style, mayFold);
}

/** Prints the block of the changes that rank high, if there are any. Nothing may follow it on stdout. */
export function printLookFirst(context: Context, changes: readonly Change[]): void {
  const lines = formatLookFirst(changes, getTextStyle(context));
  if (lines.length > 0) context.out.write(joinLines(lines));
}

/** Prints changes as text, and then the "Look first" block. */
export function printAlarm(context: Context, changes: readonly Change[], isRevision?: boolean): void {
  context.out.write(formatChangesForOutput(context, changes, { isRevision }));
  printLookFirst(context, changes);
}

/** Lists what a first run has trusted. With SARIF the list goes to stderr, and with JSON or Markdown it is omitted. */
export function printFirstRun(context: Context, report: Report): void {
  const { args, out, err, host } = context;
  const stream = { text: out, sarif: err }[getFormat(args)];
  if (!stream) return;
  const style = { ...getTextStyle(context), isFirstRun: true };
  const toChange = (entry: ScannedEntry): Change => ({
    change: "ADDED",
    entry,
    now: entry,
    assessment: entry.assessment,
  });
  const list = printsOverview(context)
    ? formatOverview(groupChanges(context, report.entries.map(toChange)), style)
    : formatEntries(report.entries, style);
  stream.write(formatFirstRun(report, toSafePath(baselinePath(host.dataDirectory())), list, style));
}

function formatSarif({ host: { machine }, args, version }: Context, report: Report): string {
  const folder = report.isRevision ? undefined : resolveUserPath(machine, args.operands[0] ?? ".");
  const root = folder && (createWorkTreeFinder(machine)(folder)?.root ?? folder);
  return formatSarifReport(report, { version, root, home: machine.home });
}

/** Prints the result of `check` or `diff`. */
export function printChanges(context: Context, report: Report): void {
  const { args, out } = context;
  const format = getFormat(args);
  if (format === "json") printJson(context, report);
  else if (format === "markdown") out.write(formatMarkdownReport(report));
  else if (format === "sarif") out.write(formatSarif(context, report));
  else if (report.changes.length > 0) printAlarm(context, report.changes, report.isRevision);
}

export function printFilesRead(context: Context, fileCount: number, { entries }: Report): void {
  printVerbose(
    context,
    `${formatCount(fileCount, "file")} read, ${formatCount(entries.length, "entry", "entries")}.\n`,
  );
}

/** With `--json`, a command that fails still prints a report, so that a script always gets JSON. */
export function printErrorReport(context: Context, message: string): void {
  if (getFormat(context.args) === "json") printJson(context, createErrorReport(redactMessage(message)));
}
