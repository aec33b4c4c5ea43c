// Files made to be slow or large. Each must be answered for within a second and 150 MiB.
import { execFileSync } from "node:child_process";
import { truncateSync } from "node:fs";
import { hook, SETTINGS } from "../support/samples.ts";
import { link } from "../support/scratch.ts";

export const BAD_FILES = {
  "a FIFO": (box) => [box.write({ ".claude/other": "" }), execFileSync("mkfifo", [box.path(SETTINGS)])],
  "a link to a device": (box) => box.write({ [SETTINGS]: link("/dev/zero") }),
  "a link loop": (box) => box.write({ [SETTINGS]: link("settings.json") }),
  "a folder": (box) => box.write({ [`${SETTINGS}/x`]: "" }),
  "1 GB": (box) => [box.write({ [SETTINGS]: "" }), truncateSync(box.path(SETTINGS), 1e9)],
  "a million open brackets": (box) =>
    box.write({ [SETTINGS]: "[".repeat(1e6), ".codex/config.toml": `a = ${"[".repeat(1e6)}` }),
  "a megabyte of near-secrets": (box) => box.write({ [SETTINGS]: hook('token=" sk- Bearer ://a:b '.repeat(40_000)) }),
};
