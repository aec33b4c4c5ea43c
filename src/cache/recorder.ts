// Wraps a machine so that every read is recorded as a probe with its result. A scan has no other way to read anything,
// so readers need not declare what they depend on.

import type { LocalMachine } from "../machine/local.ts";
import type { Disk } from "../machine/machine.ts";
import { isFailure } from "../machine/machine.ts";
import { sha256 } from "../machine/sha256.ts";
import { memo } from "../memo.ts";
import type { Footprint } from "./cache.ts";
import { ANSWERS, type Kind, questionOf } from "./probes.ts";

export interface Recorded extends Footprint {
  /** True if a result changed during the scan, or a network share was opened. The probes must then not be reused. */
  isUnreliable: boolean;
}

export interface Recorder {
  machine: LocalMachine;
  /** Ends the recording, and returns the probes. */
  stop(): Recorded;
}

export function recorderOn(inner: LocalMachine): Recorder {
  const answers = new Map<string, string>();
  const details = new Map<string, number>();
  let [isUnreliable, isStopped] = [false, false];
  const placeOf = (detail: string | undefined): number | "" =>
    detail === undefined ? "" : memo(details, detail, () => details.size);

  /** Records a probe, and passes the machine's return value through. */
  function noted<T>(
    result: T,
    kind: Kind,
    subject: string,
    answerTo: (result: T, subject: string) => string,
    detail?: string | number,
  ): T {
    // A path that contains NUL can never exist, so its result cannot change and needs no probe.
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
      // Git's index is slow to parse and seldom changes. Its whole digest lets revalidation skip the parsing.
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
    // There is no probe for this shortcut, so it is disabled during a recording.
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
      // Running cached probes must never be the cause of a connection to a file server.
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
