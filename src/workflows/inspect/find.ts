// The `find` workflow: search the files on disk, optionally search the branches too, and report the hits.

import { ignoreUserError } from "../../machine/errors.ts";
import type { LocalMachine } from "../../machine/local-machine.ts";
import type { Baseline } from "../../model/baseline.ts";
import type { SearchHit } from "../../model/search.ts";
import { describePartlyFollowed, formatCount } from "../../output/phrases.ts";
import { createReport, type Report } from "../../output/report.ts";
import { toSafePath } from "../../redact/safe.ts";
import { listEntries } from "../../scan/entries/order.ts";
import { type SearchResult, searchScan } from "../../search/hits.ts";
import { createEntryMatcher } from "../../search/matcher.ts";
import { loadBaseline } from "../../store/store.ts";
import type { Host } from "../host.ts";
import { createDigestMasker } from "../reports/mask-digests.ts";
import { redactMessage } from "../reports/messages.ts";
import type { BranchSearch, BranchSearchStart } from "../revisions/search-branches.ts";
import type { ScopeOptions } from "../scopes/options.ts";
import { type ScanObserver, type ScanRequest, scanSelectedScopes } from "../scopes/scan-scopes.ts";

export type DiskSearch = BranchSearchStart & SearchResult;

export interface FindResult {
  report: Report;
  hits: SearchHit[];
  /** If there is no hit: the hooks that were only partly followed, and so could still reach the text. */
  partlyFollowed: string[];
  /** Set if there is no hit but the search was incomplete, so that the absence of hits proves nothing. */
  failure?: string;
}

/** The baseline only adds known folders to the search, so an unusable one is an error only with `all`. */
function loadOptionalBaseline(host: Host, { all }: ScopeOptions): Baseline | undefined {
  const load = () => loadBaseline(host.dataDirectory());
  return all ? load() : ignoreUserError(load);
}

export async function searchDisk(
  host: Host,
  text: string,
  scopes: ScopeOptions,
  observer: ScanObserver,
): Promise<DiskSearch> {
  const matcher = createEntryMatcher(text);
  // A search must also find the hooks of a hook manager that is not installed in this clone yet.
  const machine: LocalMachine = { ...host.machine, presumesInstalled: true };
  const request: ScanRequest = {
    scopes,
    baseline: loadOptionalBaseline(host, scopes),
    isExhaustive: true,
    keepsFinding: () => true,
  };
  const scanned = await scanSelectedScopes({ ...host, machine }, request, observer);
  return { ...scanned, ...searchScan(scanned.scan, matcher), machine, matcher };
}

export function reportHits(host: Host, disk: DiskSearch, branches: BranchSearch | undefined): FindResult {
  const { scan, selection } = disk;
  const { maskEntry } = createDigestMasker(host, [scan]);
  // A hit that is only on a branch has the scope ".". Its file is committed, so its digests need no masking.
  const hits = (branches ?? disk).hits.map((hit) =>
    hit.entry.scope === "." ? hit : { ...hit, entry: maskEntry(hit.entry) },
  );
  const unsearched = [
    ...(selection.unsearched ?? []).map(({ folder }) => toSafePath(folder)),
    ...(branches?.incompleteRepositories ?? []).map(toSafePath),
    ...disk.unsearched.map(({ source }) => source),
  ];
  const failure =
    hits.length === 0 && unsearched.length > 0
      ? `nothing was found, but ${formatCount(unsearched.length, "location")} could not be searched in full`
      : undefined;
  const partly = hits.length === 0 ? describePartlyFollowed(listEntries(scan)) : [];
  const report: Report = {
    ...createReport(failure ? "error" : "listed", scan),
    entries: hits.map(({ entry }) => entry),
    hits: new Map(hits.map((hit) => [hit.entry, hit])),
    unsearched,
    partlyFollowed: partly.length > 0 ? partly.map(redactMessage) : undefined,
    error: failure === undefined ? failure : redactMessage(failure),
  };
  return { report, hits, partlyFollowed: partly, failure };
}
