// Small steps that several commands take.

import type { Acceptance } from "../baseline/baseline.ts";
import { NOTE_LENGTH } from "../baseline/baseline.ts";
import { dataDirectory } from "../baseline/location.ts";
import { baselinePath, hasHadBaseline } from "../baseline/store.ts";
import { type Safe, safe } from "../entries/safe.ts";
import type { Scan } from "../entries/scan.ts";
import { workTreeRoot } from "../machine/work-tree.ts";
import { counted } from "../output/phrases.ts";
import { shellWord } from "../output/quoting.ts";
import { type Report, reportJson } from "../output/report.ts";
import { changesText, type TextStyle } from "../output/text.ts";
import { formatOf } from "./arguments.ts";
import type { Context } from "./command.ts";
import { realPathOf } from "./targets.ts";

export function dataOf({ machine, args, clone }: Context): string {
  return dataDirectory(machine, args.flags.get("--data-dir"), clone);
}

export function safeMessage(message: string): Safe {
  return safe(message, 4000);
}

export function warn({ err }: Pick<Context, "err">, message: string): void {
  err.write(`gledach-snare: ${safeMessage(message)}\n`);
}

/** A command line for the user to run, with the data directory that this run was given. */
export function commandLine({ program, args, machine }: Context, ...words: string[]): string {
  const data = args.flags.get("--data-dir");
  const [name = "", ...rest] = words;
  const all = [...program, name, ...(data === undefined ? [] : ["--data-dir", data]), ...rest];
  return all.map((word) => shellWord(word, machine.platform)).join(" ");
}

export function warnOfGone(context: Context, gone: string[]): void {
  for (const folder of gone) {
    context.err.write(
      `gledach-snare: a remembered folder is gone; to drop it, run: ${commandLine(context, "forget", folder)}\n`,
    );
  }
}

/** To be called when there is no baseline, before a new one is written. */
export function warnIfVanished(context: Context, data: string): void {
  if (!hasHadBaseline(data)) return;
  warn(
    context,
    `${baselinePath(data)} has vanished, though latest.json shows an earlier run. Whatever changed since then is being trusted unseen`,
  );
}

export async function acceptance({ machine, args }: Context): Promise<Acceptance> {
  const note = args.flags.get("--note");
  return {
    at: safe(new Date().toISOString()),
    by: safe(await machine.userName()),
    note: note ? safe(note, NOTE_LENGTH) : undefined,
  };
}

export function styleOf({ machine, args, out }: Context): TextStyle {
  const colour = !machine.env("NO_COLOR") && machine.env("TERM") !== "dumb" && out.isTerminal();
  return { colour, verbose: args.flags.has("--verbose") };
}

/** Prints the result of `check` or `diff` in the format that was asked for. */
export async function printChanges(context: Context, report: Report, sourcesAreRelative: boolean): Promise<void> {
  const { machine, args, out, version } = context;
  const format = formatOf(args);
  if (format === "json") out.write(reportJson(report));
  else if (format === "markdown") out.write((await import("../output/markdown.ts")).reportMarkdown(report));
  else if (format === "sarif") {
    const folder = sourcesAreRelative ? undefined : realPathOf(machine, args.operands[0] ?? ".");
    const root = folder && (workTreeRoot(machine, folder) ?? folder);
    out.write((await import("../output/sarif.ts")).reportSarif(report, { version, root, home: machine.home }));
  } else if (report.changes.length > 0) out.write(changesText(report.changes, styleOf(context)));
}

export function printFilesRead({ args, out, err }: Context, scans: Scan[], entries: number): void {
  if (!args.flags.has("--verbose")) return;
  const files = scans.reduce((sum, scan) => sum + scan.filesRead(), 0);
  (formatOf(args) === "text" ? out : err).write(
    `${counted(files, "file")} read, ${counted(entries, "entry", "entries")}.\n`,
  );
}

export function errorReport(message: string, hadBaseline?: boolean): string {
  return reportJson({
    status: "error",
    deep: false,
    scopes: [],
    seen: [],
    changes: [],
    error: safeMessage(message),
    hadBaseline,
  });
}

/** Under `--json`, a command that gives no answer still prints a report. */
export function printErrorReport({ args, out }: Context, message: string): void {
  if (formatOf(args) === "json") out.write(errorReport(message));
}
