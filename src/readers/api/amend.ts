// Lets a tool's module adjust the findings that a shared reader returns.
import type { Run } from "../../analysis/trace.ts";
import type { Finding } from "./finding.ts";
import type { SettingsFile } from "./read-context.ts";
import type { Results } from "./results.ts";

type Found = Finding<SettingsFile>;

/** Applies `transform` to each finding, lazy ones included. Findings that come from read requests are not changed. */
export function* amended(results: Results, amend: (finding: Found) => Found): Results {
  for (const result of results) {
    if (result.kind === "part") yield { ...result, read: () => amended(result.read(), amend) };
    else yield result.kind === "finding" ? amend(result) : result;
  }
}

/** Returns the finding with further commands for the analysis to follow. */
export function alsoRunning(finding: Found, more: () => Run[]): Found {
  return { ...finding, runs: () => [...(finding.runs?.() ?? []), ...more()] };
}

/** Marks findings as permissions that let an agent act without asking, so that removing one raises no alarm. */
export function asApprovals(results: Results): Results {
  return amended(results, (finding) => ({ ...finding, quietWhen: "removed" }));
}
