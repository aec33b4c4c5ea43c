// src/rank/ gives each change a risk, from the signals that it adds. risk/ finds signals, and entry-signals.ts does so
// for a scan. old-signals.ts finds those that were there before, and describe-signals.ts redacts the rest.
// summaries.ts makes what the baseline stores. A check that finds no change loads none of this.
//
// A signal is new if its kind, its host, or the file that it reads or writes is new. Sending a secret that was only
// read before is new, and so is different encoded or hidden text. Each file of a watched folder is compared separately.
// A removal ranks low even if the entry was dangerous, unless it takes a protection away.
import type { Change } from "../model/change.ts";
import type { Entry, ScannedEntry } from "../model/entry.ts";
import { type Assessment, RISKS, type Risk, type Signal } from "../model/risk.ts";
import type { Snapshot } from "../model/snapshot.ts";
import type { FoundSignal } from "../risk/risk.ts";
import { findWeakenedGuard } from "../risk/signals/weakens-guard.ts";
import { isFileOrFolder } from "../scan/entries/file-entries.ts";
import type { Scan } from "../scan/scan.ts";
import { describeEntrySignals, describeScriptSignals, toSafeSignal } from "./describe-signals.ts";
import { createSignalFinder } from "./entry-signals.ts";
import { createOldSignalFinder } from "./old-signals.ts";
import { toSignalKey, toStoredSignal } from "./stored-signals.ts";
import { addSummaries, findBulkEntries } from "./summaries.ts";

export interface Assessor {
  /** Returns copies of the changes with their `assessment`. `before` is the baseline or the scan of a revision. */
  rankChanges(changes: readonly Change[], before: Snapshot | Scan): Change[];
  /** Assesses an entry as if it were new. The scan must have kept its finding. */
  assessEntry(entry: ScannedEntry): Assessment;
  /**
   * Sets the `summary` of each entry, ready for the baseline. If many scripts are accepted for the first time, they get
   * the quick analysis, here and in later calls.
   */
  addSummaries(stored: Snapshot | undefined): void;
}

/** A new or edited command is of medium risk whatever it does. A script file or a switch is not. */
function getLeastRisk(entry: Entry): Risk {
  return isFileOrFolder(entry) || entry.type === "switch" ? "low" : "medium";
}

function toAssessment(leastRisk: Risk, signals: Signal[]): Assessment {
  const risk = RISKS.find((level) => level === leastRisk || signals.some((signal) => signal.risk === level)) ?? "low";
  return { risk, signals: signals.sort((a, b) => RISKS.indexOf(a.risk) - RISKS.indexOf(b.risk)) };
}

export async function createAssessor(scan: Scan): Promise<Assessor> {
  const finder = await createSignalFinder(scan);
  let bulkEntries = new Set<Entry>();

  /** Returns the signals of an entry that `selectNew` keeps. It gets those of each file, with the file's name or "". */
  function listSignals(
    entry: Entry,
    selectNew: (name: string, find: () => FoundSignal[]) => FoundSignal[] = (_, find) => find(),
  ): Signal[] {
    const finding = scan.raw.findings.get(entry);
    if (!finding) return [];
    const mode = bulkEntries.has(entry) ? "quick" : "full";
    const select = (name: string, find: () => FoundSignal[]): FoundSignal[] =>
      selectNew(name, () => find().filter(({ isGuess }) => !isGuess));
    if (!finding.code)
      return describeEntrySignals(
        select("", () => finder.findInEntry(finding, mode)),
        finding,
      );
    return [...finding.code].flatMap(([name, code]) =>
      describeScriptSignals(
        select(name, () => finder.findInCode(code, mode)),
        finding,
        name,
      ),
    );
  }

  function rankChanges(changes: readonly Change[], before: Snapshot | Scan): Change[] {
    const oldSignals = createOldSignalFinder(before, scan, finder);
    return changes.map((change) => {
      const { old, now } = change;
      let mayNotBeNew: true | undefined;
      const selectNew = (name: string, find: () => FoundSignal[]): FoundSignal[] => {
        const found = oldSignals.isUnchanged(change, name) ? [] : find();
        if (found.length === 0) return found;
        const keys = found.map((signal) => toSignalKey(toStoredSignal(signal)));
        const known = oldSignals.findKeys(change, name, keys);
        if (!known) mayNotBeNew = true;
        return found.filter((_, index) => !known?.has(keys[index] ?? ""));
      };
      const guard = old ? findWeakenedGuard(old, now).map((found) => toSafeSignal(found)) : [];
      const signals = [...(now ? listSignals(now, selectNew) : []), ...guard];
      const assessment = { ...toAssessment(now ? getLeastRisk(now) : "low", signals), mayNotBeNew };
      // That the same entry was accepted elsewhere is no reason to trust it, since a worm copies itself.
      return { ...change, assessment, acceptedIn: assessment.risk === "high" ? undefined : change.acceptedIn };
    });
  }

  return {
    rankChanges,
    assessEntry: (entry) => toAssessment(getLeastRisk(entry), listSignals(entry)),
    addSummaries(stored) {
      bulkEntries = findBulkEntries(scan, stored);
      addSummaries(scan, stored, finder, bulkEntries);
    },
  };
}
