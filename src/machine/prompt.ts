// Prompts the user at the terminal for a line of input. The terminal itself edits and echoes the line.
import { createInterface } from "node:readline";

export interface Prompt {
  /** Prints the question and returns the typed line, or undefined once the input has ended or been interrupted. */
  ask(question: string): Promise<string | undefined>;
  close(): void;
}

/** Returns undefined when standard input is not a terminal. */
export function openPrompt(): Prompt | undefined {
  if (!process.stdin.isTTY) return undefined;
  const reader = createInterface({ input: process.stdin, terminal: false });
  const lines = reader[Symbol.asyncIterator]();
  const close = (): void => {
    process.off("SIGINT", close);
    reader.close();
  };
  process.on("SIGINT", close);
  return {
    async ask(question) {
      process.stdout.write(question);
      return (await lines.next()).value;
    },
    close,
  };
}
