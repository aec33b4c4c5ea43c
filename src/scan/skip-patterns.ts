// Applies the user's `--skip` patterns, which exclude scripts. Patterns are matched against entries' sources and not
// against real paths, so that comparing snapshots needs no file system.

import { compilePathGlob, expandBraces } from "../machine/globs.ts";
import type { Machine } from "../machine/machine.ts";
import { expandHome, isAbsolute, relativeIfInside } from "../machine/paths.ts";
import type { Entry } from "../model/entry.ts";
import type { Scope, SkipPattern } from "../model/snapshot.ts";
import { toSourceName } from "../readers/api/read-context.ts";
import { toSafePath } from "../redact/safe.ts";

/** Whether a pattern means the same in every scope: it starts with `/`, `~/` or a plugin's label. */
export function isAnchoredPattern(pattern: string): boolean {
  return isAbsolute(pattern) || /^(?:~\/|[\w-]+-plugin:)/.test(pattern);
}

/** Rewrites each pattern to match sources. For example, `~/bin/**` becomes `home/bin/**`. */
export function resolveSkipPatterns(machine: Machine, scope: Scope, patterns: readonly string[]): SkipPattern[] {
  return patterns.map((pattern): SkipPattern => {
    const path = expandHome(pattern, machine.home);
    const glob = machine.root === undefined && isAbsolute(path) ? toSourceName(machine, path) : pattern;
    const isRelative = !isAnchoredPattern(pattern) && machine.root === undefined;
    return {
      pattern,
      glob,
      relativeTo: isRelative ? toSafePath(toSourceName(machine, scope.id)) : undefined,
      skippedCount: 0,
    };
  });
}

/** A pattern that matches a folder also matches everything in it. */
function createMatcher({ glob, relativeTo }: SkipPattern): (source: string) => boolean {
  const matchers = expandBraces(glob).map((alternative) => compilePathGlob(`${alternative.replace(/\/+$/, "")}/**`));
  return (source) => {
    const path = relativeTo === undefined ? source : relativeIfInside(relativeTo, source);
    return path !== undefined && matchers.some((matches) => matches(path));
  };
}

/**
 * Returns a function that takes all the sources of one file (it has several if symlinks lead to it), and returns true
 * if every one is skipped. The function also updates `skippedCount` in each pattern that matched.
 */
export function createCountingSkipFilter(skips: readonly SkipPattern[]): (sources: readonly string[]) => boolean {
  const counters = skips.map((skip) => ({ skip, matches: createMatcher(skip), counted: new Set<string>() }));
  return (sources) => {
    const names = counters.length > 0 ? sources.map(toSafePath) : [];
    if (counters.length === 0 || !names.every((name) => counters.some(({ matches }) => matches(name)))) return false;
    for (const { skip, matches, counted } of counters)
      if (names.some(matches)) skip.skippedCount = counted.add(names.join()).size;
    return true;
  };
}

/** Returns a function that tests whether an entry is skipped. A watched folder is skipped if all its files are. */
export function createEntrySkipFilter(skips: readonly SkipPattern[]): (entry: Entry) => boolean {
  const matchers = skips.map(createMatcher);
  return ({ type, source, files }) =>
    type === "script" &&
    (files?.map(({ name }) => source + name) ?? [source]).every((path) => matchers.some((matches) => matches(path)));
}
