// Gathers what a change is shown with. The raw text that it reads goes no further than this folder.

import { Table } from "../../formats/value.ts";
import type { Version } from "../../machine/git/history.ts";
import type { Sides } from "../../machine/git/revisions.ts";
import { isFailure, MAX_FILE_BYTES, MIB } from "../../machine/machine.ts";
import { memo } from "../../memo.ts";
import type { Change } from "../../model/change.ts";
import type { Entry } from "../../model/entry.ts";
import type { Evidence, History } from "../../model/evidence.ts";
import { RULES } from "../../model/rules.ts";
import type { Safe } from "../../model/safe.ts";
import type { Snapshot } from "../../model/snapshot.ts";
import { render } from "../../readers/kit/describe.ts";
import type { Finding } from "../../readers/kit/finding.ts";
import { pathOfSource } from "../../readers/kit/site.ts";
import { loadTools } from "../../readers/tools.ts";
import { IN_LINE } from "../differences.ts";
import { abridged } from "../hidden-part.ts";
import { CUT_MARK, safe, safePath } from "../safe.ts";
import type { Scan } from "../scan.ts";
import type { Sealed } from "../seal.ts";
import { bytesAt, type Past, pastInRange, pastOnDisk, type Searched, search } from "./past.ts";
import { firstDifference, patchOf } from "./patch.ts";
import type { Extent } from "./selection.ts";
import { type Held, hooksIn, reread, scriptIn } from "./subjects.ts";
import { windowsOf } from "./windows.ts";

const LONGEST_WHOLE = 7000;

export interface Wanted {
  patch: boolean;
  extent: Extent;
  firstLine: boolean;
}

/** A baseline, or the scan of a revision with the commits that lie between the two. */
export type Before = { snapshot: Snapshot } | { snapshot: Scan; range: Sides };

/** Gives a function that adds its evidence to a change between the two. */
export async function witness(before: Before, scan: Scan, wanted: Wanted): Promise<(change: Change) => Change> {
  const { machine, findings } = scan.raw;
  const toolsets = {
    shallow: await loadTools(false),
    deep: await loadTools(scan.scopes.some(({ coverage }) => coverage.deep)),
  };
  const [oldVersions, versions] = [before.snapshot, scan].map(pluginVersions);
  // A file's changes come one after another.
  let last: { path: string; past: Past; read: Map<Version, Sealed[]> } | undefined;

  function searchFor(change: Change, finding: Finding | undefined): Searched {
    const { entry, old } = change;
    const formerPath = old && pathOfSource(machine, old.source);
    const path = finding?.file.path ?? formerPath;
    const scope = finding?.file.site.scope ?? scan.scopes.find((one) => safePath(one.scope.id) === entry.scope)?.scope;
    if (path === undefined || !scope) return {};
    if (last?.path !== path) {
      const past =
        "range" in before
          ? pastInRange(before.range, before.snapshot.raw.machine, machine, path)
          : pastOnDisk(machine, path, finding?.file.site.plugin, old, formerPath);
      last = { path, past, read: new Map() };
    }
    const { past, read } = last;
    const earlier = old && old.rules < RULES ? [old.rules] : [];
    const held = new Map<Version, Held>();
    const heldIn = (version: Version): Held => {
      if (entry.type === "script") return scriptIn(version.bytes(), entry.name);
      const toolset = entry.deep ? toolsets.deep : toolsets.shallow;
      return hooksIn(
        memo(read, version, () => reread(machine, toolset, scope, path, version.bytes(), earlier)),
        entry.event,
      );
    };
    return search(change, past, (version) => memo(held, version, heldIn), wanted.patch);
  }

  function historyOf({ entry, old }: Change, { history, version }: Searched): History | undefined {
    const name = entry.plugin?.name;
    const to = name && (entry === old ? versions?.get(name) : entry.plugin?.version);
    const from =
      old?.plugin?.version ??
      (version?.folder === undefined ? name && oldVersions?.get(name) : safePath(version.folder));
    return to ? { commits: [], more: 0, isUncommitted: false, ...history, versions: { from, to } } : history;
  }

  return (change) => {
    const { entry, old, now } = change;
    const finding = now && findings.get(now);
    const isScript = entry.type === "script";
    const isCut = old && now && !isScript && (now.whole !== undefined || old.line.endsWith(CUT_MARK));
    const isSought = (wanted.patch && (now || !isScript)) || (wanted.firstLine && old && now) || (isCut && !old.whole);
    const found = isSought ? searchFor(change, finding) : {};
    const evidence: Evidence = { values: finding && valuesOf(change, finding) };
    if (isCut) {
      // What was found is the line of an entry, and so is safe already.
      const oldText =
        old.whole ?? (old.line.endsWith(CUT_MARK) ? (found.text?.toString() as Safe | undefined) : old.line);
      Object.assign(evidence, windowsOf(old, now, oldText));
    }
    if (wanted.patch) evidence.history = historyOf(change, found);
    if (finding && isScript && (wanted.patch || wanted.firstLine))
      Object.assign(evidence, ofScript(change, finding, found, wanted));
    else if (finding && old && wanted.firstLine) evidence.firstLine = firstLineOf(change, finding, found);
    if (wanted.patch && now?.whole)
      evidence.whole = wanted.extent === "whole" ? now.whole : abridged(now.whole, LONGEST_WHOLE);
    return { ...change, evidence };
  };
}

