// Finds the tasks that a target refers to: by name, by type, or as the default of a group such as `build`.
import { memo } from "../../memo.ts";
import { Table, type Value } from "../../parsers/common/value.ts";
import { ANY_TASK } from "./debug-configurations.ts";
import { getProviderSubject, getProviderTaskName, getTargetName, getTaskName } from "./task-fields.ts";
import { lookUpSetting, type Task, type TaskGroup } from "./task-groups.ts";

/** A task without a `group` joins one through the older flags, or by having the group's name. */
function getGroupKind(table: Table): string | undefined {
  const flagged = table.get("isBuildCommand") ? "build" : table.get("isTestCommand") ? "test" : undefined;
  return table.string("group") ?? table.table("group")?.string("kind") ?? flagged ?? getTaskName(table);
}

/** Returns true, or a glob of the open files for which the task is its group's default. */
function getDefaultFlag({ table }: Task): Value | undefined {
  return table.table("group")?.get("isDefault");
}

/** Returns every lookup key by which another task can refer to this one: its names, its type and its group. */
function getLookupKeys({ table }: Task): string[] {
  const names = [
    table.string("label"),
    table.string("taskName"),
    table.string("identifier"),
    getProviderTaskName(table),
  ];
  const type = table.string("type");
  return [
    ...names.flatMap((name) => (name === undefined ? [] : [`name ${name}`])),
    `type ${type}`,
    `type ${type} ${getProviderSubject(table)}`,
    `group ${getGroupKind(table)}`,
    `name ${ANY_TASK}`,
  ];
}

/** Returns the group, such as `build`, if the target is that group's default task. */
export function getTargetGroup(target: Value): string | undefined {
  return target instanceof Table && target.size === 1 ? target.string("group") : undefined;
}

/** Tests for the setting that starts a task without asking, if it is the only one in the list that would be shown. */
export function skipsTaskList(groups: TaskGroup[]): boolean {
  return groups.some((group) => lookUpSetting(group, "task.quickOpen.skip")?.value);
}

/** Returns the lookup key for a `dependsOn` target. */
export function toLookupKey(target: Value): string {
  if (!(target instanceof Table)) return `name ${getTargetName(target)}`;
  if (getTargetGroup(target) !== undefined) return `group ${getTargetGroup(target)}`;
  const [type, subject, label] = [target.string("type"), getProviderSubject(target), target.string("label")];
  return subject !== undefined ? `type ${type} ${subject}` : label !== undefined ? `name ${label}` : `type ${type}`;
}

/** Returns the tasks of the groups by lookup key. */
export function indexTasks(groups: TaskGroup[]): Map<string, Task[]> {
  const index = new Map<string, Task[]>();
  for (const task of groups.flatMap(({ tasks }) => tasks))
    for (const key of new Set(getLookupKeys(task))) memo(index, key, () => []).push(task);
  // Beside a default task, the rest of a group is only offered in a list. This setting can skip that list.
  if (skipsTaskList(groups)) return index;
  for (const [key, tasks] of index)
    if (key.startsWith("group ") && tasks.some((task) => getDefaultFlag(task) === true))
      index.set(key, tasks.filter(getDefaultFlag));
  return index;
}
