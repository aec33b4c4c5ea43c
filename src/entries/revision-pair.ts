// Two revisions, scanned so that they can be compared.
import { type ChangedSubmodule, changedSubmodules } from "../machine/git/changed-submodules.ts";
import { withoutUnchangedFiles } from "../machine/git/unchanged-files.ts";
import { join, within } from "../machine/paths.ts";
import type { Change } from "../model/change.ts";
import type { Entry } from "../model/entry.ts";
import { entriesOf } from "./order.ts";
import type { OpenRevision, RevisionRules, RevisionScanOptions } from "./revision.ts";
import { safe } from "./safe.ts";
import type { Scan } from "./scan.ts";
import { submoduleNotes, submoduleWarnings } from "./submodule-notes.ts";

type Pair = [base: OpenRevision, tip: OpenRevision];

export interface ScannedPair {
  old: Scan;
  now: Scan;
  /** What both sides were read by. */
  rules: RevisionRules;
  /** Gives the changes between the two with their notes, and the warnings. Throws if they are no answer without a missing file. */
  conclude(changes: Change[]): { changes: Change[]; warnings: string[] };
}

/** Where an entry's file is, from the top and after any links. */
function pathOf({ raw: { machine } }: Scan, { source }: Entry): string {
  const { root = "", files } = machine;
  return within(root, files.real(join(root, source)) ?? "") ?? source;
}

function withNotes(change: Change, notes: readonly string[]): Change {
  if (notes.length === 0) return change;
  const entry = {
    ...change.entry,
    facts: [...(change.entry.facts ?? []), ...notes.map((note) => safe(note, 400, "path"))],
  };
  return { ...change, entry, old: change.now ? change.old : entry };
}

async function scanBoth([base, tip]: Pair, rules: RevisionRules, options: RevisionScanOptions) {
  const [before, after] = [base.reopen(rules), tip.reopen(rules)];
  // An unchanged hook may reach a changed script, so a deep scan needs every file.
  const unchanged = options.deep ? undefined : withoutUnchangedFiles(before.machine, after.machine);
  const old = await before.scan(options, unchanged?.machines[0]);
  const now = await after.scan({ ...options, keeps: () => true }, unchanged?.machines[1]);
  return { old, now, rules, unchanged };
}

/**
 * A submodule of which the clone has only one commit is left unread on both sides, so that not all that is in it is called
 * new. If it holds settings at that commit it is taken for a project, and so the alarm shows the two commits.
 */
async function scanWithSubmodules(pair: Pair, changed: readonly ChangedSubmodule[], options: RevisionScanOptions) {
  const searched = changed.map(({ path }) => path);
  const first = await scanBoth(pair, { searched }, options);
  const closed = changed.flatMap(({ path, old, now }) => (old && now && old.isRead !== now.isRead ? path : []));
  if (closed.length === 0) return first;
  const files = [first.old, first.now].flatMap((scan) => entriesOf(scan).map((entry) => pathOf(scan, entry)));
  const projects = closed.filter((path) => files.some((file) => file.startsWith(`${path}/`)));
  return scanBoth(pair, { searched, closed, projects }, options);
}

export async function scanPair(pair: Pair, options: RevisionScanOptions): Promise<ScannedPair> {
  const [base, tip] = pair;
  const submodules = changedSubmodules(base.tree, tip.tree);
  const { old, now, rules, unchanged } = await scanWithSubmodules(pair, submodules, options);
  return {
    old,
    now,
    rules,
    conclude(changes) {
      const fileOf = (change: Change): string => pathOf(change.now ? now : old, change.entry);
      const files = new Set(changes.map(fileOf));
      unchanged?.verify();
      const unreported = submodules.filter(({ path }) => !files.has(path));
      return {
        changes: changes.map((change) => withNotes(change, submoduleNotes(submodules, fileOf(change)))),
        warnings: [
          ...submoduleWarnings(unreported, tip.machine.clone?.root ?? ""),
          ...(unchanged?.unreadNamers() ?? []).map((path) => `${path} is unchanged and not in this clone`),
        ],
      };
    },
  };
}
