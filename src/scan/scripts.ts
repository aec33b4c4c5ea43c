// The deep part of a scan: runs the analysis on the hooks, and adds an entry for each script that they reach.
// This module is loaded only when scripts are followed, which keeps the default scan fast.

import { ScriptFiles } from "../analysis/script-files.ts";
import type { UnresolvedLoad } from "../analysis/trace.ts";
import { TOO_COMPLEX } from "../analysis/trace.ts";
import { newTracer, ScopeTracer } from "../analysis/tracer.ts";
import { reachedFrom } from "../analysis/visits.ts";
import { FILE_DIGEST_LENGTH, PARTLY_FOLLOWED } from "../model/entry.ts";
import type { Scope } from "../model/snapshot.ts";
import { sourceOf } from "../readers/api/read-context.ts";
import { variablesOf } from "../readers/api/variables.ts";
import { joined, safe, safePath } from "../redact/safe.ts";
import type { ScopeScan } from "./entries/scope-scan.ts";
import type { EntryMaker, FindingWithEntry } from "./entries/to-entry.ts";
import { assignOwners } from "./ownership.ts";
import { addReach, detailOf } from "./reach/detail.ts";
import { type Followed, followHooks } from "./reach/follow-hooks.ts";
import { lister } from "./reach/hook-sets.ts";
import { findLimits, findOwnedScripts, listSourcesOwnedElsewhere, type Reached } from "./reach/reached-findings.ts";
import { skipper } from "./skip-patterns.ts";
import { toolFoldersOf } from "./walker/bases.ts";
import type { SourcesOf } from "./walker/leads.ts";
import { type ScanContext, trackedPathsOf } from "./walker/walker.ts";

/** A hook with this many notes gets no more for unresolved loads. The scripts that contain them have notes too. */
const MOST_OPENINGS = 5;

export interface Scripts {
  /** Returns the function that fetches source code for the readers of one scope. */
  sourceReader(): SourcesOf;
  /** Follows the hooks, and adds the scripts that they reach to the scopes that own them. */
  addTo(scans: ScopeScan[], pause?: () => Promise<void>): Promise<ScopeScan[]>;
  /** Returns the number of files that the analysis has read. */
  filesRead(): number;
}

export function scriptsOn(
  scanContext: ScanContext,
  scopes: readonly Scope[],
  toEntry: EntryMaker,
  explain: boolean,
): Scripts {
  const { machine, toolset, workTreeOf, parsed } = scanContext;
  const files = new ScriptFiles(machine, parsed);
  const toolFolders = toolFoldersOf(machine, toolset, scopes);
  const known = variablesOf(toolset.tools);
  const projectVariables = known.flatMap((one) => one.project ?? []);
  const pluginVariables = known.flatMap((one) => one.plugin ?? []);
  const trackedPackagesIn = (root: string): ReadonlySet<string> => trackedPathsOf(scanContext).packagesIn(root);
  const tracer = newTracer({ files, workTreeOf, projectVariables, pluginVariables, toolFolders, trackedPackagesIn });
  return {
    filesRead: () => files.count,
    sourceReader() {
      let forReaders: ScopeTracer | undefined;
      return ({ runs, importsOnly, file }) => {
        forReaders ??= new ScopeTracer(tracer, { hooks: 1, settings: [] });
        const { scripts } = reachedFrom(forReaders.trace(() => runs, file.context.project).command, importsOnly);
        return [...scripts].map(([script, { path }]) => ({ path, text: files.text(script) }));
      };
    },
    async addTo(scans, pause) {
      const followed = await followHooks(scans, { tracer, pause, onTrace: explain ? addReach : undefined });
      for (const { scope, found } of scans) {
        const result = followed.get(scope.id);
        if (!result) continue;
        noteUnresolvedLoads(result);
        for (const limit of toEntries(findLimits(result), toEntry)) found.push(limit);
      }
      return [...assignOwners(scans, followed, machine.home)].map(({ scripts, ...scan }) => {
        const reached = toEntries(findOwnedScripts(scan.scope, scripts, skipper(scan.skips)), toEntry);
        const found = scan.found.concat(reached);
        if (explain) for (const { entry, finding } of found) entry.detail ??= detailOf(finding);
        return { ...scan, found, scriptsOwnedElsewhere: listSourcesOwnedElsewhere(scripts).map(safePath) };
      });
    },
  };
}

/** Marks each hook that reaches an unresolved load as partly followed, and as over budget if that is the cause. */
function noteUnresolvedLoads({ scope, open }: Followed): void {
  for (const { hooks, openings } of open)
    for (const hook of hooks) {
      noteOpenings(hook, openings);
      const isOwn = hook.finding.file.context.scope === scope;
      if (isOwn && openings.some(({ why }) => why.startsWith(TOO_COMPLEX))) hook.entry.isCut = true;
    }
}

function toEntries(reached: Iterable<Reached>, toEntry: EntryMaker): FindingWithEntry[] {
  const list = lister();
  return [...reached].map((item) => sealReached(item, toEntry, list));
}

function noteOpenings({ entry, finding }: FindingWithEntry, openings: readonly UnresolvedLoad[]): void {
  const { machine, plugin } = finding.file.context;
  entry.isPartlyFollowed = true;
  entry.notes ??= [];
  for (const { path, why } of entry.notes.length < MOST_OPENINGS ? openings : []) {
    const where = path === undefined ? "its command" : sourceOf(machine, path, plugin);
    const note = joined(PARTLY_FOLLOWED, safePath(`${where} ${why}`));
    if (!entry.notes.includes(note)) entry.notes.push(note);
  }
}

/** Converts a script's finding to an entry, with the hooks that reach it, its notes and, for a folder, its files. */
function sealReached(
  { finding, reachers, links, notes, isInStore }: Reached,
  toEntry: EntryMaker,
  list: ReturnType<typeof lister>,
): FindingWithEntry {
  const sealed = toEntry(finding, links);
  const { reachedBy, isCut } = list(reachers);
  const all = [...(notes ?? []), ...(isCut ? ["more hooks reach it than are named"] : [])];
  sealed.entry.reachedBy = reachedBy;
  if (finding.files)
    sealed.entry.files = [...finding.files].map(([name, digest]) => ({
      name: safePath(name),
      digest: digest.slice(0, FILE_DIGEST_LENGTH),
    }));
  if (isInStore) sealed.entry.isInStore = true;
  if (notes || isCut) sealed.entry.notes = all.sort().map((note) => safe(note));
  return sealed;
}
