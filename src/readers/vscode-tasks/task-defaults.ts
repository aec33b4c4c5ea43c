// Removes the fields of a task that only spell out a default, so that adding or deleting one is not a change.
import { isEmpty, Table, type Value } from "../../parsers/common/value.ts";
import type { Tool } from "../api/tool.ts";
import { isSameFolder, withoutIgnoredFields } from "../shared/values/ignored-fields.ts";
import { unwrapAddedField } from "../shared/values/render.ts";
import { isCommandTask } from "./task-fields.ts";
import { OS_KEYS } from "./task-groups.ts";

/** The field that holds what a task inherits from its file, by OS. */
export const INHERITED_FIELD = "file-level fields";

/** The editor resolves a relative `cwd` against the workspace folder. */
const DEFAULT_FOLDERS = ["${workspaceFolder}", "${workspaceRoot}", "."];

function getCwd(table: Table): Value | undefined {
  return table.table("options")?.get("cwd");
}

function withoutDefaultCwd(table: Table): Table {
  if (!isSameFolder(getCwd(table), DEFAULT_FOLDERS)) return table;
  const options = table.table("options")?.without((key) => key === "cwd");
  return options?.size ? table.copy().set("options", options) : table.without((key) => key === "options");
}

/** Applies `withoutDefaultCwd` to each OS's block, and drops the blocks that this leaves empty. */
function withoutDefaultCwdByOs(table: Table): Table {
  if (!OS_KEYS.some((system) => table.has(system))) return table;
  const copy = table.copy();
  for (const system of OS_KEYS) {
    const original = table.table(system);
    const block = original && withoutDefaultCwd(original);
    if (block?.size === 0) copy.delete(system);
    else if (block) copy.set(system, block);
  }
  return copy;
}

/**
 * Removes each `cwd` that is the default. One that overrides the file's `cwd` can go too, because the inherited fields
 * then leave that out. One in an OS block stays if it overrides the task's own.
 */
function removeDefaultFolders(fields: Table): Table {
  const ownFields = withoutDefaultCwd(fields);
  const result = getCwd(ownFields) === undefined ? withoutDefaultCwdByOs(ownFields) : ownFields;
  const inherited = unwrapAddedField(result.get(INHERITED_FIELD) ?? null);
  if (!(inherited instanceof Table)) return result;
  const rest = withoutDefaultCwdByOs(inherited);
  return rest.size > 0
    ? result.copy().set(INHERITED_FIELD, [rest, null])
    : result.without((key) => key === INHERITED_FIELD);
}

/** Removes comments and explicit defaults. An empty `env` is a default only if it does not override another `env`. */
export function removeTaskDefaults(tool: Tool, rawFields: Table): Table {
  // An extension chooses the default folder for a task of its own type.
  const fields = isCommandTask(rawFields) ? removeDefaultFolders(rawFields) : rawFields;
  const options = fields.table("options");
  const inheritsNothing = !fields.has(INHERITED_FIELD);
  const explicitOptions = options?.without(
    (key) => inheritsNothing && ["env", "shell"].includes(key) && isEmpty(options.get(key)),
  );
  return withoutIgnoredFields(tool, false, explicitOptions ? fields.copy().set("options", explicitOptions) : fields);
}

/** Returns a task's `cwd` for display, or undefined if it is the default. */
export function getShownFolder(cwd: string | undefined): string | undefined {
  return isSameFolder(cwd, DEFAULT_FOLDERS) ? undefined : cwd;
}
