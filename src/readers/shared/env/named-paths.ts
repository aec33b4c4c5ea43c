// Resolves a path that a setting or a variable names. It may contain the tool's variables, as in
// `${workspaceFolder}/.env`.
import {
  expandVariableReferences,
  listReferencedVariables,
  lookUpCommonVariable,
} from "../../../analysis/base/variable-references.ts";
import { dirname, resolveWithHome } from "../../../machine/paths.ts";
import { createChildContext, type ReadContext, type SettingsFile } from "../../api/read-context.ts";
import { type Results, requestFiles } from "../../api/results.ts";
import type { Format } from "../../api/tool.ts";
import { listToolVariables } from "../../api/variables.ts";

function lookUpVariable({ machine, plugin, tools }: ReadContext, name: string, project: string): string | undefined {
  const isToolVariable = (kind: "project" | "plugin"): boolean =>
    listToolVariables(tools).some((set) => set[kind]?.includes(name));
  const common = lookUpCommonVariable(name, machine.home, project);
  if (common !== undefined) return common;
  return isToolVariable("project") ? project : isToolVariable("plugin") ? plugin?.root : undefined;
}

/**
 * Returns the paths or glob patterns that a path may stand for. An unknown variable is replaced by `base`
 * at the start of the path, and by a wildcard elsewhere. If the variable has a default, that is tried as well.
 */
function expandPath(context: ReadContext, rawPath: string, base: string, project: string): string[] {
  const expand = (usesDefaults: boolean): string =>
    expandVariableReferences(rawPath, ({ name, defaultValue, offset }) => {
      const value = lookUpVariable(context, name, project) ?? (usesDefaults ? defaultValue : undefined);
      return value ?? (offset === 0 ? "." : "*");
    });
  const texts = [expand(false), expand(true)];
  return [...new Set(texts.map((text) => resolveWithHome(context.machine, base, text)))];
}

export function hasUnknownVariable(context: ReadContext, rawPath: string): boolean {
  return listReferencedVariables(rawPath).some((name) => lookUpVariable(context, name, "/") === undefined);
}

/** Calls `read` for each reading of the path. A relative one is tried from the project, and from the plugin or settings folder. */
export function* readNamedPath(
  file: SettingsFile,
  rawPath: string,
  read: (context: ReadContext, path: string) => Results,
): Results {
  const context = createChildContext(file);
  const listPaths = (project: string): string[] => [
    ...new Set(
      [project, context.plugin?.root ?? dirname(file.path)].flatMap((base) =>
        expandPath(context, rawPath, base, project),
      ),
    ),
  ];
  // A path that is the same for two made-up projects does not depend on the project, and is read only once.
  const fixedPaths = listPaths("/a").filter((path) => listPaths("/b").includes(path));
  for (const path of fixedPaths) yield* read(context, path);
  function* readInProject(projectContext: ReadContext, project: string): Results {
    for (const path of listPaths(project)) if (!fixedPaths.includes(path)) yield* read(projectContext, path);
  }
  yield { kind: "each project", context, read: readInProject };
}

/** Requests the files that the path may stand for. */
export function requestNamedFiles(
  file: SettingsFile,
  rawPath: string,
  format: Format,
  read: (file: SettingsFile) => Results,
): Results {
  return readNamedPath(file, rawPath, (context, path) => {
    const globStart = path.includes("*") ? path.lastIndexOf("/", path.indexOf("*")) + 1 : path.length;
    const request = requestFiles(context, path.slice(0, globStart), path.slice(globStart), format, read);
    return [{ ...request, namedIn: file.path }];
  });
}
