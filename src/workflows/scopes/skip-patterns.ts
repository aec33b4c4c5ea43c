// Converts the `--skip` patterns that the user typed into the patterns that each scope stores.

import { UserError } from "../../machine/errors.ts";
import type { LocalMachine } from "../../machine/local-machine.ts";
import { isAbsolute, makeAbsolute, normalize, relativeIfInside } from "../../machine/paths.ts";
import type { Scope, Snapshot } from "../../model/snapshot.ts";
import { toSafePath } from "../../redact/safe.ts";
import { isAnchoredPattern } from "../../scan/skip-patterns.ts";
import { resolveNamedFolders, type ScopeOptions } from "./options.ts";

function normalizePatterns({ platform }: LocalMachine, patterns: readonly string[] = []): string[] {
  return patterns.map((typed) => {
    if (typed.startsWith("!"))
      throw new UserError(`--skip ${typed}: a pattern cannot be negated; --no-skip clears them all`);
    const pattern = platform === "win32" ? typed.replaceAll("\\", "/") : typed;
    return pattern.replace(/^(?:\.\/+)+(?=.)/, "").replace(/^\.\/*$/, "**");
  });
}

/** Makes patterns relative to a repository's root, as the sources of `diff` and `log` are. */
export function toRepositoryPatterns(machine: LocalMachine, patterns: readonly string[], root: string): string[] {
  return normalizePatterns(machine, patterns).map((pattern) => {
    const inside = isAbsolute(pattern)
      ? relativeIfInside(root, pattern)
      : isAnchoredPattern(pattern) || pattern.startsWith("../")
        ? undefined
        : pattern;
    if (inside === undefined)
      throw new UserError(
        `--skip ${toSafePath(pattern)}: the pattern is outside the repository. Write it relative to the root, as in 'src/**'`,
      );
    return inside || "**";
  });
}

/** Returns the folders that a relative pattern starts from: the named ones or, with `all`, the scope itself. */
export function listPatternBases(machine: LocalMachine, options: ScopeOptions, scope: Scope): string[] {
  return options.all ? [scope.id] : resolveNamedFolders(machine, options);
}

/**
 * Rewrites a pattern to be relative to a scope: `src/**` typed in `/repo/app` is `app/src/**` for the scope `/repo`.
 * The result is empty if the pattern points outside the scope.
 */
function toScopePatterns(machine: LocalMachine, options: ScopeOptions, scope: Scope, pattern: string): string[] {
  if (isAnchoredPattern(pattern)) return [pattern];
  if (scope.kind !== "folder") return [];
  return listPatternBases(machine, options, scope).flatMap((base) => {
    const [, parentSteps = "", rest = ""] = /^((?:\.\.\/)*)(.*)$/s.exec(pattern) ?? [];
    const inside = relativeIfInside(scope.id, normalize(makeAbsolute(machine.platform, base, parentSteps)));
    return inside === undefined ? [] : [inside === "" ? rest : `${inside.replace(/[*?[\\]/g, "\\$&")}/${rest}`];
  });
}

/** Throws if a pattern points outside all the scanned scopes, so that no scope would store it. */
export function requirePatternsInScopes(machine: LocalMachine, options: ScopeOptions, { scopes }: Snapshot): void {
  const unused = normalizePatterns(machine, options.skip).find((pattern) =>
    scopes.every(({ scope }) => toScopePatterns(machine, options, scope, pattern).length === 0),
  );
  if (unused !== undefined)
    throw new UserError(
      `--skip ${toSafePath(unused)}: the pattern is outside all the scanned folders. For a user hook's scripts, start it with ~/`,
    );
}

/** Returns the patterns for one scope: the stored ones, unless they are being cleared, and this run's. */
export function mergeSkipPatterns(
  machine: LocalMachine,
  options: ScopeOptions,
  scope: Scope,
  stored: readonly string[],
): string[] {
  const added = normalizePatterns(machine, options.skip).flatMap((pattern) =>
    toScopePatterns(machine, options, scope, pattern),
  );
  return [...new Set([...(options.clearsStoredSkips ? [] : stored), ...added])];
}
