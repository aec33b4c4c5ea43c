// The interactive part of `review`, which shows the changes in order of risk and asks whether to accept them.

import type { Prompt } from "../../machine/prompt.ts";
import type { Change } from "../../model/change.ts";
import type { Evidence } from "../../model/evidence.ts";
import type { ChangeGroup } from "../../output/groups.ts";
import { formatGroup } from "../../output/overview/overview.ts";
import { formatCount } from "../../output/phrases.ts";
import { isHighRisk, sortByRisk } from "../../output/signals.ts";
import { formatChanges, joinLines } from "../../output/text.ts";
import type { Review } from "../../workflows/decisions/review.ts";
import type { Context } from "../invocation/command.ts";
import { toEvidenceOptions } from "../invocation/options.ts";
import { getAlarmEvidenceOptions, getTextStyle, groupChanges, printsOverview } from "./reports.ts";
import { askForDecision, type Decision, type ReviewKey } from "./review-question.ts";
import { warn } from "./warnings.ts";

/**
 * Orders the groups by their riskiest change, and each group's changes by risk. A change of high risk is alone in its
 * group, so that no answer accepts it unread.
 */
function groupByRisk(context: Context, changes: readonly Change[]): ChangeGroup[] {
  const others = changes.filter((change) => !isHighRisk(change));
  return [
    ...groupChanges(context, changes.filter(isHighRisk)).flatMap(({ name, changes: risky }) =>
      risky.map((change) => ({ name, changes: [change] })),
    ),
    ...groupChanges(context, sortByRisk(others)),
  ];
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
    out.write(`\n${formatChanges([review.maskChange(detailed)], style)}`);
    if (detailed.evidence?.isStale) return { key: "n" };
    const mayBeCut = detailed.evidence?.patch?.isCut || detailed.evidence?.fullLine;
    const [whole = detailed] = mayBeCut ? await review.addEvidence([change], { ...patchOptions, extent: "whole" }) : [];
    if (!isCut(detailed.evidence, whole.evidence)) return ask(position, extraKeys);
    out.write("A part of this change is left out above.\n");
    const decision = await ask(position, [...extraKeys, "w"]);
    if (decision.key !== "w") return decision;
    out.write(`\n${formatChanges([review.maskChange(whole)], style)}`);
    return ask(position, extraKeys, decision.note);
  }

  /** Lists changes as an alarm does. Returns false if one of their files has changed since the scan. */
  async function printGroup({ name, changes }: ChangeGroup): Promise<boolean> {
    const detailed = await review.addEvidence(changes, getAlarmEvidenceOptions(context));
    const masked = detailed.map(review.maskChange);
    const list = printsOverview(context)
      ? joinLines(formatGroup({ name, changes: masked }, style).lines)
      : `${name}: ${formatCount(changes.length, "change")}\n${formatChanges(masked, style)}`;
    out.write(`\n${list}`);
    return !detailed.some(({ evidence }) => evidence?.isStale);
  }

  /** Asks about each change, except that those of low risk at the end are one question. Returns false on `q`. */
  async function askAboutGroup({ name, changes }: ChangeGroup, start: number): Promise<boolean> {
    const firstLow = changes.findIndex(({ assessment }) => assessment?.risk === "low");
    if (changes.length === 1) out.write(`\n${name}: 1 change\n`);
    else if (firstLow !== 0) await printGroup({ name, changes });
    for (const [index, change] of changes.entries()) {
      const rest = changes.slice(index);
      if (index === firstLow && rest.length > 1 && (await printGroup({ name, changes: rest }))) {
        const { key, note } = await ask(`${start + index + 1}-${start + changes.length}`, ["e"]);
        if (key === "y" || key === "a") accept(rest, note);
        if (key !== "e") return key !== "q";
      }
      const { key, note } = await askAboutChange(change, `${start + index + 1}`, rest.length > 1 ? ["a"] : []);
      if (key === "y" || key === "a") accept(key === "a" ? rest : [change], note);
      if (key === "a" || key === "q") return key === "a";
    }
    return true;
  }

  for (const group of groupByRisk(context, review.changes)) {
    const start = shown.length;
    shown = shown.concat(group.changes);
    if (!(await askAboutGroup(group, start))) break;
  }
  return { shown, acceptedCount };
}
