// Follows code that is given as text, as in `sh -c '...'`, `node -e '...'` or `curl ... | sh`.

import { parseShell } from "../../parsers/shell/parser.ts";
import { type PartialText, UNKNOWN_PART, UNKNOWN_TEXT } from "../base/partial-text.ts";
import type { Language } from "../base/trace.ts";
import { addObservation, type CommandCall, createChildShell, type ShellState } from "../context/shell-state.ts";
import { spendSteps } from "../context/trace-context.ts";
import { markRunFile } from "../fallbacks/data-files.ts";
import { watchDynamicLoad } from "../fallbacks/dynamic-loads.ts";
import { watchMentionedFiles } from "../fallbacks/mentioned-files.ts";
import { getLeafNode, isFile } from "../files/file-queries.ts";
import { expandGlob } from "../files/match-globs.ts";
import { isResolved, resolvePath } from "../files/resolve-path.ts";
import { followInlineModule } from "../modules/follow-modules.ts";
import { followOtherLanguageText } from "../modules/other-languages.ts";
import { evaluateParsedShell } from "../shell/evaluate.ts";
import { markValueExecuted } from "../shell/executed-variables.ts";
import { mergeShellChanges } from "../shell/functions.ts";
import { normalizeProgramName } from "../tables/known-programs.ts";
import { followFile } from "./follow-file.ts";
import { decodesAndRuns } from "./obfuscation.ts";

/**
 * Handles code whose text is unknown by looking at where it comes from. For `eval "$(cat x.sh)"`, the file is followed.
 * Other text that is entirely unknown is a dynamic load. Running downloaded or decoded text is also an observation.
 */
export function followCodeOrigin(call: CommandCall, code: PartialText, language: Language): void {
  const { shell } = call;
  const { origin, sourceWords = [] } = code;
  if (typeof origin === "string") addObservation(shell, origin, shell.path);
  if (typeof origin === "object") {
    if (isResolved(origin.file)) followFile({ ...call, input: [] }, origin.file, language, []);
  } else if (code.text.replaceAll(UNKNOWN_PART, "").trim() === "" && code.text.includes(UNKNOWN_PART)) {
    // In `sed s/a/b/ notes.txt | sh`, the file that the text comes from is code, whatever its extension.
    for (const path of sourceWords
      .map((word) => resolvePath(call, word))
      .filter(isResolved)
      .flatMap((pattern) => expandGlob(shell.context, pattern))) {
      if (isFile(shell.context, path)) followFile(call, path, language, [], "mentioned");
      markRunFile(shell.context, path);
    }
    watchDynamicLoad(call, "text", code, [language]);
  }
}

/** Follows inline code and returns what it may print. With `isEval`, its changes to the shell state stay in effect. */
export function followCode(
  call: CommandCall,
  code: PartialText,
  language: Language,
  args: PartialText[],
  isEval = false,
): PartialText[] {
  const { shell } = call;
  const { context } = shell;
  watchConfiguredVariables(shell, code);
  followCodeOrigin(call, code, language);
  if (code.text === UNKNOWN_PART || !spendSteps(context, code.text.length >> 3)) return [UNKNOWN_TEXT];
  if (code.sourceWords) watchMentionedFiles(call, [{ text: "", sourceWords: code.sourceWords }]);
  if (context.files.parseInline(code.text, `decodes ${language}`, (text) => decodesAndRuns(text, language)))
    addObservation(shell, "decode", shell.path);
  if (language === "javascript" || language === "python") followInlineModule(call, language, code.text);
  if (language === "other") followOtherLanguageText(call, code.text, normalizeProgramName(call.argv[0]?.text ?? ""));
  if (language !== "posix" && language !== "windows") return [UNKNOWN_TEXT];
  const stdin = call.input.includes(code) ? undefined : call.input;
  const childShell = createChildShell(shell, { dialect: language, args, cwds: [call.cwd], stdin });
  const output = evaluateParsedShell(
    context.files.parseInline(code.text, `inline ${language}`, (text) => parseShell(text, language)),
    childShell,
  );
  if (isEval) mergeShellChanges(shell, childShell);
  return output;
}

/** Watches the variables from settings files that are part of an executed value, because they decide what runs. */
export function watchConfiguredVariables({ context, node }: ShellState, value: PartialText): void {
  markValueExecuted(value);
  for (const setting of value.setBy ?? [])
    if (!setting.isListed) node.next.push(getLeafNode(context, context.files.getVariableScript(setting), setting.path));
}
