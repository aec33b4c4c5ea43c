import { UserError } from "../../machine/errors.ts";
import type { Baseline } from "../../model/baseline.ts";
import { counted, partlyFollowed } from "../../output/phrases.ts";
import { reportOf } from "../../output/report.ts";
import { hitsText } from "../../output/text.ts";
import { safePath } from "../../redact/safe.ts";
import { entriesOf } from "../../scan/entries/order.ts";
import { hitsIn } from "../../search/hits.ts";
import { matcherFor } from "../../search/matcher.ts";
import { CorruptBaseline, loadEvenIfCorrupt } from "../../store/store.ts";
import { maskerFor } from "../../workflows/reports/mask-digests.ts";
import { scanSelectedScopes } from "../../workflows/scopes/scan-scopes.ts";
import { formatOf } from "../invocation/arguments.ts";
import type { Command, Context } from "../invocation/command.ts";
import { warnOfGone } from "../printing/hints.ts";
import { printAside, printErrorReport, printJson, styleOf } from "../printing/reports.ts";
import { safeMessage, warn, warnOfEach } from "../printing/warnings.ts";

/** It only adds the folders that are remembered, so one that cannot be read stops nothing but `--all`. */
function baselineIfAny({ args, dataDirectory }: Context): Baseline | undefined {
  try {
    const loaded = loadEvenIfCorrupt(dataDirectory());
    if (loaded instanceof CorruptBaseline) throw loaded;
    return loaded;
  } catch (error) {
    if (error instanceof UserError && !args.flags.has("--all")) return undefined;
    throw error;
  }
}

async function run(given: Context): Promise<0 | 1 | 2> {
  const [text, ...operands] = given.args.operands;
  if (text === undefined) throw new UserError("find needs the text to look for, as in: find example.invalid");
  const context = {
    ...given,
    machine: { ...given.machine, presumesInstalled: true },
    args: { ...given.args, operands },
  };
  const { args, out } = context;
  const matcher = matcherFor(text);
  const surveyed = await scanSelectedScopes(context, baselineIfAny(context), { isExhaustive: true, keeps: () => true });
  const { scan, gone, unopened = [] } = surveyed;
  const onDisk = hitsIn(scan, matcher);
  warnOfGone(context, gone);
  warnOfEach(
    context,
    onDisk.unread.map(({ source, cause }) => `${source} was not searched in full: ${cause}`),
  );
  const {
    hits: found,
    failed,
    summary,
  } = args.flags.has("--branches")
    ? await (await import("../../workflows/revisions/search-branches.ts")).withBranches(
        context,
        surveyed,
        onDisk.hits,
        matcher,
      )
    : { hits: onDisk.hits, failed: [], summary: "" };
  const mask = maskerFor(context, [scan]);
  // A hit that is only on a branch is in a committed file.
  const hits = found.map((hit) => (hit.entry.scope === "." ? hit : { ...hit, entry: mask.entry(hit.entry) }));
  const unsearched = [...[...unopened, ...failed].map(safePath), ...onDisk.unread.map(({ source }) => source)];
  const failure =
    hits.length === 0 && unsearched.length > 0
      ? `nothing was found, but ${counted(unsearched.length, "place")} could not be searched in full`
      : undefined;
  const partly = hits.length === 0 ? partlyFollowed(entriesOf(scan)) : [];
  if (formatOf(args) === "json") {
    printJson(context, {
      ...reportOf(failure ? "error" : "listed", scan),
      entries: hits.map(({ entry }) => entry),
      hits: new Map(hits.map((hit) => [hit.entry, hit])),
      unsearched,
      partlyFollowed: partly.length > 0 ? partly.map(safeMessage) : undefined,
      error: failure === undefined ? failure : safeMessage(failure),
    });
  } else out.write(hitsText(hits, styleOf(context)));
  warnOfEach(context, partly);
  if (failure) warn(context, failure);
  printAside(context, `${counted(scan.filesRead, "file")} read${summary}, ${counted(hits.length, "hit")}.\n`);
  return hits.length > 0 ? 1 : failure ? 2 : 0;
}

export const command: Command = {
  name: "find",
  operands: "TEXT [folder…]",
  summary: "Search all that runs by itself for a text, a path or a SHA-256",
  details:
    "Reads your user settings and the folders deeply: whole commands, URLs, names, paths, and the scripts that are\n" +
    "reached. Letter case does not count. It needs no baseline and writes nothing. Exits 1 on a hit and, with none,\n" +
    "2 if something could not be read.",
  flags: ["--recursive", "--branches", "--all", "--verbose", "--format", "--json"],
  formats: ["text", "json"],
  run,
  failed: printErrorReport,
};
