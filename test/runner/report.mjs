// Prints the events of a test run: failures, skipped tests, whatever a test prints, and the totals.
import { relative } from "node:path";
import { inspect } from "node:util";
import { END_OF_BATCH } from "./compile.mjs";

const MAX_MESSAGE_LINES = 60;

function formatError(error) {
  if (!error?.stack) return typeof error === "string" ? error : inspect(error);
  const lines = error.stack.split("\n").filter((line) => !/^ +at .*(?:node:|<anonymous>\))/.test(line));
  const frames = lines.filter((line) => /^ +at /.test(line));
  const message = lines.filter((line) => !frames.includes(line));
  if (message.length > MAX_MESSAGE_LINES) message.splice(MAX_MESSAGE_LINES, Infinity, "(truncated)");
  // An assertion that has a message of its own leaves out the values that it compared.
  if (error.generatedMessage === false && error.operator !== "fail")
    message.push(inspect({ actual: error.actual, expected: error.expected }, { maxStringLength: 1000 }));
  return [...message, ...frames].join("\n");
}

/** Resolves to whether the run passed. */
export async function reportResults(events, batches, toSourcePaths) {
  const unfinished = new Set(batches);
  const totals = { passed: 0, failed: 0, skipped: 0 };
  // On a terminal, the last line shows the progress and is overwritten.
  const clearLine = process.stdout.isTTY ? "\r\x1b[K" : "";
  const print = (text) => process.stdout.write(clearLine + toSourcePaths(text));
  const formatTotals = () => `${totals.passed} passed, ${totals.failed} failed, ${totals.skipped} skipped`;

  for await (const { type, data } of events) {
    if (type === "test:stdout" || type === "test:stderr") print(data.message);
    if (type !== "test:pass" && type !== "test:fail") continue;
    if (data.name.startsWith(END_OF_BATCH)) {
      unfinished.delete(batches[Number(data.name.slice(END_OF_BATCH.length))]);
      continue;
    }
    const title = `${data.name} (${data.file}:${data.line}:${data.column})`;
    if (type === "test:fail") {
      totals.failed++;
      const { error } = data.details;
      print(`\nFAILED ${title}\n${formatError(error.cause ?? error).replace(/^/gm, "  ")}\n\n`);
    } else if (data.skip) {
      totals.skipped++;
      print(`Skipped, ${data.skip}: ${title}\n`);
    } else totals.passed++;
    if (process.stdout.isTTY) print(formatTotals());
  }
  for (const files of unfinished) {
    totals.failed++;
    const names = files.map((file) => `  ${relative(".", file)}\n`).join("");
    print(`\nFAILED The process for these files ended before all their tests had run:\n${names}\n`);
  }
  print(`${formatTotals()} in ${Math.round(process.uptime())} s\n`);
  return totals.failed === 0 && totals.passed + totals.skipped > 0;
}
