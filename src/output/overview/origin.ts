// Says in one line where several changes came from: a plugin's versions, or commits.
import type { Change } from "../../model/change.ts";
import { formatCount, quoteAsIs } from "../phrases.ts";
import { describeCommit, describeVersions } from "../remarks.ts";

/** Returns "" if the origin is unknown. The commit comes last, because its subject can be any text. */
export function summarizeOrigin(changes: readonly Change[]): string {
  const histories = changes.flatMap(({ evidence }) => evidence?.history ?? []);
  const versions = histories.flatMap((history) => history.versions ?? []);
  const knownUpdates = versions.filter(({ from }) => from);
  const updates = (knownUpdates.length > 0 ? knownUpdates : versions).map((pair) => describeVersions(pair, quoteAsIs));

  const uncommittedCount = histories.filter(({ isUncommitted }) => isUncommitted).length;
  const uncommitted = uncommittedCount === changes.length ? "not committed" : `${uncommittedCount} not committed`;

  const commits = [...new Map(histories.flatMap(({ commits }) => commits.map((one) => [one.hash, one]))).values()];
  const [latest] = commits.sort((a, b) => Date.parse(b.date) - Date.parse(a.date));
  const hasMore = histories.some(({ moreCommits }) => moreCommits > 0);
  const count = `${hasMore ? "over " : ""}${formatCount(commits.length, "commit")}, the latest is `;
  return [
    ...new Set(updates),
    ...(uncommittedCount > 0 ? [uncommitted] : []),
    ...(latest ? [(commits.length > 1 || hasMore ? count : "") + describeCommit(latest, quoteAsIs)] : []),
  ].join("; ");
}
