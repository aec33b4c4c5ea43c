// Make, just and their like: the file is watched whole, and the recipes that the goals lead to are followed.
import { parseShell } from "../formats/shell/parser.ts";
import { dirname } from "../machine/paths.ts";
import { memo } from "../memo.ts";
import { evaluateParsed } from "./evaluate.ts";
import { runFile } from "./follow.ts";
import { hole } from "./holes.ts";
import { optionAt } from "./invoke.ts";
import { languageByExtension } from "./languages.ts";
import { isFile, load } from "./loading.ts";
import { watchNamed } from "./named.ts";
import { isConcrete, matching, pathOf } from "./paths.ts";
import { FOLDER_OPTIONS } from "./programs.ts";
import { unlessRepeated } from "./repeats.ts";
import { visitOnce } from "./shell-scripts.ts";
import { argumentsOf, type Call, childOf, spend } from "./state.ts";
import { SOME_TEXT, type Text, UNKNOWN } from "./text.ts";
import { nearest } from "./unasked.ts";

const FILE_OPTIONS = ["-f", "--file", "--makefile", "--justfile", "--gulpfile"];

interface Recipes {
  /** As shell: the assignments, and what is run as the file is read. */
  preamble: string[];
  includes: string[];
  rules: Map<string, { needs: string[]; lines: string[] }>;
}

/** Make's `$(NAME)` and just's `{{name}}` become a shell's variables, and their other functions stay unknown. */
function asShell(line: string, isMake: boolean): string {
  if (!isMake) return line.replace(/\{\{\s*(\w*)[^}]{0,200}\}\}/g, (_all, name) => `\${${name || "_"}}`);
  return line.replace(/\$(?:\$|[({](?:(\w+)[)}]|shell )|[@<^*?])/g, (all, name) =>
    all === "$$" ? "$" : name ? `\${${name}}` : all.endsWith(" ") ? "$(" : "${_}",
  );
}

function addRecipes(text: string, isMake: boolean, { preamble, includes, rules }: Recipes): void {
  let current: string[][] = [];
  for (const line of text.replace(/\\\r?\n\s*/g, " ").split(/\r?\n/)) {
    const [, name, value = ""] = /^(?:(?:export|override) +)?(\w+)[ \t]*(?::{1,2}|[?+!])?=(.*)/.exec(line) ?? [];
    const included = /^(?:[-s]?include|import\??|mod\??) +(.*)/.exec(line)?.[1];
    const [, targets, needs = "", inline] = /^([^\s#:][^#:]*)::?([^;#]*)(?:;(.*))?/.exec(line) ?? [];
    if (isMake ? line.startsWith("\t") : /^[ \t]/.test(line))
      for (const lines of current.length > 0 ? current : [preamble])
        lines.push(asShell(line.replace(/^[\s@+-]+/, ""), isMake));
    else if (name) {
      const quoted = isMake ? `"${asShell(value.trim(), isMake).replaceAll('"', "")}"` : value.trim();
      preamble.push(/^[^=]*!=/.test(line) ? `${name}=$(${value})` : `if :; then ${name}=${quoted}; fi`);
    } else if (included) includes.push(...asShell(included, isMake).replace(/["']/g, "").trim().split(/\s+/));
    else if (targets) {
      const names = targets
        .replace(/^@/, "")
        .trim()
        .split(/\s+/)
        .slice(0, isMake ? undefined : 1);
      const all = names.map((target) => memo(rules, target, () => ({ needs: [], lines: [] })));
      for (const rule of all) rule.needs.push(...needs.split(/[\s()|&]+/).filter(Boolean));
      current = all.map(({ lines }) => lines);
      if (inline) for (const lines of current) lines.push(asShell(inline, isMake));
    } else if (line.includes("$(shell ")) preamble.push(`: ${asShell(line, isMake)}`);
  }
}

/** With no goal, the first rule. A computed goal may be any, and a pattern's rule may serve any goal. */
function linesFor({ rules }: Recipes, goals: string[], text: string): string[] {
  const names = [...rules.keys()];
  const usual = /^\.DEFAULT_GOAL\s*:?=\s*(\S+)/m.exec(text)?.[1] ?? names.find((name) => !/^\.|%/.test(name)) ?? "";
  const wanted = new Set([
    ...(goals.some((goal) => rules.has(goal)) ? [] : [usual]),
    ...goals,
    ...names.filter((name) => /[%$]/.test(name)),
  ]);
  for (const goal of wanted)
    for (const need of /[\0$]/.test(goal) && !rules.has(goal) ? names : (rules.get(goal)?.needs ?? []))
      wanted.add(need);
  return [...wanted].flatMap((goal) => rules.get(goal)?.lines ?? []);
}

function followRecipes(call: Call, path: string, isMake: boolean, args: Text[]): void {
  const { walk } = call.shell;
  const script = load(walk, path);
  if (!script) return;
  const called = { script, path, dialect: "posix" as const, args };
  unlessRepeated(call.shell, called, `${script.real}\0${call.cwd}`, (from, one) =>
    visitOnce(from, one, call.cwd, (shell) => {
      const goals = argumentsOf(shell);
      const recipes: Recipes = { preamble: ["MAKE=make", "CURDIR=$PWD"], includes: [], rules: new Map() };
      const place = { ...call, shell };
      const files = new Set([script]);
      for (const file of files) {
        if (spend(walk, walk.files.text(file).length >> 3)) addRecipes(walk.files.text(file), isMake, recipes);
        for (const written of recipes.includes.splice(0)) {
          const named = pathOf(place, written);
          if (named === undefined) hole(place, "load", { text: written });
          // Settings that are included are not code, and may hold secrets.
          for (const one of isConcrete(named) && !/\.env\b/.test(written) ? matching(shell, named) : []) {
            const included = load(walk, one);
            if (included && !files.has(included) && files.add(included)) runFile(place, one, "other", [], "hashed");
          }
        }
      }
      const run = (line: string, inner = shell): unknown =>
        spend(walk, line.length >> 3) && evaluateParsed(parseShell(line, "posix"), inner);
      for (const line of recipes.preamble) run(line);
      // A variable that the recipes do not use lists sources, and runs none.
      shell.record.assigned.clear();
      for (const line of linesFor(
        recipes,
        goals.map(({ text }) => text),
        walk.files.text(script),
      ))
        run(line, childOf(shell));
    }),
  );
}

export function runRecipe(name: string, defaults: string[], outer: Call): Text[] {
  const { walk } = outer.shell;
  const args = outer.argv.slice(1).flatMap((arg) => {
    const joined = walk.isWide && /^(-[Cf])(.+)/s.exec(arg.text);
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
      .filter(isConcrete)
      .filter((path) => isFile(walk, path));
  const above = walk.isWide && name === "just" ? nearest(walk, call.cwd, defaults) : undefined;
  const paths =
    named.length > 0
      ? exists(walk.isWide ? named : named.slice(-1))
      : [...exists(defaults), above ?? []].flat().slice(0, 1);
  for (const path of paths) {
    const language = languageByExtension(path);
    if (language || !walk.isWide) runFile(call, path, language ?? "other", []);
    else followRecipes(name === "just" ? { ...call, cwd: dirname(path) } : call, path, name !== "just", goals);
  }
  return [SOME_TEXT];
}
