// The `init` command.

import { UserError } from "../../machine/errors.ts";
import type { GuardHooks, GuardPaths } from "../../model/guard.ts";
import { formatAgentHooks } from "../../output/guard/agent-hooks.ts";
import { formatShellGuard, SHELLS, type ShellName } from "../../output/guard/shell-guard.ts";
import { toSafePath } from "../../redact/safe.ts";
import { type GuardSetup, prepareGuard } from "../../workflows/guard/setup.ts";
import type { Command, Context } from "../invocation/command.ts";
import { suggestClosest } from "../invocation/did-you-mean.ts";
import { formatCommand } from "../printing/hints.ts";

const SHELL_FLAGS = ["--no-cd", "--no-wrap"] as const;

function isShellName(name: string): name is ShellName {
  return Object.hasOwn(SHELLS, name);
}

function printShellGuard({ args: { flags }, out, err }: Context, name: ShellName, setup: GuardSetup): void {
  if (SHELL_FLAGS.every((flag) => flags.has(flag)))
    throw new UserError("--no-cd and --no-wrap together would leave nothing to set up");
  const wrappedTools = flags.has("--no-wrap") ? [] : setup.tools;
  out.write(formatShellGuard(name, { ...setup, checksOnCd: !flags.has("--no-cd"), wrappedTools }));
  const { startupFile, setupLine } = SHELLS[name];
  if (out.isTerminal()) err.write(`\nTo turn this on, add this line at the end of ${startupFile}:\n  ${setupLine}\n`);
}

function printAgentHooks(context: Context, hooks: GuardHooks, paths: GuardPaths, needsDeep: boolean): void {
  const { args, out, err } = context;
  const shellFlag = SHELL_FLAGS.find((flag) => args.flags.has(flag));
  if (shellFlag) throw new UserError(`${shellFlag} is only for a shell`);
  out.write(formatAgentHooks(paths, hooks, needsDeep));
  if (!out.isTerminal()) return;
  const accept = formatCommand(context, "accept", ["--deep"], "next");
  err.write(`\nAdd these hooks to those in ${toSafePath(hooks.files[0] ?? "")}. Then, to trust them, run${accept}\n`);
}

async function run(context: Context): Promise<0> {
  const { host, args, executable } = context;
  const setup = await prepareGuard(host, executable);
  const name = args.operands.join(" ");
  const tool = setup.tools.find(({ program }) => program === name);
  if (isShellName(name)) printShellGuard(context, name, setup);
  else if (tool?.hooks) printAgentHooks(context, tool.hooks, setup.paths, tool.needsDeep);
  else {
    const names = [...Object.keys(SHELLS), ...setup.tools.flatMap(({ program, hooks }) => (hooks ? program : []))];
    throw new UserError(`init takes one of ${names.join(", ")}${suggestClosest(name, names)}`);
  }
  return 0;
}

export const command: Command = {
  name: "init",
  operands: "SHELL | AGENT",
  summary: "Print the code that makes your shell or agent check automatically",
  details:
    "For bash, zsh or fish, the code checks whenever you change folder, and keeps your agents and editors from " +
    "starting while a change is not accepted. For claude, codex or gemini, it prints hooks to paste into the " +
    "agent's settings, which block prompts while a change is not accepted. init never edits a file.",
  examples: [
    [SHELLS.bash.setupLine, `The line for ${SHELLS.bash.startupFile}`],
    [SHELLS.zsh.setupLine, `The line for ${SHELLS.zsh.startupFile}`],
    [SHELLS.fish.setupLine, `The line for ${SHELLS.fish.startupFile}`],
    ["gledach-snare init claude", "The hooks for ~/.claude/settings.json"],
  ],
  flags: [...SHELL_FLAGS],
  run,
};
