// Translates a Makefile or a justfile into the shell commands that its targets may run.
import { memo } from "../memo.ts";

interface Rule {
  needs: string[];
  lines: string[];
}

export interface Recipes {
  isMake: boolean;
  /** Shell commands for the variable assignments, and for whatever runs while the file is being read. */
  preamble: string[];
  /** The lines inside make's `define` blocks, which any recipe may use. */
  canned: string[];
  includes: string[];
  /** The rules for each target. Several targets may share one rule. */
  rules: Map<string, Rule[]>;
  defaultGoal?: string;
}

export function noRecipes(isMake: boolean): Recipes {
  return { isMake, preamble: ["MAKE=make", "CURDIR=$PWD"], canned: [], includes: [], rules: new Map() };
}

/** Maps make's automatic variables (`$@`, `$<`, `$^`, `$?`) to the shell variables that stand in for them. */
const AUTOMATIC = new Map(Object.entries({ "@": "_target", "<": "_first", "^": "_needs", "?": "_needs" }));

/**
 * Make's functions that only transform names. Each is rewritten to `ls`, because the analysis already treats the output
 * of `ls` as derived from its arguments and nothing else.
 */
const ON_NAMES =
  /\$\((?:filter(?:-out)?|patsubst|subst|add(?:pre|suf)fix|dir|notdir|basename|sort|strip|abspath|realpath|(?:first|last)?word|info|warning|error) /g;

/** Rewrites make's `$(NAME)` and just's `{{name}}` as shell variables. The results of other functions stay unknown. */
function asShell(line: string, isMake: boolean): string {
  if (!isMake) return line.replace(/\{\{\s*(\w*)[^}]{0,200}\}\}/g, (_all, name) => `\${${name || "_"}}`);
  const plain = line.replaceAll("$(wildcard ", "$(shell echo ").replace(ON_NAMES, "$(shell ls ");
  return plain.replace(/\$(?:\$|[({](?:(\w+)[)}]|shell )|([@<^*?]))/g, (all, name, sign) =>
    all === "$$" ? "$" : all.endsWith(" ") ? "$(" : `\${${name ?? AUTOMATIC.get(sign) ?? "_"}}`,
  );
}

function quoted(value: string): string {
  return `"${asShell(value.trim(), true).replaceAll('"', "")}"`;
}

/** Parses one file and adds its contents to `recipes`. The caller reads the files listed in `includes`. */
export function addRecipes(text: string, recipes: Recipes): void {
  const { isMake, preamble, canned, includes, rules } = recipes;
  const addRule = (targets: string[], rule: Rule): void => {
    for (const target of targets) memo(rules, target, () => []).push(rule);
  };
  let current = preamble;
  let isCanned = false;
  for (const line of text.replace(/\\\r?\n\s*/g, " ").split(/\r?\n/)) {
    const [, name, value = ""] = /^ *(?:(?:export|override) +)?(\.?\w+)[ \t]*(?::{1,2}|[?+!])?=(.*)/.exec(line) ?? [];
    const included = /^(?:[-s]?include|import\??|mod\??) +(.*)/.exec(line)?.[1];
    const [, alias, meant = ""] = /^alias +([\w-]+) *:= *(\S+)/.exec(line) ?? [];
    const [, targets, needs = "", inline] = /^([^\s#:][^#:]*)::?([^;#]*)(?:;(.*))?/.exec(line) ?? [];
    if (isMake && /^(?:(?:export +|override +)?define |endef\b)/.test(line)) isCanned = !line.startsWith("endef");
    else if (isCanned || (isMake ? line.startsWith("\t") : /^[ \t]/.test(line)))
      (isCanned ? canned : current).push(asShell(line.replace(/^[\s@+-]+/, ""), isMake));
    else if (name === ".DEFAULT_GOAL") recipes.defaultGoal = value.trim();
    else if (name && /^[^=]*!=/.test(line)) preamble.push(`${name}=$(${value})`);
    else if (name) preamble.push(`if :; then ${name}=${isMake ? quoted(value) : value.trim()}; fi`);
    else if (included)
      for (const [name] of asShell(included, isMake).replace(/["']/g, "").matchAll(/\S+/g)) includes.push(name);
    else if (alias) addRule([alias], { needs: [meant], lines: [] });
    else if (targets) {
      const names = targets.replace(/^@/, "").trim().split(/\s+/);
      current = inline ? [asShell(inline, isMake)] : [];
      addRule(names.slice(0, isMake ? undefined : 1), {
        needs: needs.match(isMake ? /[^\s|]+/g : /[^\s()&]+/g) ?? [],
        lines: current,
      });
    } else if (line.includes("$(shell ")) preamble.push(`: ${asShell(line, isMake)}`);
  }
}

function* commandsOf(target: string, { needs, lines }: Rule, isMake: boolean): Iterable<string> {
  const [first = "", ...rest] = lines;
  // In a justfile, a recipe that starts with `#!` is a single script for that interpreter.
  if (!isMake && first.startsWith("#!")) return yield `${first.slice(2)} <<'\x04'\n${rest.join("\n")}\n\x04`;
  const known = Object.entries({ _target: target, _first: needs[0] ?? "", _needs: needs.join(" ") }).filter(
    ([, value]) => !value.includes("%"),
  );
  for (const line of lines)
    yield known.map(([name, value]) => (line.includes(name) ? `${name}=${quoted(value)}; ` : "")).join("") + line;
}

/**
 * Yields the commands that building the goals may run, including those of prerequisites. If no goal has a rule, the
 * default goal is used. A computed goal may be any target, and a pattern rule may apply to any goal.
 */
export function* commandsFor(
  { isMake, canned, rules, defaultGoal }: Recipes,
  goals: readonly string[],
): Iterable<string> {
  const names = [...rules.keys()];
  const usual = defaultGoal ?? names.find((name) => !/^\.|%/.test(name)) ?? "";
  const wanted = new Set([
    ...(goals.some((goal) => rules.has(goal)) ? [] : [usual]),
    ...goals,
    ...names.filter((name) => /[%$]/.test(name)),
  ]);
  const reached = new Set<Rule>();
  yield* canned;
  for (const goal of wanted) {
    if (/[\0$]/.test(goal) && !rules.has(goal)) for (const name of names.splice(0)) wanted.add(name);
    for (const rule of rules.get(goal) ?? []) {
      if (!reached.has(rule)) for (const need of rule.needs) wanted.add(need);
      reached.add(rule);
      if (rule.lines.length > 0) yield* commandsOf(goal, rule, isMake);
    }
  }
}
