// Follows the files that a program loads although no argument names them as code. tables/program-loads.ts lists them.
// This file picks the rows that apply to a command, works out where to look, and hands each file on by its field.

import { ancestors, dirname, extension, join } from "../../machine/paths.ts";
import { memo } from "../../memo.ts";
import { toStringList } from "../../parsers/common/value.ts";
import { UNKNOWN_PART } from "../base/partial-text.ts";
import { fillInProject, isPlaceholder } from "../context/empty-project.ts";
import { runRecordingLookups } from "../context/lookup-steps.ts";
import { addUnresolvedLoad, type CommandCall } from "../context/shell-state.ts";
import { markIfNew, spendSteps } from "../context/trace-context.ts";
import { watchFolder } from "../fallbacks/watched-folders.ts";
import { getFileKind, isFile, readSettingsText } from "../files/file-queries.ts";
import {
  findInFolder,
  findTrackedBelow,
  type ProgramFile,
  readValue,
  selectValues,
  watchUnfollowed,
} from "../files/program-files.ts";
import { isResolved, resolvePath } from "../files/resolve-path.ts";
import { followEnvFile } from "../follow/env-files.ts";
import { followFile } from "../follow/follow-file.ts";
import { followImports } from "../modules/follow-modules.ts";
import { listFoldersInPlugin } from "../modules/plugin-packages.ts";
import { normalizeProgramName } from "../tables/known-programs.ts";
import { detectLanguageByExtension, isNamedLikeCode } from "../tables/languages.ts";
import { CONFIG_OPTIONS, FOLDER_OPTIONS, listOptionValues } from "../tables/options.ts";
import { getProgramLoads, type LoadedFiles, type ProgramLoads } from "../tables/program-loads.ts";
import { followConfigCode, followConfigData, followNamedModules } from "./config-code.ts";
import { watchRegistries } from "./registries.ts";
import { followShellProfiles } from "./shell-startup.ts";
import { followSection, followTasks, followVariableTable } from "./task-tables.ts";

const PROJECT_OPTIONS = [...FOLDER_OPTIONS, "--cd", "--root", "--working-dir", "--project-dir", "--project-directory"];
/** The most arguments of one command that are tried as paths to look for files from. */
const MAX_OPERANDS = 16;

function appliesTo({ when = [], unless, code }: ProgramLoads, args: readonly string[]): boolean {
  if (code && args.join() === "--version") return false;
  const subcommand = args.find((text) => !text.startsWith("-")) ?? "-";
  const isRuledOut = unless
    ?.split(" ")
    .some((word) => (word.startsWith("-") ? args.includes(word) : word === subcommand));
  return (
    !isRuledOut && when.every((list) => list.split(" ").some((word) => word === subcommand || args.includes(word)))
  );
}

/** Whether a reader has already turned this program's settings into entries. */
function isAlreadyRead({ shell: { context }, cwd }: CommandCall, { programs, search }: ProgramLoads): boolean {
  const { tasksReadFor = [], cwd: startFolder = context.project } = context.run;
  return (search === "below" || cwd === startFolder) && programs.split(" ").some((name) => tasksReadFor.includes(name));
}

