// What a reader gives back: findings, and leads for the walker to follow. A reader opens nothing and changes nothing.
import type { Run } from "../../analysis/trace.ts";
import { resolveOn } from "../../machine/paths.ts";
import type { Finding } from "./finding.ts";
import { contextNamedBy, type ReadContext, type SettingsFile } from "./read-context.ts";
import type { Format, Reader } from "./tool.ts";

export type Results = Iterable<Result>;
export type Result = Finding<SettingsFile> | ReadRequest | Part;
type ReadRequest =
  | OnceRequest
  | FilesRequest
  | FoldersRequest
  | PluginRequest
  | CodeRequest
  | ProjectRequest
  | EachProjectRequest
  | RootRequest
  | MovedFolderRequest;

interface Match {
  context: ReadContext;
  base: string;
  /** Under `base`, written like a location's path. Empty for `base` itself. */
  pattern: string;
}

export interface FilesRequest extends Match {
  kind: "files";
  format: Format;
  /** For a path that a settings file chose, and so counts against a limit: where to report that limit. */
  namedIn?: string;
  /** Each file can be read by itself, so a fault in one costs no other. */
  isSeparate?: boolean;
  /** Is given one file for each reading that gives a table. */
  read(files: SettingsFile[]): Results;
}

export interface FoldersRequest extends Match {
  kind: "folders";
  read(folders: string[]): Results;
}

/** A plugin's folder, if it is there. What is read inside has a budget of its own. */
export interface PluginRequest {
  kind: "plugin";
  context: ReadContext;
  root: string;
  read(context: ReadContext): Results;
}

/** The source code that these runs load. The file that they name comes first. */
export interface CodeRequest {
  kind: "code";
  file: SettingsFile;
  runs: Run[];
  /** Only that file and the modules that it imports, and not the programs that they start. */
  importsOnly?: boolean;
  read(sources: { path: string; text: string }[]): Results;
}

/** A further folder to read as a project of this scope. `file` lists it, and `combiner` reads the two as one. */
export interface ProjectRequest {
  kind: "project";
  file: SettingsFile;
  folder: string;
  combiner: Reader;
}

/** What a setting means for the project: this one or, if it is the user's setting, each one that is read. */
export interface EachProjectRequest {
  kind: "each project";
  context: ReadContext;
  read(context: ReadContext, project: string): Results;
}

/** The context's tool takes this folder for the project's root, and reads each from there down as it does the project. */
export interface RootRequest {
  kind: "root";
  context: ReadContext;
  root: string;
}

/** A file sets a variable that moves a folder of the context's tool, which is then read there as well. */
export interface MovedFolderRequest {
  kind: "moved";
  context: ReadContext;
  variable: string;
  folder: string;
}

/** What many files may lead to. Of the leads with one key, only a scope's first is read. */
export interface OnceRequest {
  kind: "once";
  context: ReadContext;
  key: string;
  read(): Results;
}

/** `parts` are all that the results depend on besides the context's tool, project and folders. */
export function once(context: ReadContext, parts: readonly unknown[], read: () => Results): Results {
  const { tool, project, cwds, nearby } = context;
  return [{ kind: "once", context, key: JSON.stringify([tool.name, project, cwds, nearby?.isCovered, parts]), read }];
}

/** Findings that may cost far more than their file's size. They are asked for only while its budget lasts. */
export interface Part {
  kind: "part";
  file: SettingsFile;
  read(): Results;
}

/** A lead to files that are each read by themselves. */
export function eachFile(
  context: ReadContext,
  base: string,
  pattern: string,
  format: Format,
  read: (file: SettingsFile) => Results,
): FilesRequest {
  return {
    kind: "files",
    context,
    base,
    pattern,
    format,
    isSeparate: true,
    *read(files) {
      for (const file of files) yield* read(file);
    },
  };
}

/** The same, for a path that this file names. */
export function eachNamed(
  file: SettingsFile,
  path: string,
  pattern: string,
  format: Format,
  read: (file: SettingsFile) => Results,
): FilesRequest {
  return { ...eachFile(contextNamedBy(file), path, pattern, format, read), namedIn: file.path };
}

/** A lead to folders that are each read by themselves. */
export function eachFolder(
  context: ReadContext,
  base: string,
  pattern: string,
  read: (folder: string) => Results,
): FoldersRequest {
  return {
    kind: "folders",
    context,
    base,
    pattern,
    *read(folders) {
      for (const folder of folders) yield* read(folder);
    },
  };
}

/** What is at a path that a setting gives. A relative one is from the project or, in the user's settings, from each. */
export function fromProject(
  context: ReadContext,
  written: string,
  read: (context: ReadContext, path: string) => Results,
): Results {
  const from = (folder: string): string => resolveOn(context.machine, folder, written);
  if (from("/a") === from("/b")) return read(context, from("/"));
  return [{ kind: "each project", context, read: (inner, project) => read(inner, from(project)) }];
}
