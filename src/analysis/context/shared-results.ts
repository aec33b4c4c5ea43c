// The results that the hooks of one scope share, so that a script which many hooks reach is followed only once.

import type { ScriptNode, TraceNode } from "../trace.ts";

export interface ResolvedImports {
  paths: string[];
  /** One of its names is an alias that leads nowhere known. */
  hasAlias?: boolean;
}

export interface ModuleNode extends ScriptNode {
  /** It has a hole, or imports a module that has. */
  hasDynamicLoad?: boolean;
}

/** The visits that the hooks of one scope share. */
export interface SharedResults {
  modules: Map<string, ModuleNode>;
  /** By the script and where it is called. */
  shells: Map<string, SharedShellScript>;
  /** What each Go package or file leads to. */
  programs: Map<string, TraceNode>;
}

/** For a user's hook in a project: what was followed in the empty project, and which of that holds in this one too. */
export interface EmptyProjectResults extends SharedResults {
  isStillValid(node: TraceNode): boolean;
}

export interface SharedShellScript {
  /** What any call of it has been seen to depend on. */
  variables: Set<string>;
  readsArguments: boolean;
  /** By the values of those. */
  calls: Map<string, CachedCall>;
}

export interface CachedCall {
  node: ScriptNode;
  /** The words that it only read. */
  read: Set<string>;
}
