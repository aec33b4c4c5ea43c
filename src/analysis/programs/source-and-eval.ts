// Follows `source` and `eval`, which run code in the caller's own shell.

import { deriveText, type PartialText } from "../base/partial-text.ts";
import type { CommandCall } from "../context/shell-state.ts";
import { watchDynamicLoad } from "../fallbacks/dynamic-loads.ts";
import { watchMentionedFiles } from "../fallbacks/mentioned-files.ts";
import { isResolved, resolvePath } from "../files/resolve-path.ts";
import { findOnPath } from "../files/search-paths.ts";
import { followCode, followCodeOrigin, watchConfiguredVariables } from "../follow/follow-code.ts";
import { followFile } from "../follow/follow-file.ts";
import { watchIfCwdUnknown } from "./local-programs.ts";

export function followSourceCommand(call: CommandCall): PartialText[] {
  const [, file, ...args] = call.argv;
  if (!file) return [];
  const language = call.shell.dialect;
  const path = resolvePath(call, file.text);
  watchConfiguredVariables(call.shell, file);
  watchIfCwdUnknown(call, file.text);
  if (file.origin) followCodeOrigin(call, file, language);
  else if (path === "/dev/stdin") for (const input of call.input) followCode(call, input, language, args);
  else if (path === undefined) watchDynamicLoad(call, "load", file, [language]);
  else
    for (const candidate of [path, ...(file.text.includes("/") ? [] : findOnPath(call, file.text))].filter(isResolved))
      followFile(call, candidate, language, args, "sourced");
  watchMentionedFiles(call, args);
  return [];
}

export function followEvalCommand(call: CommandCall): PartialText[] {
  const args = call.argv.slice(1);
  const joined = deriveText(args.map(({ text }) => text).join(" "), args);
  const language = call.shell.dialect;
  return (args.length > 0 ? [joined] : call.input).flatMap((code) =>
    followCode(call, code, language, call.shell.args, true),
  );
}
