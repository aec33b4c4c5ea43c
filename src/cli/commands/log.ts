// The `log` command.

import type { LoggedCommit } from "../../model/search.ts";
import { formatCount } from "../../output/phrases.ts";
import { createErrorReport, createReport, type Report } from "../../output/report.ts";
import { formatCommit } from "../../output/text.ts";
import { toSafeText } from "../../redact/safe.ts";
import { redactMessage } from "../../workflows/reports/messages.ts";
import { type LogOptions, type LogSummary, logCommits } from "../../workflows/revisions/log.ts";
import type { Command, Context } from "../invocation/command.ts";
import { getFormat, toEvidenceOptions, toRevisionOptions } from "../invocation/options.ts";
import { createDepthObserver, startProgress } from "../printing/observers.ts";
import { getTextStyle, printErrorReport, printJson } from "../printing/reports.ts";
import { printVerbose, warn, warnMany } from "../printing/warnings.ts";

function describeShallowEnd({ hash, changes }: LoggedCommit, isMatching: boolean): string {
  const entries = formatCount(changes.length, "entry", "entries") + (isMatching ? " with the text" : "");
  const existing = changes.length > 0 ? `, which already has ${entries}` : "";
  return `this shallow clone's history ends at ${hash}${existing}; for what came before, run git fetch --unshallow`;
}

function describeFailure({ unread }: LogSummary): string | undefined {
  if (unread.length === 0) return undefined;
  return `${formatCount(unread.length, "commit")} could not be compared, so this list is not complete`;
}

function toReport(summary: LogSummary, commits: LoggedCommit[]): Report {
  const failure = describeFailure(summary);
  return {
    ...(failure ? createErrorReport(redactMessage(failure)) : createReport("listed", { scopes: [] })),
    deep: summary.deep,
    scopes: [toSafeText(".")],
    commits,
    shallow: summary.shallowEnds.map(({ id }) => id),
    unread: failure ? summary.unread.map(({ id }) => id) : undefined,
  };
}

function printWarnings(context: Context, summary: LogSummary): void {
  warnMany(context, summary.warnings);
  for (const commit of summary.shallowEnds)
    warn(context, describeShallowEnd(commit, context.args.flags.has("--match")));
  const causes = summary.unread.map(({ failure }) => failure);
  warnMany(context, causes);
  const failure = describeFailure(summary);
  if (failure) warn(context, failure + summary.unreadAdvice);
}

async function run(context: Context): Promise<0 | 2> {
  const { host, args, out } = context;
  const isJson = getFormat(args) === "json";
  const options: LogOptions = {
    ...toRevisionOptions(args),
    allRefs: args.flags.has("--all"),
    match: args.flags.get("--match"),
    evidence: toEvidenceOptions(args),
  };
  const commitsForJson: LoggedCommit[] = [];
  let listedCount = 0;
  const summary = await logCommits(host, options, {
    ...createDepthObserver(context),
    startProgress: (total) => startProgress(context, (done) => `Reading commit ${done} of ${total}`),
    onCommit(commit) {
      if (isJson) commitsForJson.push(commit);
      else out.write((listedCount > 0 ? "\n" : "") + formatCommit(commit, getTextStyle(context)));
      listedCount++;
    },
  });
  if (isJson) printJson(context, toReport(summary, commitsForJson));
  printWarnings(context, summary);
  printVerbose(context, `${formatCount(summary.readCount, "commit")} read, ${listedCount} listed.\n`);
  return summary.unread.length > 0 ? 2 : 0;
}

export const command: Command = {
  name: "log",
  operands: "[range]",
  summary: "List the commits that changed what runs, newest first",
  details:
    "Compares each commit with its first parent, as diff would. The range uses git's syntax, as in main..topic, " +
    "and the default is the whole history of HEAD. It needs no baseline, writes nothing and exits 0. If a commit " +
    "cannot be read, it lists the others and exits 2.",
  examples: [["gledach-snare log --all --match setup.js", "Find the commits that added or removed a hook"]],
  flags: ["--deep", "--no-deep", "--all", "--match", "--skip", "-C", "--patch", "--verbose", "--format", "--json"],
  flagHelp: {
    "--all": "Include every local and remote-tracking branch, and every tag",
    "--patch": "Show each script's edit",
  },
  formats: ["text", "json"],
  run,
  onFailure: printErrorReport,
};
