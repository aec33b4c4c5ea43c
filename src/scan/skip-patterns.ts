// The patterns by which the user leaves scripts out. They are matched against sources, so comparing needs no machine.

import { alternativesOf, pathMatcher } from "../machine/globs.ts";
import type { Machine } from "../machine/machine.ts";
import { expandHome, isAbsolute, relativeIfInside } from "../machine/paths.ts";
import type { Entry } from "../model/entry.ts";
import type { Scope, Skip } from "../model/snapshot.ts";
import { sourceOf } from "../readers/api/read-context.ts";
import { safePath } from "../redact/safe.ts";

/** A pattern that means the same in every scope: an absolute path, or a plugin's label. */
export function isAnchored(pattern: string): boolean {
  return isAbsolute(pattern) || /^(?:~\/|[\w-]+-plugin:)/.test(pattern);
}

export function skipsOf(machine: Machine, scope: Scope, patterns: readonly string[]): Skip[] {
  return patterns.map((pattern) => {
    const path = expandHome(pattern, machine.home);
    const glob = machine.root === undefined && isAbsolute(path) ? sourceOf(machine, path) : pattern;
    const isRelative = !isAnchored(pattern) && machine.root === undefined;
    return { pattern, glob, under: isRelative ? safePath(sourceOf(machine, scope.id)) : undefined, files: 0 };
  });
}

/** A pattern that matches a folder matches all that is in it. */
function matcherOf({ glob, under }: Skip): (source: string) => boolean {
  const matchers = alternativesOf(glob).map((one) => pathMatcher(`${one.replace(/\/+$/, "")}/**`));
  return (source) => {
    const path = under === undefined ? source : relativeIfInside(under, source);
    return path !== undefined && matchers.some((matches) => matches(path));
  };
}

/** Gives a function that says whether a file is left out under all its names, and counts it for each pattern that does so. */
export function skipper(skips: readonly Skip[]): (sources: readonly string[]) => boolean {
  const all = skips.map((skip) => ({ skip, matches: matcherOf(skip), counted: new Set<string>() }));
  return (sources) => {
    const names = all.length > 0 ? sources.map(safePath) : [];
    if (all.length === 0 || !names.every((name) => all.some(({ matches }) => matches(name)))) return false;
    for (const { skip, matches, counted } of all) if (names.some(matches)) skip.files = counted.add(names.join()).size;
    return true;
  };
}

/** Gives a function that says whether the patterns leave an entry out. */
export function skippedBy(skips: readonly Skip[]): (entry: Entry) => boolean {
  const skipped = skips.map(matcherOf);
  return ({ type, source, files }) =>
    type === "script" &&
    (files?.map(({ name }) => source + name) ?? [source]).every((path) => skipped.some((matches) => matches(path)));
}
