// The command behind a worktree manager's Run button. The user starts it, and it usually runs the project's own source,
// so following it would make most edits raise an alarm. Only the command itself is watched.
import { mapFindings } from "../../api/map-findings.ts";
import type { Results } from "../../api/results.ts";

export const RUN_BUTTON_DESCRIPTION = "when you press Run";

export function markAsStartedByHand(commands: Results): Results {
  const facts = ["you start this yourself, so the files that it runs are not watched"];
  return mapFindings(commands, (finding) => ({ ...finding, isStartedByHand: true, facts }));
}
