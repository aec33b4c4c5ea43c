// Writes the Action's files: the SARIF report, the job summary and the step's outputs.

import { readLink } from "../../machine/disk.ts";
import { describeSystemError, UserError } from "../../machine/errors.ts";
import type { LocalMachine } from "../../machine/local-machine.ts";
import { ancestors, dirname, relativeIfInside, resolve } from "../../machine/paths.ts";
import { joinLines } from "../../output/text.ts";
import { appendToFile, writeAtomically } from "../../store/data-files.ts";
import { resolveUserPath } from "../../workflows/user-paths.ts";

function explainFailure(description: string, write: () => void): void {
  try {
    write();
  } catch (error) {
    throw new UserError(`cannot write ${description}: ${describeSystemError(error)}`);
  }
}

/**
 * Writes the report, and returns its absolute path. A pull request can commit a symbolic link at any part of a path in
 * the workspace, and so could choose where the file goes. Such a path is refused.
 */
export function writeSarif(machine: LocalMachine, userPath: string, text: string): string {
  const workspace = resolveUserPath(machine, ".");
  const path = resolve(machine.platform, workspace, userPath);
  const isLinkInWorkspace = (part: string): boolean =>
    readLink(part) !== undefined && relativeIfInside(workspace, resolveUserPath(machine, dirname(part))) !== undefined;
  const link = ancestors(path).findLast(isLinkInWorkspace);
  if (link !== undefined)
    throw new UserError(
      `cannot write the SARIF report to ${userPath}: ${link} is a symbolic link; name a path under runner.temp instead`,
    );
  explainFailure(`the SARIF report to ${userPath}`, () => writeAtomically(path, [text]));
  return path;
}

export function appendSummary(machine: LocalMachine, markdown: string): void {
  const path = machine.env("GITHUB_STEP_SUMMARY");
  if (path) explainFailure(`the job summary to ${path}`, () => appendToFile(path, markdown));
}

/** No value may have a line break, which would start another output. None comes from the repository. */
export function setOutputs(machine: LocalMachine, changeCount: number, highRiskCount: number, sarif?: string): void {
  const path = machine.env("GITHUB_OUTPUT");
  const lines = [`changes=${changeCount}`, `high-risk-changes=${highRiskCount}`, ...(sarif ? [`sarif=${sarif}`] : [])];
  if (path) explainFailure(`the outputs to ${path}`, () => appendToFile(path, joinLines(lines)));
}
