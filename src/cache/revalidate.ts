// Runs recorded probes again, and compares their results with the recorded ones.

import type { LocalMachine } from "../machine/local.ts";
import { type Files, isFailure } from "../machine/machine.ts";
import { sha256 } from "../machine/sha256.ts";
import { headOf, validityOfHead } from "../machine/work-tree.ts";
import { matchesInIndex, parseGitIndex } from "../parsers/git-index.ts";
import { builtText, readPart } from "../parsers/jsonc/readings.ts";
import { HIDDEN, hiddenName } from "./marks.ts";
import { ANSWERS, type Answered, partsOf } from "./probes.ts";

/** Restores the hashed segments of a path by listing their folders. Undefined unless each matches exactly one name. */
function reveal(files: Files, path: string): string | undefined {
  const at = path.indexOf(HIDDEN);
  if (at === -1) return path;
  const [folder, [hidden, ...rest]] = [path.slice(0, at), path.slice(at).split("/")];
  const names = files.list(folder);
  const [name, other] = Array.isArray(names) ? names.filter((one) => hiddenName(one) === hidden) : [];
  return name === undefined || other !== undefined ? undefined : reveal(files, folder + [name, ...rest].join("/"));
}

/** Returns the pattern that filters a listing probe, if it has one. `detail` is an index into `details`. */
export function patternAt(details: readonly string[], detail: string): RegExp | undefined {
  return detail === "" ? undefined : new RegExp(details[Number(detail)] ?? "");
}

/** Returns a function that tests whether a probe still has its recorded result. Create one for each pass. */
export function askerOn(machine: LocalMachine, details: readonly string[]): (answered: Answered) => boolean {
  const { files } = machine;
  // Several probes in a row usually read the same git index, so the last parsed one is kept.
  let index: { digest: string; paths: string[] | undefined } | undefined;

  /** Runs a `part` probe. Its detail is `<byte limit>,<index of the part's name>,<digest of the whole file, if any>`. */
  function partAnswer(path: string, detail: string, expected: string): string {
    const [limit, part, digestThen] = detail.split(",");
    const name = details[Number(part)] ?? "";
    const rest = name.slice(name.indexOf(":") + 1);
    const bytes = files.read(path, Number(limit));
    const digest = digestThen && bytes && !isFailure(bytes) ? sha256(bytes) : "";
    if (digest && digest === digestThen) return expected;
    return ANSWERS.part(bytes, (all) => {
      if (name.startsWith("json:")) return builtText(readPart(all, rest.split(",")));
      if (name === "head") return headOf(all);
      if (name === "valid head") return validityOfHead(all);
      if (!digest || index?.digest !== digest) index = { digest, paths: parseGitIndex(all) };
      return matchesInIndex(index.paths, rest);
    });
  }

  function answerTo(question: string, expected: string): string | undefined {
    const [kind, written, detail] = partsOf(question);
    const subject = reveal(files, written);
    if (subject === undefined) return undefined;
    switch (kind) {
      case "kind":
        return ANSWERS.kind(files.kind(subject));
      case "real":
        return ANSWERS.real(files.real(subject), subject);
      case "read":
        return ANSWERS.read(files.read(subject, Number(detail)));
      case "part":
        return partAnswer(subject, detail, expected);
      case "digest":
        return ANSWERS.digest(files.digest(subject));
      case "list":
        return ANSWERS.list(files.list(subject, patternAt(details, detail)));
      case "browse":
        return ANSWERS.browse(files.browse(subject, patternAt(details, detail)));
      case "subfolders":
        return ANSWERS.subfolders(files.subfolders(subject, detail !== ""));
      case "executable":
        return ANSWERS.executable(files.isExecutable(subject));
      case "marked":
        return ANSWERS.marked(files.browse(subject), detail);
      case "variable":
        return ANSWERS.variable(machine.env(subject));
    }
  }
  return ([question, expected]) => answerTo(question, expected) === expected;
}
