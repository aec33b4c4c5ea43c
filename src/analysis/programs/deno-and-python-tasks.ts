// Follows the commands that a project defines in deno.json or pyproject.toml.

import { dirname } from "../../machine/paths.ts";
import { lookUp, Table, toStringList } from "../../parsers/common/value.ts";
import type { PartialText } from "../base/partial-text.ts";
import { addUnresolvedLoad, type CommandCall } from "../context/shell-state.ts";
import { markIfNew } from "../context/trace-context.ts";
import { findNearestFile, readSettingsTable } from "../files/file-queries.ts";
import { resolvePath } from "../files/resolve-path.ts";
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

/**
 * Follows a program in a virtual environment, such as `.venv/bin/tool`. That file is only a stub. The code behind it is
 * either the project's own, or an installed package.
 */
export function followEntryPoint(call: CommandCall, program: string): void {
  const [, environment, name] =
    /^((?:.*[/\\])?\.?venv)[/\\](?:bin|Scripts)[/\\]([\w-]+)(?:\.exe)?$/.exec(program) ?? [];
  const folder = environment && resolvePath(call, environment);
  if (folder && name && !followPyprojectCommand({ ...call, cwd: dirname(folder) }, name))
    addUnresolvedLoad(call.shell, "runs a program of a virtual environment, whose packages are not watched");
}

/** Follows the module behind a command that pyproject.toml defines as `name = "package.module:function"`, if it does. */
export function followPyprojectCommand(call: CommandCall, name: string): boolean {
  const { context } = call.shell;
  const path = findNearestFile(context, call.cwd, ["pyproject.toml"]);
  if (path === undefined) return false;
  const project = readSettingsTable(context, path);
  const targets = [["project"], ["tool", "poetry"]].flatMap((keys) =>
    toStringList(lookUp(project, [...keys, "scripts", name])?.value),
  );
  const specifiers = targets.map((target) => target.split(":", 1)[0]?.trim() ?? "");
  if (specifiers.length > 0) followImports({ ...call, cwd: dirname(path) }, "python", { specifiers, computed: false });
  return specifiers.length > 0;
}
