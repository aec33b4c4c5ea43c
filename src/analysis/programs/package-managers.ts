// A package manager's arguments: which scripts they ask for, and in which packages.

import { join } from "../../machine/paths.ts";
import { SOME_TEXT, type Text, UNKNOWN } from "../base/partial-text.ts";
import { type Call, childOf } from "../context/shell-state.ts";
import { hole } from "../fallbacks/dynamic-loads.ts";
import { watchNamed } from "../fallbacks/mentioned-files.ts";
import { isFile, kindOf } from "../files/file-queries.ts";
import { pathOf } from "../files/resolve-path.ts";
import { onPath } from "../files/search-paths.ts";
import { workspacesOf } from "../files/workspaces.ts";
import { watchSettings } from "../follow/follow-code.ts";
import { runFile } from "../follow/follow-file.ts";
import { INTERPRETERS } from "../programs.ts";
import {
  EXEC,
  FURTHER_STAGES,
  INSTALL,
  isNpmCommand,
  NPM_SHORTHANDS,
  RUN,
  RUNS_NOTHING,
} from "../tables/npm-commands.ts";
import { words } from "../tables/word-lists.ts";
import { interpret } from "./interpreters.ts";
import { watchIfLost } from "./local-programs.ts";
import { FOLDER_OPTIONS, optionAt } from "./options.ts";
import { loadManagerSettings } from "./package-manager-settings.ts";
import { hasPackageScript, runPackageScript, runWholeTable } from "./package-scripts.ts";
import { watchTrackedPrograms } from "./tracked-bin-programs.ts";

const WORKSPACE_OPTIONS = words("-w --workspace --filter -F");
const ALL_WORKSPACES = words("--workspaces -ws --ws --recursive -r");

const SWITCHES = words(
  "-s --silent -q --quiet --if-present --ignore-scripts --offline --prefer-offline --frozen-lockfile --immutable --no-audit " +
    "--no-fund -y --yes --verbose --json -g --global -v --version --parallel --stream --bun --watch --hot --no-progress -w",
);

const VALUED = words("--loglevel --reporter --registry --workspace-concurrency");

interface Request {
  call: Call;
  operands: Text[];
  passed: Text[];
  /** Present when it is for the packages of a workspace; empty for all of them. */
  selectors?: string[];
  /** The operands that come after an option which may take a value. */
  doubtful: Set<Text>;
}

export function runPackageManager(name: string, outer: Call): Text[] {
  const { walk } = outer.shell;
  const args = outer.argv.slice(1);
  const call = { ...outer, shell: childOf(outer.shell) };
  const request: Request = { call, operands: [], passed: [], doubtful: new Set() };
  for (let index = 0; index < args.length; index++) {
    const { option, value, width } = optionAt(args, index);
    if (option === "--") {
      request.passed = args.slice(index + 1);
      break;
    }
    const isWorkspace = WORKSPACE_OPTIONS.has(option) && (name === "npm" || option !== "-w");
    if (FOLDER_OPTIONS.has(option) || isWorkspace) {
      const cwd = pathOf(outer, value?.text ?? UNKNOWN);
      if (
        cwd !== undefined &&
        kindOf(walk, cwd) === "folder" &&
        !(isWorkspace && !isFile(walk, join(cwd, "package.json")))
      )
        request.call = { ...call, cwd };
      else if (isWorkspace || cwd === undefined)
        request.selectors = [...(request.selectors ?? []), value?.text ?? UNKNOWN];
      if (cwd === undefined && !isWorkspace) hole(call, "folder", { ...value, text: `${value?.text}/${UNKNOWN}` });
      index += width - 1;
    } else if (ALL_WORKSPACES.has(option) && name !== "bun") request.selectors ??= [];
    else if (request.operands.length === 0 && (EXEC.has(option) || (option === "x" && ["npm", "bun"].includes(name)))) {
      const argv = [{ text: "npx" }, ...args.slice(index + 1)];
      return placesOf(name, request, false).flatMap((place) => walk.recurse.followCommand({ ...place, argv }));
    } else if (!option.startsWith("-")) request.operands.push(args[index] ?? SOME_TEXT);
    else if (VALUED.has(option)) index += width - 1;
    else {
      watchNamed(call, args.slice(index, index + 1));
      if (value && width === 2 && !SWITCHES.has(option) && !option.startsWith("--no-")) request.doubtful.add(value);
    }
  }
  const [verb, selector] = request.operands;
  if (name === "yarn" && /^workspaces?$/.test(verb?.text ?? "")) {
    request.selectors = verb?.text === "workspace" ? [selector?.text ?? UNKNOWN] : [];
    request.operands.splice(0, selector?.text === "run" ? 1 : 2);
  }
  const installs = FURTHER_STAGES.get(verbOf(name, request.operands))?.includes("install") === true;
  for (const place of placesOf(name, request, installs)) runRequest(name, { ...request, call: place }, outer.argv);
  return [SOME_TEXT];
}

