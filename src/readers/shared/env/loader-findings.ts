// Reports the environment variables that load code or name a program. This is the part of an `env` table that is read
// without --deep. A deep reader produces the same findings from the same table, and the duplicates are merged.
import { type LocatedValue, Table, type Value } from "../../../parsers/common/value.ts";
import type { ReadContext, SettingsFile } from "../../api/read-context.ts";
import type { Results } from "../../api/results.ts";
import { createEnvFinding } from "./env-finding.ts";
import { isHarmlessValue, isLoaderVariable } from "./loader-variables.ts";

function loadsCode(context: ReadContext, name: string, value: Value): boolean {
  return (
    isLoaderVariable(context, name) &&
    value !== null &&
    (typeof value === "object" || !isHarmlessValue(name.toUpperCase(), String(value)))
  );
}

/** Reads an `env` table. Harmless values such as `EDITOR=vim` are skipped. */
export function* readLoaderVariables(file: SettingsFile, event: string, found: LocatedValue | undefined): Results {
  if (!(found?.value instanceof Table)) return;
  for (const [name, value] of found.value)
    if (loadsCode(file.context, name, value))
      yield createEnvFinding(file, event, name, { value, offset: found.value.getKeyOffset(name) });
}
