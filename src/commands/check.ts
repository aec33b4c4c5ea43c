import type { Baseline } from "../baseline/baseline.ts";
import { changesOf, compare } from "../baseline/compare.ts";
import { baselinePath, hasHadBaseline, loadBaseline, saveLatest, updateBaseline } from "../baseline/store.ts";
import { takeIn } from "../baseline/take-in.ts";
import { safePath } from "../entries/safe.ts";
import type { Scan } from "../entries/scan.ts";
import { reportJson, reportOf } from "../output/report.ts";
import { firstRunText } from "../output/text.ts";
import { formatOf } from "./arguments.ts";
import type { Command, Context } from "./command.ts";
import {
  acceptance,
  commandLine,
  dataOf,
  errorReport,
  printChanges,
  printErrorReport,
  printFilesRead,
  styleOf,
  warn,
  warnIfVanished,
  warnOfGone,
} from "./steps.ts";
import { survey } from "./targets.ts";

/** Records the first baseline. If another run has just done so, that one is given back to compare with. */
async function record(context: Context, data: string, scan: Scan): Promise<Baseline | undefined> {
  const accepted = await acceptance(context);
  return updateBaseline(data, ({ save }) => {
    const existing = loadBaseline(data);
    if (existing) return existing;
    const baseline: Baseline = new Map();
    takeIn(baseline, compare(baseline, scan), accepted, () => true);
    warnIfVanished(context, data);
    save(baseline);
    return undefined;
  });
}

function acceptHint(context: Context): string {
  const { flags, operands } = context.args;
  const repeated = (["--deep", "--no-deep", "--all"] as const).filter((flag) => flags.has(flag));
  const folders = operands.map((folder) => (folder.startsWith("-") ? `./${folder}` : folder));
  const also = flags.has("--no-deep") ? " and stop watching deeply" : "";
  return `To trust these changes${also}, run: ${commandLine(context, "accept", ...repeated, ...folders)}\n`;
}

async function run(context: Context): Promise<0 | 1> {
  const data = dataOf(context);
  const loaded = loadBaseline(data);
  const { scan, gone } = await survey(context, loaded);
  const baseline = loaded ?? (await record(context, data, scan));
  const changes = baseline ? changesOf(compare(baseline, scan)) : [];
  const report = reportOf(!baseline ? "recorded" : changes.length > 0 ? "changed" : "match", scan, changes);
  if (context.args.flags.has("--all")) report.gone = gone.map(safePath);
  const warning = saveLatest(data, reportJson(report));
  if (warning) warn(context, warning);
  warnOfGone(context, gone);
  if (!baseline) {
    const stream =
      formatOf(context.args) === "text" ? context.out : formatOf(context.args) === "sarif" ? context.err : undefined;
    stream?.write(firstRunText(report.seen, safePath(baselinePath(data)), styleOf(context)));
  }
  await printChanges(context, report, false);
  printFilesRead(context, [scan], report.seen.length);
  if (changes.length === 0) return 0;
  context.err.write(acceptHint(context));
  return 1;
}

export const command: Command = {
  name: "check",
  operands: "[folder…]",
  summary: "Compare with the baseline, and speak only if something differs",
  details:
    "Reads your user settings and the folders named or, with none, the current folder and its parents up to the\n" +
    "root of its git work tree. The first run records what is there. Exits 1 on a difference.",
  flags: ["--deep", "--no-deep", "--all", "--verbose", "--format", "--json"],
  formats: ["text", "json", "sarif", "markdown"],
  run,
  failed(context, message) {
    printErrorReport(context, message);
    const data = dataOf(context);
    saveLatest(data, errorReport(message, hasHadBaseline(data)));
  },
};
