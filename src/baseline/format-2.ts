// Format 2. What many entries have in common is stored once in each scope, and referred to by its place.
import { memo } from "../memo.ts";
import { DIGEST_LENGTH, type Entry, ID_LENGTH, KEY_LENGTH, type Reacher } from "../model/entry.ts";
import type { Rules } from "../model/rules.ts";
import type { ScopeSnapshot, Snapshot } from "../model/snapshot.ts";
import {
  flag,
  hex,
  list,
  newTexts,
  readAcceptance,
  readEntry,
  readReacher,
  readScopes,
  readVia,
  wrong,
} from "./stored.ts";

export const FORMAT = 2;

function itemOf<T>(table: T[], place: unknown, what: string): T {
  return (typeof place === "number" ? table[place] : undefined) ?? wrong(what);
}

function readRules(value: unknown): Rules {
  return typeof value === "number" && Number.isInteger(value) && value > 0 ? value : wrong("the number of the rules");
}

export function readFormat2(scopes: unknown): Snapshot {
  const texts = newTexts();
  const none: Entry["via"] = [];
  return readScopes(scopes, (head, all, scope) => {
    const rules = readRules(head.rules);
    const vias = list(head.via ?? [], "via").map((sources) => readVia(sources, texts));
    const hooks = list(head.hooks ?? [], "hooks").map((hook) => readReacher(hook, texts));
    const reachers = list(head.reachedBy ?? [], "reachedBy").map((places) =>
      list(places, "reachedBy").map((place) => itemOf(hooks, place, "reachedBy")),
    );
    const fields = list(head.fields ?? [], "fields").map((names) =>
      list(names, "fields").map((name) => texts.label(name, "a field")),
    );
    const acceptances = list(head.accepted ?? [], "accepted").map((one) => readAcceptance(one, texts));
    const entries = all.map((stored) => {
      const names = itemOf(fields, stored.fields, "an entry's fields");
      return readEntry(stored, texts, {
        fields: { names, digests: hex(stored.digests, "an entry's digests", names.length * DIGEST_LENGTH) },
        accepted: stored.accepted === undefined ? undefined : itemOf(acceptances, stored.accepted, "accepted"),
        scope,
        key: stored.key === undefined ? undefined : hex(stored.key, "an entry's key", KEY_LENGTH),
        noun: stored.noun === undefined ? undefined : texts.label(stored.noun, "an entry's noun"),
        via: stored.via === undefined ? none : itemOf(vias, stored.via, "via"),
        reachedBy: stored.reachedBy === undefined ? undefined : itemOf(reachers, stored.reachedBy, "reachedBy"),
        rules: stored.rules === undefined ? rules : readRules(stored.rules),
        held: stored.held === undefined ? undefined : flag(stored.held, "an entry's held"),
      });
    });
    const usersGaps = list(head.usersGaps ?? [], "usersGaps").map((id) => hex(id, "usersGaps", ID_LENGTH));
    return { rules, usersGaps, entries };
  });
}

/** A list of JSON texts, in which each is once. */
function newTable(): { rows: Map<string, number>; placeOf(value: unknown): number } {
  const rows = new Map<string, number>();
  return { rows, placeOf: (value) => memo(rows, JSON.stringify(value), () => rows.size) };
}

function writeScope({ scope, entries, coverage: { deep, rules, usersGaps = [] } }: ScopeSnapshot): string {
  const tables = {
    accepted: newTable(),
    fields: newTable(),
    via: newTable(),
    hooks: newTable(),
    reachedBy: newTable(),
  };
  const hookPlaces = new Map<Reacher, number>();
  const listPlaces = new Map<readonly Reacher[], number>();
  const placeOfHook = (hook: Reacher): number =>
    memo(hookPlaces, hook, () => tables.hooks.placeOf({ id: hook.id, event: hook.event, source: hook.source }));
  const placeOfList = (hooks: readonly Reacher[]): number =>
    memo(listPlaces, hooks, () => tables.reachedBy.placeOf(hooks.map(placeOfHook)));
  const lines = entries.map((entry) =>
    JSON.stringify({
      id: entry.id,
      key: entry.key,
      tool: entry.tool,
      source: entry.source,
      when: entry.when,
      event: entry.event,
      matcher: entry.matcher,
      name: entry.name,
      noun: entry.name === null ? undefined : entry.noun,
      type: entry.type,
      hash: entry.hash,
      line: entry.line,
      deep: entry.deep,
      reachedBy: entry.reachedBy && placeOfList(entry.reachedBy),
      notes: entry.notes,
      fields: tables.fields.placeOf(entry.fields.names),
      digests: entry.fields.digests,
      via: entry.via.length > 0 ? tables.via.placeOf(entry.via) : undefined,
      rules: entry.rules === rules ? undefined : entry.rules,
      held: entry.held,
      accepted:
        entry.accepted &&
        tables.accepted.placeOf({ at: entry.accepted.at, by: entry.accepted.by, note: entry.accepted.note }),
    }),
  );
  const section = (name: string, rows: string[]): string =>
    `"${name}": [${rows.map((row) => `\n    ${row}`).join(",")}]`;
  const shared = Object.entries(tables).flatMap(([name, { rows }]) =>
    rows.size > 0 ? [section(name, [...rows.keys()])] : [],
  );
  const gaps = usersGaps.length > 0 ? `, "usersGaps": ${JSON.stringify(usersGaps)}` : "";
  const head = `"id": ${JSON.stringify(scope.id)}, "deep": ${deep}, "rules": ${rules}${gaps}`;
  return `\n  { ${[head, section("entries", lines), ...shared].join(", ")} }`;
}

/** One entry a line, so that the file stays small and still reads well in a diff. */
export function writeFormat2({ scopes }: Snapshot): string {
  return `{ "version": ${FORMAT}, "scopes": [${scopes.map(writeScope).join(",")}\n] }\n`;
}
