// Saves the baseline, and leaves the signs by which its loss is noticed.

import type { Context } from "../../cli/invocation/command.ts";
import { warn } from "../../cli/printing/warnings.ts";
import type { Baseline } from "../../model/baseline.ts";
import { holdsSecret } from "../../redact/redact.ts";
import { namedDirectory } from "../../store/location.ts";
import { listDirectory, writeMarker } from "../../store/markers.ts";
import { ensureSecret } from "../../store/secret.ts";
import { type Loaded, updateBaseline } from "../../store/store.ts";

/** Writes the marker, and adds the directory to the list in the user's home unless the user chose it by flag or variable. */
export function markBaseline({ machine, args, dataDirectory }: Context, { scopes }: Baseline): void {
  const data = dataDirectory();
  const deep = scopes.some(({ coverage }) => coverage.deep);
  writeMarker(data, deep);
  if (!namedDirectory(machine, args.flags.get("--data-dir")) && !holdsSecret(data))
    listDirectory(machine.home, data, deep);
}

/** Runs `action` on the baseline as it is while no other process can write. */
export function saveBaseline<T>(
  context: Context,
  action: (loaded: Loaded, save: (baseline: Baseline) => void) => T,
): T {
  const data = context.dataDirectory();
  const result = updateBaseline(
    data,
    (message) => warn(context, message),
    (loaded, save) =>
      action(loaded, (baseline) => {
        save(baseline);
        markBaseline(context, baseline);
      }),
  );
  ensureSecret(data);
  return result;
}
