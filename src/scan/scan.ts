// Runs the readers and the analysis over the scopes, and gives a snapshot. Raw text stops here.

import type { Machine } from "../machine/machine.ts";
import { join } from "../machine/paths.ts";
import { workTreesOn } from "../machine/work-tree.ts";
import type { Entry, ScannedEntry } from "../model/entry.ts";
import type { Safe } from "../model/safe.ts";
import type { ScannedSnapshot, Scope } from "../model/snapshot.ts";
import { ParseCache } from "../parsers/parse-cache.ts";
import type { Finding } from "../readers/api/finding.ts";
import { gap } from "../readers/api/finding.ts";
import { sourceOf } from "../readers/api/read-context.ts";
import { loadTools } from "../readers/tools.ts";
import { safePath } from "../redact/safe.ts";
import type { ScopeScan } from "./entries/scope-scan.ts";
import { createEntryMaker, type EntryMaker, type FindingWithEntry } from "./entries/to-entry.ts";
import { assignOwners } from "./ownership.ts";
import { skipsOf } from "./skip-patterns.ts";
import { snapshotOf } from "./snapshot.ts";
import { failureAt } from "./walker/walk.ts";
import { type Walked, walkerOn } from "./walker/walker.ts";

export interface Target {
  scope: Scope;
  deep: boolean;
  /** The patterns that leave scripts out. */
  skip?: readonly string[];
}

export interface Scan extends ScannedSnapshot {
  filesRead: number;
  /** If they were asked for: every settings file that is there, and every location where there is none. */
  places: { tool: string; source: Safe; found: boolean }[];
  /** For `evidence/` alone: what was read, and the raw form of the entries that were to be kept. */
  raw: { machine: Machine; findings: Map<Entry, Finding> };
}

export interface ScanOptions {
  /** Give every entry its detail, for which scripts are followed, deep or not. */
  explain?: boolean;
  places?: boolean;
  /** For a run of several scans. */
  parsed?: ParseCache;
  /** The entries that may turn out to be changes, and so may need their evidence. */
  keeps?(entry: ScannedEntry): boolean;
  onProgress?(done: number): void;
  /** Is awaited now and then while scripts are followed, which is after all the settings have been read. */
  pause?(): Promise<void>;
}

/** The user's scopes must come before the folders, which can reach into them. */
export async function scan(machine: Machine, targets: Target[], options: ScanOptions = {}): Promise<Scan> {
  const { explain = false, parsed = new ParseCache(), onProgress } = options;
  const follows = explain || targets.some(({ deep }) => deep);
  const anyDeepFolder = targets.some(({ scope, deep }) => deep && scope.kind === "folder");
  const depths = new Map(targets.map(({ scope, deep }) => [scope.id, deep]));
  const scanContext = { machine, toolset: await loadTools(follows), workTreeOf: workTreesOn(machine), parsed, depths };
  const toEntry = createEntryMaker(scanContext.workTreeOf);
  const scripts = follows
    ? (await import("./scripts.ts")).scriptsOn(
        scanContext,
        targets.map(({ scope }) => scope),
        toEntry,
        explain,
      )
    : undefined;
  const walk = walkerOn(scanContext);
  const opened: Walked["opened"] = new Map();
  const looked: Walked["looked"][] = [];

  // One scope at a time, so that its raw text can be let go of before the next is read.
  function* readScopes(): Iterable<ScopeScan> {
    for (const [index, { scope, deep, skip = [] }] of targets.entries()) {
      // A deep folder owns the scripts that the user's plugins name in it, whether or not the user's scope is deep.
      const walked = walk(scope, deep || (scope.kind !== "folder" && anyDeepFolder), scripts?.sourceReader());
      onProgress?.(index + 1);
      // A variable that names the usual folder, or none that is read, makes no scope.
      if (scope.kind === "moved" && walked.looked.length === 0) continue;
      for (const [path, tool] of walked.opened) opened.set(path, tool);
      if (options.places) looked.push(walked.looked);
      yield {
        scope,
        deep,
        skips: skipsOf(machine, scope, skip),
        found: walked.findings.map((finding) => sealOrGap(toEntry, finding)),
        foldersOwnedElsewhere: [...walked.coveredFolders].map(safePath),
      };
    }
  }

  const findings = new Map<Entry, Finding>();
  function* keeping(scans: Iterable<ScopeScan>): Iterable<ScopeScan> {
    for (const one of scans) {
      for (const { entry, finding } of one.found) if (options.keeps?.(entry)) findings.set(entry, finding);
      yield one;
    }
  }

  const owned = scripts
    ? await scripts.addTo([...readScopes()], options.pause)
    : assignOwners(readScopes(), new Map(), machine.home);
  const { scopes } = snapshotOf(keeping(owned));
  const places = options.places ? placesOf(machine, opened, looked.flat()) : [];
  return { scopes, filesRead: opened.size + (scripts?.filesRead() ?? 0), places, raw: { machine, findings } };
}

function sealOrGap(toEntry: EntryMaker, finding: Finding): FindingWithEntry {
  try {
    return toEntry(finding);
  } catch (error) {
    const { context, path } = finding.file;
    return toEntry(gap(context, path, failureAt(context, path, error)));
  }
}

function placesOf(machine: Machine, opened: Walked["opened"], looked: Walked["looked"]): Scan["places"] {
  const all = looked.map((place) => ({ ...place, path: place.pattern ? join(place.base, place.pattern) : place.base }));
  const matched = new Set(all.filter(({ found }) => found).map(({ path }) => path));
  const absent = new Map(
    all.filter(({ path }) => !matched.has(path) && !opened.has(path)).map(({ path, tool }) => [path, tool]),
  );
  return [...opened, ...absent].map(([path, tool]) => ({
    tool,
    source: safePath(sourceOf(machine, path)),
    found: opened.has(path),
  }));
}

/** The names that the tools' locations are made of, which tell nothing of the user. */
export async function locationNames(deep: boolean): Promise<Set<string>> {
  const paths = (await loadTools(deep)).readers.flatMap(({ reader }) =>
    reader.locations.flatMap(({ root, path }) =>
      typeof root === "string" ? path : [path, root.linux, root.darwin, root.win32],
    ),
  );
  return new Set([".git", "HEAD", ...paths.flatMap((path) => path?.split("/") ?? [])]);
}

/** The variables that move a folder which a scan of this depth reads. */
export async function movingVariables(deep: boolean): Promise<string[]> {
  const variables = new Set<string>();
  for (const { reader } of (await loadTools(deep)).readers) {
    for (const { root } of reader.locations)
      if (typeof root !== "string") for (const { variable } of root.moved ?? []) variables.add(variable);
  }
  return [...variables];
}
