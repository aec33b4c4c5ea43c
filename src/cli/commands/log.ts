import { commitsIn } from "../../machine/git/commits.ts";
import { Objects } from "../../machine/git/objects.ts";
import { openRepository } from "../../machine/git/revisions.ts";
import { type Converse, withConversations } from "../../machine/git/sync-process.ts";
import type { LoggedCommit } from "../../model/search.ts";
import { counted } from "../../output/phrases.ts";
import { errorReport, reportOf } from "../../output/report.ts";
import { commitText } from "../../output/text.ts";
import { safe } from "../../redact/safe.ts";
import { stepsOf, type Unread } from "../../search/history.ts";
import { depthHint, readsDeeply } from "../../workflows/revisions/depth.ts";
import { replacementWarnings } from "../../workflows/revisions/replacement-warnings.ts";
import { patternsFrom } from "../../workflows/scopes/skip-patterns.ts";
import { existingFolder } from "../../workflows/user-paths.ts";
import { formatOf } from "../invocation/arguments.ts";
import type { Command, Context } from "../invocation/command.ts";
import { printAside, printErrorReport, printJson, styleOf, withEvidence } from "../printing/reports.ts";
import { progressOf, safeMessage, warn, warnOfEach } from "../printing/warnings.ts";

function cutOffText({ hash, changes }: LoggedCommit, isMatching: boolean): string {
  const what = counted(changes.length, "entry", "entries") + (isMatching ? " with the text" : "");
  const already = changes.length > 0 ? `, which already has ${what}` : "";
  return `this shallow clone's history ends at ${hash}${already}; for what came before, run git fetch --unshallow`;
}

async function run(context: Context, converse: Converse): Promise<0 | 2> {
  const { machine, args, out } = context;
  const { flags } = args;
  const text = flags.get("--match");
  const matcher = text === undefined ? text : (await import("../../search/matcher.ts")).matcherFor(text);
  const folder = existingFolder(machine, flags.get("-C") ?? ".");
  const { top } = openRepository(folder);
  const deep = (matcher !== undefined && !flags.has("--no-deep")) || (await readsDeeply(context, folder));
  const options = { objects: new Objects(converse, top), host: machine, deep, skip: patternsFrom(context, top) };
  const listed = commitsIn(top, args.operands, flags.has("--all"));
  const progress = progressOf(context, (done) => `Reading commit ${done} of ${listed.length}`);
  const isText = formatOf(args) === "text";
  const [commits, cutOff]: [LoggedCommit[], LoggedCommit[]] = [[], []];
  let [read, shown] = [0, 0];
  const unread: Unread[] = [];
  const warnings = new Set<string>();
  try {
    for await (const step of stepsOf(listed, options, matcher)) {
      if ("failure" in step) {
        unread.push(step);
        continue;
      }
      const { commit, old, now, trees, isCutOff } = step;
      progress.show(++read);
      for (const warning of step.warnings) warnings.add(warning);
      if (isCutOff) cutOff.push(commit);
      if (isCutOff || commit.changes.length === 0) continue;
      const range = { top, ...trees, commits: () => undefined };
      const changes = (await withEvidence(context, commit.changes, now, { snapshot: old, range })).map(step.annotate);
      progress.clear();
      if (isText) out.write((shown > 0 ? "\n" : "") + commitText({ ...commit, changes }, styleOf(context)));
      else commits.push({ ...commit, changes });
      shown++;
    }
  } finally {
    progress.clear();
  }
  const shallow = cutOff.map(({ id }) => id);
  const failure =
    unread.length > 0
      ? `${counted(unread.length, "commit")} could not be compared, so this list is not complete`
      : undefined;
  if (!isText) {
    const report = failure ? errorReport(safeMessage(failure)) : reportOf("listed", { scopes: [] });
    const ids = failure ? unread.map(({ id }) => id) : undefined;
    printJson(context, { ...report, deep, scopes: [safe(".")], commits, shallow, unread: ids });
  }
  warnOfEach(context, [...replacementWarnings(options.objects), ...warnings]);
  for (const commit of cutOff) warn(context, cutOffText(commit, matcher !== undefined));
  warnOfEach(
    context,
    unread.map((one) => one.failure),
  );
  const hint = deep && unread.some(({ lacksBlob }) => lacksBlob) ? depthHint(context) : "";
  if (failure) warn(context, failure + hint);
  printAside(context, `${counted(read, "commit")} read, ${shown} listed.\n`);
  return failure ? 2 : 0;
}

export const command: Command = {
  name: "log",
  operands: "[range]",
  summary: "List the commits that changed what runs, newest first",
  details:
    "Each commit is compared with its first parent, as diff would. The range is git's, as in main..topic; with none\n" +
    "it is all that leads to HEAD. It needs no baseline, writes nothing and exits 0.\n" +
    "If a commit cannot be read it lists the others, and exits 2.",
  flags: ["--deep", "--no-deep", "--all", "--match", "--skip", "-C", "--patch", "--verbose", "--format", "--json"],
  flagHelp: { "--all": "Every local and remote-tracking branch, and every tag", "--patch": "Show each script's edit" },
  formats: ["text", "json"],
  run: (context) => withConversations((converse) => run(context, converse)),
  failed: printErrorReport,
};
