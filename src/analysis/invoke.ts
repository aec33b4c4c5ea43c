// One simple command: decides from the program what its arguments are.
import { runCode, runFile, runOrigin } from "./follow.ts";
import { interpret } from "./interpret.ts";
import { languageByExtension } from "./languages.ts";
import { isFile } from "./loading.ts";
import { outputOf } from "./output.ts";
import { runPackageManager, runScriptRunner } from "./package-scripts.ts";
import { isConcrete, pathOf, withToolVariables } from "./paths.ts";
import {
  DATA_READERS,
  FOLDER_OPTIONS,
  INERT,
  INTERPRETERS,
  isSystemProgram,
  PACKAGE_MANAGERS,
  PACKAGE_RUNNERS,
  programName,
  RECIPE_FILES,
  SCRIPT_RUNNERS,
  WRAPPERS,
  type Wrapper,
} from "./programs.ts";
import { type Call, nested, noteComputed, SOME_TEXT, type Text, UNKNOWN } from "./state.ts";

/** Gives what the command may print. */
export function invoke(call: Call): Text[] {
  const { shell } = call;
  const [program, ...args] = call.argv;
  if (!program) return [];
  if (program.origin && program.text === UNKNOWN) {
    runOrigin(call, program, "posix");
    return [SOME_TEXT];
  }
  const written = withToolVariables(program.text, shell);
  const name = programName(written);
  const known = knownProgram(name);
  const isPath = written.includes("/") || (shell.dialect === "windows" && written.includes("\\"));
  if (written.includes(UNKNOWN) && !known) {
    // `"$NODE" hook.js`: whatever the program is, a script after it is taken to be run.
    if (isPath) noteComputed(shell);
    runFirstScript(call, args);
    return [SOME_TEXT];
  }
  const isLocal = runProgramFile(call, written, isPath, known !== undefined);
  if (known) return nested(shell.walk, () => known(call));
  if (isLocal) return [SOME_TEXT];
  if (shell.functions.has(written)) runFirstScript(call, args);
  if (DATA_READERS.has(name)) for (const { text } of args) shell.walk.dataArguments.add(text);
  else if (!INERT.has(name)) {
    // A wrapper we have no row for, as in `op run -- node hook.js`.
    const inner = args.findIndex(({ text }, index) => {
      return INTERPRETERS.has(programName(text)) || (args[index - 1]?.text === "--" && languageByExtension(text));
    });
    if (inner !== -1) nested(shell.walk, () => invoke({ ...call, argv: args.slice(inner) }));
  }
  return outputOf(name, call);
}

function knownProgram(name: string): ((call: Call) => Text[]) | undefined {
  const interpreter = INTERPRETERS.get(name);
  const wrapper = WRAPPERS.get(name);
  const recipes = RECIPE_FILES.get(name);
  if (PACKAGE_MANAGERS.has(name)) return (call) => runPackageManager(name, call);
  if (SCRIPT_RUNNERS.has(name)) return (call) => runScriptRunner(name, call);
  if (interpreter) return (call) => interpret(interpreter, call);
  if (wrapper) return (call) => unwrap(name, wrapper, call);
  if (recipes) return (call) => runRecipe(recipes, call);
  if (name === "source" || name === ".") return source;
  if (name === "eval" || name === "iex" || name === "invoke-expression") return evaluateArguments;
  return name === "trap" ? (call) => evaluateArguments({ ...call, argv: call.argv.slice(0, 2) }) : undefined;
}

/** Follows the program itself when it is a local file, and says whether it was. */
function runProgramFile(call: Call, written: string, isPath: boolean, isKnown: boolean): boolean {
  const { files } = call.shell.walk;
  const onWindows = call.shell.dialect === "windows";
  // cmd looks in the current folder before PATH. A bare `setup.sh` is taken to be meant the same way.
  if (!isPath && !onWindows && !languageByExtension(written)) return false;
  const base = pathOf(call, written);
  if (!isConcrete(base)) return isPath;
  const suffixed = onWindows ? [".exe", ".bat", ".cmd", ".ps1"].map((suffix) => base + suffix) : [];
  const path = [...(isPath || languageByExtension(base) ? [base] : []), ...suffixed].find((candidate) =>
    isFile(call.shell.walk, candidate),
  );
  if (path === undefined && (!isPath || isKnown)) return false;
  const isInProject = base.startsWith(`${call.shell.walk.project}/`);
  const real = isKnown ? files.machine.files.real(path ?? base) : undefined;
  if ((isSystemProgram(base) && !isInProject) || (real && real !== base && isSystemProgram(real))) return false;
  runFile(call, path ?? base, undefined, isKnown ? [] : call.argv.slice(1));
  return true;
}

