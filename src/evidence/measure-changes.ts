// Measures the changes to scripts and watched folders, for a terminal to show in place of their hashes. An alarm can
// have hundreds, so git is asked once for each repository, and only a file with a small edit is redacted.
import { ignoreUserError } from "../machine/errors.ts";
import { isFailure, MAX_FILE_BYTES, type Machine } from "../machine/machine.ts";
import { dirname, join, relativeIfInside } from "../machine/paths.ts";
import { memo } from "../memo.ts";
import type { Change } from "../model/change.ts";
import type { Entry } from "../model/entry.ts";
import type { Evidence } from "../model/evidence.ts";
import type { Finding } from "../readers/api/finding.ts";
import { type Plugin, sourceNameToPath } from "../readers/api/read-context.ts";
import { toSafePath } from "../redact/safe.ts";
import { extractScript } from "../scan/file-versions.ts";
import type { Scan } from "../scan/scan.ts";
import {
  type HistorySearchResult,
  locateInRepository,
  type OldSide,
  readFileBytes,
  toSearchedChange,
} from "./file-history.ts";
import { createFileFindingMaker, findPrivateValues } from "./private-values.ts";
import { searchRecentCommits } from "./recent-commits.ts";
import { isWholeFile } from "./script-text.ts";
import { measureEdit } from "./small-edit.ts";
import { listFileChanges, mergeHistories } from "./watched-folder.ts";

export type Measurement = Pick<Evidence, "lineCounts" | "smallEdit" | "history" | "isStale">;

/** The change to one script, or to one file of a watched folder. */
interface FileChange {
  change: Change;
  finding?: Finding;
  plugin?: Plugin;
  /** The file's path, and the path at which its old text may still be found. */
  path?: string;
  formerPath?: string;
  found?: HistorySearchResult;
}

/** Returns a measurement of each change to a script or a watched folder, keyed by the change's entry. */
export function measureChanges(changes: readonly Change[], before: OldSide, scan: Scan): Map<Entry, Measurement> {
  const { machine, findings } = scan.raw;
  const plugins = new Map<string | undefined, Plugin>();
  for (const { file } of findings.values())
    if (file.context.plugin?.label !== undefined) plugins.set(file.context.plugin.label, file.context.plugin);

  function toFileChange(change: Change, finding: Finding | undefined): FileChange {
    const { old } = change;
    const plugin = finding?.file.context.plugin ?? plugins.get(old?.plugin?.name);
    const formerPath = old && findFormerPath(machine, old, plugins.get(old.plugin?.name) ?? plugin);
    return { change, finding, plugin, path: finding?.file.path ?? formerPath, formerPath };
  }

  function splitIntoFiles(change: Change): FileChange[] {
    const finding = change.now && findings.get(change.now);
    if (!change.entry.files) return [toFileChange(change, finding)];
    const toFileFinding = finding && createFileFindingMaker(finding);
    return listFileChanges(change).map(([name, file]) => toFileChange(file, file.now && toFileFinding?.(name)));
  }

  const filesByEntry = new Map(
    changes.filter(({ entry }) => entry.type === "script").map((change) => [change.entry, splitIntoFiles(change)]),
  );
  searchRepositories([...filesByEntry.values()].flat(), before, machine);
  const oldMachine = "range" in before ? before.snapshot.raw.machine : machine;
  const measurements = new Map<Entry, Measurement>();
  for (const [entry, files] of filesByEntry) {
    const measured = files.map((file) => measureFile(file, oldMachine, machine, files.length === 1));
    const sum = (side: "added" | "removed"): number =>
      measured.reduce((total, { lineCounts }) => total + (lineCounts?.[side] ?? 0), 0);
    const isKnown = measured.every(({ lineCounts }) => lineCounts);
    measurements.set(entry, {
      lineCounts: isKnown ? { added: sum("added"), removed: sum("removed") } : undefined,
      smallEdit: measured[0]?.smallEdit,
      isStale: measured.some(({ isStale }) => isStale) || undefined,
      history: mergeHistories(files.flatMap(({ found }) => found?.history ?? [])),
    });
  }
  return measurements;
}

/** Returns where an old entry's file was. An installed plugin's old version is in a folder beside the current one. */
function findFormerPath(machine: Machine, { source, plugin: accepted }: Entry, plugin?: Plugin): string | undefined {
  const prefix = plugin?.label === undefined ? undefined : `${toSafePath(plugin.label)}/`;
  if (!plugin || !prefix || !source.startsWith(prefix)) return sourceNameToPath(machine, source);
  const root = accepted?.version ? join(dirname(plugin.root), accepted.version) : plugin.root;
  return join(root, source.slice(prefix.length));
}

/** Sets `found` for the files that are in a repository. If git fails, they are measured without it. */
function searchRepositories(files: readonly FileChange[], before: OldSide, machine: Machine): void {
  const range = "range" in before ? before.range : undefined;
  const locate = (path: string, plugin: Plugin | undefined): ReturnType<typeof locateInRepository> => {
    if (!range) return locateInRepository(machine, path, plugin);
    const repoPath = relativeIfInside(machine.root ?? "", machine.files.real(path) ?? path);
    return repoPath ? { top: range.top, repoPath } : undefined;
  };
  const byRepository = new Map<string, { file: FileChange; change: Change; repoPath: string }[]>();
  for (const file of files) {
    const place = file.path === undefined ? undefined : locate(file.path, file.plugin);
    if (place)
      memo(byRepository, place.top, () => []).push({
        file,
        change: toSearchedChange(file.change),
        repoPath: place.repoPath,
      });
  }
  for (const [top, scripts] of byRepository) {
    const results = ignoreUserError(() =>
      searchRecentCommits(top, scripts, range && { revisions: range.commits(), tip: range.after }),
    );
    for (const [index, { file }] of scripts.entries()) file.found = results?.[index];
  }
}

/** Whether a failure to find a file's scanned text means that it has changed, and not that it cannot be read whole. */
function isComparable({ files }: Machine, path: string): boolean {
  const content = files.digest(path);
  return !content || (!isFailure(content) && !content.isAbsent && content.size <= MAX_FILE_BYTES);
}

function measureFile(file: FileChange, oldMachine: Machine, machine: Machine, wantsLines: boolean): Measurement {
  const { change, finding, found, path, formerPath } = file;
  const { entry, old, now } = change;
  if (old?.hash === now?.hash) return { lineCounts: { added: 0, removed: 0 } };
  const readText = (from: Machine, at: string | undefined, wanted: Entry): Buffer | undefined =>
    at === undefined ? undefined : extractScript(readFileBytes(from, at), wanted).findText(wanted);
  const newText = now ? readText(machine, path, now) : Buffer.alloc(0);
  const oldText = old ? (found?.text ?? readText(oldMachine, formerPath, old)) : Buffer.alloc(0);
  if (!newText) return { isStale: path !== undefined && isComparable(machine, path) };
  const isCommitted = found?.history?.isUncommitted === false || found?.text !== undefined;
  return measureEdit(
    {
      path: isWholeFile(entry) ? (path ?? entry.source) : "",
      old: oldText,
      oldLineDigests: old?.summary?.lineDigests,
      now: newText,
    },
    finding && wantsLines ? () => findPrivateValues(finding, isCommitted) : undefined,
  );
}
