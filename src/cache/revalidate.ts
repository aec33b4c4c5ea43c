// Runs recorded probes again, and compares their results with the recorded ones.

import type { LocalMachine } from "../machine/local-machine.ts";
import { type Files, isFailure } from "../machine/machine.ts";
import { sha256 } from "../machine/sha256.ts";
import { describeHeadValidity, parseHead } from "../machine/work-tree.ts";
import { matchIndexPaths, parseGitIndex } from "../parsers/git-index.ts";
import { interpretJsonKeys, serializeJsonPart } from "../parsers/jsonc/interpretations.ts";
import { HASHED_NAME_PREFIX, hashName } from "./name-hashes.ts";
import { parseProbe, RESULT_ENCODERS, type RecordedProbe } from "./probes.ts";

/** Restores the hashed segments of a path by listing their folders. Undefined unless each matches exactly one name. */
function resolveHashedNames(files: Files, path: string): string | undefined {
  const hashStart = path.indexOf(HASHED_NAME_PREFIX);
  if (hashStart === -1) return path;
  const [folder, [hashedName, ...rest]] = [path.slice(0, hashStart), path.slice(hashStart).split("/")];
  const names = files.list(folder);
  const [name, secondMatch] = Array.isArray(names)
    ? names.filter((candidate) => hashName(candidate) === hashedName)
    : [];
  return name === undefined || secondMatch !== undefined
    ? undefined
    : resolveHashedNames(files, folder + [name, ...rest].join("/"));
}

/** Returns the pattern that filters a listing probe, if it has one. `detail` is an index into `details`. */
export function getListingPattern(details: readonly string[], detail: string): RegExp | undefined {
  return detail === "" ? undefined : new RegExp(details[Number(detail)] ?? "");
}

/** Returns a function that tests whether a probe still has its recorded result. Create one for each pass. */
export function createProbeChecker(
  machine: LocalMachine,
  details: readonly string[],
): (recorded: RecordedProbe) => boolean {
  const { files } = machine;
  // Several probes in a row usually read the same git index, so the last parsed one is kept.
  let lastIndex: { digest: string; paths: string[] | undefined } | undefined;

  /** Runs a `part` probe. Its detail is `<byte limit>,<index of the part's name>,<whole file's digest>`. */
  function runPartProbe(path: string, detail: string, expected: string): string {
    const [limit, partIndex, recordedDigest] = detail.split(",");
    const name = details[Number(partIndex)] ?? "";
    const selector = name.slice(name.indexOf(":") + 1);
    const bytes = files.read(path, Number(limit));
    const digest = recordedDigest && bytes && !isFailure(bytes) ? sha256(bytes) : "";
    if (digest && digest === recordedDigest) return expected;
    return RESULT_ENCODERS.part(bytes, (fileBytes) => {
      if (name.startsWith("json:")) return serializeJsonPart(interpretJsonKeys(fileBytes, selector.split(",")));
      if (name === "head") return parseHead(fileBytes);
      if (name === "valid head") return describeHeadValidity(fileBytes);
      if (!digest || lastIndex?.digest !== digest) lastIndex = { digest, paths: parseGitIndex(fileBytes) };
      return matchIndexPaths(lastIndex.paths, selector);
    });
  }

  function runProbe(probe: string, expected: string): string | undefined {
    const [kind, storedSubject, detail] = parseProbe(probe);
    const subject = resolveHashedNames(files, storedSubject);
    if (subject === undefined) return undefined;
    switch (kind) {
      case "kind":
        return RESULT_ENCODERS.kind(files.kind(subject));
      case "real":
        return RESULT_ENCODERS.real(files.real(subject), subject);
      case "read":
        return RESULT_ENCODERS.read(files.read(subject, Number(detail)));
      case "part":
        return runPartProbe(subject, detail, expected);
      case "digest":
        return RESULT_ENCODERS.digest(files.digest(subject));
      case "list":
        return RESULT_ENCODERS.list(files.list(subject, getListingPattern(details, detail)));
      case "browse":
        return RESULT_ENCODERS.browse(files.browse(subject, getListingPattern(details, detail)));
      case "subfolders":
        return RESULT_ENCODERS.subfolders(files.subfolders(subject, detail !== ""));
      case "executable":
        return RESULT_ENCODERS.executable(files.isExecutable(subject));
      case "marked":
        return RESULT_ENCODERS.marked(files.browse(subject), detail);
      case "variable":
        return RESULT_ENCODERS.variable(machine.env(subject));
    }
  }
  return ([probe, expected]) => runProbe(probe, expected) === expected;
}
