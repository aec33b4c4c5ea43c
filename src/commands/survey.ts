// Which scopes a run reads, how deeply, and by which rules.
import { loadChecked } from "../baseline/checked.ts";
import { movingVariables, type Scan, type ScanOptions, scan, type Target } from "../entries/scan.ts";
import { scopeFromId, scopesById } from "../entries/scopes.ts";
import type { Remembered } from "../model/remembered.ts";
import { RULES, type Rules } from "../model/rules.ts";
import type { Scope, ScopeSnapshot } from "../model/snapshot.ts";
import { progressOn } from "../output/progress.ts";
import type { Context } from "./command.ts";
import { existingFolder, foldersDownTo, realPathOf } from "./folders.ts";
import { warn } from "./warnings.ts";

export interface Survey {
  scan: Scan;
  /** With `--all`: the remembered folders that are no longer there. */
  gone: string[];
  /** With `--all`: the folders that are read only because they were once checked. */
  checked: string[];
}

export interface SurveyOptions extends Pick<ScanOptions, "explain" | "places" | "keeps"> {
  /** The depth of each scope, where there is no baseline to give it. */
  depths?: Map<string, boolean>;
}

function earlierRules(scopes: ScopeSnapshot[]): Rules[] {
  const all = new Set<Rules>();
  for (const { coverage, entries } of scopes) {
    all.add(coverage.rules);
    for (const { rules } of entries) all.add(rules);
  }
  return [...all].filter((rules) => rules < RULES);
}

/** Those that are still there. Nothing was accepted in them, so one that is gone is no news. */
function checkedBefore(context: Context): string[] {
  const { folders, problem } = loadChecked(context.dataDirectory());
  if (problem) warn(context, problem);
  for (const folder of folders) context.machine.trust(folder);
  return folders.filter((folder) => context.machine.files.kind(folder) === "folder");
}

export async function survey(
  context: Context,
  baseline: Remembered | undefined,
  { depths, ...options }: SurveyOptions = {},
): Promise<Survey> {
  const { machine, args, err } = context;
  const { operands, flags } = args;
  const remembered = scopesById(baseline);
  const idsOf = (kind: string): string[] =>
    [...remembered.values()].filter(({ scope }) => scope.kind === kind).map(({ scope }) => scope.id);
  const sweeps = flags.has("--all") && baseline !== undefined;
  const named =
    operands.length > 0 || sweeps
      ? operands.map((folder) => existingFolder(machine, folder))
      : foldersDownTo(machine, existingFolder(machine, "."));
  const under = flags.has("--under") ? (await import("./under.ts")).foldersUnder(context, baseline) : [];
  const swept = sweeps ? idsOf("folder") : [];
  for (const folder of swept) machine.trust(folder);
  const gone = new Set(swept.filter((folder) => [undefined, "file"].includes(machine.files.kind(folder))));
  const checked = (sweeps ? checkedBefore(context) : []).filter(
    (folder) => !remembered.has(folder) && !named.includes(folder),
  );
  const folders = [...named, ...under, ...[...swept.filter((folder) => !gone.has(folder)), ...checked].sort()];

  const asked = flags.has("--deep") ? true : flags.has("--no-deep") ? false : undefined;
  const depthOf = (id: string): boolean | undefined => remembered.get(id)?.coverage.deep ?? depths?.get(id);
  const inRepository = baseline?.repositories.length
    ? (await import("../entries/repositories/visits.ts")).choicesIn(machine, baseline.repositories)
    : undefined;
  const isDeep = (id: string): boolean => asked ?? depthOf(id) ?? inRepository?.(id)?.deep ?? depthOf("user") ?? false;
  const chosen = flags.has("--skip") || flags.has("--no-skip") ? await import("./skips.ts") : undefined;
  const skipOf = (scope: Scope): readonly string[] => {
    const kept = remembered.get(scope.id)?.coverage.skip ?? inRepository?.(scope.id)?.skip ?? [];
    return chosen?.skipsFor(context, scope, kept) ?? kept;
  };
  const moved = idsOf("moved");
  for (const variable of await movingVariables(["user", ...moved, ...folders].some(isDeep))) {
    const value = machine.env(variable);
    if (value) moved.push(`${variable}=${realPathOf(machine, value)}`);
  }
  const targets = [...new Set(["user", ...moved.sort(), ...folders])].flatMap((id): Target[] => {
    const scope = scopeFromId(id);
    if (scope?.kind === "moved") machine.trust(scope.folder);
    return scope ? [{ scope, deep: isDeep(id), skip: skipOf(scope) }] : [];
  });
  const inStates = baseline?.repositories.flatMap(({ states }) => states.flatMap((state) => state.folders)) ?? [];
  const earlier = earlierRules([...targets.flatMap(({ scope }) => remembered.get(scope.id) ?? []), ...inStates]);
  const onProgress = machine.env("TERM") === "dumb" ? undefined : progressOn(err);
  return { scan: await scan(machine, targets, { ...options, earlier, onProgress }), gone: [...gone], checked };
}
