// Follows the scripts and `bin` programs of a package.json. A script is followed with its `pre` and `post` scripts. If
// it is not clear which script a command runs, all of them are followed.

import { ancestors, basename, dirname, join, matchesPattern } from "../../machine/paths.ts";
import { Table, toStringList } from "../../parsers/common/value.ts";
import { parseShell } from "../../parsers/shell/parser.ts";
import { type PartialText, UNKNOWN_PART, UNKNOWN_TEXT } from "../base/partial-text.ts";
import { isPlaceholder } from "../context/empty-project.ts";
import { runRecordingLookups } from "../context/lookup-steps.ts";
import { createPathTest, recordLookup } from "../context/project-lookups.ts";
import type { Package } from "../context/script-files.ts";
import { type CommandCall, readScriptArguments } from "../context/shell-state.ts";
import { spendSteps, type TraceContext } from "../context/trace-context.ts";
import { watchMentionedFiles } from "../fallbacks/mentioned-files.ts";
import {
  findNearestFile,
  getFileKind,
  isFile,
  listCaseVariants,
  loadPackageJson,
  readSettingsTable,
} from "../files/file-queries.ts";
import { isResolved, resolvePath } from "../files/resolve-path.ts";
import { isInstalled, listTrackedPackageFolders } from "../files/tracked-packages.ts";
import { selectWorkspaceFolders } from "../files/workspaces.ts";
import { followCode } from "../follow/follow-code.ts";
import { followFile } from "../follow/follow-file.ts";
import { evaluateParsedShell } from "../shell/evaluate.ts";
import { followUnlessRepeated, markStepIfNew } from "../shell/repeated-calls.ts";
import { followOrReuseScript } from "../shell/shell-scripts.ts";
import { watchTrackedPrograms } from "./tracked-bin-programs.ts";
import { followUnknownProgram } from "./unknown-programs.ts";

function listScriptNames(call: CommandCall): string[] {
  return [...(findNearestPackage(call)?.packageJson.manifest.table("scripts")?.keys() ?? [])];
}

/**
 * Follows every script whose name matches `pattern`, in which unknown parts match anything, as in `npm run "test:$X"`.
 */
export function followAllPackageScripts(outerCall: CommandCall, pattern = UNKNOWN_PART): void {
  const stepKey = `scripts like ${pattern}`;
  runRecordingLookups(outerCall, stepKey, (call) => {
    const names = markStepIfNew(call, stepKey) ? listScriptNames(call) : [];
    for (const name of spendSteps(call.shell.context, names.length) ? names : [])
      if (matchesPattern(pattern.replaceAll(UNKNOWN_PART, "*"), name)) followPackageScript(call, name, []);
  });
}

/**
 * Follows `run-p lint watch:*`, whose arguments are script names, or `concurrently`, which takes commands or
 * `npm:name`.
 */
export function followScriptRunner(name: string, call: CommandCall): PartialText[] {
  const { context } = call.shell;
  const scripts = listScriptNames(call);
  if (name !== "concurrently") watchMentionedFiles(call, call.argv.slice(1));
  for (const arg of call.argv.slice(1)) {
    const pattern = name === "concurrently" ? /^(?:npm|pnpm|yarn|bun):(.*)/.exec(arg.text)?.[1] : arg.text;
    if (arg.text.startsWith("-") || !spendSteps(context, scripts.length)) continue;
    const namePattern = (pattern?.split(" ")[0] ?? "").replaceAll(UNKNOWN_PART, "*");
    if (pattern === undefined) followCode(call, arg, "posix", []);
    else for (const script of scripts) if (matchesPattern(namePattern, script)) followPackageScript(call, script, []);
  }
  return [UNKNOWN_TEXT];
}

