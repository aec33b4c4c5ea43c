// Finds the tasks that start automatically, and every task that they start through `dependsOn` or an input.

import { memo } from "../../memo.ts";
import type { When } from "../../model/entry.ts";
import { toCanonicalText } from "../../parsers/common/canonical.ts";
import { Table, toList, type Value } from "../../parsers/common/value.ts";
import type { ReadContext, SettingsFile } from "../api/read-context.ts";
import type { Result, Results } from "../api/results.ts";
import { findTasksStartedByInputs } from "./references.ts";
import { getProviderLaunch, toTaskFinding } from "./task.ts";
import { getProviderSubject, getProviderTaskName, getTargetName } from "./task-fields.ts";
import type { Task, TaskGroup } from "./task-groups.ts";

const START_TRIGGERS: readonly { runOn: string; event: string; when: When }[] = [
  { runOn: "folderopen", event: "folderOpen", when: "start" },
  { runOn: "worktreecreated", event: "worktreeCreated", when: "event" },
];

function getRunOn({ table }: Task): string | undefined {
  return table.table("runOptions")?.string("runOn")?.toLowerCase();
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
    `group ${table.string("group") ?? table.table("group")?.string("kind")}`,
  ];
}

/** Returns the lookup key for a `dependsOn` target. */
function toLookupKey(target: Value): string {
  if (!(target instanceof Table)) return `name ${getTargetName(target)}`;
  if (target.size === 1 && target.has("group")) return `group ${target.string("group")}`;
  const [type, subject, label] = [target.string("type"), getProviderSubject(target), target.string("label")];
  return subject !== undefined ? `type ${type} ${subject}` : label !== undefined ? `name ${label}` : `type ${type}`;
}

/** Reports the automatic tasks of `groups` and their dependencies, which may be in `groups` or in `getOtherGroups`. */
export function* readAutomaticTasks(
  groups: TaskGroup[],
  getOtherGroups: () => TaskGroup[],
  context: ReadContext,
): Results {
  const ownTasks = groups.flatMap(({ tasks }) => tasks);
  let index: Map<string, Task[]> | undefined;
  const reached = new Set<Task>();
  const followed = new Set<string>();
  // When a folder's task depends on a task in the user's files, that dependency is reported in the folder's scope.
  const toScopedFile = ({ file }: Task, dependent: Task): SettingsFile => {
    const isSameFileAndScope = file === dependent.file && file.context.scope === context.scope;
    return isSameFileAndScope
      ? file
      : { ...file, context: { ...context, via: [...context.via, dependent.file.source] } };
  };
  const report = (task: Task, file: SettingsFile, when: When, event: string): Result => {
    return { kind: "part", file, read: () => [toTaskFinding(task, file, when, event)] };
  };
  function* follow(queue: Task[], when: When): Results {
    for (const task of queue) {
      for (const target of [...toList(task.table.get("dependsOn")), ...findTasksStartedByInputs(task)]) {
        const key = toLookupKey(target);
        index ??= indexTasks([...ownTasks, ...getOtherGroups().flatMap(({ tasks }) => tasks)]);
        const matches = index.get(key);
        const targetId = matches ? key : `${task.file.path} ${task.file.pass} ${toCanonicalText(target)}`;
        if (followed.has(targetId)) continue;
        followed.add(targetId);
        if (!matches) yield toUnresolvedFinding(toScopedFile(task, task), task, target, when);
        for (const match of matches ?? []) {
          if (reached.has(match)) continue;
          reached.add(match);
          queue.push(match);
          yield report(match, toScopedFile(match, task), when, "dependsOn");
        }
      }
    }
  }

  for (const { runOn, event, when } of START_TRIGGERS) {
    const automaticTasks = ownTasks.filter((task) => getRunOn(task) === runOn);
    for (const task of automaticTasks) yield report(task, toScopedFile(task, task), when, event);
    const queue = automaticTasks.filter((task) => !reached.has(task));
    for (const task of queue) reached.add(task);
    yield* follow(queue, when);
  }
}

function indexTasks(tasks: Task[]): Map<string, Task[]> {
  const index = new Map<string, Task[]>();
  for (const task of tasks) for (const key of new Set(getLookupKeys(task))) memo(index, key, () => []).push(task);
  return index;
}

/** Reports a dependency that no file defines. It may still run: extensions detect tasks such as `npm: build`. */
function toUnresolvedFinding(file: SettingsFile, { table }: Task, target: Value, when: When): Result {
  const name = getTargetName(target);
  const [, type, script = ""] = /^(npm|gulp|grunt|jake): (.+)/.exec(name) ?? [];
  const [subject, path] = script.split(" - ", 2);
  const typedTask = target instanceof Table ? target : type ? Table.of({ type, script: subject, path }) : undefined;
  const launch = typedTask && getProviderLaunch(typedTask, file.context);
  const text = `${launch?.text ?? name} (defined in no tasks file)`;
  const offset = table.getKeyOffset("dependsOn");
  return {
    kind: "finding",
    file,
    offset,
    when,
    event: "dependsOn",
    name,
    type: "unresolved",
    fields: Table.of({ target }),
    text,
    runs: () => launch?.runs?.("") ?? [],
  };
}
