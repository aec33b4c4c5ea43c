// Follows an interpreter such as `bash`, `node` or `python`. After its options, the code to run is either inline
// (`-c`), a module (`-m`), a script, or standard input.

import { extension, join } from "../../machine/paths.ts";
import { type PartialText, UNKNOWN_PART, UNKNOWN_TEXT } from "../base/partial-text.ts";
import { addObservation, addUnresolvedLoad, type CommandCall } from "../context/shell-state.ts";
import { watchDynamicLoad } from "../fallbacks/dynamic-loads.ts";
import { watchArguments, watchMentionedFiles } from "../fallbacks/mentioned-files.ts";
import { watchFolder } from "../fallbacks/watched-folders.ts";
import { getFileKind, isFile } from "../files/file-queries.ts";
import { expandGlob } from "../files/match-globs.ts";
import { isResolved, resolvePath } from "../files/resolve-path.ts";
import { findOnPath } from "../files/search-paths.ts";
import { followCode, followCodeOrigin, watchConfiguredVariables } from "../follow/follow-code.ts";
import { followFile } from "../follow/follow-file.ts";
import { followImports } from "../modules/follow-modules.ts";
import { followGoPackage } from "../modules/go.ts";
import { followImportMaps } from "../modules/import-maps.ts";
import { resolveJavascriptPath } from "../modules/javascript-imports.ts";
import { followOtherLanguageImport } from "../modules/other-languages.ts";
import { type Interpreter, isEncodedCommandOption, normalizeProgramName } from "../tables/known-programs.ts";
import { isNamedLikeData } from "../tables/languages.ts";
import { readOption } from "../tables/options.ts";
import { PROJECT_LAUNCHER } from "../tables/program-loads.ts";
import { findLoadsOfReadOnlyProgram } from "../tables/read-only-programs.ts";
import { followDenoTask } from "./deno-and-python-tasks.ts";
import { followImplicitLoads } from "./implicit-loads.ts";
import { watchIfCwdUnknown } from "./local-programs.ts";
import { followPackageScript } from "./package-scripts.ts";
import { followUnknownProgram } from "./unknown-programs.ts";

const INSTALLED_PROGRAM = /(?:node_modules\/(?:\.bin\/)?|vendor\/bin\/)((?:@[\w-]+\/)?[\w-]+)/;

/** Makes Python's `-c` or `-m` a separate argument: both `-um tool` and `-mtool` become `-m tool`. */
function splitPythonOptions(args: PartialText[]): PartialText[] {
  // Find the first `-c`, `-m` or script name, skipping `-W` and `-X` and their values.
  const optionIndex = args.findIndex(
    ({ text }, index) =>
      /^-[a-zA-Z]*[cm]|^[^-]/.test(text) && !/^-[WX]/.test(text) && !/^-[WX]$/.test(args[index - 1]?.text ?? ""),
  );
  // The letters in the first brackets are Python's options that take no value.
  const [, letter, value] = /^-[bBdEiIOPqRsSuvx]*([cm])(.*)/s.exec(args[optionIndex]?.text ?? "") ?? [];
  if (!letter) return args;
  return args.toSpliced(
    optionIndex,
    1,
    { text: `-${letter}` },
    ...(value ? [{ ...args[optionIndex], text: value }] : []),
  );
}