/** Follows turbo, lerna or nx. `turbo run lint` runs `lint` in every package, with the tasks in its `dependsOn`. */
export function followWorkspaceRunner(call: CommandCall): PartialText[] {
  const { context } = call.shell;
  const args = call.argv.slice(1);
  const settings = readSettingsTable(
    context,
    findNearestFile(context, call.cwd, ["turbo.json", "turbo.jsonc", "nx.json"]),
  );
  const tasks = [...(settings.table("tasks") ?? settings.table("pipeline") ?? settings.table("targetDefaults") ?? [])];
  // Both `^build` and `web#build` refer to the script `build`.
  const toScriptName = (task: string): string => task.replace(/^\^|^.*#/, "");
  // Any word may name a script, except for `--option=value` other than nx's `--target`. nx also accepts
  // `package:script` and comma-separated lists.
  const words = args.map(({ text }) => text).filter((text) => !/^--(?!t=|targets?=)[\w-]+=/.test(text));
  const names = new Set(words.flatMap((text) => [text, ...text.replace(/^\0:/, "").split(/[=,:]/)].map(toScriptName)));
  for (const name of names)
    for (const [key, task] of spendSteps(context, tasks.length) ? tasks : [])
      if (toScriptName(key) === name && task instanceof Table)
        for (const dependency of toStringList(task.get("dependsOn"))) names.add(toScriptName(dependency));
  const newNames = [...names].filter((name) => markStepIfNew(call, `in every package ${name}`));
  for (const cwd of newNames.length > 0 ? [call.cwd, ...selectWorkspaceFolders(call, [])] : [])
    for (const name of spendSteps(context, newNames.length) ? newNames : [])
      followPackageScript({ ...call, cwd }, name, []);
  return followUnknownProgram(call, call.argv);
}

function findNearestPackage({ shell, cwd }: CommandCall): { path: string; packageJson: Package } | undefined {
  for (const folder of ancestors(cwd)) {
    const path = join(folder, "package.json");
    const packageJson = loadPackageJson(shell.context, path);
    if (packageJson) return { path, packageJson };
  }
  return undefined;
}

export function hasPackageScript(call: CommandCall, name: string): boolean {
  const { shell, cwd } = call;
  const hasScriptInProject = (context: TraceContext, folder: string): boolean =>
    hasPackageScript({ ...call, shell: { ...shell, context }, cwd: folder }, name);
  // Most projects have a package.json but few have this script, so look up the script rather than the file.
  if (isPlaceholder(cwd))
    recordLookup(shell.context, `script ${name} ${cwd}`, () => createPathTest(cwd, hasScriptInProject));
  return !isPlaceholder(cwd) && findNearestPackage(call)?.packageJson.getScript(name) !== undefined;
}

/** Follows the local code that `npx NAME` may run: the project's own `bin`, a package folder, or a tracked package. */
export function followPackageBin(call: CommandCall, name: string): void {
  runRecordingLookups(call, `program ${name}`, (inProject) => {
    followBinField(inProject, name);
    watchTrackedPrograms(inProject);
    // Strip the version: `@scope/tool@1.2` becomes `@scope/tool`.
    if (/^[@\w]/.test(name)) followTrackedPackage(inProject, name.replace(/(?<=.)@.*/s, ""));
  });
}

/** Follows the programs of a package in `node_modules`, if git tracks it. */
function followTrackedPackage(call: CommandCall, name: string): void {
  const { context } = call.shell;
  const isTracked = (path: string): boolean => !isInstalled(context, path) && isFile(context, path);
  for (const folder of listTrackedPackageFolders(context, call.cwd)) {
    const [root, bin] = [join(folder, name), join(folder, `.bin/${basename(name)}`)];
    if (isTracked(join(root, "package.json"))) followBinField(call, root);
    if (isTracked(bin)) followFile(call, bin, undefined, [], "mentioned");
  }
}

/** Follows the nearest package's `bin` program called `name`. If `name` is a folder, follows all its programs. */
function followBinField(call: CommandCall, name: string): void {
  const folder = /^\.{0,2}(?:\/|$)/.test(name) ? resolvePath(call, name) : undefined;
  const nearest =
    folder === undefined || getFileKind(call.shell.context, folder) === "folder"
      ? findNearestPackage({ ...call, cwd: folder ?? call.cwd })
      : undefined;
  const bin = nearest?.packageJson.manifest.get("bin");
  const isRequested = folder !== undefined || basename(nearest?.packageJson.manifest.string("name") ?? "") === name;
  const targets =
    bin instanceof Table ? (folder === undefined ? [bin.get(name)] : [...bin.values()]) : isRequested ? [bin] : [];
  for (const target of targets.flatMap((value) => toStringList(value))) {
    const path = resolvePath({ ...call, cwd: dirname(nearest?.path ?? call.cwd) }, target);
    if (isResolved(path) && isFile(call.shell.context, path)) followFile(call, path, undefined, [], "mentioned");
  }
}

/** Follows `npm run NAME` in the nearest package. `args` are appended to the script's command line. */
export function followPackageScript(call: CommandCall, name: string, args: PartialText[]): PartialText[] {
  runRecordingLookups(call, `run ${name}`, (inProject) => followScriptStages(inProject, name, args));
  watchMentionedFiles(call, call.input);
  return [UNKNOWN_TEXT];
}

function followScriptStages(call: CommandCall, name: string, args: PartialText[]): void {
  const { shell } = call;
  const { context } = shell;
  const nearest = findNearestPackage(call);
  let readOnlyWords: Set<string> | undefined;
  if (name.includes(UNKNOWN_PART)) followAllPackageScripts(call, name);
  for (const path of nearest ? listCaseVariants(context, nearest.path) : []) {
    const [packageJson, cwd] = [loadPackageJson(context, path), dirname(path)];
    // Without a `start` script, `npm start` runs `node server.js`.
    if (name === "start" && !packageJson?.getScript(name) && isFile(context, join(cwd, "server.js")))
      followFile({ ...call, cwd }, join(cwd, "server.js"), "javascript", [], "mentioned");
    for (const stage of [`pre${name}`, name, `post${name}`]) {
      const script = packageJson?.getScript(stage);
      if (!script) continue;
      watchTrackedPrograms({ ...call, cwd });
      const request = { script, path, dialect: "posix" as const, args: stage === name ? args : [] };
      const { body = "" } = script;
      const words = followUnlessRepeated(shell, request, `${path}\0${stage}`, (callerShell, scriptCall) =>
        followOrReuseScript(callerShell, scriptCall, cwd, (scriptShell) => {
          const text = readScriptArguments(scriptShell).length > 0 ? `${body} "$@"` : body;
          if (spendSteps(context, body.length >> 3)) evaluateParsedShell(parseShell(text, "posix"), scriptShell, true);
        }),
      );
      if (stage === name) readOnlyWords = words;
    }
  }
  for (const word of readOnlyWords ?? []) shell.record.readOnlyWords.add(word);
}
