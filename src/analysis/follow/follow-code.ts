// Follows code that is given as text, as in `sh -c '...'`, `node -e '...'` or `curl ... | sh`.

import { parseShell } from "../../parsers/shell/parser.ts";
import { SOME_TEXT, type Text, UNKNOWN } from "../base/partial-text.ts";
import { type Call, childOf, observe, type Shell } from "../context/shell-state.ts";
import { hole } from "../fallbacks/dynamic-loads.ts";
import { watchNamed } from "../fallbacks/mentioned-files.ts";
import { endAt, isFile } from "../files/file-queries.ts";
import { matching } from "../files/match-globs.ts";
import { isKnown, pathOf } from "../files/resolve-path.ts";
import { followInline } from "../modules/follow-modules.ts";
import { followOtherText } from "../modules/other-languages.ts";
import { programName } from "../programs.ts";
import { evaluateParsed } from "../shell/evaluate.ts";
import { noteRun } from "../shell/executed-variables.ts";
import { takeBack } from "../shell/functions.ts";
import { spend } from "../state.ts";
import type { Language } from "../trace.ts";
import { runFile } from "./follow-file.ts";
import { decodesAndRuns } from "./obfuscation.ts";

/** Text that is unknown is run: a file's contents, a download, something decoded, or what a program prints. */
export function runOrigin(call: Call, code: Text, language: Language): void {
  const { shell } = call;
  const { origin, from = [] } = code;
  if (typeof origin === "string") observe(shell, origin, shell.path);
  if (typeof origin === "object") {
    if (isKnown(origin.file)) runFile({ ...call, input: [] }, origin.file, language, []);
  } else if (code.text.replaceAll(UNKNOWN, "").trim() === "" && code.text.includes(UNKNOWN)) {
    // Whatever file the text was filtered from is code, however it is named.
    for (const path of from
      .map((word) => pathOf(call, word))
      .filter(isKnown)
      .flatMap((one) => matching(shell.walk, one)))
      if (isFile(shell.walk, path)) runFile(call, path, language, [], "mentioned");
    hole(call, "text", code, [language]);
  }
}

/** `isEval` says that it runs in the shell's own process. */
export function runCode(call: Call, code: Text, language: Language, args: Text[], isEval = false): Text[] {
  const { shell } = call;
  const { walk } = shell;
  watchSettings(shell, code);
  runOrigin(call, code, language);
  if (code.text === UNKNOWN || !spend(walk, code.text.length >> 3)) return [SOME_TEXT];
  if (code.from) watchNamed(call, [{ text: "", from: code.from }]);
  if (walk.files.parseInline(code.text, `decodes ${language}`, (text) => decodesAndRuns(text, language)))
    observe(shell, "decode", shell.path);
  if (language === "javascript" || language === "python") followInline(call, language, code.text);
  if (language === "other") followOtherText(call, code.text, programName(call.argv[0]?.text ?? ""));
  if (language !== "posix" && language !== "windows") return [SOME_TEXT];
  const stdin = call.input.includes(code) ? undefined : call.input;
  const inner = childOf(shell, { dialect: language, args, cwds: [call.cwd], stdin });
  const output = evaluateParsed(
    walk.files.parseInline(code.text, `inline ${language}`, (text) => parseShell(text, language)),
    inner,
  );
  if (isEval) takeBack(shell, inner);
  return output;
}

/** A variable that ends up in a program's name or in code decides what runs, and so is an entry. */
export function watchSettings({ walk, visit }: Shell, value: Text): void {
  noteRun(value);
  for (const setting of value.setBy ?? [])
    if (!setting.isListed) visit.next.push(endAt(walk, walk.files.variable(setting), setting.path));
}
