// Creates the finding for one environment variable. The value is hashed, and left out of the entry's line.

import type { Run } from "../../../analysis/base/trace.ts";
import { type LocatedValue, Table, toStringList } from "../../../parsers/common/value.ts";
import type { Finding } from "../../api/finding.ts";
import type { ReadContext, SettingsFile } from "../../api/read-context.ts";
import { listToolVariables } from "../../api/variables.ts";
import { createRuns, withEnv } from "../hooks/handler-commands.ts";
import { findVariableRedirects } from "../values/redirects.ts";
import { NOT_SHOWN_WORDS } from "../values/render.ts";
import { PROGRAM_VARIABLES } from "./loader-variables.ts";

/** Returns what a shell, Node or a tool runs because of this variable: `BASH_ENV=x.sh` amounts to `. x.sh`. */
function findInjectedRuns(context: ReadContext, name: string, value: string): Run[] {
  const toolVariables = listToolVariables(context.tools);
  const isUsedAs = (use: "sourced" | "run"): boolean => toolVariables.some((variables) => variables[use]?.test(name));
  if (name === "NODE_OPTIONS") return createRuns(context, `node ${value}`);
  if (name === "BASH_ENV" || isUsedAs("sourced")) return createRuns(context, [".", value], "posix");
  const isRun =
    ["GIT_SSH_COMMAND", "GIT_ASKPASS", "SHELL"].includes(name) || PROGRAM_VARIABLES.test(name) || isUsedAs("run");
  return isRun ? createRuns(context, value) : [];
}

export function createEnvFinding(
  file: SettingsFile,
  event: string,
  name: string,
  { value, offset }: LocatedValue,
): Finding<SettingsFile> {
  const values = toStringList(value);
  return {
    kind: "finding",
    file,
    offset,
    when: "auto",
    event,
    name,
    type: "env",
    fields: Table.of({ value }),
    text: `${name} is set (value ${NOT_SHOWN_WORDS})`,
    envValues: values,
    effects: findVariableRedirects(file.context, name, values),
    runs: () =>
      values.flatMap((text) => [
        ...findInjectedRuns(file.context, name.toUpperCase(), text),
        ...withEnv(createRuns(file.context, []), Table.at(0).set(name, text)),
      ]),
  };
}
