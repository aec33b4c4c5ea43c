// A progress counter for long runs.
import type { Stream } from "../../machine/terminal.ts";
import type { Progress } from "../../workflows/progress.ts";

const INITIAL_DELAY_MS = 200;
const REDRAW_MS = 100;
const CLEAR_LINE = "\r\x1b[K";

/** Creates a counter that appears only on a terminal, and only after `INITIAL_DELAY_MS`. */
export function createProgress(
  stream: Stream,
  formatCounter: (done: number) => string,
  now: () => number = Date.now,
): Progress {
  let nextDrawTime = now() + INITIAL_DELAY_MS;
  let isShown = false;
  return {
    show(done) {
      if (now() < nextDrawTime || !stream.isTerminal()) return;
      nextDrawTime = now() + REDRAW_MS;
      isShown = true;
      stream.write(CLEAR_LINE + formatCounter(done));
    },
    clear() {
      if (isShown) stream.write(CLEAR_LINE);
      isShown = false;
    },
  };
}
