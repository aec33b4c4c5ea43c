// Notes which variables of a sourced file end up as a program or as text that is run, so that a patch can show those
// values and hide the rest. Nothing here changes what is followed.

import type { Word } from "../formats/shell/syntax.ts";
import type { Shell } from "./state.ts";
import type { Text } from "./text.ts";
import type { Script } from "./trace.ts";

/** What a value came from: a variable of a sourced file, or an earlier value. */
export type ValueSource = { script: Script; name: string } | Text;

/** The start of a path or a URL. What follows anything else is an argument, a password or a query. */
const START_OF_NAME = /^(?:\w+:\/\/)?[\w./~\0-]*$/;
const LONGEST_NAME = 1024;

/** Call this when a variable has been given its values. */
export function noteAssigned({ walk: { files }, path, variables }: Shell, name: string): void {
  const script = path === undefined ? undefined : files.loaded(path);
  if (!script || script.role === "program") return;
  for (const value of variables.get(name) ?? []) {
    // Unknown text is one object for all variables.
    if (value.text.length === 1 && !/\w/.test(value.text)) continue;
    const sources = files.valueSources.get(value);
    if (sources) sources.push({ script, name });
    else files.valueSources.set(value, [{ script, name }]);
  }
}

export function noteAssignments(shell: Shell, words: readonly Word[]): void {
  for (const [head] of words) {
    const name = head?.kind === "text" ? /^\w+(?=\+?=|\[)/.exec(head.text)?.[0] : undefined;
    if (name !== undefined) noteAssigned(shell, name);
  }
}

/** Notes that a value was made from these, and gives it back. */
export function derived({ walk: { files } }: Shell, value: Text, parts: readonly Text[]): Text {
  const known = parts.filter((part) => files.valueSources.has(part));
  if (known.length > 0) files.valueSources.set(value, known);
  return value;
}

/** The same for two parts of a word. */
export function joinedFrom(shell: Shell, value: Text, left: Text, right: Text): Text {
  const { valueSources } = shell.walk.files;
  if (!valueSources.has(left) && !valueSources.has(right)) return value;
  return derived(
    shell,
    value,
    left.text.length < LONGEST_NAME && START_OF_NAME.test(left.text) ? [left, right] : [left],
  );
}

/** Notes that a value names a program or is run. Each source is visited once. */
export function noteRun({ walk: { files } }: Shell, value: Text): void {
  if (!files.valueSources.has(value)) return;
  const pending: ValueSource[] = [value];
  for (const source of pending)
    if ("script" in source) source.script.runVariables = (source.script.runVariables ?? new Set()).add(source.name);
    else {
      for (const earlier of files.valueSources.get(source) ?? []) pending.push(earlier);
      files.valueSources.delete(source);
    }
}
