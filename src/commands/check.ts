import { saveLatest } from "../baseline/latest.ts";
import { baselinePath, hasHadBaseline, loadBaseline, unlessCorrupt, updateBaseline } from "../baseline/store.ts";
import { acceptanceBy, takeIn } from "../baseline/take-in.ts";
import { changesOf, compare } from "../entries/compare.ts";
import { safePath } from "../entries/safe.ts";
import { withTwins } from "../entries/twins.ts";
import type { Snapshot } from "../model/snapshot.ts";
import { reportJson } from "../output/json.ts";
import { errorReport, reportOf } from "../output/report.ts";
import { firstRunText } from "../output/text.ts";
import { formatOf } from "./arguments.ts";
import type { Command, Context } from "./command.ts";
import { acceptHint, warnOfGone } from "./hints.ts";
import { printChanges, printErrorReport, printFilesRead, styleOf } from "./printing.ts";
import { survey } from "./survey.ts";
import { safeMessage, warn } from "./warnings.ts";

/** Records the first baseline. If another run has just done so, that one is given back to compare with. */
async function record(context: Context, data: string, scan: Snapshot): Promise<Snapshot | undefined> {
  const accepted = acceptanceBy(await context.machine.userName());
  const tell = (message: string): void => warn(context, message);
  return updateBaseline(data, tell, (loaded, save) => {
    const empty = { scopes: [] };
    if (!loaded) save(takeIn(empty, compare(empty, scan), accepted, () => true));
    return unlessCorrupt(loaded);
  });
}

async function run(context: Context): Promise<0 | 1> {
  const data = context.dataDirectory();
  const loaded = loadBaseline(data);
  const { scan, gone } = await survey(context, loaded);
  const baseline = loaded ?? (await record(context, data, scan));
  const changes = baseline ? changesOf(withTwins(context.machine, baseline, compare(baseline, scan))) : [];
  const report = reportOf(!baseline ? "recorded" : changes.length > 0 ? "changed" : "match", scan, changes);
  if (context.args.flags.has("--all")) report.gone = gone.map(safePath);
  const warning = saveLatest(data, reportJson(report));
  if (warning) warn(context, warning);
  warnOfGone(context, gone);
  if (!baseline) {
    const stream =
      formatOf(context.args) === "text" ? context.out : formatOf(context.args) === "sarif" ? context.err : undefined;
    stream?.write(firstRunText(report.entries, safePath(baselinePath(data)), styleOf(context)));
  }
  await printChanges(context, report, false);
  printFilesRead(context, scan.filesRead, report);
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
    const data = context.dataDirectory();
    saveLatest(data, reportJson(errorReport(safeMessage(message), hasHadBaseline(data))));
  },
};
