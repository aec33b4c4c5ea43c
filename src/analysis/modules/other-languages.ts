// Follows code in languages that are not parsed, such as Ruby, Perl, PHP and Lua. The text is searched word by word,
// which finds the files and modules that it names literally.

import { dirname, extension, join, resolve } from "../../machine/paths.ts";
import type { PartialText } from "../base/partial-text.ts";
import type { Script } from "../base/trace.ts";
import type { CommandCall } from "../context/shell-state.ts";
import { spendSteps } from "../context/trace-context.ts";
import { watchDataFiles } from "../fallbacks/data-files.ts";
import { watchDynamicLoad } from "../fallbacks/dynamic-loads.ts";
import { watchMentionedFiles } from "../fallbacks/mentioned-files.ts";
import { watchFolder } from "../fallbacks/watched-folders.ts";
import { isFile } from "../files/file-queries.ts";
import { isResolved, listLikelyFolders } from "../files/resolve-path.ts";
import { normalizeProgramName } from "../tables/known-programs.ts";
import { isNamedLikeData } from "../tables/languages.ts";
import { followGoFile } from "./go.ts";
import { followShellCalls } from "./shell-calls.ts";

/** The file extension of a language's modules, by the interpreter's name or by a script's own extension. */
const MODULE_EXTENSIONS = new Map(
  Object.entries({ ruby: "rb", rb: "rb", rake: "rb", perl: "pm", pl: "pm", pm: "pm", lua: "lua", php: "php" }),
);
/** Matches a statement that loads code, such as `require "x"` or `use A::B`, and captures the rest of the statement. */
const LOAD_STATEMENT =
  /(?:^|[\s;=({])(?:require(?:_relative|_once)?|include_once|load|dofile|do(?= *["'])|use|include(?= *[("'$_]))\b[ (]*([^;\n]{1,300})/g;
/** Matches a call that runs a variable or the result of another call, as in `eval $text` or `system(command)`. */
const COMPUTED_RUN =
  /(?:\b(?:(?:instance_|class_)?eval|system|exec|spawn|popen3?|shell_exec|passthru|execute|loadstring)(?: *\( *| +)(?:[$@*a-zA-Z_]|"(?:\$|#\{))|`(?:\$|#\{))/;
/** Matches a line that writes a file: `File.write`, `file_put_contents`, or an `open` for writing. */
const WRITING_LINE = /write|put_contents|["'](?:>|[wa][b+]?["'])/;
/** A source file with one of these extensions is compiled together with the others in its folder. */
const COMPILED_TOGETHER = new Set(["rs", "java", "kt", "scala", "swift", "dart", "zig", "nim", "cs"]);

/**
 * Follows a module by name, as in `use A::B` or `perl -MA::B`. `folders` are extra search folders from `-I` options.
 */
export function followOtherLanguageImport(
  call: CommandCall,
  name: string,
  language: string,
  folders: readonly string[] = [],
): void {
  const { context } = call.shell;
  const fileExtension = MODULE_EXTENSIONS.get(language);
  const path = fileExtension === "lua" ? name.replaceAll(".", "/") : name.replaceAll("::", "/").replace(/^\//, "");
  const bases = [...folders, ...listLikelyFolders(call).flatMap((folder) => [folder, join(folder, "lib")])].filter(
    isResolved,
  );
  for (const base of fileExtension ? bases : []) {
    const file = resolve(context.files.machine.platform, base, path);
    // A name with an extension may be loaded as it is, as in `do "./settings.conf"`.
    for (const candidate of [`${file}.${fileExtension}`, ...(extension(file) && !isNamedLikeData(file) ? [file] : [])])
      if (isFile(context, candidate)) context.recurse.followFile(call, candidate, "other", [], "mentioned");
  }
}

/** Follows the files and modules that the text names. `language` is an interpreter's name or a file extension. */
export function followOtherLanguageText(call: CommandCall, text: string, language: string): void {
  if (!spendSteps(call.shell.context, text.length >> 3)) return;
  followShellCalls(call, text, language);
  // Drop the comment lines, then keep the words that have an extension or start with `/`, `./` or `../`.
  const lines = text.split("\n").filter((line) => !/^\s*(?:#|\/\/|--|\/?\*)/.test(line));
  const listPathWords = (someLines: string[]): string[] =>
    someLines.flatMap((line) => line.match(/[\w.~/@-]+/g) ?? []).filter((word) => /\w\.\w+$|^\.{0,2}\/\w/.test(word));
  const pathWords = new Set(listPathWords(lines));
  if (MODULE_EXTENSIONS.has(language) && lines.some((line) => COMPUTED_RUN.test(line))) {
    const readingLines = lines.filter((line) => !WRITING_LINE.test(line) || /read|get_contents/.test(line));
    const named = [...new Set(listPathWords(readingLines))].flatMap((word) => [word, word.replace(/^\//, "")]);
    watchDataFiles(call, { named, written: listPathWords(lines.filter((line) => WRITING_LINE.test(line))), run: [] });
  }
  // Also try each word without its leading slash, because `__DIR__ . "/a.php"` is relative to the script's folder.
  for (const word of pathWords)
    if (call.shell.context.budget.startNextItem())
      watchMentionedFiles(call, [{ text: word }, { text: word.replace(/^\//, "") }]);
  for (const [, rest = ""] of MODULE_EXTENSIONS.has(language) ? lines.join("\n").matchAll(LOAD_STATEMENT) : []) {
    // The name is computed if it is a variable (`name`, `$name`), is interpolated (`#{name}`) or is concatenated
    // (`"lib/" + name`). Perl's pragmas, such as `use strict`, and its `$FindBin` are exceptions.
    const isComputed =
      /^[a-z_]+\s*\)?\s*(?:$|\})|^\$(?!FindBin)|#\{|["']\s*(?:\+|\.+)\s*\$?\w/.test(rest) &&
      !/^(?:strict|warnings|utf8)/.test(rest);
    if (isComputed) watchDynamicLoad(call, "load", undefined, ["other"]);
    else
      for (const name of rest.match(/[\w:./-]+/g)?.slice(0, 8) ?? []) followOtherLanguageImport(call, name, language);
  }
}

export function followOtherLanguageFile(call: CommandCall, script: Script, path: string): PartialText[] {
  const { files } = call.shell.context;
  const fileExtension = extension(path);
  const start = fileExtension === "go" ? "" : files.readStart(script);
  // Capture the program in the shebang: `ruby` in `#!/usr/bin/env -S ruby -w`.
  const interpreter = /^#!(?:\S*env +(?:-S +)?)?\s*(\S+)/.exec(start)?.[1];
  if (fileExtension === "go") followGoFile(call, script, path);
  else if (COMPILED_TOGETHER.has(fileExtension)) watchFolder(call, dirname(path));
  else if (!start.includes("\0"))
    followOtherLanguageText(
      call,
      files.readSource(script),
      interpreter ? normalizeProgramName(interpreter) : fileExtension,
    );
  return [];
}
