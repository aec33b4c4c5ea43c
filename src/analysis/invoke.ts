// One simple command: decides from the program what its arguments are.
import { join } from "../machine/paths.ts";
import { callFunction } from "./blocks.ts";
import { runFirstScript, runWrapped } from "./first-rules.ts";
import { runCode, runFile, runOrigin } from "./follow.ts";
import { hole } from "./holes.ts";
import { interpret } from "./interpret.ts";
import { isNamedLikeCode, languageByExtension } from "./languages.ts";
import { isFile, isInstalled } from "./loading.ts";
import { watchArguments, watchNamed } from "./named.ts";
import { outputOf } from "./output.ts";
import { runPackageManager, runScriptRunner } from "./package-scripts.ts";
import { isConcrete, matching, pathOf, withToolVariables } from "./paths.ts";
import {
  INTERPRETERS,
  isSystemProgram,
  PACKAGE_MANAGERS,
  programName,
  RECIPE_FILES,
  SCRIPT_RUNNERS,
  WRAPPERS,
} from "./programs.ts";
import { loadedByReader } from "./reading.ts";
import { runRecipe } from "./recipes.ts";
import { type Call, madeOf, nested, SOME_TEXT, type Text, UNKNOWN } from "./state.ts";
import type { Language } from "./trace.ts";
import { loadUnasked } from "./unasked.ts";
import { foldersIn, watchSettings } from "./variables.ts";
import { runFind, runParts, unwrap } from "./wrappers.ts";

const ANY_SCRIPT: Language[] = ["posix", "javascript", "python", "other"];

/** Gives what the command may print. */
export function invoke(call: Call): Text[] {
  const { shell } = call;
  const { walk } = shell;
  const [program, ...args] = call.argv;
  if (!program) return [];
  watchSettings(shell, program);
  if (program.origin && program.text === UNKNOWN) {
    runOrigin(call, program, "posix");
    if (walk.isWide) watchArguments(call, args);
    return [SOME_TEXT];
  }
  const written = withToolVariables(program.text, shell);
  const name = programName(written);
  const known = knownProgram(name, walk.isWide);
  const isPath = written.includes("/") || (shell.dialect === "windows" && written.includes("\\"));
  const defined = shell.functions.get(written);
  const printed =
    defined && walk.isWide && defined.body.length > 0
      ? callFunction(shell, defined, args, call.cwd, call.input)
      : undefined;
  if (printed && !known) return printed;
  const loaded = walk.isWide && !defined ? loadedByReader(name, args) : undefined;
  if (written.includes(UNKNOWN) && !known && !loaded) {
    // In `"$NODE" hook.js` the script is what runs. In PowerShell a lone variable is a value.
    const hasScript = watchArguments(call, args);
    if (isPath || program.from) hole(call, "load", { ...program, text: written }, ANY_SCRIPT);
    else if (!hasScript && shell.dialect === "posix") hole(call, "command", program);
    return [SOME_TEXT];
  }
  const isLocal = runProgramFile(
    call,
    written,
    isPath,
    known !== undefined || (loaded !== undefined && isInstalled(`/${written}`)),
  );
  if (loaded && (!isLocal || isInstalled(`/${written}`))) {
    for (const { text } of args) shell.record.read.add(text);
    watchNamed(call, loaded);
    return outputOf(name, call);
  }
  if (known)
    return nested(walk, () => {
      if (walk.isWide) loadUnasked(name, call);
      return known(call);
    });
  if (isLocal) return [SOME_TEXT];
  if (walk.isWide) runUnknown(call, call.argv);
  else {
    if (defined) runFirstScript(call, args);
    runWrapped(name, call);
  }
  return outputOf(name, call);
}

/** Any word may be a file that is run, or the start of another command, as in `op run -- npm test` and `watch 'npm test'`. */
export function runUnknown(call: Call, [program, ...args]: Text[]): Text[] {
  const { shell } = call;
  const isRunner = (word: string): boolean =>
    word !== "." && word !== "source" && knownProgram(programName(word), true) !== undefined;
  const inner = args.findIndex(({ text }) => !/\s/.test(text) && (isRunner(text) || shell.functions.has(text)));
  const own = inner === -1 ? args : args.slice(0, inner);
  const lines = own.filter(
    ({ text }) => /\s/.test(text) && (text.startsWith("cd ") || isRunner(text.trim().split(/\s/, 1)[0] ?? "")),
  );
  for (const line of lines) nested(shell.walk, () => runCode(call, line, "posix", []));
  watchArguments(call, [...(program?.text.includes("=") ? [program] : []), ...args]);
  if (inner !== -1) nested(shell.walk, () => invoke({ ...call, argv: args.slice(inner) }));
  return [SOME_TEXT];
}

