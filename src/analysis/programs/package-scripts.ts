// npm scripts: those that a command reaches, each with its `pre` and `post`, or all of them when that cannot be told.

import { ancestors, basename, dirname, join, matchesPattern } from "../../machine/paths.ts";
import { parseShell } from "../../parsers/shell/parser.ts";
import { stringsOf, Table } from "../../parsers/value.ts";
import { SOME_TEXT, type Text, UNKNOWN } from "../base/partial-text.ts";
import { isPlaceholder } from "../context/empty-project.ts";
import { stepInProject } from "../context/probed-steps.ts";
import { atPath, probe } from "../context/probes.ts";
import { argumentsOf, type Call } from "../context/shell-state.ts";
import { watchNamed } from "../fallbacks/mentioned-files.ts";
import { isFile, kindOf, nearest, packageAt, tableAt, withCaseTwins } from "../files/file-queries.ts";
import { isKnown, pathOf } from "../files/resolve-path.ts";
import { isInstalled, trackedPackageFolders } from "../files/tracked-packages.ts";
import { workspacesOf } from "../files/workspaces.ts";
import { runCode } from "../follow/follow-code.ts";
import { runFile } from "../follow/follow-file.ts";
import type { Package } from "../script-files.ts";
import { evaluateParsed } from "../shell/evaluate.ts";
import { isFirstTime, unlessRepeated } from "../shell/repeated-calls.ts";
import { visitOnce } from "../shell/shell-scripts.ts";
import { spend, type Walk } from "../state.ts";
import { watchTrackedPrograms } from "./tracked-bin-programs.ts";
import { runUnknown } from "./unknown-programs.ts";

function scriptNames(call: Call): string[] {
  return [...(nearestPackage(call)?.found.manifest.table("scripts")?.keys() ?? [])];
}

/** With `like`, only the scripts whose names fit what is known of that one. */
export function runWholeTable(outer: Call, like = UNKNOWN): void {
  const step = `scripts like ${like}`;
  stepInProject(outer, step, (call) => {
    const names = isFirstTime(call, step) ? scriptNames(call) : [];
    for (const name of spend(call.shell.walk, names.length) ? names : [])
      if (matchesPattern(like.replaceAll(UNKNOWN, "*"), name)) runPackageScript(call, name, []);
  });
}

/** `run-p lint watch:*` names scripts; `concurrently` takes commands, with `npm:name` as a shorthand. */
export function runScriptRunner(name: string, call: Call): Text[] {
  const { walk } = call.shell;
  const scripts = scriptNames(call);
  if (name !== "concurrently") watchNamed(call, call.argv.slice(1));
  for (const arg of call.argv.slice(1)) {
    const pattern = name === "concurrently" ? /^(?:npm|pnpm|yarn|bun):(.*)/.exec(arg.text)?.[1] : arg.text;
    if (arg.text.startsWith("-") || !spend(walk, scripts.length)) continue;
    const wanted = (pattern?.split(" ")[0] ?? "").replaceAll(UNKNOWN, "*");
    if (pattern === undefined) runCode(call, arg, "posix", []);
    else for (const script of scripts) if (matchesPattern(wanted, script)) runPackageScript(call, script, []);
  }
  return [SOME_TEXT];
}

