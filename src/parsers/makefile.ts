// Translates a Makefile or a justfile into the shell commands that its targets may run.
import { memo } from "../memo.ts";

interface Rule {
  prerequisites: string[];
  lines: string[];
}

export interface Recipes {
  isMake: boolean;
  /** Shell commands for the variable assignments, and for whatever runs while the file is being read. */
  preamble: string[];
  /** The lines inside make's `define` blocks, which any recipe may use. */
  defineLines: string[];
  includes: string[];
  /** The rules for each target. Several targets may share one rule. */
  rules: Map<string, Rule[]>;
  defaultGoal?: string;
}

export function createRecipes(isMake: boolean): Recipes {
  return { isMake, preamble: ["MAKE=make", "CURDIR=$PWD"], defineLines: [], includes: [], rules: new Map() };
}

/** Maps make's automatic variables (`$@`, `$<`, `$^`, `$?`) to the shell variables that stand in for them. */
const AUTOMATIC_VARIABLES = new Map(Object.entries({ "@": "_target", "<": "_first", "^": "_needs", "?": "_needs" }));

/**
 * Make's functions that only transform names. Each is rewritten to `ls`, because the analysis already treats the output
 * of `ls` as derived from its arguments and nothing else.
 */
const NAME_FUNCTIONS =
  /\$\((?:filter(?:-out)?|patsubst|subst|add(?:pre|suf)fix|dir|notdir|basename|sort|strip|abspath|realpath|(?:first|last)?word|info|warning|error) /g;

/** Rewrites make's `$(NAME)` and just's `{{name}}` as shell variables. The results of other functions stay unknown. */
function toShell(line: string, isMake: boolean): string {
  if (!isMake) return line.replace(/\{\{\s*(\w*)[^}]{0,200}\}\}/g, (_all, name) => `\${${name || "_"}}`);
  const rewritten = line.replaceAll("$(wildcard ", "$(shell echo ").replace(NAME_FUNCTIONS, "$(shell ls ");
  return rewritten.replace(/\$(?:\$|[({](?:(\w+)[)}]|shell )|([@<^*?]))/g, (all, name, sign) =>
    all === "$$" ? "$" : all.endsWith(" ") ? "$(" : `\${${name ?? AUTOMATIC_VARIABLES.get(sign) ?? "_"}}`,
  );
}

function toQuotedShell(value: string): string {
  return `"${toShell(value.trim(), true).replaceAll('"', "")}"`;
}

/** Parses one file and adds its contents to `recipes`. The caller reads the files listed in `includes`. */
export function addRecipes(text: string, recipes: Recipes): void {
  const { isMake, preamble, defineLines, includes, rules } = recipes;
  const addRule = (targets: string[], rule: Rule): void => {
    for (const target of targets) memo(rules, target, () => []).push(rule);
  };
  let current = preamble;
  let isInDefine = false;
  for (const line of text.replace(/\\\r?\n\s*/g, " ").split(/\r?\n/)) {
    const [, name, value = ""] = /^ *(?:(?:export|override) +)?(\.?\w+)[ \t]*(?::{1,2}|[?+!])?=(.*)/.exec(line) ?? [];
    const included = /^(?:[-s]?include|import\??|mod\??) +(.*)/.exec(line)?.[1];
    const [, alias, aliasTarget = ""] = /^alias +([\w-]+) *:= *(\S+)/.exec(line) ?? [];
    const [, targets, prerequisites = "", inline] = /^([^\s#:][^#:]*)::?([^;#]*)(?:;(.*))?/.exec(line) ?? [];
    if (isMake && /^(?:(?:export +|override +)?define |endef\b)/.test(line)) isInDefine = !line.startsWith("endef");
    else if (isInDefine || (isMake ? line.startsWith("\t") : /^[ \t]/.test(line)))
      (isInDefine ? defineLines : current).push(toShell(line.replace(/^[\s@+-]+/, ""), isMake));
    else if (name === ".DEFAULT_GOAL") recipes.defaultGoal = value.trim();
    else if (name && /^[^=]*!=/.test(line)) preamble.push(`${name}=$(${value})`);
    else if (name) preamble.push(`if :; then ${name}=${isMake ? toQuotedShell(value) : value.trim()}; fi`);
    else if (included)
      for (const [name] of toShell(included, isMake).replace(/["']/g, "").matchAll(/\S+/g)) includes.push(name);
    else if (alias) addRule([alias], { prerequisites: [aliasTarget], lines: [] });
    else if (targets) {
      const names = targets.replace(/^@/, "").trim().split(/\s+/);
      current = inline ? [toShell(inline, isMake)] : [];
      addRule(names.slice(0, isMake ? undefined : 1), {
        prerequisites: prerequisites.match(isMake ? /[^\s|]+/g : /[^\s()&]+/g) ?? [],
        lines: current,
      });
    } else if (line.includes("$(shell ")) preamble.push(`: ${toShell(line, isMake)}`);
  }
}

function* listRuleCommands(target: string, { prerequisites, lines }: Rule, isMake: boolean): Iterable<string> {
  const [first = "", ...rest] = lines;
  // In a justfile, a recipe that starts with `#!` is a single script for that interpreter.
  if (!isMake && first.startsWith("#!")) return yield `${first.slice(2)} <<'\x04'\n${rest.join("\n")}\n\x04`;
  const automatic = Object.entries({
    _target: target,
    _first: prerequisites[0] ?? "",
    _needs: prerequisites.join(" "),
  }).filter(([, value]) => !value.includes("%"));
  for (const line of lines)
    yield automatic.map(([name, value]) => (line.includes(name) ? `${name}=${toQuotedShell(value)}; ` : "")).join("") +
      line;
}

/**
 * Yields the commands that building the goals may run, including those of prerequisites. If no goal has a rule, the
 * default goal is used. A computed goal may be any target, and a pattern rule may apply to any goal.
 */
export function* listGoalCommands(
  { isMake, defineLines, rules, defaultGoal }: Recipes,
  goals: readonly string[],
): Iterable<string> {
  const names = [...rules.keys()];
  const fallbackGoal = defaultGoal ?? names.find((name) => !/^\.|%/.test(name)) ?? "";
  const wanted = new Set([
    ...(goals.some((goal) => rules.has(goal)) ? [] : [fallbackGoal]),
    ...goals,
    ...names.filter((name) => /[%$]/.test(name)),
  ]);
  const seenRules = new Set<Rule>();
  yield* defineLines;
  for (const goal of wanted) {
    if (/[\0$]/.test(goal) && !rules.has(goal)) for (const name of names.splice(0)) wanted.add(name);
    for (const rule of rules.get(goal) ?? []) {
      if (!seenRules.has(rule)) for (const prerequisite of rule.prerequisites) wanted.add(prerequisite);
      seenRules.add(rule);
      if (rule.lines.length > 0) yield* listRuleCommands(goal, rule, isMake);
    }
  }
}
