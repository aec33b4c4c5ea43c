// Chooses the lines that the overview shows for one change. They are an alarm's lines, with a script's edit in place of
// its hashes, and without what has been said before.
import { memo } from "../../memo.ts";
import type { Change } from "../../model/change.ts";
import type { Entry, HookRef } from "../../model/entry.ts";
import { formatCount, quoteAsIs } from "../phrases.ts";
import { createRemarkFormatter, describeReachingHooks } from "../remarks.ts";
import { describeSignals } from "../signals.ts";
import { formatEntryValues, formatPatchLine, INDENT, type TextStyle } from "../text.ts";
import { describeEvents, formatLineCounts, hasNothingNew, NOTHING_NEW } from "./folded-scripts.ts";
import { summarizeOrigin } from "./origin.ts";
import type { DescribedChange } from "./same-edits.ts";

/** A "reached by" that is longer than this is given only once in a short alarm, and only by its events in a group. */
const MAX_REPEATED_LENGTH = 100;

function formatBody(change: Change, style: TextStyle): string[] {
  const smallEdit = change.evidence?.smallEdit ?? [];
  if (smallEdit.length > 0) return smallEdit.map((line) => formatPatchLine(line, style));
  const lineCounts = formatLineCounts([change]);
  if (lineCounts) return [INDENT + lineCounts];
  // A move has a remark of its own, and its two hashes are the same.
  return change.isMoved ? [] : formatEntryValues(change);
}

/** Gives the first note that the old entry did not have, and counts the others. A removed entry has none. */
function summarizeNewNotes({ now, old }: Change): string[] {
  const oldNotes = new Set(old?.notes);
  const [first, ...others] = now?.notes?.filter((note) => !oldNotes.has(note)) ?? [];
  if (first === undefined) return [];
  return [others.length > 0 ? `${first} (and ${formatCount(others.length, "more note")})` : first];
}

/**
 * Returns a function that describes the changes of one list, in the order in which they are printed. `groupOrigin` is
 * what the heading of a long alarm's group says, and is undefined in a short alarm, which has room for every note.
 */
export function createChangeDescriber(style: TextStyle, groupOrigin?: string): (change: Change) => DescribedChange {
  const formatter = createRemarkFormatter(quoteAsIs, style.isRevision);
  const reachedByTexts = new Map<readonly HookRef[], string[]>();
  const firstReached = new Map<string, Entry>();

  function describeReach(entry: Entry): string[] {
    const [text] = memo(reachedByTexts, entry.reachedBy ?? [], (hooks) => describeReachingHooks(hooks, quoteAsIs));
    if (text === undefined) return [];
    if (text.length <= MAX_REPEATED_LENGTH) return [text];
    if (groupOrigin !== undefined) return describeEvents([entry]);
    const first = memo(firstReached, text, () => entry);
    return [first === entry ? text : `reached by the same hooks as ${first.name ?? first.source}`];
  }

  return (change) => {
    const { entry, now, evidence } = change;
    const ownParts = { reachedBy: undefined, notes: undefined };
    const remarks =
      style.isFirstRun && now
        ? formatter.forEntry({ ...now, ...ownParts })
        : formatter.forChange({
            ...change,
            entry: { ...entry, ...ownParts },
            evidence: { ...evidence, history: undefined },
          });
    const origin = summarizeOrigin([change]);
    return {
      change,
      body: formatBody(change, style),
      remarks: [
        ...remarks,
        ...(groupOrigin === undefined ? (entry.notes ?? []) : summarizeNewNotes(change)),
        ...describeReach(entry),
        ...(origin && origin !== groupOrigin ? [origin] : []),
      ],
      // The "Look first" block quotes the lines.
      signals:
        hasNothingNew(change) && !style.isFirstRun ? [NOTHING_NEW] : describeSignals(change, { quotesLines: false }),
    };
  };
}
