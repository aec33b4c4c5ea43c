// Builds the `detail` of an entry, which `explain` prints, from its finding and its traces.

import { collectReached } from "../../analysis/base/graph.ts";
import type { Script, Trace } from "../../analysis/base/trace.ts";
import { isFailure } from "../../machine/machine.ts";
import { memo } from "../../memo.ts";
import type { EntryDetail, ReachedScript } from "../../model/detail.ts";
import { describeEvent } from "../../readers/api/event-descriptions.ts";
import type { Finding } from "../../readers/api/finding.ts";
import { toSourceName } from "../../readers/api/read-context.ts";
import { redact } from "../../redact/redact.ts";
import { toSafePath, toSafeText } from "../../redact/safe.ts";
import type { FindingWithEntry } from "../entries/to-entry.ts";

const MAX_OBSERVATIONS = 50;

export function buildDetail(finding: Finding): EntryDetail {
  const { file, event, text, isArgv, mod } = finding;
  const { machine, tool, plugin } = file.context;
  const detail: EntryDetail = {
    fullLine: toSafeText(text, Number.POSITIVE_INFINITY, isArgv ? "words" : "command"),
    eventDescription: describeEvent(tool, event),
    caveat: tool.caveat?.(finding),
  };
  if (!mod || !plugin) return detail;
  const within = (mod.within ?? []).map((name) => toSafeText(name));
  return { ...detail, mod: { ...mod, plugin: toSafePath(toSourceName(machine, plugin.root, plugin)), within } };
}

/** Returns the text that follows the path in a script's label. */
function formatLabelSuffix({ kind, partName, variable, files }: Script): string {
  if (partName !== null) return ` (${kind} ${partName})`;
  return variable !== undefined ? ` (variable ${variable})` : files ? "/" : "";
}

/** Adds a trace's scripts and observations to the hook's detail. A user's hook has a trace for each project. */
export function addReachDetail({ finding, entry }: FindingWithEntry, trace: Trace): void {
  const { machine, plugin } = finding.file.context;
  const toSource = (path: string): string => toSourceName(machine, path, plugin);
  const reached = collectReached(trace.command);
  entry.detail ??= buildDetail(finding);
  const earlier = entry.detail.reach;
  const byLabel = new Map(earlier?.scripts.map((script) => [script.label, script]));
  const byScript = new Map<Script | undefined, ReachedScript>();
  for (const [script, { path, parent, notes: traceNotes }] of reached.scripts) {
    const label = toSafePath(toSource(path) + formatLabelSuffix(script));
    const notes = [...traceNotes, ...(isFailure(script.content) ? [`unreadable: ${script.content.cause}`] : [])];
    byScript.set(
      script,
      memo(byLabel, label, () => ({
        label,
        isFolder: script.files !== undefined,
        notes: notes.map((note) => toSafeText(note)),
        parent: byScript.get(parent),
      })),
    );
  }
  // A missing path is a fragment of the command. Without the text around it, redaction may not recognise a secret.
  const mayContainSecret = finding.type === "env" || redact(finding.text) !== finding.text;
  const observations = [...(finding.observations ?? []), ...reached.observations].map(({ kind, path }) => {
    const showsPath = path !== undefined && !(kind === "missing" && mayContainSecret);
    return { kind, source: showsPath ? toSafePath(toSource(path)) : undefined };
  });
  const distinct = new Map(
    [...(earlier?.observations ?? []), ...observations].map((observation) => [
      `${observation.kind} ${observation.source}`,
      observation,
    ]),
  );
  entry.detail.reach = {
    scripts: [...byLabel.values()],
    observations: [...distinct.values()].slice(0, MAX_OBSERVATIONS),
  };
}
