// What a read function returns: findings, and read requests. A reader opens no settings file and changes nothing.
// To follow a reference, it returns a request, and scan/walker/ opens the files, enforces the limits, reports what is
// unreadable, and calls the request's `read` function:
//
//   function* readConfig(file: SettingsFile): Results {
//     yield* readHooks(file, HOOKS);
//     yield requestReferencedFiles(file, dirname(file.path), "hooks.d/*.json", JSON_FILE, readHookFile);
//   }
import type { Language, Run } from "../../analysis/base/trace.ts";
import { resolveWithHome } from "../../machine/paths.ts";
import type { When } from "../../model/entry.ts";
import type { Finding } from "./finding.ts";
import { createChildContext, type ReadContext, type SettingsFile } from "./read-context.ts";
import type { Format, Tool } from "./tool.ts";

export type Results = Iterable<Result>;
export type Result = Finding<SettingsFile> | ReadRequest | LazyResults;
type ReadRequest =
  | OnceRequest
  | FilesRequest
  | FoldersRequest
  | FlaggedLinesRequest
  | PluginRequest
  | CodeRequest
  | ProjectRequest
  | EachProjectRequest
  | RootRequest
  | MovedFolderRequest;

interface PathPattern {
  /** The context in which the matches are read. */
  context: ReadContext;
  /** The absolute path that `pattern` is relative to. */
  base: string;
  /** A path or glob, with the syntax of `Location.path`. An empty pattern matches `base` itself. */
  pattern: string;
}

/** Requests the files that match a pattern. `requestFiles` and `requestReferencedFiles` cover the usual cases. */
export interface FilesRequest extends PathPattern {
  kind: "files";
  format: Format;
  /**
   * Set if a settings file chose the path. The request then counts against the limit on followed files, and exceeding
   * that limit is reported as a gap at this path.
   */
  namedIn?: string;
  /** If true, `read` is called for one file at a time, so that an exception in one file does not lose the others. */
  isReadSeparately?: boolean;
  /** Receives one `SettingsFile` for each interpretation, of each matching file, that parses to an object. */
  read(files: SettingsFile[]): Results;
}

/** Requests the absolute paths of the folders that match a pattern. */
export interface FoldersRequest extends PathPattern {
  kind: "folders";
  read(folders: string[]): Results;
}

/** A kind of file that changes too often to hash, and is an entry only while it has a signal of high risk. */
export interface FlaggedFileKind {
  when: When;
  event: string;
  /** Code may have any signal. Prose is searched only for invisible characters. */
  contents: "code" | "prose";
  /** The language of code whose file name does not tell it. */
  language?: Language;
}

/** Requests that the files which match a pattern be watched for signals. */
export interface FlaggedLinesRequest extends PathPattern {
  kind: "flagged lines";
  fileKind: FlaggedFileKind;
  /** Also match the pattern in the subfolders of `base`, except in installed packages, build output and the like. */
  isRecursive?: boolean;
}

export function requestFlaggedLines(
  context: ReadContext,
  base: string,
  pattern: string,
  fileKind: FlaggedFileKind,
): FlaggedLinesRequest {
  return { kind: "flagged lines", context, base, pattern, fileKind };
}

/** Calls `read` if the plugin folder `root` exists. The plugin gets its own limit on followed files. */
export interface PluginRequest {
  kind: "plugin";
  context: ReadContext;
  root: string;
  read(context: ReadContext): Results;
}

/** Requests the source code that some commands load. It yields no source in a scan that does not follow scripts. */
export interface CodeRequest {
  kind: "code";
  /** The settings file that contains the commands. */
  file: SettingsFile;
  runs: Run[];
  /** If true, only the script and the modules that it imports are read, and not the programs that they start. */
  importsOnly?: boolean;
  /** Receives the script that the commands name first, and then the files that it loads. */
  read(sources: { path: string; text: string }[]): Results;
}

