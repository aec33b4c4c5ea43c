import { updateChecked } from "../baseline/checked.ts";
import { saveLatest } from "../baseline/latest.ts";
import { baselinePath, hasHadBaseline, loadBaseline, unlessCorrupt, updateBaseline } from "../baseline/store.ts";
import { acceptanceBy, takeIn } from "../baseline/take-in.ts";
import { changesOf, compare } from "../entries/compare.ts";
import { safePath } from "../entries/safe.ts";
import { scopesById } from "../entries/scopes.ts";
import type { ScopeDiff } from "../model/change.ts";
import type { Entry } from "../model/entry.ts";
import type { Remembered } from "../model/remembered.ts";
import type { Snapshot } from "../model/snapshot.ts";
import { reportJson } from "../output/json.ts";
import { errorReport, reportOf } from "../output/report.ts";
import { firstRunText } from "../output/text.ts";
import { formatOf } from "./arguments.ts";
import type { Command, Context } from "./command.ts";
import { acceptHint, patchHint, warnOfGone } from "./hints.ts";
import { printChanges, printErrorReport, printFilesRead, styleOf } from "./printing.ts";
import { comparerFor } from "./standing.ts";
import { survey } from "./survey.ts";
import { safeMessage, warn } from "./warnings.ts";

/** Records the first baseline. If another run has just done so, that one is given back to compare with. */
async function record(context: Context, data: string, scan: Snapshot): Promise<Remembered | undefined> {
  const accepted = acceptanceBy(await context.machine.userName());
  const tell = (message: string): void => warn(context, message);
  return updateBaseline(data, tell, (loaded, save) => {
    if (!loaded) save({ scopes: takeIn(compare({ scopes: [] }, scan), accepted, () => true), repositories: [] });
    return unlessCorrupt(loaded);
  });
}

/** Picks the entries that the baseline does not have. */
function newTo({ scopes }: Snapshot): (entry: Entry) => boolean {
  const ids = new Set<string>();
  for (const { entries } of scopes) for (const { id } of entries) ids.add(id);
  return ({ id }) => !ids.has(id);
}

/** The folders that are quiet though the baseline does not have them, and that this run did not only sweep. */
function unremembered(baseline: Snapshot, diffs: ScopeDiff[], swept: string[]): string[] {
  const known = new Set([...scopesById(baseline).keys(), ...swept]);
  return diffs.flatMap(({ after: { scope }, changes }) =>
    scope.kind === "folder" && changes.length === 0 && !known.has(scope.id) ? [scope.id] : [],
  );
}

async function run(context: Context): Promise<0 | 1> {
  const { args } = context;
  const data = context.dataDirectory();
  const loaded = loadBaseline(data);
  // A checkout may be compared with another branch's state, in which any entry may be new.
  const keeps = loaded && (loaded.repositories.length > 0 ? () => true : newTo(loaded));
  const { scan, gone, checked } = await survey(context, loaded, { keeps });
  const baseline = loaded ?? (await record(context, data, scan));
  const comparer = await comparerFor(context, scan, Boolean(baseline?.repositories.length));
  const { before, diffs } = baseline ? comparer.against(baseline) : { before: scan, diffs: [] };
  const changes = changesOf(diffs);
  const report = reportOf(!baseline ? "recorded" : changes.length > 0 ? "changed" : "match", scan, changes);
  if (args.flags.has("--all")) report.gone = gone.map(safePath);
  // Where the report cannot be written, nor can the list, and one warning is enough.
  const warning =
    saveLatest(data, reportJson(report, true)) ??
    (baseline && updateChecked(data, unremembered(baseline, diffs, checked)));
  if (warning) warn(context, warning);
  warnOfGone(context, gone);
  if (!baseline) {
    const stream = formatOf(args) === "text" ? context.out : formatOf(args) === "sarif" ? context.err : undefined;
    stream?.write(firstRunText(report, safePath(baselinePath(data)), styleOf(context)));
  }
  await printChanges(context, report, scan, { snapshot: before });
  printFilesRead(context, scan.filesRead, report);
  if (changes.length === 0) return 0;
  const hasScripts = changes.some(({ now }) => now?.type === "script");
  const skipHint = hasScripts ? (await import("./skip-hint.ts")).skipHint(context, scan, changes) : "";
  context.err.write(patchHint(context, changes) + skipHint + acceptHint(context));
  return 1;
}

export const command: Command = {
  name: "check",
  operands: "[folder…]",
  summary: "Compare with the baseline, and speak only if something differs",
  details:
    "Reads your user settings and the folders named or, with none, the current folder and its parents up to the\n" +
    "root of its git work tree. The first run records what is there. Exits 1 on a difference.",
  flags: ["--deep", "--no-deep", "--all", "--patch", "--verbose", "--format", "--json"],
  formats: ["text", "json", "sarif", "markdown"],
  run,
  failed(context, message) {
    printErrorReport(context, message);
    const data = context.dataDirectory();
    saveLatest(data, reportJson(errorReport(safeMessage(message), hasHadBaseline(data))));
  },
};
