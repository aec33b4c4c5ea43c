import type { Stream } from "../machine/terminal.ts";

const QUIET_MS = 200;
const REDRAW_MS = 100;
const CLEAR_LINE = "\r\x1b[K";

/** A counter that appears only once a run has taken a moment, and is wiped at the end. */
export function progressOn(stream: Stream, now: () => number = Date.now): (done: number, all: number) => void {
  let next = now() + QUIET_MS;
  let isShown = false;
  return (done, all) => {
    if (done === all && isShown) stream.write(CLEAR_LINE);
    if (done === all || now() < next || !stream.isTerminal()) return;
    next = now() + REDRAW_MS;
    isShown = true;
    stream.write(`${CLEAR_LINE}Reading ${done} of ${all}`);
  };
}
