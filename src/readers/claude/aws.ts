// Reads the AWS files that Claude Code uses once a variable has switched it to a provider there.
import type { Table } from "../../parsers/common/value.ts";
import type { SettingsFile } from "../api/read-context.ts";
import type { Results } from "../api/results.ts";
import { readDefaultAwsFiles } from "../shared/env/config-variables.ts";
import { valueToText } from "../shared/values/render.ts";

/** The variables that make Claude Code log in to AWS as it starts. */
const AWS_SWITCHES = ["CLAUDE_CODE_USE_BEDROCK", "CLAUDE_CODE_USE_MANTLE", "CLAUDE_CODE_USE_ANTHROPIC_AWS"];

/** `env` has the variables that `file` sets for Claude Code. */
export function readAwsFilesInUse(file: SettingsFile, env: Table | undefined): Results {
  const isSet = (name: string): boolean => /^(?:1|true|yes|on)$/i.test(valueToText(env?.get(name) ?? "").trim());
  return AWS_SWITCHES.some(isSet) ? readDefaultAwsFiles(file) : [];
}
