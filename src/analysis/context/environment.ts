// The environment variables that a hook's command, or a program that it starts, begins with.

import { sha256 } from "../../machine/sha256.ts";
import type { TraceContext } from "../state.ts";
import type { Run, Setting } from "../trace.ts";
import { dependOnVariable } from "./probes.ts";
import type { ShellState } from "./shell-state.ts";

export const SEARCH_PATH_VARIABLES = ["PATH", "PYTHONPATH", "NODE_PATH"];

/** A settings file's variable may or may not reach a hook, so each of its values is kept. A run's own replaces them. */
export function buildEnvironment(
  settings: readonly Setting[],
  outer?: TraceContext["environment"],
  own: Run["env"] = [],
): TraceContext["environment"] {
  const variables = new Map(outer?.variables);
  for (const setting of settings) {
    const { name, value } = setting;
    variables.set(name, [...(variables.get(name) ?? []), { text: value, setBy: [setting] }]);
  }
  for (const [name, text] of own) variables.set(name, [{ text }]);
  return { variables, key: own.length > 0 ? sha256(JSON.stringify(own)) : "" };
}

/** The variables that were set on top of one scope's, on top of another's. */
export function rebaseEnvironment(
  { variables, key }: TraceContext["environment"],
  from: TraceContext["environment"],
  onto: TraceContext["environment"],
): TraceContext["environment"] {
  const own = [...variables].filter(([name, values]) => values !== from.variables.get(name));
  return { variables: new Map([...onto.variables, ...own]), key };
}

/** The walk for a program that this shell starts, which looks for code where the shell's own variables say. */
export function withSearchPaths({ context, variables }: ShellState): TraceContext {
  const { environment } = context;
  const own = SEARCH_PATH_VARIABLES.flatMap((name) => {
    dependOnVariable(context, name);
    const values = variables.get(name);
    return values && values !== environment.variables.get(name) ? [[name, values] as const] : [];
  });
  if (own.length === 0) return context;
  const key = [environment.key, ...own.flatMap(([name, values]) => [name, ...values.map(({ text }) => text)])].join(
    "\n",
  );
  return { ...context, environment: { variables: new Map([...environment.variables, ...own]), key } };
}
