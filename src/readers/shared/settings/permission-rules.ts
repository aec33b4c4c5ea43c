// Reads the permission rules whose change switches prompts off: an allow rule that covers a whole shell or interpreter,
// and every deny rule. Removing the first and adding the second raise no alarm. Narrow allow rules, which agents add all
// day, are not read. For a tool with lists of rules such as `Bash(npm test:*)`, one call is enough:
//
//   readPermissionRules(file, { allow: ["permissions.allow"], deny: ["permissions.deny"], shellTools: ["Bash"] });
//
// A tool with rules of another shape converts each to a `Rule`, for `readAllowRule` or `createDenyFinding`.
import { matchesPattern } from "../../../machine/paths.ts";
import { Table, toList } from "../../../parsers/common/value.ts";
import type { Finding } from "../../api/finding.ts";
import { type SettingsFile, withContext } from "../../api/read-context.ts";
import type { Results } from "../../api/results.ts";
import { valueToText } from "../values/render.ts";
import { type Coverage, rateCommandPattern } from "./command-patterns.ts";
import { matchKeyPattern } from "./key-patterns.ts";

export const PERMISSION_RULES_DESCRIPTION = "deny rules, and allow rules that cover a whole shell or interpreter";

export interface RuleLists {
  /** The keys of the lists of allow rules, as patterns for `matchKeyPattern`. */
  allow: readonly string[];
  deny?: readonly string[];
  /** The tools that run commands, for rules such as `Bash(ls *)`. Without this, each rule is a bare command. */
  shellTools?: readonly string[];
  /** The default is `exact`. */
  matching?: Matching;
}

/**
 * What a command without a wildcard covers: `git` is only `git` if `exact`, also `git log` as a `word prefix`, and also
 * `gitk` as a `text prefix`.
 */
export type Matching = "exact" | "word prefix" | "text prefix";

/** The lists and the syntax that several tools have in common. */
export const COMMON_RULE_LISTS: RuleLists = {
  allow: ["permissions.allow"],
  deny: ["permissions.deny"],
  shellTools: ["Bash", "PowerShell"],
};

export interface Rule {
  /** The key that the rule is under, such as `permissions.allow`. */
  event: string;
  /** The rule as it is shown. */
  text: string;
  /** The rule as it is hashed, if several spellings mean the same. */
  name?: string;
  /** What the rule is limited to, such as one folder or one agent. */
  matcher?: string;
  /** For a deny rule that wins over others by a number. Raising it raises no alarm. */
  priority?: number;
  offset: number;
}

/** compare/rules.ts recognises a rule by its field `rule`, and a priority by its noun. */
function createRuleFinding(settings: SettingsFile, rule: Rule): Finding<SettingsFile> {
  const { event, text, matcher, priority, offset } = rule;
  const file =
    priority === undefined ? settings : withContext(settings, { tool: { ...settings.context.tool, noun: "priority" } });
  const [name, fields] = [priority?.toString(), Table.of({ rule: rule.name ?? text })];
  return { kind: "finding", file, offset, when: "auto", event, matcher, name, type: "switch", fields, text };
}

export function createDenyFinding(file: SettingsFile, rule: Rule): Finding<SettingsFile> {
  return { ...createRuleFinding(file, rule), quietWhen: "added" };
}

/** Reports an allow rule, unless it is narrow. `rateCommandPattern` tells what a pattern of commands covers. */
export function readAllowRule(file: SettingsFile, rule: Rule, coverage: Coverage): Finding<SettingsFile>[] {
  if (coverage === "narrow") return [];
  const kind = coverage === "shell" ? "prompts-off" : "allows-any-code";
  return [{ ...createRuleFinding(file, rule), quietWhen: "removed", effects: [{ kind }] }];
}

/** Returns the pattern of commands in a rule, or undefined if the rule is for a tool that runs none. */
function findCommandPattern(rule: string, { shellTools }: RuleLists): string | undefined {
  if (!shellTools) return rule;
  const [, tool = rule, pattern = "*"] = /^([^(]*)\((.*)\)$/s.exec(rule) ?? [];
  return shellTools.some((name) => matchesPattern(tool.trim(), name)) ? pattern : undefined;
}

/**
 * Gives one spelling to rules that mean the same: `Bash(*)` is `Bash`, and `Bash(ls:*)` is `Bash(ls *)` or, as a text
 * prefix, `Bash(ls)`. The colon has no such meaning for other tools, as in `WebFetch(domain:*)`.
 */
function normalizeRule(text: string, lists: RuleLists): string {
  const rule = text.trim();
  const ending = lists.matching === "text prefix" ? "$1" : " *$1";
  const respelled = findCommandPattern(rule, lists) === undefined ? rule : rule.replace(/:\*(\)?)$/, ending);
  return respelled.replace(/^(\w+)\( ?\*?\)$/, "$1");
}

/** Rates the command in a rule. Half a word is taken for a prefix only if it is the program's name. */
export function rateCommand(pattern: string, matching: Matching = "exact"): Coverage {
  if (matching === "exact") return rateCommandPattern(pattern);
  return rateCommandPattern(matching === "text prefix" && !pattern.includes(" ") ? `${pattern}*` : `${pattern} *`);
}

function rateRule(rule: string, lists: RuleLists): Coverage {
  // Some tools put a colon between a program and its arguments, as in `sh:-c *`.
  const pattern = findCommandPattern(rule, lists)?.replace(/^([\w./-]{2,}):/, "$1 ");
  return pattern === undefined ? "narrow" : rateCommand(pattern, lists.matching);
}

/**
 * Reads the tools that a skill or command may use without asking. Many honest ones list all of `Bash`, and the rule
 * holds only while the skill is in use, so it never counts as switching prompts off altogether.
 */
export function* readAllowedTools(markdown: SettingsFile): Results {
  for (const value of toList(markdown.root.get("allowedTools"))) {
    if (!(value instanceof Table)) continue;
    const texts = value.string("text")?.match(/[\w*]+(?:\([^()]*\))?/g) ?? [];
    for (const [name, text] of new Map(texts.map((rule) => [normalizeRule(rule, COMMON_RULE_LISTS), rule])))
      if (rateRule(name, COMMON_RULE_LISTS) !== "narrow")
        yield* readAllowRule(markdown, { event: "allowed-tools", text, name, offset: value.offset }, "interpreter");
  }
}

function listRules({ root }: SettingsFile, keys: readonly string[], lists: RuleLists): (Rule & { name: string })[] {
  return keys
    .flatMap((key) => matchKeyPattern(root, key))
    .flatMap(({ event, name: matcher, value, offset }) => {
      const texts = toList(value).map(valueToText).filter(Boolean);
      const textsByName = new Map(texts.map((text) => [normalizeRule(text, lists), text]));
      return [...textsByName].map(([name, text]) => ({ event, text, name, matcher, offset }));
    });
}

/** Reads lists of rules. Each rule is a finding of its own, so reordering a list is not a change. */
export function* readPermissionRules(file: SettingsFile, lists: RuleLists): Results {
  for (const rule of listRules(file, lists.allow, lists)) yield* readAllowRule(file, rule, rateRule(rule.name, lists));
  for (const rule of listRules(file, lists.deny ?? [], lists)) yield createDenyFinding(file, rule);
}
