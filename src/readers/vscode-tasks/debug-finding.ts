// Converts a debug configuration to a finding. Each debugger has its own fields, so all but a few are hashed.
import type { Run } from "../../analysis/base/trace.ts";
import type { When } from "../../model/entry.ts";
import { type Table, toStringList } from "../../parsers/common/value.ts";
import type { Finding } from "../api/finding.ts";
import { type ReadContext, type SettingsFile, withContext } from "../api/read-context.ts";
import { createRuns, withEnv } from "../shared/hooks/handler-commands.ts";
import { withoutIgnoredFields } from "../shared/values/ignored-fields.ts";
import {
  formatAlternatives,
  formatCommandLine,
  type LabelledText,
  PLATFORM_KEYS,
  renderValue,
} from "../shared/values/render.ts";
import { resolveReferences } from "./references.ts";
import {
  addSyntheticField,
  describeSettings,
  formatCommandInputs,
  listTerminalRuns,
  REFERENCES_FIELD,
  substituteReferences,
} from "./task.ts";
import { applyOsBlock } from "./task-fields.ts";
import { OS_KEYS, type Task } from "./task-groups.ts";

const COSMETIC_KEYS = [
  ...["name", "presentation", "internalConsoleOptions", "stopOnEntry", "justMyCode"],
  ...["skipFiles", "smartStep", "sourceMaps", "outFiles"],
];

/** The fields that choose the interpreter, and for each type of debugger the one that it uses otherwise. */
const RUNTIME_KEYS = ["runtimeExecutable", "python"];
const DEFAULT_RUNTIMES = new Map([
  ["node", ["node"]],
  ["pwa-node", ["node"]],
  ["bun", ["bun"]],
  ["python", ["python"]],
  ["debugpy", ["python"]],
  ["go", ["go", "run"]],
  ["php", ["php"]],
  ["rdbg", ["ruby"]],
  ["bashdb", ["bash"]],
  ["PowerShell", ["pwsh"]],
]);

/** The fields that follow the interpreter on the command line, in order, each with the option that precedes it. */
const ARGUMENT_KEYS: readonly [key: string, option?: string][] = [
  ["runtimeArgs"],
  ["pythonArgs"],
  ["module", "-m"],
  ["code", "-c"],
  ["program"],
  ["script"],
  ["args"],
];

/** Fields that name a program for the debugger itself, such as `miDebuggerPath`. */
const HELPER_KEY = /(?:Path|Executable)$/;

/** Returns the program that is debugged and its arguments, or nothing if the configuration only attaches to one. */
function getArgv(configuration: Table): string[] {
  const runtime = RUNTIME_KEYS.flatMap((key) => toStringList(configuration.get(key)));
  const args = ARGUMENT_KEYS.flatMap(([key, option]) =>
    toStringList(configuration.get(key)).flatMap((word) => (option ? [option, word] : word)),
  );
  if (runtime.length > 0 || args.length === 0) return [...runtime, ...args];
  return [...(DEFAULT_RUNTIMES.get(configuration.string("type") ?? "") ?? []), ...args];
}

/** A configuration may have both a command and a program, and its debugger decides which counts. So both are shown. */
function formatLaunch(configuration: Table): string {
  const [program, ...args] = getArgv(configuration);
  return formatAlternatives([
    ["command", configuration.string("command") ?? ""],
    ["program", program === undefined ? "" : formatCommandLine(program, args)],
  ]);
}

function listRuns(configuration: Table, system: string, context: ReadContext): Run[] {
  const helpers = [...configuration].flatMap(([key, value]) =>
    HELPER_KEY.test(key) && !RUNTIME_KEYS.includes(key) && typeof value === "string" ? [[value]] : [],
  );
  const commands = [configuration.string("command") ?? "", getArgv(configuration), ...helpers];
  const dialect = system === "windows" ? "windows" : "posix";
  return withEnv(
    commands.flatMap((command) =>
      command.length > 0 ? createRuns(context, command, dialect, configuration.string("cwd")) : [],
    ),
    configuration.table("env"),
  );
}

export function toDebugFinding(task: Task, file: SettingsFile, when: When, event: string): Finding<SettingsFile> {
  const { context } = file;
  const { table } = task;
  const ownFields = withoutIgnoredFields(
    context.tool,
    false,
    table.without((key) => COSMETIC_KEYS.includes(key)),
  );
  // The editor resolves the references in every field, and an input can run a command from any of them.
  const references = resolveReferences(task, table);
  const lines = OS_KEYS.map((system): LabelledText => [system, formatLaunch(applyOsBlock(ownFields, system))]);
  const line = formatAlternatives(
    lines.filter(([system]) => system === PLATFORM_KEYS[context.machine.platform]),
    lines,
  );
  const shownKeys = ["command", ...RUNTIME_KEYS, ...ARGUMENT_KEYS.map(([key]) => key)];
  return {
    kind: "finding",
    file: withContext(file, { tool: { ...context.tool, noun: "configuration" } }),
    offset: table.offset,
    when,
    event,
    name: table.string("name"),
    type: "debug",
    fields: addSyntheticField(ownFields, REFERENCES_FIELD, references),
    text: (line || renderValue(ownFields)) + formatCommandInputs(references),
    facts: describeSettings(references, [line]),
    otherFields: line ? ownFields.without((key) => shownKeys.includes(key)) : undefined,
    runs: () =>
      OS_KEYS.flatMap((system) => listRuns(applyOsBlock(ownFields, system), system, context))
        .concat(listTerminalRuns(references, context))
        .map((run) => substituteReferences(run, references)),
  };
}
