// Detects replacement refs and grafts, which make git show a history in this clone that differs from the committed one.
import { resolve, sep } from "node:path";
import { disk } from "../disk.ts";
import { isFailure, MAX_FILE_BYTES } from "../machine.ts";
import { createGitError, followsReplacementRefs, runGit } from "./process/run-git.ts";

export interface Replacements {
  /** The number of refs under `refs/replace` that git follows. */
  refs: number;
  /** The path of the grafts file, if it contains any graft or cannot be read. */
  grafts: string | undefined;
}

export function findReplacements(top: string): Replacements {
  const result = runGit(top, "rev-parse", ["--glob=refs/replace/*", "--git-path", "info/grafts"]);
  if (!result.ok) throw createGitError("list the replacement refs", result);
  const [, ids = "", graftsPath = ""] = /^((?:[\da-f]{40,}\n)*)(.*)\n$/s.exec(result.stdout.toString()) ?? [];
  const path = resolve(top, graftsPath).replaceAll(sep, "/");
  const bytes = disk.read(path, MAX_FILE_BYTES);
  const hasGrafts = isFailure(bytes) || /^[\da-f]/im.test(bytes?.toString("latin1") ?? "");
  const refs = followsReplacementRefs() ? ids.split("\n").length - 1 : 0;
  return { refs, grafts: hasGrafts ? path : undefined };
}
