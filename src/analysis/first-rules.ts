// What a walk that is not wide does where a wide one watches every named file. A baseline of the first rules needs it.
import { runFile } from "./follow.ts";
import { invoke } from "./invoke.ts";
import { languageByExtension } from "./languages.ts";
import { isFile } from "./loading.ts";
import { isConcrete, pathOf } from "./paths.ts";
import { INTERPRETERS, programName, words } from "./programs.ts";
import { type Call, nested } from "./state.ts";
import type { Text } from "./text.ts";

const NO_WRAPPERS = words(
  "cat type grep egrep rg head tail wc sed jq diff prettier eslint biome ruff black mypy tsc shellcheck gofmt echo printf " +
    "test [ [[ : true false which hash rem :: ls cp mv rm ln touch mkdir chmod git man pgrep pkill killall brew apt " +
    "apt-get logger say case write-machine write-output docker podman ssh",
);

/** A script was taken to run its first argument that is named like a script. */
export function runFirstScript(call: Call, args: Text[]): void {
  const { walk } = call.shell;
  const index = args.findIndex(({ text }) => !text.startsWith("-") && languageByExtension(text));
  const operand = args[index]?.text;
  if (operand === undefined) return;
  for (const cwd of new Set([call.cwd, walk.run.pluginRoot ?? call.cwd])) {
    const path = pathOf({ ...call, cwd }, operand);
    if (isConcrete(path) && isFile(walk, path)) runFile({ ...call, cwd }, path, undefined, args.slice(index + 1));
  }
}

/** Any other program was taken to run an interpreter that it is given, or a script after `--`. */
export function runWrapped(name: string, call: Call): void {
  const args = call.argv.slice(1);
  if (call.shell.functions.has(call.argv[0]?.text ?? "")) runFirstScript(call, args);
  const inner = args.findIndex(
    ({ text }, index) =>
      INTERPRETERS.has(programName(text)) || (args[index - 1]?.text === "--" && languageByExtension(text)),
  );
  if (inner !== -1 && !NO_WRAPPERS.has(name))
    nested(call.shell.walk, () => invoke({ ...call, argv: args.slice(inner) }));
}
