// Prints reports and changes in the requested format, with colours and folding on a terminal.

import { isAbsolute } from "../../machine/paths.ts";
import { createWorkTreeFinder } from "../../machine/work-tree.ts";
import type { Change } from "../../model/change.ts";
import type { Entry } from "../../model/entry.ts";
import type { Safe } from "../../model/safe.ts";
import { type ChangeGroup, formatChangeGroups, groupChangesByPluginOrFolder } from "../../output/groups.ts";
import { formatJsonReport } from "../../output/json.ts";
import { formatMarkdownReport } from "../../output/markdown.ts";
import { formatCount, isFoldable } from "../../output/phrases.ts";
import { createErrorReport, type Report, type ReportProducer } from "../../output/report.ts";
import { formatSarifReport } from "../../output/sarif.ts";
import { formatChanges, formatFirstRun, type TextStyle } from "../../output/text.ts";
import { toSafePath } from "../../redact/safe.ts";
import { getPluginName } from "../../scan/entries/sources.ts";
import { baselinePath } from "../../store/data-files.ts";
import { redactMessage } from "../../workflows/reports/messages.ts";
import { resolveUserPath } from "../../workflows/user-paths.ts";
import type { Context } from "../invocation/command.ts";
import { getFormat } from "../invocation/options.ts";
import { printVerbose } from "./warnings.ts";

/** On a terminal, a longer list of changes or scripts is grouped and folded. */
const MAX_UNFOLDED = 10;

export function getTextStyle({ host: { machine }, args, out }: Context): TextStyle {
  const colour = !machine.env("NO_COLOR") && machine.env("TERM") !== "dumb" && out.isTerminal();
  return { colour, verbose: args.flags.has("--verbose") };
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

/** A long list is grouped and folded on a terminal. Piped output always has every change. */
export function formatChangesForOutput(context: Context, changes: readonly Change[], isRevision?: boolean): string {
  const { args, out } = context;
  const style = { ...getTextStyle(context), isRevision };
  if (changes.length <= MAX_UNFOLDED || !out.isTerminal()) return formatChanges(changes, style);
  return formatChangeGroups(groupChanges(context, changes), style, !style.verbose && !args.flags.has("--patch"));
}

/** Lists what a first run has trusted. With SARIF the list goes to stderr, and with JSON or Markdown it is omitted. */
export function printFirstRun(context: Context, report: Report): void {
  const { args, out, err, host } = context;
  const stream = { text: out, sarif: err }[getFormat(args)];
  const style = getTextStyle(context);
  const isLong = report.entries.filter(isFoldable).length > MAX_UNFOLDED;
  const foldsScripts = isLong && out.isTerminal() && !style.verbose;
  stream?.write(formatFirstRun(report, toSafePath(baselinePath(host.dataDirectory())), style, foldsScripts));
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
  else if (report.changes.length > 0) out.write(formatChangesForOutput(context, report.changes, report.isRevision));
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
