// The terms that the analysis is asked and answers in.
import type { Dialect } from "../formats/shell/syntax.ts";
import type { Failure } from "../machine/machine.ts";

/** One thing that a tool starts. */
export interface Run {
  /** A line for a shell, or a program and its arguments. */
  command: string | string[];
  /** Absent when the command is the same on every OS. */
  dialect?: Dialect;
  /** As written: absolute, or relative to the project. */
  cwd?: string;
  /** Path variables beyond the usual ones, such as a plugin's root. */
  variables?: Readonly<Record<string, string>>;
  /** The one project in which it runs. */
  onlyIn?: string;
}

export type Language = Dialect | "javascript" | "python" | "other";

/** A local file that is executed, or one script of a package.json. There is one object for each. */
export interface Script {
  real: string;
  npmName: string | null;
  line: number;
  content: { sha256: string; size: number } | Failure;
  /** What could not be followed from it. */
  notes: Set<string>;
}

export interface Observation {
  kind: "missing" | "download" | "decode" | "not-a-script" | "computed" | "hidden-terminal" | "padded";
  /** The file it is about or was seen in; absent for the command itself. */
  path?: string;
}

export interface Reached {
  /** The paths it was reached by, which links may make several. */
  paths: string[];
  /** What first led to it; absent when the command names it. */
  parent: Script | undefined;
}

export interface Trace {
  scripts: Map<Script, Reached>;
  observations: Observation[];
  /** Something was named through a project, and none was given. */
  needsProject: boolean;
  /** The limit that cut the trace short. */
  limit?: string;
}
