// Reads the file that a server's `envFile` setting names. The path may contain the tool's variables, as in
// `${workspaceFolder}/.env`.
import {
  expandVariableReferences,
  listReferencedVariables,
  lookUpCommonVariable,
} from "../../../analysis/base/variable-references.ts";
import { dirname, resolveOn } from "../../../machine/paths.ts";
import type { Finding } from "../../api/finding.ts";
import { contextNamedBy, type ReadContext, type SettingsFile } from "../../api/read-context.ts";
import { eachFile, type Results } from "../../api/results.ts";
import { variablesOf } from "../../api/variables.ts";
import { readSharedDotenv, SHARED_DOTENV_FILE } from "./env.ts";

function valueOfVariable({ machine, plugin, tools }: ReadContext, name: string, project: string): string | undefined {
  const holds = (kind: "project" | "plugin"): boolean => variablesOf(tools).some((set) => set[kind]?.includes(name));
  const common = lookUpCommonVariable(name, machine.home, project);
  if (common !== undefined) return common;
  return holds("project") ? project : holds("plugin") ? plugin?.root : undefined;
}

/**
 * Returns the paths or glob patterns that an `envFile` value may stand for. An unknown variable is replaced by `base`
 * at the start of the path, and by a wildcard elsewhere. If the variable has a default, that is tried as well.
 */
function pathsOf(context: ReadContext, written: string, base: string, project: string): string[] {
  const expand = (usesDefaults: boolean): string =>
    expandVariableReferences(written, ({ name, defaultValue, offset }) => {
      const value = valueOfVariable(context, name, project) ?? (usesDefaults ? defaultValue : undefined);
      return value ?? (offset === 0 ? "." : "*");
    });
  const texts = [expand(false), expand(true)];
  return [...new Set(texts.map((text) => resolveOn(context.machine, base, text)))];
}

/** Requests a read of the file. A relative path is tried from the project, and from the plugin or settings folder. */
function* readEnvFile(file: SettingsFile, written: string): Results {
  const context = contextNamedBy(file);
  const pathsIn = (project: string): string[] =>
    [project, context.plugin?.root ?? dirname(file.path)].flatMap((base) => pathsOf(context, written, base, project));
  const read = (from: ReadContext, paths: string[]): Results =>
    [...new Set(paths)].map((path) => {
      const start = path.includes("*") ? path.lastIndexOf("/", path.indexOf("*")) + 1 : path.length;
      const lead = eachFile(from, path.slice(0, start), path.slice(start), SHARED_DOTENV_FILE, readSharedDotenv);
      return { ...lead, namedIn: file.path };
    });
  // A path that is the same for two made-up projects does not depend on the project, and is read only once.
  const fixed = pathsIn("/a").filter((path) => pathsIn("/b").includes(path));
  yield* read(context, fixed);
  const inProject = (from: ReadContext, project: string): Results =>
    read(
      from,
      pathsIn(project).filter((path) => !fixed.includes(path)),
    );
  yield { kind: "each project", context, read: inProject };
}

/** Yields a server's finding, and then the read requests for its env files. */
export function* withEnvFiles(server: Finding<SettingsFile>, paths: readonly string[]): Results {
  const names = paths.flatMap(listReferencedVariables);
  const isUnknown = names.some((name) => valueOfVariable(server.file.context, name, "/") === undefined);
  yield isUnknown
    ? { ...server, notFollowed: "the path of its envFile has a variable whose value is not known" }
    : server;
  for (const path of paths) yield* readEnvFile(server.file, path);
}
