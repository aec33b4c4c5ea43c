// Whether `diff` and `log` are deep when no flag says. The baseline is only read, and they work without one.
import { CorruptBaseline, loadEvenIfCorrupt } from "../baseline/store.ts";
import { choicesIn } from "../entries/repositories/visits.ts";
import { scopesById } from "../entries/scopes.ts";
import { Stop } from "../machine/errors.ts";
import type { Machine } from "../machine/machine.ts";
import { ancestors } from "../machine/paths.ts";
import type { Remembered } from "../model/remembered.ts";
import type { Context } from "./command.ts";
import { foldersDownTo } from "./folders.ts";
import { warn } from "./warnings.ts";

/** As for `check`, a folder goes by its own depth, its repository's, that of a `--recursive` root above it, or the user's. */
function isDeepIn(baseline: Remembered, machine: Machine, folders: readonly string[]): boolean {
  const scopes = scopesById(baseline);
  const depthOf = (id = ""): boolean | undefined => scopes.get(id)?.coverage.deep;
  const inRepository = choicesIn(machine, baseline.repositories);
  const rootAbove = (folder: string): string | undefined =>
    ancestors(folder).find((above) => baseline.roots.includes(above) && scopes.has(above));
  const depths = folders.flatMap((id) => depthOf(id) ?? inRepository(id)?.deep ?? depthOf(rootAbove(id)) ?? []);
  return depths.length > 0 ? depths.includes(true) : depthOf("user") === true;
}

/** Throws the baseline's fault if what is left of it does not tell. */
function isDeepInCorrupt(baseline: CorruptBaseline, folders: readonly string[]): boolean {
  const depths = folders.map((id) => baseline.depths.get(id));
  if (depths.includes(true)) return true;
  if (!depths.includes(undefined)) return false;
  if (baseline.depths.get("user")) return true;
  throw baseline;
}

/** `folder` is where the command is run. It and the folders above it in its work tree count. */
export function readsDeeply(context: Context, folder: string): boolean {
  const { machine, args } = context;
  if (args.flags.has("--deep")) return true;
  if (args.flags.has("--no-deep")) return false;
  const folders = foldersDownTo(machine, folder);
  try {
    const baseline = loadEvenIfCorrupt(context.dataDirectory());
    if (baseline instanceof CorruptBaseline) return isDeepInCorrupt(baseline, folders);
    return baseline !== undefined && isDeepIn(baseline, machine, folders);
  } catch (error) {
    if (!(error instanceof Stop)) throw error;
    warn(context, `cannot tell whether this folder is deep, so the answer is shallow without --deep: ${error.message}`);
    return false;
  }
}
