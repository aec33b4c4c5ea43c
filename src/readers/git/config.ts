// A config file, and what it leads to: the files that it includes, a folder of hooks, and a template.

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

/** Whatever their conditions, which a new branch or remote can come to meet. */
export function includesOf(machine: Machine, path: string, config: Table): string[] {
  return pathsUnder(config, /^include(?:if\..*)?\.path$/s).map((written) => pathFrom(machine, dirname(path), written));
}

/** Gives a function that says whether a file is still to be read: once, and again if it turns up less deep. */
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

/** What is copied into each new repository. */
export function* readTemplate(context: ReadContext, folder: string, read = readConfig): Results {
  yield eachFile(context, folder, "config", CONFIG_FILE, read);
  yield* readTemplateHooks(context, join(folder, "hooks"));
}
