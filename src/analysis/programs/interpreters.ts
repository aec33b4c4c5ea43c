// An interpreter's arguments: options, then inline code, a module, a script, or whatever comes on standard input.

import { extension, join } from "../../machine/paths.ts";
import { type PartialText, UNKNOWN_PART, UNKNOWN_TEXT } from "../base/partial-text.ts";
import { addObservation, addUnresolvedLoad, type CommandCall } from "../context/shell-state.ts";
import { watchDynamicLoad } from "../fallbacks/dynamic-loads.ts";
import { watchArguments, watchMentionedFiles } from "../fallbacks/mentioned-files.ts";
import { getFileKind, isFile } from "../files/file-queries.ts";
import { expandGlob } from "../files/match-globs.ts";
import { isResolved, resolvePath } from "../files/resolve-path.ts";
import { findOnPath } from "../files/search-paths.ts";
import { followCode, followCodeOrigin, watchConfiguredVariables } from "../follow/follow-code.ts";
import { followFile } from "../follow/follow-file.ts";
import { isNamedLikeData } from "../languages.ts";
import { followImports } from "../modules/follow-modules.ts";
import { followGoPackage } from "../modules/go.ts";
import { resolveJavascriptPath } from "../modules/javascript-imports.ts";
import { followOtherLanguageImport } from "../modules/other-languages.ts";
import { watchFolder } from "../neighbourhood.ts";
import { type Interpreter, programName } from "../programs.ts";
import { findLoadsOfReadOnlyProgram } from "../reading.ts";
import { followDenoTask } from "./deno-and-python-tasks.ts";
import { watchIfCwdUnknown } from "./local-programs.ts";
import { readOption } from "./options.ts";
import { followPackageScript } from "./package-scripts.ts";
import { followUnknownProgram } from "./unknown-programs.ts";

/** Python's options may be bundled, and joined to their value: `-um tool`, `-mtool`. */
function unbundled(args: PartialText[]): PartialText[] {
  const at = args.findIndex(
    ({ text }, index) =>
      /^-[a-zA-Z]*[cm]|^[^-]/.test(text) && !/^-[WX]/.test(text) && !/^-[WX]$/.test(args[index - 1]?.text ?? ""),
  );
  const [, letter, value] = /^-[bBdEiIOPqRsSuvx]*([cm])(.*)/s.exec(args[at]?.text ?? "") ?? [];
  if (!letter) return args;
  return args.toSpliced(at, 1, { text: `-${letter}` }, ...(value ? [{ ...args[at], text: value }] : []));
}

export function followInterpreter(interpreter: Interpreter, outer: CommandCall): PartialText[] {
  const { language, codeOptions, preloadOptions, valueOptions, verbs } = interpreter;
  const isWindows = language === "windows";
  const call: CommandCall = isWindows ? { ...outer, shell: { ...outer.shell, dialect: "windows" } } : outer;
  const name = programName(call.argv[0]?.text ?? "");
  const args = language === "python" ? unbundled(call.argv.slice(1)) : call.argv.slice(1);
  const needsVerb = language === "other" && verbs.size > 0 && name !== "dotnet";
  if (needsVerb && !verbs.has(args[0]?.text ?? "")) return followUnknownProgram(call, call.argv);
  if (name === "deno" && args[0]?.text === "task")
    return followDenoTask(call, args.slice(1))
      ? followUnknownProgram(call, args)
      : followPackageScript(call, args.at(1)?.text ?? "", args.slice(2));
  const libraries: string[] = [];
  let afterOption = false;
  let onlyChecks = false;
  for (let index = 0; index < args.length; index++) {
    const { option: written, value, width } = readOption(args, index);
    const word = args[index] ?? UNKNOWN_TEXT;
    const option = isWindows ? written.toLowerCase() : written;
    // Shells bundle their options, as in `bash -lc` and `bash -euo pipefail`.
    const bundled = language === "posix" && /^-[a-zA-Z]+$/.test(option);
    const rest = (): PartialText[] => args.slice(index + width);
    watchConfiguredVariables(call.shell, word);
    if (value && (codeOptions.has(option) || (bundled && option.includes("c")) || isBundledInline(language, option))) {
      if (!isWindows) watchArguments(call, rest());
      // Node goes on reading options after the code.
      if (language === "javascript" && rest()[0]?.text.startsWith("-"))
        followInterpreter(interpreter, { ...call, argv: [...call.argv.slice(0, 1), ...rest()], input: [] });
      if (!isWindows) return followCode(call, value, language, rest().slice(1));
      const words = [value, ...rest()].map(({ text }, _at, all) =>
        text.includes(" ") && all.length > 1 ? `"${text}"` : text,
      );
      return followCode(call, { ...value, text: words.join(" ") }, language, []);
    }
    if (isWindows && option.length > 1 && ("-encodedcommand".startsWith(option) || option === "-ec") && value) {
      addObservation(call.shell, "decode", call.shell.path);
      return followCode(call, { text: Buffer.from(value.text, "base64").toString("utf16le") }, language, []);
    }
    if (value && language === "python" && option === "-m") return runModule(call, value, rest());
    if (value && language === "javascript" && option === "--run") return followPackageScript(call, value.text, rest());
    if (option === "-" || option === "/dev/stdin" || (bundled && option.includes("s"))) {
      watchMentionedFiles(call, args.slice(index + 1));
      break;
    }
    if (option.startsWith("-")) {
      onlyChecks ||=
        language === "posix" ? bundled && option.includes("n") : name === "node" && /^(?:-c|--check)$/.test(option);
      if (option === "--test") addUnresolvedLoad(call.shell, "runs tests, which are not watched");
      if (language === "other") loadOption(call, name, option, value, libraries);
      if (!preloadOptions.has(option))
        watchMentionedFiles(call, [word, ...(valueOptions.has(option) && !onlyChecks && value ? [value] : [])]);
    }
    if (value && preloadOptions.has(option)) runOperand(interpreter, { ...call, input: [] }, value, [], false);
    if (
      preloadOptions.has(option) ||
      (valueOptions.has(option) && !(onlyChecks && option === "-c")) ||
      (bundled && option.endsWith("o"))
    )
      index += width - 1;
    else if (option.startsWith("-") || (isWindows && /^\/\w(?::\w+)?$/.test(option))) afterOption = width === 2;
    else if (onlyChecks) {
      for (const { text } of args.slice(index)) call.shell.record.read.add(text);
      return [UNKNOWN_TEXT];
    } else if (!verbs.has(option)) {
      // After an option we have no row for, a word that names no file may be that option's value.
      const mayBeValue = afterOption && !option.includes("/") && !option.includes(".");
      const ran = runOperand(interpreter, call, word, args.slice(index + 1), !mayBeValue);
      if (ran || !mayBeValue) return [UNKNOWN_TEXT];
      afterOption = false;
    }
  }
  for (const input of onlyChecks ? [] : call.input) followCode(call, input, language, []);
  return [UNKNOWN_TEXT];
}

