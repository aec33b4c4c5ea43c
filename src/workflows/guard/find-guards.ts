// Finds the guards that the user has set up, for `doctor`.

import type { LocalMachine } from "../../machine/local-machine.ts";
import { isFailure, MAX_FILE_BYTES } from "../../machine/machine.ts";
import { join } from "../../machine/paths.ts";
import type { GuardPaths } from "../../model/guard.ts";
import { decodeAllWays } from "../../parsers/common/decode.ts";
import { Table, toList, type Value } from "../../parsers/common/value.ts";
import { interpretJson } from "../../parsers/jsonc/interpretations.ts";
import { parseShell } from "../../parsers/shell/parser.ts";
import type { Word } from "../../parsers/shell/syntax.ts";
import { listGuardedTools } from "../../scan/guarded-tools.ts";
import { baselinePath } from "../../store/data-files.ts";

export interface FoundGuard {
  /** `shell`, or the command of an agent. */
  name: string;
  /** The file that sets the guard up. Undefined for the guard that is active in the shell that started this run. */
  file?: string;
  /** The paths of Node and the launcher that the guard holds, if they do not exist. */
  missingPaths: string[];
  /** The events of an agent that have no guard, although others do. */
  missingEvents: string[];
  dataDirectory?: string;
  lacksBaseline?: boolean;
}

/** Matches a line that calls `init` for a shell, unless it is commented out. */
const CALLS_INIT = /^[^#\n]*\b(?:gledach-snare|snare\.[cm]js)\b[^#\n]*\binit\b[^#\n]*\b(?:bash|zsh|fish)\b/m;

function readText({ files }: LocalMachine, path: string): string {
  const bytes = files.read(path, MAX_FILE_BYTES);
  return bytes && !isFailure(bytes) ? decodeAllWays(bytes)[0] : "";
}

/** Returns a word without its quotes, and leaves out any variable in it. */
function getText(word: Word): string {
  return word.map((part) => (part.kind === "text" ? part.text : "")).join("");
}

/** Returns the paths of the first command in some shell code that `formatGuardCommand` could have written. */
function findGuardPaths(code: string): Pick<GuardPaths, "node" | "script" | "dataDirectory"> | undefined {
  for (const command of parseShell(code, "posix").commands) {
    const words = command.words.map(getText);
    const at = words.findIndex((word, index) => word === "guard" && words[index + 1] === "--data-dir");
    const [node, script, dataDirectory] = [words[at - 2], words[at - 1], words[at + 2]];
    if (node && script && dataDirectory) return { node, script, dataDirectory };
  }
  return undefined;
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
  const guardsByEvent = events.map(listGuards);
  const guards = guardsByEvent.flat();
  if (guards.length === 0) return [];
  const missingPaths = [...new Set(guards.flatMap((guard) => guard.missingPaths))];
  const missingEvents = events.filter((_event, index) => guardsByEvent[index]?.length === 0);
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
