// Fills in `${NAME}` in text that no shell expands. For a shell's own expansion, see shell/expand-words.ts.

import { madeOf, type Text, UNKNOWN } from "../base/partial-text.ts";
import { expandVariableReferences } from "../base/variable-references.ts";
import { dependOnVariable } from "../context/probes.ts";
import type { Shell } from "../context/shell-state.ts";

export const LONGEST_PATH = 4096;

/** Tools replace their own `${variables}` as text, in arguments and inside single quotes alike. */
export function withToolVariables(text: string, { walk }: Shell): string {
  if (!text.includes("${") || text.length > LONGEST_PATH) return text;
  return expandVariableReferences(text, ({ name, defaultValue, qualifier }) => {
    if (qualifier !== undefined) return undefined;
    dependOnVariable(walk, name);
    return walk.toolVariable(name) ?? defaultValue ?? UNKNOWN;
  });
}

/** Tools fill in `${NAME}` in the words of a command that no shell reads. */
export function withEnvironment(word: string, { walk, variables }: Shell): Text {
  const used: Text[] = [];
  const text = expandVariableReferences(word, ({ name, qualifier }) => {
    if (qualifier !== undefined || name.includes("/")) return undefined;
    dependOnVariable(walk, name);
    const value = variables.get(name)?.at(-1);
    if (value) used.push(value);
    return value?.text;
  });
  return madeOf(text, used);
}
