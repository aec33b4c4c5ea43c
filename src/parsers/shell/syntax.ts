/** `windows` covers cmd and PowerShell together: a backslash is a path separator, and `%NAME%` is a variable. */
export type Dialect = "posix" | "windows";

export type Part =
  | { kind: "text"; text: string; quoted: boolean }
  /** `${name<operator><operand>}`; both are empty for a plain `$name`. */
  | { kind: "variable"; name: string; operator: string; operand: Word; quoted: boolean }
  /** `$(…)`, backticks and `<(…)`: what the commands print. */
  | { kind: "output"; commands: Command[]; isStream?: boolean };

export type Word = Part[];

export interface Command {
  words: Word[];
  /** The commands of `( … )`. */
  subshell?: Command[];
  /** The command is `name()`, which opens a function. */
  defines?: boolean;
  /** `< file` */
  inputFile?: Word;
  /** A here-document or here-string. */
  inputText?: Word;
  /** `> file`, and `>&2` as an empty word. */
  outputFile?: Word;
  /** How the next command is joined to this one. */
  next: "|" | "&&" | "||" | ";";
}

export interface Source {
  readonly text: string;
  readonly dialect: Dialect;
  at: number;
  depth: number;
  /** Shared with nested sources: how many more parts may be built. */
  readonly budget: { parts: number };
  /** Reads commands up to a closing parenthesis. Words and commands nest in each other. */
  readonly readCommands: (source: Source, nested: boolean) => Command[];
}

export const MAX_SHELL_DEPTH = 50;

export function literalText(word: Word | undefined): string | undefined {
  const [part] = word ?? [];
  return word?.length === 1 && part?.kind === "text" && !part.quoted ? part.text : undefined;
}

/** Ends the parse. The caller learns of it through the spent budget. */
export function abandon(source: Source): void {
  source.budget.parts = -1;
  source.at = source.text.length;
}
