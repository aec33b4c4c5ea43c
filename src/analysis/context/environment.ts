// The environment variables that a hook's command, or a program that it starts, begins with.

import { sha256 } from "../../machine/sha256.ts";
import type { ConfiguredVariable, Run } from "../base/trace.ts";
import { dependOnVariable } from "./project-lookups.ts";
import type { ShellState } from "./shell-state.ts";
import type { TraceContext } from "./trace-context.ts";

export const SEARCH_PATH_VARIABLES = ["PATH", "PYTHONPATH", "NODE_PATH"];

/**
 * Builds an environment on top of `base`. A value from a settings file may or may not apply to a hook, so it is added
 * to the variable's possible values. A value from the command's own `env` always applies, and replaces them.
 */
export function buildEnvironment(
  settings: readonly ConfiguredVariable[],
  base?: TraceContext["environment"],
  commandEnv: Run["env"] = [],
): TraceContext["environment"] {
  const variables = new Map(base?.variables);
  for (const setting of settings) {
    const { name, value } = setting;
    variables.set(name, [...(variables.get(name) ?? []), { text: value, setBy: [setting] }]);
  }
  for (const [name, text] of commandEnv) variables.set(name, [{ text }]);
  return { variables, key: commandEnv.length > 0 ? sha256(JSON.stringify(commandEnv)) : "" };
}

/** Takes the variables that an environment sets on top of `from`, and sets them on top of `onto` instead. */
export function rebaseEnvironment(
  { variables, key }: TraceContext["environment"],
  from: TraceContext["environment"],
  onto: TraceContext["environment"],
): TraceContext["environment"] {
  const overrides = [...variables].filter(([name, values]) => values !== from.variables.get(name));
  return { variables: new Map([...onto.variables, ...overrides]), key };
}

/** Returns the context for a program that this shell starts, with the shell's changes to PATH and the like applied. */
export function withSearchPaths({ context, variables }: ShellState): TraceContext {
  const { environment } = context;
  const changedPaths = SEARCH_PATH_VARIABLES.flatMap((name) => {
    dependOnVariable(context, name);
    const values = variables.get(name);
    return values && values !== environment.variables.get(name) ? [[name, values] as const] : [];
  });
  if (changedPaths.length === 0) return context;
  const key = [
    environment.key,
    ...changedPaths.flatMap(([name, values]) => [name, ...values.map(({ text }) => text)]),
  ].join("\n");
  return { ...context, environment: { variables: new Map([...environment.variables, ...changedPaths]), key } };
}
