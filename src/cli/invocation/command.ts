// The interface that every command implements, and the context that it runs in.

import type { LocalMachine } from "../../machine/local-machine.ts";
import type { Terminal } from "../../machine/terminal.ts";
import type { CacheLookup } from "../../workflows/check/cache-lookup.ts";
import { createHost, type Host } from "../../workflows/host.ts";
import type { Arguments, CommandSyntax } from "./arguments.ts";
import type { Flag } from "./flags.ts";

/**
 * What `tryCachedCheck` hands to `main`. It must be plain data: the two are built into separate files, so `instanceof`
 * does not work between them.
 */
export interface CacheAttempt {
  isAnswered: boolean;
  /** Spares `check` from validating the cache a second time. */
  lookup?: CacheLookup;
  /** Printing the cached result failed with this message, which `check` still has to report. */
  outputError?: string;
}

/** The facts that the launcher, bin/snare.cjs, passes in. */
export interface Launch {
  version: string;
  /** A digest of the running code. */
  build: string;
  /** The folder of gledach-snare's own checkout, unless it runs as an installed package. */
  clone?: string;
  /** The words that start the program, as the user would type them again. */
  program: string[];
  /** The absolute paths of Node and of the launcher. */
  executable: { node: string; script: string };
  cacheAttempt?: CacheAttempt;
}

/** Everything about one run of a command. This stays in cli/: a workflow gets only `host` and plain options. */
export interface Context extends Launch, Terminal {
  args: Arguments;
  host: Host;
}

export interface Command extends CommandSyntax {
  summary: string;
  details: string;
  /** Command lines for the help, each with what it does. */
  examples: [commandLine: string, purpose: string][];
  /** Help texts for the flags that mean something different in this command. */
  flagHelp?: Partial<Record<Flag, string>>;
  /** Returns the exit code. It returns 2 only after printing a partial result. For other failures, it throws. */
  run(context: Context): Promise<0 | 1 | 2>;
  /** Called after an error has been printed, including an error in the arguments. */
  onFailure?(context: Context, message: string): void;
}

export function createContext(launch: Launch, terminal: Terminal, machine: LocalMachine, args: Arguments): Context {
  const host = createHost(machine, { namedDataDirectory: args.flags.get("--data-dir"), clone: launch.clone });
  return { ...launch, ...terminal, args, host };
}
