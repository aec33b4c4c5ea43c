// Limits the work of the analysis, so that no script can make a scan hang. Work is counted in steps: evaluating one
// command or expanding one word costs about one step. Reading bytes earns steps, so work is linear in the input.
//
// For example, a script of 1,000 bytes has an account of 2,500 steps. If it needs more:
//
//   1. It draws on the spare steps of its hook.
//   2. When those are gone, it continues with less precision (see `isCoarse`) and is marked incomplete.
//      fallbacks/over-budget.ts then watches the code around it, and the hook is "partly followed".
//
// Each step is also charged to a pool, which caps the total of many scripts. Each plugin has a small pool, because its
// fallback watches all of the plugin's code anyway. The rest of a scope shares one large pool.
//
// No scope can use up another scope's steps. Other limits on the analysis are beside the code that they bound: nesting
// in trace-context.ts, a word's values in shell/expand-words.ts, repeated calls in shell/repeated-calls.ts, bundles in
// source/parse-module.ts, and the fallback's single pass in source/skim.ts and source/excerpts.ts.

import { MAX_FOLLOWED_FILES, MIB } from "../../machine/machine.ts";
import { memo } from "../../memo.ts";
import type { Script, ScriptNode, TraceNode } from "../base/trace.ts";
import type { ReplayableCall } from "./project-lookups.ts";

const STEPS_PER_SCRIPT = 2000;
const STEPS_PER_BYTE = 0.5;
/** In coarse mode, the steps that each command or string of the script may take. */
const STEPS_PER_ITEM = 150;
/** The spare steps of one hook, which any of its scripts may use. */
const STEPS_PER_HOOK = 4000;
/** The cap on the spare steps of a scope. If there are very many hooks, each gets an equal share of it. */
const STEPS_FOR_ALL_HOOKS = 500_000;
const MIN_STEPS_PER_HOOK = 100;
/** The initial steps of a pool. One hook may use half of the steps that are left in it. */
const [POOL_STEPS, PLUGIN_POOL_STEPS] = [1_500_000, 40_000];
/** The steps that a hook may use even when the pool is empty. */
const MIN_CEILING = 1000;
/** The steps that all the fallbacks of one pool may use together. */
const CEILING_FOR_FALLBACKS = 500_000;
export const MAX_LISTED_NAMES = 2_000_000;
/** The total size of the bundles (very large or minified files) that one pool may parse. */
const MAX_BUNDLE_BYTES = 1.25 * MIB;

/** The budget that the scripts of one plugin share, or that all the other scripts of a scope share. */
export interface BudgetPool {
  steps: number;
  /** How many more bytes of bundles may be parsed. Bundles beyond that are only skimmed. */
  bundleBytes: number;
  accounts: Map<Script, { steps: number }>;
  fallbackCeiling: { steps: number };
  /** The keys of the inputs that have already earned or cost steps, so that none is counted twice. */
  counted: Set<string>;
}

/** The budget of the script or hook command that is being followed. Frames nest as scripts call each other. */
export interface BudgetFrame {
  node: TraceNode;
  account: { steps: number };
  /** Continue in coarse mode when the account is empty. This is allowed only the first time a hook enters a script. */
  allowsCoarse: boolean;
  pool: BudgetPool;
  /** The steps that this hook may still take from the pool. */
  ceiling: { steps: number };
  /** The files that the script sources or includes. They share its frame. */
  parts: ScriptNode[];
  /** The call that is being followed, if it can be replayed. Lookups are then attributed to it and not to `node`. */
  replayableCall?: ReplayableCall;
  /** Part of the script was skipped, or was followed in coarse mode. */
  isIncomplete?: boolean;
}

/** Returns the size in bytes that a script counts as. A watched folder counts as 100 bytes for each file. */
export function getScriptSize({ content, files }: Script): number {
  return files ? 100 * files.size : "size" in content ? content.size : 0;
}

/** The budget of one hook. */
export class Budget {
  frame: BudgetFrame;
  /** How many more scripts the hook may load. Scripts that an earlier hook of the scope loaded are free. */
  remainingFiles = MAX_FOLLOWED_FILES;
  /** How many more names the hook may read from folder listings. */
  remainingNames = MAX_LISTED_NAMES;
  /** The steps that the hook has spent so far. */
  spentSteps = 0;
  private spareSteps: number;
  private readonly initialSpareSteps: number;
  private readonly pools: Map<string, BudgetPool>;
  private readonly ceilings = new Map<BudgetPool, BudgetFrame["ceiling"]>();
  private readonly enteredScripts = new Set<Script>();

