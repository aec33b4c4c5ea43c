// Builds the wording of an approval: the readable description of its entry. A reviewer cannot check a key, which is a
// hash, so the wording must show everything that an alarm would.

import type { Wording } from "../model/approvals.ts";
import type { Entry } from "../model/entry.ts";
import type { Safe } from "../model/safe.ts";
import { Table, type Value } from "../parsers/common/value.ts";
import { renderField, unwrapAddedField } from "../readers/shared/values/render.ts";
import { prefixSafe, toSafeText } from "../redact/safe.ts";
import { asScanned } from "../scan/entries/as-scanned.ts";
import { getSwitches, type Switches } from "../scan/entries/blocking.ts";
import { FIELD_FACT_PREFIX } from "../scan/entries/field-facts.ts";
import { FIELDS_SHOWN_IN_LINE } from "../scan/entries/hidden-values.ts";
import type { Scan } from "../scan/scan.ts";

/** The fields that a wording already covers with `type`, `if` and `sets`. */
const DESCRIBED_ELSEWHERE = /^(?:type|if|env|environment|\w{0,20}headers)$/i;
/** The entry types whose fields are never shown. */
const OPAQUE_TYPES: readonly string[] = ["script", "env", "unreadable", "unknown"];

function sortKeys(value: Value): Value {
  if (Array.isArray(value)) return value.map(sortKeys);
  if (!(value instanceof Table)) return value;
  const table = Table.at(0);
  for (const [name, inner] of [...value].sort(([a], [b]) => (a < b ? -1 : 1))) table.set(name, sortKeys(inner));
  return table;
}

/** Formats a field as in `cwd: "docs"`. Name and value are redacted together, as the name may mark a secret. */
function formatField(name: string, field: Value): Safe {
  const text = renderField(name, sortKeys(unwrapAddedField(field)));
  return toSafeText(text.replace(/^"([\w.-]+)"/, "$1"), Number.POSITIVE_INFINITY);
}

/**
 * Builds an entry's wording. Returns undefined if the scan has no finding for the entry and the baseline stores too
 * little: it has neither the rest of a truncated line nor the values of other fields.
 */
export function buildWording(
  entry: Entry,
  { raw }: Scan,
  switches: Switches = getSwitches(entry),
): Wording | undefined {
  const { event, matcher, name, type, line, condition, envAndHeaders, files } = entry;
  const { fullLine, facts } = asScanned(entry) ?? {};
  const fields = OPAQUE_TYPES.includes(type) ? Table.at(0) : raw.findings.get(entry)?.fields;
  const needsOwnLine = (field: string): boolean =>
    !DESCRIBED_ELSEWHERE.test(field) && (!FIELDS_SHOWN_IN_LINE.has(field) || fields?.get(field) instanceof Table);
  if (!fields && (entry.isLineTruncated || entry.fields.names.some(needsOwnLine))) return undefined;
  const fieldLines = [...(fields ?? [])].flatMap(([field, value]) =>
    needsOwnLine(field) ? [formatField(field, value)] : [],
  );
  const sortUnlessEmpty = (texts: readonly Safe[] = []): Safe[] | undefined =>
    texts.length > 0 ? texts.toSorted() : undefined;
  return {
    event,
    matcher,
    name,
    type,
    line: fullLine ?? line,
    if: condition,
    sets: sortUnlessEmpty(envAndHeaders?.map((member) => member.name)),
    fields: sortUnlessEmpty([
      ...fieldLines,
      ...switches.map((switchName) => toSafeText(`${switchName}: ${switchName === "onFailure" ? '"block"' : true}`)),
    ]),
    facts: sortUnlessEmpty(facts?.filter((fact) => !fact.startsWith(`${FIELD_FACT_PREFIX}"`))),
    files: sortUnlessEmpty(files?.map((file) => file.name)),
  };
}

/** Returns a copy of a wording with `transform` applied to every text except `type`. */
export function mapWording(wording: Wording, transform: (text: Safe) => Safe): Wording {
  const { event, matcher, name, type, line, sets, fields, facts, files } = wording;
  return {
    event: transform(event),
    matcher: matcher && transform(matcher),
    name: name && transform(name),
    type,
    line: transform(line),
    if: wording.if && transform(wording.if),
    sets: sets?.map(transform),
    fields: fields?.map(transform),
    facts: facts?.map(transform),
    files: files?.map(transform),
  };
}

/**
 * Lists what a wording says besides its line, as one sentence each. These sentences go into the approval digests that
 * the baseline stores, so they must not be reworded.
 */
export function listWordingDetails(wording: Wording): Safe[] {
  const { sets = [], fields = [], facts = [], files = [] } = wording;
  return [
    ...(wording.if === undefined ? [] : [prefixSafe("only if ", wording.if)]),
    ...sets.map((name) => prefixSafe("sets ", name)),
    ...fields.map((field) => prefixSafe("with ", field)),
    ...facts,
    ...files.map((name) => prefixSafe("holds ", name)),
  ];
}
