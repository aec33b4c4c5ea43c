// Removes possible secrets from probes before they are saved.
//
// A scan tries every word of a command as a path, so `login hunter2` causes a probe for /repo/hunter2. No rule can tell
// that word from a file name. The name of a missing file is therefore stored only if it is part of a tool's location,
// such as `.claude`. All other missing names in a folder are replaced with one `marked` probe, which stores a short
// hash (a bucket) for each, and whose result changes when the folder gains a name in one of those buckets. If that
// folder can be entered but not listed, the run is not cached.
//
// The name of an existing file is stored as it is, unless the redaction rules match it. Then it is stored as a hash,
// and revalidation finds the file again by listing its folder.

import type { LocalMachine } from "../machine/local-machine.ts";
import { type FolderListing, isFailure } from "../machine/machine.ts";
import { ancestors, basename, dirname, foldCase, isAbsolute, join, normalize } from "../machine/paths.ts";
import { memo } from "../memo.ts";
import { redact } from "../redact/redact.ts";
import type { PackedProbes, ProbeSet } from "./cache.ts";
import { BUCKETS_PER_NAME, HASHED_NAME_PREFIX, hashName, hashToBucket } from "./name-hashes.ts";
import { type PackedListing, packByFolder } from "./packing.ts";
import {
  EMPTY_RESULT,
  formatProbe,
  isFailureResult,
  isPathProbe,
  type ProbeKind,
  parseProbe,
  RESULT_ENCODERS,
  type RecordedProbe,
} from "./probes.ts";

/** Lists a folder. Returns null if the folder cannot be listed. */
type FolderLister = (folder: string) => PackedListing | null;

function createFolderLister({ files }: LocalMachine): FolderLister {
  const listings = new Map<string, ReturnType<FolderLister>>();
  return (folder) =>
    memo(listings, folder, () => {
      const contents = files.browse(folder);
      return contents && !isFailure(contents)
        ? { contents, foldedNames: new Set([...contents.folders, ...contents.others].map(foldCase)) }
        : null;
    });
}

/**
 * Returns the probes redacted and packed, ready to be saved. `locationNames` are the names in the tools' locations,
 * which are never secrets. Returns undefined, so that nothing is cached, if a probe has no safe replacement or if a
 * result has changed since it was recorded.
 */
export function redactProbes(
  { results, details }: ProbeSet,
  machine: LocalMachine,
  locationNames: ReadonlySet<string>,
): PackedProbes | undefined {
  if (details.some((detail) => redact(detail, "path") !== detail)) return undefined;
  const missing = new Map<string, { contents: FolderListing; names: Set<string> }>();
  const listFolder = createFolderLister(machine);
  const replaceProbe = createProbeReplacer(machine, locationNames, listFolder, (folder, contents, name) => {
    memo(missing, folder, () => ({ contents, names: new Set<string>() })).names.add(name);
  });
  const safeProbes = new Map<string, string>();
  for (const recorded of results) {
    const replacements = replaceProbe(recorded);
    if (!replacements || replacements.some(([probe, result]) => memo(safeProbes, probe, () => result) !== result))
      return undefined;
  }
  for (const [folder, { contents, names }] of missing) {
    const bucketCount = BUCKETS_PER_NAME * names.size;
    const buckets = new Set([...names].map((name) => hashToBucket(name, bucketCount)));
    const detail = [bucketCount, ...[...buckets].sort((a, b) => a - b)].join();
    safeProbes.set(formatProbe("marked", folder, detail), RESULT_ENCODERS.marked(contents, detail));
  }
  const redactPath = createPathRedactor();
  const redactedProbes = [...safeProbes].map(([probe, result]): RecordedProbe => {
    const [kind, subject, detail] = parseProbe(probe);
    return [isPathProbe(kind) ? formatProbe(kind, redactPath(subject), detail) : probe, result];
  });
  return packByFolder({ results: redactedProbes, details }, listFolder);
}

/** Returns a function that hashes each segment of a path that the redaction rules would hide. */
function createPathRedactor(): (path: string) => string {
  const redactedPaths = new Map<string, string>();
  const redactPath = (path: string): string =>
    memo(redactedPaths, path, () => {
      const lastSlash = path.lastIndexOf("/");
      if (lastSlash <= 0 || redact(path, "path") === path) return path;
      const [folder, name] = [redactPath(path.slice(0, lastSlash)), path.slice(lastSlash + 1)];
      const isNameSafe =
        /^\.{0,2}$/.test(name) ||
        (folder.includes(HASHED_NAME_PREFIX) && redact(`${folder}/${name}`, "path") === `${folder}/${name}`);
      return `${folder}/${isNameSafe ? name : hashName(name)}`;
    });
  return redactPath;
}

