// npm scripts: only those that a command reaches, each with its `pre` and `post`.
import { parseShell } from "../formats/shell/parser.ts";
import { ancestors, dirname, join, matchesPattern } from "../machine/paths.ts";
import { evaluateParsed } from "./evaluate.ts";
import { runCode } from "./follow.ts";
import { interpret } from "./interpret.ts";
import { invoke, optionAt } from "./invoke.ts";
import { endAt, kindOf } from "./loading.ts";
import { isConcrete, pathOf } from "./paths.ts";
import { FOLDER_OPTIONS, INTERPRETERS } from "./programs.ts";
import type { Package } from "./script-files.ts";
import { visitOnce } from "./shell-scripts.ts";
import {
  argumentsOf,
  type Call,
  childOf,
  isFirstVisit,
  noteComputed,
  SOME_TEXT,
  spend,
  type Text,
  UNKNOWN,
} from "./state.ts";

const RUN = new Set(["run", "run-script", "rum", "urn"]);
const EXEC = new Set(["exec", "dlx"]);
const INSTALL = new Set(["install", "i", "ci", "clean-install"]);
const NPM_SHORTHANDS = new Map(
  Object.entries({ test: "test", t: "test", start: "start", stop: "stop", restart: "restart" }),
);
const WORKSPACE_OPTIONS = new Set(["-w", "--workspace", "--filter", "-F"]);

export function runPackageManager(name: string, outer: Call): Text[] {
  const operands: Text[] = [];
  const args = outer.argv.slice(1);
  let call = outer;
  let passed: Text[] = [];
  for (let index = 0; index < args.length; index++) {
    const { option, value, width } = optionAt(args, index);
    if (option === "--") {
      passed = args.slice(index + 1);
      break;
    }
    const isWorkspace = WORKSPACE_OPTIONS.has(option) && (name === "npm" || option !== "-w");
    if (FOLDER_OPTIONS.has(option) || isWorkspace) {
      const cwd = pathOf(outer, value?.text ?? UNKNOWN);
      if (cwd === undefined || (isConcrete(cwd) && kindOf(outer.shell.walk, cwd) !== "folder"))
        noteComputed(outer.shell);
      else call = { ...outer, cwd };
      index += width - 1;
    } else if (["--workspaces", "-ws", "--recursive"].includes(option)) noteComputed(outer.shell);
    else if (operands.length === 0 && (EXEC.has(option) || (option === "x" && ["npm", "bun"].includes(name))))
      return invoke({ ...call, argv: [{ text: "npx" }, ...args.slice(index + 1)] });
    else if (!option.startsWith("-")) operands.push(args[index] ?? SOME_TEXT);
  }
  const verb = operands[0]?.text ?? (name === "yarn" ? "install" : "");
  if (INSTALL.has(verb)) {
    if (args.some(({ text }) => text === "--ignore-scripts")) return [SOME_TEXT];
    return ["install", "prepublish", "prepare"].flatMap((stage) => runPackageScript(call, stage, []));
  }
  const [script, ...rest] = RUN.has(verb) ? operands.slice(1) : operands;
  if (name === "npm") {
    const named = RUN.has(verb) ? script?.text : NPM_SHORTHANDS.get(verb);
    return named ? runPackageScript(call, named, [...rest, ...passed]) : [SOME_TEXT];
  }
  // The others take a script's name by itself, and fall back on a program or, for bun, a file.
  const bun = name === "bun" ? INTERPRETERS.get(name) : undefined;
  if (script && nearestPackage(call)?.found.script(script.text))
    runPackageScript(call, script.text, [...rest, ...passed]);
  else if (bun) interpret(bun, { ...call, argv: outer.argv.filter((_arg, at) => !isFolderOption(outer.argv, at)) });
  else if (script) invoke({ ...call, argv: outer.argv.slice(outer.argv.indexOf(script)) });
  return [SOME_TEXT];
}

function isFolderOption(argv: Text[], index: number): boolean {
  return FOLDER_OPTIONS.has(optionAt(argv, index).option) || FOLDER_OPTIONS.has(argv[index - 1]?.text ?? "");
}

/** `run-p lint watch:*` names scripts; `concurrently` takes commands, with `npm:name` as a shorthand. */
export function runScriptRunner(name: string, call: Call): Text[] {
  const scripts = [...(nearestPackage(call)?.found.manifest.table("scripts")?.keys() ?? [])];
  for (const arg of call.argv.slice(1)) {
    const pattern = name === "concurrently" ? /^(?:npm|pnpm|yarn|bun):(.*)/.exec(arg.text)?.[1] : arg.text;
    if (arg.text.startsWith("-") || !spend(call.shell.walk, scripts.length)) continue;
    if (pattern === undefined) runCode(call, arg, "posix", []);
    else
      for (const script of scripts)
        if (matchesPattern(pattern.split(" ")[0] ?? "", script)) runPackageScript(call, script, []);
  }
  return [SOME_TEXT];
}

function nearestPackage({ shell, cwd }: Call): { path: string; found: Package } | undefined {
  if (!isConcrete(cwd)) shell.walk.trace.needsProject = true;
  for (const folder of isConcrete(cwd) ? ancestors(cwd) : []) {
    const path = join(folder, "package.json");
    const found = shell.walk.files.package(path);
    if (found) return { path, found };
  }
  return undefined;
}

export function runPackageScript(call: Call, name: string, args: Text[]): Text[] {
  const { walk } = call.shell;
  const nearest = nearestPackage(call);
  if (name.includes(UNKNOWN)) noteComputed(call.shell);
  if (!nearest) return [SOME_TEXT];
  const { path, found } = nearest;
  for (const stage of [`pre${name}`, name, `post${name}`]) {
    const script = found.script(stage);
    if (!script) continue;
    const passed = stage === name ? args : [];
    if (!isFirstVisit(walk, path, stage, ...passed.map(({ text }) => text))) {
      call.shell.visit.next.push(endAt(walk, script, path));
      continue;
    }
    const body = found.manifest.table("scripts")?.string(stage) ?? "";
    const cwd = dirname(path);
    visitOnce(call.shell, { script, path, dialect: "posix", args: passed }, cwd, (visit) => {
      const shell = childOf(call.shell, { dialect: "posix", visit, path, cwds: [cwd], args: passed });
      const text = argumentsOf(shell).length > 0 ? `${body} "$@"` : body;
      if (spend(walk, body.length >> 3)) evaluateParsed(parseShell(text, "posix"), shell);
    });
  }
  return [SOME_TEXT];
}
