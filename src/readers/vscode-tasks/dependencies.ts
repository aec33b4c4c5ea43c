// Finds the tasks that start automatically, and every task that they start: through `dependsOn`, an editor command, or
// a debug configuration.

import { memo } from "../../memo.ts";
import type { When } from "../../model/entry.ts";
import { toCanonicalText } from "../../parsers/common/canonical.ts";
import { Table, toList, type Value } from "../../parsers/common/value.ts";
import type { ReadContext, SettingsFile } from "../api/read-context.ts";
import type { Result, Results } from "../api/results.ts";
import { LAUNCH_PATH, listDebugConfigurations, listDebugTargets } from "./debug-configurations.ts";
import { getEffects } from "./editor-commands.ts";
import { EDITOR_SETTINGS } from "./editors.ts";
import { ReferenceSearch } from "./reference-search.ts";
import { getProviderLaunch, toTaskFinding } from "./task.ts";
import { getTargetName } from "./task-fields.ts";
import type { Task, TaskGroup } from "./task-groups.ts";
import { getTargetGroup, indexTasks, skipsTaskList, toLookupKey } from "./task-index.ts";

const START_TRIGGERS: readonly { runOn: string; event: string; when: When }[] = [
  { runOn: "folderopen", event: "folderOpen", when: "start" },
  { runOn: "worktreecreated", event: "worktreeCreated", when: "event" },
];

function getRunOn({ table }: Task): string | undefined {
  return table.table("runOptions")?.string("runOn")?.toLowerCase();
}

/** A task or a debug configuration that starts without being asked for. */
export interface Start {
  task: Task;
  when: When;
  /** The task or configuration that starts it, which for an automatic task is itself. */
  startedBy: Task;
  /** True if it is reported with the user's settings or with another folder, and only its effects here are of interest. */
  isForeign?: boolean;
}

/** Follows the tasks of one folder, or of one editor's user settings, and reports each task that starts once. */
export class TaskFollower {
  /** Everything that has started so far. It is also the queue of what to follow. */
  readonly starts: Start[] = [];
  /** True once a task has used a setting or started something by a command. Both depend on the folder that is open. */
  dependsOnFolder = false;
  /** True once a task has used a setting that another level than its own defines. */
  usesOtherLevels = false;
  readonly references = new ReferenceSearch(() => this.listAllGroups());
  readonly groups: TaskGroup[];
  readonly context: ReadContext;
  private readonly getOtherGroups: () => TaskGroup[];
  private allGroups?: TaskGroup[];
  private index?: Map<string, Task[]>;
  private ownIndex?: Map<string, Task[]>;
  private followedCount = 0;
  private readonly reached = new Set<Task>();
  private readonly followedTargets = new Set<string>();
  /** The references that have been followed, so that what a group's tasks share is searched once. */
  private readonly searched = new Map<TaskGroup, Set<string>>();
  private debuggerStart?: Start;

  /** `getOtherGroups` returns the further groups whose tasks and settings the tasks of `groups` can use. */
  constructor(groups: TaskGroup[], getOtherGroups: () => TaskGroup[], context: ReadContext) {
    this.groups = groups;
    this.getOtherGroups = getOtherGroups;
    this.context = context;
  }

  listAllGroups(): TaskGroup[] {
    this.allGroups ??= [...this.groups, ...this.getOtherGroups()];
    return this.allGroups;
  }

  /** When a folder's task uses something in the user's files, that is reported in the folder's scope. */
  toScopedFile(file: SettingsFile, dependent: Task): SettingsFile {
    const { context } = this;
    const isSameFileAndScope = file === dependent.file && file.context.scope === context.scope;
    return isSameFileAndScope
      ? file
      : { ...file, context: { ...context, via: [...context.via, dependent.file.source] } };
  }

  /** Reports the automatic tasks and the tasks that they start. `readRest` is called once `starts` is complete. */
  *readAutomaticTasks(readRest: () => Results): Results {
    const ownTasks = this.groups.flatMap(({ tasks }) => tasks);
    for (const { runOn, event, when } of START_TRIGGERS) {
      for (const task of ownTasks.filter((task) => getRunOn(task) === runOn)) {
        const start = { task, when, startedBy: task };
        this.enqueue(start);
        yield this.report(start, event);
      }
      yield* this.followQueue();
    }
    yield* this.followDebugger(readRest);
  }

  /** Like `readAutomaticTasks`, for what is started here by the editor commands of tasks that are defined elsewhere. */
  *readForeignStarts(starts: readonly Start[], readRest: () => Results): Results {
    for (const start of starts) this.enqueue({ ...start, isForeign: true });
    yield* this.followQueue();
    yield* this.followDebugger(readRest);
  }

  private enqueue(start: Start): void {
    if (!this.reached.has(start.task)) this.starts.push(start);
    this.reached.add(start.task);
  }

