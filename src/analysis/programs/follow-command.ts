// Follows one simple command, such as `npm run lint`. The program's name decides what its arguments mean.
// To add a program, add a row to tables/known-programs.ts. The other files in this folder each handle one kind of row.

import { SOME_TEXT, type Text, UNKNOWN } from "../base/partial-text.ts";
import { type Call, noteRead } from "../context/shell-state.ts";
import { hole } from "../fallbacks/dynamic-loads.ts";
import { watchArguments, watchNamed } from "../fallbacks/mentioned-files.ts";
import { isFile } from "../files/file-queries.ts";
import { withToolVariables } from "../files/fill-variables.ts";
import { isKnown, pathOf } from "../files/resolve-path.ts";
import { isAmongPackages } from "../files/tracked-packages.ts";
import { runOrigin, watchSettings } from "../follow/follow-code.ts";
import { resolveJavascript } from "../modules/javascript-imports.ts";
import { KNOWN_PROGRAMS, type KnownProgram, programName } from "../programs.ts";
import { loadedByReader } from "../reading.ts";
import { callFunction } from "../shell/functions.ts";
import { nested } from "../state.ts";
import { runRecipe } from "./build-tools.ts";
import { loadUnasked } from "./implicit-loads.ts";
import { interpret } from "./interpreters.ts";
import { ANY_SCRIPT, runProgramFile } from "./local-programs.ts";
import { runPackageManager } from "./package-managers.ts";
import { hasPackageScript, runInWorkspaces, runScriptRunner } from "./package-scripts.ts";
import { outputOf } from "./predict-output.ts";
import { evaluateArguments, source } from "./source-and-eval.ts";
import { runInner, runUnknown } from "./unknown-programs.ts";
import { runFind, runParts, unwrap } from "./wrappers.ts";

/** Gives what the command may print. */
export function invoke(call: Call): Text[] {
  const { shell } = call;
  const { walk } = shell;
  const [program, ...args] = call.argv;
  if (!program) return [];
  watchSettings(shell, program);
  if (program.origin && program.text === UNKNOWN) {
    runOrigin(call, program, "posix");
    watchNamed(call, args);
    return [SOME_TEXT];
  }
  const written = withToolVariables(program.text, shell);
  const name = programName(written);
  const known = KNOWN_PROGRAMS.get(name);
  const isPath = written.includes("/") || (shell.dialect === "windows" && written.includes("\\"));
  const defined = shell.functions.get(written);
  const printed = defined?.body.length ? callFunction(shell, defined, args, call.cwd, call.input) : undefined;
  if (printed && !known) return printed;
  const loaded = defined ? undefined : loadedByReader(name, args);
  if (written.includes(UNKNOWN) && !known && !loaded) {
    // In `"$NODE" hook.js` the script is what runs. In PowerShell a lone variable is a value.
    const hasScript = watchArguments(call, args);
    runInner(call, args);
    for (const text of runnersFor(call, args)) nested(walk, () => invoke({ ...call, argv: [{ text }, ...args] }));
    if (isPath || program.from) hole(call, "load", { ...program, text: written }, ANY_SCRIPT);
    else if (!hasScript && shell.dialect === "posix") hole(call, "command", program);
    return [SOME_TEXT];
  }
  const isLocal = runProgramFile(
    call,
    written,
    isPath,
    known !== undefined || (loaded !== undefined && isAmongPackages(`/${written}`)),
  );
  if (loaded && (!isLocal || isAmongPackages(`/${written}`))) {
    noteRead(shell, args);
    watchNamed(call, loaded);
    return outputOf(name, call);
  }
  if (known)
    return nested(walk, () => {
      loadUnasked(name, call);
      return followKnownProgram(name, known, call);
    });
  if (isLocal) return [SOME_TEXT];
  loadUnasked(name, call);
  runUnknown(call, call.argv);
  return outputOf(name, call);
}

/** A computed program may be the runner that its arguments suit, as in `$PM run lint` and `"$PYTHON" -m tool`. */
function runnersFor(call: Call, [first]: Text[]): string[] {
  const { walk } = call.shell;
  const text = first?.text ?? "";
  if (text === "-m") return ["python"];
  if (text === "run" || (/^\w[\w:-]*$/.test(text) && hasPackageScript(call, text))) return ["yarn"];
  const path = text.includes("/") ? pathOf(call, text) : undefined;
  return isKnown(path) && !isFile(walk, path) && resolveJavascript(walk, path, false).length > 0 ? ["node"] : [];
}

function followKnownProgram(name: string, program: KnownProgram, call: Call): Text[] {
  switch (program.kind) {
    case "wrapper":
      return unwrap(name, program, call);
    case "alias":
      return invoke({ ...call, argv: [...program.expandsTo.map((text) => ({ text })), ...call.argv.slice(1)] });
    case "interpreter":
      return interpret(program, call);
    case "package manager":
      return runPackageManager(name, call);
    case "script runner":
      return runScriptRunner(name, call);
    case "workspace runner":
      return runInWorkspaces(call);
    case "build tool":
      return runRecipe(name, program.defaultFiles, call);
    case "source":
      return source(call);
    case "eval":
      return evaluateArguments(call);
    case "trap":
      return evaluateArguments({ ...call, argv: call.argv.slice(0, 2) });
    case "find":
      return runFind(call);
    case "run-parts":
      return runParts(call);
  }
}