/** As in `perl -ne` and `node -pe`. */
function isBundledInline(language: Interpreter["language"], option: string): boolean {
  return language === "other" ? /^-[0alnpw]+e$/.test(option) : language === "javascript" && option === "-pe";
}

/** `-Ilib`, and `-MModule` or `-r module`. */
function loadOption(
  call: CommandCall,
  name: string,
  option: string,
  next: PartialText | undefined,
  libraries: string[],
): void {
  const [, letter, joined] = /^-([IMmrl])([^=]*)/.exec(option) ?? [];
  const value = joined || next?.text;
  if (!letter || value === undefined) return;
  const folder = letter === "I" ? resolvePath(call, value) : undefined;
  if (letter !== "I") followOtherLanguageImport(call, value, name, libraries);
  else if (isResolved(folder) && libraries.push(folder)) watchFolder(call, folder);
}

/** `python -m`: a local module or package, or an installed one, which is a program like any other. */
function runModule(call: CommandCall, module: PartialText, args: PartialText[]): PartialText[] {
  const { context } = call.shell;
  followImports(call, "python", { specifiers: [module.text, `${module.text}.__main__`], computed: false });
  const path = module.text.replaceAll(".", "/");
  watchConfiguredVariables(call.shell, module);
  if (path.includes(UNKNOWN_PART)) watchDynamicLoad(call, "load", { ...module, text: `./${path}.py` }, ["python"]);
  const folders = [path, `src/${path}`].map((one) => resolvePath(call, one)).filter(isResolved);
  const [here, inSources] = folders.map(
    (folder) => isFile(context, join(folder, "__main__.py")) || isFile(context, `${folder}.py`),
  );
  // A project that is laid out so is installed from there.
  if (inSources && !here)
    followImports({ ...call, cwd: join(call.cwd, "src") }, "python", {
      specifiers: [module.text, `${module.text}.__main__`],
      computed: false,
    });
  for (const folder of folders) if (isFile(context, join(folder, "__main__.py"))) watchFolder(call, folder, true);
  const isReader = !here && findLoadsOfReadOnlyProgram(module.text, args) !== undefined;
  return isReader
    ? context.recurse.followCommand({ ...call, argv: [module, ...args] })
    : followUnknownProgram(call, [module, ...args]);
}

/** Follows the script that an operand names, and says whether there was one. */
function runOperand(
  { language }: Interpreter,
  call: CommandCall,
  operand: PartialText,
  args: PartialText[],
  isExpected: boolean,
): boolean {
  const { context } = call.shell;
  const watchRest = (): true => {
    watchMentionedFiles(call, [...args, ...call.input]);
    return true;
  };
  if (operand.origin && operand.text === UNKNOWN_PART) {
    followCodeOrigin(call, operand, language);
    return watchRest();
  }
  if (/^[a-z]{3,}:/.test(operand.text) && !operand.text.startsWith("file:")) return watchRest();
  const written = resolvePath(call, operand.text.replace(/^file:\/\//, ""));
  if (written === undefined) watchDynamicLoad(call, "load", operand, [language]);
  else if (isExpected) watchIfCwdUnknown(call, operand.text);
  // Bash looks on PATH for a script that is not in the current folder.
  if (language === "posix" && !operand.text.includes("/"))
    for (const path of findOnPath(call, operand.text)) followFile(call, path, language, args);
  if (!isResolved(written)) return isExpected && watchRest();
  let isFound = false;
  const matches = expandGlob(context, written);
  // Only the first match of a pattern is the script, and the rest are its arguments. But a loop may give them one by one.
  const isScript = (path: string, at: number): boolean =>
    at === 0 || !isNamedLikeData(path) || extension(written) === extension(path);
  for (const path of matches.filter(isScript)) {
    const candidates =
      language === "javascript" ? resolveJavascriptPath(context, path, false) : [path, `${path}/__main__.py`];
    const found = candidates.find((candidate) => isFile(context, candidate));
    const isFolder = getFileKind(context, path) === "folder" || path.endsWith("/...");
    if (found || (isExpected && !isFolder)) followFile(call, found ?? path, language, args);
    else if (isExpected && watchRest()) {
      if (programName(call.argv[0]?.text ?? "") === "go") followGoPackage(call, path.replace(/\/\.\.\.$/, ""));
      else watchFolder(call, path, true);
    }
    isFound ||= found !== undefined;
  }
  return isFound;
}
