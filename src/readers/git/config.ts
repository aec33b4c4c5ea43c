// Reads a git config file and follows it to its included files, its hooks folder and its template folder.

import type { Machine } from "../../machine/machine.ts";
import { basename, dirname, join } from "../../machine/paths.ts";
import type { Table } from "../../parsers/common/value.ts";
import { createChildContext, type ReadContext, type SettingsFile } from "../api/read-context.ts";
import { type Results, requestFiles, requestReferencedFiles } from "../api/results.ts";
import { readConfiguredPath, resolveGitPath } from "./common/paths.ts";
import { GIT_CONFIG_FILE, getConfigPaths, getHooksPaths } from "./config-file.ts";
import { readConfigKeys } from "./config-keys.ts";
import { readHooksFolder, readTemplateHooks, reportConfigCommand } from "./hooks.ts";

const MAX_INCLUDE_DEPTH = 10;

/** Lists the included files. `includeIf` conditions are ignored, because a new branch or remote can satisfy them. */
export function listIncludes(machine: Machine, path: string, config: Table): string[] {
  return getConfigPaths(config, /^include(?:if\..*)?\.path$/s).map((rawPath) =>
    resolveGitPath(machine, dirname(path), rawPath),
  );
}

/**
 * Creates a test for whether an included file still has to be read. A file is read once, and again if it is later
 * included at a smaller depth, where the depth limit lets more of its own includes through.
 */
export function createIncludeGuard({ files }: Machine): (path: string, depth: number) => boolean {
  const depths = new Map<string, number>();
  return (path, depth) => {
    const key = join(files.real(dirname(path)) ?? dirname(path), basename(path));
    if (depth >= (depths.get(key) ?? MAX_INCLUDE_DEPTH + 1)) return false;
    depths.set(key, depth);
    return true;
  };
}

export function readGitConfig(file: SettingsFile): Results {
  const { machine } = file.context;
  const shouldRead = createIncludeGuard(machine);
  function* read(config: SettingsFile, depth: number): Results {
    const nestedContext = createChildContext(config);
    const readNext = (next: SettingsFile): Results => read(next, depth + 1);
    for (const finding of readConfigKeys(config)) yield* reportConfigCommand(finding);
    for (const path of listIncludes(machine, config.path, config.root))
      if (shouldRead(path, depth + 1)) yield requestReferencedFiles(config, path, "", GIT_CONFIG_FILE, readNext);
    for (const rawPath of getHooksPaths(config.root))
      yield* readConfiguredPath(nestedContext, rawPath, readHooksFolder);
    for (const rawPath of getConfigPaths(config.root, /^init\.templatedir$/))
      yield* readConfiguredPath(nestedContext, rawPath, (context, folder) =>
        shouldRead(join(folder, "config"), depth + 1) ? readGitTemplate(context, folder, readNext) : [],
      );
  }
  return read(file, 0);
}

/** Reads the config and hooks of a template folder, which git copies into each new repository. */
export function* readGitTemplate(context: ReadContext, folder: string, read = readGitConfig): Results {
  yield requestFiles(context, folder, "config", GIT_CONFIG_FILE, read);
  yield* readTemplateHooks(context, join(folder, "hooks"));
}