/** Whether `result` is what this kind of probe returns for a path in a folder that the user may not enter. */
function isDeniedResult(kind: ProbeKind, result: string): boolean {
  if (kind === "real" || kind === "subfolders" || kind === "executable") return result === EMPTY_RESULT;
  return result === "other" || isFailureResult(result);
}

/**
 * Returns a function that replaces a probe with probes that are safe to store, because they name only existing files
 * and tools' locations. While the replacements keep their results, so does the original. A missing name that must not
 * be stored goes to `noteMissing` instead. The function returns undefined if there is no safe replacement.
 */
function createProbeReplacer(
  { files, platform }: LocalMachine,
  locationNames: ReadonlySet<string>,
  listFolder: FolderLister,
  noteMissing: (folder: string, contents: FolderListing, name: string) => void,
): (recorded: RecordedProbe) => RecordedProbe[] | undefined {
  const kinds = new Map<string, string>();
  const probeKind = (path: string): string => memo(kinds, path, () => RESULT_ENCODERS.kind(files.kind(path)));
  /**
   * Returns the probes that show that `path` is still missing or, with `isBelow`, that nothing can be below it (as when
   * it is a file). Returns undefined if a listing cannot show that: Windows opens `LONGNA~1` without listing that name.
   */
  function getAbsenceProbes(path: string, isBelow: boolean): RecordedProbe[] | undefined {
    const name = basename(path);
    // Windows also treats `name:stream` as part of the file `name`.
    const stem = platform === "win32" ? name.replace(/:.*/s, "") : name;
    const listing = listFolder(dirname(path));
    const isListed = listing?.foldedNames.has(foldCase(stem));
    const isAbsent = probeKind(path) === EMPTY_RESULT || (isListed && isBelow);
    if (!listing || !isAbsent || (isListed && stem !== name) || (platform === "win32" && /~\d/.test(name)))
      return undefined;
    if (isListed) return [[formatProbe("kind", path), probeKind(path)]];
    noteMissing(dirname(path), listing.contents, stem);
    return [];
  }

  return function replaceProbe(recorded): RecordedProbe[] | undefined {
    const [probe, result] = recorded;
    const [kind, path, detail] = parseProbe(probe);
    if (!isPathProbe(kind)) return [recorded];
    if (!isAbsolute(path)) return undefined;
    // A path that exists has no unknown word in it, unless `..` skips one.
    if (result !== EMPTY_RESULT && !isDeniedResult(kind, result) && !path.includes("/..")) return [recorded];
    // The lookup ends at the first segment that is not a folder. Only the names from there on can be unknown words.
    const pathsFromRoot = ancestors(path).reverse();
    const endIndex = pathsFromRoot.findIndex((ancestor) => probeKind(ancestor) !== "folder");
    const endPath = pathsFromRoot[endIndex];
    const remainingNames = pathsFromRoot.slice(endIndex).map(basename);
    // Resolving a missing path throws twice, which is slow. A `kind` probe shows just as well that it is missing.
    if (kind === "real" && result === EMPTY_RESULT && !path.includes("/..") && probeKind(path) === EMPTY_RESULT)
      return replaceProbe([formatProbe("kind", path), EMPTY_RESULT]);
    if (endPath === undefined || remainingNames.every((name) => locationNames.has(name) || name === "."))
      return [recorded];
    // The last name is in its folder's listing, so it is a real file name.
    if (
      remainingNames.length === 1 &&
      (probeKind(endPath) === "file" || listFolder(dirname(endPath))?.foldedNames.has(foldCase(basename(endPath))))
    )
      return [recorded];

    // Probe the reason why the lookup ended: either the folder cannot be entered, or the name is not in it.
    const parent = join(dirname(endPath), ".");
    const isAccessDenied = probeKind(parent) === "other";
    const endProbes: RecordedProbe[] | undefined = isAccessDenied
      ? [[formatProbe("list", parent), RESULT_ENCODERS.list(files.list(parent))]]
      : getAbsenceProbes(endPath, remainingNames.length > 1);
    if (!endProbes || (isAccessDenied && !isDeniedResult("list", endProbes[0]?.[1] ?? ""))) return undefined;
    // Windows, and Node's own fallback for real paths, reduce `missing/../a` to `a` without looking at the disk. In
    // those cases the normalised path needs probes too.
    if (!path.split("/").includes("..") || (kind !== "real" && platform !== "win32"))
      return (isAccessDenied ? isDeniedResult(kind, result) : result === EMPTY_RESULT) ? endProbes : undefined;
    const normalized = normalize(path);
    const realPath = kind === "real" ? files.real(normalized) : undefined;
    if (kind === "real" && RESULT_ENCODERS.real(realPath, path) !== result) return undefined;
    const replacements = replaceProbe([
      formatProbe(kind, normalized, detail),
      kind === "real" ? RESULT_ENCODERS.real(realPath, normalized) : result,
    ]);
    return replacements && [...endProbes, ...replacements];
  };
}
