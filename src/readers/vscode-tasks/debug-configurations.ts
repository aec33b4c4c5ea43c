// Lists the debug configurations that the editor can start, and the tasks that it runs before and after each.
import { Table, toList, type Value } from "../../parsers/common/value.ts";
import type { SettingsFile } from "../api/read-context.ts";
import { BUILD_GROUP } from "./editor-commands.ts";
import { buildGroup, indexInputs, isWorkspaceFile, LEVELS, type Task, type TaskGroup } from "./task-groups.ts";

export const LAUNCH_PATH = ".vscode/launch.json";

/** The target for a task whose name is computed. */
export const ANY_TASK = "${any task}";

const TASK_KEYS = ["preLaunchTask", "postDebugTask", "preRestartTask", "postRestartTask"];

/** launch.json, or the `launch` key of a settings or workspace file. */
interface LaunchSection {
  table: Table;
  file: SettingsFile;
  group: TaskGroup;
}

function listSections(group: TaskGroup): LaunchSection[] {
  const settingsByFile = new Map(group.layers.map(({ file, settings }) => [file, settings]));
  return [...settingsByFile].flatMap(([file, settings]) =>
    [settings, isWorkspaceFile(file) ? file.root : undefined].flatMap((parent) => {
      const table = parent?.table("launch");
      return table ? { table, file, group } : [];
    }),
  );
}

/** Returns every configuration and compound. A compound's members are among the others, so are not looked up. */
export function listDebugConfigurations(groups: TaskGroup[], launchFiles: SettingsFile[]): Task[] {
  const folderGroup = groups.find(({ level }) => level === LEVELS.folder) ?? buildGroup([]);
  const sections = [
    ...groups.flatMap(listSections),
    ...launchFiles.map((file) => ({ table: file.root, file, group: folderGroup })),
  ];
  // The editor merges the sections, so one without inputs gets those of another.
  const sharedInputs = new Map(sections.flatMap(({ table }) => [...indexInputs(table)]));
  return sections.flatMap(({ table: section, file, group: taskGroup }) => {
    const inputs = section.has("inputs") ? indexInputs(section) : sharedInputs;
    const group = { ...taskGroup, fileFields: new Table(), inputs };
    return [...toList(section.get("configurations")), ...toList(section.get("compounds"))]
      .filter((table) => table instanceof Table)
      .map((table) => ({ table, file, group, isDebug: true }));
  });
}

function toTarget(name: Value): Value {
  if (name === "${defaultBuildTask}") return Table.of({ group: BUILD_GROUP });
  return typeof name === "string" && name.includes("${") ? ANY_TASK : name;
}

/** Returns the tasks that a configuration names. An OS block or a nested configuration may name some too. */
export function listDebugTargets(configuration: Table): Value[] {
  return [...configuration].flatMap(([key, value]) => {
    if (TASK_KEYS.includes(key)) return value ? [toTarget(value)] : [];
    return value instanceof Table ? listDebugTargets(value) : [];
  });
}
