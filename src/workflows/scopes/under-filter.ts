// `--under`: the folders that it has a run read, and the entries that it leaves.

import type { Context } from "../../cli/invocation/command.ts";
import { UserError } from "../../machine/errors.ts";
import { dirname, expandHome, relativeIfInside, resolve } from "../../machine/paths.ts";
import type { Entry } from "../../model/entry.ts";
import type { Scope, Snapshot, StoredSnapshot } from "../../model/snapshot.ts";
import { type Picks, underPath, underPlugin } from "../../search/under.ts";
import { foldersDownTo, realPathOf } from "../user-paths.ts";

export interface Narrowed {
  picks: Picks;
  /** Whether all of a scope is under it. */
  covers(scope: Scope): boolean;
}

/** As it is written and as it really is. A source as it is printed, from `home/`, will do too. */
function pathsOf({ machine }: Context, written: string): [real: string, ...others: string[]] {
  const isSource = written.startsWith("home/") && machine.files.kind(realPathOf(machine, written)) === undefined;
  const path = expandHome(isSource ? written.replace("home", "~") : written, machine.home);
  return [realPathOf(machine, path), resolve(machine.platform, machine.cwd(), path)];
}

/** With no folder named: the one that `--under` is or is in, with its parents in the work tree, and those remembered below it. */
export function foldersUnder(context: Context, baseline: StoredSnapshot | undefined): string[] {
  const { machine, args } = context;
  const written = args.flags.get("--under");
  if (written === undefined || args.operands.length > 0) return [];
  const [path] = pathsOf(context, written);
  const kind = machine.files.kind(path);
  if (kind === undefined) return [];
  const remembered = (baseline?.scopes ?? [])
    .map(({ scope }) => scope)
    .filter(({ kind }) => kind === "folder")
    .map(({ id }) => id);
  const related = remembered.filter(
    (id) =>
      (relativeIfInside(path, id) ?? relativeIfInside(id, path)) !== undefined && machine.files.kind(id) === "folder",
  );
  return [...new Set([...foldersDownTo(machine, kind === "folder" ? path : dirname(path)), ...related])].sort();
}

/** `sides` are all that was read, and all that it is compared with. A plugin's name wins over a folder's. */
export function narrowedBy(context: Context, ...sides: Snapshot[]): Narrowed {
  const { machine, args } = context;
  const written = args.flags.get("--under");
  if (written === undefined) return { picks: () => true, covers: () => true };
  const entries: Entry[] = sides.flatMap(({ scopes }) => scopes.flatMap((scope) => scope.entries));
  const inPlugin = underPlugin(written, entries);
  if (inPlugin) return { picks: inPlugin, covers: () => false };
  const paths = pathsOf(context, written);
  const picks = underPath(machine, paths, entries);
  if (machine.files.kind(paths[0]) === undefined && !entries.some(picks))
    throw new UserError(
      `--under ${written} is no file or folder, and no plugin that was read; plugins are read with --deep`,
    );
  return { picks, covers: ({ kind, id }) => kind === "folder" && relativeIfInside(paths[0], id) !== undefined };
}
