import { changesOf, compare } from "../entries/compare.ts";
import { scanRevision } from "../entries/revision.ts";
import { type Converse, withConversations } from "../machine/git/conversation.ts";
import { Objects } from "../machine/git/objects.ts";
import { resolveSides } from "../machine/git/revisions.ts";
import { reportOf } from "../output/report.ts";
import { formatOf } from "./arguments.ts";
import type { Command, Context } from "./command.ts";
import { existingFolder } from "./folders.ts";
import { patchHint } from "./hints.ts";
import { printChanges, printErrorReport, printFilesRead } from "./printing.ts";
import { skipHint } from "./skip-hint.ts";
import { patternsFrom } from "./skips.ts";

async function run(context: Context, converse: Converse): Promise<0 | 1> {
  const { machine, args } = context;
  const range = resolveSides(existingFolder(machine, args.flags.get("-C") ?? "."), args.operands);
  const { top, before, after } = range;
  const options = {
    objects: new Objects(converse, top),
    host: machine,
    deep: args.flags.has("--deep"),
    skip: patternsFrom(context, top),
  };
  const old = await scanRevision(before, options);
  const now = await scanRevision(after, { ...options, keeps: () => true });
  const changes = changesOf(compare(old, now));
  const report = reportOf(changes.length > 0 ? "changed" : "match", now, changes);
  await printChanges(context, report, now, { snapshot: old, range });
  printFilesRead(context, old.filesRead + now.filesRead, report);
  if (formatOf(args) === "text") context.err.write(patchHint(context, changes) + skipHint(context, now, changes));
  return changes.length > 0 ? 1 : 0;
}

export const command: Command = {
  name: "diff",
  operands: "[A [B] | A...B]",
  summary: "Show what a pull or a pull request would make you run",
  details:
    "Compares the tracked files of two git revisions, or of one and the working tree, as git diff would choose them.\n" +
    "With none it is HEAD...@{upstream}. It needs no baseline and writes nothing. Exits 1 on a difference.",
  flags: ["--deep", "--skip", "-C", "--patch", "--verbose", "--format", "--json"],
  formats: ["text", "json", "sarif", "markdown"],
  run: (context) => withConversations((converse) => run(context, converse)),
  failed: printErrorReport,
};
