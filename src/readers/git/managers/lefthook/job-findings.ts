// Turns a lefthook job into a finding. Its hash covers what its own file says, and its runs what the merged job may do.
import type { Run } from "../../../../analysis/base/trace.ts";
import { foldCase, resolve } from "../../../../machine/paths.ts";
import { Table, toStringList } from "../../../../parsers/common/value.ts";
import type { Finding } from "../../../api/finding.ts";
import type { ReadContext, SettingsFile } from "../../../api/read-context.ts";
import type { FindingHeader } from "../../../shared/hooks/handler.ts";
import { createRuns, withEnv } from "../../../shared/hooks/handler-commands.ts";
import {
  formatAlternatives,
  type LabelledText,
  MAX_ALTERNATIVES,
  renderValue,
  valueToText,
} from "../../../shared/values/render.ts";
import { substituteText } from "../../../shared/values/substitutions.ts";
import { toManagerFinding } from "../manager.ts";
import { type Command, type Job, MERGED_KEYS, type MergedKey, NESTING_KEYS } from "./jobs.ts";
import { listItems, listStrings, listTables } from "./keys.ts";

const COSMETIC_KEYS = new Set([
  ...["name", "tags", "exclude_tags", "fail_text", "priority", "parallel", "piped", "follow", "timeout", "interactive"],
  ...["use_stdin", "stage_fixed", "fail_on_changes", "fail_on_changes_diff", "glob", "exclude", "file_types"],
]);
/** How many values of one key are followed. Each combination of them is a run. */
const MAX_VALUES = 8;

/** What the settings files together give to every job. */
export interface SharedSettings {
  root: string;
  /** The folders that may contain scripts, in a subfolder for each event. */
  folders: readonly string[];
  /** The replacement for each `{name}` in a command. */
  templates: Table;
}

/** Returns the values that a key may have once the job is merged. It stops at one more than `MAX_VALUES`. */
function listValues({ values, merged }: Job, key: MergedKey): string[] {
  const texts = new Set<string>();
  for (const source of merged.paths.size > 1 ? [values, merged.values] : [values])
    for (const text of source.get(key) ?? []) if (texts.add(text).size > MAX_VALUES) return [...texts];
  return [...texts];
}

/** Like `listValues`, for a key that a job takes from its parents unless it is sure to set it. "" is the default. */
function listInheritedValues(job: Job | undefined, key: "root" | "files"): string[] {
  if (!job || (key === "root" && !job.parent)) return [""];
  const values = listValues(job, key);
  // The schema allows a `root` directly under `group`, but lefthook ignores it there.
  const isSet = values.length > 0 && values.every((text) => text.trim()) && job.key !== "group";
  return isSet ? values : [...new Set([...values, ...listInheritedValues(job.parent, key)])].slice(0, MAX_VALUES + 1);
}

/** Returns the variables of a job and its parents. Lefthook ignores `env` directly under a hook or a `group`. */
function listVariables(job: Job | undefined): Table[] {
  if (!job?.parent) return [];
  const { env } = job.merged.paths.size > 1 ? job.merged : job;
  return [...listVariables(job.parent), ...(job.key === "group" ? [] : [env])];
}

function expandCommand(context: ReadContext, { text, overridden }: Command, depth = 0): string {
  if (!overridden || !text.includes("{cmd}") || depth > MAX_VALUES) return text;
  const substitutions = Table.of({ "{cmd}": expandCommand(context, overridden, depth + 1) });
  return substituteText({ ...context, substitutions }, text);
}

/** Returns the commands that decide whether a job runs. */
function listConditions(table: Table): LabelledText[] {
  return ["skip", "only"].flatMap((key) =>
    listTables(table, key).flatMap((condition) => toStringList(condition.get("run")).map((run) => [key, run] as const)),
  );
}

function listScripts({ key, name = "" }: Job, table: Table): string[] {
  return key === "scripts" ? [name] : listStrings(table, "script");
}

