// Lists the jobs in lefthook's settings files. Lefthook merges the jobs of one name, so one file may give a job its
// command, and another its folder, its arguments or its variables.
import { memo } from "../../../../memo.ts";
import { type LocatedValue, Table } from "../../../../parsers/common/value.ts";
import type { SettingsFile } from "../../../api/read-context.ts";
import { listItems, listSpellings, listStrings, listTables } from "./keys.ts";

/** The keys whose value lists jobs. Under the other nesting keys, a table maps names to jobs. */
const LIST_KEYS = ["setup", "jobs", "group"];
export const NESTING_KEYS = ["commands", "scripts", ...LIST_KEYS];
/** The keys, besides `env`, that change what a job's command or script runs. */
export const MERGED_KEYS = ["root", "runner", "args", "files"] as const;
export type MergedKey = (typeof MERGED_KEYS)[number];

interface JobSettings {
  /** The distinct values of each key, whichever of them overrides the others. */
  values: Map<MergedKey, Set<string>>;
  env: Table;
}

/** What all the definitions of one job set. */
export interface MergedJob extends JobSettings {
  /** The files that define the job. Jobs of one name are merged only if there are several. */
  paths: Set<string>;
  command?: Command;
  nested: Map<string, MergedJob>;
}

/** A job's `run`. In its text, `{cmd}` stands for the command that it overrides. */
export interface Command {
  text: string;
  overridden?: Command;
}

/** Where a file defines a hook, a group or a job, which all have the same shape. */
interface Definition extends LocatedValue {
  file: SettingsFile;
  /** The name of the hook that the job belongs to. */
  event: string;
  /** The job's name, or else that of its nearest named parent. */
  name?: string;
  /** The key that the job is nested under, such as `commands`. A hook has none. */
  key?: string;
  parent?: Job;
  merged: MergedJob;
}

export interface Job extends Definition, JobSettings {
  commands: Command[];
  isSkipped: boolean;
}

export function createMergedJob(): MergedJob {
  return { values: new Map(), env: new Table(), paths: new Set(), nested: new Map() };
}

function addSettings({ values, env }: JobSettings, table: Table): void {
  for (const key of MERGED_KEYS)
    for (const text of listStrings(table, key)) memo(values, key, () => new Set<string>()).add(text);
  for (const variables of listTables(table, "env")) for (const [name, value] of variables) env.set(name, value);
}

/** Creates the job for a definition, and adds it to its merged job. */
function addJob(definition: Definition, table: Table): Job {
  const { file, parent, merged } = definition;
  const job: Job = {
    ...definition,
    values: new Map(),
    env: new Table(),
    commands: listStrings(table, "run").map((text) => ({ text, overridden: merged.command })),
    isSkipped: parent?.isSkipped || listSpellings(table, "skip").some(({ value }) => value === true),
  };
  for (const settings of [job, merged]) addSettings(settings, table);
  merged.paths.add(file.path);
  merged.command = job.commands.at(-1) ?? merged.command;
  return job;
}

type NestedJob = Pick<Definition, "value" | "offset" | "name">;

/** Lists the jobs under one of a table's keys, each with its own name if it has one. */
function listNestedJobs(table: Table, key: string): NestedJob[] {
  return listItems(table, key).flatMap(({ value, offset }): NestedJob[] => {
    if (!(value instanceof Table)) return [{ value, offset }];
    if (LIST_KEYS.includes(key)) return [{ value, offset, name: listStrings(value, "name")[0] || undefined }];
    return [...value].map(([name, member]) => {
      const memberOffset = value.getKeyOffset(name);
      // A script needs no settings besides its name.
      return { name, value: member ?? (key === "scripts" ? Table.at(memberOffset) : null), offset: memberOffset };
    });
  });
}

/** Lists a job and those nested in it, and merges each with those of its name. Call it for the files in their order. */
export function* listJobs(definition: Definition): Iterable<Job> {
  const { file, event, merged } = definition;
  const table = definition.value instanceof Table ? definition.value : new Table();
  const parent = addJob(definition, table);
  yield parent;
  for (const key of NESTING_KEYS)
    for (const { value, offset, name } of listNestedJobs(table, key)) {
      const isMerged = name !== undefined || key === "group";
      const nested = isMerged ? memo(merged.nested, `${key} ${name ?? ""}`, createMergedJob) : createMergedJob();
      yield* listJobs({ file, event, value, offset, key, parent, name: name ?? parent.name, merged: nested });
    }
}
