// Reads the arguments of npm, pnpm, yarn and bun, to find which package scripts they run and in which packages.

import { join } from "../../machine/paths.ts";
import { type PartialText, UNKNOWN_PART, UNKNOWN_TEXT } from "../base/partial-text.ts";
import { type CommandCall, createChildShell } from "../context/shell-state.ts";
import { watchDynamicLoad } from "../fallbacks/dynamic-loads.ts";
import { watchMentionedFiles } from "../fallbacks/mentioned-files.ts";
import { getFileKind, isFile } from "../files/file-queries.ts";
import { resolvePath } from "../files/resolve-path.ts";
import { findOnPath } from "../files/search-paths.ts";
import { selectWorkspaceFolders } from "../files/workspaces.ts";
import { watchConfiguredVariables } from "../follow/follow-code.ts";
import { followFile } from "../follow/follow-file.ts";
import { INTERPRETERS } from "../tables/known-programs.ts";
import {
  COMMANDS_WITHOUT_SCRIPTS,
  EXEC_COMMANDS,
  INSTALL_COMMANDS,
  isNpmCommand,
  LIFECYCLE_SCRIPTS,
  NPM_SHORTHANDS,
  RUN_COMMANDS,
} from "../tables/npm-commands.ts";
import { FOLDER_OPTIONS, readOption } from "../tables/options.ts";
import { wordSet } from "../tables/word-lists.ts";
import { followImplicitLoads } from "./implicit-loads.ts";
import { followInterpreter } from "./interpreters.ts";
import { watchIfCwdUnknown } from "./local-programs.ts";
import { followPackageManagerSettings } from "./package-manager-settings.ts";
import { followAllPackageScripts, followPackageScript, hasPackageScript } from "./package-scripts.ts";
import { watchTrackedPrograms } from "./tracked-bin-programs.ts";

const WORKSPACE_OPTIONS = wordSet("-w --workspace --filter -F");
const ALL_WORKSPACES_OPTIONS = wordSet("--workspaces -ws --ws --recursive -r");

/** Options that are known to take no value. */
const FLAG_OPTIONS = wordSet(
  "-s --silent -q --quiet --if-present --ignore-scripts --offline --prefer-offline --frozen-lockfile --immutable --no-audit " +
    "--no-fund -y --yes --verbose --json -g --global -v --version --parallel --stream --bun --watch --hot --no-progress -w",
);

const VALUE_OPTIONS = wordSet("--loglevel --reporter --registry --workspace-concurrency");

/** A package manager's command line, after its options are parsed. */
interface ParsedCommand {
  call: CommandCall;
  operands: PartialText[];
  /** The arguments after `--`, which are passed on to the script. */
  scriptArgs: PartialText[];
  /** The workspace packages that are selected, as by `--filter web`. Empty means all, and absent means no selection. */
  selectors?: string[];
  /** The words that follow an unknown option, and so may be its value rather than operands. */
  possibleOptionValues: Set<PartialText>;
}

export function followPackageManager(name: string, outerCall: CommandCall): PartialText[] {
  const { context } = outerCall.shell;
  const args = outerCall.argv.slice(1);
  const call = { ...outerCall, shell: createChildShell(outerCall.shell) };
  const command: ParsedCommand = { call, operands: [], scriptArgs: [], possibleOptionValues: new Set() };
  for (let index = 0; index < args.length; index++) {
    const { option, value, width } = readOption(args, index);
    if (option === "--") {
      command.scriptArgs = args.slice(index + 1);
      break;
    }
    const isWorkspaceOption = WORKSPACE_OPTIONS.has(option) && (name === "npm" || option !== "-w");
    if (FOLDER_OPTIONS.has(option) || isWorkspaceOption) {
      const cwd = resolvePath(outerCall, value?.text ?? UNKNOWN_PART);
      if (
        cwd !== undefined &&
        getFileKind(context, cwd) === "folder" &&
        !(isWorkspaceOption && !isFile(context, join(cwd, "package.json")))
      )
        command.call = { ...call, cwd };
      else if (isWorkspaceOption || cwd === undefined)
        command.selectors = [...(command.selectors ?? []), value?.text ?? UNKNOWN_PART];
      if (cwd === undefined && !isWorkspaceOption)
        watchDynamicLoad(call, "folder", { ...value, text: `${value?.text}/${UNKNOWN_PART}` });
      index += width - 1;
    } else if (ALL_WORKSPACES_OPTIONS.has(option) && name !== "bun") command.selectors ??= [];
    else if (
      command.operands.length === 0 &&
      (EXEC_COMMANDS.has(option) || (option === "x" && ["npm", "bun"].includes(name)))
    ) {
      const argv = [{ text: "npx" }, ...args.slice(index + 1)];
      return prepareCallPerPackage(name, command, false).flatMap((packageCall) =>
        context.recurse.followCommand({ ...packageCall, argv }),
      );
    } else if (!option.startsWith("-")) command.operands.push(args[index] ?? UNKNOWN_TEXT);
    else if (VALUE_OPTIONS.has(option)) index += width - 1;
    else {
      watchMentionedFiles(call, args.slice(index, index + 1));
      if (value && width === 2 && !FLAG_OPTIONS.has(option) && !option.startsWith("--no-"))
        command.possibleOptionValues.add(value);
    }
  }
  const [subcommand, selector] = command.operands;
  if (name === "yarn" && /^workspaces?$/.test(subcommand?.text ?? "")) {
    command.selectors = subcommand?.text === "workspace" ? [selector?.text ?? UNKNOWN_PART] : [];
    command.operands.splice(0, selector?.text === "run" ? 1 : 2);
  }
  const isInstall = LIFECYCLE_SCRIPTS.get(getSubcommand(name, command.operands))?.includes("install") === true;
  for (const packageCall of prepareCallPerPackage(name, command, isInstall))
    followParsedCommand(name, { ...command, call: packageCall }, outerCall.argv);
  return [UNKNOWN_TEXT];
}

