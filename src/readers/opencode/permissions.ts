// Reads the permission rules in an opencode.json. Version 1 has tables such as `{ "bash": { "git *": "allow" } }`, and
// version 2 has a list of `{ action, resource, effect }`.
import { matchesPattern } from "../../machine/paths.ts";
import { Table, type Value } from "../../parsers/common/value.ts";
import type { SettingsFile } from "../api/read-context.ts";
import type { Results } from "../api/results.ts";
import { rateCommandPattern } from "../shared/settings/command-patterns.ts";
import { matchKeyPattern } from "../shared/settings/key-patterns.ts";
import { createDenyFinding, readAllowRule } from "../shared/settings/permission-rules.ts";

const KEYS = ["", "agent.*.", "agents.*."].flatMap((prefix) => [`${prefix}permission`, `${prefix}permissions`]);
const SHELL_TOOLS = ["bash", "shell"];

type Permission = [tool: string, pattern: string, effect: Value | undefined];

/** A value that is not a table applies to everything. */
function listByPattern(value: Value): [string, Value][] {
  return value instanceof Table ? [...value] : [["*", value]];
}

function listPermissions(value: Value): Permission[] {
  if (!Array.isArray(value))
    return listByPattern(value).flatMap(([tool, rules]) =>
      listByPattern(rules).map(([pattern, effect]): Permission => [tool, pattern, effect]),
    );
  return value
    .filter((rule) => rule instanceof Table)
    .map((rule) => [rule.string("action") ?? "*", rule.string("resource") ?? "*", rule.get("effect")]);
}

export function* readPermissions(file: SettingsFile): Results {
  for (const { name: matcher, value, offset } of KEYS.flatMap((key) => matchKeyPattern(file.root, key)))
    for (const [tool, pattern, effect] of listPermissions(value)) {
      const rule = { event: `permission.${effect}`, text: `${tool}(${pattern})`, matcher, offset };
      const isBroad =
        SHELL_TOOLS.some((name) => matchesPattern(tool, name)) && rateCommandPattern(pattern) !== "narrow";
      // Everything is allowed by default. So a rule that asks for the shell is a guard, and one that allows it only
      // restores the default, which is not of high risk.
      if (effect === "deny" || (effect === "ask" && isBroad)) yield createDenyFinding(file, rule);
      else if (effect === "allow" && isBroad) yield* readAllowRule(file, rule, "interpreter");
    }
}
