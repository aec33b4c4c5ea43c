// The words of an approval. A reviewer cannot read a key, so the words must tell all that an alarm would.

import type { Wording } from "../model/approvals.ts";
import type { Entry } from "../model/entry.ts";
import type { Safe } from "../model/safe.ts";
import { Table, type Value } from "../parsers/value.ts";
import { renderField, unpaired } from "../readers/shared/values/describe.ts";
import { joined, safe } from "../redact/safe.ts";
import { asScanned } from "../scan/entries/as-scanned.ts";
import { type Switches, switchesOf } from "../scan/entries/blocking.ts";
import { IN_LINE } from "../scan/entries/hidden-values.ts";
import type { Scan } from "../scan/scan.ts";

/** These are told by `type`, `if` and `sets`. */
const TOLD_ELSEWHERE = /^(?:type|if|env|environment|\w{0,20}headers)$/i;
/** The fields of these hold what is never shown. */
const OPAQUE_TYPES: readonly string[] = ["script", "env", "unreadable", "unknown"];

function sorted(value: Value): Value {
  if (Array.isArray(value)) return value.map(sorted);
  if (!(value instanceof Table)) return value;
  const table = Table.at(0);
  for (const [name, inner] of [...value].sort(([a], [b]) => (a < b ? -1 : 1))) table.set(name, sorted(inner));
  return table;
}

/** `cwd: "docs"`. The value is redacted together with its name, which may show it to be a secret. */
function fieldText(name: string, field: Value): Safe {
  const text = renderField(name, sorted(unpaired(field)));
  return safe(text.replace(/^"([\w.-]+)"/, "$1"), Number.POSITIVE_INFINITY);
}

/** Undefined for a stored entry of which too little is stored: the rest of a cut line, or the value of a further field. */
export function wordingOf(entry: Entry, { raw }: Scan, switches: Switches = switchesOf(entry)): Wording | undefined {
  const { event, matcher, name, type, line, condition, members, files } = entry;
  const { whole, facts } = asScanned(entry) ?? {};
  const fields = OPAQUE_TYPES.includes(type) ? Table.at(0) : raw.findings.get(entry)?.fields;
  const isFurther = (field: string): boolean =>
    !TOLD_ELSEWHERE.test(field) && (!IN_LINE.has(field) || fields?.get(field) instanceof Table);
  if (!fields && (entry.isLineTruncated || entry.fields.names.some(isFurther))) return undefined;
  const further = [...(fields ?? [])].flatMap(([field, value]) => (isFurther(field) ? [fieldText(field, value)] : []));
  const some = (texts: readonly Safe[] = []): Safe[] | undefined => (texts.length > 0 ? texts.toSorted() : undefined);
  return {
    event,
    matcher,
    name,
    type,
    line: whole ?? line,
    if: condition,
    sets: some(members?.map((member) => member.name)),
    fields: some([...further, ...switches.map((one) => safe(`${one}: ${one === "onFailure" ? '"block"' : true}`))]),
    facts: some(facts),
    files: some(files?.map((file) => file.name)),
  };
}

/** The same words, each put through `change`. */
export function reworded(wording: Wording, change: (text: Safe) => Safe): Wording {
  const { event, matcher, name, type, line, sets, fields, facts, files } = wording;
  return {
    event: change(event),
    matcher: matcher && change(matcher),
    name: name && change(name),
    type,
    line: change(line),
    if: wording.if && change(wording.if),
    sets: sets?.map(change),
    fields: fields?.map(change),
    facts: facts?.map(change),
    files: files?.map(change),
  };
}

/** What there is to tell beside the line, a sentence each. */
export function detailsOf(wording: Wording): Safe[] {
  const { sets = [], fields = [], facts = [], files = [] } = wording;
  return [
    ...(wording.if === undefined ? [] : [joined("only if ", wording.if)]),
    ...sets.map((name) => joined("sets ", name)),
    ...fields.map((field) => joined("with ", field)),
    ...facts,
    ...files.map((name) => joined("holds ", name)),
  ];
}
