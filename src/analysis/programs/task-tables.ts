// Follows the tasks that a runner such as mise, composer or poe keeps in a table or a folder. Each task that is called
// is watched as a section of its file, and its strings are followed as commands.
//
// Other tasks, descriptions, `sources` and tools' versions can change without an alarm. If mise, composer or poe is
// asked for a task that no file defines, the hook is "partly followed".

import { expandBraces } from "../../machine/globs.ts";
import { ancestors, extension, join, matchesPattern, normalize, relativeIfInside } from "../../machine/paths.ts";
import { memo } from "../../memo.ts";
import { Table, toStringList } from "../../parsers/common/value.ts";
import { type PartialText, UNKNOWN_PART } from "../base/partial-text.ts";
import { type Leaf, listLeaves } from "../base/sections.ts";
import { isPlaceholder } from "../context/empty-project.ts";
import { addUnresolvedLoad, type CommandCall, readScriptArguments } from "../context/shell-state.ts";
import { markIfNew, spendSteps, withDepthLimit } from "../context/trace-context.ts";
import { getFileKind, isFile, readSettingsTable, readSettingsText } from "../files/file-queries.ts";
import { expandGlob } from "../files/match-globs.ts";
import { type ProgramFile, readValue, selectValues, watchUnfollowed } from "../files/program-files.ts";
import { isResolved, resolvePath } from "../files/resolve-path.ts";
import { followEnvFile, loadVariable, toConfiguredVariable } from "../follow/env-files.ts";
import { followCode, watchConfiguredVariables } from "../follow/follow-code.ts";
import { followFile } from "../follow/follow-file.ts";
import { followImports } from "../modules/follow-modules.ts";
import { followUnlessRepeated } from "../shell/repeated-calls.ts";
import { followOrReuseScript } from "../shell/shell-scripts.ts";
import { detectLanguage } from "../tables/languages.ts";
import type { ProgramLoads } from "../tables/program-loads.ts";
import { wordSet } from "../tables/word-lists.ts";

const TASK_NOT_FOUND = "runs a task that was not found";
const FOLDER_KEYS = wordSet("dir cwd working_dir");
const ENV_FILE_KEYS = wordSet("envfile env_file env-file");
/** The keys whose values name other tasks. */
const DEPENDENCY_KEYS = wordSet(
  "depends depends_post depends-on depends_on deps dependencies uses ref task tasks run_task",
);
/** The keys whose values run nothing. */
const INERT_KEYS = wordSet(
  "description help hide alias usage confirm sources outputs inputs tools wait_for shell_interpreter",
);

/** Turns a template into text with unknown parts. Only the variable for the config file's folder is known. */
function fillTemplate(text: string, folder: string): string {
  return text.replace(/\{\{([^{}]*)\}\}|\{%[^{}]*\}/g, (_, name = "") =>
    name.trim() === "config_root" ? folder : UNKNOWN_PART,
  );
}

