// Runs an interactive command, such as `review`, on a real pseudo-terminal, which the `script` program provides.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { stripVTControlCharacters } from "node:util";
import { quoteShellWord } from "../../src/output/shell-quoting.ts";
import { LAUNCHER } from "./scratch.ts";

/**
 * Runs a command in a `scratch()`, and types the next of `answers` at each prompt. An answer may be a function, which is
 * called at its prompt and returns the text. Fails unless there are as many prompts as answers.
 * Returns the exit `code`, and the terminal's `text` without control sequences.
 */
export async function runOnTerminal(box, answers, ...commandWords) {
  const words = [process.execPath, LAUNCHER, ...commandWords];
  const line = `exec ${words.map((word) => quoteShellWord(word, "linux")).join(" ")}`;
  const args = process.platform === "linux" ? ["-qec", line, "/dev/null"] : ["-q", "/dev/null", ...words];
  const child = spawn("script", args, { cwd: box.project, env: box.env, timeout: 60_000 });
  let [text, promptCount] = ["", 0];
  child.stdout.setEncoding("utf8").on("data", (chunk) => {
    text += chunk;
    if ((text.match(/\[\?\] |Note: |\[y\/N\] /g) ?? []).length === promptCount) return;
    const answer = answers[promptCount++] ?? "q\n";
    child.stdin.write(typeof answer === "function" ? answer() : answer);
  });
  const [code] = await once(child, "close");
  assert.equal(promptCount, answers.length, text);
  return { code, text: stripVTControlCharacters(text).replaceAll("\r", "") };
}

export function runReviewOnTerminal(box, answers, ...flags) {
  return runOnTerminal(box, answers, "review", ...flags);
}
