// Resolves symbolic links in a path one name at a time, on disk or in a git tree.
import type { Failure } from "./machine.ts";
import { dirname, join, splitRoot } from "./paths.ts";

const MAX_LINKS = 40;

/**
 * The result of inspecting one path without following links: a link's absolute target, a `Failure` that stops the
 * resolution, undefined if nothing is there, or the path itself if it is not a link.
 */
export type PathStep = { target: string } | Failure | undefined | string;

/** Returns the real path. `inspect` is called for each step, so it can refuse a path before anything touches it. */
export function followLinks(path: string, inspect: (path: string) => PathStep): string | Failure | undefined {
  let [current, names] = splitRoot(path);
  names.reverse();
  let linkCount = 0;
  for (let name = names.pop(); name !== undefined; name = names.pop()) {
    if (name === "" || name === ".") continue;
    const step = name === ".." ? dirname(current) : inspect(join(current, name));
    if (typeof step === "string") current = step;
    else if (step === undefined || "cause" in step) return step;
    else if (++linkCount > MAX_LINKS) return { cause: "a loop of links", fingerprint: step.target };
    else {
      const [root, targetNames] = splitRoot(step.target);
      current = root;
      names = names.concat(targetNames.reverse());
    }
  }
  return current;
}
