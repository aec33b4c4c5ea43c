// The analysis's part in a scan: it adds the scripts that hooks reach, by today's rules and by any earlier ones.
import { ScriptFiles } from "../analysis/script-files.ts";
import { type TraceHook, tracerFor } from "../analysis/tracer.ts";
import { reachedIn } from "../analysis/visits.ts";
import { MAX_FOLLOWED_FILES } from "../machine/machine.ts";
import { RULES, type Rules } from "../model/rules.ts";
import type { Finding } from "../readers/kit/finding.ts";
import type { Site } from "../readers/kit/site.ts";
import type { SourcesOf } from "../readers/walker/leads.ts";
import type { Terrain } from "../readers/walker/walker.ts";
import { addReach, detailOf } from "./detail.ts";
import { followHooks } from "./following.ts";
import { type AllReached, type Reached, reachedInScope } from "./reached.ts";
import { lister } from "./reachers.ts";
import { safe, safePath } from "./safe.ts";
import type { Seal, Sealed } from "./seal.ts";
import type { ScopeScan } from "./snapshot.ts";

export interface Scripts {
  /** For the readers of one scope, which may ask for source code. */
  sourceReader(): SourcesOf;
  addTo(scans: ScopeScan[]): ScopeScan[];
  filesRead(): number;
}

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
        // It is not known how often they will ask, so each time has the least share, and the reserve.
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
        const reached = reachedInScope(scan.scope, followed);
        for (const { rules, all } of former) {
          const retired = relate(reached, reachedInScope(scan.scope, all.get(scan.scope.id)), rules);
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
  { finding, reachers, links, notes, isInStore }: Reached,
  seal: Seal,
  list: ReturnType<typeof lister>,
): Sealed {
  const sealed = seal(finding, links);
  const { reachedBy, isCut } = list(reachers);
  const all = [...(notes ?? []), ...(isCut ? ["more hooks reach it than are named"] : [])];
  sealed.entry.reachedBy = reachedBy;
  if (isInStore) sealed.entry.isInStore = true;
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