/** `turbo run lint` runs that script in every package, after those that its settings make it depend on. */
export function runInWorkspaces(call: Call): Text[] {
  const { walk } = call.shell;
  const args = call.argv.slice(1);
  const settings = tableAt(walk, nearest(walk, call.cwd, ["turbo.json", "turbo.jsonc", "nx.json"]));
  const tasks = [...(settings.table("tasks") ?? settings.table("pipeline") ?? settings.table("targetDefaults") ?? [])];
  const bare = (task: string): string => task.replace(/^\^|^.*#/, "");
  // nx writes `package:script`, and lists with commas. Of the options, only its own for targets name scripts.
  const words = args.map(({ text }) => text).filter((text) => !/^--(?!t=|targets?=)[\w-]+=/.test(text));
  const names = new Set(words.flatMap((text) => [text, ...text.replace(/^\0:/, "").split(/[=,:]/)].map(bare)));
  for (const name of names)
    for (const [key, task] of spend(walk, tasks.length) ? tasks : [])
      if (bare(key) === name && task instanceof Table)
        for (const other of stringsOf(task.get("dependsOn"))) names.add(bare(other));
  const fresh = [...names].filter((name) => isFirstTime(call, `in every package ${name}`));
  for (const cwd of fresh.length > 0 ? [call.cwd, ...workspacesOf(call, [])] : [])
    for (const name of spend(walk, fresh.length) ? fresh : []) runPackageScript({ ...call, cwd }, name, []);
  return runUnknown(call, call.argv);
}

function nearestPackage({ shell, cwd }: Call): { path: string; found: Package } | undefined {
  for (const folder of ancestors(cwd)) {
    const path = join(folder, "package.json");
    const found = packageAt(shell.walk, path);
    if (found) return { path, found };
  }
  return undefined;
}

export function hasPackageScript(call: Call, name: string): boolean {
  const { shell, cwd } = call;
  const hasIt = (walk: Walk, at: string): boolean =>
    hasPackageScript({ ...call, shell: { ...shell, walk }, cwd: at }, name);
  // Most projects have a package.json and few have this script, so that is a probe of its own.
  if (isPlaceholder(cwd)) probe(shell.walk, `script ${name} ${cwd}`, () => atPath(cwd, hasIt));
  return !isPlaceholder(cwd) && nearestPackage(call)?.found.script(name) !== undefined;
}

/** `npx` takes the project's own `bin` before any package's, and a folder for the package in it. */
export function runOwnProgram(call: Call, name: string): void {
  stepInProject(call, `program ${name}`, (inProject) => {
    followOwnProgram(inProject, name);
    watchTrackedPrograms(inProject);
    if (/^[@\w]/.test(name)) followTrackedPackage(inProject, name.replace(/(?<=.)@.*/s, ""));
  });
}

function followTrackedPackage(call: Call, name: string): void {
  const { walk } = call.shell;
  const isTracked = (path: string): boolean => !isInstalled(walk, path) && isFile(walk, path);
  for (const folder of trackedPackageFolders(walk, call.cwd)) {
    const [root, bin] = [join(folder, name), join(folder, `.bin/${basename(name)}`)];
    if (isTracked(join(root, "package.json"))) followOwnProgram(call, root);
    if (isTracked(bin)) runFile(call, bin, undefined, [], "mentioned");
  }
}

function followOwnProgram(call: Call, name: string): void {
  const folder = /^\.{0,2}(?:\/|$)/.test(name) ? pathOf(call, name) : undefined;
  const own =
    folder === undefined || kindOf(call.shell.walk, folder) === "folder"
      ? nearestPackage({ ...call, cwd: folder ?? call.cwd })
      : undefined;
  const bin = own?.found.manifest.get("bin");
  const isNamed = folder !== undefined || basename(own?.found.manifest.string("name") ?? "") === name;
  const targets =
    bin instanceof Table ? (folder === undefined ? [bin.get(name)] : [...bin.values()]) : isNamed ? [bin] : [];
  for (const target of targets.flatMap((one) => stringsOf(one))) {
    const path = pathOf({ ...call, cwd: dirname(own?.path ?? call.cwd) }, target);
    if (isKnown(path) && isFile(call.shell.walk, path)) runFile(call, path, undefined, [], "mentioned");
  }
}

export function runPackageScript(call: Call, name: string, args: Text[]): Text[] {
  stepInProject(call, `run ${name}`, (inProject) => followPackageScript(inProject, name, args));
  watchNamed(call, call.input);
  return [SOME_TEXT];
}

function followPackageScript(call: Call, name: string, args: Text[]): void {
  const { shell } = call;
  const { walk } = shell;
  const own = nearestPackage(call);
  let read: Set<string> | undefined;
  if (name.includes(UNKNOWN)) runWholeTable(call, name);
  for (const path of own ? withCaseTwins(walk, own.path) : []) {
    const [found, cwd] = [packageAt(walk, path), dirname(path)];
    // With no such script, `start` is `node server.js`.
    if (name === "start" && !found?.script(name) && isFile(walk, join(cwd, "server.js")))
      runFile({ ...call, cwd }, join(cwd, "server.js"), "javascript", [], "mentioned");
    for (const stage of [`pre${name}`, name, `post${name}`]) {
      const script = found?.script(stage);
      if (!script) continue;
      watchTrackedPrograms({ ...call, cwd });
      const called = { script, path, dialect: "posix" as const, args: stage === name ? args : [] };
      const { body = "" } = script;
      const words = unlessRepeated(shell, called, `${path}\0${stage}`, (from, one) =>
        visitOnce(from, one, cwd, (inner) => {
          const text = argumentsOf(inner).length > 0 ? `${body} "$@"` : body;
          if (spend(walk, body.length >> 3)) evaluateParsed(parseShell(text, "posix"), inner, true);
        }),
      );
      if (stage === name) read = words;
    }
  }
  for (const word of read ?? []) shell.record.read.add(word);
}
