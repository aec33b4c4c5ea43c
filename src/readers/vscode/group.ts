// The files that feed one `tasks` configuration: a folder's, a workspace's, a user folder's or a profile's.

import { type Found, listOf, lookUp, Table, type Value } from "../../formats/value.ts";
import { basename, dirname, extension, fold } from "../../machine/paths.ts";
import { memo } from "../../memo.ts";
import { PLATFORM_KEYS } from "../describe.ts";
import { addUnknown } from "../handler.ts";
import type { SettingsFile, When } from "../reader.ts";
import { add } from "../session.ts";
import { UNAPPLIED } from "./dotted-keys.ts";

export const SYSTEMS = Object.values(PLATFORM_KEYS);

export interface Task {
  table: Table;
  file: SettingsFile;
  group: Group;
  /** Set for a task in the `tasks` list of a file-level OS block. */
  system?: string;
}

export interface Group {
  /** Every layer merged: the file-level `command`, `options`, `inputs` and so on. */
  shared: Table;
  /** `shared` as it is on each OS, once that has been needed. */
  sharedOn: Map<string, Table>;
  settings: Table | undefined;
  tasks: Task[];
  isRemote: boolean;
  inputs: Map<string, Table>;
}

interface Layer {
  file: SettingsFile;
  section: Found | undefined;
  settings: Table | undefined;
}

/** Lower layers first: tasks.json lies over settings, and a workspace's `tasks` over its `settings.tasks`. */
function layersOf(file: SettingsFile): Layer[] {
  const { root, path } = file;
  if (extension(path) === "code-workspace") {
    const settings = root.table("settings");
    return [lookUp(root, ["settings", "tasks"]), lookUp(root, ["tasks"])].map((section) => ({
      file,
      section,
      settings,
    }));
  }
  const isTasks = fold(basename(path)) === "tasks.json";
  return [
    {
      file,
      section: isTasks ? { value: root, offset: 0 } : lookUp(root, ["tasks"]),
      settings: isTasks ? undefined : root,
    },
  ];
}

/** `files` has each settings.json before its tasks.json. A second reading of a file makes a second group. */
export function groupsOf(files: SettingsFile[]): Group[] {
  const byOwner = new Map<string, SettingsFile[]>();
  for (const file of files) {
    const owner =
      extension(file.path) === "code-workspace" ? `${file.path} ${file.site.base}` : fold(dirname(file.path));
    memo(byOwner, owner, () => []).push(file);
  }
  return [...byOwner.values()].flatMap((owned) => {
    const firsts = owned.filter(({ reading }) => reading === 0);
    if (firsts.length === owned.length) return [buildGroup(owned)];
    const asEditor = owned.filter(
      (file) => !owned.some(({ path, reading }) => path === file.path && reading > file.reading),
    );
    // The copies are a pass of their own, so that a task found in both groups counts once.
    return [buildGroup(firsts), buildGroup(asEditor.map((file) => ({ ...file, pass: -file.pass })))];
  });
}

function buildGroup(files: SettingsFile[]): Group {
  const layers = files.flatMap(layersOf);
  const sections = layers.map(({ section }) => section?.value).filter((value) => value instanceof Table);
  const shared = sections.reduce(merge, new Table());
  const inputs = listOf(shared.get("inputs")).filter((input) => input instanceof Table);
  const group: Group = {
    shared,
    sharedOn: new Map(),
    settings: layers.find(({ settings }) => settings)?.settings,
    tasks: [],
    isRemote: files.some(({ path }) => path.endsWith("/data/Machine/settings.json")),
    inputs: new Map(inputs.map((input) => [input.string("id") ?? "", input])),
  };
  for (const layer of layers) {
    collectTasks(layer, group);
    flagOddities(layer, shared);
  }
  return group;
}

/** Tables merge deeply; anything else is replaced. */
export function merge(lower: Table, upper: Table): Table {
  if (lower.size === 0) return upper;
  const merged = lower.without(() => false);
  for (const [key, value] of upper) {
    const under = merged.get(key);
    merged.set(key, under instanceof Table && value instanceof Table ? merge(under, value) : value);
  }
  return merged;
}

const ODD: { when: When; event: string } = { when: "start", event: "tasks" };

function collectTasks({ file, section }: Layer, group: Group): void {
  if (!section) return;
  const { value } = section;
  if (!(value instanceof Table)) {
    addUnknown(file, ODD, section);
    return;
  }
  for (const system of [undefined, ...SYSTEMS]) {
    const found = lookUp(value, system ? [system, "tasks"] : ["tasks"]);
    if (!found) continue;
    // The editor walks `tasks` by length and index, so a table shaped like a list works too.
    if (!Array.isArray(found.value)) addUnknown(file, ODD, found);
    for (const table of found.value instanceof Table
      ? found.value.values()
      : Array.isArray(found.value)
        ? found.value
        : []) {
      if (table instanceof Table) group.tasks.push({ table, file, group, system });
      const isOdd = table instanceof Table ? hasOddRunOptions(table) : Array.isArray(found.value);
      if (isOdd) addUnknown(file, ODD, { ...found, value: table });
    }
  }
}

function hasOddRunOptions(task: Table): boolean {
  const options = task.get("runOptions") ?? null;
  return options instanceof Table ? typeof (options.get("runOn") ?? "") !== "string" : options !== null;
}

function hasProto(value: Value | undefined): boolean {
  if (Array.isArray(value)) return value.some(hasProto);
  return value instanceof Table && (value.has("__proto__") || [...value.values()].some(hasProto));
}

/** What some version of the editor may make a task of, in a way that cannot be foreseen. All of it is hashed. */
function flagOddities({ file, section, settings }: Layer, shared: Table): void {
  const inherited = [file.root.get("__proto__"), settings?.get("__proto__")].filter((value) => value !== undefined);
  const inSection = section?.value instanceof Table ? section.value.table(UNAPPLIED) : undefined;
  const inSettings = settings?.table(UNAPPLIED)?.without((key) => !key.startsWith("tasks."));
  const unapplied = [inSection, inSettings].filter((table): table is Table => table !== undefined && table.size > 0);
  const isProto = inherited.length > 0 || hasProto(section?.value);
  if (!isProto && unapplied.length === 0) return;
  const text = isProto
    ? "a __proto__ key, from which some versions take a task's fields"
    : "a dotted key that reshapes a list";
  const fields = Table.of({ tasks: [section?.value ?? null, shared], keys: [...inherited, ...unapplied] });
  add(file, { ...ODD, type: "unknown", fields, text: `unknown shape: ${text}`, offset: section?.offset ?? 0 });
}
