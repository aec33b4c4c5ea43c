// Reports the values that `${config:...}` takes from another level than the task's own: the user's settings for a
// folder's task, say. A task's own entry covers only its own level, so these are entries of the file that sets them.
import { Table, type Value } from "../../parsers/common/value.ts";
import type { SettingsFile } from "../api/read-context.ts";
import type { Results } from "../api/results.ts";
import { toDebugFinding } from "./debug-finding.ts";
import type { Start, TaskFollower } from "./dependencies.ts";
import { EVERY_SETTING, resolveReferences } from "./references.ts";
import { toTaskFinding } from "./task.ts";
import { lookUpSetting, mergeTables, type TaskGroup } from "./task-groups.ts";

export function* readTaskSettings(follower: TaskFollower): Results {
  const sources = [...follower.commands.settingSources].sort((a, b) => b.level - a.level);
  for (const source of sources) {
    const file = source.layers.find(({ settings }) => settings)?.file;
    const isOwnSource = follower.groups.includes(source);
    const starts = follower.starts.filter(
      ({ task, isForeign }) => task.group.level !== source.level && (isOwnSource || !isForeign),
    );
    if (!file) continue;
    yield {
      kind: "part",
      file,
      *read() {
        for (const start of starts)
          yield* readValuesFrom(source, follower.toScopedFile(file, start.task), start, sources);
      },
    };
  }
}

/**
 * Reports the task as it runs when `source` applies, if that gives it any value. Which editor or workspace will be
 * opened is not known, so only the task's own level can override `source`. `allSources` fills in the other settings.
 */
function readValuesFrom(
  source: TaskGroup,
  file: SettingsFile,
  { task, when }: Start,
  allSources: TaskGroup[],
): Results {
  const groups = source.level > task.group.level ? [source, task.group] : [task.group, source];
  const findGroup = (name: string): TaskGroup | undefined =>
    groups.find((group) => lookUpSetting(group, name)) ??
    allSources.find((group) => group.level !== task.group.level && lookUpSetting(group, name));
  const getValue = (name: string): Value | undefined => lookUpSetting(findGroup(name) ?? source, name)?.value;
  const configured = { ...task, lookUpSetting: getValue };
  const finding = (task.isDebug ? toDebugFinding : toTaskFinding)(configured, file, when, "taskSetting");

  const references = resolveReferences(configured, finding.fields);
  const names = [...references.keys()]
    .flatMap((key) => (key.startsWith("config:") ? key.slice("config:".length) : []))
    .filter((name) => findGroup(name) === source);
  const values = new Table();
  for (const name of names) values.set(`config:${name}`, getValue(name) ?? null);
  if (references.has(EVERY_SETTING)) values.set(EVERY_SETTING, source.settings ?? null);
  if (values.size === 0) return [];
  // A value may in turn refer to an input or a setting of the task's own level, which nothing else hashes.
  const fields = mergeTables(resolveReferences(task, values), values);
  const offset = lookUpSetting(source, names[0] ?? "")?.offset ?? 0;
  return [{ ...finding, offset, fields, rawFields: undefined }];
}