export function followInterpreter(interpreter: Interpreter, outerCall: CommandCall): PartialText[] {
  const { language, codeOptions, preloadOptions, valueOptions, verbs } = interpreter;
  const isWindows = language === "windows";
  const call: CommandCall = isWindows ? { ...outerCall, shell: { ...outerCall.shell, dialect: "windows" } } : outerCall;
  const name = normalizeProgramName(call.argv[0]?.text ?? "");
  const args = language === "python" ? splitPythonOptions(call.argv.slice(1)) : call.argv.slice(1);
  const needsVerb = language === "other" && verbs.size > 0 && name !== "dotnet";
  if (needsVerb && !verbs.has(args[0]?.text ?? "")) return followUnknownProgram(call, call.argv);
  if (name === "deno") followImportMaps(call);
  if (name === "deno" && args[0]?.text === "task")
    return followDenoTask(call, args.slice(1))
      ? followUnknownProgram(call, args)
      : followPackageScript(call, args.at(1)?.text ?? "", args.slice(2));
  const libraryFolders: string[] = [];
  let isAfterOption = false;
  let isSyntaxCheck = false;
  for (let index = 0; index < args.length; index++) {
    const { option: rawOption, value, width } = readOption(args, index);
    const word = args[index] ?? UNKNOWN_TEXT;
    const option = isWindows ? rawOption.toLowerCase() : rawOption;
    // Shells accept several option letters in one word, as in `bash -lc` and `bash -euo pipefail`.
    const isOptionGroup = language === "posix" && /^-[a-zA-Z]+$/.test(option);
    const remainingArgs = (): PartialText[] => args.slice(index + width);
    watchConfiguredVariables(call.shell, word);
    if (
      value &&
      (codeOptions.has(option) || (isOptionGroup && option.includes("c")) || isGroupedCodeOption(language, option))
    ) {
      if (!isWindows) watchArguments(call, remainingArgs());
      // Node keeps reading options after the code, as in `node -e '...' -r ./x.js`.
      if (language === "javascript" && remainingArgs()[0]?.text.startsWith("-"))
        followInterpreter(interpreter, { ...call, argv: [...call.argv.slice(0, 1), ...remainingArgs()], input: [] });
      if (!isWindows) return followCode(call, value, language, remainingArgs().slice(1));
      const words = [value, ...remainingArgs()].map(({ text }, _index, allWords) =>
        text.includes(" ") && allWords.length > 1 ? `"${text}"` : text,
      );
      return followCode(call, { ...value, text: words.join(" ") }, language, []);
    }
    // The value of `-EncodedCommand` is UTF-16 text in base64.
    if (isWindows && isEncodedCommandOption(option) && value) {
      addObservation(call.shell, "decode", call.shell.path);
      return followCode(call, { text: Buffer.from(value.text, "base64").toString("utf16le") }, language, []);
    }
    if (value && language === "python" && option === "-m") return followPythonModule(call, value, remainingArgs());
    if (value && language === "javascript" && option === "--run")
      return followPackageScript(call, value.text, remainingArgs());
    if (option === "-" || option === "/dev/stdin" || (isOptionGroup && option.includes("s"))) {
      watchMentionedFiles(call, args.slice(index + 1));
      break;
    }
    if (option.startsWith("-")) {
      // `sh -n` and `node --check` only check a script's syntax, and do not run it.
      isSyntaxCheck ||=
        language === "posix"
          ? isOptionGroup && option.includes("n")
          : name === "node" && /^(?:-c|--check)$/.test(option);
      if (option === "--test") addUnresolvedLoad(call.shell, "runs tests, which are not watched");
      if (language === "other") followLibraryOption(call, name, option, value, libraryFolders);
      if (!preloadOptions.has(option))
        watchMentionedFiles(call, [word, ...(valueOptions.has(option) && !isSyntaxCheck && value ? [value] : [])]);
    }
    if (value && preloadOptions.has(option)) followScriptOperand(interpreter, { ...call, input: [] }, value, [], false);
    if (
      preloadOptions.has(option) ||
      (valueOptions.has(option) && !(isSyntaxCheck && option === "-c")) ||
      (isOptionGroup && option.endsWith("o"))
    )
      index += width - 1;
    else if (option.startsWith("-") || (isWindows && /^\/\w(?::\w+)?$/.test(option))) isAfterOption = width === 2;
    else if (isSyntaxCheck) {
      for (const { text } of args.slice(index)) call.shell.record.readOnlyWords.add(text);
      return [UNKNOWN_TEXT];
    } else if (!verbs.has(option)) {
      // After an unknown option, a word that does not look like a file name may be that option's value.
      const mayBeValue = isAfterOption && !option.includes("/") && !option.includes(".");
      const isScript = followScriptOperand(interpreter, call, word, args.slice(index + 1), !mayBeValue);
      if (isScript || !mayBeValue) return [UNKNOWN_TEXT];
      isAfterOption = false;
    }
  }
  for (const input of isSyntaxCheck ? [] : call.input) followCode(call, input, language, []);
  return [UNKNOWN_TEXT];
}

/** Whether an option combines `-e` with other letters, as in `perl -ne` and `node -pe`. */
function isGroupedCodeOption(language: Interpreter["language"], option: string): boolean {
  return language === "other" ? /^-[0alnpw]+e$/.test(option) : language === "javascript" && option === "-pe";
}

/**
 * Follows an option of Perl, Ruby or Lua that adds a library folder (`-Ilib`) or loads a module (`-MName`, `-r name`).
 */
function followLibraryOption(
  call: CommandCall,
  name: string,
  option: string,
  next: PartialText | undefined,
  libraryFolders: string[],
): void {
  const [, letter, attachedValue] = /^-([IMmrl])([^=]*)/.exec(option) ?? [];
  const value = attachedValue || next?.text;
  if (!letter || value === undefined) return;
  const folder = letter === "I" ? resolvePath(call, value) : undefined;
  if (letter !== "I") followOtherLanguageImport(call, value, name, libraryFolders);
  else if (isResolved(folder) && libraryFolders.push(folder)) watchFolder(call, folder);
}

