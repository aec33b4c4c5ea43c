// This folder knows what programs do with their arguments: which script `node` runs, or what `npm run lint` starts.
// This file is the entry point. It follows one simple command, and chooses a handler by the program's name.
//
// To add a program, add a row to tables/known-programs.ts or, for the files that it loads by itself, to
// tables/program-loads.ts. Most other files in this folder handle one kind of row.

import { type PartialText, UNKNOWN_PART, UNKNOWN_TEXT } from "../base/partial-text.ts";
import { type CommandCall, recordReadOnlyUse } from "../context/shell-state.ts";
import { withDepthLimit } from "../context/trace-context.ts";
import { watchDynamicLoad } from "../fallbacks/dynamic-loads.ts";
import { watchArguments, watchMentionedFiles } from "../fallbacks/mentioned-files.ts";
import { isFile } from "../files/file-queries.ts";
import { fillToolVariables } from "../files/fill-variables.ts";
import { isResolved, resolvePath } from "../files/resolve-path.ts";
import { isInPackageFolder } from "../files/tracked-packages.ts";
import { followCodeOrigin, watchConfiguredVariables } from "../follow/follow-code.ts";
import { resolveJavascriptPath } from "../modules/javascript-imports.ts";
import { callFunction } from "../shell/functions.ts";
import { KNOWN_PROGRAMS, type KnownProgram, normalizeProgramName } from "../tables/known-programs.ts";
import { PROJECT_LAUNCHER } from "../tables/program-loads.ts";
import { BUNDLERS, findLoadsOfReadOnlyProgram } from "../tables/read-only-programs.ts";
import { followBuildTool } from "./build-tools.ts";
import { recordBundles } from "./bundlers.ts";
import { followEntryPoint } from "./deno-and-python-tasks.ts";
import { followImplicitLoads } from "./implicit-loads.ts";
import { followInterpreter } from "./interpreters.ts";
import { ANY_SCRIPT_LANGUAGE, followLocalProgram } from "./local-programs.ts";
import { followPackageManager } from "./package-managers.ts";
import { followScriptRunner, followWorkspaceRunner, hasPackageScript } from "./package-scripts.ts";
import { predictOutput } from "./predict-output.ts";
import { followEvalCommand, followSourceCommand } from "./source-and-eval.ts";
import { followCommandLists, followEmbeddedCommands, followUnknownProgram } from "./unknown-programs.ts";
import { followFind, followRunParts, followWrapper } from "./wrappers.ts";

const PROGRAM_IN_BIN = /(?:^|[/\\])(?:\.?bin|Scripts|shims)[/\\][^/\\]+$/;

/** Follows one simple command, and returns what it may print. */
export function followCommand(call: CommandCall): PartialText[] {
  const { shell } = call;
  const { context } = shell;
  const [program, ...args] = call.argv;
  if (!program) return [];
  watchConfiguredVariables(shell, program);
  if (program.origin && program.text === UNKNOWN_PART) {
    followCodeOrigin(call, program, "posix");
    watchMentionedFiles(call, args);
    return [UNKNOWN_TEXT];
  }
  const programText = fillToolVariables(program.text, shell);
  const name = normalizeProgramName(programText);
  const knownProgram = KNOWN_PROGRAMS.get(name);
  const isPath = programText.includes("/") || (shell.dialect === "windows" && programText.includes("\\"));
  const shellFunction = shell.functions.get(programText);
  const functionOutput = shellFunction?.body.length
    ? callFunction(shell, shellFunction, args, call.cwd, call.input)
    : undefined;
  if (functionOutput && !knownProgram) return functionOutput;
  const loadedArgs = shellFunction ? undefined : findLoadsOfReadOnlyProgram(name, args);
  // A local script may only share a program's name, as git's `pre-commit` hook does.
  const isByName = !isPath || call.mayBePackage || knownProgram || loadedArgs;
  if (isByName || PROGRAM_IN_BIN.test(programText) || PROJECT_LAUNCHER.test(programText))
    withDepthLimit(context, () => {
      followImplicitLoads({ ...call, argv: [{ text: programText }, ...args] });
      return [];
    });
  if (programText.includes(UNKNOWN_PART) && !knownProgram && !loadedArgs) {
    // The program's name is computed. That is not reported if an argument is the script, as in `"$NODE" hook.js`, or in
    // PowerShell, where a variable on its own is only a value.
    const hasScript = watchArguments(call, args);
    followEmbeddedCommands(call, args);
    for (const text of guessRunners(call, args))
      withDepthLimit(context, () => followCommand({ ...call, argv: [{ text }, ...args] }));
    if (isPath || program.sourceWords)
      watchDynamicLoad(call, "load", { ...program, text: programText }, ANY_SCRIPT_LANGUAGE);
    else if (!hasScript && shell.dialect === "posix") watchDynamicLoad(call, "command", program);
    return [UNKNOWN_TEXT];
  }
  const isLocal = followLocalProgram(
    call,
    programText,
    isPath,
    knownProgram !== undefined || (loadedArgs !== undefined && isInPackageFolder(`/${programText}`)),
  );
  if (loadedArgs && (!isLocal || isInPackageFolder(`/${programText}`))) {
    recordReadOnlyUse(shell, args);
    if (BUNDLERS.has(name) || name === "bun") recordBundles(call);
    watchMentionedFiles(call, loadedArgs);
    return predictOutput(name, call);
  }
  if (knownProgram) return withDepthLimit(context, () => followKnownProgram(name, knownProgram, call));
  if (isLocal) {
    followCommandLists(call, args);
    followEntryPoint(call, programText);
    return [UNKNOWN_TEXT];
  }
  followUnknownProgram(call, call.argv);
  return predictOutput(name, call);
}

/** Guesses a computed program from its first argument: a package manager in `$PM run lint`, Python in `$PY -m tool`. */
function guessRunners(call: CommandCall, [first]: PartialText[]): string[] {
  const { context } = call.shell;
  const text = first?.text ?? "";
  if (text === "-m") return ["python"];
  if (text === "run" || (/^\w[\w:-]*$/.test(text) && hasPackageScript(call, text))) return ["yarn"];
  const path = text.includes("/") ? resolvePath(call, text) : undefined;
  return isResolved(path) && !isFile(context, path) && resolveJavascriptPath(context, path, false).length > 0
    ? ["node"]
    : [];
}

function followKnownProgram(name: string, program: KnownProgram, call: CommandCall): PartialText[] {
  switch (program.kind) {
    case "wrapper":
      return followWrapper(name, program, call);
    case "alias":
      return followCommand({ ...call, argv: [...program.expandsTo.map((text) => ({ text })), ...call.argv.slice(1)] });
    case "interpreter":
      return followInterpreter(program, call);
    case "package manager":
      return followPackageManager(name, call);
    case "script runner":
      return followScriptRunner(name, call);
    case "workspace runner":
      return followWorkspaceRunner(call);
    case "build tool":
      return followBuildTool(name, program.defaultFiles, call);
    case "source":
      return followSourceCommand(call);
    case "eval":
      return followEvalCommand(call);
    case "trap":
      return followEvalCommand({ ...call, argv: call.argv.slice(0, 2) });
    case "find":
      return followFind(call);
    case "run-parts":
      return followRunParts(call);
  }
}