/** Lists the commands that a template runs, as in `{{ exec(command="date") }}`. */
function listTemplateCommands(text: string): string[] {
  return [...text.matchAll(/\bexec\(\s*command\s*=\s*(?:"([^"]*)"|'([^']*)'|`([^`]*)`)?/g)].map(
    ([, double, single, backticks]) => double ?? single ?? backticks ?? UNKNOWN_PART,
  );
}

/** Follows one value in a table of variables. Under the key `_`, mise lists the files that it takes more from. */
function followVariableLeaf(call: CommandCall, { path, folder }: ProgramFile, leaf: Leaf): void {
  const text = fillTemplate(leaf.text, folder);
  const [name = "", directive] = leaf.keys;
  const file = resolvePath({ ...call, cwd: folder }, text);
  const setBy = [toConfiguredVariable(call.shell.context, path, name, leaf)];
  if (name !== "_") loadVariable(call, name, { text, setBy });
  else if (directive === "source") followCode(call, { text: '. "$1"' }, "posix", [{ text: file ?? text }], true);
  else if (directive === "file" && isResolved(file)) followEnvFile(call, file);
  else if (directive === "path" && isResolved(file)) loadVariable(call, "PATH", { text: file });
}

/** Follows a table of variables. It may hold secrets and changes often, so it is not watched as a whole. */
export function followVariableTable(call: CommandCall, file: ProgramFile): void {
  const { context } = call.shell;
  const value = readValue(context, file);
  for (const leaf of listLeaves(value)) {
    if (!spendSteps(context, 1)) break;
    followVariableLeaf({ ...call, cwd: file.folder }, file, leaf);
    const [name = ""] = leaf.keys;
    const commands = listTemplateCommands(leaf.text);
    if (commands.length > 0 && value instanceof Table)
      followSection(call, { ...file, keys: [...(file.keys ?? []), name] });
    else
      for (const text of commands) {
        const setBy = [toConfiguredVariable(context, file.path, name, leaf)];
        followCode({ ...call, cwd: file.folder }, { text, setBy }, "posix", []);
      }
  }
}

/** Follows one string of a task, which may be a shell command, a script with a `#!` line or a function to call. */
function followTaskText(call: CommandCall, text: string, args: PartialText[]): void {
  const [, module] = /^([\w.]+):[\w.]+(?:\(|$)/.exec(text) ?? [];
  if (module !== undefined) followImports(call, "python", { specifiers: [module], computed: false });
  else if (/^[\w\\]+::\w+$/.test(text)) addUnresolvedLoad(call.shell, "calls a PHP class, which is not watched");
  else if (text.startsWith("#!")) followCode(call, { text }, detectLanguage(text, ""), args);
  // Composer writes `@php` for the PHP that it runs on.
  else followCode(call, { text: text.replace(/^@/, "") }, "posix", args);
}

/** Watches a section, and follows the commands in it. */
export function followSection(call: CommandCall, file: ProgramFile, args: PartialText[] = []): void {
  const { path, folder, keys = [] } = file;
  const { context } = call.shell;
  const script = context.files.getSection(path, keys);
  if (!script) return;
  const request = { script, path, dialect: "posix" as const, args };
  followUnlessRepeated(call.shell, request, `${path}\0${script.partName}`, (callerShell, scriptCall) =>
    followOrReuseScript(callerShell, scriptCall, folder, (shell) => {
      const leaves = [...listLeaves(readValue(context, file))];
      const folderText = leaves.find((leaf) => FOLDER_KEYS.has(leaf.keys[0] ?? ""))?.text ?? ".";
      const cwd = resolvePath({ shell, cwd: folder }, fillTemplate(folderText, folder)) ?? folder;
      const inner: CommandCall = { shell, cwd, argv: [], input: [] };
      for (const leaf of leaves.filter(({ keys: [key] }) => key === "env"))
        followVariableLeaf(inner, file, { ...leaf, keys: leaf.keys.slice(1) });
      for (const { keys: leafKeys, text: template } of leaves) {
        if (!context.budget.startNextItem()) break;
        const [key = ""] = leafKeys;
        const text = fillTemplate(template, folder);
        const envFile = leafKeys.concat(keys).some((name) => ENV_FILE_KEYS.has(name)) && resolvePath(inner, text);
        const isVariable = key === "env" || keys.at(-2) === "env" || keys.at(-1) === "vars";
        const isCommand = !isVariable && ![INERT_KEYS, FOLDER_KEYS, DEPENDENCY_KEYS].some((set) => set.has(key));
        withDepthLimit(context, () => {
          for (const command of listTemplateCommands(template)) followCode(inner, { text: command }, "posix", []);
          if (envFile) followEnvFile(inner, envFile);
          else if (isCommand)
            followTaskText(inner, file.program ? `${file.program} ${text}` : text, readScriptArguments(shell));
          return [];
        });
      }
    }),
  );
}

/** The tasks of one runner, by name or alias. A task without `keys` is a script in a folder of tasks. */
type Tasks = Map<string, ProgramFile[]>;

function addTable(call: CommandCall, tasks: Tasks, file: ProgramFile): void {
  const table = readValue(call.shell.context, file);
  if (!(table instanceof Table)) return;
  spendSteps(call.shell.context, table.size >> 3);
  for (const [name, task] of table)
    for (const alias of [name, ...toStringList(task instanceof Table ? task.get("alias") : undefined)])
      memo(tasks, alias, () => []).push({ ...file, keys: [...(file.keys ?? []), name] });
}

/** Adds the tasks of a folder, in which `lint/js.sh` is `lint:js`, or of a further file of settings. */
function addPath(call: CommandCall, tasks: Tasks, { path, folder }: ProgramFile): void {
  const { shell } = call;
  const { context } = shell;
  if (getFileKind(context, path) !== "folder") {
    const root = readSettingsTable(context, isFile(context, path) ? path : undefined);
    const keys = root.has("tasks") ? ["tasks"] : root.has("tool") ? ["tool", "*", "tasks"] : [];
    for (const table of selectValues(shell, { path, folder }, [keys])) addTable(call, tasks, table);
    return;
  }
  for (const taskPath of expandGlob(context, join(path, "**/*")).filter((match) => isFile(context, match))) {
    const name = (relativeIfInside(path, taskPath) ?? "").replaceAll("/", ":").replace(/:_default\b/, "");
    if (extension(taskPath) === "toml") addPath(call, tasks, { path: taskPath, folder });
    else
      for (const alias of new Set([name, name.replace(/\.\w+$/, "")]))
        memo(tasks, alias, () => []).push({ path: taskPath, folder });
  }
}

export interface TaskSources {
  tables: readonly ProgramFile[];
  folders: readonly ProgramFile[];
  includes: readonly ProgramFile[];
  aliases: readonly ProgramFile[];
}

function collectTasks(call: CommandCall, { tables, folders, includes, aliases }: TaskSources): Tasks {
  const tasks: Tasks = new Map();
  for (const table of tables) addTable(call, tasks, table);
  for (const folder of folders) addPath(call, tasks, folder);
  for (const include of includes)
    for (const { text } of listLeaves(readValue(call.shell.context, include))) {
      const path = resolvePath({ ...call, cwd: include.folder }, text);
      if (/^\w+::|:\/\//.test(text)) addUnresolvedLoad(call.shell, "includes tasks that are downloaded");
      else if (isResolved(path) && path !== include.folder) addPath(call, tasks, { path, folder: include.folder });
    }
  for (const file of aliases)
    for (const {
      keys: [name = ""],
      text,
    } of listLeaves(readValue(call.shell.context, file)))
      if (spendSteps(call.shell.context, 1))
        tasks.set(text, [...new Set([text, name].flatMap((key) => tasks.get(key) ?? []))]);
  return tasks;
}

/** Lists the words of a task that may name other tasks: the first word of each string, or those in a script's header. */
function listReferences({ shell: { context } }: CommandCall, task: ProgramFile): string[] {
  if (!task.keys) {
    const headers = readSettingsText(context, task.path).match(/^(?:#|\/\/) ?\[?MISE\]? depends.*/gm) ?? [];
    return headers.flatMap((line) => line.match(/(?<=["'])[\w:*./{][\w:*./{},-]*/g) ?? []);
  }
  return [...listLeaves(readValue(context, task))].flatMap(({ keys, text }) => {
    const [, name] = /^@?([\w:*./{},-]+)(?:\s|$)/.exec(text) ?? [];
    const isDependency = keys.some((key) => DEPENDENCY_KEYS.has(key));
    const isInert = INERT_KEYS.has(keys[0] ?? "") || keys[0] === "env";
    return name === undefined || isInert || (/[*{/]/.test(name) && !isDependency) ? [] : expandBraces(name);
  });
}

/** Follows a task in another folder of a monorepo, which mise writes as `//web:lint`. */
function followMonorepoTask(call: CommandCall, name: string): void {
  const { context } = call.shell;
  const [, path = "", task = ""] = /^\/\/([^:]*):?(.*)/.exec(name) ?? [];
  const folders = ancestors(call.cwd).map((root) => normalize(join(root, path)));
  const cwd = folders.find((folder) => getFileKind(context, folder) === "folder");
  const argv = [...call.argv.slice(0, 1), { text: "run" }, { text: task }];
  if (cwd === undefined) addUnresolvedLoad(call.shell, TASK_NOT_FOUND);
  else if (markIfNew(context, "task", cwd, task))
    withDepthLimit(context, () => context.recurse.followCommand({ ...call, cwd, argv }));
}

/** Follows the tasks that a command names, those that the row implies, and all that they depend on. */
export function followTasks(call: CommandCall, sources: TaskSources, row: ProgramLoads): void {
  const { context } = call.shell;
  const { impliedTasks = "", builtins } = row;
  const tasks = collectTasks(call, sources);
  const args = call.argv.slice(1);
  const isInMonorepo = (name: string): boolean => row.hasMonorepoTasks === true && name.startsWith("//");
  if (tasks.size === 0 && (isPlaceholder(call.cwd) || !args.some(({ text }) => isInMonorepo(text)))) return;
  const end = args.findIndex(({ text }) => text === "--");
  const operands = (end === -1 ? args : args.slice(0, end)).filter(({ text }) => !text.startsWith("-"));
  // Words after the task's name are its arguments. An unknown one is not taken for a further task.
  const taskIndex = operands.findIndex(({ text }) => tasks.has(text));
  const taskArgs = taskIndex === -1 ? [] : args.slice(args.indexOf(operands[taskIndex] as PartialText) + 1);
  const words = operands.filter(
    ({ text }, index) => taskIndex === -1 || index <= taskIndex || !text.includes(UNKNOWN_PART),
  );
  for (const word of words) if (tasks.has(word.text)) watchConfiguredVariables(call.shell, word);
  const hasEnvironments = sources.tables.some(({ keys }) => keys?.includes("envs"));
  // Hatch writes the environment before the script's name, as in `lint:check`.
  const named = words.map(({ text }) =>
    (hasEnvironments ? text.replace(/^[^:]*:/, "") : text).replaceAll(UNKNOWN_PART, "*"),
  );
  const implied = impliedTasks.split(" ").filter(Boolean).flatMap(expandBraces);
  const listImplied = (name: string): string[] => implied.map((pattern) => pattern.replace("%", () => name));
  const runsDefault = named.every((name) => /^(?:run|r|make)$/.test(name));
  const isBuiltin = (name = ""): boolean => builtins?.split(" ").includes(name) === true;
  const called = isBuiltin(args[0]?.text) ? [] : named;
  const isKnown = (name: string): boolean =>
    tasks.has(name) || isBuiltin(name) || name.includes("*") || isInMonorepo(name);
  if (builtins !== undefined && !runsDefault && !named.some(isKnown)) addUnresolvedLoad(call.shell, TASK_NOT_FOUND);
  const names = new Set([...called, ...named.flatMap(listImplied), ...(runsDefault ? ["default"] : [])]);
  for (const name of names) {
    if (!spendSteps(context, name.includes("*") ? tasks.size : 1)) break;
    if (isInMonorepo(name)) followMonorepoTask(call, name);
    else if (name.startsWith(":")) names.add(name.slice(1));
    if (name.includes("*")) for (const other of tasks.keys()) if (matchesPattern(name, other)) names.add(other);
    for (const task of tasks.get(name) ?? []) {
      if (task.keys) followSection(call, task, taskArgs);
      else followFile({ ...call, cwd: task.folder }, task.path, undefined, taskArgs, "mentioned");
      for (const next of [...listReferences(call, task), ...listImplied(name)]) names.add(next);
    }
  }
  // Without the budget to tell which tasks run, every file that has one is watched whole.
  const allPaths = context.budget.frame.isIncomplete ? [...tasks.values()].flat().map(({ path }) => path) : [];
  for (const path of new Set(allPaths)) watchUnfollowed(call.shell, { path, folder: call.cwd });
}
