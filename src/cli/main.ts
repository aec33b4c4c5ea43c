// The command-line interface: arguments in, exit code out. Only this folder reads flags and writes to streams. A
// command converts its flags to options, calls a workflow in src/workflows/, and prints what that returns.
//
//   cached-check.ts   a second, small entry point, which answers `check` from the scan cache
//   commands/         one module for each command, listed in command-table.ts
//   invocation/       the flags, their parser, and their conversion to options
//   printing/         reports, warnings, hints and progress

import { describeFailure, UserError } from "../machine/errors.ts";
import { createLocalMachine, type LocalMachine } from "../machine/local-machine.ts";
import { openTerminal, type Terminal } from "../machine/terminal.ts";
import { COMMAND_LOADERS } from "./command-table.ts";
import { formatCommandHelp, formatGeneralHelp } from "./help.ts";
import { parseArguments, splitCommandName, type Token, tokenize } from "./invocation/arguments.ts";
import { type Command, type Context, createContext, type Launch } from "./invocation/command.ts";
import { suggestClosest } from "./invocation/did-you-mean.ts";
import { warn } from "./printing/warnings.ts";

function listFlags(tokens: readonly Token[]): string[] {
  return tokens.flatMap((token) => ("flag" in token ? [token.flag] : []));
}

async function loadCommand(name: string): Promise<Command> {
  const load = COMMAND_LOADERS.get(name);
  if (load) return (await load()).command;
  const advice = suggestClosest(name, [...COMMAND_LOADERS.keys(), "help"]) || "; --help lists the commands";
  throw new UserError(`unknown command ${name}${advice}`);
}

/** Prints the general help. Unless the user asked for it, that is an error. */
async function runWithoutCommand({ out, err }: Terminal, flags: string[], wantsHelp: boolean): Promise<0 | 2> {
  const [firstFlag] = flags;
  if (!wantsHelp && firstFlag !== undefined) {
    const advice = suggestClosest(firstFlag, ["--help", "--version"]) || "; --help lists the commands";
    throw new UserError(`no command was given${advice}`);
  }
  (wantsHelp ? out : err).write(await formatGeneralHelp());
  return wantsHelp ? 0 : 2;
}

/** Prints an error, and returns its message. */
function printError(terminal: Terminal, error: unknown): string {
  const message = describeFailure(error);
  warn(terminal, message);
  return message;
}

async function runCommand(command: Command, context: Context): Promise<number> {
  try {
    if (context.args.error) throw new UserError(context.args.error);
    return await command.run(context);
  } catch (error) {
    const message = printError(context, error);
    try {
      command.onFailure?.(context, message);
    } catch {
      // An error has already been printed, and this one usually has the same cause.
    }
    return 2;
  }
}

/** Runs one command line and returns the exit code. Tests pass a `terminal` and a `machine` of their own. */
export async function main(
  argv: readonly string[],
  launch: Launch,
  terminal: Terminal = openTerminal(),
  machine?: LocalMachine,
): Promise<number> {
  try {
    const { name, rest } = splitCommandName(tokenize(argv));
    const flags = listFlags(rest);
    if (flags.includes("--version") && (name === undefined || rest.length === 1)) {
      terminal.out.write(`${launch.version}\n`);
      return 0;
    }
    const isHelp = name === "help";
    const commandName = isHelp ? splitCommandName(rest).name : name;
    if (commandName === undefined) return await runWithoutCommand(terminal, flags, isHelp || flags.includes("--help"));

    const command = await loadCommand(commandName);
    const args = parseArguments(command, rest);
    if (isHelp || args.flags.has("--help")) {
      terminal.out.write(formatCommandHelp(command));
      return 0;
    }
    return await runCommand(command, createContext(launch, terminal, machine ?? createLocalMachine(), args));
  } catch (error) {
    printError(terminal, error);
    return 2;
  }
}