/** What a shim is given to run: its first argument that is named like a script, if that is there. */
export function runFirstScript(call: Call, args: Text[]): void {
  const { walk } = call.shell;
  const index = args.findIndex(({ text }) => !text.startsWith("-") && languageByExtension(text));
  const operand = args[index]?.text;
  if (operand === undefined || walk.dataArguments.has(operand)) return;
  // A plugin's shim is often given a path in the plugin, though it runs in the project.
  for (const cwd of new Set([call.cwd, walk.run.pluginRoot ?? call.cwd])) {
    const path = pathOf({ ...call, cwd }, operand);
    if (isConcrete(path) && isFile(walk, path)) runFile({ ...call, cwd }, path, undefined, args.slice(index + 1));
  }
}

/** Splits `--option=value`, and otherwise offers the next argument as the value. */
export function optionAt(args: Text[], index: number): { option: string; value: Text | undefined; width: number } {
  const text = args[index]?.text ?? "";
  const equals = text.startsWith("--") ? text.indexOf("=") : -1;
  if (equals === -1) return { option: text, value: args[index + 1], width: 2 };
  return { option: text.slice(0, equals), value: { ...args[index], text: text.slice(equals + 1) }, width: 1 };
}

function unwrap(name: string, { valued, verbs, skip }: Wrapper, call: Call): Text[] {
  const args = call.argv.slice(1);
  let { cwd } = call;
  let toSkip = skip;
  let needsVerb = verbs.size > 0;
  for (let index = 0; index < args.length; index++) {
    const { option, value, width } = optionAt(args, index);
    if (name === "command" && option.toLowerCase() === "-v") return args.slice(index + 1, index + 2);
    if (value && ((name === "env" && option === "-S") || (["npx", "flock"].includes(name) && option === "-c"))) {
      return runCode({ ...call, cwd }, value, "posix", args.slice(index + width));
    }
    if (name === "uv" && option === "-m")
      return invoke({ ...call, cwd, argv: [{ text: "python" }, ...args.slice(index)] });
    if (FOLDER_OPTIONS.has(option)) cwd = pathOf({ ...call, cwd }, value?.text ?? UNKNOWN) ?? cwd;
    if (FOLDER_OPTIONS.has(option) || valued.has(option)) index += width - 1;
    else if (option === "" || option.startsWith("-") || /^(?:\w+=|\/\w{1,4}$)/.test(option)) continue;
    else if (needsVerb && !verbs.has(option)) break;
    else if (needsVerb) needsVerb = false;
    else if (toSkip-- <= 0) {
      const mayBePackage =
        PACKAGE_RUNNERS.has(name) && /^@?\w[\w:.-]*\/[^/]+$/.test(option) && !languageByExtension(option);
      return invoke({ ...call, cwd, argv: args.slice(index), mayBePackage });
    }
  }
  return [SOME_TEXT];
}

function runRecipe(defaults: string[], call: Call): Text[] {
  const args = call.argv.slice(1);
  let { cwd } = call;
  let names = defaults;
  for (const index of args.keys()) {
    const { option, value } = optionAt(args, index);
    if (value && FOLDER_OPTIONS.has(option)) cwd = pathOf({ ...call, cwd }, value.text) ?? cwd;
    if (value && ["-f", "--file", "--makefile", "--justfile", "--gulpfile"].includes(option)) names = [value.text];
  }
  const paths = names.map((name) => pathOf({ ...call, cwd }, name)).filter(isConcrete);
  const path = paths.find((candidate) => isFile(call.shell.walk, candidate));
  if (path) runFile({ ...call, cwd }, path, languageByExtension(path) ?? "other", []);
  return [SOME_TEXT];
}

function source(call: Call): Text[] {
  const [, file, ...args] = call.argv;
  const language = call.shell.dialect;
  const path = file && pathOf(call, file.text);
  if (file?.origin) runOrigin(call, file, language);
  else if (path === "/dev/stdin") for (const input of call.input) runCode(call, input, language, args);
  else if (isConcrete(path)) runFile(call, path, language, args, true);
  else if (path === undefined) noteComputed(call.shell);
  return [];
}

function evaluateArguments(call: Call): Text[] {
  const args = call.argv.slice(1);
  const joined = { text: args.map(({ text }) => text).join(" "), origin: args.find(({ origin }) => origin)?.origin };
  const language = call.shell.dialect;
  return (args.length > 0 ? [joined] : call.input).flatMap((code) => runCode(call, code, language, call.shell.args));
}
