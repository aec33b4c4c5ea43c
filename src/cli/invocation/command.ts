// What a command is, and what it is given.
import type { LocalMachine } from "../../machine/local.ts";
import type { Terminal } from "../../machine/terminal.ts";
import type { Arguments, Flag } from "./arguments.ts";

/** What the launcher knows. */
export interface Launch {
  version: string;
  /** A digest of the code that runs. */
  build: string;
  /** The project's folder, when this runs from a checkout. */
  clone?: string;
  /** The words that start the program, as the user would type them again. */
  program: string[];
}

export interface Context extends Launch, Terminal {
  machine: LocalMachine;
  args: Arguments;
  isWatching?: boolean;
  /** It throws when the environment names none that can be used. */
  dataDirectory(): string;
}

export interface Command {
  name: string;
  operands: string;
  summary: string;
  details: string;
  flags: Flag[];
  /** For the flags that mean something else here. */
  flagHelp?: Partial<Record<Flag, string>>;
  /** The values of `--format`, the default first. */
  formats?: string[];
  /** It gives 2 only after printing part of an answer. Otherwise it throws a `Stop`. */
  run(context: Context): Promise<0 | 1 | 2>;
  /** Called when the command gives no answer, even for bad arguments. */
  failed?(context: Context, message: string): void | Promise<void>;
}

type Load = () => Promise<{ command: Command }>;

/** By what the user wants to do. Each command is loaded only when it is used. */
export const PURPOSES: Readonly<Record<string, Readonly<Record<string, Load>>>> = {
  "Notice a change": {
    check: () => import(/* eager */ "../commands/check.ts"),
    watch: () => import("../commands/watch.ts"),
    diff: () => import("../commands/diff.ts"),
  },
  "Decide on it": {
    review: () => import("../commands/review.ts"),
    accept: () => import("../commands/accept.ts"),
    export: () => import("../commands/export.ts"),
    forget: () => import("../commands/forget.ts"),
  },
  "See what runs": { list: () => import("../commands/list.ts"), explain: () => import("../commands/explain.ts") },
  "Hunt for a known hook": { find: () => import("../commands/find.ts"), log: () => import("../commands/log.ts") },
  "Look at gledach-snare's own state": {
    report: () => import("../commands/report.ts"),
    doctor: () => import("../commands/doctor.ts"),
  },
};

export const COMMANDS: ReadonlyMap<string, Load> = new Map(Object.values(PURPOSES).flatMap(Object.entries));
