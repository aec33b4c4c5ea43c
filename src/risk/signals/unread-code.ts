// Medium: a file is a compiled program, or could not be read to its end, so it may have any other signal unseen.
import type { RawSignal } from "./signal.ts";

/** `digest` is that of the file's contents, so that each new version of the file has the signal anew. */
export function createUnreadSignal(digest: string): RawSignal {
  return { kind: "unread-code", sentence: "is binary or too large to read, so it may do anything", detail: digest };
}
