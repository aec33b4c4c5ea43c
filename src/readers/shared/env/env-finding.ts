// The finding for one environment variable. Its value is hashed and never shown.
import type { Run } from "../../../analysis/trace.ts";
import { type Found, stringsOf, Table } from "../../../parsers/value.ts";
import type { Finding } from "../../api/finding.ts";
import type { SettingsFile, Site } from "../../api/read-context.ts";
import { variablesOf } from "../../api/variables.ts";
import { runsAt, withEnv } from "../hooks/launch.ts";
import { PROGRAMS } from "./loaders.ts";

/** The commands that a variable makes a shell, Node or a tool run. */
function injected(site: Site, name: string, value: string): Run[] {
  const sets = variablesOf(site.tools);
  const isSome = (use: "sourced" | "run"): boolean => sets.some((set) => set[use]?.test(name));
  if (name === "NODE_OPTIONS") return runsAt(site, `node ${value}`);
  if (name === "BASH_ENV" || isSome("sourced")) return runsAt(site, [".", value], "posix");
  const isRun = ["GIT_SSH_COMMAND", "GIT_ASKPASS", "SHELL"].includes(name) || PROGRAMS.test(name) || isSome("run");
  return isRun ? runsAt(site, value) : [];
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
        ...injected(file.site, name.toUpperCase(), text),
        ...withEnv(runsAt(file.site, []), Table.at(0).set(name, text)),
      ]),
  };
}
