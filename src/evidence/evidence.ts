// src/evidence/ gathers the details that help the user judge a change: a patch, the commits that made it, and excerpts
// of a long command. It reads raw file contents, but the evidence that it returns contains only redacted text.
// Start with `createEvidenceFinder` here. file-history.ts finds a change's old text and its commits, patch.ts builds a
// script's diff, and long-lines.ts shows the differences in a long command.

import type { Version } from "../machine/git/history.ts";
import type { Sides } from "../machine/git/revisions.ts";
import { isFailure, MAX_FILE_BYTES, MIB } from "../machine/machine.ts";
import { memo } from "../memo.ts";
import type { Change } from "../model/change.ts";
import type { Entry } from "../model/entry.ts";
import type { Evidence, History } from "../model/evidence.ts";
import type { Safe } from "../model/safe.ts";
import type { Snapshot } from "../model/snapshot.ts";
import type { Finding } from "../readers/api/finding.ts";
import { pathOfSource } from "../readers/api/read-context.ts";
import { NOT_SHOWN, renderField, unpaired } from "../readers/shared/values/describe.ts";
import { loadTools } from "../readers/tools.ts";
import { abridged } from "../redact/hidden-part.ts";
import { safe, safePath } from "../redact/safe.ts";
import { asScanned } from "../scan/entries/as-scanned.ts";
import { IN_LINE } from "../scan/entries/hidden-values.ts";
import { type Contents, hooksIn, reread, scriptIn } from "../scan/reread.ts";
import type { Scan } from "../scan/scan.ts";
import { bytesAt, type Past, pastInRange, pastOnDisk, type Searched, search } from "./past.ts";
import { patchOf } from "./patch.ts";
import { memberOf, privateValuesOf } from "./private-values.ts";
import type { Extent } from "./selection.ts";
import { differencesIn } from "./texts.ts";
import { neighbourhoodEvidence } from "./watched-folder.ts";
import { windowsOf } from "./windows.ts";

const LONGEST_WHOLE = 7000;
const LONGEST_NOTE = 300;

export interface Wanted {
  /** Include patches, commit history and full commands, as `--patch` does. */
  patch: boolean;
  extent: Extent;
  /** Find the number of the first line that differs, which SARIF points at. */
  firstLine: boolean;
}

/** The old side of a comparison: the baseline, or the scan of a git revision together with the range compared. */
export type Before = { snapshot: Snapshot } | { snapshot: Scan; range: Sides };

/** Returns a function that adds evidence to a change between `before` and `scan`. */
export async function evidenceFinder(before: Before, scan: Scan, wanted: Wanted): Promise<(change: Change) => Change> {
  const { machine, findings } = scan.raw;
  const toolsets = {
    shallow: await loadTools(false),
    deep: await loadTools(scan.scopes.some(({ coverage }) => coverage.deep)),
  };
  const [oldVersions, versions] = [before.snapshot, scan].map(pluginVersions);
  const scopes = new Map(scan.scopes.map(({ scope }) => [safePath(scope.id), scope]));
  // A settings file can have many changes, so its results are cached. A script has only one, so its results are not.
  const pasts = new Map<string, Past>();
  const hooks = new Map<Version, ReturnType<typeof hooksIn>>();
  const differences = new Map<Version, ReturnType<typeof differencesIn>>();

  /** Searches the earlier versions of a change's file for the old text and for the commits that changed it. */
  function searchFor(change: Change, finding: Finding | undefined): Searched {
    const { entry, old } = change;
    const formerPath = old && pathOfSource(machine, old.source);
    const path = finding?.file.path ?? formerPath;
    const scope = finding?.file.context.scope ?? scopes.get(entry.scope);
    if (path === undefined || !scope) return {};
    const pastOf = (): Past =>
      "range" in before
        ? pastInRange(before.range, before.snapshot.raw.machine, machine, path)
        : pastOnDisk(machine, path, finding?.file.context.plugin, old, formerPath, wanted.patch);
    if (entry.type === "script") {
      const read = new Map<Version, Contents>();
      return search(
        change,
        pastOf(),
        (version) => memo(read, version, () => scriptIn(version.bytes(), entry)),
        wanted.patch,
      );
    }
    const toolset = entry.deep ? toolsets.deep : toolsets.shallow;
    const contentsOf = (version: Version): Contents =>
      memo(hooks, version, () => hooksIn(reread(machine, toolset, scope, path, version.bytes())))(entry.event);
    return search(change, memo(pasts, `${entry.deep} ${scope.id} ${path}`, pastOf), contentsOf, wanted.patch);
  }

  /**
   * Returns the line of the first field that differs. If the old file was found, returns the first line at or after
   * that one which really differs, since a field can span many lines.
   */
  function firstLineOf({ differs = [] }: Change, finding: Finding, { version }: Searched): number {
    const { file, fields, offset, matcherOffset } = finding;
    const offsets = differs.map((name) =>
      name === "matcher" ? matcherOffset : fields.has(name) && fields.offsetOf(name),
    );
    const [first] = offsets.flatMap((one) => (one && one !== offset ? [one] : [])).sort((a, b) => a - b);
    const line = file.lineAt(first ?? offset);
    if (first === undefined || !version) return line;
    const compared = () =>
      differencesIn({ path: file.path, old: version.bytes(), now: bytesAt(machine, file.path) ?? Buffer.alloc(0) });
    return memo(differences, version, compared)(line) ?? line;
  }

  /** Adds a plugin's old and new version to the history that was found in git. */
  function historyOf({ entry, old }: Change, { history, version }: Searched): History | undefined {
    const name = entry.plugin?.name;
    const to = name && (entry === old ? versions?.get(name) : entry.plugin?.version);
    const from =
      old?.plugin?.version ??
      (version?.folder === undefined ? name && oldVersions?.get(name) : safePath(version.folder));
    return to ? { commits: [], more: 0, isUncommitted: false, ...history, versions: { from, to } } : history;
  }

  function evidenceOf(change: Change, finding: Finding | undefined): Evidence {
    const { entry, old, now } = change;
    const isScript = entry.type === "script";
    const isCut = old && now && !isScript && (now.isLineTruncated || old.isLineTruncated);
    const oldWhole = old && asScanned(old)?.whole;
    const isSought = (wanted.patch && (now || !isScript)) || (wanted.firstLine && old && now) || (isCut && !oldWhole);
    const found = isSought ? searchFor(change, finding) : {};
    const evidence: Evidence = { values: finding && valuesOf(change, finding) };
    if (isCut) {
      const oldText = oldWhole ?? (old.isLineTruncated ? found.oldLine : old.line);
      Object.assign(evidence, windowsOf(old, now, oldText));
    }
    if (wanted.patch) evidence.history = historyOf(change, found);
    if (finding && isScript && (wanted.patch || wanted.firstLine))
      Object.assign(evidence, ofScript(change, finding, found, wanted));
    else if (finding && old && wanted.firstLine) evidence.firstLine = firstLineOf(change, finding, found);
    if (wanted.patch && now?.whole)
      evidence.whole = wanted.extent === "whole" ? now.whole : abridged(now.whole, LONGEST_WHOLE);
    if (found.failure) {
      evidence.patch ??= { lines: [], notes: [] };
      evidence.patch.notes.unshift(
        safe(`the file's history could not be read in full: ${found.failure}`, LONGEST_NOTE),
      );
    }
    return evidence;
  }

  return (change) => {
    const finding = change.now && findings.get(change.now);
    if (!finding?.files) return { ...change, evidence: evidenceOf(change, finding) };
    if (!wanted.patch && !wanted.firstLine) return change;
    const names = new Map([...finding.files.keys()].map((name) => [safePath(name), name]));
    const evidence = neighbourhoodEvidence(change, wanted.extent, (name, one) =>
      evidenceOf(one, memberOf(finding, names.get(name) ?? "")),
    );
    return { ...change, evidence: wanted.patch ? evidence : { firstLine: evidence.firstLine } };
  };
}

