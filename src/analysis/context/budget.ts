// How much work following may take, in steps. Steps are earned by the bytes that are read, so the work is linear in them.
//
// Each script has an account of its own. Once that is empty the script draws on its hook's spare steps, and then continues
// with less precision (see `isCoarse`). It then counts as cut, and fallbacks/over-budget.ts watches the code around it.
// A shared ceiling bounds the sum: a low one for each plugin, where the fallback is all of its code, and a high one for the rest of a scope.

import { MAX_FOLLOWED_FILES, MIB } from "../../machine/machine.ts";
import { memo } from "../../memo.ts";
import type { Script, ScriptNode, TraceNode } from "../trace.ts";
import type { ReplayableCall } from "./probes.ts";

const STEPS_PER_SCRIPT = 2000;
const STEPS_PER_BYTE = 0.5;
/** In the coarse stage, for each command or string of the script. */
const STEPS_PER_ITEM = 150;
/** A hook's spare steps. */
const STEPS_PER_HOOK = 4000;
/** Where there are many hooks, each has an equal share of these instead. */
const STEPS_FOR_ALL_HOOKS = 500_000;
const LEAST_PER_HOOK = 100;
/** One hook may take half of what is left under a ceiling. */
const [CEILING, CEILING_IN_PLUGIN] = [1_500_000, 40_000];
/** What a hook may take in any case. */
const LEAST_CEILING = 1000;
const CEILING_FOR_FALLBACKS = 500_000;
export const MAX_LISTED_NAMES = 2_000_000;
const BUNDLE_BYTES = 1.25 * MIB;

/** What the scripts of one plugin, or a scope's other scripts, have left together. */
export interface BudgetPool {
  steps: number;
  /** How much more of bundles may be parsed, and not only skimmed. */
  bundleBytes: number;
  accounts: Map<Script, { steps: number }>;
  forFallbacks: { steps: number };
  /** Keys of the inputs that are already credited or charged. */
  counted: Set<string>;
}

/** The following of one script, or of a hook's own command. */
export interface BudgetFrame {
  node: TraceNode;
  account: { steps: number };
  /** It continues with less precision when its steps run out. A script does so once for each hook. */
  allowsCoarse: boolean;
  pool: BudgetPool;
  /** What is left under the ceiling for this hook. */
  ceiling: { steps: number };
  /** The files that it sources or includes, which are followed as part of it. */
  parts: ScriptNode[];
  /** The call of the script that is being followed, if it can be followed again without the rest. */
  replayableCall?: ReplayableCall;
  /** Some of it was not followed, or only coarsely. */
  isIncomplete?: boolean;
}

/** A folder counts by the number of its files. */
export function getScriptSize({ content, files }: Script): number {
  return files ? 100 * files.size : "size" in content ? content.size : 0;
}

/** The budget of one hook. */
export class Budget {
  frame: BudgetFrame;
  /** How many more scripts it may load that no earlier hook of the scope has. */
  files = MAX_FOLLOWED_FILES;
  /** How many more names it may list. */
  names = MAX_LISTED_NAMES;
  /** All that it has spent. */
  spent = 0;
  private spare: number;
  private readonly share: number;
  private readonly pools: Map<string, BudgetPool>;
  private readonly ceilings = new Map<BudgetPool, BudgetFrame["ceiling"]>();
  private readonly entered = new Set<Script>();

  /** `pools` are the scope's, by the plugin's folder or "" outside any. */
  constructor(pools: Map<string, BudgetPool>, hooks: number, command: TraceNode) {
    this.pools = pools;
    this.share = Math.max(LEAST_PER_HOOK, Math.min(STEPS_PER_HOOK, STEPS_FOR_ALL_HOOKS / hooks));
    this.spare = this.share;
    this.frame = this.frameFor(command, 0);
  }

  get pool(): BudgetPool {
    return this.frame.pool;
  }

  /** Functions are no longer followed at each call, loops are gone through once, and words have fewer values. */
  get isCoarse(): boolean {
    return this.frame.account.steps < 0;
  }

  /** A frame for a script, or for a command of so many bytes. A script's account lasts for the scope. */
  frameFor(node: TraceNode, size: number, pluginRoot = ""): BudgetFrame {
    const { script } = node;
    const pool = memo(this.pools, pluginRoot, (): BudgetPool => {
      const steps = pluginRoot === "" ? CEILING : CEILING_IN_PLUGIN;
      return {
        steps,
        bundleBytes: BUNDLE_BYTES,
        forFallbacks: { steps: CEILING_FOR_FALLBACKS },
        accounts: new Map(),
        counted: new Set(),
      };
    });
    const ceiling = memo(this.ceilings, pool, () => ({
      steps: Math.min(this.share, LEAST_CEILING) + Math.max(0, pool.steps) / 2,
    }));
    const open = () => ({ steps: (script ? STEPS_PER_SCRIPT : 0) + size * STEPS_PER_BYTE });
    const account = script ? memo(pool.accounts, script, open) : open();
    account.steps = Math.max(0, account.steps);
    const allowsCoarse = !script || !this.entered.has(script);
    if (script) this.entered.add(script);
    return { node, account, allowsCoarse, pool, ceiling, parts: [] };
  }

  /** Gives false once the frame has to stop. */
  spend(steps: number): boolean {
    const { account, pool, ceiling } = this.frame;
    this.spent += steps;
    account.steps -= steps;
    ceiling.steps -= steps;
    pool.steps -= steps;
    if (account.steps >= 0 && ceiling.steps >= 0) return true;
    const drawn = Math.min(this.spare, Math.max(0, -account.steps));
    this.spare -= drawn;
    account.steps += drawn;
    if (account.steps < 0 || ceiling.steps < 0) this.frame.isIncomplete = true;
    return account.steps >= (this.frame.allowsCoarse ? -STEPS_PER_ITEM : 0) && ceiling.steps >= 0;
  }

  /** Starts on a further command or string of the script's own text, so that a costly one does not cost the rest. */
  nextItem(): boolean {
    const { account, allowsCoarse } = this.frame;
    if (allowsCoarse && account.steps < 0) account.steps = -1;
    return this.spend(1);
  }

  /** For work that is done once on some input, such as parsing it. Only the ceiling limits that. */
  tryChargeOnce(what: string, steps: number): boolean {
    const { pool, ceiling } = this.frame;
    if (pool.counted.has(what)) return true;
    if (steps > ceiling.steps) return false;
    pool.counted.add(what);
    ceiling.steps -= steps;
    pool.steps -= steps;
    return true;
  }

  /** True only the first time that an input is named in this pool. */
  isFirstUse(key: string): boolean {
    const { counted } = this.pool;
    return counted.size < counted.add(key).size;
  }

  /** Adds steps to the frame, for further input that it has come to. */
  earn(steps: number): void {
    this.frame.account.steps += steps;
  }

  /** Makes a sourced or included file part of the frame. Its bytes earn steps once for each script that takes it in. */
  addPart(part: ScriptNode): void {
    const { node, account, parts } = this.frame;
    const size = getScriptSize(part.script);
    if (parts.some(({ script }) => script === part.script)) return;
    parts.push(part);

    const isFirst = this.isFirstUse(`part ${node.script?.real}\0${part.script.real}`);
    if (isFirst || !node.script) account.steps += STEPS_PER_SCRIPT + size * STEPS_PER_BYTE;
  }
}
