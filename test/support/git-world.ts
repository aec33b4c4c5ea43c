// A `world()` whose project looks like a git work tree. It consists of plain files, and git is never run to create it.
import { chmodSync } from "node:fs";
import { world } from "./world.ts";

/** The first line of a shell script. Start a file with it to make the file executable in a git world. */
export const SHEBANG = "#!/bin/sh\n";

/** Takes the same arguments as `world()`. Any file whose text starts with `#!` is made executable, also by `write`. */
export function gitWorld(files = {}, options = {}) {
  const box = world({ ".git/HEAD": "ref: refs/heads/main\n" }, options);
  const { write } = box;
  box.write = (more) => {
    write(more);
    for (const [name, text] of Object.entries(more))
      if (typeof text === "string" && text.startsWith("#!")) chmodSync(box.place(name), 0o755);
  };
  box.write(files);
  return {
    ...box,
    /** Lists the entries of a deep scan other than scripts, as sorted `event name: line` strings. */
    listed: async (...args) =>
      (await box.entries("--deep", ...args))
        .filter(({ type }) => type !== "script")
        .map(({ event, name, line }) => `${event}${name ? ` ${name}` : ""}: ${line}`)
        .sort(),
    /** Runs `accept --deep`, writes the files in `edit`, and returns the changes as sorted `CHANGE event` strings. */
    edited: async (edit) => (await box.after(edit, "--deep")).sort(),
  };
}
