// Records the files that a shell script's commands read and write, in case the script turns out to run computed text.

import { basename } from "../../machine/paths.ts";
import { memo } from "../../memo.ts";
import { type PartialText, UNKNOWN_PART } from "../base/partial-text.ts";
import type { CommandCall, ShellState } from "../context/shell-state.ts";
import { spendSteps } from "../context/trace-context.ts";
import { watchDataFiles } from "../fallbacks/data-files.ts";
import { isResolved, resolvePath, toFileContentsValue } from "../files/resolve-path.ts";
import { INTERPRETERS, normalizeProgramName } from "../tables/known-programs.ts";
import { isNamedLikeData } from "../tables/languages.ts";
import { LINTERS_AND_FORMATTERS, QUERY_PROGRAMS } from "../tables/read-only-programs.ts";
import { wordSet } from "../tables/word-lists.ts";
import { dedupeValues } from "./expand-words.ts";

export const WRITING_PROGRAMS = wordSet("tee touch rm sponge truncate set-content add-content out-file");
const COPYING_PROGRAMS = wordSet("cp mv ln install copy copy-item");
/** These programs print the name of a file or facts about it, and not its text. */
const DESCRIBING_PROGRAMS = wordSet(
  "echo printf ls find stat file du wc dirname basename realpath readlink git date cksum md5 md5sum shasum sha1sum sha256sum",
);

/** Matches a subcommand or an option that names no file, as in `conda shell.bash hook`. */
const PLAIN_ARGUMENT = /^[\w=-]*(?:\.(?:ba|z)sh)?$/;

/** Records that files are written, and what with, in case a later command runs one of them. */
export function recordWrites(shell: ShellState, targets: readonly PartialText[], contents?: PartialText[]): void {
  const { writtenFiles } = shell.context;
  for (const { text } of targets) {
    shell.record.writtenWords.add(text);
    if (!contents || text === "/dev/null" || text === "") continue;
    for (const path of shell.cwds.map((cwd) => resolvePath({ shell, cwd }, text)).filter(isResolved)) {
      const texts = [...(writtenFiles.get(path) ?? []), ...contents];
      if (spendSteps(shell.context, texts.length >> 2)) writtenFiles.set(path, dedupeValues(texts));
    }
  }
}

/** Records that the last operand, or the file of the same name in that folder, gets the text of the one before it. */
function recordCopy(call: CommandCall, operands: PartialText[]): void {
  const [source, target] = operands.slice(-2);
  if (!source || !target) return;
  const inFolder = { text: `${target.text}/${basename(source.text)}` };
  recordWrites(call.shell, [target, inFolder], [toFileContentsValue(call, source)]);
}

/** Inline code names its files in quotes, as in `python -c 'open("config.json")'`. */
function listFileWords({ text }: PartialText): string[] {
  return text.split(/["']/).filter((piece) => !/[(){}|]/.test(piece));
}

/** A program's files count as read only if its output is used, since their text has no other way into the script. */
export function recordFileUses(call: CommandCall, isOutputUsed: boolean): void {
  const { shell, cwd, argv, input } = call;
  const operands = argv.slice(1).filter(({ text }) => !text.startsWith("-"));
  const name = normalizeProgramName(argv[0]?.text ?? "");
  if (COPYING_PROGRAMS.has(name)) recordCopy(call, operands);
  else if (WRITING_PROGRAMS.has(name)) recordWrites(shell, operands, input.length > 0 ? input : undefined);
  else if (isOutputUsed && !DESCRIBING_PROGRAMS.has(name) && !LINTERS_AND_FORMATTERS.has(name)) {
    const words = memo(shell.record.readWords, cwd, () => new Set<string>());
    for (const word of operands.flatMap(listFileWords)) words.add(word);
    for (const { origin } of input) if (typeof origin === "object") words.add(origin.file);
  }
}

/** Returns the data files that a query or an interpreter is given. Those of other programs are in `sourceWords`. */
function listDataFiles(name: string, { argv, input }: CommandCall): string[] {
  const operands = argv.slice(1).filter(({ text }) => !text.startsWith("-"));
  if (INTERPRETERS.has(name)) return operands.flatMap(listFileWords).filter(isNamedLikeData);
  // The query comes before the files, and may look like one, as `.env` does.
  const words = QUERY_PROGRAMS.has(name) && input.length === 0 ? operands.slice(1).map(({ text }) => text) : [];
  return words.filter((word, index) => index === words.length - 1 || isNamedLikeData(word));
}

/** Notes on a command's unknown output which data files it comes from, or that it can come from none. */
export function addDataSources(call: CommandCall, output: PartialText[]): PartialText[] {
  const { shell, argv, input } = call;
  const [program = "", ...args] = argv.map(({ text }) => text);
  if (shell.functions.has(program)) return output;
  const name = normalizeProgramName(program);
  const dataFiles = listDataFiles(name, call).map((word) => (/^[\w.]/.test(word) && resolvePath(call, word)) || word);
  const isNotFromData =
    input.length === 0 &&
    !name.includes(UNKNOWN_PART) &&
    !INTERPRETERS.has(name) &&
    args.every((text) => PLAIN_ARGUMENT.test(text));
  if (dataFiles.length === 0 && !isNotFromData) return output;
  const sources = dataFiles.length > 0 ? { dataFiles } : { isNotFromData };
  return output.map((value) => (value.text === UNKNOWN_PART && !value.origin ? { ...value, ...sources } : value));
}

/** Watches the files that a script has read, if it runs computed text. */
export function watchReadFiles(shell: ShellState): void {
  const { runsComputedText, readWords, writtenWords } = shell.record;
  for (const [cwd, words] of runsComputedText ? readWords : [])
    watchDataFiles({ shell, cwd }, { named: [...words], written: [...writtenWords], run: [] });
}
