// A machine that notes every question that passes through it, with a digest of the answer. A scan learns nothing in any
// other way, so no reader has to say what it depends on.

import type { LocalMachine } from "../machine/local.ts";
import type { Disk } from "../machine/machine.ts";
import { isFailure } from "../machine/machine.ts";
import { sha256 } from "../machine/sha256.ts";
import { memo } from "../memo.ts";
import type { Footprint } from "./cache.ts";
import { ANSWERS, type Kind, questionOf } from "./probes.ts";

export interface Recorded extends Footprint {
  /** Something changed while it was being read, or a network share was opened, so this must not answer for a later run. */
  isUnreliable: boolean;
}

export interface Recorder {
  machine: LocalMachine;
  /** Gives what has been asked. Nothing is noted after this. */
  stop(): Recorded;
}

export function recorderOn(inner: LocalMachine): Recorder {
  const answers = new Map<string, string>();
  const details = new Map<string, number>();
  let [isUnreliable, isStopped] = [false, false];
  const placeOf = (detail: string | undefined): number | "" =>
    detail === undefined ? "" : memo(details, detail, () => details.size);

  function noted<T>(
    result: T,
    kind: Kind,
    subject: string,
    answerTo: (result: T, subject: string) => string,
    detail?: string | number,
  ): T {
    // File names cannot contain NUL, so the answer for such a path cannot change.
    if (isStopped || subject.includes("\0")) return result;
    const answer = answerTo(result, subject);
    if (memo(answers, questionOf(kind, subject, detail), () => answer) !== answer) isUnreliable = true;
    return result;
  }

  const { files: disk } = inner;
  const files: Disk = {
    kind: (path) => noted(disk.kind(path), "kind", path, ANSWERS.kind),
    real: (path) => noted(disk.real(path), "real", path, ANSWERS.real),
    read(path, limit, part) {
      const bytes = disk.read(path, limit);
      if (!part) return noted(bytes, "read", path, ANSWERS.read, limit);
      // An index is slow to parse and seldom rewritten, so the digest of all of it is kept as a short cut.
      const whole = part.name.startsWith("index:") && bytes && !isFailure(bytes) ? sha256(bytes) : "";
      return noted(
        bytes,
        "part",
        path,
        () => ANSWERS.part(bytes, part.textOf),
        `${limit},${placeOf(part.name)},${whole}`,
      );
    },
    digest: (path) => noted(disk.digest(path), "digest", path, ANSWERS.digest),
    // It would not be noted, so a scan has to do without it.
    quickHash: () => undefined,
    list: (path, wanted) => noted(disk.list(path, wanted), "list", path, ANSWERS.list, placeOf(wanted?.source)),
    browse: (path, wanted) => noted(disk.browse(path, wanted), "browse", path, ANSWERS.browse, placeOf(wanted?.source)),
    subfolders: (path, andLinks) =>
      noted(disk.subfolders(path, andLinks), "subfolders", path, ANSWERS.subfolders, andLinks ? 1 : ""),
    isExecutable: (path) => noted(disk.isExecutable(path), "executable", path, ANSWERS.executable),
    spellings: disk.spellings,
  };
  const machine: LocalMachine = {
    ...inner,
    files,
    env: (name) => noted(inner.env(name), "variable", name, ANSWERS.variable),
    trust(folder) {
      const isNewShare = inner.trust(folder);
      // A footprint must not be what makes us contact a server.
      isUnreliable ||= isNewShare;
      return isNewShare;
    },
  };
  return {
    machine,
    stop() {
      isStopped = true;
      return { answers: [...answers], details: [...details.keys()], isUnreliable };
    },
  };
}
