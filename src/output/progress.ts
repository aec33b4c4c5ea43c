// A progress counter for long runs.
import type { Stream } from "../machine/terminal.ts";

const QUIET_MS = 200;
const REDRAW_MS = 100;
const CLEAR_LINE = "\r\x1b[K";

export interface Progress {
  show(done: number): void;
  /** Erases the counter. Call this before printing anything else. */
  clear(): void;
}

/** Creates a counter that appears only on a terminal, and only after `INITIAL_DELAY_MS`. */
export function progressOn(stream: Stream, wording: (done: number) => string, now: () => number = Date.now): Progress {
  let next = now() + QUIET_MS;
  let isShown = false;
  return {
    show(done) {
      if (now() < next || !stream.isTerminal()) return;
      next = now() + REDRAW_MS;
      isShown = true;
      stream.write(CLEAR_LINE + wording(done));
    },
    clear() {
      if (isShown) stream.write(CLEAR_LINE);
      isShown = false;
    },
  };
}
