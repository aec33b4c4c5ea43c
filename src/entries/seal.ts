// From a raw finding to an entry: hash, then redact and shorten.
// Stored entries depend on every hash and id here. To change one, see docs/baseline.md.
import { canonical } from "../formats/canonical.ts";
import { within } from "../machine/paths.ts";
import { sha256 } from "../machine/sha256.ts";
import type { WorkTrees } from "../machine/work-tree.ts";
import { memo } from "../memo.ts";
import type { Entry, FieldDigest, Identity } from "../model/entry.ts";
import { RULES, type Rules } from "../model/rules.ts";
import type { Safe } from "../model/safe.ts";
import type { Finding } from "../readers/kit/finding.ts";
import type { Origin } from "../readers/kit/site.ts";
import { portableName } from "./portable.ts";
import { safe, safePath, safeUri } from "./safe.ts";

type Labels = Pick<Finding, "event" | "matcher" | "name">;

function digestOf(place: string, source: string, { event, matcher, name }: Labels, hash: string): string {
  const matchesAll = !matcher || matcher === "*";
  return sha256(JSON.stringify([place, source, event, matchesAll ? null : matcher, name ?? null, hash]));
}

/** Made from the raw text, so that a change inside a redacted or shortened matcher still gives another id. */
export function idOf(scope: string, source: string, labels: Labels, hash: string): string {
  return digestOf(scope, source, labels, hash).slice(0, 16);
}

/** A hook in both its forms. */
export interface Sealed {
  finding: Finding;
  entry: Entry;
}

/** `links` are the further names of a script, which are in its fields as they are on this machine. */
export type Seal = (finding: Finding, links?: Origin[]) => Sealed;

/** `earlier` are the rules, other than today's, by which the entries are going to be compared. */
export function sealer(workTreeOf: WorkTrees, earlier: readonly Rules[]): Seal {
  const labels = new Map<string, Safe>();
  const paths = new Map<string, Safe>();
  const label = (text: string): Safe => memo(labels, text, () => safe(text));
  const path = (text: string): Safe => memo(paths, text, () => safePath(text));

  function identityOf(finding: Finding): Identity {
    const { file, fields } = finding;
    const hash = sha256(canonical(fields));
    return {
      id: idOf(file.site.scope.id, file.source, finding, hash),
      hash,
      fields: [...fields].map(([key, value]): FieldDigest => [label(key), sha256(canonical(value)).slice(0, 8)]),
    };
  }

  function placeOf(file: Origin) {
    const { scope, tool, via, machine } = file.site;
    return {
      file,
      scope: path(scope.id),
      tool: label(tool.name),
      noun: tool.noun === undefined ? undefined : label(tool.noun),
      source: path(file.source),
      via: via.map(path),
      uri: safeUri(machine.root === undefined ? file.path : (within(machine.root, file.path) ?? file.path)),
      portable: portableName(workTreeOf, file),
    };
  }

  function keyOf(finding: Finding, name: string, hash: string, links: Origin[] = []): string {
    if (links.length === 0) return digestOf("", name, finding, hash).slice(0, 32);
    const names = [name, ...links.map((link) => portableName(workTreeOf, link))].sort();
    const contents = canonical(finding.fields.without((key) => key === "links"));
    return digestOf("links", JSON.stringify(names), finding, contents).slice(0, 32);
  }

  // A file's findings come one after another.
  let place: ReturnType<typeof placeOf> | undefined;
  return (finding, links) => {
    const { file, matcher, name, formerly } = finding;
    if (place?.file !== file) place = placeOf(file);
    const { id, hash, fields } = identityOf(finding);
    const entry: Entry = {
      id,
      key: keyOf(finding, place.portable, hash, links),
      scope: place.scope,
      tool: place.tool,
      source: place.source,
      when: finding.when,
      event: label(finding.event),
      matcher: matcher ? label(matcher) : null,
      name: name === undefined || name === null ? null : label(name),
      noun: place.noun,
      type: label(finding.type),
      hash,
      line: safe(finding.text),
      deep: file.site.deep,
      fields,
      via: place.via,
      rules: RULES,
      uri: place.uri,
      lineNumber: file.lineAt(finding.offset),
      since: file.site.since,
    };
    for (const rules of earlier)
      if (formerly?.[rules]) entry.formerly = { ...entry.formerly, [rules]: identityOf(formerly[rules]) };
    if (file.site.retired !== undefined) entry.retired = file.site.retired;
    return { finding, entry };
  };
}
