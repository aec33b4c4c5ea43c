// Reads Gemini CLI's policies: TOML files of `[[rule]]` tables that allow a tool, deny it or ask for it.
import { matchesPattern } from "../../machine/paths.ts";
import { Table, toList, toStringList } from "../../parsers/common/value.ts";
import type { SettingsFile } from "../api/read-context.ts";
import type { Results } from "../api/results.ts";
import { rateCommandPattern } from "../shared/settings/command-patterns.ts";
import { createDenyFinding, type Rule, readAllowRule } from "../shared/settings/permission-rules.ts";
import { renderValue } from "../shared/values/render.ts";
import { SHELL_TOOLS } from "./family.ts";

/** The keys that decide when a rule applies, apart from its tool and its command prefix. */
const CONDITIONS = ["mcpName", "subagent", "commandRegex", "argsPattern", "toolAnnotations", "modes", "priority"];
/** A rule's lists multiply. If it stands for more pairs of a tool and a prefix than this, it is reported as a whole. */
const MAX_PAIRS = 256;

/**
 * Approximates a regular expression by patterns with `*`. It is never run, since that could take any time. Only a
 * choice at the start is expanded, as in `(bash|sh) .*`.
 */
function toCommandPatterns(regExp: string): string[] {
  const pattern = regExp
    .replace(/^\^|(?<!\\)\$$/g, "")
    .replace(/\\[sb][*+]?/g, " ")
    .replace(/(?:\.|\\[Sw]|\[[^[\]]{1,40}\])[*+]\??|^\.$/g, "*")
    .replaceAll("\\", "");
  const [, choices = pattern, rest = ""] = /^\((?:\?:)?([^()]*)\)(.{0,200})/s.exec(pattern) ?? [];
  return choices.split("|").map((choice) => `${choice}${rest} *`);
}

/** Lists the patterns of the commands that a rule matches. `argsPattern` is matched against the arguments as JSON. */
function listCommandPatterns(rule: Table, prefix: string | undefined): string[] {
  if (prefix !== undefined) return [`${prefix} *`];
  const regExp = rule.string("commandRegex") ?? rule.string("argsPattern")?.replace(/^.{0,20}command\\?":\\?"/, "");
  return regExp === undefined ? ["*"] : toCommandPatterns(regExp);
}

function toRule(rule: Table, subject: Table): Rule {
  for (const key of CONDITIONS) if (rule.has(key)) subject.set(key, rule.get(key) ?? null);
  return { event: `policy.${rule.string("decision")}`, text: renderValue(subject), offset: rule.offset };
}

function* readPolicyRule(file: SettingsFile, rule: Table): Results {
  const decision = rule.get("decision");
  if (decision !== "deny" && (decision !== "allow" || rule.has("mcpName"))) return;
  const [tools = [], prefixes = []] = ["toolName", "commandPrefix"].map((key) =>
    rule.has(key) ? toStringList(rule.get(key)) : [undefined],
  );
  if (tools.length * prefixes.length > MAX_PAIRS) {
    const whole = toRule(rule, Table.of({ toolName: rule.get("toolName"), commandPrefix: rule.get("commandPrefix") }));
    yield* decision === "deny" ? [createDenyFinding(file, whole)] : readAllowRule(file, whole, "interpreter");
    return;
  }
  for (const toolName of tools)
    for (const commandPrefix of prefixes) {
      const single = toRule(rule, Table.of({ toolName, commandPrefix }));
      if (decision === "deny") yield createDenyFinding(file, single);
      else if (SHELL_TOOLS.some((name) => matchesPattern(toolName ?? "*", name))) {
        const coverages = listCommandPatterns(rule, commandPrefix).map(rateCommandPattern);
        const widest = (["shell", "interpreter"] as const).find((coverage) => coverages.includes(coverage));
        yield* readAllowRule(file, single, widest ?? "narrow");
      }
    }
}

export function* readPolicies(file: SettingsFile): Results {
  for (const rule of toList(file.root.get("rule"))) if (rule instanceof Table) yield* readPolicyRule(file, rule);
}
