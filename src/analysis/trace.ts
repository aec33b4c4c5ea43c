// The terms that the analysis is asked and answers in.

import type { Failure } from "../machine/machine.ts";
import type { Observed } from "../model/detail.ts";
import type { Dialect } from "../parsers/shell/syntax.ts";

/** One thing that a tool starts. */
export interface Run {
  /** A line for a shell, or a program and its arguments. */
  command: string | string[];
  /** Absent when the command is the same on every OS. */
  dialect?: Dialect;
  /** As written: absolute, or relative to the project. */
  cwd?: string;
  /** Path variables beyond those for the project, the plugin and the home folder. */
  variables?: Readonly<Record<string, string>>;
  /** The folder of the plugin that it is part of. */
  pluginRoot?: string;
  /** The variables that its own entry sets for it. */
  env?: readonly (readonly [name: string, value: string])[];
  /** The task runners whose files a reader has read in the folder that it starts in, and so are not watched whole. */
  tasksReadFor?: readonly string[];
}

/** A variable that a file sets for whatever is started. */
export interface Setting {
  name: string;
  value: string;
  path: string;
  line: number;
  /** It is an entry whether or not a hook uses it. */
  isListed?: boolean;
}

export type Language = Dialect | "javascript" | "python" | "other";

/**
 * A local file that is executed, one script of a package.json, a variable that decides what is executed, or the code in
 * a folder. There is one object for each.
 */
export interface Script {
  kind: "file" | "npm script" | "variable" | "folder";
  real: string;
  /** For a script of a package.json: its name. Null for every other kind. */
  npmName: string | null;
  /** For a script of a package.json: its text. */
  body?: string;
  /** For a variable: its name. */
  variable?: string;
  /** For a folder: its code, by path from there. */
  files?: Map<string, Script>;
  line: number;
  content: { sha256: string; size: number; isAbsent?: boolean } | Failure;
  /** Only its start is followed. */
  isTruncated?: boolean;
  /** It only sets variables, as a `.env` does. */
  holdsOnlyValues?: boolean;
  /** How it is used. A `#!` line makes it a program until it is seen to be sourced. Absent if that is not known. */
  role?: "program" | "sourced";
  /** Unless it is a program: the variables that it sets which name a program, or hold text that is run. */
  runVariables?: Set<string>;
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
export interface TraceNode {
  /** Absent for the command. */
  script?: Script;
  next: ScriptNode[];
  /** For a module: the part of `next` that it imports. */
  imports?: ScriptNode[];
  observations?: Observation[];
  unresolvedLoads?: UnresolvedLoad[];
  /** What the script does here that is computed. */
  dynamicLoads?: Set<string>;
  /** Why following it ended in an exception. */
  failure?: string;
  /** It asked something about the empty project. */
  hasProbes?: boolean;
  /** It asked git for the root of the work tree. The empty project is its own root, and a real one may not be. */
  usesRoot?: boolean;
}

/** The start of the reason that is shown when the budget has run out. */
export const TOO_COMPLEX = "is too long or too complex to follow in full";

/** A hole that no neighbourhood covers, which leaves the hook partly followed. */
export interface UnresolvedLoad {
  /** The script that it is in; absent for the command itself. */
  path?: string;
  why: string;
  /** The cause is that the script was too long or too complex for its budget. */
  isOverBudget?: boolean;
  /** It is closed after all if each of these is watched. */
  beyond?: Script[];
}

export interface ScriptNode extends TraceNode {
  script: Script;
  /** The path that it was reached by, which may be a link's. */
  path: string;
}

export interface Trace {
  command: TraceNode;
  /** It met a module under a second name, by way of a link. */
  hasAliases?: boolean;
  /** The limit that cut the trace short. */
  limit?: string;
}
