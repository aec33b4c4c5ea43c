// Works out from an entry's source which plugin or folder its file is in.
import type { Machine } from "../../machine/machine.ts";
import { relativeIfInside } from "../../machine/paths.ts";
import type { Entry } from "../../model/entry.ts";
import type { Safe } from "../../model/safe.ts";
import { toSourceName } from "../../readers/api/read-context.ts";
import { sliceSafe, toSafePath } from "../../redact/safe.ts";

/** Returns the name of the entry's plugin. Baseline format 1 did not store it, but the source starts with its label. */
export function getPluginName({ plugin, source }: Entry): Safe | undefined {
  const label = /^[\w-]+-plugin:[^/]+/.exec(source)?.[0];
  return plugin?.name ?? (label === undefined ? undefined : sliceSafe(source, 0, label.length));
}

/** Returns a function that converts a source to a path relative to `folder`, or to undefined if it is outside. */
export function createSourceRelativizer(machine: Machine, folder: string): (source: string) => string | undefined {
  const prefix = toSafePath(toSourceName(machine, folder));
  return (source) => relativeIfInside(prefix, source);
}
