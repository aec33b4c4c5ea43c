// Reads and writes the journal: the events that `watch` saw, one JSON object per line. At 1 MiB, journal.jsonl replaces
// journal.old.jsonl, which bounds the size and always keeps the newest events.

import { describeSystemError, UserError } from "../machine/errors.ts";
import { MIB } from "../machine/machine.ts";
import { join } from "../machine/paths.ts";
import { WATCH_EVENT_KINDS, type WatchEvent } from "../model/change.ts";
import type { ScannedEntry } from "../model/entry.ts";
import { type Assessment, RISKS, type Risk, SIGNAL_KINDS, type Signal } from "../model/risk.ts";
import { SCANNER_VERSION } from "../model/scanner-version.ts";
import { decodeAllWays } from "../parsers/common/decode.ts";
import { appendToFile, readDataFile, renameOver } from "./data-files.ts";
import {
  createTextDecoders,
  expectArray,
  expectObject,
  MalformedDataError,
  readEntry,
  type TextDecoders,
  throwMalformed,
} from "./decode.ts";
import type { JsonObject } from "./json-object.ts";
import { withLock } from "./lock.ts";

const CHANGE_KINDS = ["ADDED", "CHANGED", "REMOVED"] as const;

function journalPaths(directory: string): [older: string, newer: string] {
  return [join(directory, "journal.old.jsonl"), join(directory, "journal.jsonl")];
}

/** Appends lines to the journal. Returns a warning if it cannot be written. */
export function addToJournal(directory: string, lines: readonly string[]): string | undefined {
  const [older, newer] = journalPaths(directory);
  try {
    withLock(directory, () => {
      for (const line of lines) if (appendToFile(newer, line) >= MIB) renameOver(newer, older);
    });
    return undefined;
  } catch (error) {
    const cause = error instanceof UserError ? error.message : describeSystemError(error);
    return `cannot write ${newer}: ${cause}; report --journal will not show this`;
  }
}

function readRisk(value: unknown): Risk {
  return RISKS.find((risk) => risk === value) ?? throwMalformed("a risk");
}

function readSignal(value: unknown, texts: TextDecoders): Signal[] {
  const stored = expectObject(value, "a signal");
  const kind = SIGNAL_KINDS.find((known) => known === stored.kind);
  // A later release may have more kinds, and the change is still worth showing without them.
  if (!kind) return [];
  const [host, path, file] = [stored.host, stored.path, stored.file].map((text) =>
    text === undefined ? undefined : texts.path(text, "a signal"),
  );
  const sentence = texts.note(stored.sentence, "a signal");
  const lineNumber = typeof stored.lineNumber === "number" ? stored.lineNumber : undefined;
  return [{ kind, risk: readRisk(stored.risk), sentence, host, path, file, lineNumber }];
}

function readAssessment({ risk, signals, mayNotBeNew }: JsonObject, texts: TextDecoders): Assessment {
  return {
    risk: readRisk(risk),
    signals: expectArray(signals, "the signals").flatMap((signal) => readSignal(signal, texts)),
    mayNotBeNew: mayNotBeNew === true || undefined,
  };
}

function readWatchEvent(stored: JsonObject, texts: TextDecoders): WatchEvent {
  const readJournalEntry = (value: unknown): ScannedEntry => {
    const entry = expectObject(value, "an entry");
    const fields = readEntry(entry, texts, {
      scope: texts.path(entry.scope, "a scope"),
      noun: stored.noun === undefined ? undefined : texts.label(stored.noun, "a noun"),
      fields: { names: [], digests: "" },
      via: [],
      scannerVersion: SCANNER_VERSION,
    });
    return { ...fields, isScanned: true };
  };
  const change = CHANGE_KINDS.find((kind) => kind === stored.change) ?? throwMalformed("a change");
  const entry = readJournalEntry(stored.entry);
  const old = change === "CHANGED" ? readJournalEntry(stored.before) : change === "REMOVED" ? entry : undefined;
  return {
    at: texts.path(stored.at, "a time"),
    kind: WATCH_EVENT_KINDS.find((kind) => kind === stored.state) ?? throwMalformed("a state"),
    atStart: stored.atStart === true || undefined,
    change: {
      change,
      entry,
      old,
      now: change === "REMOVED" ? undefined : entry,
      isMoved: stored.moved === true || undefined,
      assessment: stored.risk === undefined ? undefined : readAssessment(stored, texts),
    },
  };
}

/** Returns the events, oldest first. A damaged line is skipped and listed in `problems`. */
export function loadJournal(directory: string): {
  lines: { stored: JsonObject; event: WatchEvent }[];
  problems: string[];
} {
  const journal: ReturnType<typeof loadJournal> = { lines: [], problems: [] };
  const texts = createTextDecoders();
  for (const path of journalPaths(directory)) {
    const [text] = decodeAllWays(readDataFile(path) ?? Buffer.alloc(0));
    for (const [index, line] of text.split("\n").entries()) {
      // A write that a full disk truncated has no line break, so the next event can start in the middle of a line.
      for (const piece of line.trim() === "" ? [] : line.split(/(?=\{"version":1,"at":)/)) {
        try {
          const stored = expectObject(JSON.parse(piece), "a line");
          journal.lines.push({ stored, event: readWatchEvent(stored, texts) });
        } catch (error) {
          if (!(error instanceof SyntaxError || error instanceof MalformedDataError)) throw error;
          journal.problems.push(`${path}: line ${index + 1} is corrupt, and is left out`);
        }
      }
    }
  }
  return journal;
}
