// Groups the files that make up one `tasks` configuration: that of a folder, a workspace, a user folder or a profile.

import { basename, dirname, extension, foldCase } from "../../machine/paths.ts";
import { memo } from "../../memo.ts";
import { type LocatedValue, lookUp, Table, toList, type Value } from "../../parsers/common/value.ts";
import type { SettingsFile } from "../api/read-context.ts";
import { PLATFORM_KEYS } from "../shared/values/render.ts";

export const OS_KEYS = Object.values(PLATFORM_KEYS);

/** Where a group's files are. A setting of a higher level overrides the same setting of a lower one. */
export const LEVELS = { user: 0, remote: 1, workspace: 2, folder: 3 } as const;

/** A task or, with `isDebug`, a debug configuration. */
export interface Task {
  table: Table;
  file: SettingsFile;
  group: TaskGroup;
  /** The OS, if the task is listed in a file-level OS block, as in `"linux": { "tasks": [...] }`. */
  system?: string;
  isDebug?: boolean;
  /** Gives the values of `${config:...}`, in place of the group's own settings. */
  lookUpSetting?(name: string): Value | undefined;
}

export interface TaskGroup {
  layers: TaskLayer[];
  /** The file-level `command`, `options`, `inputs` and so on, merged from all layers. */
  fileFields: Table;
  /** A cache of `fileFields` with each OS's block applied. */
  fileFieldsByOs: Map<string, Table>;
  /** A cache of `resolveReferences`, by the references that it starts from. */
  resolvedReferences: Map<string, Table>;
  settings: Table | undefined;
  tasks: Task[];
  level: number;
  inputs: Map<string, Table>;
}

/** One `tasks` section of one file. */
export interface TaskLayer {
  file: SettingsFile;
  section: LocatedValue | undefined;
  settings: Table | undefined;
  /** The section's `tasks` list, and the `tasks` lists in its OS blocks. */
  lists: (LocatedValue & { system?: string })[];
}

export function isWorkspaceFile({ path }: SettingsFile): boolean {
  return extension(path) === "code-workspace";
}

function createLayer(file: SettingsFile, section: LocatedValue | undefined, settings: Table | undefined): TaskLayer {
  const lists: TaskLayer["lists"] = [];
  const table = section?.value;
  for (const system of [undefined, ...OS_KEYS]) {
    const container = table instanceof Table && system ? table.get(system) : table;
    const found = container instanceof Table ? lookUp(container, ["tasks"]) : undefined;
    if (found) lists.push({ value: found.value, offset: found.offset, system });
  }
  return { file, section, settings, lists };
}

/** Returns a file's layers, lowest priority first. A workspace's `tasks` overrides its `settings.tasks`. */
function getLayers(file: SettingsFile): TaskLayer[] {
  const { root, path } = file;
  if (isWorkspaceFile(file)) {
    const sections = [lookUp(root, ["settings", "tasks"]), lookUp(root, ["tasks"])];
    return sections.map((section) => createLayer(file, section, root.table("settings")));
  }
  const isTasks = foldCase(basename(path)) === "tasks.json";
  return [
    isTasks
      ? createLayer(file, { value: root, offset: 0 }, undefined)
      : createLayer(file, lookUp(root, ["tasks"]), root),
  ];
}

export function getEditorSettings(file: SettingsFile): Table | undefined {
  return getLayers(file)[0]?.settings;
}

/**
 * `files` must list each settings.json before its tasks.json, which overrides it. If a file has several
 * interpretations, two groups are built: one from the first interpretations and one from the last.
 */
export function groupTaskFiles(files: SettingsFile[]): TaskGroup[] {
  const byOwner = new Map<string, SettingsFile[]>();
  for (const file of files) {
    const owner = isWorkspaceFile(file) ? `${file.path} ${file.context.base}` : foldCase(dirname(file.path));
    memo(byOwner, owner, () => []).push(file);
  }
  return [...byOwner.values()].flatMap((ownerFiles) => {
    const firstInterpretations = ownerFiles.filter(({ interpretationIndex }) => interpretationIndex === 0);
    if (firstInterpretations.length === ownerFiles.length) return [buildGroup(ownerFiles)];
    const lastInterpretations = ownerFiles.filter(
      (file) =>
        !ownerFiles.some(
          ({ path, interpretationIndex }) => path === file.path && interpretationIndex > file.interpretationIndex,
        ),
    );
    // The copies get a different pass number, so that a task found in both groups is counted once.
    return [
      buildGroup(firstInterpretations),
      buildGroup(lastInterpretations.map((file) => ({ ...file, pass: -file.pass }))),
    ];
  });
}

function getLevel(files: SettingsFile[]): number {
  if (files.some(isWorkspaceFile)) return LEVELS.workspace;
  if (files.some(({ path }) => path.endsWith("/Machine/settings.json"))) return LEVELS.remote;
  return files.every(({ context }) => context.project !== undefined) ? LEVELS.folder : LEVELS.user;
}

/** Returns the `inputs` of a `tasks` or `launch` section by id. */
export function indexInputs(section: Table): Map<string, Table> {
  const inputs = toList(section.get("inputs")).filter((input) => input instanceof Table);
  return new Map(inputs.map((input) => [input.string("id") ?? "", input]));
}

export function lookUpSetting({ settings }: TaskGroup, name: string): LocatedValue | undefined {
  return settings && lookUp(settings, name.split("."));
}

export function buildGroup(files: SettingsFile[]): TaskGroup {
  const layers = files.flatMap(getLayers);
  const sections = layers.map(({ section }) => section?.value).filter((value) => value instanceof Table);
  const fileFields = sections.reduce(mergeTables, new Table());
  const group: TaskGroup = {
    layers,
    fileFields,
    fileFieldsByOs: new Map(),
    resolvedReferences: new Map(),
    settings: layers.find(({ settings }) => settings)?.settings,
    tasks: [],
    level: getLevel(files),
    inputs: indexInputs(fileFields),
  };
  for (const layer of layers) {
    for (const list of layer.lists) {
      for (const table of listTaskItems(list))
        if (table instanceof Table) group.tasks.push({ table, file: layer.file, group, system: list.system });
    }
  }
  return group;
}

/** Merges tables recursively. Any other value in `upper` replaces the value in `lower`. */
export function mergeTables(lower: Table, upper: Table): Table {
  if (lower.size === 0) return upper;
  const merged = lower.copy();
  for (const [key, value] of upper) {
    const lowerValue = merged.get(key);
    merged.set(key, lowerValue instanceof Table && value instanceof Table ? mergeTables(lowerValue, value) : value);
  }
  return merged;
}

/** Returns the items of `tasks`. The editor iterates by length and index, so an array-like object also works. */
export function listTaskItems({ value }: LocatedValue): Iterable<Value> {
  return value instanceof Table || Array.isArray(value) ? value.values() : [];
}