function pluginVersions({ scopes }: Snapshot): Map<Safe, Safe | undefined> {
  const plugins = scopes.flatMap(({ entries }) => entries.flatMap(({ plugin }: Entry) => plugin ?? []));
  return new Map(plugins.map(({ name, version }) => [name, version]));
}

/** Rendering leaves out the values of variables and headers. A hook's `if` and a task's shell and settings are told already. */
function valuesOf({ differs = [], entry }: Change, { fields }: Finding): Safe[] {
  if (entry.type === "script" || entry.type === "unreadable" || entry.type === "unknown") return [];
  const plain = differs.filter(
    (name) => !IN_LINE.has(name) && !/^(?:if|env|environment|auth|oauth|.*headers)$/i.test(name),
  );
  return plain.slice(0, 8).flatMap((name) => {
    const value = fields.get(name);
    const text = value === undefined ? "" : render(Table.at(0).set(name, value)).slice(1, -1);
    return text && !text.includes("[not shown]") ? [abridged(safe(text, Number.POSITIVE_INFINITY), 300)] : [];
  });
}

/** The line of the first field that differs or, where the old file is known, the first from there on that does. */
function firstLineOf({ differs = [] }: Change, finding: Finding, { version }: Searched): number {
  const { file, fields, offset, matcherOffset = offset } = finding;
  const offsets = differs.map(
    (name) => (name === "matcher" ? matcherOffset : fields.has(name) && fields.offsetOf(name)) || offset,
  );
  const own = offsets.filter((one) => one !== offset);
  const line = file.lineAt(own.length > 0 ? own.reduce((a, b) => Math.min(a, b)) : offset);
  const [old, now] = [version?.bytes(), bytesAt(file.site.machine, file.path)];
  return (own.length > 0 && old && now && firstDifference({ path: file.path, old, now }, line)) || line;
}

function ofScript({ entry, old }: Change, { file }: Finding, found: Searched, wanted: Wanted): Evidence {
  const { path } = file;
  const content = file.site.machine.files.digest(path);
  const noted = (note: string): Evidence => (wanted.patch ? { patch: { lines: [], notes: [safe(note)] } } : {});
  if (content && !isFailure(content) && content.size > MAX_FILE_BYTES)
    return noted(
      `its ${content.size} bytes are left out: a file of more than ${MAX_FILE_BYTES / MIB} MiB is not compared`,
    );
  const now = scriptIn(content && !isFailure(content) ? content.head : undefined, entry.name).textOf(entry);
  if (!now) return noted("it has changed again since it was read, so no patch is shown");
  const sides = { path: entry.name === null ? path : "", old: found.text, now };
  const firstLine = wanted.firstLine && entry.name === null && found.text ? firstDifference(sides) : undefined;
  if (!wanted.patch) return { firstLine };
  if (found.text?.equals(now)) return noted("its text is the same: only the links that lead to it differ");
  const patch = patchOf(sides, wanted.extent);
  if (old && !found.text)
    patch.notes.unshift(
      safe(
        "the old text was not found, in git's history or another version's folder, so this is the script as it is now",
      ),
    );
  return { firstLine, patch };
}
