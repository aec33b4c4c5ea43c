// The `find` command.

import { UserError } from "../../machine/errors.ts";
import { formatCount } from "../../output/phrases.ts";
import { formatHits } from "../../output/text.ts";
import { type DiskSearch, reportHits, searchDisk } from "../../workflows/inspect/find.ts";
import { type BranchSearch, searchAllBranches } from "../../workflows/revisions/search-branches.ts";
import type { Command, Context } from "../invocation/command.ts";
import { getFormat, toScopeOptions } from "../invocation/options.ts";
import { warnOfMissingFolders } from "../printing/hints.ts";
import { createScanObserver, startProgress } from "../printing/observers.ts";
import { getTextStyle, printErrorReport, printJson } from "../printing/reports.ts";
import { printVerbose, warn, warnMany } from "../printing/warnings.ts";

async function searchBranchesWithProgress(context: Context, disk: DiskSearch): Promise<BranchSearch> {
  let status = "";
  const progress = startProgress(context, () => status);
  const branches = await searchAllBranches(disk, ({ treeCount, repositoryCount, rootCount }) => {
    status = `Searching branches: ${formatCount(treeCount, "tree")} in ${repositoryCount} of ${rootCount}`;
    progress.show(treeCount);
  });
  progress.clear();
  warnMany(context, branches.warnings);
  if (branches.rootCount === 0) warn(context, "no branches were searched: there is no git repository here");
  return branches;
}

function formatStatistics({ scan }: DiskSearch, branches: BranchSearch | undefined, hitCount: number): string {
  const trees = branches
    ? ` and ${formatCount(branches.treeCount, "tree")} in ${formatCount(branches.repositoryCount, "repository", "repositories")}`
    : "";
  return `${formatCount(scan.filesRead, "file")} read${trees}, ${formatCount(hitCount, "hit")}.\n`;
}

async function run(context: Context): Promise<0 | 1 | 2> {
  const { host, args, out, err } = context;
  const [text, ...folders] = args.operands;
  if (text === undefined) throw new UserError("find needs the text to look for, as in: find example.invalid");
  const disk = await searchDisk(host, text, { ...toScopeOptions(args), folders }, createScanObserver(context));
  warnOfMissingFolders(context, disk.selection.missing);
  const gapWarnings = disk.unsearched.map(({ source, cause }) => `${source} was not searched in full: ${cause}`);
  warnMany(context, gapWarnings);
  const branches = args.flags.has("--branches") ? await searchBranchesWithProgress(context, disk) : undefined;

  const { report, hits, partlyFollowed, failure } = reportHits(host, disk, branches);
  if (getFormat(args) === "json") printJson(context, report);
  else out.write(formatHits(hits, getTextStyle(context)));
  warnMany(context, partlyFollowed);
  warn(context, failure);
  if (hits.length === 0 && !failure && out.isTerminal()) err.write("No match in anything that runs automatically.\n");
  printVerbose(context, formatStatistics(disk, branches, hits.length));
  return hits.length > 0 ? 1 : failure ? 2 : 0;
}

export const command: Command = {
  name: "find",
  operands: "TEXT [folder…]",
  summary: "Search everything that runs automatically for a text, path or SHA-256",
  details:
    "Reads your user settings and the folders as --deep does, and searches commands, URLs, names, paths and the " +
    "scripts that hooks run. The search ignores letter case. It needs no baseline and writes nothing. Exits 1 if " +
    "there is a match, and 2 if there is none but something could not be read.",
  examples: [["gledach-snare find example.invalid -r --branches ~", "Search every branch of every clone for a host"]],
  flags: ["--recursive", "--branches", "--all", "--verbose", "--format", "--json"],
  formats: ["text", "json"],
  run,
  onFailure: printErrorReport,
};
