// The syntax tree of shell commands, and the input that the command parser and the word parser share.

/** `windows` covers cmd and PowerShell together: a backslash is a path separator, and `%NAME%` is a variable. */
export type Dialect = "posix" | "windows";

export type WordPart =
  | { kind: "text"; text: string; quoted: boolean }
  /** `${name<operator><operand>}`. The operator and the operand are empty for a plain `$name`. */
  | { kind: "variable"; name: string; operator: string; operand: Word; quoted: boolean }
  /** The output of `$(…)`, backticks or `<(…)`. `isStream` marks a process substitution used as input: `< <(…)`. */
  | { kind: "output"; commands: Command[]; isStream?: boolean };

export type Word = WordPart[];

export interface Command {
  /** Where the command starts. Inside backticks or a here-document, this is relative to that text. */
  offset: number;
  words: Word[];
  /** The commands inside `( … )`. */
  subshell?: Command[];
  /** The command is `name()` or `function name`, which starts a function definition. */
  definesFunction?: boolean;
  /** The file in `< file`. */
  inputFile?: Word;
  /** The text of a here-document or here-string. */
  inputText?: Word;
  /** The file in `> file`. For `>&2` it is an empty word. */
  outputFile?: Word;
  /** The targets of all other redirections, such as `3` in `<&3` and `file` in `2> file`. */
  otherTargets?: Word[];
  /** How the next command is joined to this one. */
  next: "|" | "&&" | "||" | ";";
}

export interface ShellInput {
  readonly text: string;
  readonly dialect: Dialect;
  at: number;
  depth: number;
  /** The number of word parts and commands that may still be built. Nested inputs share it. */
  readonly budget: { parts: number };
  /** Reads commands up to a closing parenthesis. It is passed here so that words.ts need not import parser.ts. */
  readonly readCommands: (source: ShellInput, nested: boolean) => Command[];
}

export const MAX_SHELL_DEPTH = 50;

/** Returns a word's text if the word is unquoted and has no expansions, as a reserved word must be. */
export function getLiteralText(word: Word | undefined): string | undefined {
  const [part] = word ?? [];
  return word?.length === 1 && part?.kind === "text" && !part.quoted ? part.text : undefined;
}

/** Ends the parse early. `parseShell` sees the exhausted budget and marks its result as incomplete. */
export function abandonParse(source: ShellInput): void {
  source.budget.parts = -1;
  source.at = source.text.length;
}
