// What `explain` is told of a hook's trace.

import type { Script, Trace } from "../analysis/trace.ts";
import { isFailure, type Machine } from "../machine/machine.ts";
import { memo } from "../memo.ts";
import type { HookRecord } from "../readers/reader.ts";
import { sourceOf } from "../readers/sources.ts";
import type { Reach, ReachedScript } from "./entry.ts";
import { redact } from "./redact.ts";
import { safe, safePath } from "./safe.ts";

/** Adds a trace to what earlier ones, in other folders, found for the same hook. */
export function reachOf(machine: Machine, record: HookRecord, trace: Trace, earlier: Reach | undefined): Reach {
  const nameOf = (path: string): string => sourceOf(machine, path, record.site.plugin);
  const byLabel = new Map(earlier?.scripts.map((script) => [script.label, script]));
  const byScript = new Map<Script | undefined, ReachedScript>();
  for (const [script, { paths, parent }] of trace.scripts) {
    const label = safePath(
      nameOf(paths[0] ?? script.real) + (script.npmName === null ? "" : ` (npm script ${script.npmName})`),
    );
    const notes = [...script.notes, ...(isFailure(script.content) ? [`unreadable: ${script.content.cause}`] : [])];
    byScript.set(
      script,
      memo(byLabel, label, () => ({ label, notes: notes.map((note) => safe(note)), parent: byScript.get(parent) })),
    );
  }
  // A missing path is a piece of the command, cut off from the text that would have marked it as a secret.
  const isPrivate = record.type === "env" || redact(record.text) !== record.text;
  const found = [...(record.observations ?? []), ...trace.observations].map(({ kind, path }) => {
    const isNamed = path !== undefined && !(kind === "missing" && isPrivate);
    return { kind, source: isNamed ? safePath(nameOf(path)) : undefined };
  });
  const observations = [...(earlier?.observations ?? []), ...found];
  return {
    scripts: [...byLabel.values()],
    observations: [...new Map(observations.map((one) => [`${one.kind} ${one.source}`, one])).values()],
  };
}
