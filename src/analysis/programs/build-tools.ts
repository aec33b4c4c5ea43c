// Make, just and their like: the file is watched whole, and the recipes that the goals lead to are followed.

import { dirname } from "../../machine/paths.ts";
import { addRecipes, commandsFor, noRecipes } from "../../parsers/recipes.ts";
import { parseShell } from "../../parsers/shell/parser.ts";
import { SOME_TEXT, type Text, UNKNOWN } from "../base/partial-text.ts";
import { sizeOf } from "../context/budget.ts";
import { argumentsOf, type Call, childOf } from "../context/shell-state.ts";
import { hole } from "../fallbacks/dynamic-loads.ts";
import { watchNamed } from "../fallbacks/mentioned-files.ts";
import { endAt, isFile, load, nearest } from "../files/file-queries.ts";
import { matching } from "../files/match-globs.ts";
import { isKnown, pathOf } from "../files/resolve-path.ts";
import { runFile } from "../follow/follow-file.ts";
import { languageByExtension } from "../languages.ts";
import { evaluateParsed } from "../shell/evaluate.ts";
import { unlessRepeated } from "../shell/repeated-calls.ts";
import { visitOnce } from "../shell/shell-scripts.ts";
import { spend } from "../state.ts";
import { FOLDER_OPTIONS, optionAt } from "./options.ts";

const FILE_OPTIONS = ["-f", "--file", "--makefile", "--justfile", "--gulpfile"];

function followRecipes(call: Call, path: string, isMake: boolean, args: Text[]): void {
  const { walk } = call.shell;
  const script = load(walk, path);
  if (!script) return;
  const called = { script, path, dialect: "posix" as const, args };
  unlessRepeated(call.shell, called, `${script.real}\0${call.cwd}`, (from, one) =>
    visitOnce(from, one, call.cwd, (shell) => {
      const goals = argumentsOf(shell);
      const recipes = noRecipes(isMake);
      const place = { ...call, shell };
      const files = new Set([script]);
      for (const file of files) {
        if (spend(walk, sizeOf(file) >> 3)) addRecipes(walk.files.text(file), recipes);
        for (const written of new Set(recipes.includes.splice(0))) {
          if (!spend(walk, 1)) break;
          const named = pathOf(place, written);
          if (named === undefined) hole(place, "load", { text: written });
          // Settings that are included are not code, and may hold secrets.
          for (const one of isKnown(named) && !/\.env\b/.test(written) ? matching(shell.walk, named) : []) {
            const included = load(walk, one);
            if (!included || files.has(included)) continue;
            files.add(included);
            walk.budget.addPart(endAt(walk, included, one));
            runFile(place, one, "other", [], "hashed");
          }
        }
      }
      const run = (line: string, inner = shell): unknown =>
        walk.budget.nextItem() && spend(walk, line.length >> 3) && evaluateParsed(parseShell(line, "posix"), inner);
      // Twice, since a variable may use one that is set after it.
      for (const line of [...recipes.preamble, ...recipes.preamble]) run(line);
      // A variable that the recipes do not use lists sources, and runs none.
      shell.record.assigned.clear();
      for (const line of commandsFor(
        recipes,
        goals.map(({ text }) => text),
      ))
        if (!run(line, childOf(shell))) break;
    }),
  );
}

export function runRecipe(name: string, defaults: string[], outer: Call): Text[] {
  const { walk } = outer.shell;
  const args = outer.argv.slice(1).flatMap((arg) => {
    const joined = /^(-[Cf])(.+)/s.exec(arg.text);
    return joined ? joined.slice(1).map((text) => ({ ...arg, text })) : [arg];
  });
  let call = outer;
  const [named, goals]: [string[], Text[]] = [[], []];
  for (let index = 0; index < args.length; index++) {
    const { option, value, width } = optionAt(args, index);
    const isFile = value && FILE_OPTIONS.includes(option);
    const folder = value && FOLDER_OPTIONS.has(option) ? pathOf(call, value.text) : call.cwd;
    if (folder === undefined) hole(call, "folder", { ...value, text: `${value?.text}/${UNKNOWN}` });
    call = { ...call, cwd: folder ?? call.cwd };
    if (isFile) named.push(value.text);
    if (isFile || FOLDER_OPTIONS.has(option)) index += width - 1;
    else if (!/^-|=/.test(option)) goals.push(args[index] ?? SOME_TEXT);
  }
  watchNamed(
    call,
    args.filter(({ text }) => !named.includes(text) && /[./]/.test(text)),
  );
  const exists = (names: string[]): string[] =>
    names
      .map((one) => pathOf(call, one))
      .filter(isKnown)
      .filter((path) => isFile(walk, path));
  const above = name === "just" ? nearest(walk, call.cwd, defaults) : undefined;
  const paths = named.length > 0 ? exists(named) : [...exists(defaults), above ?? []].flat().slice(0, 1);
  for (const path of paths) {
    const language = languageByExtension(path);
    if (language) runFile(call, path, language, []);
    else followRecipes(name === "just" ? { ...call, cwd: dirname(path) } : call, path, name !== "just", goals);
  }
  return [SOME_TEXT];
}
