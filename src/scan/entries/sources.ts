// What an entry's source says of where its file is.
import type { Machine } from "../../machine/machine.ts";
import { relativeIfInside } from "../../machine/paths.ts";
import type { Entry } from "../../model/entry.ts";
import type { Safe } from "../../model/safe.ts";
import { sourceOf } from "../../readers/api/read-context.ts";
import { safePath, sliceSafe } from "../../redact/safe.ts";

/** The plugin that an entry's file is in. Format 1 does not say, but a label shows in the source. */
export function pluginOf({ plugin, source }: Entry): Safe | undefined {
  const label = /^[\w-]+-plugin:[^/]+/.exec(source)?.[0];
  return plugin?.name ?? (label === undefined ? undefined : sliceSafe(source, 0, label.length));
}

/** Gives a source's path from this folder, if its file is in there. */
export function pathFrom(machine: Machine, folder: string): (source: string) => string | undefined {
  const prefix = safePath(sourceOf(machine, folder));
  return (source) => relativeIfInside(prefix, source);
}
