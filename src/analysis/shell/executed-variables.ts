// Notes which variables of a sourced file end up as a program or as text that is run, so that a patch can show those
// values and hide the rest. Nothing here changes what is followed.

import type { Word } from "../../parsers/shell/syntax.ts";
import { type PartialText, QUOTED_STAR, UNKNOWN_PART } from "../base/partial-text.ts";
import type { ShellState } from "../context/shell-state.ts";
import type { Script } from "../trace.ts";

/** What a value came from: a variable of a sourced file, or an earlier value. */
type Source = { script: Script; name: string } | Noted;
/** A symbol goes along with a copy of a value, and is no part of the JSON by which calls are compared. */
const SOURCES = Symbol();
type Noted = PartialText & { [SOURCES]?: Source[] };

/** The start of a path or a URL. What follows anything else is an argument, a password or a query. */
const START_OF_NAME = /^(?:\w+:\/\/)?[\w./~\0-]*$/;
const LONGEST_NAME = 1024;

/** Call this when a variable has been given its values. */
export function trackAssignedVariable({ context: { files }, path, variables }: ShellState, name: string): void {
  const script = path === undefined ? undefined : files.loaded(path);
  if (!script || script.role === "program") return;
  const values: Noted[] = variables.get(name) ?? [];
  for (const value of values) {
    // Each of these is one object for all variables.
    if (value.text === UNKNOWN_PART || value === QUOTED_STAR) continue;
    value[SOURCES] ??= [];
    value[SOURCES].push({ script, name });
  }
}

export function trackAssignments(shell: ShellState, words: readonly Word[]): void {
  for (const [head] of words) {
    const name = head?.kind === "text" ? /^\w+(?=\+?=|\[)/.exec(head.text)?.[0] : undefined;
    if (name !== undefined) trackAssignedVariable(shell, name);
  }
}

/** Notes that a value was made from these. */
export function trackDerivedValue(value: Noted, parts: Noted[]): void {
  if (parts.some((part) => part[SOURCES])) value[SOURCES] = parts;
}

/** The same for two parts of a word. Gives the value back. */
export function trackJoinedValue(value: Noted, left: Noted, right: Noted): PartialText {
  if (right[SOURCES] && left.text.length < LONGEST_NAME && START_OF_NAME.test(left.text))
    value[SOURCES] = [left, right];
  else if (left[SOURCES]) value[SOURCES] = [left];
  return value;
}

/** Notes that a value names a program or is run. Each source is visited once. */
export function markValueExecuted(value: Noted): void {
  if (!value[SOURCES]) return;
  const pending: Source[] = [value];
  for (const source of pending)
    if ("script" in source) source.script.runVariables = (source.script.runVariables ?? new Set()).add(source.name);
    else for (const earlier of source[SOURCES]?.splice(0) ?? []) pending.push(earlier);
}
