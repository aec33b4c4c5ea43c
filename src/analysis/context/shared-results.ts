// The results that the hooks of one scope share, so that a script which many hooks reach is followed only once.

import type { ScriptNode, TraceNode } from "../base/trace.ts";

export interface ResolvedImports {
  paths: string[];
  /** One import looks like a path alias, such as `@/util`, and could not be resolved. */
  hasAlias?: boolean;
}

export interface ModuleNode extends ScriptNode {
  /** The module has a dynamic load, or imports a module that has one. */
  hasDynamicLoad?: boolean;
}

/** The trace nodes that the hooks of one scope share. */
export interface SharedResults {
  modules: Map<string, ModuleNode>;
  /** The shell scripts, by a key made of the script, its working folder and its environment. */
  shells: Map<string, SharedShellScript>;
  /** The scripts that each Go package or file reaches. */
  programs: Map<string, TraceNode>;
}

/** The shared results from the empty project, for reuse while a user's hook is followed in a real project. */
export interface EmptyProjectResults extends SharedResults {
  /** Whether every lookup in and below this node has the same result in the real project. */
  isStillValid(node: TraceNode): boolean;
}

/** The cached calls of one shell script. Two calls are equivalent if they agree on every input that it reads. */
export interface SharedShellScript {
  /** The variables that the script has read in any call so far. */
  variables: Set<string>;
  readsArguments: boolean;
  /** The calls, by the values of those variables and, if `readsArguments` is set, of the arguments. */
  calls: Map<string, CachedCall>;
}

export interface CachedCall {
  node: ScriptNode;
  /** The words that the script passed to read-only programs. See `ShellRecord.readOnlyWords`. */
  readOnlyWords: Set<string>;
}
