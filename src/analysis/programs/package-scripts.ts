// Follows the scripts and `bin` programs of a package.json. A script is followed with its `pre` and `post` scripts. If
// it is not clear which script a command runs, all of them are followed.

import { ancestors, basename, dirname, join, matchesPattern } from "../../machine/paths.ts";
import { parseShell } from "../../parsers/shell/parser.ts";
import { stringsOf, Table } from "../../parsers/value.ts";
import { type PartialText, UNKNOWN_PART, UNKNOWN_TEXT } from "../base/partial-text.ts";
import { isPlaceholder } from "../context/empty-project.ts";
import { runAsProbedStep } from "../context/probed-steps.ts";
import { createPathTest, recordProbe } from "../context/probes.ts";
import { type CommandCall, readScriptArguments } from "../context/shell-state.ts";
import { watchMentionedFiles } from "../fallbacks/mentioned-files.ts";
import {
  findNearestFile,
  getFileKind,
  isFile,
  listCaseVariants,
  readPackage,
  readSettingsTable,
} from "../files/file-queries.ts";
import { isResolved, resolvePath } from "../files/resolve-path.ts";
import { isInstalled, listTrackedPackageFolders } from "../files/tracked-packages.ts";
import { selectWorkspaceFolders } from "../files/workspaces.ts";
import { followCode } from "../follow/follow-code.ts";
import { followFile } from "../follow/follow-file.ts";
import type { Package } from "../script-files.ts";
import { evaluateParsedShell } from "../shell/evaluate.ts";
import { followUnlessRepeated, markStepIfNew } from "../shell/repeated-calls.ts";
import { followOrReuseScript } from "../shell/shell-scripts.ts";
import { spendSteps, type TraceContext } from "../state.ts";
import { watchTrackedPrograms } from "./tracked-bin-programs.ts";
import { followUnknownProgram } from "./unknown-programs.ts";

function scriptNames(call: CommandCall): string[] {
  return [...(nearestPackage(call)?.found.manifest.table("scripts")?.keys() ?? [])];
}

/**
 * Follows every script whose name matches `pattern`, in which unknown parts match anything, as in `npm run "test:$X"`.
 */
export function followAllPackageScripts(outer: CommandCall, like = UNKNOWN_PART): void {
  const step = `scripts like ${like}`;
  runAsProbedStep(outer, step, (call) => {
    const names = markStepIfNew(call, step) ? scriptNames(call) : [];
    for (const name of spendSteps(call.shell.context, names.length) ? names : [])
      if (matchesPattern(like.replaceAll(UNKNOWN_PART, "*"), name)) followPackageScript(call, name, []);
  });
}

/**
 * Follows `run-p lint watch:*`, whose arguments are script names, or `concurrently`, which takes commands or
 * `npm:name`.
 */
