// The entry point of the small bundle, which answers a `check` or `guard` from the scan cache or declines. These run
// often, for example on every `cd`, and loading the whole program would take most of their time.

import { UserError } from "../machine/errors.ts";
import { createLocalMachine } from "../machine/local-machine.ts";
import { openTerminal } from "../machine/terminal.ts";
import { type CacheLookup, lookUpCheck, reuseCachedReport } from "../workflows/check/cache-lookup.ts";
import { parseArguments, splitCommandName, tokenize } from "./invocation/arguments.ts";
import { CHECK_SYNTAX, GUARD_SYNTAX, toCacheRequest, withGuardedFolders } from "./invocation/check-arguments.ts";
import { type CacheAttempt, type Context, createContext, type Launch } from "./invocation/command.ts";
import { printCachedResult } from "./printing/cached-result.ts";

function answerFromCache(context: Context, lookup: CacheLookup): CacheAttempt {
  if (!lookup.hit) return { isAnswered: false, lookup };
  const { json, warning } = reuseCachedReport(context.host, lookup.hit);
  // Printing a new warning needs the redaction rules, which only the full bundle has.
  if (warning) return { isAnswered: false, lookup };
  try {
    printCachedResult(context, lookup.hit.warnings, json);
    return { isAnswered: true };
  } catch (error) {
    if (error instanceof UserError) return { isAnswered: false, outputError: error.message };
    throw error;
  }
}

/** Never throws. If the command is not answered, the launcher calls `main` and passes it the result of this attempt. */
export function tryCachedCheck(argv: readonly string[], launch: Launch): CacheAttempt {
  try {
    const { name, rest } = splitCommandName(tokenize(argv));
    const syntax = [CHECK_SYNTAX, GUARD_SYNTAX].find((known) => known.name === name);
    if (!syntax) return { isAnswered: false };
    const args = parseArguments(syntax, rest);
    if (args.error || args.flags.has("--help")) return { isAnswered: false };
    const plainContext = createContext(launch, openTerminal(), createLocalMachine(), args);
    const context = syntax === GUARD_SYNTAX ? withGuardedFolders(plainContext) : plainContext;
    return answerFromCache(context, lookUpCheck(context.host, toCacheRequest(context)));
  } catch {
    // `main` repeats these steps, meets the same error, and reports it.
    return { isAnswered: false };
  }
}
