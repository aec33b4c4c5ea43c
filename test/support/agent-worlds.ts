// Helpers for testing one tool's reader: a world built from the tool's fixture, and summaries of `list --deep`.
import { cpSync } from "node:fs";
import { join } from "node:path";
import { FIXTURES } from "./scratch.ts";
import { world } from "./world.ts";

/** Creates a `world()` from test/fixtures/<tool>/, whose home/ becomes `~` and whose project/ becomes the project. */
export function worldFromFixture(tool) {
  const box = world();
  cpSync(join(FIXTURES, tool, "home"), box.place("~/"), { recursive: true });
  cpSync(join(FIXTURES, tool, "project"), box.place("."), { recursive: true });
  return box;
}

/** Lists the entries of a deep scan other than scripts, as sorted `event line` strings. */
export async function listHooks(box) {
  const entries = (await box.entries("--deep")).filter(({ type }) => type !== "script");
  return entries.map(({ event, line }) => `${event} ${line}`).sort();
}

/** Lists the sorted paths of the scripts that a deep scan watches, relative to the home folder: `app/a.sh`. */
export async function listScripts(box) {
  const entries = (await box.entries("--deep")).filter(({ event }) => event === "script");
  return entries.map(({ source }) => source.replace(/^home\//, "")).sort();
}

/** Builds a table of files that each contain only a line break, to spread into `world()` or `write()`. */
export const emptyFiles = (...names) => Object.fromEntries(names.map((name) => [name, "\n"]));
