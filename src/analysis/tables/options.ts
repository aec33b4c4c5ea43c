// Helpers for reading a program's command-line options.

import type { PartialText } from "../base/partial-text.ts";
import { wordSet } from "./word-lists.ts";

/** Options that name the folder to run in. */
export const FOLDER_OPTIONS = wordSet("-C --chdir --cwd --dir --directory --prefix");
/** Options that name a config file. */
export const CONFIG_OPTIONS = ["--config", "--config-file"];

/**
 * Reads the option at `index`. For `--option=value`, `width` is 1. Otherwise `value` is the next argument and `width`
 * is 2, and the caller decides whether the option really takes a value.
 */
export function readOption(
  args: PartialText[],
  index: number,
): { option: string; value: PartialText | undefined; width: number } {
  const text = args[index]?.text ?? "";
  const equals = text.startsWith("--") ? text.indexOf("=") : -1;
  if (equals === -1) return { option: text, value: args[index + 1], width: 2 };
  return { option: text.slice(0, equals), value: { ...args[index], text: text.slice(equals + 1) }, width: 1 };
}

/** Returns the values that these options have in a command, as `--option value` or `--option=value`. */
export function listOptionValues(argv: PartialText[], options: readonly string[]): string[] {
  return argv.flatMap((_arg, index) => {
    const { option, value } = readOption(argv, index);
    return value && options.includes(option) ? value.text : [];
  });
}
