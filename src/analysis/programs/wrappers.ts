// Programs that run another command. Knowing one only finds that command sooner: the words before it are watched anyway.
// To add a wrapper, add a row to tables/known-programs.ts.

import { join } from "../../machine/paths.ts";
import { madeOf, SOME_TEXT, someOf, type Text, UNKNOWN } from "../base/partial-text.ts";
import { type Call, childOf } from "../context/shell-state.ts";
import { hole } from "../fallbacks/dynamic-loads.ts";
import { watchNamed } from "../fallbacks/mentioned-files.ts";
import { isFile, kindOf, namesIn } from "../files/file-queries.ts";
import { isKnown, pathOf } from "../files/resolve-path.ts";
import { runCode } from "../follow/follow-code.ts";
import { runFile } from "../follow/follow-file.ts";
import { languageByExtension } from "../languages.ts";
import { watchFolder } from "../neighbourhood.ts";
import type { Wrapper } from "../programs.ts";
import { setForAll } from "../shell/assignments.ts";
import { runPythonCommand } from "./deno-and-python-tasks.ts";
import { FOLDER_OPTIONS, optionAt } from "./options.ts";
import { runOwnProgram } from "./package-scripts.ts";
import { outputOf } from "./predict-output.ts";
import { runUnknown } from "./unknown-programs.ts";

/** The words with what is read put in place of a mark, or after them when there is none. */
function withItems(argv: Text[], mark: string | undefined, items: Text): Text[] {
  if (mark === undefined) return [...argv, items];
  return argv.map((word) =>
    word.text.includes(mark) ? madeOf(word.text.replaceAll(mark, items.text), [word, items]) : word,
  );
}

export function unwrap(name: string, wrapper: Wrapper, outer: Call): Text[] {
  const { valueOptions, verbs, runsPackages } = wrapper;
  const { recurse } = outer.shell.walk;
  const args = outer.argv.slice(1);
  let call = outer;
  let toSkip = wrapper.operandsBeforeCommand;
  let needsVerb = verbs.size > 0;
  let mark: string | undefined;
  for (let index = 0; index < args.length; index++) {
    const { option, value, width } = optionAt(args, index);
    const watchSoFar = (): unknown => watchNamed(call, args.slice(0, index));
    if (name === "command" && option.toLowerCase() === "-v") return args.slice(index + 1, index + 2);
    if (value && ((name === "env" && option === "-S") || (["npx", "flock"].includes(name) && option === "-c"))) {
      watchSoFar();
      watchNamed(call, args.slice(index + width));
      return runCode(call, value, "posix", args.slice(index + width));
    }
    if (name === "uv" && /^(?:-m|--module|--script|-s)$/.test(option)) {
      watchSoFar();
      const rest = [...(/^-+m/.test(option) ? [{ text: "-m" }] : []), ...args.slice(index + 1)];
      return recurse.followCommand({ ...call, argv: [{ text: "python" }, ...rest] });
    }
    if (name === "xargs" && /^(?:-[IJi]|--replace)/.test(option))
      mark = (/^-[IJ]$/.test(option) ? value?.text : option.slice(2)) ?? "";
    const isProject = verbs.has("run") && (option === "--project" || FOLDER_OPTIONS.has(option));
    const folder = FOLDER_OPTIONS.has(option) || isProject ? pathOf(call, value?.text ?? UNKNOWN) : undefined;
    if (isProject && folder !== undefined) watchFolder(call, folder, true);
    const isSource = verbs.has("run") && /^--(?:from|spec|with(?:-editable)?)$/.test(option);
    const source = isSource && /^[./~$]/.test(value?.text ?? "") ? pathOf(call, value?.text ?? "") : undefined;
    if (source !== undefined) watchFolder(call, source, true);
    if (FOLDER_OPTIONS.has(option) && folder === undefined)
      hole(call, "folder", { ...value, text: `${value?.text}/${UNKNOWN}` });
    if (FOLDER_OPTIONS.has(option)) call = { ...call, cwd: folder ?? call.cwd };
    const [, variable, text = ""] = /^([^-=\s][^=\s]*)=(.*)/s.exec(needsVerb ? "" : option) ?? [];
    if (variable !== undefined) {
      const values = [{ ...args[index], text }];
      call = { ...call, shell: childOf(call.shell) };
      call.shell.variables.set(variable, values);
      setForAll(call, variable, values);
    } else if (FOLDER_OPTIONS.has(option) || valueOptions.has(option) || isSource) index += width - 1;
    else if (option === "" || option.startsWith("-") || /^(?:\w+=|\/\w{1,4}$)/.test(option)) continue;
    else if (needsVerb && name === "uv" && option === "tool") continue;
    else if (needsVerb && !verbs.has(option)) break;
    else if (needsVerb) needsVerb = false;
    else if (toSkip-- <= 0) {
      const argv = args.slice(index);
      const mayBePackage = runsPackages && /^@?\w[\w:.-]*\/[^/]+$/.test(option) && !languageByExtension(option);
      watchSoFar();
      if (runsPackages) runOwnProgram(call, option);
      else if (verbs.has("run")) runPythonCommand(call, option);
      // After a long option that we have no row for, the word may be its value, and the command may come later.
      else if (args.slice(0, index).some((word) => /^--[\w-]+$/.test(word.text))) runLater(call, argv);
      if (name !== "xargs") return recurse.followCommand({ ...call, argv, mayBePackage });
      return recurse.followCommand({
        ...call,
        argv: withItems(argv, mark === undefined ? mark : mark.replace(/^replace=?/, "") || "{}", someOf(call.input)),
        input: [],
      });
    }
  }
  return runUnknown(call, call.argv);
}

function runLater(call: Call, argv: Text[]): void {
  const { recurse } = call.shell.walk;
  const path = argv.slice(1).findIndex(({ text }) => /^\.{0,2}\//.test(text));
  if (path !== -1 && path < 2) recurse.followCommand({ ...call, argv: argv.slice(path + 1) });
}

/** `find` only lists, but for the command that it is given to run on what it finds. */
export function runFind(call: Call): Text[] {
  const { recurse } = call.shell.walk;
  const output = outputOf("find", call);
  const [found = SOME_TEXT] = output;
  for (const [at, { text }] of call.argv.entries()) {
    if (!/^-(?:exec|ok)(?:dir)?$/.test(text)) continue;
    const rest = call.argv.slice(at + 1);
    const end = rest.findIndex((word) => word.text === ";" || word.text === "+");
    recurse.followCommand({ ...call, argv: withItems(end === -1 ? rest : rest.slice(0, end), "{}", found), input: [] });
  }
  return output;
}

/** `run-parts` runs each file in a folder. */
export function runParts(call: Call): Text[] {
  const { walk } = call.shell;
  for (const operand of call.argv.slice(1).filter(({ text }) => !text.startsWith("-"))) {
    const folder = pathOf(call, operand.text);
    if (folder === undefined) hole(call, "load", { ...operand, text: `${operand.text}/${UNKNOWN}` }, ["posix"]);
    if (!isKnown(folder) || kindOf(walk, folder) !== "folder") continue;
    const names = namesIn(walk, folder).filter((name) => !/^readme|\.(?:md|txt|log|json)$|^\./i.test(name));
    for (const path of names.map((name) => join(folder, name)))
      if (isFile(walk, path)) runFile(call, path, undefined, [], "mentioned");
  }
  return [SOME_TEXT];
}