/** Follows the files that a program reads before it runs the script or command in its arguments. */
export function followImplicitLoads(call: CommandCall): void {
  const { shell } = call;
  const [program = "", ...args] = call.argv.map(({ text }) => text);
  const name = normalizeProgramName(program);
  const rows = getProgramLoads(program).filter((row) => appliesTo(row, args) && !isAlreadyRead(call, row));
  const envOptions = name === "dotenv" ? ["-e", "-f"] : ["--env-file", "--env-file-if-exists"];
  const envFiles = [
    ...listOptionValues(call.argv, envOptions),
    ...rows.flatMap((row) => row.envFiles?.split(" ") ?? []),
  ];
  for (const path of envFiles.map((file) => resolvePath(call, file)).filter(isResolved)) followEnvFile(call, path);
  followShellProfiles(name, call);
  for (const { unfollowed } of rows) if (unfollowed) addUnresolvedLoad(shell, unfollowed);
  if (rows.length === 0 || !spendSteps(shell.context, rows.length)) return;
  const followRows = (where: CommandCall): void => {
    for (const row of rows) followRow(where, row);
  };
  followRows(call);
  if (!isPlaceholder(call.cwd) && !args.some(isPlaceholder)) return;
  // In the empty project, only the home folder and absolute paths were searched. The rest is left for a real project.
  const cwd = isPlaceholder(call.cwd) ? call.cwd : shell.context.project;
  runRecordingLookups({ ...call, cwd }, `loads ${JSON.stringify([program, args, call.cwd])}`, (inProject) => {
    const { project } = inProject.shell.context;
    const argv = call.argv.map(({ text }) => ({ text: fillInProject(project, text) }));
    followRows({ ...inProject, cwd: cwd === call.cwd ? inProject.cwd : call.cwd, argv });
  });
}

/** Resolves words to the paths that exist. A path in the empty project is left out. */
function findExisting(call: CommandCall, words: readonly string[]): string[] {
  return words
    .map((word) => resolvePath(call, word))
    .filter(isResolved)
    .filter((path) => !isPlaceholder(path) && getFileKind(call.shell.context, path) !== "missing");
}

