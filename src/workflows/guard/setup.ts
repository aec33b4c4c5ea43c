// Gathers what `init` writes into a guard.

import { UserError } from "../../machine/errors.ts";
import type { LocalMachine } from "../../machine/local-machine.ts";
import { isAbsolute, join } from "../../machine/paths.ts";
import type { GuardedTool, GuardPaths } from "../../model/guard.ts";
import { listGuardedTools } from "../../scan/guarded-tools.ts";
import { listFolderVariables } from "../../scan/scan.ts";
import type { Host } from "../host.ts";

export interface GuardSetup {
  paths: GuardPaths;
  tools: GuardedTool[];
  folderVariables: string[];
}

/** Returns a PATH with the system's folders and the one that has git now, unless that is relative or in node_modules. */
function buildSearchPath({ env, files }: LocalMachine): string {
  const gitFolder = env("PATH")
    ?.split(":")
    .find((folder) => isAbsolute(folder) && !folder.includes("/node_modules/") && files.kind(join(folder, "git")));
  return [...new Set([gitFolder ?? "/usr/bin", "/usr/bin", "/bin"])].join(":");
}

export async function prepareGuard(host: Host, executable: Pick<GuardPaths, "node" | "script">): Promise<GuardSetup> {
  const { machine } = host;
  if (machine.platform === "win32")
    throw new UserError(
      "init needs Linux, macOS or WSL. On Windows, check before you start a tool: gledach-snare guard && TOOL",
    );
  // The shell guard compares this path with $HOME as text, so its symlinks must stay unresolved.
  const home = machine.env("HOME") ?? "";
  return {
    paths: {
      ...executable,
      dataDirectory: host.dataDirectory(),
      home: isAbsolute(home) ? home : machine.home,
      searchPath: buildSearchPath(machine),
    },
    tools: await listGuardedTools(machine),
    folderVariables: await listFolderVariables(true),
  };
}
