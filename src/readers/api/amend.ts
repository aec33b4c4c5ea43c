// For a reader that has something to add to what the kit finds.
import type { Run } from "../../analysis/trace.ts";
import type { Finding } from "./finding.ts";
import type { SettingsFile } from "./read-context.ts";
import type { Results } from "./results.ts";

type Found = Finding<SettingsFile>;

/** The results, with each finding of this file as `amend` gives it. */
export function* amended(results: Results, amend: (finding: Found) => Found): Results {
  for (const result of results) {
    if (result.kind === "part") yield { ...result, read: () => amended(result.read(), amend) };
    else yield result.kind === "finding" ? amend(result) : result;
  }
}

export function alsoRunning(finding: Found, more: () => Run[]): Found {
  return { ...finding, runs: () => [...(finding.runs?.() ?? []), ...more()] };
}

/** Settings that let an agent act unasked. Taking one away is quiet. */
export function asApprovals(results: Results): Results {
  return amended(results, (finding) => ({ ...finding, quietWhen: "removed" }));
}
