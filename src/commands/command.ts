// What a command is, and what it is given.
import type { LocalMachine } from "../machine/local.ts";
import type { Terminal } from "../machine/terminal.ts";
import type { Arguments, Flag } from "./arguments.ts";

/** What the launcher knows. */
export interface Launch {
  version: string;
  /** The project's folder, when this runs from a checkout. */
  clone?: string;
  /** The words that start the program, as the user would type them again. */
  program: string[];
}

export interface Context extends Launch, Terminal {
  machine: LocalMachine;
  args: Arguments;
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
  run(context: Context): Promise<0 | 1>;
  /** Called when the command gives no answer, even for bad arguments. */
  failed?(context: Context, message: string): void;
}

/** Each command is loaded only when it is used. */
export const COMMANDS: ReadonlyMap<string, () => Promise<{ command: Command }>> = new Map([
  ["check", () => import(/* eager */ "./check.ts")],
  ["accept", () => import("./accept.ts")],
  ["review", () => import("./review.ts")],
  ["list", () => import("./list.ts")],
  ["diff", () => import("./diff.ts")],
  ["find", () => import("./find.ts")],
  ["log", () => import("./log.ts")],
  ["export", () => import("./export.ts")],
  ["explain", () => import("./explain.ts")],
  ["report", () => import("./report.ts")],
  ["forget", () => import("./forget.ts")],
  ["doctor", () => import("./doctor.ts")],
]);