  /** `pools` belongs to the scope. Its keys are plugin folders, and "" for everything outside a plugin. */
  constructor(pools: Map<string, BudgetPool>, hookCount: number, command: TraceNode) {
    this.pools = pools;
    this.initialSpareSteps = Math.max(MIN_STEPS_PER_HOOK, Math.min(STEPS_PER_HOOK, STEPS_FOR_ALL_HOOKS / hookCount));
    this.spareSteps = this.initialSpareSteps;
    this.frame = this.createFrame(command, 0);
  }

  get pool(): BudgetPool {
    return this.frame.pool;
  }

  /**
   * Whether the current script has used up its steps. In coarse mode, functions are not followed at each call, loops
   * are evaluated only once, and a word has fewer possible values.
   */
  get isCoarse(): boolean {
    return this.frame.account.steps < 0;
  }

  /** Creates the frame of a script or command of `size` bytes. All hooks of a scope share a script's account. */
  createFrame(node: TraceNode, size: number, pluginRoot = ""): BudgetFrame {
    const { script } = node;
    const pool = memo(this.pools, pluginRoot, (): BudgetPool => {
      const steps = pluginRoot === "" ? POOL_STEPS : PLUGIN_POOL_STEPS;
      return {
        steps,
        bundleBytes: MAX_BUNDLE_BYTES,
        fallbackCeiling: { steps: CEILING_FOR_FALLBACKS },
        accounts: new Map(),
        counted: new Set(),
      };
    });
    const ceiling = memo(this.ceilings, pool, () => ({
      steps: Math.min(this.initialSpareSteps, MIN_CEILING) + Math.max(0, pool.steps) / 2,
    }));
    const createAccount = () => ({ steps: (script ? STEPS_PER_SCRIPT : 0) + size * STEPS_PER_BYTE });
    const account = script ? memo(pool.accounts, script, createAccount) : createAccount();
    account.steps = Math.max(0, account.steps);
    const allowsCoarse = !script || !this.enteredScripts.has(script);
    if (script) this.enteredScripts.add(script);
    return { node, account, allowsCoarse, pool, ceiling, parts: [] };
  }

  /** Charges steps to the current frame. Returns false if the frame has to stop. */
  spend(steps: number): boolean {
    const { account, pool, ceiling } = this.frame;
    this.spentSteps += steps;
    account.steps -= steps;
    ceiling.steps -= steps;
    pool.steps -= steps;
    if (account.steps >= 0 && ceiling.steps >= 0) return true;
    const drawn = Math.min(this.spareSteps, Math.max(0, -account.steps));
    this.spareSteps -= drawn;
    account.steps += drawn;
    if (account.steps < 0 || ceiling.steps < 0) this.frame.isIncomplete = true;
    return account.steps >= (this.frame.allowsCoarse ? -STEPS_PER_ITEM : 0) && ceiling.steps >= 0;
  }

  /**
   * Call this before each command or string in a script's own text. In coarse mode it grants a fresh `STEPS_PER_ITEM`,
   * so that one expensive command cannot hide those after it. Returns false if the frame has to stop.
   */
  startNextItem(): boolean {
    const { account, allowsCoarse } = this.frame;
    if (allowsCoarse && account.steps < 0) account.steps = -1;
    return this.spend(1);
  }

  /** Charges the pool once per key, for work such as parsing a file. Returns false if the ceiling is too low. */
  tryChargeOnce(key: string, steps: number): boolean {
    const { pool, ceiling } = this.frame;
    if (pool.counted.has(key)) return true;
    if (steps > ceiling.steps) return false;
    pool.counted.add(key);
    ceiling.steps -= steps;
    pool.steps -= steps;
    return true;
  }

  /** Returns true only the first time that it is called with this key in the current pool. */
  isFirstUse(key: string): boolean {
    const { counted } = this.pool;
    return counted.size < counted.add(key).size;
  }

  /** Adds steps to the current frame's account, to pay for additional input that the script has read. */
  earn(steps: number): void {
    this.frame.account.steps += steps;
  }

  /** Adds a sourced or included file to the frame. The file earns steps once for each script that includes it. */
  addPart(part: ScriptNode): void {
    const { node, account, parts } = this.frame;
    const size = getScriptSize(part.script);
    if (parts.some(({ script }) => script === part.script)) return;
    parts.push(part);

    const isFirst = this.isFirstUse(`part ${node.script?.real}\0${part.script.real}`);
    if (isFirst || !node.script) account.steps += STEPS_PER_SCRIPT + size * STEPS_PER_BYTE;
  }
}
