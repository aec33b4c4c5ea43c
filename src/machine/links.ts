import type { Failure } from "./machine.ts";
import { dirname, join, splitRoot } from "./paths.ts";

const MAX_LINKS = 40;

/** What is at one path, links not followed: a link's absolute target, a reason to stop, nothing, or the path itself. */
export type Step = { target: string } | Failure | undefined | string;

/** Resolves a path one name at a time, so that `look` can refuse a place before anything there is touched. */
export function followLinks(path: string, look: (path: string) => Step): string | Failure | undefined {
  let [current, names] = splitRoot(path);
  names.reverse();
  let links = 0;
  for (let name = names.pop(); name !== undefined; name = names.pop()) {
    if (name === "" || name === ".") continue;
    const step = name === ".." ? dirname(current) : look(join(current, name));
    if (typeof step === "string") current = step;
    else if (step === undefined || "cause" in step) return step;
    else if (++links > MAX_LINKS) return { cause: "a loop of links", fingerprint: step.target };
    else {
      const [root, more] = splitRoot(step.target);
      current = root;
      names = names.concat(more.reverse());
    }
  }
  return current;
}
