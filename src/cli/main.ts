// Arguments in, exit code out.

import { UserError } from "../machine/errors.ts";
import { type LocalMachine, localMachine } from "../machine/local.ts";
import { type Terminal, thisTerminal } from "../machine/terminal.ts";
import { dataDirectory } from "../store/location.ts";
import { argumentsOf, wordsOf } from "./invocation/arguments.ts";
import { COMMANDS, type Command, type Context, type Launch } from "./invocation/command.ts";
import { suggestion } from "./invocation/did-you-mean.ts";

export async function main(
  argv: readonly string[],
  launch: Launch,
  terminal: Terminal = thisTerminal(),
  given?: LocalMachine,
): Promise<number> {
  let running: { command: Command; context: Context } | undefined;
  try {
    // Flags may come before the command, so its name is the first operand.
    const all = wordsOf(argv);
    const [name, topic] = all.flatMap((word) => ("operand" in word ? [word.operand] : []));
    const flags = all.flatMap((word) => ("flag" in word ? [word.flag] : []));
    const at = all.findIndex((word) => "operand" in word);
    const words = all.filter((_word, index) => index !== at);
    const wantsHelp = name === "help" || flags.includes("--help");
    if (flags.includes("--version") && (name === undefined || words.length === 1)) {
      terminal.out.write(`${launch.version}\n`);
      return 0;
    }
    const chosen = name === "help" ? topic : name;
    if (chosen === undefined) {
      if (!wantsHelp && words.length > 0)
        throw new UserError(
          `no command was given${suggestion(flags[0] ?? "", ["--help", "--version"]) || "; --help lists them"}`,
        );
      (wantsHelp ? terminal.out : terminal.err).write(await (await import("./help.ts")).generalHelp());
      return wantsHelp ? 0 : 2;
    }
    const load = COMMANDS.get(chosen);
    if (!load)
      throw new UserError(
        `unknown command ${chosen}${suggestion(chosen, [...COMMANDS.keys(), "help"]) || "; --help lists them"}`,
      );
    const { command } = await load();
    const args = argumentsOf(command, words);
    if (name === "help" || args.flags.has("--help")) {
      terminal.out.write((await import("./help.ts")).commandHelp(command));
      return 0;
    }
    const machine = given ?? localMachine();
    const data = (): string => dataDirectory(machine, args.flags.get("--data-dir"), launch.clone);
    running = { command, context: { ...launch, ...terminal, args, machine, dataDirectory: data } };
    if (args.error) throw new UserError(args.error);
    return await command.run(running.context);
  } catch (error) {
    const message =
      error instanceof UserError
        ? error.message
        : `internal error, so there is no answer: ${error instanceof Error ? error.message : error}`;
    (await import(/* scan */ "./printing/warnings.ts")).warn(terminal, message);
    try {
      await running?.command.failed?.(running.context, message);
    } catch {
      // The fault has been told, and is most often the same one again.
    }
    return 2;
  }
}
