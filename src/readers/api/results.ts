// What a reader gives back: findings, and leads for the walker to follow. A reader opens nothing and changes nothing.
import type { Run } from "../../analysis/trace.ts";
import { resolveOn } from "../../machine/paths.ts";
import type { Finding } from "./finding.ts";
import { onwardFrom, type SettingsFile, type Site } from "./read-context.ts";
import type { Format, Reader } from "./tool.ts";

export type Results = Iterable<Result>;
export type Result = Finding<SettingsFile> | Lead | Part;
type Lead =
  OnceLead | FilesLead | FoldersLead | PluginLead | CodeLead | ProjectLead | EachProjectLead | RootLead | MovedLead;

interface Match {
  site: Site;
  base: string;
  /** Under `base`, written like a location's path. Empty for `base` itself. */
  pattern: string;
}

export interface FilesLead extends Match {
  kind: "files";
  format: Format;
  /** For a path that a settings file chose, and so counts against a limit: where to report that limit. */
  namedIn?: string;
  /** Each file can be read by itself, so a fault in one costs no other. */
  isSeparate?: boolean;
  /** Is given one file for each reading that gives a table. */
  read(files: SettingsFile[]): Results;
}

export interface FoldersLead extends Match {
  kind: "folders";
  read(folders: string[]): Results;
}

/** A plugin's folder, if it is there. What is read inside has a budget of its own. */
export interface PluginLead {
  kind: "plugin";
  site: Site;
  root: string;
  read(site: Site): Results;
}

/** The source code that these runs load. The file that they name comes first. */
export interface CodeLead {
  kind: "code";
  file: SettingsFile;
  runs: Run[];
  /** Only that file and the modules that it imports, and not the programs that they start. */
  importsOnly?: boolean;
  read(sources: { path: string; text: string }[]): Results;
}

/** A further folder to read as a project of this scope. `file` lists it, and `combiner` reads the two as one. */
export interface ProjectLead {
  kind: "project";
  file: SettingsFile;
  folder: string;
  combiner: Reader;
}

/** What a setting means for the project: this one or, if it is the user's setting, each one that is read. */
export interface EachProjectLead {
  kind: "each project";
  site: Site;
  read(site: Site, project: string): Results;
}

/** The site's tool takes this folder for the project's root, and reads each from there down as it does the project. */
export interface RootLead {
  kind: "root";
  site: Site;
  root: string;
}

/** A file sets a variable that moves a folder of the site's tool, which is then read there as well. */
export interface MovedLead {
  kind: "moved";
  site: Site;
  variable: string;
  folder: string;
}

/** What many files may lead to. Of the leads with one key, only a scope's first is read. */
export interface OnceLead {
  kind: "once";
  site: Site;
  key: string;
  read(): Results;
}

/** `parts` are all that the results depend on besides the site's tool, project and folders. */
export function once(site: Site, parts: readonly unknown[], read: () => Results): Results {
  const { tool, project, cwds, isCeded, isNearby } = site;
  return [{ kind: "once", site, key: JSON.stringify([tool.name, project, cwds, isCeded, isNearby, parts]), read }];
}

/** Findings that may cost far more than their file's size. They are asked for only while its budget lasts. */
export interface Part {
  kind: "part";
  file: SettingsFile;
  read(): Results;
}

/** A lead to files that are each read by themselves. */
export function eachFile(
  site: Site,
  base: string,
  pattern: string,
  format: Format,
  read: (file: SettingsFile) => Results,
): FilesLead {
  return {
    kind: "files",
    site,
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
): FilesLead {
  return { ...eachFile(onwardFrom(file), path, pattern, format, read), namedIn: file.path };
}

/** A lead to folders that are each read by themselves. */
export function eachFolder(site: Site, base: string, pattern: string, read: (folder: string) => Results): FoldersLead {
  return {
    kind: "folders",
    site,
    base,
    pattern,
    *read(folders) {
      for (const folder of folders) yield* read(folder);
    },
  };
}

/** What is at a path that a setting gives. A relative one is from the project or, in the user's settings, from each. */
export function fromProject(site: Site, written: string, read: (site: Site, path: string) => Results): Results {
  const from = (folder: string): string => resolveOn(site.machine, folder, written);
  if (from("/a") === from("/b")) return read(site, from("/"));
  return [{ kind: "each project", site, read: (inner, project) => read(inner, from(project)) }];
}
