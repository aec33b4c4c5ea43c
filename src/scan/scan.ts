// src/scan/ turns the files of some scopes into a snapshot. A snapshot holds only hashes and redacted text.
//
// `scan` runs the steps in order: walker/ runs the readers, entries/ hashes and redacts their findings, scripts.ts and
// reach/ add the scripts that hooks reach, ownership.ts gives each entry to one scope, and snapshot.ts builds the
// result. flagged-files.ts reads the files that are watched only for signals. revisions/ scans git revisions in the
// same way, and discovery.ts finds the folders to scan for `-r`.

import type { Machine } from "../machine/machine.ts";
import { join } from "../machine/paths.ts";
import { createWorkTreeFinder } from "../machine/work-tree.ts";
import type { Entry, ScannedEntry } from "../model/entry.ts";
import type { Safe } from "../model/safe.ts";
import type { ScannedSnapshot, Scope } from "../model/snapshot.ts";
import { ParseCache } from "../parsers/parse-cache.ts";
import type { Finding } from "../readers/api/finding.ts";
import { createGapFinding } from "../readers/api/finding.ts";
import { toSourceName } from "../readers/api/read-context.ts";
import { loadTools } from "../readers/tools.ts";
import { toSafePath } from "../redact/safe.ts";
import type { ScopeScan } from "./entries/scope-scan.ts";
import { createEntryMaker, type EntryMaker, type FindingWithEntry } from "./entries/to-entry.ts";
import { createOwnership } from "./ownership.ts";
import { resolveSkipPatterns } from "./skip-patterns.ts";
import { buildSnapshot } from "./snapshot.ts";
import { toFileFailure } from "./walker/walk.ts";
import { createWalker, type WalkResult } from "./walker/walker.ts";

/** A scope to scan, and how to scan it. */
export interface ScanTarget {
  scope: Scope;
  deep: boolean;
  /** The user's `--skip` patterns, which exclude scripts. */
  skip?: readonly string[];
}

export interface Scan extends ScannedSnapshot {
  /** The number of settings files and scripts that were read. */
  filesRead: number;
  /** With the option `listLocations`: every settings file that exists, and every location that has none. */
  locations: { tool: string; source: Safe; found: boolean }[];
  /**
   * The machine that was scanned, and the unredacted findings that `keepsFinding` selected. Never print or store it.
   */
  raw: { machine: Machine; findings: Map<Entry, Finding> };
}

export interface ScanOptions {
  /** Adds a `detail` to every entry. Scripts are then followed even in scopes that are not deep. */
  explain?: boolean;
  /** Fills in `Scan.locations`. */
  listLocations?: boolean;
  /** A cache to share between several scans, so that the same bytes are parsed once. */
  parseCache?: ParseCache;
  /** Selects the entries whose findings are kept in `Scan.raw`, usually those that may turn out to be changes. */
  keepsFinding?(entry: ScannedEntry): boolean;
  /** Called after each target is read, with the number read so far. */
  onProgress?(done: number): void;
  /** Awaited regularly while scripts are followed, to let other work run. All settings have been read by then. */
  pause?(): Promise<void>;
}

