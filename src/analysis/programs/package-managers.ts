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
import { INTERPRETERS } from "../programs.ts";
import {
  COMMANDS_WITHOUT_SCRIPTS,
  EXEC_COMMANDS,
  INSTALL_COMMANDS,
  isNpmCommand,
  LIFECYCLE_SCRIPTS,
  NPM_SHORTHANDS,
  RUN_COMMANDS,
} from "../tables/npm-commands.ts";
import { wordSet } from "../tables/word-lists.ts";
import { followInterpreter } from "./interpreters.ts";
import { watchIfCwdUnknown } from "./local-programs.ts";
import { FOLDER_OPTIONS, readOption } from "./options.ts";
import { followPackageManagerSettings } from "./package-manager-settings.ts";
import { followAllPackageScripts, followPackageScript, hasPackageScript } from "./package-scripts.ts";
import { watchTrackedPrograms } from "./tracked-bin-programs.ts";

const WORKSPACE_OPTIONS = wordSet("-w --workspace --filter -F");
const ALL_WORKSPACES = wordSet("--workspaces -ws --ws --recursive -r");

/** Options that are known to take no value. */
const SWITCHES = wordSet(
  "-s --silent -q --quiet --if-present --ignore-scripts --offline --prefer-offline --frozen-lockfile --immutable --no-audit " +
    "--no-fund -y --yes --verbose --json -g --global -v --version --parallel --stream --bun --watch --hot --no-progress -w",
);

const VALUED = wordSet("--loglevel --reporter --registry --workspace-concurrency");

/** A package manager's command line, after its options are parsed. */
interface Request {
  call: CommandCall;
  operands: PartialText[];
  /** The arguments after `--`, which are passed on to the script. */
  passed: PartialText[];
  /** The workspace packages that are selected, as by `--filter web`. Empty means all, and absent means no selection. */
  selectors?: string[];
  /** The words that follow an unknown option, and so may be its value rather than operands. */
  doubtful: Set<PartialText>;
}

export function followPackageManager(name: string, outer: CommandCall): PartialText[] {
  const { context } = outer.shell;
  const args = outer.argv.slice(1);
  const call = { ...outer, shell: createChildShell(outer.shell) };
  const request: Request = { call, operands: [], passed: [], doubtful: new Set() };
  for (let index = 0; index < args.length; index++) {
    const { option, value, width } = readOption(args, index);
    if (option === "--") {
      request.passed = args.slice(index + 1);
      break;
    }
    const isWorkspace = WORKSPACE_OPTIONS.has(option) && (name === "npm" || option !== "-w");
    if (FOLDER_OPTIONS.has(option) || isWorkspace) {
      const cwd = resolvePath(outer, value?.text ?? UNKNOWN_PART);
      if (
        cwd !== undefined &&
        getFileKind(context, cwd) === "folder" &&
        !(isWorkspace && !isFile(context, join(cwd, "package.json")))
      )
        request.call = { ...call, cwd };
      else if (isWorkspace || cwd === undefined)
        request.selectors = [...(request.selectors ?? []), value?.text ?? UNKNOWN_PART];
      if (cwd === undefined && !isWorkspace)
        watchDynamicLoad(call, "folder", { ...value, text: `${value?.text}/${UNKNOWN_PART}` });
      index += width - 1;
    } else if (ALL_WORKSPACES.has(option) && name !== "bun") request.selectors ??= [];
    else if (
      request.operands.length === 0 &&
      (EXEC_COMMANDS.has(option) || (option === "x" && ["npm", "bun"].includes(name)))
    ) {
      const argv = [{ text: "npx" }, ...args.slice(index + 1)];
      return placesOf(name, request, false).flatMap((place) => context.recurse.followCommand({ ...place, argv }));
    } else if (!option.startsWith("-")) request.operands.push(args[index] ?? UNKNOWN_TEXT);
    else if (VALUED.has(option)) index += width - 1;
    else {
      watchMentionedFiles(call, args.slice(index, index + 1));
      if (value && width === 2 && !SWITCHES.has(option) && !option.startsWith("--no-")) request.doubtful.add(value);
    }
  }
  const [verb, selector] = request.operands;
  if (name === "yarn" && /^workspaces?$/.test(verb?.text ?? "")) {
    request.selectors = verb?.text === "workspace" ? [selector?.text ?? UNKNOWN_PART] : [];
    request.operands.splice(0, selector?.text === "run" ? 1 : 2);
  }
  const installs = LIFECYCLE_SCRIPTS.get(verbOf(name, request.operands))?.includes("install") === true;
  for (const place of placesOf(name, request, installs)) runRequest(name, { ...request, call: place }, outer.argv);
  return [UNKNOWN_TEXT];
}

