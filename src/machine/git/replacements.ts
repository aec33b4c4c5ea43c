// Replacement refs and grafts make git show other history than what is committed, in one clone only.
import { resolve, sep } from "node:path";
import { disk } from "../disk.ts";
import { Stop } from "../errors.ts";
import { isFailure, MAX_FILE_BYTES } from "../machine.ts";
import { git, lastLineOf } from "./run.ts";

export interface Replacements {
  /** How many refs are under `refs/replace`. */
  refs: number;
  /** The path of the grafts file, if it has any. */
  grafts: string | undefined;
}

export function replacementsIn(top: string): Replacements {
  const { ok, stdout, stderr } = git(top, "rev-parse", ["--glob=refs/replace/*", "--git-path", "info/grafts"]);
  if (!ok) throw new Stop(`git cannot list the replacement refs: ${lastLineOf(stderr)}`);
  const [, ids = "", written = ""] = /^((?:[\da-f]{40,}\n)*)(.*)\n$/s.exec(stdout.toString()) ?? [];
  const path = resolve(top, written).replaceAll(sep, "/");
  const bytes = disk.read(path, MAX_FILE_BYTES);
  const hasGrafts = isFailure(bytes) || /^[\da-f]/im.test(bytes?.toString("latin1") ?? "");
  return { refs: ids.split("\n").length - 1, grafts: hasGrafts ? path : undefined };
}
