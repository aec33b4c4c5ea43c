// Finds the guards that the user has set up, for `doctor`.

import type { LocalMachine } from "../../machine/local-machine.ts";
import { isFailure, MAX_FILE_BYTES } from "../../machine/machine.ts";
import { join } from "../../machine/paths.ts";
import { findGuardPaths } from "../../output/guard/command.ts";
import { decodeAllWays } from "../../parsers/common/decode.ts";
import { Table, toList, type Value } from "../../parsers/common/value.ts";
import { interpretJson } from "../../parsers/jsonc/interpretations.ts";
import { listGuardedTools } from "../../scan/guarded-tools.ts";
import { baselinePath } from "../../store/data-files.ts";

export interface FoundGuard {
  /** `shell`, or the command of an agent. */
  name: string;
  /** The file that sets the guard up. Undefined for the guard that is active in the shell that started this run. */
  file?: string;
  /** The guard's paths of Node and the launcher, if they do not exist.
   * A start-up file that calls `init` has none, since it gets new ones. */
  missingPaths: string[];
  /** The events of an agent that have no guard, although others do. */
  missingEvents: string[];
  dataDirectory?: string;
  lacksBaseline?: boolean;
}

/** A line that calls `init` for a shell, and is no comment. */
const CALLS_INIT = /^[^#\n]*\b(?:gledach-snare|snare\.[cm]js)\b[^#\n]*\binit\b[^#\n]*\b(?:bash|zsh|fish)\b/m;

function readText({ files }: LocalMachine, path: string): string {
  const bytes = files.read(path, MAX_FILE_BYTES);
  return bytes && !isFailure(bytes) ? decodeAllWays(bytes)[0] : "";
}

/** Returns undefined if the shell code does not run a guard. */
function inspectCode({ files }: LocalMachine, code: string): Omit<FoundGuard, "name"> | undefined {
  const paths = findGuardPaths(code);
  if (!paths) return undefined;
  const { node, script, dataDirectory } = paths;
  const missingPaths = [node, script].filter((path) => files.kind(path) !== "file");
  return { missingPaths, missingEvents: [], dataDirectory, lacksBaseline: !files.kind(baselinePath(dataDirectory)) };
}

function listStartupFiles({ home, env }: LocalMachine): string[] {
  return [
    ...[".bashrc", ".bash_profile", ".profile"].map((name) => join(home, name)),
    join(env("ZDOTDIR") ?? home, ".zshrc"),
    join(env("XDG_CONFIG_HOME") ?? join(home, ".config"), "fish/config.fish"),
  ];
}

function findShellGuards(machine: LocalMachine): FoundGuard[] {
  const active = inspectCode(machine, machine.env("GLEDACH_SNARE_GUARD") ?? "");
  const inFiles = listStartupFiles(machine).flatMap((file) => {
    const text = readText(machine, file);
    const found = inspectCode(machine, text) ?? (CALLS_INIT.test(text) && { missingPaths: [], missingEvents: [] });
    return found ? { ...found, file } : [];
  });
  return [...(active ? [active] : []), ...inFiles].map((guard) => ({ ...guard, name: "shell" }));
}

function listTables(parent: Value | undefined, key: string): Table[] {
  return parent instanceof Table ? toList(parent.get(key)).filter((item) => item instanceof Table) : [];
}

function findAgentGuard(machine: LocalMachine, name: string, file: string, events: string[]): FoundGuard[] {
  const [hooks] = listTables(interpretJson(readText(machine, file))[0]?.value, "hooks");
  const listGuards = (event: string): Omit<FoundGuard, "name">[] =>
    listTables(hooks, event)
      .flatMap((group) => listTables(group, "hooks"))
      .flatMap((handler) => inspectCode(machine, handler.string("command") ?? "") ?? []);
  const guards = events.flatMap(listGuards);
  if (guards.length === 0) return [];
  const missingPaths = [...new Set(guards.flatMap((guard) => guard.missingPaths))];
  const missingEvents = events.filter((event) => listGuards(event).length === 0);
  return [{ ...guards[0], name, file, missingPaths, missingEvents }];
}

export async function findGuards(machine: LocalMachine): Promise<FoundGuard[]> {
  const inAgents = (await listGuardedTools(machine)).flatMap(({ program, hooks }) =>
    hooks
      ? hooks.files.flatMap((file) =>
          findAgentGuard(machine, program, file, [hooks.startEvent, ...hooks.blockingEvents]),
        )
      : [],
  );
  return [...findShellGuards(machine), ...inAgents];
}
