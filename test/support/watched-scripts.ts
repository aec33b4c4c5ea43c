// Summarises which code a deep scan watches, as short strings that fit in a table of cases.
import { hook, SETTINGS } from "./samples.ts";
import { world } from "./world.ts";

const shortenPaths = (text) => text.replaceAll("home/app/", "").replaceAll("home/", "~/");

/**
 * Returns a sorted list that describes the code which hooks reach:
 * - `a.sh` or `~/a.sh`: a script in the project or in the home folder.
 * - `package.json#build`: an npm script or a variable.
 * - `lib/{a.js,b.js}`: a watched folder and its files.
 * - `?a.sh`: a hook is "partly followed" because of an unresolved load in a.sh (`?command`: in the hook's own command).
 */
export function summariseWatched(entries) {
  const watched = entries
    .filter(({ reachedBy }) => reachedBy)
    .map(({ source, name, files }) => shortenPaths(source) + (name ? `#${name}` : "") + (files ? `{${files}}` : ""));
  const unresolved = entries.flatMap(({ notes = [] }) =>
    notes.flatMap((note) => /^partly followed: (?:its )?(\S+)/.exec(shortenPaths(note))?.[1] ?? []),
  );
  return [...watched, ...new Set(unresolved.map((where) => `?${where}`))].sort();
}

/** Scans a new `world(files, options)` with one hook that runs `command`, and returns the summary described above. */
export async function listWatchedCode(command, files, options) {
  return summariseWatched(await world({ [SETTINGS]: hook(command), ...files }, options).entries("--deep"));
}
