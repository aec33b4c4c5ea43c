// Collects what the tools' modules say about guarding them.

import type { LocalMachine } from "../machine/local-machine.ts";
import { join, resolveWithHome } from "../machine/paths.ts";
import type { GuardEvents, GuardedTool, GuardHooks } from "../model/guard.ts";
import type { Root } from "../readers/api/tool.ts";
import { TOOLS } from "../readers/tools.ts";
import { getDefaultFolder, resolveMovedFolder } from "./walker/base-folders.ts";

function describeHooks(machine: LocalMachine, hooks: GuardEvents & { root: Root; file: string }): GuardHooks {
  const { root, file } = hooks;
  const moves = (root.relocations ?? []).flatMap(({ variable }) => {
    const value = machine.env(variable);
    return value ? { variable, folder: resolveWithHome(machine, machine.cwd(), value) } : [];
  });
  const folders = [...moves.map((move) => resolveMovedFolder(machine, root, move)), getDefaultFolder(machine, root)];
  return {
    ...hooks,
    files: folders.flatMap((folder) => (folder ? join(folder, file) : [])),
    movedFolders: moves.map(({ variable, folder }) => `${variable}=${folder}`),
  };
}

export async function listGuardedTools(machine: LocalMachine): Promise<GuardedTool[]> {
  const guarded: GuardedTool[] = [];
  for (const { load, byDefault } of TOOLS) {
    const { guard } = (await load()).tool;
    if (guard)
      guarded.push({ ...guard, needsDeep: !byDefault, hooks: guard.hooks && describeHooks(machine, guard.hooks) });
  }
  return guarded;
}
