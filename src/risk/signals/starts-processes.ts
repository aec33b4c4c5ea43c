// Medium: code starts other programs. A shell script always does, so it never has this signal.
import { type RawSignal, type Subject, selectActions } from "./signal.ts";

const SIGNAL: RawSignal = { kind: "starts-processes", sentence: "starts processes" };

export function findProcessStarts(subject: Subject): RawSignal[] {
  if (subject.isShell) return [];
  return selectActions(subject, "start-process").map(({ place }) => ({ ...SIGNAL, place }));
}

/** Estimates the signal for a script that is not parsed. */
export function guessProcessStarts({ text, isShell }: Subject): RawSignal[] {
  return !isShell &&
    /child_process|subprocess|os\/exec|execa|[sS]pawn|system[( ]|popen|execSync|execFile|["']zx/.test(text)
    ? [{ ...SIGNAL, isGuess: true }]
    : [];
}
