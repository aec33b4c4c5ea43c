// Follows `source` and `eval`, which run code in the caller's own shell.

import { madeOf, type Text } from "../base/partial-text.ts";
import type { Call } from "../context/shell-state.ts";
import { hole } from "../fallbacks/dynamic-loads.ts";
import { watchNamed } from "../fallbacks/mentioned-files.ts";
import { isKnown, pathOf } from "../files/resolve-path.ts";
import { onPath } from "../files/search-paths.ts";
import { runCode, runOrigin, watchSettings } from "../follow/follow-code.ts";
import { runFile } from "../follow/follow-file.ts";
import { watchIfLost } from "./local-programs.ts";

export function source(call: Call): Text[] {
  const [, file, ...args] = call.argv;
  if (!file) return [];
  const language = call.shell.dialect;
  const path = pathOf(call, file.text);
  watchSettings(call.shell, file);
  watchIfLost(call, file.text);
  if (file.origin) runOrigin(call, file, language);
  else if (path === "/dev/stdin") for (const input of call.input) runCode(call, input, language, args);
  else if (path === undefined) hole(call, "load", file, [language]);
  else
    for (const found of [path, ...(file.text.includes("/") ? [] : onPath(call, file.text))].filter(isKnown))
      runFile(call, found, language, args, "sourced");
  watchNamed(call, args);
  return [];
}

export function evaluateArguments(call: Call): Text[] {
  const args = call.argv.slice(1);
  const joined = madeOf(args.map(({ text }) => text).join(" "), args);
  const language = call.shell.dialect;
  return (args.length > 0 ? [joined] : call.input).flatMap((code) =>
    runCode(call, code, language, call.shell.args, true),
  );
}
