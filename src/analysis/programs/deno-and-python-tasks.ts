// Follows the commands that a project defines in deno.json or pyproject.toml.

import { dirname } from "../../machine/paths.ts";
import { lookUp, stringsOf, Table } from "../../parsers/value.ts";
import type { Text } from "../base/partial-text.ts";
import type { Call } from "../context/shell-state.ts";
import { nearest, tableAt } from "../files/file-queries.ts";
import { runCode } from "../follow/follow-code.ts";
import { runFile } from "../follow/follow-file.ts";
import { followImports } from "../modules/follow-modules.ts";
import { isFirstVisit } from "../state.ts";

/** `deno task NAME` runs a line of its settings file, which is watched whole. */
export function runDenoTask(call: Call, names: readonly Text[]): boolean {
  const { walk } = call.shell;
  const path = nearest(walk, call.cwd, ["deno.json", "deno.jsonc"]);
  if (path === undefined) return false;
  runFile(call, path, "other", [], "hashed");
  const tasks = tableAt(walk, path).table("tasks") ?? new Table();
  const wanted = new Set(names.flatMap(({ text }) => (/[\0*]/.test(text) ? [...tasks.keys()] : text)));
  const cwd = dirname(path);
  for (const name of wanted) {
    const task = tasks.get(name);
    for (const other of task instanceof Table ? stringsOf(task.get("dependencies")) : []) wanted.add(other);
    const text = task instanceof Table ? task.string("command") : tasks.string(name);
    if (text !== undefined && isFirstVisit(walk, path, name)) runCode({ ...call, cwd }, { text }, "posix", []);
  }
  return true;
}

/** A command that the project's own pyproject.toml defines, as `name = "package.module:function"`. */
export function runPythonCommand(call: Call, name: string): void {
  const { walk } = call.shell;
  const path = nearest(walk, call.cwd, ["pyproject.toml"]);
  if (path === undefined) return;
  const project = tableAt(walk, path);
  const targets = [["project"], ["tool", "poetry"]].flatMap((keys) =>
    stringsOf(lookUp(project, [...keys, "scripts", name])?.value),
  );
  const specifiers = targets.map((target) => target.split(":", 1)[0]?.trim() ?? "");
  if (specifiers.length > 0) followImports({ ...call, cwd: dirname(path) }, "python", { specifiers, computed: false });
}
