// Which scopes a run reads, and how deeply.
import { type Baseline, scopeFromId } from "../baseline/baseline.ts";
import { type Scan, scan, type Target } from "../entries/scan.ts";
import { MOVING_VARIABLES } from "../machine/environment.ts";
import { Stop } from "../machine/errors.ts";
import type { LocalMachine } from "../machine/local.ts";
import { ancestors, expandHome, isAbsolute, locate, normalize, within } from "../machine/paths.ts";
import { workTreeRoot } from "../machine/work-tree.ts";
import { progressOn } from "../output/progress.ts";
import type { Context } from "./command.ts";

/** The real path of something that the user named. Where it is gone, that of the nearest folder above it. */
export function realPathOf(machine: LocalMachine, written: string): string {
  const expanded = expandHome(written, machine.home);
  const path = locate(machine.platform, isAbsolute(expanded) ? machine.home : machine.cwd(), expanded);
  machine.trust(path);
  const exact = machine.files.real(path);
  if (exact) return exact;
  for (const folder of ancestors(normalize(path))) {
    const real = machine.files.real(folder);
    if (real) return normalize(`${real === "/" ? "" : real}/${within(folder, normalize(path))}`);
  }
  return normalize(path);
}

export function existingFolder(machine: LocalMachine, written: string): string {
  const folder = realPathOf(machine, written);
  const kind = written === "" ? undefined : machine.files.kind(folder);
  if (kind === "folder") return folder;
  throw new Stop(
    `${written || '""'}: ${kind === undefined ? "no such folder" : kind === "file" ? "a file, not a folder" : "cannot be opened as a folder"}`,
  );
}

function currentFolders(machine: LocalMachine): string[] {
  const chain = ancestors(existingFolder(machine, "."));
  const root = workTreeRoot(machine, chain[0] ?? "/");
  return chain.slice(0, root === undefined ? 1 : chain.indexOf(root) + 1).reverse();
}

export interface Survey {
  scan: Scan;
  /** With `--all`: the remembered folders that are no longer there. */
  gone: string[];
}

export async function survey(
  { machine, args, err }: Context,
  baseline: Baseline | undefined,
  explain = false,
): Promise<Survey> {
  const { operands, flags } = args;
  const remembered = [...(baseline?.values() ?? [])].map(({ scope }) => scope);
  const moved = [
    ...remembered.filter(({ kind }) => kind === "moved").map(({ id }) => id),
    ...MOVING_VARIABLES.flatMap((variable) => {
      const value = machine.env(variable);
      return value ? [`${variable}=${realPathOf(machine, value)}`] : [];
    }),
  ];
  const sweeps = flags.has("--all") && baseline !== undefined;
  const named =
    operands.length > 0 || sweeps ? operands.map((folder) => existingFolder(machine, folder)) : currentFolders(machine);
  const swept = sweeps ? remembered.filter(({ kind }) => kind === "folder").map(({ id }) => id) : [];
  for (const folder of swept) machine.trust(folder);
  const gone = new Set(swept.filter((folder) => [undefined, "file"].includes(machine.files.kind(folder))));
  const ids = new Set(["user", ...moved.sort(), ...named, ...swept.filter((folder) => !gone.has(folder)).sort()]);

  const asked = flags.has("--deep") ? true : flags.has("--no-deep") ? false : undefined;
  const targets = [...ids].flatMap((id): Target[] => {
    const scope = scopeFromId(id);
    if (scope?.kind === "moved") machine.trust(scope.folder);
    return scope ? [{ scope, deep: asked ?? (baseline?.get(id) ?? baseline?.get("user"))?.deep ?? false }] : [];
  });
  const onProgress = machine.env("TERM") === "dumb" ? undefined : progressOn(err);
  return { scan: await scan(machine, targets, { explain, onProgress }), gone: [...gone] };
}
