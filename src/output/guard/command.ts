// Writes the command line with which a guard starts gledach-snare.
//
// The command starts with an empty environment, because many variables can make Node run other code or none, such as
// NODE_OPTIONS, NODE_COMPILE_CACHE and OPENSSL_CONF, and a project can set them.

import type { GuardPaths } from "../../model/guard.ts";

/** Quotes a word so that sh, bash, zsh and fish all read it alike. An agent may run its hooks with any of them. */
export function quoteForAnyShell(word: string): string {
  if (/^[\w/-][\w+=:,./-]*$/.test(word)) return word;
  // Inside single quotes, fish treats a backslash as an escape and the others do not, so both characters go outside.
  return `'${word.replace(/['\\]/g, "'\\$&'")}'`;
}

/** `keptVariables` is shell code for further `NAME=value` words. */
export function formatGuardCommand(paths: GuardPaths, keptVariables: readonly string[] = []): string {
  const { node, script, dataDirectory, home, searchPath } = paths;
  const words = [`HOME=${home}`, `PATH=${searchPath}`, node, script, "guard", "--data-dir", dataDirectory];
  return ["/usr/bin/env -i", ...keptVariables, ...words.map(quoteForAnyShell)].join(" ");
}
