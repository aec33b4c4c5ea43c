// Arguments in, exit code out.
import { parseArguments, suggestion, takesValue } from "./commands/arguments.ts";
import { COMMANDS, type Command, type Context, type Launch } from "./commands/command.ts";
import { warn } from "./commands/steps.ts";
import { Stop } from "./machine/errors.ts";
import { type LocalMachine, localMachine } from "./machine/local.ts";
import { type Terminal, thisTerminal } from "./machine/terminal.ts";

export async function main(
  argv: readonly string[],
  launch: Launch,
  terminal: Terminal = thisTerminal(),
  machine?: LocalMachine,
): Promise<number> {
  let running: { command: Command; context: Context } | undefined;
  try {
    // Flags may come before the command, so its name is the first word that is neither a flag nor a flag's value.
    const at = argv.findIndex((word, index) => !word.startsWith("-") && !takesValue(argv[index - 1] ?? ""));
    const words = argv.filter((_word, index) => index !== at);
    const name = argv[at];
    const wantsHelp = name === "help" || words.includes("--help") || words.includes("-h");
    if (words.includes("--version") && (name === undefined || words.length === 1)) {
      terminal.out.write(`${launch.version}\n`);
      return 0;
    }
    const chosen = name === "help" ? words.find((word) => !word.startsWith("-")) : name;
    if (chosen === undefined) {
      if (!wantsHelp && words.length > 0)
        throw new Stop(
          `no command was given${suggestion(words[0] ?? "", ["--help", "--version"]) || "; --help lists them"}`,
        );
      (wantsHelp ? terminal.out : terminal.err).write(await (await import("./commands/help.ts")).generalHelp());
      return wantsHelp ? 0 : 2;
    }
    const load = COMMANDS.get(chosen);
    if (!load)
      throw new Stop(
        `unknown command ${chosen}${suggestion(chosen, [...COMMANDS.keys(), "help"]) || "; --help lists them"}`,
      );
    const { command } = await load();
    const args = parseArguments(command, words);
    if (name === "help" || args.flags.has("--help")) {
      terminal.out.write((await import("./commands/help.ts")).commandHelp(command));
      return 0;
    }
    running = { command, context: { ...launch, ...terminal, args, machine: machine ?? (await localMachine()) } };
    if (args.error) throw new Stop(args.error);
    return await command.run(running.context);
  } catch (error) {
    const message =
      error instanceof Stop
        ? error.message
        : `internal error, so there is no answer: ${error instanceof Error ? error.message : error}`;
    warn(terminal, message);
    try {
      running?.command.failed?.(running.context, message);
    } catch {
      // The fault has been told, and is most often the same one again.
    }
    return 2;
  }
}
