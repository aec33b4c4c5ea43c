// The actions/ folder reads a command or a script, and lists what it does: the files that it reads and writes, the
// requests that it makes, and the text that it runs. It runs nothing and opens no file. This file has the types.
//
// Shell, PowerShell, cmd, JavaScript, TypeScript and Python are tokenized, and values are followed through variables,
// pipes, functions and files within one script. Code inside other code, as in `node -e` or `execSync("…")`, is read
// too. Ruby, Perl, PHP, Go, Rust and similar languages are read only by their strings and common library calls. A value
// is not followed into another script or through a class's fields, and a program or library function that is not in
// the tables has no actions.
//
//   find-actions.ts   the entry point
//   texts.ts          text that is only partly known
//   shell.ts          sh, PowerShell and cmd; powershell.ts has what only PowerShell needs
//   programs.ts       what a command does, with file-programs.ts, network-programs.ts and secret-commands.ts
//   expressions.ts    JavaScript, Python and other languages, with code-tokens.ts, variables.ts and values.ts
//   known-calls.ts    what a library function does, with conversions.ts and function-call.ts
import type { Dialect } from "../../parsers/shell/syntax.ts";

/** Other languages are read by their family: `c-like` has `//` comments, and `ruby-like` has `#` comments. */
export type CodeSyntax = "javascript" | "python" | "c-like" | "ruby-like";
export type Syntax = Dialect | CodeSyntax;

/** A position in a text. If the text is nested in another, as in `sh -c "…"`, `outer` is the place that runs it. */
export interface Place {
  text: string;
  offset: number;
  outer?: Place;
}

/** Where an unknown value comes from. */
export type Origin =
  | { kind: "download"; address: string; place: Place }
  /** `encoded` is the text that was decoded. */
  | { kind: "decoded"; encoded: string }
  /** The value is the contents of a file, or a handle to it. */
  | { kind: "file"; path: string }
  /** The value is a stored secret that a command prints. `name` describes it. */
  | { kind: "secret"; name: string }
  /** The value is all the environment variables, a network connection, or an interpreter that waits for code. */
  | { kind: "environment" | "socket" | "interpreter" };

/** In a path, `~` is the home folder, and the separator is `/`. An address is a URL or a host. */
export type Action = { place: Place } & (
  | { kind: "run"; origins: Origin[] }
  | { kind: "read"; path: string }
  | { kind: "read-secret"; name: string }
  /** `text` is what is known of the contents. */
  | { kind: "write"; path: string; text: string; origins: Origin[] }
  /** `origins` describe what is sent. */
  | { kind: "request"; address: string; origins: Origin[] }
  /** A raw network connection is opened or accepted. */
  | { kind: "connect"; address: string }
  /** A shell is started that has no script, and so takes its commands from its input. */
  | { kind: "open-shell" }
  /** `line` is the program's plain name and its arguments, joined with spaces. */
  | { kind: "command"; line: string }
  /** Code in a language other than shell starts a process. */
  | { kind: "start-process" }
  /** The text is too long or too deeply nested, so its other actions are not all listed. */
  | { kind: "cut-short" }
);

export type ActionOf<Kind extends Action["kind"]> = Extract<Action, { kind: Kind }>;

/** Collects the actions of one script, including those of the code that is nested in it. */
export interface Recorder {
  add(action: Action): void;
  /** Returns a placeholder for an unknown value. It can be embedded in any text, even in code that is parsed later. */
  createUnknown(origins?: readonly Origin[]): string;
  /** Returns a placeholder for an unknown value that is made from the texts, and so has their origins. */
  deriveUnknown(texts: readonly (string | undefined)[]): string;
  /** Returns the origins of all the placeholders in the texts. */
  findOrigins(texts: readonly (string | undefined)[]): Origin[];
  /** Records the actions of nested code, and returns what it prints. */
  readCode(text: string, syntax: Syntax, outer: Place, variables?: Map<string, string[]>): string;
  /** Returns the text that the script has last written to a file. */
  getWrittenText(path: string): string | undefined;
  /** Counts one step of evaluation, and throws a `RangeError` if there have been too many. */
  countStep(): void;
  /** Charges for work that could otherwise grow faster than the input. Returns false once the budget is used up. */
  spend(cost: number): boolean;
}

/** One start of a program, with its words expanded. */
export interface ProgramCall {
  recorder: Recorder;
  place: Place;
  /** The program's name, as `normalizeProgramName` returns it. */
  name: string;
  args: string[];
  /** The text on standard input, if there is any. */
  input?: string;
  /** The output goes to `/dev/null`. */
  isSilenced?: boolean;
  /** The folder of the last `cd`. */
  cwd?: string;
  /** The variables of the calling shell. */
  variables?: Map<string, string[]>;
}

/** Records what a program does, and returns what it prints. */
export type ProgramHandler = (call: ProgramCall) => string;
