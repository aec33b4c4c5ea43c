// The `export` command.

import type { ExclusionReason } from "../../approvals/export.ts";
import { serializeApprovals } from "../../approvals/file-format.ts";
import { UserError } from "../../machine/errors.ts";
import { formatCount } from "../../output/phrases.ts";
import { type ExportResult, exportApprovals } from "../../workflows/approvals/export-approvals.ts";
import type { Command, Context } from "../invocation/command.ts";
import { createScanObserver } from "../printing/observers.ts";
import { warn } from "../printing/warnings.ts";

const LEFT_OUT_REASONS: Record<ExclusionReason, string> = {
  outside: "from outside the folder",
  git: "from .git",
  ignored: "from files that git ignores or that are local",
  filled: "with values from other files",
  uncommitted: "that a scan of HEAD does not find",
  changed: "changed since being accepted",
};

function printWarnings(context: Context, result: ExportResult): void {
  const { folder, isInWorkTree, nonPortableCount, leftOut, pendingCount } = result;
  if (!isInWorkTree)
    warn(
      context,
      `${folder} is not in a git work tree, so the export may include private entries. Read the export before you share it`,
    );
  if (nonPortableCount > 0)
    warn(
      context,
      `${formatCount(nonPortableCount, "approval names", "approvals name")} this checkout or home by its absolute path, and will match only there. Use a relative path or a variable in the hook`,
    );
  const counts = Object.entries(LEFT_OUT_REASONS).flatMap(([reason, description]) => {
    const count = leftOut.get(reason as ExclusionReason);
    return count ? [`${formatCount(count, "entry", "entries")} ${description}`] : [];
  });
  if (counts.length > 0) warn(context, `left out ${counts.join(", ")}`);
  if (pendingCount > 0)
    warn(context, `${formatCount(pendingCount, "change is", "changes are")} still pending, and not in this export`);
}

async function run(context: Context): Promise<0> {
  const { operands } = context.args;
  if (operands.length > 1) throw new UserError("export takes one folder");
  const result = await exportApprovals(context.host, operands[0], createScanObserver(context));
  context.out.write(serializeApprovals(result.approvals));
  printWarnings(context, result);
  return 0;
}

export const command: Command = {
  name: "export",
  operands: "[folder]",
  summary: "Print a project's accepted entries, to share with a team",
  details:
    "Writes an approvals file to standard output, for others to use with --approved. The default folder is the " +
    "current git work tree. Entries that are outside the folder or not committed are left out, and counted in a " +
    "warning.",
  examples: [["gledach-snare export > .snare-approvals.json", "Save the approvals, to commit them"]],
  flags: [],
  run,
};
