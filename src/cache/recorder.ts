// Wraps a machine so that every read is recorded as a probe with its result. A scan has no other way to read anything,
// so readers need not declare what they depend on.

import type { LocalMachine } from "../machine/local-machine.ts";
import type { Disk } from "../machine/machine.ts";
import { isFailure } from "../machine/machine.ts";
import { sha256 } from "../machine/sha256.ts";
import { memo } from "../memo.ts";
import type { ProbeSet } from "./cache.ts";
import { formatProbe, type ProbeKind, RESULT_ENCODERS } from "./probes.ts";

export interface RecordedProbes extends ProbeSet {
  /** True if a result changed during the scan, or a network share was opened. The probes must then not be reused. */
  isUnreliable: boolean;
}

export interface Recorder {
  machine: LocalMachine;
  /** Ends the recording, and returns the probes. */
  stop(): RecordedProbes;
}

export function createRecorder(wrapped: LocalMachine): Recorder {
  const results = new Map<string, string>();
  const details = new Map<string, number>();
  let [isUnreliable, isStopped] = [false, false];
  const internDetail = (detail: string | undefined): number | "" =>
    detail === undefined ? "" : memo(details, detail, () => details.size);

  /** Records a probe, and passes the machine's return value through. */
  function record<T>(
    outcome: T,
    kind: ProbeKind,
    subject: string,
    encode: (outcome: T, subject: string) => string,
    detail?: string | number,
  ): T {
    // A path that contains NUL can never exist, so its result cannot change and needs no probe.
    if (isStopped || subject.includes("\0")) return outcome;
    const result = encode(outcome, subject);
    if (memo(results, formatProbe(kind, subject, detail), () => result) !== result) isUnreliable = true;
    return outcome;
  }

  const { files: disk } = wrapped;
  const files: Disk = {
    kind: (path) => record(disk.kind(path), "kind", path, RESULT_ENCODERS.kind),
    real: (path) => record(disk.real(path), "real", path, RESULT_ENCODERS.real),
    read(path, limit, part) {
      const bytes = disk.read(path, limit);
      if (!part) return record(bytes, "read", path, RESULT_ENCODERS.read, limit);
      const wholeDigest = bytes && !isFailure(bytes) ? sha256(bytes) : "";
      return record(
        bytes,
        "part",
        path,
        () => RESULT_ENCODERS.part(bytes, part.extractText),
        `${limit},${internDetail(part.name)},${wholeDigest}`,
      );
    },
    digest: (path) => record(disk.digest(path), "digest", path, RESULT_ENCODERS.digest),
    // There is no probe for this shortcut, so it is disabled during a recording.
    quickHash: () => undefined,
    list: (path, pattern) =>
      record(disk.list(path, pattern), "list", path, RESULT_ENCODERS.list, internDetail(pattern?.source)),
    browse: (path, pattern) =>
      record(disk.browse(path, pattern), "browse", path, RESULT_ENCODERS.browse, internDetail(pattern?.source)),
    subfolders: (path, includeLinks) =>
      record(
        disk.subfolders(path, includeLinks),
        "subfolders",
        path,
        RESULT_ENCODERS.subfolders,
        includeLinks ? 1 : "",
      ),
    isExecutable: (path) => record(disk.isExecutable(path), "executable", path, RESULT_ENCODERS.executable),
    spellings: disk.spellings,
  };
  const machine: LocalMachine = {
    ...wrapped,
    files,
    env: (name) => record(wrapped.env(name), "variable", name, RESULT_ENCODERS.variable),
    trust(folder) {
      const isNewShare = wrapped.trust(folder);
      // Running cached probes must never be the cause of a connection to a file server.
      isUnreliable ||= isNewShare;
      return isNewShare;
    },
  };
  return {
    machine,
    stop() {
      isStopped = true;
      return { results: [...results], details: [...details.keys()], isUnreliable };
    },
  };
}
