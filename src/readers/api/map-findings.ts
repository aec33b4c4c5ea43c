// Lets a tool's module adjust the findings that a shared reader returns.
import type { Run } from "../../analysis/base/trace.ts";
import type { Finding } from "./finding.ts";
import type { SettingsFile } from "./read-context.ts";
import type { Results } from "./results.ts";

type FileFinding = Finding<SettingsFile>;

/** Applies `transform` to each finding, lazy ones included. Findings that come from read requests are not changed. */
export function* mapFindings(results: Results, transform: (finding: FileFinding) => FileFinding): Results {
  for (const result of results) {
    if (result.kind === "part") yield { ...result, read: () => mapFindings(result.read(), transform) };
    else yield result.kind === "finding" ? transform(result) : result;
  }
}

/** Returns the finding with further commands for the analysis to follow. */
export function withExtraRuns(finding: FileFinding, extraRuns: () => Run[]): FileFinding {
  return { ...finding, runs: () => [...(finding.runs?.() ?? []), ...extraRuns()] };
}

/** Marks findings as permissions that let an agent act without asking, so that removing one raises no alarm. */
export function markAsPermissions(results: Results): Results {
  return mapFindings(results, (finding) => ({ ...finding, quietWhen: "removed" }));
}
