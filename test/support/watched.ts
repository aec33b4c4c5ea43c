// What --deep watches behind some hooks, in a few words each.
import { hook, SETTINGS } from "./samples.ts";
import { world } from "./world.ts";

const short = (text) => text.replaceAll("home/app/", "").replaceAll("home/", "~/");

/** A script as its path, an npm script or a variable with `#name`, a neighbourhood as `folder/{files}`, an open hole as `?where`. */
export function watchedIn(entries) {
  const watched = entries
    .filter(({ reachedBy }) => reachedBy)
    .map(({ source, name, files }) => short(source) + (name ? `#${name}` : "") + (files ? `{${files}}` : ""));
  const open = entries.flatMap(({ notes = [] }) =>
    notes.flatMap((note) => /^partly followed: (?:its )?(\S+)/.exec(short(note))?.[1] ?? []),
  );
  return [...watched, ...new Set(open.map((where) => `?${where}`))].sort();
}

export async function watchedBy(command, files, options) {
  return watchedIn(await world({ [SETTINGS]: hook(command), ...files }, options).entries("--deep"));
}
