// Follows programs that run another command, such as `env`, `timeout`, `xargs`, `npx` and `find -exec`. Files named in
// a wrapper's own options are watched too. To add a wrapper, add a row to tables/known-programs.ts.

import { join } from "../../machine/paths.ts";
import { deriveText, deriveUnknownText, type PartialText, UNKNOWN_PART, UNKNOWN_TEXT } from "../base/partial-text.ts";
import { type CommandCall, createChildShell } from "../context/shell-state.ts";
import { watchDynamicLoad } from "../fallbacks/dynamic-loads.ts";
import { watchMentionedFiles } from "../fallbacks/mentioned-files.ts";
import { watchFolder } from "../fallbacks/watched-folders.ts";
import { getFileKind, isFile, listFolder } from "../files/file-queries.ts";
import { isResolved, resolvePath } from "../files/resolve-path.ts";
import { followCode } from "../follow/follow-code.ts";
import { followFile } from "../follow/follow-file.ts";
import { followExportedVariable } from "../shell/assignments.ts";
import type { Wrapper } from "../tables/known-programs.ts";
import { detectLanguageByExtension } from "../tables/languages.ts";
import { FOLDER_OPTIONS, readOption } from "../tables/options.ts";
import { followPyprojectCommand } from "./deno-and-python-tasks.ts";
import { followPackageBin } from "./package-scripts.ts";
import { predictOutput } from "./predict-output.ts";
import { followUnknownProgram } from "./unknown-programs.ts";

/** Builds the command that `xargs` or `find` runs: `items` replaces the placeholder (`{}`), or else is appended. */
function insertItems(argv: PartialText[], placeholder: string | undefined, items: PartialText): PartialText[] {
  if (placeholder === undefined) return [...argv, items];
  return argv.map((word) =>
    word.text.includes(placeholder) ? deriveText(word.text.replaceAll(placeholder, items.text), [word, items]) : word,
  );
}

/**
 * Skips a wrapper's own options and operands, and follows the command after them: `npm test` in `timeout 5 npm test`.
 */
export function followWrapper(name: string, wrapper: Wrapper, outerCall: CommandCall): PartialText[] {
  const { valueOptions, verbs, runsPackages } = wrapper;
  const { recurse } = outerCall.shell.context;
  const args = outerCall.argv.slice(1);
  let call = outerCall;
  let operandsToSkip = wrapper.operandsBeforeCommand;
  let needsVerb = verbs.size > 0;
  let placeholder: string | undefined;
  for (let index = 0; index < args.length; index++) {
    const { option, value, width } = readOption(args, index);
    const watchEarlierArgs = (): unknown => watchMentionedFiles(call, args.slice(0, index));
    // `command -v x` runs nothing. It only prints where `x` is.
    if (name === "command" && option.toLowerCase() === "-v") return args.slice(index + 1, index + 2);
    if (value && ((name === "env" && option === "-S") || (["npx", "flock"].includes(name) && option === "-c"))) {
      watchEarlierArgs();
      watchMentionedFiles(call, args.slice(index + width));
      return followCode(call, value, "posix", args.slice(index + width));
    }
    if (name === "uv" && /^(?:-m|--module|--script|-s)$/.test(option)) {
      watchEarlierArgs();
      const rest = [...(/^-+m/.test(option) ? [{ text: "-m" }] : []), ...args.slice(index + 1)];
      return recurse.followCommand({ ...call, argv: [{ text: "python" }, ...rest] });
    }
    if (name === "xargs" && /^(?:-[IJi]|--replace)/.test(option))
      placeholder = (/^-[IJ]$/.test(option) ? value?.text : option.slice(2)) ?? "";
    const isProjectOption = verbs.has("run") && (option === "--project" || FOLDER_OPTIONS.has(option));
    const folder =
      FOLDER_OPTIONS.has(option) || isProjectOption ? resolvePath(call, value?.text ?? UNKNOWN_PART) : undefined;
    if (isProjectOption && folder !== undefined) watchFolder(call, folder, true);
    const isSourceOption = verbs.has("run") && /^--(?:from|spec|with(?:-editable)?)$/.test(option);
    const sourceFolder =
      isSourceOption && /^[./~$]/.test(value?.text ?? "") ? resolvePath(call, value?.text ?? "") : undefined;
    if (sourceFolder !== undefined) watchFolder(call, sourceFolder, true);
    if (FOLDER_OPTIONS.has(option) && folder === undefined)
      watchDynamicLoad(call, "folder", { ...value, text: `${value?.text}/${UNKNOWN_PART}` });
    if (FOLDER_OPTIONS.has(option)) call = { ...call, cwd: folder ?? call.cwd };
    // Match an assignment before the command, as in `env NAME=value cmd`.
    const [, variable, text = ""] = /^([^-=\s][^=\s]*)=(.*)/s.exec(needsVerb ? "" : option) ?? [];
    if (variable !== undefined) {
      const values = [{ ...args[index], text }];
      call = { ...call, shell: createChildShell(call.shell) };
      call.shell.variables.set(variable, values);
      followExportedVariable(call, variable, values);
    } else if (FOLDER_OPTIONS.has(option) || valueOptions.has(option) || isSourceOption) index += width - 1;
    else if (option === "" || option.startsWith("-") || /^(?:\w+=|\/\w{1,4}$)/.test(option)) continue;
    else if (needsVerb && name === "uv" && option === "tool") continue;
    else if (needsVerb && !verbs.has(option)) break;
    else if (needsVerb) needsVerb = false;
    else if (operandsToSkip-- <= 0) {
      const argv = args.slice(index);
      // `@scope/name` and `user/repo` look like paths, but `npx` may fetch them as packages.
      const mayBePackage = runsPackages && /^@?\w[\w:.-]*\/[^/]+$/.test(option) && !detectLanguageByExtension(option);
      watchEarlierArgs();
      if (runsPackages) followPackageBin(call, option);
      else if (verbs.has("run")) followPyprojectCommand(call, option);
      // After an unknown long option, this word may be the option's value, and the real command may come later.
      else if (args.slice(0, index).some((word) => /^--[\w-]+$/.test(word.text))) followLaterPath(call, argv);
      if (name !== "xargs") return recurse.followCommand({ ...call, argv, mayBePackage });
      return recurse.followCommand({
        ...call,
        argv: insertItems(
          argv,
          placeholder === undefined ? placeholder : placeholder.replace(/^replace=?/, "") || "{}",
          deriveUnknownText(call.input),
        ),
        input: [],
      });
    }
  }
  return followUnknownProgram(call, call.argv);
}

