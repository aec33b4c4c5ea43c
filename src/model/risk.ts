// What a command, a setting or a file can do, and how that ranks a change. docs/alarms.md describes each signal.
import type { Safe } from "./safe.ts";

/** The levels of risk, highest first. Risk orders alarms, and never hides one. */
export const RISKS = ["high", "medium", "low"] as const;
export type Risk = (typeof RISKS)[number];

/** These names are stored in the baseline and printed in JSON, so they cannot be changed. */
export const SIGNAL_KINDS = [
  "download-and-run",
  "decode-and-run",
  "reads-credentials",
  "sends-environment",
  "writes-autostart",
  "remote-shell",
  "padding",
  "invisible-characters",
  "look-alike-characters",
  "disguised-code",
  "redirect",
  "prompts-off",
  "contacts-host",
  "starts-processes",
  "weakens-guard",
  "unread-code",
] as const;
export type SignalKind = (typeof SIGNAL_KINDS)[number];

/** One thing that an entry can do, with the evidence for it. Only a `StoredSignal` is kept in the baseline. */
export interface Signal {
  kind: SignalKind;
  risk: Risk;
  /** A plain sentence that starts with a verb and names the host or path, such as "reads ~/.npmrc". */
  sentence: Safe;
  host?: Safe;
  /** The file or folder that is read or written. */
  path?: Safe;
  /** For a watched folder: the file in it that has the signal. */
  file?: Safe;
  /** The redacted line of the script that shows the signal. Absent if the entry's own line is the evidence. */
  line?: Safe;
  /** The number of that line, counted from 1. */
  lineNumber?: number;
}

/** How risky a change or an entry is. The signals are sorted with the highest risk first. */
export interface Assessment {
  risk: Risk;
  /** For a change, only the signals that the old entry did not have. */
  signals: Signal[];
  /** An earlier release accepted the old entry and stored no signals, so these may not be new. */
  mayNotBeNew?: true;
}

/** Enough of a signal to tell later whether another one is new. */
export interface StoredSignal {
  kind: SignalKind;
  host?: Safe;
  /** A digest of whatever else tells the signal from others of its kind, such as the path. */
  digest?: string;
}

/** What the baseline keeps about the contents of an entry or a file, in place of its text. */
export interface ContentSummary {
  signals: readonly StoredSignal[];
  /** For a text file: a short digest of each line, made by scan/entries/line-digests.ts. */
  lineDigests?: string;
}
