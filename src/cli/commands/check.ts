// `check`, as far as its footprint can answer. The scanner is loaded only past that.

import { isUnchanged } from "../../cache/cache.ts";
import { digestOf } from "../../cache/probes.ts";
import { loadFootprint, type Place } from "../../cache/store.ts";
import { disk } from "../../machine/disk.ts";
import { currentFolder } from "../../machine/local.ts";
import { isFailure, MAX_FILE_BYTES } from "../../machine/machine.ts";
import { sha256 } from "../../machine/sha256.ts";
import { areRecent, loadChecked } from "../../store/checked.ts";
import { alarmsPath, baselinePath, readWhole } from "../../store/data-files.ts";
import { redated, saveLatest } from "../../store/latest.ts";
import { formatOf } from "../invocation/arguments.ts";
import type { Command, Context } from "../invocation/command.ts";

/** What has been read by the time that a scan turns out to be needed. */
export interface Start {
  baseline: Buffer | undefined;
  /** Absent for a run that has no footprint. */
  place?: Place;
}

function placeOf(context: Context, baseline: Buffer): Place | undefined {
  const { args, machine, build, version } = context;
  const { flags, operands } = args;
  // The rest print what only a scan can tell.
  if (flags.has("--fresh") || flags.has("--verbose") || !["text", "json"].includes(formatOf(args))) return undefined;
  const directory = context.dataDirectory();
  const asking = digestOf([machine.home, currentFolder(machine), operands, [...flags].sort()]);
  const program = [build, version, process.versions.node, machine.platform, machine.hostName()];
  // A quiet check closes the alarms of its scopes, so a footprint holds only for the alarms that it was made with.
  const alarms = disk.read(alarmsPath(directory), 4 * MAX_FILE_BYTES);
  if (isFailure(alarms)) return undefined;
  const data = [sha256(baseline), alarms && sha256(alarms), flags.has("--all") && loadChecked(directory)];
  return { directory, slot: asking.slice(0, 16), key: digestOf([asking, program, data]) };
}

async function run(context: Context): Promise<0 | 1> {
  const data = context.dataDirectory();
  const baseline = readWhole(baselinePath(data));
  const place = baseline && placeOf(context, baseline);
  const earlier = place && loadFootprint(place);
  if (!earlier || !areRecent(data, earlier.listed) || !isUnchanged(context.machine, earlier.footprint))
    return (await import(/* scan */ "../../workflows/check/full-check.ts")).scanAndCompare(context, {
      baseline,
      place,
    });
  if (earlier.warnings) context.err.write(earlier.warnings);
  const report = redated(earlier.report);
  const warning = saveLatest(data, report);
  if (warning) (await import(/* scan */ "../printing/warnings.ts")).warn(context, warning);
  if (formatOf(context.args) === "json") context.out.write(report.join(""));
  return 0;
}

export const command: Command = {
  name: "check",
  operands: "[folder…]",
  summary: "Compare with the baseline, and speak only if something differs",
  details:
    "Reads your user settings and the folders named, or the current one, each with its parents up to the root of\n" +
    "its git work tree. The first run records what is there. Exits 1 on a difference.",
  flags: [
    "--recursive",
    "--approved",
    "--deep",
    "--no-deep",
    "--all",
    "--fresh",
    "--patch",
    "--verbose",
    "--format",
    "--json",
  ],
  formats: ["text", "json", "sarif", "markdown"],
  run,
  failed: async (context, message) =>
    (await import(/* scan */ "../../workflows/check/full-check.ts")).reportFailure(context, message),
};
