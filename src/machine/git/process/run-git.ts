// Runs git, the only program that is ever started. Only plumbing commands that read objects and the index are used, so
// no filter, diff driver, pager or hook has a reason to run. The options below turn off what could still run.
//
// This folder starts git safely. Beside it, objects/ reads trees and blobs, tree/ presents a revision as a `Machine`,
// and partial-clone/ lets comparisons go on without missing blobs. The files in git/ itself query refs and history.
import { type SpawnOptions, spawnSync } from "node:child_process";
import { dirname } from "node:path";
import { describeSystemError, errorCode, UserError } from "../../errors.ts";
import { MIB } from "../../machine.ts";
import { buildGitEnvironment } from "./environment.ts";

export const GIT_COMMANDS = [
  "rev-parse",
  "merge-base",

  "ls-files",
  "cat-file",

  "rev-list",
  "check-ignore",
  "for-each-ref",
] as const;
export type GitCommand = (typeof GIT_COMMANDS)[number];

const SAFETY_OPTIONS = [
  "--no-pager",
  "--no-optional-locks",
  "-c",
  "core.fsmonitor=",
  "-c",
  "core.hooksPath=/dev/null",
  // An older git starts a fetch for a missing object, and would unpack this bundle before it checks the protocol.
  "-c",
  "fetch.bundleURI=",
];

export interface GitResult {
  ok: boolean;
  /** The exit code, or null if a signal ended git. */
  status: number | null;
  stdout: Buffer;
  stderr: string;
}

export function buildGitInvocation(
  folder: string,
  command: GitCommand,
  args: string[],
): { argv: string[]; options: Pick<SpawnOptions, "cwd" | "env" | "windowsHide"> } {
  return {
    argv: ["-C", folder, ...SAFETY_OPTIONS, command, ...args],
    options: {
      // Windows looks for a program in the current folder first, and the repository could contain a git.exe.
      cwd: dirname(process.execPath),
      env: buildGitEnvironment(folder, process.env),
      windowsHide: true,
    },
  };
}

export function followsReplacementRefs(): boolean {
  return process.env.GIT_NO_REPLACE_OBJECTS === undefined;
}

/** Runs git to completion. It throws only if git cannot be run; the caller must check the exit status. */
export function runGit(folder: string, command: GitCommand, args: string[], input = ""): GitResult {
  const { argv, options } = buildGitInvocation(folder, command, args);
  try {
    const { error, status, stdout, stderr } = spawnSync("git", argv, { ...options, input, maxBuffer: 1024 * MIB });
    // EPIPE means only that git ended before it had read its input.
    if (error && errorCode(error) !== "EPIPE") throw error;
    return { ok: status === 0, status, stdout, stderr: stderr.toString() };
  } catch (error) {
    throw new UserError(
      errorCode(error) === "ENOENT"
        ? "this needs git, and there is none on PATH"
        : `cannot run git: ${describeSystemError(error)}`,
    );
  }
}

/** Returns the last line of git's stderr, which usually says why it failed. */
export function getLastLine(stderr: string): string {
  return stderr.trim().split("\n").at(-1) ?? "";
}

/** Builds the error for a failed call. `action` completes the sentence "git cannot …". */
export function createGitError(action: string, { status, stderr }: GitResult): UserError {
  // Advice may follow the fatal message, and the message itself may continue on an indented line.
  const fatal = [...stderr.matchAll(/^fatal: (.*(?:\n\t.*)?)/gm)].at(-1)?.[1]?.replace("\n\t", " ");
  const exitDescription = status === null ? "it was killed" : `it exited with ${status}`;
  return new UserError(`git cannot ${action}: ${fatal ?? (getLastLine(stderr) || exitDescription)}`);
}

/**
 * Whether git succeeded or cleanly reported "no", which is exit code 1 with only warnings, hints or trace lines on
 * stderr. A broken launcher for git also exits with 1, but prints an error.
 */
export function isCleanExit({ ok, status, stderr }: GitResult): boolean {
  return ok || (status === 1 && !/^(?!warning:|hint:|\d\d:\d\d:).+/m.test(stderr));
}

/** Returns git's output without its final newline, or undefined if git reports "no". Throws if git fails. */
export function queryGit(folder: string, command: GitCommand, ...args: string[]): string | undefined {
  const result = runGit(folder, command, args);
  if (!isCleanExit(result)) throw createGitError(`read ${folder}`, result);
  return result.ok ? result.stdout.toString().replace(/\n$/, "") : undefined;
}
