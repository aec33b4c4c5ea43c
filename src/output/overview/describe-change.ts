// Chooses the lines that the overview shows for one change. They are an alarm's lines, with a script's edit in place of
// its hashes, and without what has been said before.
import { memo } from "../../memo.ts";
import type { Change } from "../../model/change.ts";
import type { Entry, HookRef } from "../../model/entry.ts";
import type { Safe } from "../../model/safe.ts";
import { formatCount, quoteAsIs } from "../phrases.ts";
import { createRemarkFormatter, describeReachingHooks } from "../remarks.ts";
import { describeSignals } from "../signals.ts";
import { formatEntryValues, formatPatchLine, INDENT, type TextStyle } from "../text.ts";
import { formatLineCounts, hasNothingNew, NOTHING_NEW } from "./folded-scripts.ts";
import { summarizeOrigin } from "./origin.ts";
import type { DescribedChange } from "./same-edits.ts";

/** A "reached by" that is longer than this is given only once in a list. */
const MAX_REPEATED_LENGTH = 100;
const MAX_NOTES = 2;

function formatBody(change: Change, style: TextStyle): string[] {
  const smallEdit = change.evidence?.smallEdit ?? [];
  if (smallEdit.length > 0) return smallEdit.map((line) => formatPatchLine(line, style));
  const lineCounts = formatLineCounts([change]);
  return lineCounts ? [INDENT + lineCounts] : formatEntryValues(change);
}

/** Returns the notes that the old entry did not have. A removed entry has none. */
function listNewNotes({ now, old }: Change): Safe[] {
  const oldNotes = new Set(old?.notes);
  return now?.notes?.filter((note) => !oldNotes.has(note)) ?? [];
}

/**
 * Returns a function that describes the changes of one list, in the order in which they are printed. `groupOrigin` is
 * what the heading of a long alarm's group says, and is undefined in a short alarm, which has room for every note.
 */
export function createChangeDescriber(style: TextStyle, groupOrigin?: string): (change: Change) => DescribedChange {
  const formatter = createRemarkFormatter(quoteAsIs, style.isRevision);
  const reachedByTexts = new Map<readonly HookRef[], string[]>();
  const firstReached = new Map<string, Entry>();

  const describeReach = (entry: Entry): string[] =>
    memo(reachedByTexts, entry.reachedBy ?? [], (hooks) => describeReachingHooks(hooks, quoteAsIs)).map((text) => {
      const first = memo(firstReached, text, () => entry);
      const isRepeated = first !== entry && text.length > MAX_REPEATED_LENGTH;
      return isRepeated ? `reached by the same hooks as ${first.name ?? first.source}` : text;
    });

  return (change) => {
    const { entry, now, evidence } = change;
    const allNotes = groupOrigin === undefined ? (entry.notes ?? []) : listNewNotes(change);
    const notes = groupOrigin === undefined ? allNotes : allNotes.slice(0, MAX_NOTES);
    const ownParts = { reachedBy: undefined, notes };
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
        ...(notes.length < allNotes.length ? [`and ${formatCount(allNotes.length - notes.length, "more note")}`] : []),
        ...describeReach(entry),
        ...(origin && origin !== groupOrigin ? [origin] : []),
      ],
      // The "Look first" block quotes the lines.
      signals:
        hasNothingNew(change) && !style.isFirstRun ? [NOTHING_NEW] : describeSignals(change, { quotesLines: false }),
    };
  };
}
