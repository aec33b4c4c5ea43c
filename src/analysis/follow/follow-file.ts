// This folder follows the three things that a command can reach: a file (here), inline code (follow-code.ts), and an
// environment variable that loads code (follow-variable.ts, env-files.ts).
//
// This file records that a file is reached, works out its language, and passes it to shell/ or modules/.

import { extension } from "../../machine/paths.ts";
import { lineEnd } from "../../parsers/position.ts";
import { type PartialText, TEMPORARY_PATH, UNKNOWN_TEXT } from "../base/partial-text.ts";
import { isPlaceholder } from "../context/empty-project.ts";
import type { FileUse } from "../context/recursion.ts";
import { addObservation, type CommandCall, createFreshShell } from "../context/shell-state.ts";
import { isMissingLfsFile, watchMissingLfsFile } from "../fallbacks/dynamic-loads.ts";
import { watchArguments, watchMentionedFiles } from "../fallbacks/mentioned-files.ts";
import { withScriptBudget } from "../fallbacks/over-budget.ts";
import { getLeafNode, listCaseVariants, loadScript } from "../files/file-queries.ts";
import { expandGlob } from "../files/match-globs.ts";
import { isInstalled } from "../files/tracked-packages.ts";
import { detectLanguage, isNamedLikeCode, languageByExtension } from "../languages.ts";
import { followModule } from "../modules/follow-modules.ts";
import { followOtherLanguageFile } from "../modules/other-languages.ts";
import { finishShell } from "../shell/evaluate.ts";
import { followUnlessRepeated } from "../shell/repeated-calls.ts";
import { followShellScript, followSourcedScript } from "../shell/shell-scripts.ts";
import { markIfNew, withDepthLimit } from "../state.ts";
import type { Language, Script, ScriptNode } from "../trace.ts";

/**
 * Follows the files that an absolute path or glob matches. `language` is that of the interpreter, as in `node x`. It is
 * undefined if the file is executed directly, as in `./x`.
 */
export function followFile(
  call: CommandCall,
  named: string,
  language: Language | undefined,
  args: PartialText[],
  use: FileUse = "run",
): void {
  const { shell } = call;
  const { context } = shell;
  // Skip /dev/null, /dev/stdin, /proc/self and the like. Reading them here would read this process's own streams.
  if (/^\/(?:dev\/(?:null|tty|std\w+|fd\/\d+)$|proc\/self\/)/.test(named)) return;
  // An earlier command may have written the file, as in `echo ... > x.sh; sh x.sh`. If so, follow what it wrote.
  const written = context.written.get(named) ?? (named.startsWith(TEMPORARY_PATH) ? [UNKNOWN_TEXT] : []);
  if (written.length > 0 && markIfNew(context, "written", named, `${written.length}`))
    for (const code of written)
      withDepthLimit(context, () =>
        context.recurse.followCode(call, code, language ?? languageByExtension(named) ?? "posix", args),
      );
  let read: Set<string> | undefined;
  for (const path of expandGlob(context, named).flatMap((one) => listCaseVariants(context, one))) {
    const script = loadScript(context, path);
    if (
      !script &&
      !shell.node.script &&
      !call.mayBePackage &&
      path === named &&
      written.length === 0 &&
      !isPlaceholder(path)
    )
      addObservation(shell, "missing", path);
    if (script && script.role !== "sourced") script.role = roleOf(call, language, use) ?? script.role;
    if (script && language && use === "run" && isDisguised(path)) addObservation(shell, "not-a-script", path);
    if (script && (use === "hashed" || context.followOnly?.has(script) === false))
      shell.node.next.push(getLeafNode(context, script, path));
    else if (script)
      for (const readAs of languagesOf(call, script, path, language))
        read = enter(call, script, path, readAs, args, use);
  }
  if (use !== "run") return;
  for (const word of read ?? []) shell.record.read.add(word);
  withDepthLimit(context, () => {
    watchArguments(
      call,
      args.filter(({ text }) => !read?.has(text)),
    );
    return [];
  });
}

/** For a file that is only mentioned, the language decides: shell code is then a start-up file, and so is sourced. */
function roleOf({ argv }: CommandCall, language: Language | undefined, use: FileUse): Script["role"] {
  if (use === "sourced" || /^(?:eval|source|\.)$/.test(argv[0]?.text ?? "")) return "sourced";
  if (use === "run" || (language && language !== "posix")) return "program";
  return language && "sourced";
}

/**
 * Follows a file's contents in one language. For a shell script, returns the words that it only reads and never runs.
 */
function enter(
  call: CommandCall,
  script: Script,
  path: string,
  readAs: Language,
  args: PartialText[],
  use: FileUse,
): Set<string> | undefined {
  const { shell, cwd } = call;
  const { context } = shell;
  if (readAs === "javascript" || readAs === "python") followModule(call, readAs, script, path);
  else if (
    (readAs === "other" || isMissingLfsFile(script)) &&
    !isInstalled(context, path) &&
    markIfNew(context, script.real, cwd)
  ) {
    const node: ScriptNode = { script, path, next: [] };
    shell.node.next.push(node);
    const inner = { shell: createFreshShell(context, node, cwd, "posix", path), cwd, argv: [], input: [] };
    withScriptBudget(context, node, cwd, () => {
      watchMissingLfsFile(inner, script);
      withDepthLimit(context, () => followOtherLanguageFile(inner, script, path));
      finishShell(inner.shell);
    });
  } else if (readAs === "other") shell.node.next.push(getLeafNode(context, script, path));
  else {
    const called = { script, path, dialect: readAs, args };
    return followUnlessRepeated(shell, called, [script.real, readAs, cwd].join("\0"), (from, one) =>
      use === "sourced"
        ? void followSourcedScript({ ...call, shell: from }, one)
        : followShellScript({ ...call, shell: from }, one),
    );
  }
  return undefined;
}

/** Returns the languages to read a file in: the interpreter's if there is one, else by shebang or extension. */
function languagesOf(call: CommandCall, script: Script, path: string, given: Language | undefined): Language[] {
  if (given) return [given];
  const { context } = call.shell;
  const text = context.files.start(script);
  const own = detectLanguage(text, path);
  const line = text.startsWith("#!") ? text.slice(2, Math.min(lineEnd(text, 0), 256)) : "";
  // The shebang may itself name local files, as in `#!/usr/bin/env -S node -r ./setup.js`.
  if (line.includes(".") && markIfNew(context, "#!", path, call.cwd)) watchMentionedFiles(call, [{ text: line }]);
  if (line === "" && own === "posix" && !languageByExtension(path) && isNamedLikeCode(path)) return ["other"];
  // Outside Windows, a batch file without a shebang is run by sh, and some are written to work in both.
  return own === "windows" && line === "" && /\.(?:cmd|bat)$/i.test(path) ? [own, "posix"] : [own];
}

/**
 * Whether a file has an extension that scripts do not have, like `logo.png`. `.bashrc`, `*file` and `*.mk` are exempt.
 */
function isDisguised(path: string): boolean {
  return extension(path) !== "" && !languageByExtension(path) && !/\/(?:\.[^/.]+|[^/]*file)$|\.mk$/.test(path);
}
