// The interactive part of `review`, which shows the changes in order of risk and asks whether to accept them.

import type { Prompt } from "../../machine/prompt.ts";
import type { Change } from "../../model/change.ts";
import type { Evidence } from "../../model/evidence.ts";
import { RISKS, type Risk } from "../../model/risk.ts";
import type { ChangeGroup } from "../../output/groups.ts";
import { formatGroup } from "../../output/overview/overview.ts";
import { formatCount } from "../../output/phrases.ts";
import { formatChanges, formatReviewGroup, joinLines } from "../../output/text.ts";
import type { Review } from "../../workflows/decisions/review.ts";
import type { Context } from "../invocation/command.ts";
import { toEvidenceOptions } from "../invocation/options.ts";
import { getAlarmEvidenceOptions, getTextStyle, groupChanges, printsOverview } from "./reports.ts";
import { askForDecision, type Decision, type ReviewKey } from "./review-question.ts";
import { warn } from "./warnings.ts";

/** Groups the changes of each risk apart. A change of high risk is alone in its group, so that `a` never takes one unread. */
function groupByRisk(context: Context, changes: readonly Change[]): (ChangeGroup & { risk: Risk })[] {
  return RISKS.flatMap((risk) => {
    const ofRisk = changes.filter(({ assessment }) => (assessment?.risk ?? "low") === risk);
    return groupChanges(context, ofRisk).flatMap(({ name, changes: grouped }) =>
      (risk === "high" ? grouped.map((change) => [change]) : [grouped]).map((part) => ({ name, changes: part, risk })),
    );
  });
}

/** Whether `whole` has a part of the command, or an added or removed line that is not blank, which `shown` lacks. */
function isCut(shown: Evidence = {}, whole: Evidence = {}): boolean {
  const shownLines = new Set(shown.patch?.lines);
  const isLeftOut = whole.patch?.lines.some((line) => /^[+-]\s*\S/.test(line) && !shownLines.has(line)) === true;
  return isLeftOut || shown.fullLine !== whole.fullLine;
}

/** `shown` in the result has every change that was printed before the user quit. */
export async function askAboutChanges(
  context: Context,
  dialogue: Prompt,
  review: Review,
): Promise<{ shown: Change[]; acceptedCount: number }> {
  const { out, args } = context;
  const style = { ...getTextStyle(context), showsAll: true };
  const patchOptions = { ...toEvidenceOptions(args), patch: true };
  let shown: Change[] = [];
  let acceptedCount = 0;

  const ask = (position: string, extraKeys: ReviewKey[], note = args.flags.get("--note")): Promise<Decision> =>
    askForDecision(context, dialogue, `${position}/${review.changes.length}`, extraKeys, note);

  function accept(changes: Change[], note: string | undefined): void {
    const saved = review.accept(changes, note);
    warn(context, saved.warning);
    acceptedCount += saved.acceptedCount;
  }

  /** Shows a change with its patch, and asks. A change whose file has changed since the scan is skipped unasked. */
  async function askAboutChange(change: Change, position: string, extraKeys: ReviewKey[]): Promise<Decision> {
    const [detailed = change] = await review.addEvidence([change], patchOptions);
    const [whole = change] = await review.addEvidence([change], { ...patchOptions, extent: "whole" });
    out.write(`\n${formatChanges([review.maskChange(detailed)], style)}`);
    if (detailed.evidence?.isStale) return { key: "n" };
    if (!isCut(detailed.evidence, whole.evidence)) return ask(position, extraKeys);
    out.write("A part of this change is left out above.\n");
    const decision = await ask(position, [...extraKeys, "w"]);
    if (decision.key !== "w") return decision;
    out.write(`\n${formatChanges([review.maskChange(whole)], style)}`);
    return ask(position, extraKeys, decision.note);
  }

  /** Returns false if the user quits. */
  async function askOneByOne(changes: Change[], firstPosition: number): Promise<boolean> {
    for (const [index, change] of changes.entries()) {
      const hasMore = index < changes.length - 1;
      const { key, note } = await askAboutChange(change, `${firstPosition + index}`, hasMore ? ["a"] : []);
      if (key === "q") return false;
      if (key !== "n") accept(key === "a" ? changes.slice(index) : [change], note);
      if (key === "a") break;
    }
    return true;
  }

  /** Shows a group as an alarm does, and asks once. Returns false if the user quits. */
  async function askOnce({ name, changes }: ChangeGroup, firstPosition: number): Promise<boolean> {
    const detailed = await review.addEvidence(changes, getAlarmEvidenceOptions(context));
    out.write(`\n${joinLines(formatGroup({ name, changes: detailed.map(review.maskChange) }, style).lines)}`);
    if (detailed.some(({ evidence }) => evidence?.isStale)) return askOneByOne(changes, firstPosition);
    const { key, note } = await ask(`${firstPosition}-${firstPosition + changes.length - 1}`, ["e"]);
    if (key === "e") return askOneByOne(changes, firstPosition);
    if (key === "y" || key === "a") accept(changes, note);
    return key !== "q";
  }

  for (const group of groupByRisk(context, review.changes)) {
    const { name, changes, risk } = group;
    const firstPosition = shown.length + 1;
    shown = shown.concat(changes);
    const isOneQuestion = risk === "low" && changes.length > 1 && printsOverview(context);
    if (!isOneQuestion) {
      const list = changes.length > 1 ? formatReviewGroup(changes.map(review.maskChange), style) : "";
      out.write(`\n${name}: ${formatCount(changes.length, "change")} of ${risk} risk\n${list}`);
    }
    if (!(await (isOneQuestion ? askOnce(group, firstPosition) : askOneByOne(changes, firstPosition)))) break;
  }
  return { shown, acceptedCount };
}
