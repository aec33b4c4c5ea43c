// An interpreter's arguments: options, then inline code, a module, a script, or whatever comes on standard input.

import { runCode, runFile, runOrigin } from "./follow.ts";
import { resolveJavascript } from "./imports.ts";
import { optionAt, runFirstScript } from "./invoke.ts";
import { isFile, kindOf } from "./loading.ts";
import { followImports } from "./modules.ts";
import { runPackageScript } from "./package-scripts.ts";
import { isConcrete, matching, pathOf } from "./paths.ts";
import { type Interpreter, programName } from "./programs.ts";
import { type Call, noteComputed, observe, SOME_TEXT, type Text, UNKNOWN } from "./state.ts";

export function interpret(interpreter: Interpreter, outer: Call): Text[] {
  const { language, inline, preload, valued, verbs } = interpreter;
  const isWindows = language === "windows";
  const call: Call = isWindows ? { ...outer, shell: { ...outer.shell, dialect: "windows" } } : outer;
  const args = call.argv.slice(1);
  const needsVerb = language === "other" && verbs.size > 0 && programName(call.argv[0]?.text ?? "") !== "dotnet";
  if (needsVerb && !verbs.has(args[0]?.text ?? "")) return [SOME_TEXT];
  let afterOption = false;
  for (let index = 0; index < args.length; index++) {
    const { option: written, value, width } = optionAt(args, index);
    const option = isWindows ? written.toLowerCase() : written;
    // Shells bundle their options, as in `bash -lc` and `bash -euo pipefail`.
    const bundled = language === "posix" && /^-[a-zA-Z]+$/.test(option);
    const rest = (): Text[] => args.slice(index + width);
    if (value && (inline.has(option) || (bundled && option.includes("c")))) {
      // A shell's use of its arguments is followed. Other inline code may be a shim.
      if (!isWindows && language !== "posix") runFirstScript(call, rest());
      if (!isWindows) return runCode(call, value, language, rest().slice(1));
      const words = [value, ...rest()].map(({ text }, _at, all) =>
        text.includes(" ") && all.length > 1 ? `"${text}"` : text,
      );
      return runCode(call, { ...value, text: words.join(" ") }, language, []);
    }
    if (isWindows && option.length > 1 && ("-encodedcommand".startsWith(option) || option === "-ec") && value) {
      observe(call.shell, "decode", call.shell.path);
      return runCode(call, { text: Buffer.from(value.text, "base64").toString("utf16le") }, language, []);
    }
    if (value && language === "python" && option === "-m") {
      followImports(call, "python", { specifiers: [value.text, `${value.text}.__main__`], computed: false });
      return [SOME_TEXT];
    }
    if (value && language === "javascript" && option === "--run") return runPackageScript(call, value.text, rest());
    if (option === "-" || option === "/dev/stdin" || (bundled && option.includes("s"))) break;
    if (value && preload.has(option)) runOperand(interpreter, call, value, [], false);
    if (preload.has(option) || valued.has(option) || (bundled && option.endsWith("o"))) index += width - 1;
    else if (option.startsWith("-") || (isWindows && /^\/\w(?::\w+)?$/.test(option))) afterOption = width === 2;
    else if (!verbs.has(option)) {
      // After an option we have no row for, a word that names no file may be that option's value.
      const mayBeValue = afterOption && !option.includes("/") && !option.includes(".");
      const ran = runOperand(interpreter, call, args[index] ?? SOME_TEXT, args.slice(index + 1), !mayBeValue);
      if (ran || !mayBeValue) return [SOME_TEXT];
      afterOption = false;
    }
  }
  for (const input of call.input) runCode(call, input, language, []);
  return [SOME_TEXT];
}

/** Follows the script that an operand names, and says whether there was one. */
function runOperand({ language }: Interpreter, call: Call, operand: Text, args: Text[], isExpected: boolean): boolean {
  const { walk } = call.shell;
  if (operand.origin && operand.text === UNKNOWN) {
    runOrigin(call, operand, language);
    return true;
  }
  if (/^[a-z]{3,}:/.test(operand.text) && !operand.text.startsWith("file:")) return true;
  const written = pathOf(call, operand.text.replace(/^file:\/\//, ""));
  if (written === undefined) noteComputed(call.shell);
  if (!isConcrete(written)) return isExpected;
  const [path = written] = matching(call.shell, written);
  const candidates = language === "javascript" ? resolveJavascript(walk, path, false) : [path, `${path}/__main__.py`];
  const found = candidates.find((candidate) => isFile(walk, candidate));
  if (found || (isExpected && kindOf(walk, path) !== "folder")) runFile(call, found ?? path, language, args);
  return found !== undefined;
}
