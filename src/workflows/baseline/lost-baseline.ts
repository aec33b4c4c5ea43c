// Tells a first run from one whose baseline is gone or is in another data directory. A first run trusts all that it finds.

import type { Context } from "../../cli/invocation/command.ts";
import { disk } from "../../machine/disk.ts";
import { UserError } from "../../machine/errors.ts";
import { baselinePath, readWhole } from "../../store/data-files.ts";
import { depthsIn } from "../../store/formats.ts";
import { namedDirectory, usualDirectories } from "../../store/location.ts";
import { isMarkedDeep, listedDirectories } from "../../store/markers.ts";
import { hasHadBaseline } from "../../store/store.ts";

export interface LostBaseline {
  /** What is known, as the start of a message. */
  what: string;
  /** How to get it back. */
  remedy: string;
  wasDeep: boolean;
}

function hasBaseline(directory: string): boolean {
  return disk.kind(baselinePath(directory)) === "file";
}

/** For a run that found no baseline. Undefined if it is a true first run. */
export function findLostBaseline({ machine, args, clone, dataDirectory }: Context): LostBaseline | undefined {
  const data = dataDirectory();
  const isNamed = namedDirectory(machine, args.flags.get("--data-dir")) !== undefined;
  const listed = listedDirectories(machine.home);
  const others = isNamed ? [] : [...usualDirectories(machine, clone), ...listed.keys()].filter((one) => one !== data);
  const gone = [data, ...others].find((one) => listed.has(one) || hasHadBaseline(one));
  // Looked at last, because a first run that is under way elsewhere writes the baseline before any sign of it.
  if (gone === undefined || hasBaseline(data)) return undefined;
  const other = gone === data ? undefined : others.find(hasBaseline);
  if (other === undefined) {
    const wasDeep = listed.get(gone) === true || isMarkedDeep(gone);
    return {
      what: `the baseline ${baselinePath(gone)} is gone`,
      remedy: gone === data ? "Restore it" : `Restore it in ${data}`,
      wasDeep,
    };
  }
  return {
    what: `there is no baseline in ${data}, but there is one in ${other}`,
    remedy: "Set GLEDACH_SNARE_DATA to that folder or copy its baseline.json",
    wasDeep: [...depthsIn(readWhole(baselinePath(other))?.toString() ?? "").values()].includes(true),
  };
}

export function requireNoLostBaseline(context: Context): void {
  const lost = findLostBaseline(context);
  if (lost)
    throw new UserError(
      `${lost.what}. ${lost.remedy}, or read what list${lost.wasDeep ? " --deep" : ""} shows and run accept to start again`,
    );
}