/** Requests that another folder be read as a project of this scope, such as a folder of a VS Code workspace. */
export interface ProjectRequest {
  kind: "project";
  /** The settings file that lists the folder. */
  file: SettingsFile;
  folder: string;
  /** The tool whose `combine` functions receive `file` together with the folder's own files. */
  combiner: Tool;
}

/**
 * Calls `read` for each project that a setting applies to. For a project's setting that is the project itself. For a
 * user setting it is every project in the scan.
 */
export interface EachProjectRequest {
  kind: "each project";
  context: ReadContext;
  read(context: ReadContext, project: string): Results;
}

/**
 * Declares that the context's tool treats `root`, a folder above the project, as the project's root. The tool's
 * `project` locations are then also read in each folder from there down to the project.
 */
export interface RootRequest {
  kind: "root";
  context: ReadContext;
  root: string;
}

/**
 * Declares that a file sets a variable which relocates one of the tool's roots, such as `QWEN_HOME` in a .env file.
 * The locations under that root are then also read in the new folder.
 */
export interface MovedFolderRequest {
  kind: "moved";
  context: ReadContext;
  variable: string;
  folder: string;
}

/** Avoids repeating work that many files lead to. In each scope, only the first request with a given key is read. */
export interface OnceRequest {
  kind: "once";
  context: ReadContext;
  key: string;
  read(): Results;
}

/** Creates a `OnceRequest`. `keyParts` must cover all inputs of `read` except the context's tool and folders. */
export function requestOnce(context: ReadContext, keyParts: readonly unknown[], read: () => Results): Results {
  const { tool, project, cwds, nearby } = context;
  return [
    {
      kind: "once",
      context,
      key: JSON.stringify([tool.name, project, cwds, nearby?.isOwnedByOtherScope, keyParts]),
      read,
    },
  ];
}

/**
 * Findings that are produced on demand, because together they can be far larger than their file (one long matcher
 * shared by many handlers, say). The walker stops iterating once the file has used up its size budget.
 */
export interface LazyResults {
  kind: "part";
  file: SettingsFile;
  read(): Results;
}

/** Requests the files that match `pattern` under `base`, and calls `read` for each. */
export function requestFiles(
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
    isReadSeparately: true,
    *read(files) {
      for (const file of files) yield* read(file);
    },
  };
}

/** Like `requestFiles`, for a path that `file` refers to. Adds `file` to `via`, and counts against the file limit. */
export function requestReferencedFiles(
  file: SettingsFile,
  path: string,
  pattern: string,
  format: Format,
  read: (file: SettingsFile) => Results,
): FilesRequest {
  return { ...requestFiles(createChildContext(file), path, pattern, format, read), namedIn: file.path };
}

export type FilePattern = readonly [pattern: string, format: Format];

/** Requests the files of each pattern under `base` in turn, and calls `read` once with all of them. */
export function requestTogether(
  context: ReadContext,
  base: string,
  [first, ...rest]: FilePattern[],
  read: (files: SettingsFile[]) => Results,
): Results {
  if (!first) return read([]);
  const [pattern, format] = first;
  const readRest = (files: SettingsFile[]): Results =>
    requestTogether(context, base, rest, (others) => read([...files, ...others]));
  return [{ kind: "files", context, base, pattern, format, read: readRest }];
}

/** Requests the folders that match `pattern` under `base`, and calls `read` for each. */
export function requestFolders(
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

/**
 * Resolves a path from a setting and passes it to `read`. A relative path is resolved against the project or, for a
 * user setting, against each project in the scan.
 */
export function readProjectRelativePath(
  context: ReadContext,
  rawPath: string,
  read: (context: ReadContext, path: string) => Results,
): Results {
  const resolveFrom = (folder: string): string => resolveWithHome(context.machine, folder, rawPath);
  // A path that resolves alike from two made-up folders does not depend on the project.
  if (resolveFrom("/a") === resolveFrom("/b")) return read(context, resolveFrom("/"));
  return [
    { kind: "each project", context, read: (projectContext, project) => read(projectContext, resolveFrom(project)) },
  ];
}
