import { safe } from "../entries/safe.ts";
import type { Terminal } from "../machine/terminal.ts";
import type { Safe } from "../model/safe.ts";

export function safeMessage(message: string): Safe {
  return safe(message, 4000, "path");
}

export function warn({ err }: Terminal, message: string): void {
  err.write(`gledach-snare: ${safeMessage(message)}\n`);
}
