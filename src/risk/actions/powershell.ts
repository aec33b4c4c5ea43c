// Reads the PowerShell syntax that the shell parser leaves as plain words: assignments, blocks and .NET method calls.
import { mapByName } from "../../analysis/tables/word-lists.ts";
import { getLiteralText, type Word } from "../../parsers/shell/syntax.ts";
import { assign, expandWord, runExpandedCommand, type Shell } from "./shell.ts";
import { type Alternatives, concatenate, unite } from "./texts.ts";

export const PROFILE_PATH = "~/Documents/PowerShell/profile.ps1";

/** Nested statements are read by recursion, so one of more words than this is not split further. */
const MAX_WORDS = 200;

/** The command that does the same as each .NET method. A number stands for one of the method's arguments. */
const METHODS = mapByName<(string | number)[]>({
  "downloadstring downloaddata getstringasync openread": ["curl", 0],
  downloadfile: ["curl", 0, "-o", 1],
  "uploadstring uploaddata uploadvalues postasync": ["curl", 0, "-d", -1],
  uploadfile: ["curl", 0, "-T", -1],
  frombase64string: ["base64", "-d", 0],
  "readalltext readallbytes readalllines": ["cat", 0],
  "writealltext writeallbytes appendalltext": ["set-content", 0, 1],
  "scriptblock]::create assembly]::load": ["iex", 0],
  getenvironmentvariables: ["env"],
  combine: ["join-path", 0, 1, 2, 3],
  tcpclient: ["nc", 0],
});

/** Removes block comments and line continuations, and spells the call operator `&` as `.`. Offsets stay the same. */
export function preparePowerShell(text: string): string {
  return text
    .replace(/<#[\s\S]*?(?:#>|(?![\s\S]))|`\r?\n|^[ \t]*(?:@?rem |::).*/gim, (removed) => " ".repeat(removed.length))
    .replace(/(?<![^\s;({=|])&(?= +[$"'(])/g, ".")
    .replace(/@(["'])\r?\n[\s\S]*?(?:\n\1@|$)/g, (hereString) => `"${hereString.slice(1, -1).replace(/["\n]/g, " ")}"`);
}

/** Expands words, and replaces each method call, such as `$client.DownloadString($url)`, with its result. */
function expandWords(shell: Shell, words: Word[]): Alternatives[] {
  const values: Alternatives[] = [];
  for (let index = 0; index < words.length; index++) {
    const [word = [], [next] = []] = [words[index], words[index + 1]];
    const value = expandWord(shell, word);
    const [, type = "", method] = /(\w{1,40}\]::)?(?<=\.|::)(\w{1,40})$/.exec(value[0]?.toLowerCase() ?? "") ?? [];
    if (!method || (next?.kind !== "output" && !METHODS.has(method))) {
      values.push(value);
      continue;
    }
    const list = next?.kind === "output" ? expandWord(shell, words[++index] ?? []) : [""];
    const args = list[0]?.split(",").map((arg) => arg.trim()) ?? [];
    const command = METHODS.get(type + method) ?? METHODS.get(method);
    const toWord = (item: string | number): Alternatives => [typeof item === "string" ? item : (args.at(item) ?? "")];
    const { recorder } = shell;
    const result = command
      ? runExpandedCommand(shell, command.map(toWord), undefined)
      : [recorder.deriveUnknown([...value, ...list])];
    values.push(result);
  }
  return values;
}

/** Evaluates one statement, and returns its value. `leading` is the value of parentheses at its start. */
export function runStatement(shell: Shell, words: Word[], input?: Alternatives, leading?: Alternatives): Alternatives {
  // Each part of `if (…) { a } else { b }` is a statement.
  const brace = words.findIndex((word) => /^[{}]$/.test(getLiteralText(word) ?? ""));
  if (brace !== -1 && words.length < MAX_WORDS) {
    const before = runStatement(shell, words.slice(0, brace), input, leading);
    return unite([before, runStatement(shell, words.slice(brace + 1), input)]);
  }
  const [[first, second, ...rest] = [], ...others] = words;
  const isJoined = second?.kind === "text" && second.text.startsWith("=");
  if (first?.kind === "variable" && (isJoined || /^\+?=$/.test(getLiteralText(others[0]) ?? ""))) {
    const start: Word[] = isJoined ? [[{ ...second, text: second.text.slice(1) }, ...rest]] : [];
    assign(shell, first.name, runStatement(shell, [...start, ...others.slice(isJoined ? 0 : 1, MAX_WORDS)]));
    return [""];
  }
  const values = expandWords(shell, words);
  const [program = ""] = values[0] ?? [];
  const isCommand = /^[\w.@/\\~-]/.test(getLiteralText(words[0]) ?? "") && !leading && !/^\.\w/.test(program);
  if (isCommand || /\.(?:exe|bat|cmd)$/i.test(program)) {
    const isCall = program === "." && !/\.ps1$/i.test(values[1]?.[0] ?? "");
    return runExpandedCommand(shell, values.slice(isCall ? 1 : 0), input);
  }
  // Anything else is an expression, whose value is printed.
  const parts = [...(leading ? [leading] : []), ...values].filter(([text]) => text !== "+");
  return parts.length > 0 ? concatenate(parts) : [""];
}