/** By itself, yarn installs. */
function verbOf(name: string, operands: Text[]): string {
  return operands[0]?.text ?? (name === "yarn" ? "install" : "");
}

/** The call, in each folder that it may be for. Installing is for every package of a workspace. */
function placesOf(name: string, { call, selectors }: Request, installs: boolean): Call[] {
  loadManagerSettings(call, name, installs);
  watchIfLost(call, "package.json");
  const folders = selectors || installs ? workspacesOf(call, selectors ?? []) : [];
  const isOnlyThose = selectors && selectors.length > 0 && folders.length > 0 && !installs;
  return [...new Set([...(isOnlyThose ? [] : [call.cwd]), ...folders])].map((cwd) => ({ ...call, cwd }));
}

function runRequest(name: string, { call, operands, passed, selectors, doubtful }: Request, argv: Text[]): void {
  const verb = verbOf(name, operands);
  const [script, ...rest] = RUN.has(verb) ? operands.slice(1) : operands;
  const isDefined = script !== undefined && hasPackageScript(call, script.text);
  const stages = FURTHER_STAGES.get(verb);
  for (const operand of [operands[0], script]) if (operand) watchSettings(call.shell, operand);
  const isUnderstood = name !== "npm" || verb === "" || isNpmCommand(verb);
  const isUnsure = [operands[0], script].some(
    (operand) =>
      operand && ((doubtful.has(operand) && operands.at(-1) !== operand) || /\0|^\/.*\/$/.test(operand.text)),
  );
  if ((!isUnderstood || isUnsure) && name !== "bun") {
    runWholeTable(call);
    watchNamed(call, [...operands, ...passed]);
  }
  if (stages && !argv.some(({ text }) => text === "--ignore-scripts"))
    for (const stage of stages) runPackageScript(call, stage, []);
  if (INSTALL.has(verb)) return;
  if (name === "npm") {
    const named = RUN.has(verb) ? script?.text : NPM_SHORTHANDS.get(verb);
    if (named) runPackageScript(call, named, [...rest, ...passed]);
    return;
  }
  if (script && !isDefined && !stages && !RUNS_NOTHING.has(verb)) watchTrackedPrograms(call);
  // The others take a script's name by itself, and fall back on a program or, for bun, a file.
  const bun = INTERPRETERS.get(name);
  if (script && (isDefined || script.text === "start")) runPackageScript(call, script.text, [...rest, ...passed]);
  // In the packages of a workspace, bun runs only scripts.
  else if (bun && selectors) watchNamed(call, [...operands, ...passed]);
  else if (bun) {
    for (const path of script ? onPath(call, script.text) : []) runFile(call, path, undefined, [], "mentioned");
    interpret(bun, { ...call, argv: argv.filter((_arg, at) => !isPlaceOption(argv, at)) });
  } else if (script) call.shell.walk.recurse.followCommand({ ...call, argv: argv.slice(argv.indexOf(script)) });
}

/** Whether a word is an option that names a folder or a package, or that option's value. */
function isPlaceOption(argv: Text[], index: number): boolean {
  const isOption = (word = ""): boolean => FOLDER_OPTIONS.has(word) || word === "-F" || word === "--filter";
  return isOption(optionAt(argv, index).option) || isOption(argv[index - 1]?.text);
}
