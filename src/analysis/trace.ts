// The terms that the analysis is asked and answers in.
import type { Dialect } from "../formats/shell/syntax.ts";
import type { Failure } from "../machine/machine.ts";
import type { Observed } from "../model/detail.ts";

/** One thing that a tool starts. */
export interface Run {
  /** A line for a shell, or a program and its arguments. */
  command: string | string[];
  /** Absent when the command is the same on every OS. */
  dialect?: Dialect;
  /** As written: absolute, or relative to the project. */
  cwd?: string;
  /** Path variables beyond those for the project and the home folder. */
  variables?: Readonly<Record<string, string>>;
  /** The folder of the plugin that it is part of. */
  pluginRoot?: string;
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
  kind: Observed;
  /** The file it is about or was seen in; absent for the command itself. */
  path?: string;
}

/**
 * A hook's command, or one use of a script, and what that leads to. Visits form a graph, with cycles, in which hooks
 * share whatever they reach in the same way.
 */
export interface Visit {
  /** Absent for the command. */
  script?: Script;
  next: ScriptVisit[];
  observations?: Observation[];
}

export interface ScriptVisit extends Visit {
  script: Script;
  /** The path that it was reached by, which may be a link's. */
  path: string;
}

export interface Trace {
  command: Visit;
  /** Something was named through a project, and none was given. */
  needsProject: boolean;
  /** It met a module under a second name, by way of a link. */
  hasAliases?: boolean;
  /** The limit that cut the trace short. */
  limit?: string;
}
