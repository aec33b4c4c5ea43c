// The findings that come of following a scope's hooks: one for each script, and one for each file whose hooks hit a limit.
import type { Script } from "../analysis/trace.ts";
import { Table } from "../formats/value.ts";
import { isFailure } from "../machine/machine.ts";
import { memo } from "../memo.ts";
import { FIRST_RULES } from "../model/rules.ts";
import type { Scope } from "../model/snapshot.ts";
import { type Finding, gap } from "../readers/kit/finding.ts";
import type { Origin, Site } from "../readers/kit/site.ts";
import type { Followed, Use } from "./following.ts";
import { merger, type Reachers } from "./reachers.ts";

export interface Reached {
  finding: Finding;
  reachers: Reachers;
  links?: Origin[];
  notes?: Set<string>;
  isInStore?: boolean;
}

/** By the script or, for a limit, by its file and cause. */
export type AllReached = Map<Script | string, Reached>;

export function reachedInScope(scope: Scope, followed: Followed | undefined): AllReached {
  return new Map<Script | string, Reached>(followed && [...limitsOf(scope, followed), ...scriptsOf(scope, followed)]);
}

/** A hook may be another scope's, and the rules that watch it are not those that watch what it reaches. */
function inScope(scope: Scope, site: Site): Site {
  return { ...site, scope, deep: true, since: FIRST_RULES, retired: undefined };
}

function* limitsOf(scope: Scope, { limited }: Followed): Iterable<[string, Reached]> {
  const merge = merger();
  const limits = new Map<string, Followed["limited"]>();
  for (const one of limited) memo(limits, `${one.hook.finding.file.source} ${one.cause}`, () => []).push(one);
  for (const [subject, [first, ...others]] of limits) {
    if (!first) continue;
    const { site, path } = first.hook.finding.file;
    const finding = gap(inScope(scope, site), path, { cause: first.cause, fingerprint: "" });
    const reachers = merge([first, ...others].map(({ hook }) => ({ hooks: [hook] })));
    yield [subject, { finding: { ...finding, hides: "reach" }, reachers }];
  }
}

function* scriptsOf(scope: Scope, { uses }: Followed): Iterable<[Script, Reached]> {
  const merge = merger();
  const nameOf = (use: Use | undefined): string => [...((use?.owner ?? use)?.names.keys() ?? [])].sort()[0] ?? "";
  for (const [script, use] of uses) {
    const reachers = use.owner ? undefined : merge([...use.reachers]);
    const earliest = reachers?.hooks[0]?.finding;
    if (!reachers || !earliest) continue;
    const { tool } = earliest.file.site;
    const via = [...new Set([...use.parents].map((parent) => nameOf(uses.get(parent))))].sort();
    const [file, ...links] = [...use.names]
      .sort(([a], [b]) => (a < b ? -1 : 1))
      .map(([source, { path, site }]): Origin => {
        return { site: { ...inScope(scope, site), tool, via }, path, source, lineAt: () => script.line };
      });
    const isInStore = [...use.names.values()].every((name) => name.isInStore);
    if (file)
      yield [
        script,
        { finding: findingOf(script, file, links, earliest), reachers, links, notes: script.notes, isInStore },
      ];
  }
}

export function scriptLine({ size, sha256 }: { size: number; sha256: string }): string {
  return `${size} bytes, sha256 ${sha256.slice(0, 16)}`;
}

function findingOf({ content, npmName: name }: Script, file: Origin, links: Origin[], { when }: Finding): Finding {
  if (isFailure(content)) return { ...gap(file.site, file.path, content), file };
  const names = links.length > 0 ? links.map(({ source }) => source) : undefined;
  const fields = Table.of({ contents: content.sha256, links: names });
  const text = scriptLine(content);
  return { kind: "finding", file, offset: 0, when, event: "script", name, type: "script", fields, text };
}
