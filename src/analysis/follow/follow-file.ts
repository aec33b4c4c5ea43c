// This folder follows the three things that a command can reach: a file (here), inline code (follow-code.ts), and an
// environment variable that loads code (follow-variable.ts, env-files.ts).
//
// This file records that a file is reached, works out its language, and passes it to shell/ or modules/.

import { extension } from "../../machine/paths.ts";
import { findLineEnd } from "../../parsers/common/position.ts";
import { type PartialText, TEMPORARY_PATH, UNKNOWN_TEXT } from "../base/partial-text.ts";
import type { Language, Script, ScriptNode } from "../base/trace.ts";
import { isPlaceholder } from "../context/empty-project.ts";
import type { FileUse } from "../context/recursion.ts";
import { addObservation, type CommandCall, createFreshShell } from "../context/shell-state.ts";
import { markIfNew, withDepthLimit } from "../context/trace-context.ts";
import { isMissingLfsFile, watchMissingLfsFile } from "../fallbacks/dynamic-loads.ts";
import { watchArguments, watchMentionedFiles } from "../fallbacks/mentioned-files.ts";
import { withScriptBudget } from "../fallbacks/over-budget.ts";
import { getLeafNode, listCaseVariants, loadScript } from "../files/file-queries.ts";
import { expandGlob } from "../files/match-globs.ts";
import { isInstalled } from "../files/tracked-packages.ts";
import { followModule } from "../modules/follow-modules.ts";
import { followOtherLanguageFile } from "../modules/other-languages.ts";
import { finishShell } from "../shell/evaluate.ts";
import { followUnlessRepeated } from "../shell/repeated-calls.ts";
import { followShellScript, followSourcedScript } from "../shell/shell-scripts.ts";
import { detectLanguage, detectLanguageByExtension, isNamedLikeCode } from "../tables/languages.ts";

/**
 * Follows the files that an absolute path or glob matches. `language` is that of the interpreter, as in `node x`. It is
 * undefined if the file is executed directly, as in `./x`.
 */
export function followFile(
  call: CommandCall,
  pattern: string,
  language: Language | undefined,
  args: PartialText[],
  use: FileUse = "run",
): void {
  const { shell } = call;
  const { context } = shell;
  // Skip /dev/null, /dev/stdin, /proc/self and the like. Reading them here would read this process's own streams.
  if (/^\/(?:dev\/(?:null|tty|std\w+|fd\/\d+)$|proc\/self\/)/.test(pattern)) return;
  // An earlier command may have written the file, as in `echo ... > x.sh; sh x.sh`. If so, follow what it wrote.
  const writtenTexts = context.writtenFiles.get(pattern) ?? (pattern.startsWith(TEMPORARY_PATH) ? [UNKNOWN_TEXT] : []);
  if (writtenTexts.length > 0 && markIfNew(context, "written", pattern, `${writtenTexts.length}`))
    for (const code of writtenTexts)
      withDepthLimit(context, () =>
        context.recurse.followCode(call, code, language ?? detectLanguageByExtension(pattern) ?? "posix", args),
      );
  let readOnlyWords: Set<string> | undefined;
  for (const path of expandGlob(context, pattern).flatMap((match) => listCaseVariants(context, match))) {
    const script = loadScript(context, path);
    if (
      !script &&
      !shell.node.script &&
      !call.mayBePackage &&
      path === pattern &&
      writtenTexts.length === 0 &&
      !isPlaceholder(path)
    )
      addObservation(shell, "missing", path);
    if (script && script.role !== "sourced") script.role = inferRole(call, language, use) ?? script.role;
    if (script && use !== "hashed") script.mayBeSecret = false;
    if (script && language && use === "run") script.language = language;
    if (script && language && use === "run" && hasNonScriptExtension(path)) addObservation(shell, "not-a-script", path);
    if (script && (use === "hashed" || context.followOnly?.has(script) === false))
      shell.node.next.push(getLeafNode(context, script, path));
    else if (script)
      for (const fileLanguage of chooseLanguages(call, script, path, language))
        readOnlyWords = followInLanguage(call, script, path, fileLanguage, args, use);
  }
  if (use !== "run") return;
  for (const word of readOnlyWords ?? []) shell.record.readOnlyWords.add(word);
  withDepthLimit(context, () => {
    watchArguments(
      call,
      args.filter(({ text }) => !readOnlyWords?.has(text)),
    );
    return [];
  });
}

