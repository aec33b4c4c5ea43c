// The arguments of `check` and `guard`. They are kept apart from the commands, so that the scan cache can answer
// without loading those.

import type { CacheRequest } from "../../workflows/check/cache-lookup.ts";
import { listGuardedFolders } from "../../workflows/guard/folders.ts";
import type { CommandSyntax } from "./arguments.ts";
import type { Context } from "./command.ts";
import { getFormat } from "./options.ts";

export const CHECK_SYNTAX: CommandSyntax = {
  name: "check",
  operands: "[folder…]",
  flags: [
    "--recursive",
    "--approved",
    "--deep",
    "--no-deep",
    "--all",
    "--fresh",
    "--patch",
    "--verbose",
    "--format",
    "--json",
  ],
  formats: ["text", "json", "sarif", "markdown"],
};

export const GUARD_SYNTAX: CommandSyntax = { name: "guard", operands: "[argument…]", flags: ["--deep", "--hook"] };

/** Turns the operands of `guard`, which may be any tool's arguments, into the folders that `check` would take. */
export function withGuardedFolders(context: Context): Context {
  const { host, args } = context;
  const folders = listGuardedFolders(host.machine, args.operands);
  // Hints repeat the operands. The current folder need not be named, unless the user is to go to another terminal.
  const isImplied = folders.length === 1 && !args.flags.has("--hook");
  return { ...context, args: { ...args, operands: isImplied ? [] : folders } };
}

/** Returns undefined for `--fresh`, and for the options that print something that the cache does not store. */
export function toCacheRequest({ args, build, version }: Context): CacheRequest | undefined {
  const { flags, operands } = args;
  if (flags.has("--fresh") || flags.has("--verbose") || !["text", "json"].includes(getFormat(args))) return undefined;
  // `--hook` only affects how a change is reported, so all of an agent's hooks can share one cached result.
  const options = [...flags].filter(([flag]) => flag !== "--hook");
  return { variant: [operands, options.sort()], program: [build, version], usesCheckedList: flags.has("--all") };
}
