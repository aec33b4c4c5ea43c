// Follows a program that is in no table. It may run any of its arguments, so every code file that they name is watched.

import { toStringList } from "../../parsers/common/value.ts";
import { parseJsonc } from "../../parsers/jsonc/parser.ts";
import { type PartialText, UNKNOWN_TEXT } from "../base/partial-text.ts";
import type { CommandCall } from "../context/shell-state.ts";
import { spendSteps, withDepthLimit } from "../context/trace-context.ts";
import { watchArguments } from "../fallbacks/mentioned-files.ts";
import { readSettingsText } from "../files/file-queries.ts";
import { isResolved, resolvePath } from "../files/resolve-path.ts";
import { followCode } from "../follow/follow-code.ts";
import { followFile } from "../follow/follow-file.ts";
import { isRunner, normalizeProgramName } from "../tables/known-programs.ts";
import { CONFIG_OPTIONS, listOptionValues } from "../tables/options.ts";
import { getProgramLoads } from "../tables/program-loads.ts";
import { wordSet } from "../tables/word-lists.ts";

/** The words after which a program's name is taken for a command, as in `nix develop -c eslint`. */
const BEFORE_COMMAND = wordSet("-- -c -m --command --run exec");
const COMMAND_KEY = /\b(?:commands?|cmds?|run|exec|entry|entrypoint|scripts?|shell|hooks|plugins)["']?[ \t]*[:=]/i;

export function followUnknownProgram(call: CommandCall, [program, ...args]: PartialText[]): PartialText[] {
  watchArguments(call, [...(program?.text.includes("=") ? [program] : []), ...args]);
  followEmbeddedCommands(call, args);
  if (getProgramLoads(program?.text ?? "").length === 0) watchNamedConfigs(call, args);
  return [UNKNOWN_TEXT];
}

/** Watches the file after `--config` if it seems to hold commands. Others are mostly data, and often hold tokens. */
function watchNamedConfigs(call: CommandCall, args: PartialText[]): void {
  for (const path of listOptionValues(args, CONFIG_OPTIONS).map((name) => resolvePath(call, name)))
    if (isResolved(path) && COMMAND_KEY.test(readSettingsText(call.shell.context, path)))
      followFile(call, path, "other", [], "mentioned");
}

/** Follows a command that is given as a JSON list in one argument, as in `--then '["sh", "done.sh"]'`. */
export function followCommandLists(call: CommandCall, args: PartialText[]): void {
  const { context } = call.shell;
  for (const { text } of args) {
    const words = /^\[\s*"/.test(text) ? toStringList(parseJsonc(text).value) : [];
    const argv = words.map((word) => ({ text: word }));
    if (argv.length > 0 && spendSteps(context, argv.length))
      withDepthLimit(context, () => context.recurse.followCommand({ ...call, argv, input: [] }));
  }
}

/** Follows a command inside another program's arguments, as in `op run -- npm test` and `watch 'npm test'`. */
export function followEmbeddedCommands(call: CommandCall, args: PartialText[]): void {
  const { shell } = call;
  // In `mise exec node@22 -- npm test`, neither `exec` nor `node` starts the command.
  const separator = args.findIndex(({ text }) => text === "--");
  const isBeforeCommand = (text: string, index: number): boolean =>
    index < separator && (index === separator - 1 || /@|^exec$/.test(text));
  const commandIndex = args.findIndex(
    ({ text }, index) =>
      !/\s/.test(text) &&
      !isBeforeCommand(text, index) &&
      (isRunner(normalizeProgramName(text)) ||
        shell.functions.has(text) ||
        (BEFORE_COMMAND.has(args[index - 1]?.text ?? "") && getProgramLoads(text).length > 0)),
  );
  const leadingArgs = commandIndex === -1 ? args : args.slice(0, commandIndex);
  const commandLines = leadingArgs.filter(
    ({ text }) =>
      /\s/.test(text) &&
      (text.startsWith("cd ") || isRunner(normalizeProgramName(text.trim().split(/\s/, 1)[0] ?? ""))),
  );
  followCommandLists(call, leadingArgs);
  for (const line of commandLines) withDepthLimit(shell.context, () => followCode(call, line, "posix", []));
  if (commandIndex !== -1)
    withDepthLimit(shell.context, () =>
      shell.context.recurse.followCommand({ ...call, argv: args.slice(commandIndex) }),
    );
}
