// The arguments of `check`. They are kept apart from the command, so that the scan cache can answer without loading it.

import type { CacheRequest } from "../../workflows/check/cache-lookup.ts";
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

/** Returns undefined for `--fresh`, and for the options that print something that the cache does not store. */
export function toCacheRequest({ args, build, version }: Context): CacheRequest | undefined {
  const { flags, operands } = args;
  if (flags.has("--fresh") || flags.has("--verbose") || !["text", "json"].includes(getFormat(args))) return undefined;
  return { variant: [operands, [...flags].sort()], program: [build, version], usesCheckedList: flags.has("--all") };
}
