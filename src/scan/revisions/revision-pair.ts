// Scans two git revisions so that they can be compared. Both must be read alike, even where a submodule or (in a
// partial clone) a file is available for only one of them.

import { tolerateMissingParts } from "../../machine/git/partial-clone/missing-parts.ts";
import { tolerateMissingUnchangedFiles, type UncertainFile } from "../../machine/git/partial-clone/unchanged-files.ts";
import { type ChangedSubmodule, findChangedSubmodules } from "../../machine/git/tree/changed-submodules.ts";
import { join, relativeIfInside } from "../../machine/paths.ts";
import type { Change } from "../../model/change.ts";
import type { Entry } from "../../model/entry.ts";
import { toSafePath, toSafeText, toSafeUri } from "../../redact/safe.ts";
import { asScanned } from "../entries/as-scanned.ts";
import { listEntries } from "../entries/order.ts";
import type { Scan } from "../scan.ts";
import { checkMissingConfigs } from "./missing-configs.ts";
import type { OpenOptions, OpenRevision, RevisionScanOptions } from "./revision.ts";
import { formatSubmoduleNotes, formatSubmoduleWarnings } from "./submodule-notes.ts";

type RevisionPair = [base: OpenRevision, tip: OpenRevision];

export interface ScannedPair {
  old: Scan;
  now: Scan;
  /** The options with which both revisions were opened. */
  openOptions: OpenOptions;
  /** The submodules whose commit is new, and is not in the clone. */
  unreadSubmodules: string[];
  /**
   * Returns the warnings to print with the changes. Throws if a file that the clone lacks could hide another change.
   */
  verify(changes: readonly Change[]): string[];
  /**
   * Adds notes on submodules and missing files to a change, and points it at the file behind any symlink. This copies
   * its entry, so call it just before printing.
   */
  annotate(change: Change): Change;
}

/** Returns the path of an entry's file from the repository's root, with symlinks resolved. */
function resolveEntryPath({ raw: { machine } }: Scan, { source }: Entry): string {
  const { root = "", files } = machine;
  return relativeIfInside(root, files.real(join(root, source)) ?? "") ?? source;
}

/** `path` is the file that holds the entry, which differs from its source if that leads through a symlink. */
function annotateChange(change: Change, notes: readonly string[], path: string): Change {
  const scanned = asScanned(change.entry);
  const isLinked = ![path, `${path}/`].includes(change.entry.source);
  if (!scanned || (notes.length === 0 && !isLinked)) return change;
  const facts = [...(scanned.facts ?? []), ...notes.map((note) => toSafeText(note, 400, "path"))];
  const entry = {
    ...scanned,
    facts: notes.length > 0 ? facts : scanned.facts,
    uri: isLinked ? toSafeUri(path) : scanned.uri,
  };
  return { ...change, entry, ...(change.now ? { now: entry } : { old: entry }) };
}

interface PairScans extends Pick<ScannedPair, "old" | "now" | "openOptions"> {
  /** Works out the effect of the files that a partial clone lacks. Throws if a needed config is among them. */
  checkMissing(): Promise<{ uncertainFiles: UncertainFile[]; warnings: string[] }>;
}

async function scanBoth(
  [base, tip]: RevisionPair,
  openOptions: OpenOptions,
  options: RevisionScanOptions,
): Promise<PairScans> {
  const [before, after] = [base.reopen(openOptions), tip.reopen(openOptions)];
  // An unchanged hook may reach a changed script, so a deep scan needs unchanged files too.
  const partial = (options.deep ? tolerateMissingParts : tolerateMissingUnchangedFiles)(before.machine, after.machine);
  const old = await before.scan({ ...options, keepsFinding: () => true }, partial.machines[0]);
  const now = await after.scan({ ...options, keepsFinding: () => true }, partial.machines[1]);
  async function checkMissing(): ReturnType<PairScans["checkMissing"]> {
    if (!("listUncertainFiles" in partial))
      return { uncertainFiles: [], warnings: formatLeftOutWarnings([...partial.leftOut]) };
    const warnings = await checkMissingConfigs(partial, [before.machine, after.machine]);
    return { uncertainFiles: partial.listUncertainFiles(), warnings };
  }
  return { old, now, openOptions, checkMissing };
}

function formatLeftOutWarnings([first, ...others]: string[]): string[] {
  const more = others.length > 0 ? ` and ${others.length} more` : "";
  return first
    ? [`this clone lacks ${first}${more}, so a git hook or harmful line that is added there may be missed`]
    : [];
}

function describeUncertainty({ missing }: UncertainFile): string {
  return `read without ${missing.path}, which is not in this clone and may change what runs`;
}

/**
 * If the clone has only one of a submodule's two commits, the submodule is left unread on both sides. Otherwise all its
 * entries would look added or removed. If the available commit has settings, the submodule is then scanned as an
 * unreadable project, so that the alarm shows its two commits.
 */
async function scanWithSubmodules(
  pair: RevisionPair,
  changed: readonly ChangedSubmodule[],
  options: RevisionScanOptions,
) {
  const searched = changed.map(({ path }) => path);
  const first = await scanBoth(pair, { searched }, options);
  const closed = changed.flatMap(({ path, old, now }) => (old && now && old.isRead !== now.isRead ? path : []));
  if (closed.length === 0) return first;
  const files = [first.old, first.now].flatMap((scan) =>
    listEntries(scan).map((entry) => resolveEntryPath(scan, entry)),
  );
  const projects = closed.filter((path) => files.some((file) => file.startsWith(`${path}/`)));
  return scanBoth(pair, { searched, closed, projects }, options);
}

export async function scanRevisionPair(pair: RevisionPair, options: RevisionScanOptions): Promise<ScannedPair> {
  const [base, { tree, machine }] = pair;
  const submodules = findChangedSubmodules(base.tree, tree);
  const { old, now, openOptions, checkMissing } = await scanWithSubmodules(pair, submodules, options);
  const { uncertainFiles, warnings } = await checkMissing();
  const resolveChangePath = (change: Change): string => resolveEntryPath(change.now ? now : old, change.entry);
  const toSource = ({ path }: UncertainFile): string => toSafePath(relativeIfInside(machine.root, path) ?? path);
  const listNotes = (change: Change, path: string): string[] => [
    ...formatSubmoduleNotes(submodules, path),
    ...new Set(
      uncertainFiles.filter((uncertain) => toSource(uncertain) === change.entry.source).map(describeUncertainty),
    ),
  ];

  function verify(changes: readonly Change[]): string[] {
    const files = new Set<string>(changes.flatMap((change) => [change.entry.source, resolveChangePath(change)]));
    // The user will inspect a reported file anyway. To stay quiet about a file, we need everything it may depend on.
    const unreported = uncertainFiles.filter((uncertain) => !files.has(toSource(uncertain)));
    for (const { isUnlikely, missing } of unreported) if (!isUnlikely) throw missing;
    const unmentioned = submodules.filter(({ path }) => !files.has(path));
    return [
      ...warnings,
      ...unreported.map((uncertain) => `${toSource(uncertain)} was ${describeUncertainty(uncertain)}`),
      ...formatSubmoduleWarnings(unmentioned, machine.clone?.root ?? ""),
    ];
  }
  const unreadSubmodules = submodules.flatMap(({ path, now: side }) => (side?.isRead === false ? path : []));
  const annotate = (change: Change): Change => {
    const path = resolveChangePath(change);
    return annotateChange(change, listNotes(change, path), path);
  };
  return { old, now, openOptions, unreadSubmodules, verify, annotate };
}