/** Replaces each `{name}`, also in what replaces another. Only the templates that the text names are looked at. */
function fillTemplates(templates: Table, job: Job, text: string, depth = 0): string {
  const substitutions = new Table();
  for (const [name] of text.matchAll(/\{[^{}]*\}/g)) {
    const value = name === "{lefthook_job_name}" ? (job.name ?? "") : templates.get(name);
    if (value !== undefined) substitutions.set(name, value);
  }
  if (substitutions.size === 0 || depth > MAX_VALUES) return text;
  return fillTemplates(templates, job, substituteText({ ...job.file.context, substitutions }, text), depth + 1);
}

function createJobRuns({ root, folders, templates }: SharedSettings, job: Job, table: Table): Run[] {
  const { context } = job.file;
  const { platform, files } = context.machine;
  // Even a `root` that starts with a slash is within the work tree.
  const cwds = listInheritedValues(job, "root").map((folder) => resolve(platform, root, `./${folder}`));
  const follow = (line: string, changes: Partial<ReadContext>): Run[] =>
    createRuns({ ...context, ...changes }, fillTemplates(templates, job, line), "posix");
  const [runners = [], argumentLists = []] = (["runner", "args"] as const)
    .map((key) => listValues(job, key))
    .map((values) => (values.length > 0 ? values : [""]));
  const scripts = listScripts(job, table)
    .flatMap((script) => folders.map((folder) => resolve(platform, folder, `./${job.event}/${script}`)))
    .filter((path) => files.kind(path));
  const runs = [
    ...argumentLists.flatMap((args) => [
      ...job.commands.flatMap((command) => follow(`${expandCommand(context, command)} ${args}`.trim(), { cwds })),
      ...scripts.flatMap((THIS_FILE) =>
        runners.flatMap((runner) => follow(`${runner} "\${THIS_FILE}" ${args}`, { cwds, variables: { THIS_FILE } })),
      ),
    ]),
    ...listFileCommands(job, table).flatMap((command) => follow(command, { cwds })),
    ...listConditions(table).flatMap(([, command]) => follow(command, { cwds: [root] })),
  ];
  return withEnv(runs, new Table(listVariables(job).flatMap((env) => [...env])));
}

/** Returns the commands that list a job's files. A parent's command runs in the job's own folder. */
function listFileCommands(job: Job, table: Table): string[] {
  const hasOwnFolder = listInheritedValues(job, "root").some(Boolean);
  return hasOwnFolder ? listInheritedValues(job, "files").filter(Boolean) : listStrings(table, "files");
}

/** Formats what a job's own file says that it runs. A key's further spellings follow with labels. */
function formatJobLine(job: Job, table: Table): string {
  const parts = ["runner", "script", "run", "args"].map((key) => {
    const texts = listItems(table, key).map(({ value }) => valueToText(value));
    return [key, key === "script" && job.key === "scripts" ? listScripts(job, table) : texts] as const;
  });
  const line = parts.flatMap(([, texts]) => texts.slice(0, 1)).join(" ");
  const others = [
    ...parts.flatMap(([key, texts]) => texts.slice(1).map((text) => [key, text] as const)),
    ...listStrings(table, "files").map((run) => ["files", run] as const),
    ...listConditions(table),
  ];
  return formatAlternatives([["run", line.trim()]], others.slice(0, MAX_ALTERNATIVES));
}

/** Returns the finding for a job, unless it only holds other jobs or its shape is unknown. */
export function toJobFinding(shared: SharedSettings, header: FindingHeader, job: Job): Finding<SettingsFile>[] {
  const { file, value: table } = job;
  if (!(table instanceof Table)) return [];
  const fields = table.without((key) => COSMETIC_KEYS.has(foldCase(key)) || NESTING_KEYS.includes(foldCase(key)));
  if (fields.size === 0 && job.key !== "scripts") return [];
  const text = formatJobLine(job, table) || renderValue(fields);
  const roots = listInheritedValues(job, "root");
  const hasTooMany = [roots, ...MERGED_KEYS.map((key) => listValues(job, key))].some(
    ({ length }) => length > MAX_VALUES,
  );
  return [
    {
      ...toManagerFinding(file, header, fields, text, () => createJobRuns(shared, job, table)),
      canBlock: header.canBlock && !job.isSkipped,
      otherFields: Table.of({ root: roots.filter(Boolean).join(", ") || undefined }),
      notFollowedReason: hasTooMany ? `a setting of this job has more than ${MAX_VALUES} values` : undefined,
    },
  ];
}
