// Creates the finding for one environment variable. The value is hashed, and never shown.
import type { Run } from "../../../analysis/trace.ts";
import { type Found, stringsOf, Table } from "../../../parsers/value.ts";
import type { Finding } from "../../api/finding.ts";
import type { ReadContext, SettingsFile } from "../../api/read-context.ts";
import { variablesOf } from "../../api/variables.ts";
import { runsAt, withEnv } from "../hooks/launch.ts";
import { PROGRAMS } from "./loaders.ts";

/** Returns what a shell, Node or a tool runs because of this variable: `BASH_ENV=x.sh` amounts to `. x.sh`. */
function injected(context: ReadContext, name: string, value: string): Run[] {
  const sets = variablesOf(context.tools);
  const isSome = (use: "sourced" | "run"): boolean => sets.some((set) => set[use]?.test(name));
  if (name === "NODE_OPTIONS") return runsAt(context, `node ${value}`);
  if (name === "BASH_ENV" || isSome("sourced")) return runsAt(context, [".", value], "posix");
  const isRun = ["GIT_SSH_COMMAND", "GIT_ASKPASS", "SHELL"].includes(name) || PROGRAMS.test(name) || isSome("run");
  return isRun ? runsAt(context, value) : [];
}

export function envFinding(
  file: SettingsFile,
  event: string,
  name: string,
  { value, offset }: Found,
): Finding<SettingsFile> {
  const sets = stringsOf(value);
  return {
    kind: "finding",
    file,
    offset,
    when: "auto",
    event,
    name,
    type: "env",
    fields: Table.of({ value }),
    text: `${name} is set (value not shown)`,
    sets,
    runs: () =>
      sets.flatMap((text) => [
        ...injected(file.context, name.toUpperCase(), text),
        ...withEnv(runsAt(file.context, []), Table.at(0).set(name, text)),
      ]),
  };
}
