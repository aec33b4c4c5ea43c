// Applies the user's `--skip` patterns, which exclude scripts. Patterns are matched against entries' sources and not
// against real paths, so that comparing snapshots needs no file system.

import { alternativesOf, pathMatcher } from "../machine/globs.ts";
import type { Machine } from "../machine/machine.ts";
import { expandHome, isAbsolute, relativeIfInside } from "../machine/paths.ts";
import type { Entry } from "../model/entry.ts";
import type { Scope, Skip } from "../model/snapshot.ts";
import { sourceOf } from "../readers/api/read-context.ts";
import { safePath } from "../redact/safe.ts";

/** Whether a pattern means the same in every scope: it starts with `/`, `~/` or a plugin's label. */
export function isAnchored(pattern: string): boolean {
  return isAbsolute(pattern) || /^(?:~\/|[\w-]+-plugin:)/.test(pattern);
}

/** Rewrites each pattern to match sources. For example, `~/bin/**` becomes `home/bin/**`. */
export function skipsOf(machine: Machine, scope: Scope, patterns: readonly string[]): Skip[] {
  return patterns.map((pattern) => {
    const path = expandHome(pattern, machine.home);
    const glob = machine.root === undefined && isAbsolute(path) ? sourceOf(machine, path) : pattern;
    const isRelative = !isAnchored(pattern) && machine.root === undefined;
    return { pattern, glob, under: isRelative ? safePath(sourceOf(machine, scope.id)) : undefined, files: 0 };
  });
}

/** A pattern that matches a folder also matches everything in it. */
function matcherOf({ glob, under }: Skip): (source: string) => boolean {
  const matchers = alternativesOf(glob).map((one) => pathMatcher(`${one.replace(/\/+$/, "")}/**`));
  return (source) => {
    const path = under === undefined ? source : relativeIfInside(under, source);
    return path !== undefined && matchers.some((matches) => matches(path));
  };
}

/**
 * Returns a function that takes all the sources of one file (it has several if symlinks lead to it), and returns true
 * if every one is skipped. The function also updates `skippedCount` in each pattern that matched.
 */
export function skipper(skips: readonly Skip[]): (sources: readonly string[]) => boolean {
  const all = skips.map((skip) => ({ skip, matches: matcherOf(skip), counted: new Set<string>() }));
  return (sources) => {
    const names = all.length > 0 ? sources.map(safePath) : [];
    if (all.length === 0 || !names.every((name) => all.some(({ matches }) => matches(name)))) return false;
    for (const { skip, matches, counted } of all) if (names.some(matches)) skip.files = counted.add(names.join()).size;
    return true;
  };
}

/** Returns a function that tests whether an entry is skipped. A watched folder is skipped if all its files are. */
export function skippedBy(skips: readonly Skip[]): (entry: Entry) => boolean {
  const skipped = skips.map(matcherOf);
  return ({ type, source, files }) =>
    type === "script" &&
    (files?.map(({ name }) => source + name) ?? [source]).every((path) => skipped.some((matches) => matches(path)));
}
