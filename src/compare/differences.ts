// Names the fields, variables and files in which a changed entry differs from its old version.
import type { Change } from "../model/change.ts";
import { DIGEST_LENGTH, type Entry, type HashedFields, type NamedDigest } from "../model/entry.ts";
import type { Safe } from "../model/safe.ts";
import { toSafeText } from "../redact/safe.ts";
import { getSwitches, listChangedSwitches } from "../scan/entries/blocking.ts";
import { FIELDS_SHOWN_IN_LINE } from "../scan/entries/hidden-values.ts";

/** Whether the old and new lines of a change show everything that differs. */
export function isFullyShownByLines({ old, now, differs = [] }: Change): boolean {
  return (
    !old ||
    !now ||
    (!now.isLineTruncated && !old.isLineTruncated && differs.every((field) => FIELDS_SHOWN_IN_LINE.has(field)))
  );
}

function indexDigestsByName({ names, digests }: HashedFields): Map<Safe, string> {
  return new Map(names.map((name, index) => [name, digests.slice(index * DIGEST_LENGTH, (index + 1) * DIGEST_LENGTH)]));
}

/**
 * Compares the variables and headers of two entries. Baseline format 1, whose entries have no `key`, did not store
 * them. So the result is undefined if such an entry has a field that may have set some.
 */
export function diffEnvAndHeaders(old: Entry, now: Entry): Change["envAndHeaders"] {
  if (!old.envAndHeaders && !now.envAndHeaders) return undefined;
  const mayHaveSetAny = old.fields.names.some((name) =>
    /env|headers|options|group|linux|osx|windows|file-level/i.test(name),
  );
  if (old.key === undefined && mayHaveSetAny) return undefined;
  return diffNamedDigests(old.envAndHeaders, now.envAndHeaders);
}

export function diffNamedDigests(
  old: readonly NamedDigest[] = [],
  now: readonly NamedDigest[] = [],
): Change["envAndHeaders"] {
  const [before, after] = [old, now].map((items) => new Map(items.map(({ name, digest }) => [name, digest])));
  const [oldNames, newNames] = [[...(before?.keys() ?? [])], [...(after?.keys() ?? [])]];
  return {
    added: newNames.filter((name) => !before?.has(name)),
    removed: oldNames.filter((name) => !after?.has(name)),
    changed: newNames.filter((name) => before?.has(name) && before.get(name) !== after?.get(name)),
  };
}

/** Returns the names of what differs: hashed fields, blocking switches, the matcher and the name. */
export function listDifferingFields(old: Entry, now: Entry): Safe[] {
  const { id, fields, hash } = now;
  const switches = listChangedSwitches(getSwitches(old), getSwitches(now)).map((name) => toSafeText(name));
  // With the same id, either the hook lost a switch or exceeded its budget, or more hooks have hit a limit.
  if (id === old.id)
    return switches.length > 0 ? switches : [toSafeText(now.isOverBudget ? "how much of it is followed" : "hooks")];
  const [before, after] = [indexDigestsByName(old.fields), indexDigestsByName(fields)];
  const names = [...new Set([...after.keys(), ...before.keys()])].filter(
    (name) => before.get(name) !== after.get(name),
  );
  const labels = (["matcher", "name"] as const).filter((label) => old[label] !== now[label]);
  // If only the id differs, the change must be in a redacted or truncated part of the matcher or name.
  const hiddenLabel = old.hash === hash && labels.length === 0 ? [now.matcher ? "matcher" : "name"] : [];
  return [...names.sort(), ...switches, ...[...labels, ...hiddenLabel].map((label) => toSafeText(label))];
}
