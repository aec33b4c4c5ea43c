// The GitHub Action, which action.yml starts through bin/action.mjs. It runs the `diff` workflow once, and derives all
// that it shows from that report. It uses no baseline, and writes only the files that files.ts names.
//
//   inputs.ts    the inputs in action.yml         presentation.ts     annotations, log and summary
//   outcome.ts   pass or fail, and the label      workflows/action/   the event, and the two revisions to compare

import { describeFailure, ignoreUserError } from "../../machine/errors.ts";
import { createLocalMachine, type LocalMachine } from "../../machine/local-machine.ts";
import { openTerminal, type Stream } from "../../machine/terminal.ts";
import { toCodeSpan } from "../../output/markdown.ts";
import { formatSarifReport } from "../../output/sarif.ts";
import { isHighRisk } from "../../output/signals.ts";
import { formatAnnotation } from "../../output/workflow-commands.ts";
import { readEvent, type WorkflowEvent } from "../../workflows/action/event.ts";
import { chooseRange } from "../../workflows/action/range.ts";
import { createHost } from "../../workflows/host.ts";
import { redactMessage } from "../../workflows/reports/messages.ts";
import { type DiffOptions, diffRevisions } from "../../workflows/revisions/diff.ts";
import { appendSummary, setOutputs, writeSarif } from "./files.ts";
import { type Inputs, readInputs } from "./inputs.ts";
import { chooseFailOn, decideOutcome } from "./outcome.ts";
import { type Comparison, formatStepOutput, formatSummary } from "./presentation.ts";

const DELETION_NOTICE = "This push deletes a branch or a tag, so there is nothing to compare.";

async function compareForEvent(machine: LocalMachine, inputs: Inputs, event: WorkflowEvent): Promise<Comparison> {
  const range = chooseRange(machine, event);
  const options: DiffOptions = {
    folder: ".",
    revisions: [range.base, range.tip],
    deep: true,
    skip: inputs.skip,
    approvalsFile: inputs.approved,
    evidence: { patch: true, extent: "long", firstLine: true },
    failOn: chooseFailOn(inputs, event),
  };
  const result = await diffRevisions(createHost(machine, {}), options, {});
  const warnings = [
    ...(range.warning ? [range.warning] : []),
    ...result.caveats,
    ...result.unreadSubmodules.map(
      (path) =>
        `the submodule ${path} has changed and is not in the checkout, so it may hold any hook; ` +
        "set submodules: recursive and fetch-depth: 0 in actions/checkout",
    ),
    ...result.verdict.unranked.map(({ source, cause }) => `${source} cannot be ranked, so it counts as high: ${cause}`),
  ];
  const outcome = decideOutcome(inputs, event, result);
  return { range, report: result.report, outcome, warnings: warnings.map(redactMessage) };
}

async function run(machine: LocalMachine, out: Stream, version: string): Promise<0 | 1> {
  const inputs = readInputs(machine);
  const event = readEvent(machine);
  if (!event) {
    appendSummary(machine, `${DELETION_NOTICE}\n`);
    setOutputs(machine, 0, 0);
    out.write(formatAnnotation({ level: "notice", message: DELETION_NOTICE }));
    return 0;
  }
  const comparison = await compareForEvent(machine, inputs, event);
  const { report, outcome } = comparison;
  // The files come first. After ten annotations for changes, the runner would drop the one for a failed write.
  const sarifPath =
    inputs.sarif && writeSarif(machine, inputs.sarif, formatSarifReport(report, { version, home: machine.home }));
  appendSummary(machine, formatSummary(comparison));
  setOutputs(machine, report.changes.length, report.changes.filter(isHighRisk).length, sarifPath);
  out.write(formatStepOutput(comparison));
  return outcome.fails ? 1 : 0;
}

/** Returns the exit code: 0 to pass, 1 for a change that fails the check, and 2 for an error, whatever the inputs. */
export async function runAction(version: string): Promise<0 | 1 | 2> {
  const { out } = openTerminal();
  try {
    return await run(createLocalMachine(), out, version);
  } catch (error) {
    const message = redactMessage(describeFailure(error));
    out.write(formatAnnotation({ level: "error", message }));
    ignoreUserError(() =>
      appendSummary(createLocalMachine(), `The check fails with an error: ${toCodeSpan(message)}\n`),
    );
    return 2;
  }
}
