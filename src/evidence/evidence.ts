// src/evidence/ gathers the details that help the user judge a change: a patch, the commits that made it, and excerpts
// of a long command. It reads raw file contents, but the evidence that it returns contains only redacted text.
// Start with `createEvidenceFinder` here. file-history.ts finds a change's old text and its commits, patch.ts builds a
// script's diff, long-lines.ts shows the differences in a long command, and measure-changes.ts measures many scripts at once.

import type { FileVersion } from "../machine/git/file-history.ts";
import { isFailure, MAX_FILE_BYTES, MIB } from "../machine/machine.ts";
import { memo } from "../memo.ts";
import type { Change } from "../model/change.ts";
import type { Entry } from "../model/entry.ts";
import type { Evidence, History } from "../model/evidence.ts";
import type { Safe } from "../model/safe.ts";
import type { Snapshot } from "../model/snapshot.ts";
import type { Finding } from "../readers/api/finding.ts";
import { sourceNameToPath } from "../readers/api/read-context.ts";
import { NOT_SHOWN, renderField, unwrapAddedField } from "../readers/shared/values/render.ts";
import { loadTools } from "../readers/tools.ts";
import { abridge } from "../redact/abridge.ts";
import { toSafePath, toSafeText } from "../redact/safe.ts";
import { asScanned } from "../scan/entries/as-scanned.ts";
import { FIELDS_SHOWN_IN_LINE } from "../scan/entries/hidden-values.ts";
import { extractScript, groupHooksByEvent, rereadWithBytes, type VersionContents } from "../scan/file-versions.ts";
import type { Scan } from "../scan/scan.ts";
import {
  type FileHistory,
  type HistorySearchResult,
  type OldSide,
  openDiskHistory,
  openRangeHistory,
  readFileBytes,
  searchFileHistory,
  toSearchedChange,
} from "./file-history.ts";
import { buildTruncatedWindows } from "./long-lines.ts";
import { measureChanges } from "./measure-changes.ts";
import { buildPatch } from "./patch.ts";
import type { PatchExtent } from "./patch-selection.ts";
import { createFileFindingMaker, findPrivateValues } from "./private-values.ts";
import { createChangedLineFinder, diffByLineDigests, isWholeFile } from "./script-text.ts";
import { buildWatchedFolderEvidence } from "./watched-folder.ts";

const MAX_FULL_LINE_LENGTH = 7000;
const MAX_NOTE_LENGTH = 300;

export interface EvidenceOptions {
  /** Include patches, commit history and full commands, as `--patch` does. */
  patch: boolean;
  /** Include what the terminal shows in place of two hashes: `lineCounts`, `smallEdit` and `history`. */
  overview?: boolean;
  extent: PatchExtent;
  /** Find the number of the first line that differs, which SARIF points at. */
  firstLine: boolean;
}