/** Follows `python -m NAME`. A local module is followed as code. An installed one is treated like any other program. */
function followPythonModule(call: CommandCall, module: PartialText, args: PartialText[]): PartialText[] {
  const { context } = call.shell;
  followImports(call, "python", { specifiers: [module.text, `${module.text}.__main__`], computed: false });
  const path = module.text.replaceAll(".", "/");
  watchConfiguredVariables(call.shell, module);
  if (path.includes(UNKNOWN_PART)) watchDynamicLoad(call, "load", { ...module, text: `./${path}.py` }, ["python"]);
  const folders = [path, `src/${path}`].map((candidate) => resolvePath(call, candidate)).filter(isResolved);
  const [isInCwd, isInSrc] = folders.map(
    (folder) => isFile(context, join(folder, "__main__.py")) || isFile(context, `${folder}.py`),
  );
  // A project with a `src/` layout is installed from that folder, so its modules can be imported from there.
  if (isInSrc && !isInCwd)
    followImports({ ...call, cwd: join(call.cwd, "src") }, "python", {
      specifiers: [module.text, `${module.text}.__main__`],
      computed: false,
    });
  for (const folder of folders) if (isFile(context, join(folder, "__main__.py"))) watchFolder(call, folder, true);
  const isReadOnlyProgram = !isInCwd && findLoadsOfReadOnlyProgram(module.text, args) !== undefined;
  if (!isReadOnlyProgram && !isInCwd) followImplicitLoads({ ...call, argv: [module, ...args] });
  return isReadOnlyProgram
    ? context.recurse.followCommand({ ...call, argv: [module, ...args] })
    : followUnknownProgram(call, [module, ...args]);
}

/**
 * Follows the script that an operand names. Returns true if the operand was taken as the script. `mustBeScript` is
 * false if the operand may be something else, such as an option's value, so that a missing file is not reported.
 */
function followScriptOperand(
  { language }: Interpreter,
  call: CommandCall,
  operand: PartialText,
  args: PartialText[],
  mustBeScript: boolean,
): boolean {
  const { context } = call.shell;
  const watchRest = (): true => {
    watchArguments(call, args);
    return true;
  };
  if (operand.origin && operand.text === UNKNOWN_PART) {
    followCodeOrigin(call, operand, language);
    return watchRest();
  }
  // A specifier such as `https://...` or `npm:name` is not a local file.
  if (/^[a-z]{3,}:/.test(operand.text) && !operand.text.startsWith("file:")) return watchRest();
  // The script may be a program in the table, as in `node node_modules/eslint/bin/eslint.js` or `php composer.phar`.
  const [, program] = INSTALLED_PROGRAM.exec(operand.text) ?? PROJECT_LAUNCHER.exec(operand.text) ?? [];
  if (program !== undefined) followImplicitLoads({ ...call, argv: [{ text: program }, ...args] });
  const scriptPath = resolvePath(call, operand.text.replace(/^file:\/\//, ""));
  if (scriptPath === undefined) watchDynamicLoad(call, "load", operand, [language]);
  else if (mustBeScript) watchIfCwdUnknown(call, operand.text);
  // Bash looks on PATH for a script that is not in the current folder.
  if (language === "posix" && !operand.text.includes("/"))
    for (const path of findOnPath(call, operand.text)) followFile(call, path, language, args);
  if (!isResolved(scriptPath)) return mustBeScript && watchRest();
  let isFound = false;
  const matches = expandGlob(context, scriptPath);
  // In `sh dir/*`, only the first match is the script. A loop may run each match in turn, though, so follow the others
  // too, except for data files whose extension the pattern does not name.
  const mayBeScript = (path: string, index: number): boolean =>
    index === 0 || !isNamedLikeData(path) || extension(scriptPath) === extension(path);
  for (const path of matches.filter(mayBeScript)) {
    const candidates =
      language === "javascript" ? resolveJavascriptPath(context, path, false) : [path, `${path}/__main__.py`];
    const found = candidates.find((candidate) => isFile(context, candidate));
    const isFolder = getFileKind(context, path) === "folder" || path.endsWith("/...");
    if (found || (mustBeScript && !isFolder)) followFile(call, found ?? path, language, args);
    else if (mustBeScript && watchRest()) {
      if (normalizeProgramName(call.argv[0]?.text ?? "") === "go") followGoPackage(call, path.replace(/\/\.\.\.$/, ""));
      else watchFolder(call, path, true);
    }
    isFound ||= found !== undefined;
  }
  return isFound;
}