/** Scans the targets. The user's scopes must come before the folders, because reading a folder depends on them. */
export async function scan(machine: Machine, targets: ScanTarget[], options: ScanOptions = {}): Promise<Scan> {
  const { explain = false, parseCache = new ParseCache(), onProgress } = options;
  const followsScripts = explain || targets.some(({ deep }) => deep);
  const hasDeepFolder = targets.some(({ scope, deep }) => deep && scope.kind === "folder");
  const ownership = createOwnership(targets, machine.home);
  const toolset = await loadTools(followsScripts);
  const scanContext = {
    machine,
    toolset,
    ...(followsScripts && {
      readFlaggedFile: await (await import("./flagged-files.ts")).createFlaggedFileReader(toolset.tools),
      createTreeResolver: (await import("./walker/tree-root.ts")).createTreeResolver,
    }),
    findWorkTree: createWorkTreeFinder(machine),
    parseCache,
    findFolderOwner: ownership.findFolderOwner,
  };
  const toEntry = createEntryMaker(scanContext.findWorkTree);
  const scriptScanner = followsScripts
    ? (await import("./scripts.ts")).createScriptScanner(
        scanContext,
        targets.map(({ scope }) => scope),
        toEntry,
        explain,
      )
    : undefined;
  const walkScope = createWalker(scanContext);
  const opened: WalkResult["opened"] = new Map();
  const checkedLocations: WalkResult["checkedLocations"][] = [];

  // A generator reads one scope at a time, so that its raw text can be freed before the next is read.
  function* readScopes(): Iterable<ScopeScan> {
    for (const [index, { scope, deep, skip = [] }] of targets.entries()) {
      // The user's plugins can name scripts in a deep folder, so they are read even if the user scope is not deep.
      const walked = walkScope(
        scope,
        deep || (scope.kind !== "folder" && hasDeepFolder),
        scriptScanner?.createSourceReader(),
      );
      onProgress?.(index + 1);
      // The scope is dropped if its variable points to the usual folder, or moves no folder that is read.
      if (scope.kind === "moved" && walked.checkedLocations.length === 0) continue;
      for (const [path, tool] of walked.opened) opened.set(path, tool);
      if (options.listLocations) checkedLocations.push(walked.checkedLocations);
      yield {
        scope,
        deep,
        skips: resolveSkipPatterns(machine, scope, skip),
        found: ownership.dropUserFiles(scope, walked).map((finding) => toEntryOrGap(toEntry, finding)),
        foldersOwnedElsewhere: [...walked.foldersOwnedElsewhere].map(toSafePath),
      };
    }
  }

  const findings = new Map<Entry, Finding>();
  function* collectRawFindings(scans: Iterable<ScopeScan>): Iterable<ScopeScan> {
    for (const scopeScan of scans) {
      for (const { entry, finding } of scopeScan.found) if (options.keepsFinding?.(entry)) findings.set(entry, finding);
      yield scopeScan;
    }
  }

  const owned = scriptScanner
    ? (await scriptScanner.addReachedScripts([...readScopes()], ownership, options.pause)).map(
        (await import("./repeated-files.ts")).dropRepeatedFiles,
      )
    : ownership.assignOwners(readScopes(), new Map());
  const { scopes } = buildSnapshot(collectRawFindings(owned));
  const locations = options.listLocations ? describeLocations(machine, opened, checkedLocations.flat()) : [];
  return {
    scopes,
    filesRead: opened.size + (scriptScanner?.countFilesRead() ?? 0),
    locations,
    raw: { machine, findings },
  };
}

/** If a finding cannot be converted, its file becomes a gap and the scan continues. */
function toEntryOrGap(toEntry: EntryMaker, finding: Finding): FindingWithEntry {
  try {
    return toEntry(finding);
  } catch (error) {
    const { context, path } = finding.file;
    return toEntry(createGapFinding(context, path, toFileFailure(context, path, error)));
  }
}

/** Lists the files that were opened, followed by the locations at which nothing was found. */
function describeLocations(
  machine: Machine,
  opened: WalkResult["opened"],
  checkedLocations: WalkResult["checkedLocations"],
): Scan["locations"] {
  const candidates = checkedLocations.map((location) => ({
    ...location,
    path: location.pattern ? join(location.base, location.pattern) : location.base,
  }));
  const matched = new Set(candidates.filter(({ found }) => found).map(({ path }) => path));
  const absent = new Map(
    candidates.filter(({ path }) => !matched.has(path) && !opened.has(path)).map(({ path, tool }) => [path, tool]),
  );
  return [...opened, ...absent].map(([path, tool]) => ({
    tool,
    source: toSafePath(toSourceName(machine, path)),
    found: opened.has(path),
  }));
}

/** Returns the path segments of all the tools' locations. They reveal nothing about the user, so need no redaction. */
export async function listLocationNames(deep: boolean): Promise<Set<string>> {
  const paths = (await loadTools(deep)).readers.flatMap(({ reader }) =>
    reader.locations.flatMap(({ root, path }) =>
      typeof root === "string" ? path : [path, root.linux, root.darwin, root.win32],
    ),
  );
  return new Set([".git", "HEAD", ...paths.flatMap((path) => path?.split("/") ?? [])]);
}

/** Returns the environment variables, such as `CODEX_HOME`, that move a folder which a scan of this depth reads. */
export async function listFolderVariables(deep: boolean): Promise<string[]> {
  const variables = new Set<string>();
  for (const { reader } of (await loadTools(deep)).readers) {
    for (const { root } of reader.locations)
      if (typeof root !== "string") for (const { variable } of root.relocations ?? []) variables.add(variable);
  }
  return [...variables];
}