export function followScriptRunner(name: string, call: CommandCall): PartialText[] {
  const { context } = call.shell;
  const scripts = scriptNames(call);
  if (name !== "concurrently") watchMentionedFiles(call, call.argv.slice(1));
  for (const arg of call.argv.slice(1)) {
    const pattern = name === "concurrently" ? /^(?:npm|pnpm|yarn|bun):(.*)/.exec(arg.text)?.[1] : arg.text;
    if (arg.text.startsWith("-") || !spendSteps(context, scripts.length)) continue;
    const wanted = (pattern?.split(" ")[0] ?? "").replaceAll(UNKNOWN_PART, "*");
    if (pattern === undefined) followCode(call, arg, "posix", []);
    else for (const script of scripts) if (matchesPattern(wanted, script)) followPackageScript(call, script, []);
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
  const bare = (task: string): string => task.replace(/^\^|^.*#/, "");
  // Any word may name a script, except for `--option=value` other than nx's `--target`. nx also accepts
  // `package:script` and comma-separated lists.
  const words = args.map(({ text }) => text).filter((text) => !/^--(?!t=|targets?=)[\w-]+=/.test(text));
  const names = new Set(words.flatMap((text) => [text, ...text.replace(/^\0:/, "").split(/[=,:]/)].map(bare)));
  for (const name of names)
    for (const [key, task] of spendSteps(context, tasks.length) ? tasks : [])
      if (bare(key) === name && task instanceof Table)
        for (const other of stringsOf(task.get("dependsOn"))) names.add(bare(other));
  const fresh = [...names].filter((name) => markStepIfNew(call, `in every package ${name}`));
  for (const cwd of fresh.length > 0 ? [call.cwd, ...selectWorkspaceFolders(call, [])] : [])
    for (const name of spendSteps(context, fresh.length) ? fresh : []) followPackageScript({ ...call, cwd }, name, []);
  return followUnknownProgram(call, call.argv);
}

function nearestPackage({ shell, cwd }: CommandCall): { path: string; found: Package } | undefined {
  for (const folder of ancestors(cwd)) {
    const path = join(folder, "package.json");
    const found = readPackage(shell.context, path);
    if (found) return { path, found };
  }
  return undefined;
}

export function hasPackageScript(call: CommandCall, name: string): boolean {
  const { shell, cwd } = call;
  const hasIt = (context: TraceContext, at: string): boolean =>
    hasPackageScript({ ...call, shell: { ...shell, context }, cwd: at }, name);
  // Most projects have a package.json but few have this script, so probe for the script rather than for the file.
  if (isPlaceholder(cwd)) recordProbe(shell.context, `script ${name} ${cwd}`, () => createPathTest(cwd, hasIt));
  return !isPlaceholder(cwd) && nearestPackage(call)?.found.script(name) !== undefined;
}

/** Follows the local code that `npx NAME` may run: the project's own `bin`, a package folder, or a tracked package. */
export function followPackageBin(call: CommandCall, name: string): void {
  runAsProbedStep(call, `program ${name}`, (inProject) => {
    followOwnProgram(inProject, name);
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
    if (isTracked(join(root, "package.json"))) followOwnProgram(call, root);
    if (isTracked(bin)) followFile(call, bin, undefined, [], "mentioned");
  }
}

/** Follows the nearest package's `bin` program called `name`. If `name` is a folder, follows all its programs. */
function followOwnProgram(call: CommandCall, name: string): void {
  const folder = /^\.{0,2}(?:\/|$)/.test(name) ? resolvePath(call, name) : undefined;
  const own =
    folder === undefined || getFileKind(call.shell.context, folder) === "folder"
      ? nearestPackage({ ...call, cwd: folder ?? call.cwd })
      : undefined;
  const bin = own?.found.manifest.get("bin");
  const isNamed = folder !== undefined || basename(own?.found.manifest.string("name") ?? "") === name;
  const targets =
    bin instanceof Table ? (folder === undefined ? [bin.get(name)] : [...bin.values()]) : isNamed ? [bin] : [];
  for (const target of targets.flatMap((one) => stringsOf(one))) {
    const path = resolvePath({ ...call, cwd: dirname(own?.path ?? call.cwd) }, target);
    if (isResolved(path) && isFile(call.shell.context, path)) followFile(call, path, undefined, [], "mentioned");
  }
}

/** Follows `npm run NAME` in the nearest package. `args` are appended to the script's command line. */
export function followPackageScript(call: CommandCall, name: string, args: PartialText[]): PartialText[] {
  runAsProbedStep(call, `run ${name}`, (inProject) => followScriptStages(inProject, name, args));
  watchMentionedFiles(call, call.input);
  return [UNKNOWN_TEXT];
}

function followScriptStages(call: CommandCall, name: string, args: PartialText[]): void {
  const { shell } = call;
  const { context } = shell;
  const own = nearestPackage(call);
  let read: Set<string> | undefined;
  if (name.includes(UNKNOWN_PART)) followAllPackageScripts(call, name);
  for (const path of own ? listCaseVariants(context, own.path) : []) {
    const [found, cwd] = [readPackage(context, path), dirname(path)];
    // Without a `start` script, `npm start` runs `node server.js`.
    if (name === "start" && !found?.script(name) && isFile(context, join(cwd, "server.js")))
      followFile({ ...call, cwd }, join(cwd, "server.js"), "javascript", [], "mentioned");
    for (const stage of [`pre${name}`, name, `post${name}`]) {
      const script = found?.script(stage);
      if (!script) continue;
      watchTrackedPrograms({ ...call, cwd });
      const called = { script, path, dialect: "posix" as const, args: stage === name ? args : [] };
      const { body = "" } = script;
      const words = followUnlessRepeated(shell, called, `${path}\0${stage}`, (from, one) =>
        followOrReuseScript(from, one, cwd, (inner) => {
          const text = readScriptArguments(inner).length > 0 ? `${body} "$@"` : body;
          if (spendSteps(context, body.length >> 3)) evaluateParsedShell(parseShell(text, "posix"), inner, true);
        }),
      );
      if (stage === name) read = words;
    }
  }
  for (const word of read ?? []) shell.record.read.add(word);
}
