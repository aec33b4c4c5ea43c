// Prints a report in the format and the style that were asked for.
import { workTreesOn } from "../machine/work-tree.ts";
import { reportJson } from "../output/json.ts";
import { counted } from "../output/phrases.ts";
import { errorReport, type Report } from "../output/report.ts";
import { changesText, type TextStyle } from "../output/text.ts";
import { formatOf } from "./arguments.ts";
import type { Context } from "./command.ts";
import { realPathOf } from "./folders.ts";
import { safeMessage } from "./warnings.ts";

export function styleOf({ machine, args, out }: Context): TextStyle {
  const colour = !machine.env("NO_COLOR") && machine.env("TERM") !== "dumb" && out.isTerminal();
  return { colour, verbose: args.flags.has("--verbose") };
}

export function printJson({ out }: Context, report: Report): void {
  for (const piece of reportJson(report)) out.write(piece);
}

/** The result of `check` or `diff`. */
export async function printChanges(context: Context, report: Report, sourcesAreRelative: boolean): Promise<void> {
  const { machine, args, out, version } = context;
  const format = formatOf(args);
  if (format === "json") printJson(context, report);
  else if (format === "markdown") out.write((await import("../output/markdown.ts")).reportMarkdown(report));
  else if (format === "sarif") {
    const folder = sourcesAreRelative ? undefined : realPathOf(machine, args.operands[0] ?? ".");
    const root = folder && (workTreesOn(machine)(folder)?.root ?? folder);
    out.write((await import("../output/sarif.ts")).reportSarif(report, { version, root, home: machine.home }));
  } else if (report.changes.length > 0) out.write(changesText(report.changes, styleOf(context)));
}

export function printFilesRead({ args, out, err }: Context, files: number, { entries }: Report): void {
  if (!args.flags.has("--verbose")) return;
  const stream = formatOf(args) === "text" ? out : err;
  stream.write(`${counted(files, "file")} read, ${counted(entries.length, "entry", "entries")}.\n`);
}

/** Under `--json`, a command that gives no answer still prints a report. */
export function printErrorReport(context: Context, message: string): void {
  if (formatOf(context.args) === "json") printJson(context, errorReport(safeMessage(message)));
}
