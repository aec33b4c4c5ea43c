// Reads the hooks and scheduled commands of Kiro Crew, a gateway that keeps Kiro's agents running.
import { dirname, resolveWithHome } from "../../machine/paths.ts";
import { lookUp, Table, toList, toStringList, type Value } from "../../parsers/common/value.ts";
import { withExtraRuns } from "../api/map-findings.ts";
import { createChildContext, type ReadContext, type SettingsFile } from "../api/read-context.ts";
import { type Results, requestFiles } from "../api/results.ts";
import { codeFileFormat, createCodeFinding } from "../shared/hooks/code-files.ts";
import { createHandlerFinding } from "../shared/hooks/handler.ts";
import { createRuns } from "../shared/hooks/handler-commands.ts";
import { readHooks } from "../shared/hooks/hook-table.ts";
import { pickKeys } from "../shared/settings/key-patterns.ts";
import { HOOK_SCHEMA, readKiroHooks } from "./hooks.ts";

const EXECUTABLE_FILE = codeFileFormat((path, { files }) => files.isExecutable(path));

/** Crew rewrites a hook's record each time that it runs, so only the fields that decide what runs are kept. */
export function readCrewHooks(file: SettingsFile): Results {
  const found = lookUp(file.root, ["hooks"]);
  if (!Array.isArray(found?.value)) return readHooks(file, HOOK_SCHEMA);
  const value = found.value.flatMap((hook): Value[] => {
    if (!(hook instanceof Table)) return [hook];
    return hook.get("command") ? [pickKeys(hook, "event", "matcher", "command", "enabled")] : [];
  });
  return readHooks(file, HOOK_SCHEMA, { ...found, value });
}

/** A job runs a `command`, or a `script` of the form `path.py:function`. Any other job only sends a prompt. */
export function* readCrewJobs(file: SettingsFile): Results {
  const header = { when: "auto", event: "scheduledTask", type: "command" } as const;
  for (const job of toList(file.root.get("jobs"))) {
    if (!(job instanceof Table)) continue;
    if (job.get("command")) yield createHandlerFinding(file, header, pickKeys(job, "command", "env"));
    const script = job.string("script");
    if (!script) continue;
    const path = resolveWithHome(file.context.machine, dirname(file.path), script.replace(/:\w+$/, ""));
    const finding = createHandlerFinding(file, header, pickKeys(job, "env").set("command", script));
    yield withExtraRuns(finding, () => createRuns(file.context, ["python3", path]));
  }
}

/** Crew makes a hook of each executable `*.sh` in a folder. A comment in the script, or its name, gives the event. */
function readHookScripts(context: ReadContext, folder: string): Results {
  const read = (file: SettingsFile): Results => [createCodeFinding(file, { when: "auto", event: "hookScript" })];
  return [requestFiles(context, resolveWithHome(context.machine, context.base, folder), "*.sh", EXECUTABLE_FILE, read)];
}

export function readDefaultHookScripts(context: ReadContext): Results {
  return readHookScripts(context, "~/.kiro/hooks");
}

export function* readCrewConfig(file: SettingsFile): Results {
  const agent = file.root.table("agent") ?? new Table();
  const hooks = lookUp(agent, ["kiro_hooks"]);
  if (hooks) yield* readKiroHooks({ ...file, root: Table.at(hooks.offset).set("hooks", hooks.value) });
  for (const folder of toStringList(agent.get("kiro_hooks_dir")).filter(Boolean))
    yield* readHookScripts(createChildContext(file), folder);
}
