// Medium: a file is a compiled program, or could not be read to its end, so it may have any other signal unseen.
import { type RawSignal, type Subject, selectActions } from "./signal.ts";

/** `contents` is the file's text or digest, so that each new version of the file has the signal anew. */
export function createUnreadSignal(contents: string): RawSignal {
  return { kind: "unread-code", sentence: "is binary or too large to read, so it may do anything", detail: contents };
}

export function findUnreadCode(subject: Subject): RawSignal[] {
  return selectActions(subject, "cut-short").length > 0 ? [createUnreadSignal(subject.text)] : [];
}
