// Which scopes a run reads, how deeply, and by which rules.
import { movingVariables, type Scan, type ScanOptions, scan, type Target } from "../entries/scan.ts";
import { scopeFromId, scopesById } from "../entries/scopes.ts";
import { RULES, type Rules } from "../model/rules.ts";
import type { ScopeSnapshot, Snapshot } from "../model/snapshot.ts";
import { progressOn } from "../output/progress.ts";
import type { Context } from "./command.ts";
import { currentFolders, existingFolder, realPathOf } from "./folders.ts";

export interface Survey {
  scan: Scan;
  /** With `--all`: the remembered folders that are no longer there. */
  gone: string[];
}

export interface SurveyOptions extends Pick<ScanOptions, "explain" | "places"> {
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

export async function survey(
  { machine, args, err }: Context,
  baseline: Snapshot | undefined,
  { depths, ...options }: SurveyOptions = {},
): Promise<Survey> {
  const { operands, flags } = args;
  const remembered = scopesById(baseline);
  const idsOf = (kind: string): string[] =>
    [...remembered.values()].filter(({ scope }) => scope.kind === kind).map(({ scope }) => scope.id);
  const sweeps = flags.has("--all") && baseline !== undefined;
  const named =
    operands.length > 0 || sweeps ? operands.map((folder) => existingFolder(machine, folder)) : currentFolders(machine);
  const swept = sweeps ? idsOf("folder") : [];
  for (const folder of swept) machine.trust(folder);
  const gone = new Set(swept.filter((folder) => [undefined, "file"].includes(machine.files.kind(folder))));
  const folders = [...named, ...swept.filter((folder) => !gone.has(folder)).sort()];

  const asked = flags.has("--deep") ? true : flags.has("--no-deep") ? false : undefined;
  const depthOf = (id: string): boolean | undefined => remembered.get(id)?.coverage.deep ?? depths?.get(id);
  const isDeep = (id: string): boolean => asked ?? depthOf(id) ?? depthOf("user") ?? false;
  const moved = idsOf("moved");
  for (const variable of await movingVariables(["user", ...moved, ...folders].some(isDeep))) {
    const value = machine.env(variable);
    if (value) moved.push(`${variable}=${realPathOf(machine, value)}`);
  }
  const targets = [...new Set(["user", ...moved.sort(), ...folders])].flatMap((id): Target[] => {
    const scope = scopeFromId(id);
    if (scope?.kind === "moved") machine.trust(scope.folder);
    return scope ? [{ scope, deep: isDeep(id) }] : [];
  });
  const earlier = earlierRules(targets.flatMap(({ scope }) => remembered.get(scope.id) ?? []));
  const onProgress = machine.env("TERM") === "dumb" ? undefined : progressOn(err);
  return { scan: await scan(machine, targets, { ...options, earlier, onProgress }), gone: [...gone] };
}
