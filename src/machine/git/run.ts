// The one program that is ever started. Only plumbing that reads objects and the index is used, so no filter, diff
// driver, pager or hook has a reason to run; the settings below turn off what is left.
import { type SpawnOptions, spawnSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { dirname } from "node:path";
import { causeOf, errorCode, Stop } from "../errors.ts";
import { MIB } from "../machine.ts";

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

const OPTIONS = ["--no-pager", "--no-optional-locks", "-c", "core.fsmonitor=", "-c", "core.hooksPath=/dev/null"];

/**
 * A partial clone fetches missing objects through whatever program its configuration names. Older versions of git ignore
 * GIT_NO_LAZY_FETCH, and GIT_ALLOW_PROTOCOL has no value that allows nothing: a repository can define a protocol with any
 * name, even an empty one. So the one protocol allowed gets a new random name each time git starts.
 */
export const GIT_SETTINGS = {
  GIT_NO_LAZY_FETCH: "1",
  GIT_ALLOW_PROTOCOL: "<random>",
  GIT_TERMINAL_PROMPT: "0",
  LC_ALL: "C",
};

/** Set inside a git hook, where they would point at that hook's repository whatever folder is named. */
export const GIT_DROPPED = ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX"];

export interface GitResult {
  ok: boolean;
  stdout: Buffer;
  stderr: string;
}

export function invocationOf(
  folder: string,
  command: GitCommand,
  args: string[],
): { words: string[]; options: Pick<SpawnOptions, "cwd" | "env" | "windowsHide"> } {
  const inherited = Object.entries(process.env).filter(([name]) => !GIT_DROPPED.includes(name));
  return {
    words: ["-C", folder, ...OPTIONS, command, ...args],
    options: {
      // Windows looks for a program in the current folder first, and the repository could hold a git.exe.
      cwd: dirname(process.execPath),
      env: { ...Object.fromEntries(inherited), ...GIT_SETTINGS, GIT_ALLOW_PROTOCOL: randomUUID() },
      windowsHide: true,
    },
  };
}

export function git(folder: string, command: GitCommand, args: string[], input = ""): GitResult {
  const { words, options } = invocationOf(folder, command, args);
  try {
    const { error, status, stdout, stderr } = spawnSync("git", words, { ...options, input, maxBuffer: 1024 * MIB });
    // EPIPE means only that git ended before it had read its input.
    if (error && errorCode(error) !== "EPIPE") throw error;
    return { ok: status === 0, stdout, stderr: stderr.toString() };
  } catch (error) {
    throw new Stop(
      errorCode(error) === "ENOENT" ? "this needs git, and there is none on PATH" : `cannot run git: ${causeOf(error)}`,
    );
  }
}

/** What git said last, which is why it failed. */
export function lastLineOf(stderr: string): string {
  return stderr.trim().split("\n").at(-1) ?? "";
}

/** The output without its line ending, or undefined when git says no. */
export function ask(folder: string, command: GitCommand, ...args: string[]): string | undefined {
  const { ok, stdout } = git(folder, command, args);
  return ok ? stdout.toString().replace(/\n$/, "") : undefined;
}
