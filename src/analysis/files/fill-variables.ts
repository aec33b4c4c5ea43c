// Fills in `${NAME}` in text that no shell expands. For a shell's own expansion, see shell/expand-words.ts.

import { deriveText, type PartialText, UNKNOWN_PART } from "../base/partial-text.ts";
import { expandVariableReferences } from "../base/variable-references.ts";
import { dependOnVariable } from "../context/project-lookups.ts";
import type { ShellState } from "../context/shell-state.ts";

export const MAX_PATH_LENGTH = 4096;

/** Fills in the `${variables}` that a tool provides. Tools replace them as plain text, even inside single quotes. */
export function fillToolVariables(text: string, { context }: ShellState): string {
  if (!text.includes("${") || text.length > MAX_PATH_LENGTH) return text;
  return expandVariableReferences(text, ({ name, defaultValue, qualifier }) => {
    if (qualifier !== undefined) return undefined;
    dependOnVariable(context, name);
    return context.getToolVariable(name) ?? defaultValue ?? UNKNOWN_PART;
  });
}

/** Fills in environment variables in one argument of a command that a tool starts without a shell. */
export function fillEnvironmentVariables(word: string, { context, variables }: ShellState): PartialText {
  const usedValues: PartialText[] = [];
  const text = expandVariableReferences(word, ({ name, qualifier }) => {
    if (qualifier !== undefined || name.includes("/")) return undefined;
    dependOnVariable(context, name);
    const value = variables.get(name)?.at(-1);
    if (value) usedValues.push(value);
    return value?.text;
  });
  return deriveText(text, usedValues);
}
