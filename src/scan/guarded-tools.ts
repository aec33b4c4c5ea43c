// Collects what the tools' modules say about guarding them.

import type { LocalMachine } from "../machine/local-machine.ts";
import { join, resolveWithHome } from "../machine/paths.ts";
import type { GuardedTool } from "../model/guard.ts";
import type { Root } from "../readers/api/tool.ts";
import { TOOLS } from "../readers/tools.ts";

/** Lists the folders that a root stands for. One that a variable names comes before the usual one. */
function listRootFolders(machine: LocalMachine, root: Root): string[] {
  const moved = (root.relocations ?? []).flatMap(({ variable, append = "" }) => {
    const value = machine.env(variable);
    return value ? `${value}/${append}` : [];
  });
  const folders = [...moved, root[machine.platform] ?? []].flat();
  return [...new Set(folders.map((folder) => resolveWithHome(machine, machine.home, folder)))];
}

export async function listGuardedTools(machine: LocalMachine): Promise<GuardedTool[]> {
  const guarded: GuardedTool[] = [];
  for (const { load, byDefault } of TOOLS) {
    const { guard } = (await load()).tool;
    if (!guard) continue;
    const { program, hooks } = guard;
    const files = hooks ? listRootFolders(machine, hooks.root).map((folder) => join(folder, hooks.file)) : [];
    guarded.push({ program, needsDeep: !byDefault, hooks: hooks && { ...hooks, files } });
  }
  return guarded;
}
