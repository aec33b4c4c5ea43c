// Reports the values that `${config:...}` takes from another level than the task's own: the user's settings for a
// folder's task, say. A task's own entry covers only its own level, so these are entries of the file that sets them.
import { Table, type Value } from "../../parsers/common/value.ts";
import type { SettingsFile } from "../api/read-context.ts";
import type { Results } from "../api/results.ts";
import { toDebugFinding } from "./debug-finding.ts";
import type { Start, TaskFollower } from "./dependencies.ts";
import type { ReferenceSearch } from "./reference-search.ts";
import { EVERY_SETTING, resolveReferences } from "./references.ts";
import { toTaskFinding } from "./task.ts";
import { lookUpSetting, mergeTables, type TaskGroup } from "./task-groups.ts";

export function* readTaskSettings(follower: TaskFollower): Results {
  const ownGroups = new Set(follower.groups);
  for (const start of follower.usesOtherLevels ? follower.starts : []) {
    for (const source of follower.references.listSettingSources(start.task)) {
      const settingsFile = source.layers.find(({ settings }) => settings)?.file;
      if (!settingsFile || (start.isForeign && !ownGroups.has(source))) continue;
      const file = follower.toScopedFile(settingsFile, start.task);
      yield { kind: "part", file, read: () => readValuesFrom(source, file, start, follower.references) };
    }
  }
}

/**
 * Reports the task as it runs when `source` applies, if that gives it any value. Which editor or workspace will be
 * opened is not known, so only the task's own level can override `source`. Other groups fill in what both leave unset.
 */
function readValuesFrom(
  source: TaskGroup,
  file: SettingsFile,
  { task, when }: Start,
  search: ReferenceSearch,
): Results {
  const groups = source.level > task.group.level ? [source, task.group] : [task.group, source];
  const findGroup = (name: string): TaskGroup | undefined =>
    groups.find((group) => lookUpSetting(group, name)) ??
    search.listGroupsWithSetting(name).find(({ level }) => level !== task.group.level);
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
