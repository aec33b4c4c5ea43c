// Prints reports and changes in the requested format, with colours and folding on a terminal.

import { isAbsolute } from "../../machine/paths.ts";
import { workTreesOn } from "../../machine/work-tree.ts";
import type { Change } from "../../model/change.ts";
import type { Entry } from "../../model/entry.ts";
import type { Safe } from "../../model/safe.ts";
import { type ChangeGroup, groupedText, groupsOf } from "../../output/groups.ts";
import { reportJson } from "../../output/json.ts";
import { reportMarkdown } from "../../output/markdown.ts";
import { counted, isFoldable } from "../../output/phrases.ts";
import { errorReport, type Maker, type Report } from "../../output/report.ts";
import { reportSarif } from "../../output/sarif.ts";
import { changesText, firstRunText, type TextStyle } from "../../output/text.ts";
import { safePath } from "../../redact/safe.ts";
import { pluginOf } from "../../scan/entries/sources.ts";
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

export function getReportMaker({ version, host: { machine } }: Context): Maker {
  return { version, hostname: safePath(machine.hostName()), platform: machine.platform };
}

export function printJson(context: Context, report: Report): void {
  for (const piece of reportJson(report, getReportMaker(context))) context.out.write(piece);
}

/** Groups changes by the plugin or repository that they are in. */
export function groupChanges({ host }: Context, changes: readonly Change[]): ChangeGroup[] {
  const findWorkTree = workTreesOn(host.machine);
  const getGroupName = (entry: Entry): Safe => {
    const { scope } = entry;
    const fixedName = { user: "your user settings", ".": "the repository" }[scope as string];
    return (
      pluginOf(entry) ?? safePath(fixedName ?? (isAbsolute(scope) ? findWorkTree(scope)?.root : undefined) ?? scope)
    );
  };
  return groupsOf(changes, getGroupName);
}

/** A long list is grouped and folded on a terminal. Piped output always has every change. */
export function formatChanges(context: Context, changes: readonly Change[], isRevision?: boolean): string {
  const { args, out } = context;
  const style = { ...getTextStyle(context), isRevision };
  if (changes.length <= MAX_UNFOLDED || !out.isTerminal()) return changesText(changes, style);
  return groupedText(groupChanges(context, changes), style, !style.verbose && !args.flags.has("--patch"));
}

/** Lists what a first run has trusted. With SARIF the list goes to stderr, and with JSON or Markdown it is omitted. */
export function printFirstRun(context: Context, report: Report): void {
  const { args, out, err, host } = context;
  const stream = { text: out, sarif: err }[getFormat(args)];
  const style = getTextStyle(context);
  const isLong = report.entries.filter(isFoldable).length > MAX_UNFOLDED;
  const foldsScripts = isLong && out.isTerminal() && !style.verbose;
  stream?.write(firstRunText(report, safePath(baselinePath(host.dataDirectory())), style, foldsScripts));
}

function formatSarif({ host: { machine }, args, version }: Context, report: Report): string {
  const folder = report.isRevision ? undefined : resolveUserPath(machine, args.operands[0] ?? ".");
  const root = folder && (workTreesOn(machine)(folder)?.root ?? folder);
  return reportSarif(report, { version, root, home: machine.home });
}

/** Prints the result of `check` or `diff`. */
export function printChanges(context: Context, report: Report): void {
  const { args, out } = context;
  const format = getFormat(args);
  if (format === "json") printJson(context, report);
  else if (format === "markdown") out.write(reportMarkdown(report));
  else if (format === "sarif") out.write(formatSarif(context, report));
  else if (report.changes.length > 0) out.write(formatChanges(context, report.changes, report.isRevision));
}

export function printFilesRead(context: Context, fileCount: number, { entries }: Report): void {
  printVerbose(context, `${counted(fileCount, "file")} read, ${counted(entries.length, "entry", "entries")}.\n`);
}

/** With `--json`, a command that fails still prints a report, so that a script always gets JSON. */
export function printErrorReport(context: Context, message: string): void {
  if (getFormat(context.args) === "json") printJson(context, errorReport(redactMessage(message)));
}
