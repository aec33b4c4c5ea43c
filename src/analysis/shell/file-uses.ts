// Records the files that a shell script's commands read and write, in case the script turns out to run computed text.

import { basename } from "../../machine/paths.ts";
import { memo } from "../../memo.ts";
import type { PartialText } from "../base/partial-text.ts";
import type { CommandCall, ShellState } from "../context/shell-state.ts";
import { spendSteps } from "../context/trace-context.ts";
import { watchDataFiles } from "../fallbacks/data-files.ts";
import { isResolved, resolvePath, toFileContentsValue } from "../files/resolve-path.ts";
import { normalizeProgramName } from "../tables/known-programs.ts";
import { LINTERS_AND_FORMATTERS } from "../tables/read-only-programs.ts";
import { wordSet } from "../tables/word-lists.ts";
import { dedupeValues } from "./expand-words.ts";

export const WRITING_PROGRAMS = wordSet("tee touch rm sponge truncate set-content add-content out-file");
const COPYING_PROGRAMS = wordSet("cp mv ln install copy copy-item");
/** These programs print the name of a file or facts about it, and not its text. */
const DESCRIBING_PROGRAMS = wordSet(
  "echo printf ls find stat file du wc dirname basename realpath readlink git date cksum md5 md5sum shasum sha1sum sha256sum",
);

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

/** A program's files count as read only if its output is used, since their text has no other way into the script. */
export function recordFileUses(call: CommandCall, isOutputUsed: boolean): void {
  const { shell, cwd, argv, input } = call;
  const operands = argv.slice(1).filter(({ text }) => !text.startsWith("-"));
  const name = normalizeProgramName(argv[0]?.text ?? "");
  if (COPYING_PROGRAMS.has(name)) recordCopy(call, operands);
  else if (WRITING_PROGRAMS.has(name)) recordWrites(shell, operands, input.length > 0 ? input : undefined);
  else if (isOutputUsed && !DESCRIBING_PROGRAMS.has(name) && !LINTERS_AND_FORMATTERS.has(name)) {
    const words = memo(shell.record.readWords, cwd, () => new Set<string>());
    // Inline code names its files in quotes, as in `python -c 'open("config.json")'`.
    for (const { text } of operands)
      for (const piece of text.split(/["']/)) if (!/[(){}|]/.test(piece)) words.add(piece);
    for (const { origin } of input) if (typeof origin === "object") words.add(origin.file);
  }
}

/** Watches the files that a script has read, if it runs computed text. */
export function watchReadFiles(shell: ShellState): void {
  const { runsComputedText, readWords, writtenWords } = shell.record;
  for (const [cwd, words] of runsComputedText ? readWords : [])
    watchDataFiles({ shell, cwd }, { named: [...words], written: [...writtenWords], run: [] });
}
