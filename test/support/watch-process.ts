// Drives a running `watch` process: collects its output, and waits for its events.
import assert from "node:assert/strict";
import { once } from "node:events";

const TIMEOUT_MS = 60_000;

/**
 * Takes the process from `box.start("watch", ...)`, and resolves once it has printed "Watching".
 * The process is killed when the test `t` ends.
 */
export async function attachToWatch(t, child) {
  const seen = { out: "", err: "" };
  let onText = () => {};
  for (const [name, stream] of Object.entries({ out: child.stdout, err: child.stderr })) {
    stream.setEncoding("utf8").on("data", (text) => {
      seen[name] += text;
      onText();
    });
  }
  const ended = once(child, "close");
  t.after(() => child.kill("SIGKILL"));
  const until = (condition) =>
    new Promise((resolve, reject) => {
      const fail = () => reject(new Error(`Timed out waiting for ${condition}\n${seen.out}\n${seen.err}`));
      const timer = setTimeout(fail, TIMEOUT_MS);
      onText = () => condition() && resolve(clearTimeout(timer));
      onText();
    });
  const events = () =>
    seen.out
      .split("\n")
      .slice(0, -1)
      .map((line) => JSON.parse(line));
  let consumedCount = 0;
  await until(() => seen.err.includes("Watching"));
  return {
    /** The output so far, as `{ out, err }`. */
    seen,
    /** Waits until a condition is true. The condition is checked again whenever there is new output. */
    until,
    /** Returns all the events printed so far. Needs `--json`. */
    events,
    /** Resolves to `[code, signal]` when the process has ended. */
    ended,
    /** Waits for the next events, and asserts that they are `expected`, each as `state CHANGE line`. Needs `--json`. */
    async next(...expected) {
      await until(() => events().length >= consumedCount + expected.length);
      const newEvents = events().slice(consumedCount);
      consumedCount += newEvents.length;
      assert.deepEqual(
        newEvents.map(
          ({ state, change, entry }) => `${state} ${change} ${entry.type === "script" ? entry.source : entry.line}`,
        ),
        expected,
      );
    },
    /** Interrupts the process as Ctrl-C would, and returns its exit code. */
    async stop() {
      child.kill("SIGINT");
      return (await ended)[0];
    },
  };
}
