// Follows a task's references through its inputs and the settings of every level, to the editor commands that it calls.
import { memo } from "../../memo.ts";
import type { Value } from "../../parsers/common/value.ts";
import { listNestedValues } from "../shared/settings/key-patterns.ts";
import { findReferences, isComputedName } from "./references.ts";
import { lookUpSetting, type Task, type TaskGroup } from "./task-groups.ts";

const COMMAND_REFERENCE = /\$\{(command):([^}]*)\}/g;

/** `listNestedValues` keeps only the end of a very long key. */
const INDEXED_KEY_LENGTH = 200;

/** Stands for the file-level fields among the references that have been searched. */
const SHARED_FIELDS = "shared fields";

export interface SearchResult {
  /** The editor commands, each as its id or as the input that calls it. */
  calls: Value[];
  usesSettings: boolean;
  /** The groups of other levels than the task's that define a setting which it uses. */
  settingSources: Set<TaskGroup>;
}

export class ReferenceSearch {
  private readonly getGroups: () => TaskGroup[];
  private readonly referencesByValue = new Map<Value, RegExpExecArray[]>();
  private readonly sharedFields = new Map<TaskGroup, Value>();
  private readonly settingSources = new Map<TaskGroup, Map<string, Set<TaskGroup>>>();
  private groupsByKey?: Map<string, TaskGroup[]>;

  constructor(getGroups: () => TaskGroup[]) {
    this.getGroups = getGroups;
  }

  /** Searches the task and its file's fields. `searched` gains each reference, and those already in it are skipped. */
  search({ table, group }: Task, searched = new Set<string>()): SearchResult {
    const result: SearchResult = { calls: [], usesSettings: false, settingSources: new Set() };
    const getSharedFields = (): Value => group.fileFields.without((key) => key === "tasks" || key === "inputs");
    const values: Value[] = searched.has(SHARED_FIELDS)
      ? [table]
      : [table, memo(this.sharedFields, group, getSharedFields)];
    searched.add(SHARED_FIELDS);
    for (const value of values) {
      for (const [, kind, name = ""] of this.listReferences(value)) {
        const isComputed = isComputedName(name);
        const key = `${kind}:${isComputed ? "{" : name}`;
        if (searched.has(key)) continue;
        searched.add(key);
        if (kind === "command") {
          result.calls.push(name);
          continue;
        }
        const namedInput = kind === "input" ? group.inputs.get(name) : undefined;
        for (const input of isComputed ? group.inputs.values() : namedInput ? [namedInput] : []) {
          result.calls.push(input);
          values.push(input);
        }
        if (kind === "input" && !isComputed) continue;
        result.usesSettings = true;
        const others = isComputed ? this.getGroups() : this.listGroupsWithSetting(name);
        for (const source of [group, ...others.filter(({ level }) => level !== group.level)]) {
          const setting = isComputed ? source.settings : lookUpSetting(source, name)?.value;
          if (setting === undefined) continue;
          values.push(setting);
          if (source !== group) result.settingSources.add(source);
        }
      }
    }
    return result;
  }

  /** Returns the `settingSources` of one task. Tasks of a group that have the same references share one search. */
  listSettingSources(task: Task): Set<TaskGroup> {
    const key = this.listReferences(task.table)
      .map(([reference]) => reference)
      .join("");
    const sourcesByKey = memo(this.settingSources, task.group, () => new Map<string, Set<TaskGroup>>());
    return memo(sourcesByKey, key, () => this.search(task).settingSources);
  }

  /** Returns the groups that define a setting, highest level first. */
  listGroupsWithSetting(name: string): TaskGroup[] {
    this.groupsByKey ??= indexSettings(this.getGroups());
    return (this.groupsByKey.get(name.slice(-INDEXED_KEY_LENGTH)) ?? []).filter((group) => lookUpSetting(group, name));
  }

  private listReferences(value: Value): RegExpExecArray[] {
    return memo(this.referencesByValue, value, () => [
      ...findReferences(value, COMMAND_REFERENCE),
      ...findReferences(value),
    ]);
  }
}

function indexSettings(groups: TaskGroup[]): Map<string, TaskGroup[]> {
  const index = new Map<string, TaskGroup[]>();
  for (const group of groups.toSorted((a, b) => b.level - a.level))
    for (const { key } of group.settings ? listNestedValues(group.settings) : []) {
      const found = memo(index, key.slice(-INDEXED_KEY_LENGTH), () => []);
      if (found.at(-1) !== group) found.push(group);
    }
  return index;
}
