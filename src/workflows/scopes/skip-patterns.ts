// What `--skip` and `--no-skip` make of each scope's patterns.

import type { Context } from "../../cli/invocation/command.ts";
import { UserError } from "../../machine/errors.ts";
import { isAbsolute, locate, normalize, relativeIfInside } from "../../machine/paths.ts";
import type { Scope, Snapshot } from "../../model/snapshot.ts";
import { counted } from "../../output/phrases.ts";
import { safePath } from "../../redact/safe.ts";
import { isAnchored } from "../../scan/skip-patterns.ts";
import { existingFolder } from "../user-paths.ts";

function patternsGiven({ args, machine }: Context): string[] {
  return args.patterns.map((written) => {
    if (written.startsWith("!"))
      throw new UserError(`--skip ${written}: a pattern cannot be negated; --no-skip clears them all`);
    const pattern = machine.platform === "win32" ? written.replaceAll("\\", "/") : written;
    return pattern.replace(/^(?:\.\/+)+(?=.)/, "").replace(/^\.\/*$/, "**");
  });
}

/** For `diff`, whose sources are paths from the repository's root. */
export function patternsFrom(context: Context, top: string): string[] {
  return patternsGiven(context).map((pattern) => {
    const inside = isAbsolute(pattern)
      ? relativeIfInside(top, pattern)
      : isAnchored(pattern) || pattern.startsWith("../")
        ? undefined
        : pattern;
    if (inside === undefined)
      throw new UserError(
        `--skip ${safePath(pattern)}: it is outside the repository. Give it from the root, as in 'src/**'`,
      );
    return inside || "**";
  });
}

/** The folders that a relative pattern is meant from. */
export function basesOf({ args, machine }: Context, scope: Scope): string[] {
  if (args.flags.has("--all")) return [scope.id];
  return (args.operands.length > 0 ? args.operands : ["."]).map((folder) => existingFolder(machine, folder));
}

/** A relative pattern is for the folders that hold it, and is kept as it reads from each. */
function asKeptIn(context: Context, scope: Scope, pattern: string): string[] {
  if (isAnchored(pattern)) return [pattern];
  if (scope.kind !== "folder") return [];
  return basesOf(context, scope).flatMap((base) => {
    const [, up = "", rest = ""] = /^((?:\.\.\/)*)(.*)$/s.exec(pattern) ?? [];
    const inside = relativeIfInside(scope.id, normalize(locate(context.machine.platform, base, up)));
    return inside === undefined ? [] : [inside === "" ? rest : `${inside.replace(/[*?[\\]/g, "\\$&")}/${rest}`];
  });
}

/** Stops at a pattern that would be kept for no scope. */
export function requireScopes(context: Context, { scopes }: Snapshot): void {
  const lost = patternsGiven(context).find((pattern) =>
    scopes.every(({ scope }) => asKeptIn(context, scope, pattern).length === 0),
  );
  if (lost !== undefined)
    throw new UserError(
      `--skip ${safePath(lost)}: it is in none of the folders read. For a user hook's scripts, start it with ~/`,
    );
}

export function skipsFor(context: Context, scope: Scope, remembered: readonly string[]): string[] {
  const given = patternsGiven(context).flatMap((pattern) => asKeptIn(context, scope, pattern));
  return [...new Set([...(context.args.flags.has("--no-skip") ? [] : remembered), ...given])];
}

/** Each scope's patterns, with how many files they leave out. */
export function skipRows({ scopes }: Snapshot): string[][] {
  return scopes.flatMap(({ scope, coverage }) =>
    (coverage.applied ?? []).map(({ pattern, files }) => [
      safePath(pattern),
      coverage.deep ? `leaves out ${counted(files, "file")}` : "has no effect without --deep",
      `in ${safePath(scope.id)}`,
    ]),
  );
}