/** Returns the subcommand, such as `run`. Without one, `yarn` means `yarn install`. */
function verbOf(name: string, operands: PartialText[]): string {
  return operands[0]?.text ?? (name === "yarn" ? "install" : "");
}

/**
 * Follows the package manager's settings, and returns the call once for each package folder that it may apply to.
 * An install applies to every package of a workspace.
 */
function placesOf(name: string, { call, selectors }: Request, installs: boolean): CommandCall[] {
  followPackageManagerSettings(call, name, installs);
  watchIfCwdUnknown(call, "package.json");
  const folders = selectors || installs ? selectWorkspaceFolders(call, selectors ?? []) : [];
  const isOnlyThose = selectors && selectors.length > 0 && folders.length > 0 && !installs;
  return [...new Set([...(isOnlyThose ? [] : [call.cwd]), ...folders])].map((cwd) => ({ ...call, cwd }));
}

/** Follows the scripts or the program that a parsed command runs in one package. */
function runRequest(name: string, { call, operands, passed, selectors, doubtful }: Request, argv: PartialText[]): void {
  const verb = verbOf(name, operands);
  const [script, ...rest] = RUN_COMMANDS.has(verb) ? operands.slice(1) : operands;
  const isDefined = script !== undefined && hasPackageScript(call, script.text);
  const stages = LIFECYCLE_SCRIPTS.get(verb);
  for (const operand of [operands[0], script]) if (operand) watchConfiguredVariables(call.shell, operand);
  const isUnderstood = name !== "npm" || verb === "" || isNpmCommand(verb);
  // The script is uncertain if its name may be an option's value, has an unknown part, or is a `/regex/`, as in pnpm.
  const isUnsure = [operands[0], script].some(
    (operand) =>
      operand && ((doubtful.has(operand) && operands.at(-1) !== operand) || /\0|^\/.*\/$/.test(operand.text)),
  );
  if ((!isUnderstood || isUnsure) && name !== "bun") {
    followAllPackageScripts(call);
    watchMentionedFiles(call, [...operands, ...passed]);
  }
  if (stages && !argv.some(({ text }) => text === "--ignore-scripts"))
    for (const stage of stages) followPackageScript(call, stage, []);
  if (INSTALL_COMMANDS.has(verb)) return;
  if (name === "npm") {
    const named = RUN_COMMANDS.has(verb) ? script?.text : NPM_SHORTHANDS.get(verb);
    if (named) followPackageScript(call, named, [...rest, ...passed]);
    return;
  }
  if (script && !isDefined && !stages && !COMMANDS_WITHOUT_SCRIPTS.has(verb)) watchTrackedPrograms(call);
  // pnpm, yarn and bun accept a script's name without `run`. If there is no such script, they run a program of that
  // name, and bun may also run a file.
  const bun = INTERPRETERS.get(name);
  if (script && (isDefined || script.text === "start")) followPackageScript(call, script.text, [...rest, ...passed]);
  // With a workspace filter, bun runs only package scripts.
  else if (bun && selectors) watchMentionedFiles(call, [...operands, ...passed]);
  else if (bun) {
    for (const path of script ? findOnPath(call, script.text) : []) followFile(call, path, undefined, [], "mentioned");
    followInterpreter(bun, { ...call, argv: argv.filter((_arg, at) => !isPlaceOption(argv, at)) });
  } else if (script) call.shell.context.recurse.followCommand({ ...call, argv: argv.slice(argv.indexOf(script)) });
}

/** Whether the word at `index` is an option that selects a folder or a package, or is the value of such an option. */
function isPlaceOption(argv: PartialText[], index: number): boolean {
  const isOption = (word = ""): boolean => FOLDER_OPTIONS.has(word) || word === "-F" || word === "--filter";
  return isOption(readOption(argv, index).option) || isOption(argv[index - 1]?.text);
}
