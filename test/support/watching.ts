// A running `watch`, and waiting for what it says.
import assert from "node:assert/strict";
import { once } from "node:events";

const PATIENCE_MS = 60_000;

/** Resolves once it has said that it is watching. */
export async function watching(t, child) {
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
  const until = (isThere) =>
    new Promise((resolve, reject) => {
      const fail = () => reject(new Error(`it never came: ${isThere}\n${seen.out}\n${seen.err}`));
      const timer = setTimeout(fail, PATIENCE_MS);
      onText = () => isThere() && resolve(clearTimeout(timer));
      onText();
    });
  const events = () =>
    seen.out
      .split("\n")
      .slice(0, -1)
      .map((line) => JSON.parse(line));
  let taken = 0;
  await until(() => seen.err.includes("Watching"));
  return {
    seen,
    until,
    events,
    ended,
    /** With `--json`: the next events are these, each as `state CHANGE line`. */
    async next(...expected) {
      await until(() => events().length >= taken + expected.length);
      const news = events().slice(taken);
      taken += news.length;
      assert.deepEqual(
        news.map(
          ({ state, change, entry }) => `${state} ${change} ${entry.type === "script" ? entry.source : entry.line}`,
        ),
        expected,
      );
    },
    async stop() {
      child.kill("SIGINT");
      return (await ended)[0];
    },
  };
}