  private report({ task, when, startedBy }: Start, event: string): Result {
    const file = this.toScopedFile(task.file, startedBy);
    return { kind: "part", file, read: () => [toTaskFinding(task, file, when, event)] };
  }

  private *followQueue(): Results {
    for (let start = this.starts[this.followedCount]; start; start = this.starts[++this.followedCount]) {
      const { task, when, isForeign } = start;
      // `dependsOn` does not lead from the user's tasks to a folder's, or from one folder to another.
      const dependencies = isForeign ? [] : toList(task.table.get("dependsOn"));
      for (const target of task.isDebug ? listDebugTargets(task.table) : dependencies)
        yield* this.followTarget(start, target);
      const searched = memo(this.searched, task.group, () => new Set<string>());
      const { calls, usesSettings, settingSources } = this.references.search(task, searched);
      const effects = calls.flatMap(getEffects);
      this.dependsOnFolder ||= usesSettings || effects.length > 0;
      this.usesOtherLevels ||= settingSources.size > 0;
      for (const effect of effects) {
        if (effect.kind === "task") yield* this.followTarget(start, effect.target);
        else if (effect.kind === "debugger") this.debuggerStart ??= start;
        else if (effect.kind === "configuration" && !isForeign)
          this.enqueue({ task: { ...task, table: effect.table, isDebug: true }, when, startedBy: task });
      }
    }
  }

  private getIndex(isForeign: boolean): Map<string, Task[]> {
    if (isForeign) {
      this.ownIndex ??= indexTasks(this.groups);
      return this.ownIndex;
    }
    this.index ??= indexTasks(this.listAllGroups());
    return this.index;
  }

  private *followTarget({ task, when, isForeign = false }: Start, target: Value): Results {
    const key = toLookupKey(target);
    const matches = this.getIndex(isForeign).get(key);
    const targetId = matches ? `${isForeign} ${key}` : `${task.file.path} ${task.file.pass} ${toCanonicalText(target)}`;
    if (this.followedTargets.has(targetId)) return;
    this.followedTargets.add(targetId);
    if (!matches && !isForeign)
      yield toUnresolvedFinding(this.toScopedFile(task.file, task), task, target, when, this.listAllGroups());
    for (const match of matches ?? []) {
      if (this.reached.has(match)) continue;
      const start = { task: match, when, startedBy: task };
      this.enqueue(start);
      yield this.report(start, "dependsOn");
    }
  }

  /** launch.json is opened only if a task starts the debugger, so that otherwise even an error in it is quiet. */
  private followDebugger(readRest: () => Results): Results {
    const { context, debuggerStart } = this;
    if (!debuggerStart) return readRest();
    const read = (launchFiles: SettingsFile[]): Results =>
      this.followConfigurations(debuggerStart, launchFiles, readRest);
    if (context.project === undefined) return read([]);
    return [{ kind: "files", context, base: context.project, pattern: LAUNCH_PATH, format: EDITOR_SETTINGS, read }];
  }

  private *followConfigurations(start: Start, launchFiles: SettingsFile[], readRest: () => Results): Results {
    const groups = start.isForeign ? this.groups : this.listAllGroups();
    for (const task of listDebugConfigurations(groups, launchFiles))
      this.enqueue({ task, when: start.when, startedBy: start.task });
    yield* this.followQueue();
    yield* readRest();
  }
}

/** Returns the task that an extension may detect for a target, such as `npm: build`. */
function findDetectedTask(target: Value, groups: TaskGroup[]): Table | undefined {
  const group = getTargetGroup(target);
  // A detected task is never its group's default, so the editor normally asks before it starts one.
  if (group !== undefined) return skipsTaskList(groups) ? Table.of({ type: "npm", script: group }) : undefined;
  if (target instanceof Table) return target;
  const [, type, script = ""] = /^(npm|gulp|grunt|jake): (.+)/.exec(getTargetName(target)) ?? [];
  const [subject, path] = script.split(" - ", 2);
  return type ? Table.of({ type, script: subject, path }) : undefined;
}

/** Reports a dependency that no file defines. It may still run, if an extension detects it. */
function toUnresolvedFinding(
  file: SettingsFile,
  { table }: Task,
  target: Value,
  when: When,
  groups: TaskGroup[],
): Result {
  const group = getTargetGroup(target);
  const name = group ?? getTargetName(target);
  const detected = findDetectedTask(target, groups);
  const launch = detected && getProviderLaunch(detected, file.context);
  const text = `${launch?.text ?? (group === undefined ? name : `the default ${group} task`)} (defined in no tasks file)`;
  const offset = table.getKeyOffset("dependsOn");
  return {
    kind: "finding",
    file,
    offset,
    when,
    event: "dependsOn",
    name,
    rawName: getTargetName(target),
    type: "unresolved",
    fields: Table.of({ target }),
    text,
    runs: () => launch?.runs?.("") ?? [],
  };
}