/** Follows the command that starts at the second or third word, if that is a path such as `./x.sh`. */
function followLaterPath(call: CommandCall, argv: PartialText[]): void {
  const { recurse } = call.shell.context;
  const pathIndex = argv.slice(1).findIndex(({ text }) => /^\.{0,2}\//.test(text));
  if (pathIndex !== -1 && pathIndex < 2) recurse.followCommand({ ...call, argv: argv.slice(pathIndex + 1) });
}

/** Follows the commands after `-exec`, `-execdir`, `-ok` and `-okdir`. Otherwise `find` only lists files. */
export function followFind(call: CommandCall): PartialText[] {
  const { recurse } = call.shell.context;
  const output = predictOutput("find", call);
  const [found = UNKNOWN_TEXT] = output;
  for (const [index, { text }] of call.argv.entries()) {
    if (!/^-(?:exec|ok)(?:dir)?$/.test(text)) continue;
    const rest = call.argv.slice(index + 1);
    const end = rest.findIndex((word) => word.text === ";" || word.text === "+");
    recurse.followCommand({
      ...call,
      argv: insertItems(end === -1 ? rest : rest.slice(0, end), "{}", found),
      input: [],
    });
  }
  return output;
}

/** Follows `run-parts FOLDER`, which runs each file in the folder. Hidden files, docs and data files are skipped. */
export function followRunParts(call: CommandCall): PartialText[] {
  const { context } = call.shell;
  for (const operand of call.argv.slice(1).filter(({ text }) => !text.startsWith("-"))) {
    const folder = resolvePath(call, operand.text);
    if (folder === undefined)
      watchDynamicLoad(call, "load", { ...operand, text: `${operand.text}/${UNKNOWN_PART}` }, ["posix"]);
    if (!isResolved(folder) || getFileKind(context, folder) !== "folder") continue;
    const names = listFolder(context, folder).filter((name) => !/^readme|\.(?:md|txt|log|json)$|^\./i.test(name));
    for (const path of names.map((name) => join(folder, name)))
      if (isFile(context, path)) followFile(call, path, undefined, [], "mentioned");
  }
  return [UNKNOWN_TEXT];
}
