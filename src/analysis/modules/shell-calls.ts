// Follows the commands that VBScript and AppleScript start. Both join the parts of a command with `&`.

import type { Dialect } from "../../parsers/shell/syntax.ts";
import { UNKNOWN_PART } from "../base/partial-text.ts";
import type { CommandCall } from "../context/shell-state.ts";
import { withDepthLimit } from "../context/trace-context.ts";

interface ShellCallSyntax {
  /** Matches the language's file extensions and interpreters. */
  language: RegExp;
  dialect: Dialect;
  /** Matches a call, and captures the rest of its line. */
  call: RegExp;
  /** Matches one part of the command. Captures the text of a string, or the expression for a quotation mark. */
  part: RegExp;
  decode(text: string): string;
}

const SYNTAXES: readonly ShellCallSyntax[] = [
  {
    language: /^(?:vbs|[wc]script)$/,
    dialect: "windows",
    call: /\.(?:Run|Exec)\b(.{1,4000})/gi,
    part: /(?:^|&)[ (]*(?:(?:\w+\.ExpandEnvironmentStrings\()?"((?:[^"]|"")*)"|(chr\(34\))|[^&,"]+)[ )]*/giy,
    decode: (text) => text.replaceAll('""', '"'),
  },
  {
    language: /^(?:applescript|scpt|osascript)$/,
    dialect: "posix",
    call: /\bdo (?:shell )?script\b(.{1,4000})/gi,
    part: /(?:^|&)[ (]*(?:"((?:[^"\\]|\\.)*)"|(quote\b)|[^&,"]+)[ )]*/giy,
    decode: (text) => text.replace(/\\(["\\])/g, "$1"),
  },
];

export function followShellCalls(call: CommandCall, text: string, language: string): void {
  const { context } = call.shell;
  const syntax = SYNTAXES.find((candidate) => candidate.language.test(language));
  if (!syntax) return;
  for (const [, rest = ""] of text.matchAll(syntax.call)) {
    const parts = [...rest.matchAll(syntax.part)].map(([, string, quote]) =>
      string === undefined ? (quote ? '"' : UNKNOWN_PART) : syntax.decode(string),
    );
    if (context.budget.startNextItem())
      withDepthLimit(context, () => context.recurse.followCode(call, { text: parts.join("") }, syntax.dialect, []));
  }
}