/** Returns the folders of the paths among the arguments, as in `pip install -e .[dev]` and `nix develop ./ci#lint`. */
function listOperandFolders(call: CommandCall, { search, code }: ProgramLoads): string[] {
  const { context } = call.shell;
  const words = call.argv
    .slice(1)
    .map(({ text }) => text.replace(/^--[\w-]+=|(?:\[[\w,-]*\]|#[\w.-]*|::[\w:]*)$/g, ""))
    .filter((text) => text !== "" && !text.startsWith("-") && !text.includes(UNKNOWN_PART));
  if (code && words.length > MAX_OPERANDS)
    addUnresolvedLoad(call.shell, "names too many paths to look for a config beside each");
  return findExisting(call, words.slice(0, MAX_OPERANDS)).flatMap((path) =>
    getFileKind(context, path) === "folder" ? path : search === "operands" ? [] : dirname(path),
  );
}

/** Returns a function that finds the files which one field of a row lists. */
function createFinder(call: CommandCall, row: ProgramLoads): (field: keyof LoadedFiles) => ProgramFile[] {
  const { shell } = call;
  const { context } = shell;
  const cwds = isPlaceholder(call.cwd) ? [] : [call.cwd];
  // A task's arguments say nothing of where its runner looks.
  const operands = row.tasks ? [] : listOperandFolders(call, row);
  const starts = [...new Set(row.search === "operands" ? operands : [...cwds, ...operands])];
  const listFolders = (field: keyof LoadedFiles): string[][] => {
    if (field === "dependencies")
      return [...starts, context.run.pluginRoot ?? []].flat().map((start) => listFoldersInPlugin(context, start));
    if (row.search !== "above" && field !== "registries")
      return starts.map((start) => (row.search === "operands" ? [start] : ancestors(start)));
    return [...new Set([...starts.flatMap(ancestors), context.files.machine.home])].map((folder) => [folder]);
  };
  return (field) => {
    const list = row[field];
    if (list === undefined) return [];
    const byFolder = new Map<string, ProgramFile[]>();
    for (const folders of listFolders(field))
      folders.some((folder) => memo(byFolder, folder, () => findInFolder(shell, folder, list)).length > 0);
    const below = row.search === "below" ? cwds.flatMap((cwd) => findTrackedBelow(shell, cwd, list)) : [];
    return [...byFolder.values(), below].flat();
  };
}

function followRow(outerCall: CommandCall, row: ProgramLoads): void {
  const { context } = outerCall.shell;
  const cwdOptions = [...PROJECT_OPTIONS, ...(row.cwdOptions?.split(" ") ?? [])];
  const [folder] = findExisting(outerCall, listOptionValues(outerCall.argv, cwdOptions));
  const call = folder && getFileKind(context, folder) === "folder" ? { ...outerCall, cwd: folder } : outerCall;
  const { shell } = call;
  const find = createFinder(call, row);
  const options = [...CONFIG_OPTIONS, ...(row.options?.split(" ") ?? [])];
  const named = findExisting(call, listOptionValues(call.argv, options))
    .filter((path) => isFile(context, path))
    .map((path) => ({ path, folder: call.cwd }));
  // A file that the command names takes the place of the default ones.
  for (const file of row.files && named.length > 0 ? named : find("files")) followWholeFile(call, file);
  for (const file of [...(row.hashed ? named : []), ...find("hashed"), ...find("dependencies")])
    watchUnfollowed(shell, file);
  for (const file of row.code || row.data ? named : [])
    if (isNamedLikeCode(file.path)) followConfigCode(call, file.path);
    else if (row.sections) for (const section of selectValues(shell, file, [[]])) followSection(call, section);
    else followConfigData(call, file);
  for (const { path, folder: cwd } of find("code")) followConfigCode({ ...call, cwd }, path);
  for (const file of find("data")) followConfigData({ ...call, cwd: file.folder }, file);
  for (const file of find("modules")) followNamedModules({ ...call, cwd: file.folder }, file, row.moduleKeys);
  for (const path of findExisting(call, listOptionValues(call.argv, row.codeFolderOptions?.split(" ") ?? [])))
    if (typeof watchFolder(call, path, true) === "string")
      addUnresolvedLoad(shell, "loads code from a folder that cannot be watched as a whole");
  for (const { path, folder: cwd } of find("sourced")) followFile({ ...call, cwd }, path, "posix", [], "mentioned");
  for (const file of find("preloads")) {
    const specifiers = toStringList(readValue(context, file));
    followImports({ ...call, cwd: file.folder }, "javascript", { specifiers, computed: false });
  }
  for (const file of find("registries"))
    for (const table of selectValues(shell, file, [file.keys ?? []])) watchRegistries(shell, table);
  for (const file of find("variables")) followVariableTable(call, file);
  for (const file of find("sections")) followSection(call, file);
  const tables = find("tasks").map((table) => ({ ...table, program: row.taskProgram }));
  followTasks(
    call,
    { tables, folders: find("taskFolders"), includes: find("taskIncludes"), aliases: find("taskAliases") },
    row,
  );
  // The last is the manifest that an argument leads to, if there is one.
  for (const manifest of find("builds").slice(-1)) watchBuiltProgram(call, manifest.folder);
}

/** Follows a file whose syntax is not parsed. It may include any file of its own type that it names. */
function followWholeFile(call: CommandCall, { path, folder }: ProgramFile): void {
  const { context } = call.shell;
  const language = detectLanguageByExtension(path);
  const suffix = extension(path).replace("yaml", "yml");
  const paths = new Set(isFile(context, path) && markIfNew(context, "whole", path, folder) ? [path] : []);
  for (const current of paths) {
    followFile({ ...call, cwd: folder }, current, language ?? "other", [], "mentioned");
    const text = /^(?:yml|pkl|nix)$/.test(suffix) ? readSettingsText(context, current) : "";
    for (const name of new Set(text.match(/[\w./-]+/g))) {
      const isSameType = extension(name).replace("yaml", "yml") === suffix && !/-lock\./.test(name);
      for (const included of isSameType ? findExisting({ ...call, cwd: dirname(current) }, [name]) : [])
        paths.add(included);
    }
  }
}

/**
 * Watches the folder that a program is built from. If that folder cannot be watched, for example because it is the
 * whole project, only `src/` is watched, and the hook is partly followed.
 */
function watchBuiltProgram(call: CommandCall, folder: string): void {
  if (typeof watchFolder(call, folder, true) !== "string") return;
  watchFolder(call, join(folder, "src"), true);
  addUnresolvedLoad(call.shell, "builds a program whose folder cannot be watched as a whole");
}
