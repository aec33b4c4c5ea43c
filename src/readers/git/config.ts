// Reads a git config file and follows it to its included files, its hooks folder and its template folder.

import type { Machine } from "../../machine/machine.ts";
import { basename, dirname, join } from "../../machine/paths.ts";
import type { Table } from "../../parsers/value.ts";
import { contextNamedBy, type ReadContext, type SettingsFile } from "../api/read-context.ts";
import { eachFile, eachNamed, type Results } from "../api/results.ts";
import { CONFIG_FILE, hooksPathsIn, pathsUnder } from "./config-file.ts";
import { readHooksFolder, readTemplateHooks } from "./hooks.ts";
import { readKeys } from "./keys.ts";
import { atPath, pathFrom } from "./paths.ts";

const DEEPEST_INCLUDE = 10;

/** Lists the included files. `includeIf` conditions are ignored, because a new branch or remote can satisfy them. */
export function includesOf(machine: Machine, path: string, config: Table): string[] {
  return pathsUnder(config, /^include(?:if\..*)?\.path$/s).map((written) => pathFrom(machine, dirname(path), written));
}

/**
 * Creates a test for whether an included file still has to be read. A file is read once, and again if it is later
 * included at a smaller depth, where the depth limit lets more of its own includes through.
 */
export function includeGuard({ files }: Machine): (path: string, depth: number) => boolean {
  const depths = new Map<string, number>();
  return (path, depth) => {
    const place = join(files.real(dirname(path)) ?? dirname(path), basename(path));
    if (depth >= (depths.get(place) ?? DEEPEST_INCLUDE + 1)) return false;
    depths.set(place, depth);
    return true;
  };
}

export function readConfig(file: SettingsFile): Results {
  const { machine } = file.context;
  const isNew = includeGuard(machine);
  function* read(one: SettingsFile, depth: number): Results {
    const onward = contextNamedBy(one);
    const readNext = (next: SettingsFile): Results => read(next, depth + 1);
    yield* readKeys(one);
    for (const path of includesOf(machine, one.path, one.root))
      if (isNew(path, depth + 1)) yield eachNamed(one, path, "", CONFIG_FILE, readNext);
    for (const written of hooksPathsIn(one.root)) yield* atPath(onward, written, readHooksFolder);
    for (const written of pathsUnder(one.root, /^init\.templatedir$/))
      yield* atPath(onward, written, (context, folder) =>
        isNew(join(folder, "config"), depth + 1) ? readTemplate(context, folder, readNext) : [],
      );
  }
  return read(file, 0);
}

/** Reads the config and hooks of a template folder, which git copies into each new repository. */
export function* readTemplate(context: ReadContext, folder: string, read = readConfig): Results {
  yield eachFile(context, folder, "config", CONFIG_FILE, read);
  yield* readTemplateHooks(context, join(folder, "hooks"));
}
