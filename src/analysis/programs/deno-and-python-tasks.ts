// Follows the commands that a project defines in deno.json or pyproject.toml.

import { dirname } from "../../machine/paths.ts";
import { lookUp, Table, toStringList } from "../../parsers/common/value.ts";
import type { PartialText } from "../base/partial-text.ts";
import type { CommandCall } from "../context/shell-state.ts";
import { markIfNew } from "../context/trace-context.ts";
import { findNearestFile, readSettingsTable } from "../files/file-queries.ts";
import { followCode } from "../follow/follow-code.ts";
import { followFile } from "../follow/follow-file.ts";
import { followImports } from "../modules/follow-modules.ts";

/** Follows `deno task NAME` and the tasks that it depends on, and watches deno.json. Returns false if there is none. */
export function followDenoTask(call: CommandCall, names: readonly PartialText[]): boolean {
  const { context } = call.shell;
  const path = findNearestFile(context, call.cwd, ["deno.json", "deno.jsonc"]);
  if (path === undefined) return false;
  followFile(call, path, "other", [], "hashed");
  const tasks = readSettingsTable(context, path).table("tasks") ?? new Table();
  // A name with a wildcard or an unknown part could be any task.
  const taskNames = new Set(names.flatMap(({ text }) => (/[\0*]/.test(text) ? [...tasks.keys()] : text)));
  const cwd = dirname(path);
  for (const name of taskNames) {
    const task = tasks.get(name);
    for (const dependency of task instanceof Table ? toStringList(task.get("dependencies")) : [])
      taskNames.add(dependency);
    const text = task instanceof Table ? task.string("command") : tasks.string(name);
    if (text !== undefined && markIfNew(context, path, name)) followCode({ ...call, cwd }, { text }, "posix", []);
  }
  return true;
}

/** Follows the module behind a command that pyproject.toml defines as `name = "package.module:function"`. */
export function followPyprojectCommand(call: CommandCall, name: string): void {
  const { context } = call.shell;
  const path = findNearestFile(context, call.cwd, ["pyproject.toml"]);
  if (path === undefined) return;
  const project = readSettingsTable(context, path);
  const targets = [["project"], ["tool", "poetry"]].flatMap((keys) =>
    toStringList(lookUp(project, [...keys, "scripts", name])?.value),
  );
  const specifiers = targets.map((target) => target.split(":", 1)[0]?.trim() ?? "");
  if (specifiers.length > 0) followImports({ ...call, cwd: dirname(path) }, "python", { specifiers, computed: false });
}
