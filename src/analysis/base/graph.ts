// Queries over the graph of trace nodes: which scripts one hook reaches, and which hooks reach each script.

import { memo } from "../../memo.ts";
import type { Observation, Script, ScriptNode, TraceNode } from "./trace.ts";

export interface ReachedScripts {
  /** The scripts in breadth-first order. `parent` is the script that first reached it, or undefined for the command. */
  scripts: Map<Script, { path: string; parent: Script | undefined; notes: Set<string> }>;
  observations: Observation[];
}

/** Adds a note to `notes` for each thing that could not be followed exactly in this use of a script. */
export function addNotes(notes: Set<string>, { script, dynamicLoads }: ScriptNode): void {
  if (script.isTruncated) notes.add("only its first 16 MiB are followed");
  for (const note of dynamicLoads ?? []) notes.add(note);
}

/** Collects everything that `command` reaches. With `importsOnly`, only imports count beyond the first scripts. */
export function collectReached(command: TraceNode, importsOnly = false): ReachedScripts {
  const reached: ReachedScripts = { scripts: new Map(), observations: [] };
  const queue = new Set([command]);
  for (const { script: parent, next, imports = [], observations = [] } of queue) {
    reached.observations.push(...observations);
    for (const node of importsOnly && parent ? imports : next) {
      const { notes } = memo(reached.scripts, node.script, () => ({
        path: node.path,
        parent,
        notes: new Set<string>(),
      }));
      addNotes(notes, node);
      queue.add(node);
    }
  }
  return reached;
}

export interface PropagatedValue<T> {
  /** The merged values of all the commands that reach the node. */
  value: T;
  parents: TraceNode[];
}

/**
 * Propagates each command's value to every node that the command reaches, and merges values where paths meet. This
 * finds the hooks that reach each script in linear time, however many hooks share a part of the graph. The nodes of a
 * cycle share one value (Kosaraju's algorithm finds the cycles).
 */
export function propagateValues<T>(
  commands: Map<TraceNode, T>,
  merge: (values: T[]) => T,
): Map<ScriptNode, PropagatedValue<T>> {
  const parents = new Map<TraceNode, TraceNode[]>();
  const finished: TraceNode[] = [];
  for (const command of commands.keys()) {
    const stack = [{ node: command, at: 0 }];
    for (let top = stack.at(-1); top; top = stack.at(-1)) {
      const child = top.node.next[top.at++];
      if (child && !parents.has(child)) stack.push({ node: child, at: 0 });
      if (child) memo(parents, child, () => []).push(top.node);
      else finished.push(stack.pop()?.node ?? command);
    }
  }
  const values = new Map(commands);
  const propagated = new Map<ScriptNode, PropagatedValue<T>>();
  for (const leader of finished.reverse()) {
    if (values.has(leader)) continue;
    const cycle = new Set<TraceNode>([leader]);
    const incoming = new Set<T>();
    for (const member of cycle) {
      for (const parent of parents.get(member) ?? []) {
        const value = values.get(parent);
        if (value === undefined) cycle.add(parent);
        else incoming.add(value);
      }
    }
    const value = merge([...incoming]);
    for (const member of cycle) values.set(member, value);
  }
  for (const [node, nodeParents] of parents) {
    const value = values.get(node);
    if (isScriptNode(node) && value !== undefined) propagated.set(node, { value, parents: nodeParents });
  }
  return propagated;
}

function isScriptNode(node: TraceNode): node is ScriptNode {
  return node.script !== undefined;
}