/** Returns a function that adds evidence to any of `changes`, which lie between `before` and `scan`. */
export async function createEvidenceFinder(
  changes: readonly Change[],
  before: OldSide,
  scan: Scan,
  options: EvidenceOptions,
): Promise<(change: Change) => Change> {
  const { machine, findings } = scan.raw;
  const toolsets = {
    shallow: await loadTools(false),
    deep: await loadTools(scan.scopes.some(({ coverage }) => coverage.deep)),
  };
  const [oldPluginVersions, newPluginVersions] = [before.snapshot, scan].map(indexPluginVersions);
  const scopes = new Map(scan.scopes.map(({ scope }) => [toSafePath(scope.id), scope]));
  // A settings file can have many changes, so its results are cached. A script has only one, so its results are not.
  const histories = new Map<string, FileHistory>();
  const hooksByVersion = new Map<FileVersion, ReturnType<typeof groupHooksByEvent>>();
  const changedLineFinders = new Map<FileVersion, ReturnType<typeof createChangedLineFinder>>();

  /** Searches the earlier versions of a change's file for the old text and for the commits that changed it. */
  function searchEarlierVersions(change: Change, finding: Finding | undefined): HistorySearchResult {
    const { entry, old } = change;
    const formerPath = old && sourceNameToPath(machine, old.source);
    const path = finding?.file.path ?? formerPath;
    const scope = finding?.file.context.scope ?? scopes.get(entry.scope);
    if (path === undefined || !scope) return {};
    const openHistory = (): FileHistory =>
      "range" in before
        ? openRangeHistory(before.range, before.snapshot.raw.machine, machine, path)
        : openDiskHistory(machine, path, finding?.file.context.plugin, old, formerPath, options.patch);
    if (entry.type === "script") {
      const contentsByVersion = new Map<FileVersion, VersionContents>();
      return searchFileHistory(
        change,
        openHistory(),
        (version) => memo(contentsByVersion, version, () => extractScript(version.bytes(), entry)),
        options.patch,
      );
    }
    const toolset = entry.deep ? toolsets.deep : toolsets.shallow;
    const getContents = (version: FileVersion): VersionContents =>
      memo(hooksByVersion, version, () =>
        groupHooksByEvent(rereadWithBytes(machine, toolset, scope, path, version.bytes())),
      )(entry.event);
    return searchFileHistory(
      change,
      memo(histories, `${entry.deep} ${scope.id} ${path}`, openHistory),
      getContents,
      options.patch,
    );
  }

  /**
   * Returns the line of the first field that differs. If the old file was found, returns the first line at or after
   * that one which really differs, since a field can span many lines.
   */
  function findFirstChangedLine({ differs = [] }: Change, finding: Finding, { version }: HistorySearchResult): number {
    const { file, fields, offset, matcherOffset } = finding;
    const offsets = differs.map((name) =>
      name === "matcher" ? matcherOffset : fields.has(name) && fields.getKeyOffset(name),
    );
    const [firstOffset] = offsets
      .flatMap((fieldOffset) => (fieldOffset && fieldOffset !== offset ? [fieldOffset] : []))
      .sort((a, b) => a - b);
    const line = file.lineAt(firstOffset ?? offset);
    if (firstOffset === undefined || !version) return line;
    const compareVersions = () =>
      createChangedLineFinder({
        path: file.path,
        old: version.bytes(),
        now: readFileBytes(machine, file.path) ?? Buffer.alloc(0),
      });
    return memo(changedLineFinders, version, compareVersions)(line) ?? line;
  }

  /** Adds a plugin's old and new version to the history that was found in git. */
  function addPluginVersions({ entry, old }: Change, { history, version }: HistorySearchResult): History | undefined {
    const name = entry.plugin?.name;
    const to = name && (entry === old ? newPluginVersions?.get(name) : entry.plugin?.version);
    const from =
      old?.plugin?.version ??
      (version?.folder === undefined ? name && oldPluginVersions?.get(name) : toSafePath(version.folder));
    return to ? { commits: [], moreCommits: 0, isUncommitted: false, ...history, versions: { from, to } } : history;
  }

  function buildEvidence(change: Change, finding: Finding | undefined): Evidence {
    const { entry, old, now } = change;
    const isScript = entry.type === "script";
    const isTruncated = old && now && !isScript && (now.isLineTruncated || old.isLineTruncated);
    const oldFullLine = old && asScanned(old)?.fullLine;
    const needsSearch =
      (options.patch && (now || !isScript)) || (options.firstLine && old && now) || (isTruncated && !oldFullLine);
    const searchResult = needsSearch ? searchEarlierVersions(toSearchedChange(change), finding) : {};
    const evidence: Evidence = { values: finding && formatChangedValues(change, finding) };
    if (isTruncated) {
      const oldText = oldFullLine ?? (old.isLineTruncated ? searchResult.oldLine : old.line);
      Object.assign(evidence, buildTruncatedWindows(old, now, oldText));
    }
    if (options.patch) evidence.history = addPluginVersions(change, searchResult);
    if (change.isMoved) return evidence;
    if (finding && isScript && (options.patch || options.firstLine))
      Object.assign(evidence, buildScriptEvidence(change, finding, searchResult, options));
    else if (finding && old && options.firstLine)
      evidence.firstLine = findFirstChangedLine(change, finding, searchResult);
    if (options.patch && now?.fullLine)
      evidence.fullLine = options.extent === "whole" ? now.fullLine : abridge(now.fullLine, MAX_FULL_LINE_LENGTH);
    if (searchResult.failure) {
      evidence.patch ??= { lines: [], notes: [] };
      evidence.patch.notes.unshift(
        toSafeText(`the file's history could not be read in full: ${searchResult.failure}`, MAX_NOTE_LENGTH),
      );
    }
    return evidence;
  }

  function findEvidence(change: Change): Evidence | undefined {
    const finding = change.now && findings.get(change.now);
    if (!finding?.fileDigests) return buildEvidence(change, finding);
    if (!options.patch && !options.firstLine) return undefined;
    const toFileFinding = createFileFindingMaker(finding);
    const evidence = buildWatchedFolderEvidence(change, options.extent, (name, fileChange) =>
      buildEvidence(fileChange, toFileFinding(name)),
    );
    return options.patch ? evidence : { firstLine: evidence.firstLine };
  }

  const measurements = options.overview ? measureChanges(changes, before, scan) : undefined;
  return (change) => {
    const [evidence, measured] = [findEvidence(change), measurements?.get(change.entry)];
    if (!measured) return evidence ? { ...change, evidence } : change;
    const history = evidence?.history ?? addPluginVersions(change, measured);
    return {
      ...change,
      evidence: { ...measured, ...evidence, history, isStale: measured.isStale || evidence?.isStale },
    };
  };
}