function knownProgram(name: string, isWide: boolean): ((call: Call) => Text[]) | undefined {
  const interpreter = INTERPRETERS.get(name);
  const wrapper = WRAPPERS.get(name);
  const recipes = RECIPE_FILES.get(name);
  if (PACKAGE_MANAGERS.has(name)) return (call) => runPackageManager(name, call);
  if (SCRIPT_RUNNERS.has(name)) return (call) => runScriptRunner(name, call);
  if (interpreter) return (call) => interpret(interpreter, call);
  if (wrapper) return (call) => unwrap(name, wrapper, call);
  if (recipes) return (call) => runRecipe(name, recipes, call);
  if (isWide && name === "find") return runFind;
  if (isWide && name === "run-parts") return runParts;
  if (name === "source" || name === ".") return source;
  if (name === "eval" || name === "iex" || name === "invoke-expression") return evaluateArguments;
  return name === "trap" ? (call) => evaluateArguments({ ...call, argv: call.argv.slice(0, 2) }) : undefined;
}

/** The files of this name in the folders that the hook itself puts on PATH. */
export function onPath(call: Call, name: string): string[] {
  const { walk } = call.shell;
  const paths = walk.isWide ? foldersIn(call, "PATH").map((folder) => join(folder, name)) : [];
  return paths.filter(
    (path) => !isSystemProgram(path) && !isInstalled(path) && isFile(walk, path) && !isCompiled(call, path),
  );
}

function isCompiled({ shell }: Call, path: string): boolean {
  const { files, project } = shell.walk;
  return !path.startsWith(`${project}/`) && !isNamedLikeCode(path) && !files.startsLikeCode(path, false);
}

/** After a `cd` that could not be followed, a relative path may be in any folder. */
export function watchIfLost(call: Call, written: string): void {
  const { lostIn } = call.shell;
  if (lostIn && !/^(?:[/~$\0]|[A-Za-z]:)/.test(written))
    hole(call, "folder", { ...lostIn, text: `${lostIn.text}/${written.replace(/^\.\//, "")}` }, ANY_SCRIPT);
}

/** Follows the program itself when it is a local file, and says whether it was. */
function runProgramFile(call: Call, written: string, isPath: boolean, isKnown: boolean): boolean {
  const { shell } = call;
  const { walk } = shell;
  const onWindows = shell.dialect === "windows";
  const args = isKnown ? [] : call.argv.slice(1);
  if (isPath) watchIfLost(call, written);
  else for (const path of onPath(call, written)) runFile(call, path, undefined, args);
  // cmd looks in the current folder before PATH. A bare `setup.sh` is taken to be meant the same way.
  if (!isPath && !onWindows && !languageByExtension(written)) return false;
  const base = pathOf(call, written);
  if (!isConcrete(base)) {
    if (walk.isWide && isPath) watchArguments(call, args);
    return isPath;
  }
  const suffixed = onWindows ? [".exe", ".bat", ".cmd", ".ps1"].map((suffix) => base + suffix) : [];
  const exists = (candidate: string): boolean =>
    (walk.isWide ? matching(shell, candidate) : [candidate]).some((one) => isFile(walk, one));
  const path = [...(isPath || languageByExtension(base) ? [base] : []), ...suffixed].find(exists);
  if (path === undefined && (!isPath || isKnown)) return false;
  const isInProject = base.startsWith(`${walk.project}/`);
  const real = isKnown ? walk.files.machine.files.real(path ?? base) : undefined;
  if ((isSystemProgram(base) && !isInProject) || (real && real !== base && isSystemProgram(real))) return false;
  runFile(isKnown ? { ...call, input: [] } : call, path ?? base, undefined, args);
  return true;
}

/** Splits `--option=value`, and otherwise offers the next argument as the value. */
export function optionAt(args: Text[], index: number): { option: string; value: Text | undefined; width: number } {
  const text = args[index]?.text ?? "";
  const equals = text.startsWith("--") ? text.indexOf("=") : -1;
  if (equals === -1) return { option: text, value: args[index + 1], width: 2 };
  return { option: text.slice(0, equals), value: { ...args[index], text: text.slice(equals + 1) }, width: 1 };
}

function source(call: Call): Text[] {
  const [, file, ...args] = call.argv;
  if (!file) return [];
  const language = call.shell.dialect;
  const path = pathOf(call, file.text);
  watchSettings(call.shell, file);
  watchIfLost(call, file.text);
  if (file.origin) runOrigin(call, file, language);
  else if (path === "/dev/stdin") for (const input of call.input) runCode(call, input, language, args);
  else if (path === undefined) hole(call, "load", file, [language]);
  else
    for (const found of [path, ...(file.text.includes("/") ? [] : onPath(call, file.text))].filter(isConcrete))
      runFile(call, found, language, args, "sourced");
  if (call.shell.walk.isWide) watchNamed(call, args);
  return [];
}

function evaluateArguments(call: Call): Text[] {
  const args = call.argv.slice(1);
  const joined = madeOf(args.map(({ text }) => text).join(" "), args);
  const language = call.shell.dialect;
  return (args.length > 0 ? [joined] : call.input).flatMap((code) =>
    runCode(call, code, language, call.shell.args, true),
  );
}
