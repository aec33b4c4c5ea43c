// Reads the scopes of a run, each as deeply as it should be.

import type { Context } from "../../cli/invocation/command.ts";
import { progressOf } from "../../cli/printing/warnings.ts";
import { hasOlderScopes } from "../../compare/upgrade/upgrade.ts";
import type { Baseline } from "../../model/baseline.ts";
import type { Scope } from "../../model/snapshot.ts";
import { movingVariables, type Scan, type ScanOptions, scan, type Target } from "../../scan/scan.ts";
import { scopeFromId, scopesById } from "../../scan/scopes.ts";
import { realPathOf } from "../user-paths.ts";
import { rootsNamed, type Selection, select } from "./select-folders.ts";
import { choiceReader } from "./stored-options.ts";

export interface Survey extends Pick<Selection, "gone" | "unopened" | "repositories"> {
  scan: Scan;
  /** The folders that are read in passing, and are not remembered until they have something to accept. */
  passing: Set<string>;
}

export interface SurveyOptions extends Pick<ScanOptions, "explain" | "places" | "keeps" | "parsed" | "pause"> {
  /** The depth of each scope, where there is no baseline to give it. */
  depths?: Map<string, boolean>;
  /** The folders that were asked for are deep, unless a flag says otherwise. */
  deepensFolders?: boolean;
  /** Every scope is deep, and nothing is skipped. */
  isExhaustive?: boolean;
}

/** The scopes that a run reads, and how. */
export interface Plan extends Selection {
  targets: Target[];
}

export async function planFor(
  context: Context,
  baseline: Baseline | undefined,
  { depths, deepensFolders, isExhaustive }: SurveyOptions = {},
): Promise<Plan> {
  const { machine, args } = context;
  const { flags } = args;
  const choicesOf = (await choiceReader(context, Boolean(baseline?.repositories.length)))(baseline, depths);
  const asked = flags.has("--deep") || isExhaustive ? true : flags.has("--no-deep") ? false : undefined;
  let deepened = new Set(deepensFolders ? rootsNamed(context) : []);
  const isDeep = (id: string): boolean => asked ?? (deepened.has(id) || choicesOf(id).deep);
  const selection = await select(context, baseline, isDeep);
  if (deepensFolders) deepened = new Set(selection.asked);
  const folders = [...selection.asked, ...selection.swept];

  const chosen = flags.has("--skip") || flags.has("--no-skip") ? await import("./skip-patterns.ts") : undefined;
  const skipOf = (scope: Scope): readonly string[] => {
    const kept = choicesOf(scope.id).skip;
    return isExhaustive ? [] : (chosen?.skipsFor(context, scope, kept) ?? kept);
  };
  const remembered = baseline?.scopes.flatMap(({ scope }) => (scope.kind === "moved" ? [scope.id] : [])) ?? [];
  const moved = [...remembered, ...selection.moved];
  for (const variable of await movingVariables(["user", ...moved, ...folders].some(isDeep))) {
    const value = machine.env(variable);
    if (value) moved.push(`${variable}=${realPathOf(machine, value)}`);
  }
  const targets = [...new Set(["user", ...moved.sort(), ...folders])].flatMap((id): Target[] => {
    const scope = scopeFromId(id);
    if (scope?.kind === "moved") machine.trust(scope.folder);
    return scope ? [{ scope, deep: isDeep(id), skip: skipOf(scope) }] : [];
  });
  return { ...selection, targets };
}

export async function scanSelectedScopes(
  context: Context,
  baseline: Baseline | undefined,
  options: SurveyOptions = {},
  plan?: Plan,
): Promise<Survey> {
  const { targets, gone, unopened, repositories, ...selection } = plan ?? (await planFor(context, baseline, options));
  // What an older scanner accepted is checked against the raw form of what is there now.
  const keeps = baseline && hasOlderScopes(baseline) ? () => true : options.keeps;
  const progress = progressOf(context, (done) => `Reading ${done} of ${targets.length}`);
  const scanned = await scan(context.machine, targets, { ...options, keeps, onProgress: progress.show });
  progress.clear();
  const read = scopesById(scanned);
  const empty = selection.found.filter((folder) => read.get(folder)?.entries.length === 0);
  return { scan: scanned, gone, unopened, repositories, passing: new Set([...selection.checked, ...empty]) };
}
