// Workflows are the steps behind the commands. Each takes a `Host` and plain options, and returns data to print.
// Where printing must come between two steps, the result also has a function for the later step.
// An observer gets only live events: progress, and warnings that must be printed before a later step can fail.
//
//   scopes/     choose the scopes, and scan them        check/      `check`, and its scan cache
//   baseline/   compare with the baseline, and save it  decisions/  `accept`, `review` and `forget`
//   approvals/  `--approved FILE` and `export`          inspect/    `audit`, `list`, `explain`, `find` and `doctor`
//   reports/    add evidence, and mask digests          revisions/  `diff`, `log` and `find --branches`
//   guard/      `init` and `guard`                      watch/      `watch`
//   action/     the event and the revisions that the GitHub Action compares

import type { LocalMachine } from "../machine/local-machine.ts";
import { resolveDataDirectory } from "../store/data-directory.ts";

export interface DataLocation {
  /** The data directory that the user named on the command line, as typed. */
  namedDataDirectory?: string;
  /** The folder of gledach-snare's own checkout, unless it runs as an installed package. */
  clone?: string;
}

/** The machine that a workflow reads, and the place where it stores its data. */
export interface Host extends DataLocation {
  machine: LocalMachine;
  /** Throws if the environment names an unusable directory. It is lazy because some commands work without one. */
  dataDirectory(): string;
}

export function createHost(machine: LocalMachine, location: DataLocation): Host {
  const { namedDataDirectory, clone } = location;
  return { ...location, machine, dataDirectory: () => resolveDataDirectory(machine, namedDataDirectory, clone) };
}
