// Compares permission rules. A rule's hash covers what it matches, and its event and priority say how strict it is.
import { memo } from "../memo.ts";
import type { Entry } from "../model/entry.ts";

/** A rule has no name by which an edit could be recognised, so one rule is never a changed version of another. */
export function isRule({ type, fields }: Entry): boolean {
  return type === "switch" && fields.names[0] === "rule";
}

function getPriority({ noun, name }: Entry): number {
  return noun === "priority" ? Number(name) : 0;
}

/** Returns a test for whether a restriction has given way to a stricter one: a denial for a prompt, or a higher priority. */
export function createTightenedFilter(addedRestrictions: readonly Entry[]): (old: Entry) => boolean {
  const toKey = ({ source, matcher, hash }: Entry): string => JSON.stringify([source, matcher, hash]);
  const addedByKey = new Map<string, Entry[]>();
  for (const now of addedRestrictions.filter(isRule)) memo(addedByKey, toKey(now), () => []).push(now);
  return (old) =>
    (addedByKey.get(toKey(old)) ?? []).some((now) =>
      now.event === old.event
        ? getPriority(now) > getPriority(old)
        : now.event === old.event.replace(/\.ask$/, ".deny"),
    );
}