/** Returns the subcommand, such as `run`. Without one, `yarn` means `yarn install`. */
function getSubcommand(name: string, operands: PartialText[]): string {
  return operands[0]?.text ?? (name === "yarn" ? "install" : "");
}

/**
 * Follows the package manager's settings, and returns the call once for each package folder that it may apply to.
 * An install applies to every package of a workspace.
 */
function prepareCallPerPackage(name: string, { call, selectors }: ParsedCommand, isInstall: boolean): CommandCall[] {
  followPackageManagerSettings(call, name, isInstall);
  watchIfCwdUnknown(call, "package.json");
  const folders = selectors || isInstall ? selectWorkspaceFolders(call, selectors ?? []) : [];
  const isOnlySelected = selectors && selectors.length > 0 && folders.length > 0 && !isInstall;
  return [...new Set([...(isOnlySelected ? [] : [call.cwd]), ...folders])].map((cwd) => ({ ...call, cwd }));
}

/** Follows the scripts or the program that a parsed command runs in one package. */
function followParsedCommand(
  name: string,
  { call, operands, scriptArgs, selectors, possibleOptionValues }: ParsedCommand,
  argv: PartialText[],
): void {
  const subcommand = getSubcommand(name, operands);
  const [script, ...rest] = RUN_COMMANDS.has(subcommand) ? operands.slice(1) : operands;
  const isDefined = script !== undefined && hasPackageScript(call, script.text);
  const lifecycleScripts = LIFECYCLE_SCRIPTS.get(subcommand);
  for (const operand of [operands[0], script]) if (operand) watchConfiguredVariables(call.shell, operand);
  const isKnownSubcommand = name !== "npm" || subcommand === "" || isNpmCommand(subcommand);
  // The script is uncertain if its name may be an option's value, has an unknown part, or is a `/regex/`, as in pnpm.
  const isScriptUncertain = [operands[0], script].some(
    (operand) =>
      operand &&
      ((possibleOptionValues.has(operand) && operands.at(-1) !== operand) || /\0|^\/.*\/$/.test(operand.text)),
  );
  if ((!isKnownSubcommand || isScriptUncertain) && name !== "bun") {
    followAllPackageScripts(call);
    watchMentionedFiles(call, [...operands, ...scriptArgs]);
  }
  if (lifecycleScripts && !argv.some(({ text }) => text === "--ignore-scripts"))
    for (const lifecycleScript of lifecycleScripts) followPackageScript(call, lifecycleScript, []);
  if (INSTALL_COMMANDS.has(subcommand)) return;
  if (name === "npm") {
    const scriptName = RUN_COMMANDS.has(subcommand) ? script?.text : NPM_SHORTHANDS.get(subcommand);
    if (scriptName) followPackageScript(call, scriptName, [...rest, ...scriptArgs]);
    return;
  }
  if (script && !isDefined && !lifecycleScripts && !COMMANDS_WITHOUT_SCRIPTS.has(subcommand))
    watchTrackedPrograms(call);
  // pnpm, yarn and bun accept a script's name without `run`. If there is no such script, they run a program of that
  // name, and bun may also run a file.
  const bun = INTERPRETERS.get(name);
  if (script && (isDefined || script.text === "start"))
    followPackageScript(call, script.text, [...rest, ...scriptArgs]);
  // With a workspace filter, bun runs only package scripts.
  else if (bun && selectors) watchMentionedFiles(call, [...operands, ...scriptArgs]);
  else if (bun) {
    for (const path of script ? findOnPath(call, script.text) : []) followFile(call, path, undefined, [], "mentioned");
    if (script) followImplicitLoads({ ...call, argv: argv.slice(argv.indexOf(script)) });
    followInterpreter(bun, { ...call, argv: argv.filter((_arg, index) => !isFolderOrFilterOption(argv, index)) });
  } else if (script) call.shell.context.recurse.followCommand({ ...call, argv: argv.slice(argv.indexOf(script)) });
}

/** Whether the word at `index` is an option that selects a folder or a package, or is the value of such an option. */
function isFolderOrFilterOption(argv: PartialText[], index: number): boolean {
  const isOption = (word = ""): boolean => FOLDER_OPTIONS.has(word) || word === "-F" || word === "--filter";
  return isOption(readOption(argv, index).option) || isOption(argv[index - 1]?.text);
}
