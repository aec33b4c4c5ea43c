// Reading the graph of visits: from one hook to its scripts, and from every script back to its hooks.

import { memo } from "../memo.ts";
import type { Observation, Script, ScriptNode, TraceNode } from "./trace.ts";

export interface ReachedScripts {
  /** Nearest first, each with the script that first led to it. */
  scripts: Map<Script, { path: string; parent: Script | undefined; notes: Set<string> }>;
  observations: Observation[];
}

/** Adds what could not be followed from a script in this use of it. */
export function addNotes(notes: Set<string>, { script, dynamicLoads }: ScriptNode): void {
  if (script.isTruncated) notes.add("what its first 16 MiB do not name is not followed");
  for (const note of dynamicLoads ?? []) notes.add(note);
}

export function reachedFrom(command: TraceNode, importsOnly = false): ReachedScripts {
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

export interface Inflow<T> {
  /** What `merge` made of the values of all the commands that lead here. */
  value: T;
  parents: TraceNode[];
}

/**
 * Carries each command's value to every visit that it leads to, passing each link once however many commands lead
 * through it. The visits of a cycle share one value (Kosaraju's algorithm finds them).
 */
export function carry<T>(commands: Map<TraceNode, T>, merge: (values: T[]) => T): Map<ScriptNode, Inflow<T>> {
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
  const inflows = new Map<ScriptNode, Inflow<T>>();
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
  for (const [node, from] of parents) {
    const value = values.get(node);
    if (isOfScript(node) && value !== undefined) inflows.set(node, { value, parents: from });
  }
  return inflows;
}

function isOfScript(node: TraceNode): node is ScriptNode {
  return node.script !== undefined;
}
