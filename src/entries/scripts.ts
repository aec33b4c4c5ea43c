// The entries that come of following hooks: one for each script, and one for each file whose hooks hit a limit.
import { ScriptFiles } from "../analysis/script-files.ts";
import type { Script } from "../analysis/trace.ts";
import { type TraceHook, tracerFor } from "../analysis/tracer.ts";
import { reachedIn } from "../analysis/visits.ts";
import { Table } from "../formats/value.ts";
import { isFailure, MAX_FOLLOWED_FILES } from "../machine/machine.ts";
import { memo } from "../memo.ts";
import { FIRST_RULES, RULES, type Rules } from "../model/rules.ts";
import { type Finding, gap } from "../readers/kit/finding.ts";
import type { Origin, Site } from "../readers/kit/site.ts";
import type { SourcesOf } from "../readers/walker/leads.ts";
import type { Terrain } from "../readers/walker/walker.ts";
import { addReach, detailOf } from "./detail.ts";
import { type Followed, followHooks, type Use } from "./following.ts";
import { lister, merger, type Reachers } from "./reachers.ts";
import { safe, safePath } from "./safe.ts";
import type { Seal, Sealed } from "./seal.ts";
import type { ScopeScan } from "./snapshot.ts";

export interface Scripts {
  /** For the readers of one scope, which may ask for source code. */
  sourceReader(): SourcesOf;
  addTo(scans: ScopeScan[]): ScopeScan[];
  filesRead(): number;
}

interface Reached {
  finding: Finding;
  reachers: Reachers;
  links?: Origin[];
  notes?: Set<string>;
}

/** By the script or, for a limit, by its file and cause. */
type AllReached = Map<Script | string, Reached>;

export function scriptsOn({ machine, toolset, workTreeOf, earlier }: Terrain, seal: Seal, explain: boolean): Scripts {
  const files = new ScriptFiles(machine);
  const tracerBy = (rules: Rules) => {
    const projectVariables = toolset.tools.flatMap(
      ({ since, variables }) => (since <= rules && variables?.project) || [],
    );
    return tracerFor({ files, workTreeOf, projectVariables }, rules);
  };
  const forReaders = tracerBy(RULES);
  return {
    filesRead: () => files.count,
    sourceReader() {
      let traceHook: TraceHook | undefined;
      return (runs, project) => {
        traceHook ??= forReaders(MAX_FOLLOWED_FILES);
        const { scripts } = reachedIn(traceHook(runs, project));
        return [...scripts].map(([script, { path }]) => ({ path, text: files.text(script) }));
      };
    },
    addTo(scans) {
      const today = followHooks(scans, {
        rules: RULES,
        beginScope: tracerBy(RULES),
        onTrace: explain ? addReach : undefined,
      });
      const former = earlier.map((rules) => ({
        rules,
        all: followHooks(scans, { rules, beginScope: tracerBy(rules) }),
      }));
      for (const scan of scans) {
        const followed = today.get(scan.scope.id);
        const reached = reachedInScope(scan, followed);
        for (const { rules, all } of former) {
          const retired = relate(reached, reachedInScope(scan, all.get(scan.scope.id)), rules);
          for (const finding of retired) scan.sealed.push(seal(finding));
        }
        const list = lister();
        for (const one of reached.values()) scan.sealed.push(sealReached(one, seal, list));
        for (const { owner, names } of followed?.uses.values() ?? [])
          if (owner) scan.ceded.push(...[...names.keys()].map(safePath));
        if (explain) for (const one of scan.sealed) one.entry.detail ??= detailOf(one.finding);
      }
      return scans;
    },
  };
}

function sealReached(
  { finding, reachers, links, notes }: Reached,
  seal: Seal,
  list: ReturnType<typeof lister>,
): Sealed {
  const sealed = seal(finding, links);
  const { reachedBy, isCut } = list(reachers);
  const all = [...(notes ?? []), ...(isCut ? ["more hooks reach it than are named"] : [])];
  sealed.entry.reachedBy = reachedBy;
  if (notes || isCut) sealed.entry.notes = all.sort().map((note) => safe(note));
  return sealed;
}

/** Marks what is reached today with what earlier rules made of it, and gives what they alone reach, retired. */
function relate(today: AllReached, then: AllReached, rules: Rules): Finding[] {
  const marked = (finding: Finding, mark: Partial<Site>): Finding => {
    return { ...finding, file: { ...finding.file, site: { ...finding.file.site, ...mark } } };
  };
  for (const [subject, one] of today) {
    const former = then.get(subject)?.finding;
    if (former) one.finding.formerly = { ...one.finding.formerly, [rules]: former };
    else one.finding = marked(one.finding, { since: Math.max(rules + 1, one.finding.file.site.since) });
  }
  return [...then].flatMap(([subject, { finding }]) =>
    today.has(subject) ? [] : [marked(finding, { retired: rules + 1 })],
  );
}

function reachedInScope({ scope }: ScopeScan, followed: Followed | undefined): AllReached {
  const all: AllReached = new Map();
  if (!followed) return all;
  const merge = merger();
  // A hook may be another scope's, and the rules that watch it are not those that watch what it reaches.
  const inScope = (site: Site): Site => ({ ...site, scope, deep: true, since: FIRST_RULES, retired: undefined });
  const limits = new Map<string, Followed["limited"]>();
  for (const one of followed.limited) memo(limits, `${one.hook.finding.file.source} ${one.cause}`, () => []).push(one);
  for (const [subject, [first, ...others]] of limits) {
    if (!first) continue;
    const { site, path } = first.hook.finding.file;
    const finding: Finding = { ...gap(inScope(site), path, { cause: first.cause, fingerprint: "" }), hides: "reach" };
    all.set(subject, { finding, reachers: merge([first, ...others].map(({ hook }) => ({ hooks: [hook] }))) });
  }
  const nameOf = (use: Use | undefined): string => [...((use?.owner ?? use)?.names.keys() ?? [])].sort()[0] ?? "";
  for (const [script, use] of followed.uses) {
    if (use.owner) continue;
    const reachers = merge([...use.reachers]);
    const earliest = reachers.hooks[0]?.finding;
    const via = [...new Set([...use.parents].map((parent) => nameOf(followed.uses.get(parent))))].sort();
    const [file, ...links] = [...use.names]
      .sort(([a], [b]) => (a < b ? -1 : 1))
      .map(([source, { path, site }]): Origin => {
        const tool = earliest?.file.site.tool ?? site.tool;
        return { site: { ...inScope(site), tool, via }, path, source, lineAt: () => script.line };
      });
    if (file && earliest)
      all.set(script, { finding: findingOf(script, file, links, earliest), reachers, links, notes: script.notes });
  }
  return all;
}

function findingOf({ content, npmName: name }: Script, file: Origin, links: Origin[], { when }: Finding): Finding {
  if (isFailure(content)) return { ...gap(file.site, file.path, content), file };
  const names = links.length > 0 ? links.map(({ source }) => source) : undefined;
  const fields = Table.of({ contents: content.sha256, links: names });
  const text = `${content.size} bytes, sha256 ${content.sha256.slice(0, 16)}`;
  return { kind: "finding", file, offset: 0, when, event: "script", name, type: "script", fields, text };
}
