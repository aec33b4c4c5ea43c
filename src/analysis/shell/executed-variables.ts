// Tracks which variables of a sourced file end up being executed, like `CMD` in `. ./config.sh; $CMD`. A patch of such
// a file shows those values and hides the others, which may be secrets. Nothing here changes what is followed.

import type { Word } from "../../parsers/shell/syntax.ts";
import { type PartialText, QUOTED_STAR, UNKNOWN_PART } from "../base/partial-text.ts";
import type { Script } from "../base/trace.ts";
import type { ShellState } from "../context/shell-state.ts";

/** The source of a value: a variable of a sourced file, or an earlier value. */
type Source = { script: Script; name: string } | TrackedText;
/** The key is a symbol so that spreading a value copies it, but the JSON used as a cache key leaves it out. */
const SOURCES = Symbol();
type TrackedText = PartialText & { [SOURCES]?: Source[] };

/** Matches the start of a path or URL. A variable after any other text is an argument, a password or a query. */
const START_OF_NAME = /^(?:\w+:\/\/)?[\w./~\0-]*$/;
const MAX_NAME_LENGTH = 1024;

/** Tags a variable's values with the file that assigned them. Call this after each assignment. */
export function trackAssignedVariable({ context: { files }, path, variables }: ShellState, name: string): void {
  const script = path === undefined ? undefined : files.getIfLoaded(path);
  if (!script || script.role === "program") return;
  const values: TrackedText[] = variables.get(name) ?? [];
  for (const value of values) {
    // Unknown text and the quoted star are objects that all variables share, so they must not be tagged.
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

/** Records that a value was derived from `parts`. */
export function trackDerivedValue(value: TrackedText, parts: TrackedText[]): void {
  if (parts.some((part) => part[SOURCES])) value[SOURCES] = parts;
}

/** Records that a value joins two word parts, and returns it. `right` counts only if it continues a path or URL. */
export function trackJoinedValue(value: TrackedText, left: TrackedText, right: TrackedText): PartialText {
  if (right[SOURCES] && left.text.length < MAX_NAME_LENGTH && START_OF_NAME.test(left.text))
    value[SOURCES] = [left, right];
  else if (left[SOURCES]) value[SOURCES] = [left];
  return value;
}

/** Records that a value names a program or is run as code, by marking every variable that it came from. */
export function markValueExecuted(value: TrackedText): void {
  if (!value[SOURCES]) return;
  const pending: Source[] = [value];
  for (const source of pending)
    if ("script" in source) source.script.runVariables = (source.script.runVariables ?? new Set()).add(source.name);
    else for (const earlier of source[SOURCES]?.splice(0) ?? []) pending.push(earlier);
}
