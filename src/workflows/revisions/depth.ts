// Whether `diff` and `log` are deep when no flag says. The baseline is only read, and they work without one.

import type { Context } from "../../cli/invocation/command.ts";
import { warn } from "../../cli/printing/warnings.ts";
import { UserError } from "../../machine/errors.ts";
import type { Baseline } from "../../model/baseline.ts";
import { CorruptBaseline, loadEvenIfCorrupt } from "../../store/store.ts";
import { findLostBaseline } from "../baseline/lost-baseline.ts";
import { choiceReader } from "../scopes/stored-options.ts";
import { foldersDownTo } from "../user-paths.ts";

/** A depth that was chosen for one of the folders wins over the user's. */
async function isDeepIn(context: Context, baseline: Baseline, folders: readonly string[]): Promise<boolean> {
  const all = folders.map((await choiceReader(context, true))(baseline));
  const chosen = all.filter(({ followsUser }) => !followsUser);
  return (chosen.length > 0 ? chosen : all).some(({ deep }) => deep);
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
export async function readsDeeply(context: Context, folder: string): Promise<boolean> {
  const { machine, args } = context;
  if (args.flags.has("--deep")) return true;
  if (args.flags.has("--no-deep")) return false;
  const folders = foldersDownTo(machine, folder);
  try {
    const baseline = loadEvenIfCorrupt(context.dataDirectory());
    if (baseline instanceof CorruptBaseline) return isDeepInCorrupt(baseline, folders);
    return baseline ? await isDeepIn(context, baseline, folders) : findLostBaseline(context)?.wasDeep === true;
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    warn(context, `cannot tell whether this folder is deep, so the answer is shallow without --deep: ${error.message}`);
    return false;
  }
}

/** For a deep run that lacks a blob. */
export function depthHint({ args }: Context): string {
  return args.flags.has("--deep") ? "" : "; or add --no-deep, which needs fewer files than this deep answer";
}
