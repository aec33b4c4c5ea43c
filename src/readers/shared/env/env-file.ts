// Reads the file that a server's `envFile` setting names. The path may contain the tool's variables, as in
// `${workspaceFolder}/.env`.
import {
  expandVariableReferences,
  listReferencedVariables,
  lookUpCommonVariable,
} from "../../../analysis/base/variable-references.ts";
import { dirname, resolveWithHome } from "../../../machine/paths.ts";
import type { Finding } from "../../api/finding.ts";
import { createChildContext, type ReadContext, type SettingsFile } from "../../api/read-context.ts";
import { type Results, requestFiles } from "../../api/results.ts";
import { listToolVariables } from "../../api/variables.ts";
import { readSharedDotenv, SHARED_DOTENV_FILE } from "./env.ts";

function lookUpVariable({ machine, plugin, tools }: ReadContext, name: string, project: string): string | undefined {
  const isToolVariable = (kind: "project" | "plugin"): boolean =>
    listToolVariables(tools).some((set) => set[kind]?.includes(name));
  const common = lookUpCommonVariable(name, machine.home, project);
  if (common !== undefined) return common;
  return isToolVariable("project") ? project : isToolVariable("plugin") ? plugin?.root : undefined;
}

/**
 * Returns the paths or glob patterns that an `envFile` value may stand for. An unknown variable is replaced by `base`
 * at the start of the path, and by a wildcard elsewhere. If the variable has a default, that is tried as well.
 */
function expandEnvFilePath(context: ReadContext, rawPath: string, base: string, project: string): string[] {
  const expand = (usesDefaults: boolean): string =>
    expandVariableReferences(rawPath, ({ name, defaultValue, offset }) => {
      const value = lookUpVariable(context, name, project) ?? (usesDefaults ? defaultValue : undefined);
      return value ?? (offset === 0 ? "." : "*");
    });
  const texts = [expand(false), expand(true)];
  return [...new Set(texts.map((text) => resolveWithHome(context.machine, base, text)))];
}

/** Requests a read of the file. A relative path is tried from the project, and from the plugin or settings folder. */
function* readEnvFile(file: SettingsFile, rawPath: string): Results {
  const context = createChildContext(file);
  const listPaths = (project: string): string[] =>
    [project, context.plugin?.root ?? dirname(file.path)].flatMap((base) =>
      expandEnvFilePath(context, rawPath, base, project),
    );
  const requestReads = (readContext: ReadContext, paths: string[]): Results =>
    [...new Set(paths)].map((path) => {
      const globStart = path.includes("*") ? path.lastIndexOf("/", path.indexOf("*")) + 1 : path.length;
      const request = requestFiles(
        readContext,
        path.slice(0, globStart),
        path.slice(globStart),
        SHARED_DOTENV_FILE,
        readSharedDotenv,
      );
      return { ...request, namedIn: file.path };
    });
  // A path that is the same for two made-up projects does not depend on the project, and is read only once.
  const fixedPaths = listPaths("/a").filter((path) => listPaths("/b").includes(path));
  yield* requestReads(context, fixedPaths);
  const readInProject = (readContext: ReadContext, project: string): Results =>
    requestReads(
      readContext,
      listPaths(project).filter((path) => !fixedPaths.includes(path)),
    );
  yield { kind: "each project", context, read: readInProject };
}

/** Yields a server's finding, and then the read requests for its env files. */
export function* addEnvFileReads(server: Finding<SettingsFile>, paths: readonly string[]): Results {
  const names = paths.flatMap(listReferencedVariables);
  const isUnknown = names.some((name) => lookUpVariable(server.file.context, name, "/") === undefined);
  yield isUnknown
    ? { ...server, notFollowedReason: "the path of its envFile has a variable whose value is not known" }
    : server;
  for (const path of paths) yield* readEnvFile(server.file, path);
}
