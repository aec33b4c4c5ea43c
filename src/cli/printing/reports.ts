// Prints a report in the format and the style that were asked for.

import { isAllInLines } from "../../compare/differences.ts";
import type { Before, Wanted } from "../../evidence/evidence.ts";
import { isAbsolute } from "../../machine/paths.ts";
import { workTreesOn } from "../../machine/work-tree.ts";
import type { Change } from "../../model/change.ts";
import type { Entry } from "../../model/entry.ts";
import type { Safe } from "../../model/safe.ts";
import { reportJson } from "../../output/json.ts";
import { counted, isFoldable } from "../../output/phrases.ts";
import { errorReport, type Maker, type Report } from "../../output/report.ts";
import { changesText, firstRunText, type TextStyle } from "../../output/text.ts";
import { safePath } from "../../redact/safe.ts";
import { pluginOf } from "../../scan/entries/sources.ts";
import type { Scan } from "../../scan/scan.ts";
import { baselinePath } from "../../store/data-files.ts";
import { realPathOf } from "../../workflows/user-paths.ts";
import { formatOf } from "../invocation/arguments.ts";
import type { Context } from "../invocation/command.ts";
import { safeMessage } from "./warnings.ts";

/** An alarm with more changes than this is large. */
const LARGE = 10;

export function styleOf({ machine, args, out }: Context): TextStyle {
  const colour = !machine.env("NO_COLOR") && machine.env("TERM") !== "dumb" && out.isTerminal();
  return { colour, verbose: args.flags.has("--verbose") };
}

export function makerOf({ version, machine }: Context): Maker {
  return { version, hostname: safePath(machine.hostName()), platform: machine.platform };
}

export function printJson(context: Context, report: Report): void {
  for (const piece of reportJson(report, makerOf(context))) context.out.write(piece);
}

/** Gives the name of the plugin or repository that an entry is in. */
export function groupNamer({ machine }: Context): (entry: Entry) => Safe {
  const workTreeOf = workTreesOn(machine);
  return (entry) => {
    const { scope } = entry;
    const named = { user: "your user settings", ".": "the repository" }[scope as string];
    return pluginOf(entry) ?? safePath(named ?? (isAbsolute(scope) ? workTreeOf(scope)?.root : undefined) ?? scope);
  };
}

/** On a terminal, a large alarm is grouped and folded. Piped, it never is. */
export async function alarmText(context: Context, changes: readonly Change[], isRevision?: boolean): Promise<string> {
  const { args, out } = context;
  const style = { ...styleOf(context), isRevision };
  if (changes.length <= LARGE || !out.isTerminal()) return changesText(changes, style);
  const { groupedText, groupsOf } = await import("../../output/groups.ts");
  return groupedText(groupsOf(changes, groupNamer(context)), style, !style.verbose && !args.flags.has("--patch"));
}

/** What a first run has trusted. It stays out of a format that has no room for it. */
export function printFirstRun(context: Context, report: Report): void {
  const { args, out, err, dataDirectory } = context;
  const stream = { text: out, sarif: err }[formatOf(args)];
  const style = styleOf(context);
  const isLarge = report.entries.filter(isFoldable).length > LARGE;
  const foldsScripts = isLarge && out.isTerminal() && !style.verbose;
  stream?.write(firstRunText(report, safePath(baselinePath(dataDirectory())), style, foldsScripts));
}

/** Each change with the evidence that was asked for. */
export async function withEvidence(
  { args }: Context,
  changes: Change[],
  scan: Scan,
  before: Before,
): Promise<Change[]> {
  const format = formatOf(args);
  const wanted: Wanted = {
    patch: args.flags.has("--patch"),
    extent: format === "markdown" ? "brief" : args.flags.has("--verbose") ? "whole" : "long",
    firstLine: format === "sarif",
  };
  if (!changes.some((change) => wanted.patch || wanted.firstLine || !isAllInLines(change))) return changes;
  return changes.map(await (await import("../../evidence/evidence.ts")).evidenceFinder(before, scan, wanted));
}

/** The result of `check` or `diff`. */
export async function printChanges(context: Context, report: Report): Promise<void> {
  const { machine, args, out, version } = context;
  const { isRevision } = report;
  const format = formatOf(args);
  if (format === "json") printJson(context, report);
  else if (format === "markdown") out.write((await import("../../output/markdown.ts")).reportMarkdown(report));
  else if (format === "sarif") {
    const folder = isRevision ? undefined : realPathOf(machine, args.operands[0] ?? ".");
    const root = folder && (workTreesOn(machine)(folder)?.root ?? folder);
    out.write((await import("../../output/sarif.ts")).reportSarif(report, { version, root, home: machine.home }));
  } else if (report.changes.length > 0) out.write(await alarmText(context, report.changes, isRevision));
}

/** What `--verbose` adds. It stays out of a format that a program reads. */
export function printAside({ args, out, err }: Context, text: string): void {
  if (args.flags.has("--verbose")) (formatOf(args) === "text" ? out : err).write(text);
}

export function printFilesRead(context: Context, files: number, { entries }: Report): void {
  printAside(context, `${counted(files, "file")} read, ${counted(entries.length, "entry", "entries")}.\n`);
}

/** Under `--json`, a command that gives no answer still prints a report. */
export function printErrorReport(context: Context, message: string): void {
  if (formatOf(context.args) === "json") printJson(context, errorReport(safeMessage(message)));
}
