// Follows make, just and similar build tools. The build file is watched as a whole. For make and just, the recipes that
// the requested goals depend on are also followed as shell commands.

import { dirname } from "../../machine/paths.ts";
import { addRecipes, createRecipes, listGoalCommands } from "../../parsers/makefile.ts";
import { parseShell } from "../../parsers/shell/parser.ts";
import { type PartialText, UNKNOWN_PART, UNKNOWN_TEXT } from "../base/partial-text.ts";
import { getScriptSize } from "../context/budget.ts";
import { type CommandCall, createChildShell, readScriptArguments } from "../context/shell-state.ts";
import { spendSteps } from "../context/trace-context.ts";
import { watchDynamicLoad } from "../fallbacks/dynamic-loads.ts";
import { watchMentionedFiles } from "../fallbacks/mentioned-files.ts";
import { findNearestFile, getLeafNode, isFile, loadScript } from "../files/file-queries.ts";
import { expandGlob } from "../files/match-globs.ts";
import { isResolved, resolvePath } from "../files/resolve-path.ts";
import { followFile } from "../follow/follow-file.ts";
import { evaluateParsedShell } from "../shell/evaluate.ts";
import { followUnlessRepeated } from "../shell/repeated-calls.ts";
import { followOrReuseScript } from "../shell/shell-scripts.ts";
import { detectLanguageByExtension } from "../tables/languages.ts";
import { FOLDER_OPTIONS, readOption } from "../tables/options.ts";

const FILE_OPTIONS = ["-f", "--file", "--makefile", "--justfile", "--gulpfile"];

/** Reads a Makefile or justfile with the files that it includes, and follows the recipes for the goals in `args`. */
function followRecipes(call: CommandCall, path: string, isMake: boolean, args: PartialText[]): void {
  const { context } = call.shell;
  const script = loadScript(context, path);
  if (!script) return;
  const request = { script, path, dialect: "posix" as const, args };
  followUnlessRepeated(call.shell, request, `${script.real}\0${call.cwd}`, (callerShell, scriptCall) =>
    followOrReuseScript(callerShell, scriptCall, call.cwd, (shell) => {
      const goals = readScriptArguments(shell);
      const recipes = createRecipes(isMake);
      const where = { ...call, shell };
      const files = new Set([script]);
      for (const file of files) {
        if (spendSteps(context, getScriptSize(file) >> 3)) addRecipes(context.files.readSource(file), recipes);
        for (const includeText of new Set(recipes.includes.splice(0))) {
          if (!spendSteps(context, 1)) break;
          const includePattern = resolvePath(where, includeText);
          if (includePattern === undefined) watchDynamicLoad(where, "load", { text: includeText });
          // Skip `include .env`: such a file is not code, and may hold secrets.
          for (const includedPath of isResolved(includePattern) && !/\.env\b/.test(includeText)
            ? expandGlob(shell.context, includePattern)
            : []) {
            const included = loadScript(context, includedPath);
            if (!included || files.has(included)) continue;
            files.add(included);
            context.budget.addPart(getLeafNode(context, included, includedPath));
            followFile(where, includedPath, "other", [], "hashed");
          }
        }
      }
      const evaluateLine = (line: string, lineShell = shell): unknown =>
        context.budget.startNextItem() &&
        spendSteps(context, line.length >> 3) &&
        evaluateParsedShell(parseShell(line, "posix"), lineShell);
      // Evaluate the assignments twice, because a variable may refer to one that is defined later.
      for (const line of [...recipes.preamble, ...recipes.preamble]) evaluateLine(line);
      // Forget the assigned values. A list such as `SOURCES = a.js b.js` runs nothing unless a recipe uses it.
      shell.record.assignedValues.clear();
      for (const line of listGoalCommands(
        recipes,
        goals.map(({ text }) => text),
      ))
        if (!evaluateLine(line, createChildShell(shell))) break;
    }),
  );
}

/** Follows a command such as `make -C docs html`. Without a `-f` option, the first existing default file is used. */
export function followBuildTool(name: string, defaultFiles: string[], outerCall: CommandCall): PartialText[] {
  const { context } = outerCall.shell;
  const args = outerCall.argv.slice(1).flatMap((arg) => {
    // Split `-Cdocs` and `-fbuild.mk` into the option and its value.
    const joinedOption = /^(-[Cf])(.+)/s.exec(arg.text);
    return joinedOption ? joinedOption.slice(1).map((text) => ({ ...arg, text })) : [arg];
  });
  let call = outerCall;
  const [buildFiles, goals]: [string[], PartialText[]] = [[], []];
  for (let index = 0; index < args.length; index++) {
    const { option, value, width } = readOption(args, index);
    const isFileOption = value && FILE_OPTIONS.includes(option);
    const folder = value && FOLDER_OPTIONS.has(option) ? resolvePath(call, value.text) : call.cwd;
    if (folder === undefined) watchDynamicLoad(call, "folder", { ...value, text: `${value?.text}/${UNKNOWN_PART}` });
    call = { ...call, cwd: folder ?? call.cwd };
    if (isFileOption) buildFiles.push(value.text);
    if (isFileOption || FOLDER_OPTIONS.has(option)) index += width - 1;
    else if (!/^-|=/.test(option)) goals.push(args[index] ?? UNKNOWN_TEXT);
  }
  watchMentionedFiles(
    call,
    args.filter(({ text }) => !buildFiles.includes(text) && /[./]/.test(text)),
  );
  const findExisting = (names: string[]): string[] =>
    names
      .map((fileName) => resolvePath(call, fileName))
      .filter(isResolved)
      .filter((path) => isFile(context, path));
  const nearestJustfile = name === "just" ? findNearestFile(context, call.cwd, defaultFiles) : undefined;
  const paths =
    buildFiles.length > 0
      ? findExisting(buildFiles)
      : [...findExisting(defaultFiles), nearestJustfile ?? []].flat().slice(0, 1);
  for (const path of paths) {
    const language = detectLanguageByExtension(path);
    if (language) followFile(call, path, language, []);
    else followRecipes(name === "just" ? { ...call, cwd: dirname(path) } : call, path, name !== "just", goals);
  }
  return [UNKNOWN_TEXT];
}