function indexPluginVersions({ scopes }: Snapshot): Map<Safe, Safe | undefined> {
  const plugins = scopes.flatMap(({ entries }) => entries.flatMap(({ plugin }: Entry) => plugin ?? []));
  return new Map(plugins.map(({ name, version }) => [name, version]));
}

/**
 * Formats the new values of the changed fields that the entry's line does not show. Variables and headers are skipped,
 * as their values are never shown. A hook's `if`, and a task's shell and settings, already have remarks of their own.
 */
function formatChangedValues({ differs = [], entry }: Change, { fields }: Finding): Safe[] {
  if (entry.reachedBy || entry.type === "unreadable" || entry.type === "unknown") return [];
  const fieldNames = differs.filter(
    (name) => !FIELDS_SHOWN_IN_LINE.has(name) && !/^(?:if|env|environment|auth|oauth|.*headers)$/i.test(name),
  );
  return fieldNames.slice(0, 8).flatMap((name) => {
    const field = fields.get(name);
    const text = field === undefined ? "" : renderField(name, unwrapAddedField(field));
    return text && !text.includes(NOT_SHOWN) ? [abridge(toSafeText(text, Number.POSITIVE_INFINITY), 300)] : [];
  });
}

/** Builds a script's patch and finds its first changed line. If there can be no patch, a note gives the reason. */
function buildScriptEvidence(
  { entry, old }: Change,
  finding: Finding,
  searchResult: HistorySearchResult,
  options: EvidenceOptions,
): Evidence {
  const { file } = finding;
  const { path } = file;
  const content = file.context.machine.files.digest(path);
  const toNoteOnly = (note: string): Evidence =>
    options.patch ? { patch: { lines: [], notes: [toSafeText(note)] } } : {};
  if (finding.mayBeSecret) return toNoteOnly("no patch is shown, so check the file itself");
  if (content && !isFailure(content) && content.size > MAX_FILE_BYTES)
    return toNoteOnly(
      `no patch is shown: the file has ${content.size} bytes, and a file of more than ${MAX_FILE_BYTES / MIB} MiB is not compared`,
    );
  if (content && !isFailure(content) && content.isAbsent)
    return toNoteOnly("no patch is shown: the file is in Git LFS, and not in this clone");
  const now = extractScript(content && !isFailure(content) ? content.head : undefined, entry).findText(entry);
  if (!now) return { ...toNoteOnly("no patch is shown: the file has changed again since it was read"), isStale: true };
  const versions = {
    path: isWholeFile(entry) ? path : "",
    old: searchResult.text,
    oldLineDigests: old?.summary?.lineDigests,
    now,
  };
  const isLocated = searchResult.text !== undefined || diffByLineDigests(versions) !== undefined;
  const firstLine =
    options.firstLine && entry.name === null && isLocated ? createChangedLineFinder(versions)(1) : undefined;
  if (!options.patch) return { firstLine };
  if (searchResult.text?.equals(now))
    return toNoteOnly("the text is the same: only the symlinks that lead to the file differ");
  const patch = buildPatch({ ...versions, privateValues: findPrivateValues(finding) }, options.extent);
  if (!isWholeFile(entry) && patch.lines.some((line) => line.startsWith("#:", 1)))
    patch.notes.push(toSafeText("the lines that start with #: are not in the file: they mark the value of each key"));
  if (old && !isLocated)
    patch.notes.unshift(
      toSafeText(
        "the old text was not found in git or in another plugin version, so the script is shown as if it were new",
      ),
    );
  return { firstLine, patch };
}