/**
 * Returns whether a file is used as a program or is sourced, if that is known. A file that is only mentioned, but is
 * known to be shell code, is a start-up file such as `.bashrc`, and so is sourced.
 */
function inferRole({ argv }: CommandCall, language: Language | undefined, use: FileUse): Script["role"] {
  if (use === "sourced" || /^(?:eval|source|\.)$/.test(argv[0]?.text ?? "")) return "sourced";
  if (use === "run" || (language && language !== "posix")) return "program";
  return language && "sourced";
}

/**
 * Follows a file's contents in one language. For a shell script, returns the words that it only reads and never runs.
 */
function followInLanguage(
  call: CommandCall,
  script: Script,
  path: string,
  fileLanguage: Language,
  args: PartialText[],
  use: FileUse,
): Set<string> | undefined {
  const { shell, cwd } = call;
  const { context } = shell;
  if (fileLanguage === "javascript" || fileLanguage === "python") followModule(call, fileLanguage, script, path);
  else if (
    (fileLanguage === "other" || isMissingLfsFile(script)) &&
    !isInstalled(context, path) &&
    markIfNew(context, script.real, cwd)
  ) {
    const node: ScriptNode = { script, path, next: [] };
    shell.node.next.push(node);
    const innerCall = { shell: createFreshShell(context, node, cwd, "posix", path), cwd, argv: [], input: [] };
    withScriptBudget(context, node, cwd, () => {
      watchMissingLfsFile(innerCall, script);
      withDepthLimit(context, () => followOtherLanguageFile(innerCall, script, path));
      finishShell(innerCall.shell);
    });
  } else if (fileLanguage === "other") shell.node.next.push(getLeafNode(context, script, path));
  else {
    const request = { script, path, dialect: fileLanguage, args };
    return followUnlessRepeated(
      shell,
      request,
      [script.real, fileLanguage, cwd].join("\0"),
      (callerShell, scriptCall) =>
        use === "sourced"
          ? void followSourcedScript({ ...call, shell: callerShell }, scriptCall)
          : followShellScript({ ...call, shell: callerShell }, scriptCall),
    );
  }
  return undefined;
}

/** Returns the languages to read a file in: the interpreter's if there is one, else by shebang or extension. */
function chooseLanguages(
  call: CommandCall,
  script: Script,
  path: string,
  interpreterLanguage: Language | undefined,
): Language[] {
  if (interpreterLanguage) return [interpreterLanguage];
  const { context } = call.shell;
  const text = context.files.readStart(script);
  const detected = detectLanguage(text, path);
  const shebang = text.startsWith("#!") ? text.slice(2, Math.min(findLineEnd(text, 0), 256)) : "";
  // The shebang may itself name local files, as in `#!/usr/bin/env -S node -r ./setup.js`.
  if (shebang.includes(".") && markIfNew(context, "#!", path, call.cwd)) watchMentionedFiles(call, [{ text: shebang }]);
  if (shebang === "" && detected === "posix" && !detectLanguageByExtension(path) && isNamedLikeCode(path))
    return ["other"];
  // Outside Windows, a batch file without a shebang is run by sh, and some are written to work in both.
  return detected === "windows" && shebang === "" && /\.(?:cmd|bat)$/i.test(path) ? [detected, "posix"] : [detected];
}

/**
 * Whether a file has an extension that scripts do not have, like `logo.png`. `.bashrc`, `*file` and `*.mk` are exempt.
 */
function hasNonScriptExtension(path: string): boolean {
  return extension(path) !== "" && !detectLanguageByExtension(path) && !/\/(?:\.[^/.]+|[^/]*file)$|\.mk$/.test(path);
}
