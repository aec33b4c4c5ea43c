// Writes the command line with which a guard starts gledach-snare, and reads it back for `doctor`.
//
// The command starts with an empty environment, because many variables can make Node run other code or none, such as
// NODE_OPTIONS, NODE_COMPILE_CACHE and OPENSSL_CONF, and a project can set them.

import type { GuardPaths } from "../../model/guard.ts";
import { parseShell } from "../../parsers/shell/parser.ts";
import type { Word } from "../../parsers/shell/syntax.ts";

/** Quotes a word so that sh, bash, zsh and fish all read it alike. An agent may run its hooks with any of them. */
export function quoteForAnyShell(word: string): string {
  if (/^[\w/-][\w+=:,./-]*$/.test(word)) return word;
  // Inside single quotes, fish treats a backslash as an escape and the others do not, so both characters go outside.
  return `'${word.replace(/['\\]/g, "'\\$&'")}'`;
}

/** `keptVariables` is shell code that expands to further `NAME=value` words. */
export function formatGuardCommand(paths: GuardPaths, keptVariables?: string): string {
  const { node, script, dataDirectory, home, searchPath } = paths;
  const words = [`HOME=${home}`, `PATH=${searchPath}`, node, script, "guard", "--data-dir", dataDirectory];
  return ["/usr/bin/env -i", keptVariables ?? [], words.map(quoteForAnyShell)].flat().join(" ");
}

function getText(word: Word): string {
  return word.map((part) => (part.kind === "text" ? part.text : "")).join("");
}

/** Returns the paths of the first command in some shell code that `formatGuardCommand` could have written. */
export function findGuardPaths(code: string): Pick<GuardPaths, "node" | "script" | "dataDirectory"> | undefined {
  for (const command of parseShell(code, "posix").commands) {
    const words = command.words.map(getText);
    const at = words.findIndex((word, index) => word === "guard" && words[index + 1] === "--data-dir");
    const [node, script, dataDirectory] = [words[at - 2], words[at - 1], words[at + 2]];
    if (node && script && dataDirectory) return { node, script, dataDirectory };
  }
  return undefined;
}