function pluginVersions({ scopes }: Snapshot): Map<Safe, Safe | undefined> {
  const plugins = scopes.flatMap(({ entries }) => entries.flatMap(({ plugin }: Entry) => plugin ?? []));
  return new Map(plugins.map(({ name, version }) => [name, version]));
}

/**
 * Formats the new values of the changed fields that the entry's line does not show. Variables and headers are skipped,
 * as their values are never shown. A hook's `if`, and a task's shell and settings, already have remarks of their own.
 */
function valuesOf({ differs = [], entry }: Change, { fields }: Finding): Safe[] {
  if (entry.reachedBy || entry.type === "unreadable" || entry.type === "unknown") return [];
  const plain = differs.filter(
    (name) => !IN_LINE.has(name) && !/^(?:if|env|environment|auth|oauth|.*headers)$/i.test(name),
  );
  return plain.slice(0, 8).flatMap((name) => {
    const field = fields.get(name);
    const text = field === undefined ? "" : renderField(name, unpaired(field));
    return text && !text.includes(NOT_SHOWN) ? [abridged(safe(text, Number.POSITIVE_INFINITY), 300)] : [];
  });
}

/** Builds a script's patch and finds its first changed line. If there can be no patch, a note gives the reason. */
function ofScript({ entry, old }: Change, finding: Finding, found: Searched, wanted: Wanted): Evidence {
  const { file } = finding;
  const { path } = file;
  const content = file.context.machine.files.digest(path);
  const noted = (note: string): Evidence => (wanted.patch ? { patch: { lines: [], notes: [safe(note)] } } : {});
  if (content && !isFailure(content) && content.size > MAX_FILE_BYTES)
    return noted(
      `no patch is shown: the file has ${content.size} bytes, and a file of more than ${MAX_FILE_BYTES / MIB} MiB is not compared`,
    );
  if (content && !isFailure(content) && content.isAbsent)
    return noted("no patch is shown: the file is in Git LFS, and not in this clone");
  const now = scriptIn(content && !isFailure(content) ? content.head : undefined, entry).textOf(entry);
  if (!now) return { ...noted("no patch is shown: the file has changed again since it was read"), isStale: true };
  const versions = { path: entry.name === null ? path : "", old: found.text, now };
  const firstLine = wanted.firstLine && entry.name === null && found.text ? differencesIn(versions)(1) : undefined;
  if (!wanted.patch) return { firstLine };
  if (found.text?.equals(now)) return noted("the text is the same: only the symlinks that lead to the file differ");
  const patch = patchOf({ ...versions, privateValues: privateValuesOf(finding) }, wanted.extent);
  if (old && !found.text)
    patch.notes.unshift(
      safe("the old text was not found in git or in another plugin version, so the script is shown as if it were new"),
    );
  return { firstLine, patch };
}
