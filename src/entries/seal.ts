// From raw records to entries: hash, then redact and shorten.
// The hash and the id are part of the baseline's version. To change either, see docs/baseline.md.
import { canonical } from "../formats/canonical.ts";
import type { Machine } from "../machine/machine.ts";
import { join, within } from "../machine/paths.ts";
import { sha256 } from "../machine/sha256.ts";
import { memo } from "../memo.ts";
import type { HookRecord, Scope } from "../readers/reader.ts";
import { sourceOf } from "../readers/sources.ts";
import type { Entry, FieldDigest, Seen } from "./entry.ts";
import { type Safe, safe, safePath, safeUri } from "./safe.ts";

/** Made from the raw text, so that a change inside a redacted or shortened matcher still gives another id. */
export function idOf(scope: string, source: string, { event, matcher, name }: HookRecord, hash: string): string {
  const matchesAll = !matcher || matcher === "*";
  return sha256(JSON.stringify([scope, source, event, matchesAll ? null : matcher, name ?? null, hash])).slice(0, 16);
}

export interface Sealed {
  record: HookRecord;
  seen: Seen;
}

export type Seal = (scope: Scope, record: HookRecord) => Sealed;

export function sealer(machine: Machine): Seal {
  const labels = new Map<string, Safe>();
  const paths = new Map<string, Safe>();
  const label = (text: string): Safe => memo(labels, text, () => safe(text));
  const path = (text: string): Safe => memo(paths, text, () => safePath(text));
  return (scope, record) => {
    const { site, fields, matcher, name } = record;
    const hash = sha256(canonical(fields));
    const entry: Entry = {
      id: idOf(scope.id, record.source, record, hash),
      scope: path(scope.id),
      tool: label(site.tool),
      source: path(record.source),
      when: record.when,
      event: label(record.event),
      matcher: matcher ? label(matcher) : null,
      name: name === undefined || name === null ? null : label(name),
      type: label(record.type),
      hash,
      line: safe(record.text),
      deep: site.deep,
    };
    const seen: Seen = {
      entry,
      lineNumber: () => record.lineAt(record.offset),
      via: site.via.map(path),
      uri: () => safeUri(machine.root === undefined ? record.path : (within(machine.root, record.path) ?? record.path)),
      fullLine: () => safe(record.text, Number.POSITIVE_INFINITY),
      fields: () => [...fields].map(([key, value]): FieldDigest => [label(key), sha256(canonical(value)).slice(0, 8)]),
      idIn: (folder) => {
        const inside = within(scope.id, record.path);
        return idOf(
          folder,
          inside === undefined ? record.source : sourceOf(machine, join(folder, inside)),
          record,
          hash,
        );
      },
    };
    const root = record.type === "mod" ? site.variables?.CLAUDE_PLUGIN_ROOT : undefined;
    if (root)
      seen.mod = { plugin: path(sourceOf(machine, root, site.plugin)), within: (record.within ?? []).map(label) };
    return { record, seen };
  };
}

/**
 * A file may be gone over more than once: in two decodings, or from two locations. What several passes find counts
 * as often as the pass that finds it most, so that a hook written twice is still two entries.
 */
export function withoutRepeats(sealed: Sealed[]): Seen[] {
  const all = sealed.map(({ seen }) => seen);
  if (new Set(all.map(({ entry }) => entry.id)).size === all.length) return all;
  const counts = new Map<string, number>();
  return all.filter(({ entry: { id } }, index) => {
    const key = `${id} ${sealed[index]?.record.pass}`;
    const inPass = (counts.get(key) ?? 0) + 1;
    counts.set(key, inPass);
    return inPass > (counts.get(id) ?? 0) && counts.set(id, inPass);
  });
}
