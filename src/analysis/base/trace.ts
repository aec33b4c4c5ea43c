// The base/ folder holds the types and pure functions that the rest of the analysis builds on. This file defines the
// input (`Run`) and the result (`Trace`). graph.ts has queries over a trace, partial-text.ts represents text that is
// only partly known, and variable-references.ts expands `${NAME}`.

import type { Failure } from "../../machine/machine.ts";
import type { ObservationKind } from "../../model/detail.ts";
import type { Dialect } from "../../parsers/shell/syntax.ts";

/** One command that a tool starts. A hook may have several, for example one for each OS. */
export interface Run {
  /** A command line for a shell, or a program and its arguments. */
  command: string | string[];
  /** The shell syntax of the command. Absent if the same command is used on every OS. */
  dialect?: Dialect;
  /** The working folder as written in the settings: absolute, or relative to the project. */
  cwd?: string;
  /** Path variables that the tool provides, in addition to those for the project, the plugin and the home folder. */
  variables?: Readonly<Record<string, string>>;
  /** The folder of the plugin that defines the command, if any. */
  pluginRoot?: string;
  /** The environment variables that the settings give to this command alone, such as an MCP server's `env`. */
  env?: readonly (readonly [name: string, value: string])[];
  /**
   * The task runners, such as `lefthook`, whose settings in the working folder a reader has already turned into
   * entries. The analysis does not also watch those settings as whole files.
   */
  tasksReadFor?: readonly string[];
  /** The installed modules that the command imports are hashed, and their own imports are not followed. */
  stopsAtInstalled?: boolean;
}

/** An environment variable that a settings file sets for every command, with the file and line that set it. */
export interface ConfiguredVariable {
  name: string;
  value: string;
  path: string;
  line: number;
  /** The variable is an entry in any case. Otherwise it becomes one only if it decides what a hook runs. */
  isListed?: boolean;
  /** The value is an address that packages are downloaded from. */
  isAddress?: boolean;
}

export type Language = Dialect | "javascript" | "python" | "other";

/**
 * Something that a hook can reach: a local file, a named part of one (a script of a package.json, or a section as in
 * sections.ts), a variable that decides what is executed, or a watched folder. Each has a single `Script` object, so
 * scripts can be compared by identity.
 */
export interface Script {
  kind: "file" | "npm script" | "section" | "variable" | "folder";
  /** The path with links resolved. For a part or a variable, this is the file that defines it. */
  real: string;
  /** The name of an npm script or a section. Null for every other kind. */
  partName: string | null;
  /** The text of an npm script or a section. */
  body?: string;
  /** The name of a variable. */
  variable?: string;
  /** The value of a variable that says where packages are downloaded from. */
  address?: string;
  /** The code files of a watched folder, by relative path. */
  files?: Map<string, Script>;
  line: number;
  /** The hash and size, or the reason why the file is unreadable. `isAbsent` marks a Git LFS file not in the clone. */
  content: { sha256: string; size: number; isAbsent?: boolean } | Failure;
  /** The file is so large that only its start is followed. The hash still covers the whole file. */
  isTruncated?: boolean;
  /** The file only sets variables, as a `.env` does. */
  holdsOnlyValues?: boolean;
  /** The file is data that may hold a secret in any form. False once a hook is seen to run it as a script. */
  mayBeSecret?: boolean;
  /** How the file is used, if known. A file with a `#!` line counts as a program until a script sources it. */
  role?: "program" | "sourced";
  /** The language of the interpreter that a command gives the file to, as in `node x`. */
  language?: Language;
  /** The variables set by this file whose values are executed. See shell/executed-variables.ts. */
  runVariables?: Set<string>;
}

/** Something noteworthy that was seen while following a hook, such as a download that is executed. */
export interface Observation {
  kind: ObservationKind;
  /** The file that the observation is about or was made in. Absent for the hook's command itself. */
  path?: string;
}

/**
 * A hook's command, or one use of a script, with links to the scripts that it reaches. A script that is called in two
 * different ways may have two nodes. The graph can have cycles, and hooks that use a script in the same way share its
 * node.
 */
export interface TraceNode {
  /** Absent in the node of the hook's command. */
  script?: Script;
  next: ScriptNode[];
  /** For a module, the nodes in `next` that it imports, as opposed to those that it starts or only mentions. */
  imports?: ScriptNode[];
  observations?: Observation[];
  unresolvedLoads?: UnresolvedLoad[];
  /** Descriptions of the script's dynamic loads, such as "it loads a file whose name is computed". */
  dynamicLoads?: Set<string>;
  /** One of those loads evaluates or starts computed text. */
  runsComputedText?: boolean;
  /** The cause of the exception that interrupted the analysis of this node, if there was one. */
  failure?: string;
  /** Following this node recorded a lookup, so its result depends on the project. See context/project-lookups.ts. */
  hasLookups?: boolean;
  /**
   * The script uses the root of the git work tree (`git rev-parse --show-toplevel`). The empty project is its own
   * root, but a real project may not be, so this node cannot be replayed.
   */
  usesRoot?: boolean;
}

/** A dynamic load that no watched folder covers. Its hook is reported as "partly followed". */
export interface UnresolvedLoad {
  /** The script that contains the load. Absent for the hook's command itself. */
  path?: string;
  /** The explanation for the user. It is printed after the script's name, so it starts with a verb. */
  reason: string;
  /** The cause is that the script was too long or too complex for its budget. */
  isOverBudget?: boolean;
  /** The scripts that the load could reach. If all of them are watched anyway, the load is not reported. */
  reachableScripts?: Script[];
}

export interface ScriptNode extends TraceNode {
  script: Script;
  /** The path that the script was reached by. Links in it are not resolved. */
  path: string;
}

/** The result of following one hook: a graph whose root is the hook's command. */
export interface Trace {
  command: TraceNode;
  /** The hook reached one module by two different paths, because of a link. */
  hasAliases?: boolean;
  /** A description of the limit that stopped the trace early, such as the number of files. */
  limit?: string;
}
