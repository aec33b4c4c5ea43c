// Reads Gemini CLI's policies: TOML files of `[[rule]]` tables that allow a tool, deny it or ask for it.
import { matchesPattern } from "../../machine/paths.ts";
import { Table, toList, toStringList } from "../../parsers/common/value.ts";
import { createChildContext, type SettingsFile } from "../api/read-context.ts";
import { type Results, readProjectRelativePath, requestFiles } from "../api/results.ts";
import { TOML_FILE } from "../shared/formats/formats.ts";
import { readEnabledNames } from "../shared/hooks/switches.ts";
import { type Coverage, rateCommandPattern, rateCommandRegExp } from "../shared/settings/command-patterns.ts";
import { createDenyFinding, type Rule, readAllowRule } from "../shared/settings/permission-rules.ts";
import { renderValue } from "../shared/values/render.ts";
import { SHELL_TOOLS } from "./family.ts";

/** The keys that decide when a rule applies, apart from its tool and its command prefix. */
const CONDITIONS = ["mcpName", "subagent", "commandRegex", "argsPattern", "toolAnnotations", "modes", "priority"];
/** A rule's lists multiply. If it stands for more pairs of a tool and a prefix than this, it is reported as a whole. */
const MAX_PAIRS = 256;

/** Rates the commands that a rule matches. `argsPattern` is matched against the arguments as JSON. */
function rateRule(rule: Table, prefix: string | undefined): Coverage {
  if (prefix !== undefined) return rateCommandPattern(`${prefix} *`);
  const regExp = rule.string("commandRegex") ?? rule.string("argsPattern")?.replace(/^.{0,20}command\\?":\\?"/, "");
  return regExp === undefined ? "shell" : rateCommandRegExp(regExp);
}

function toRule(rule: Table, subject: Table): Rule {
  const [decision, rawPriority] = [rule.string("decision"), rule.get("priority")];
  const priority = decision === "deny" && typeof rawPriority === "bigint" ? Number(rawPriority) : undefined;
  for (const key of CONDITIONS) if (rule.has(key)) subject.set(key, rule.get(key) ?? null);
  if (priority !== undefined) subject.delete("priority");
  return { event: `policy.${decision}`, text: renderValue(subject), priority, offset: rule.offset };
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
      else if (SHELL_TOOLS.some((name) => matchesPattern(toolName ?? "*", name)))
        yield* readAllowRule(file, single, rateRule(rule, commandPrefix));
    }
}

export function* readPolicies(file: SettingsFile): Results {
  for (const rule of toList(file.root.get("rule"))) if (rule instanceof Table) yield* readPolicyRule(file, rule);
}

/** Reads the policy files and folders that a settings file lists. */
export function* readPolicyPaths(file: SettingsFile): Results {
  // These paths take the place of the user's own policies, and so switch off the deny rules there.
  yield* readEnabledNames(file, "policyPaths");
  for (const rawPath of ["policyPaths", "adminPolicyPaths"].flatMap((key) => toStringList(file.root.get(key))))
    yield* readProjectRelativePath(createChildContext(file), rawPath, (context, path) => {
      const pattern = context.machine.files.kind(path) === "folder" ? "*.toml" : "";
      return [{ ...requestFiles(context, path, pattern, TOML_FILE, readPolicies), namedIn: file.path }];
    });
}
